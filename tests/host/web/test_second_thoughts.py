"""Staff can take back a slip, and a tap made on an old view of the table does nothing."""

# ruff: noqa: F811

import re

import pytest
from playwright.sync_api import expect

from tests.host.api.counter import ron
from tests.host.api.test_at_a_table import wait
from tests.host.api.test_tournaments import at_one_table
from tests.host.web.browser import Screen, browser, shop  # noqa: F401
from tests.host.web.test_forms import RON, api, call_in, page, send, submit  # noqa: F401

LAST_HAND = {"rules": "zoo-4p", "round": "S4", "scores": [40000, 15000, 20000, 25000]}
BUST = {"type": "win", "from": 0, "winners": [{"seat": 1, "yakuman": 1}]}
END = {"type": "end"}


def hidden_fields(form):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form))


def names(api):
    return [seat["name"] for seat in api.read("/games/1")["seats"]]


@pytest.mark.parametrize(("answer", "other"), [("stop", "continue"), ("continue", "stop")])
def test_the_last_dealers_answer_is_taken_back_from_the_games_page(
    api, page, submit, answer, other
):
    asked = api.new_game(ron(3, 1, 1), **LAST_HAND)
    assert "/games/1/answer" not in page("/games/1")
    api.change(1, "events", event={"type": answer})
    assert "/games/1/answer" in page("/games/1")
    form = hidden_fields(page("/games/1/answer"))
    game = submit("/games/1/answer", form)
    assert (game["status"], game["state"]) == ("playing", asked["state"])
    api.change(1, "events", event={"type": other})
    assert "data-call" not in page("/games/1/answer/preview", form)


def test_a_stop_stands_once_the_next_game_has_begun(api, page):
    api.new_game(ron(3, 1, 1), {"type": "stop"}, **LAST_HAND)
    _, _, body = call_in(page("/games/1/answer/preview"))
    api.new_game(table=1)
    assert "/games/1/answer" not in page("/games/1")
    assert api.refused("POST", "/games/1/corrections", body) == (409, "stale")


def test_two_names_of_a_finished_game_are_exchanged_in_one_request(shop, api, page):
    api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    api.seat_new("Aoi", "Ben", "Cho", "Dai")
    api.new_game(BUST, table=1)
    shown = page("/games/1/seats/0", {"name": "Cho"})
    assert "Exchange results with Aoi" in shown
    send(shop, call_in(shown))
    assert names(api) == ["Cho", "Ben", "Aoi", "Dai"]


@pytest.mark.parametrize("meanwhile", ["resumed", "ended", "the next began"])
def test_a_seat_is_not_changed_in_a_game_that_ended_or_resumed_unseen(shop, api, page, meanwhile):
    api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    api.seat_new("Aoi", "Ben", "Cho", "Dai")
    api.new_game(ron(1, 0, 1) if meanwhile == "ended" else BUST, table=1)
    form = hidden_fields(page("/tables/1/seats/0")) | {"name": "Emi"}
    call = call_in(page("/tables/1/seats/0/candidates", form))
    if meanwhile == "resumed":
        api.change(1, "corrections", hand=0, events=[ron(1, 0, 1)])
    elif meanwhile == "ended":
        api.change(1, "events", event=END)
    else:
        api.new_game(table=1)
    offered = "data-call" in page("/tables/1/seats/0/candidates", form)
    if meanwhile == "the next began":
        assert offered
        assert send(shop, call)["seating"][0]["name"] == "Emi"
    else:
        assert not offered
        assert api.refused("PUT", "/tables/1/seating", call[2]) == (409, "stale")
    assert names(api)[0] == "Aoi"


def test_scores_and_fouls_are_not_entered_over_a_hand_that_was_paid_unseen(shop, api, page):
    players = shop.table()
    players.begin_game()
    players.next_walls()
    wait(players, 120)
    opened = hidden_fields(page("/games/1/entry"))
    adjust = opened | {"outcome": "adjust", "scores": [25000] * 4, "honba": 1}
    foul = opened | {"outcome": "foul", "offender": 0, "foul": "false_call"}
    assert "data-call" in page("/games/1/entry/0/preview", adjust)
    players.pay([-3900, 3900, 0, 0])
    wait(players, 8)
    for form in (adjust, foul):
        assert "have moved meanwhile" in page("/games/1/entry/0/preview", form)
    assert "data-call" in page("/games/1/entry/0/preview", opened | RON)


def test_a_one_tap_fix_says_when_it_changes_who_deals(api, page):
    api.new_game({"type": "draw", "tenpai": []})
    shown = page("/games/1/corrections/0/preview", {"outcome": "draw"})
    assert "Side 1 deals" in shown.partition("Side 1 was tenpai")[2].partition("</button>")[0]
    assert "deals" not in shown.partition("Side 2 was tenpai")[2].partition("</button>")[0]


def test_a_result_that_a_tournament_has_counted_has_no_one_tap_fix(shop, api, page):
    _, game = at_one_table(shop)
    api.change(game, "events", event=ron(1, 0, 3))
    assert "data-call" in page(f"/games/{game}/corrections/0/preview", RON)
    api.change(game, "events", event=END)
    assert "data-call" not in page(f"/games/{game}/corrections/0/preview", RON)


def test_set_up_asks_before_it_ends_a_let(api, page):
    def questions():
        return page("/tables/1/settings").count("The let that began at 18:00 ends.")

    api.new_game()
    assert questions() == 0
    for kind in ("let", "out_of_service"):
        api.ok("PATCH", "/tables/1", {"use": {"kind": kind}})
        assert questions() == 1
    api.ok("PATCH", "/tables/1", {"use": {"kind": "let"}})
    api.change(1, "void")
    assert questions() == 2


def test_a_preview_that_got_no_answer_comes_when_the_daemon_is_back(browser, shop, api):
    api.new_game(ron(3, 1, 1), {"type": "stop"}, **LAST_HAND)
    with Screen(browser, shop.url, language="ja") as tablet:
        tablet.sign_in(shop.token("staff")).look("stopped", "/games/1")
        tablet.page.route("**/preview?*", lambda route: route.abort())
        tablet.tap("ラス親のやめを取り消す")
        expect(tablet.dialog).to_contain_text("応答がありません")
        tablet.page.unroute("**/preview?*")
        expect(tablet.dialog).to_contain_text("対局中に戻ります")
        tablet.look("take-back")
        tablet.confirm()
        expect(tablet.page.get_by_role("button", name="ラス親がやめる")).to_be_visible()
        tablet.look("asked-again")
