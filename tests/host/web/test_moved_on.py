"""A write lands on what its writer saw, or nowhere."""

# ruff: noqa: F811

import re

import pytest
from playwright.sync_api import expect

from tests.host.api.counter import ron
from tests.host.web.browser import browser, desk, shop  # noqa: F401
from tests.host.web.test_forms import RON, api, call_in, page, send  # noqa: F401

MANGAN = RON | {"0.value": 5}


def opened(page, path):
    return {"revision": re.search(r'name="revision" value="(\d+)"', page(path))[1]}


def refusal(shop, call):
    method, url, body = call
    return shop.staff.refused(method, shop.url + url, body)


@pytest.mark.parametrize(
    ("hand", "events"),
    [(1, [ron(1, 0, 3, chips=2)]), (1, []), (0, [ron(3, 0, 1)]), (0, [])],
    ids=["chips added", "undone", "an earlier hand changed", "an earlier hand undone"],
)
@pytest.mark.parametrize("later", [0, 1])
def test_a_fix_is_refused_once_its_hand_has_changed(shop, api, page, hand, events, later):
    api.new_game(ron(1, 0, 2), ron(1, 0, 3), *[ron(1, 0, 1)] * later, rules="zoo-4p")
    form = MANGAN | opened(page, "/games/1/corrections/1")
    call = call_in(page("/games/1/corrections/1/preview", form))
    theirs = api.change(1, "corrections", hand=hand, events=events)
    shown = page("/games/1/corrections/1/preview", form)
    assert "changed meanwhile" in shown
    assert "data-call" not in shown
    assert refusal(shop, call) == (409, "stale")
    assert api.read("/games/1") == theirs


def test_an_old_hand_is_fixed_while_play_goes_on(shop, api, page):
    api.new_game(ron(1, 0, 3))
    form = MANGAN | opened(page, "/games/1/corrections/0")
    api.change(1, "events", event=ron(2, 3, 1))
    call = call_in(page("/games/1/corrections/0/preview", form))
    api.change(1, "events", event=ron(3, 2, 1))
    api.ok("PUT", "/tables/1/seating", {"seating": [{"new_player": "Ume"}, None, None, None]})
    assert send(shop, call)["scores"] == [17000, 33000, 25000, 25000]


@pytest.mark.parametrize(("value", "next_hand"), [("y1", ron(2, 3, 1)), (5, ron(2, 3, 13))])
def test_a_fix_never_drops_a_hand_or_changes_results_unseen(shop, api, page, value, next_hand):
    api.new_game(ron(1, 0, 3), ron(3, 2, 1))
    call = call_in(page("/games/1/corrections/0/preview", RON | {"0.value": value}))
    theirs = api.change(1, "events", event=next_hand)
    assert refusal(shop, call) == (409, "stale")
    assert api.read("/games/1") == theirs


@pytest.mark.parametrize(
    ("dialog", "preview", "form"),
    [
        ("entry", "entry/1", RON),
        ("entry", "entry/1", {"outcome": "adjust", "scores": [25000] * 4}),
        ("entry?end=true", "entry/1", {"outcome": "end"}),
        ("corrections/1", "corrections/1", {"outcome": "keep"}),
    ],
)
def test_a_form_of_the_hand_in_play_is_refused_after_any_change(api, page, dialog, preview, form):
    api.new_game(ron(1, 0, 3), {"type": "riichi", "seat": 2})
    form = form | opened(page, f"/games/1/{dialog}")
    api.change(1, "events", event={"type": "riichi", "seat": 3})
    shown = page(f"/games/1/{preview}/preview", form)
    assert "changed meanwhile" in shown
    assert "data-call" not in shown


def test_a_game_is_not_ended_on_sticks_that_moved_after_the_preview(shop, api, page):
    players = shop.table()
    players.begin_game()
    api.change(1, "events", event={"type": "draw", "tenpai": []})
    players.next_walls()
    players.table.wait(35_000)
    call = call_in(page("/games/1/entry/1/preview", {"outcome": "end"}))
    players.hand_over(0, 2, 8300)
    players.table.wait(4000)
    assert api.read("/games/1")["revision"] == call[2]["revision"]
    assert refusal(shop, call) == (409, "stale")


def test_whose_seat_it_was_is_not_written_over_another_change(shop, api, page):
    api.new_game(ron(1, 0, 13))
    form = opened(page, "/games/1/seats/0") | {"name": "Ume"}
    api.ok("PUT", "/games/1/seats", {"revision": 2, "seats": [{"new_player": "Kiku"}, {}, {}, {}]})
    assert refusal(shop, call_in(page("/games/1/seats/0", form))) == (409, "stale")
    assert [player["name"] for player in api.read("/players")["items"]] == ["Kiku"]


def test_a_game_is_not_started_under_rules_that_changed_unseen(api):
    table = api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    api.ok("PATCH", "/tables/1", {"rules": "zoo-4p"})
    start = {"table": 1, "table_revision": table["revision"]}
    assert api.refused("POST", "/games", start) == (409, "stale")


def test_a_riichi_is_not_booked_when_its_win_is_refused(api):
    game = api.new_game(rules="tenhou-3p")
    entry = {"revision": 1, "riichi": [{"seat": 1}], "event": ron(1, 3, 3)}
    assert api.refused("POST", "/games/1/events", entry) == (422, "invalid_record")
    assert api.read("/games/1") == game


def test_riichi_and_a_win_are_retried_after_a_lost_answer_and_booked_once(desk, api):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    api.new_game()
    desk.page.goto("/games/1")
    desk.tap("Enter a result or foul")
    for name, value in [("riichi", "normal:1"), ("0.seat", 1), ("discarder", 0), ("0.value", 3)]:
        desk.choose(name, value)
    desk.page.route("**/games/1/events", lose_the_answer, times=1)
    desk.dialog.locator("output:not([inert]) .primary").click()
    expect(desk.page.locator("#toast")).to_contain_text("No answer")
    desk.confirm()
    assert [event["type"] for event in api.read("/games/1/record")["events"]] == ["riichi", "win"]


def test_a_refused_fix_stays_dead_until_it_is_opened_again(desk, api):
    api.new_game(ron(1, 0, 3), rules="zoo-4p")
    desk.page.goto("/games/1")
    desk.tap("Fix")
    desk.choose("0.value", 5)
    confirm = desk.dialog.locator("output:not([inert]) .primary")
    expect(confirm).to_be_visible()
    api.change(1, "corrections", hand=0, events=[ron(1, 0, 3, chips=2)])
    confirm.click()
    expect(desk.dialog.get_by_role("alert")).to_contain_text("changed meanwhile")
    expect(desk.dialog.locator("form")).to_have_attribute("inert", "")
    desk.tap("Open it again as it is now")
    expect(desk.dialog.locator("[name='0.chips']")).to_have_value("2")
    desk.choose("0.value", 5)
    desk.confirm()
    assert api.read("/games/1")["chips"] == [-2, 2, 0, 0]
