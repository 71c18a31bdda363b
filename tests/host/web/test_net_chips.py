"""Staff give a game's net chips, which then stand in place of all that its hands recorded."""

# ruff: noqa: F811

import pytest
from playwright.sync_api import expect

from tests.host.api.counter import ron
from tests.host.web.browser import Screen, browser, shop  # noqa: F401
from tests.host.web.test_forms import RON, api, page, submit  # noqa: F401
from tests.host.web.test_kept_results import BUST, HANEMAN, KEPT, abandon

NET, OTHER = [5, -2, -3, 0], [1, -1, 0, 0]
END, GIVEN = {"type": "end"}, "Chips, as staff gave them"
SCORES = [40000, 30000, 20000, 10000]


def chips(api):
    """Returns the game's chips, which every view must give alike and as known."""
    views = api.read("/games/1"), api.read("/changes")["items"][0], api.read("/games")["items"][0]
    assert [(view["chips"], view["chips_known"]) for view in views] == [
        (views[0]["chips"], True)
    ] * 3
    assert views[0]["state"]["chips_unknown"] == []
    return views[0]["chips"]


def test_end_now_takes_them_and_the_page_calls_nothing_unknown(api, page, submit):
    api.new_game(ron(0, 1, 5), ron(1, 2, 5, chips=9), rules="chanta-4p")
    assert 'name="chips"' in page("/games/1/entry", {"end": True})
    assert "Chips not entered" in page("/games/1")
    game = submit("/games/1/entry/2", {"outcome": "end", "chips": ["５", "▲2", "-3", "0"]})
    assert (game["status"], game["state"]["chips_declared"], chips(api)) == ("finished", True, NET)
    shown = page("/games/1")
    assert GIVEN in shown
    assert "net chips: Side 1 +5 / Side 2 -2" in shown
    assert "not entered" not in shown
    assert "unknown" not in shown


def test_an_abandoned_game_is_settled_with_them(shop, api, page, submit):
    api.new_game(ron(0, 1, 5), rules="chanta-4p")
    abandon(shop, api)
    assert 'name="chips"' in page("/games/1/entry")
    assert submit("/games/1/entry/1", {"outcome": "end", "chips": NET})["status"] == "finished"
    assert chips(api) == NET


@pytest.mark.parametrize("left_its_table", [False, True])
def test_a_finished_game_takes_them_again_and_gives_them_up(api, page, submit, left_its_table):
    first = api.new_game(ron(0, 1, 5), END, rules="chanta-4p")
    if left_its_table:
        api.new_game(table=1)
    assert "/games/1/chips" in page("/games/1")
    for given in NET, OTHER:
        game = submit("/games/1/chips", {"outcome": "end", "chips": given})
        assert (game["chips"], game["results"]) == (given, first["results"])
        assert game["ended_at"] == first["ended_at"]
    assert "Nothing is changed" in page(
        "/games/1/chips/preview", {"outcome": "end", "chips": OTHER}
    )
    game = submit("/games/1/corrections/1", {"outcome": "keep", "keep": 0})
    assert game["state"] == first["state"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ([], "Give everybody"),
        ([5, -5, "", ""], "Give everybody"),
        ([5, -2, 0, 0], "hips must add up to 0, not +3"),
        ([5, "x", 0, 0], "not a whole number"),
    ],
)
def test_a_wrong_count_is_explained(api, page, typed, said):
    api.new_game(ron(0, 1, 5), END, rules="chanta-4p")
    shown = page("/games/1/chips/preview", {"outcome": "end", "chips": typed})
    assert said in shown
    assert "data-call" not in shown


def test_rules_without_chips_offer_none(api, page):
    api.new_game(ron(0, 1, 5))
    assert 'name="chips"' not in page("/games/1/entry", {"end": True})
    api.change(1, "events", event=END)
    assert "/games/1/chips" not in page("/games/1")


def test_a_void_game_takes_none(api):
    api.new_game(ron(0, 1, 5), END, rules="chanta-4p")
    entry = {"revision": api.change(1, "void")["revision"], "event": END | {"chips": NET}}
    assert api.refused("POST", "/games/1/events", entry) == (409, "conflict")


@pytest.mark.parametrize("ends", [[END | {"chips": NET}], [END, END | {"chips": NET}]])
def test_a_correction_keeps_them(api, page, submit, ends):
    api.new_game(ron(0, 1, 5), *ends, rules="chanta-4p")
    assert "stay at the total" in page("/games/1/corrections/0/preview", RON | {"0.chips": 2})
    assert submit("/games/1/corrections/0", RON | {"0.chips": 2})["status"] == "finished"
    assert chips(api) == NET


def test_corrected_final_scores_keep_them(api, page, submit):
    api.new_game(END | {"scores": SCORES}, END | {"chips": NET}, rules="chanta-4p")
    assert 'name="chips" value="-3"' in page("/games/1/corrections/0")
    form = {"outcome": "end", "scores": SCORES, "chips": NET}
    assert "Nothing is changed" in page("/games/1/corrections/0/preview", form)
    assert submit("/games/1/corrections/0", form | {"scores": SCORES[::-1]})["scores"][0] == 10000
    assert chips(api) == NET


def test_a_game_that_loses_its_bust_keeps_them_unless_it_plays_on(api, page, submit):
    api.new_game(BUST, END | {"chips": [3, -3, 0]}, rules="marchao-3p")
    assert submit("/games/1/corrections/0", HANEMAN)["status"] == "finished"
    assert (chips(api), KEPT in page("/games/1")) == ([3, -3, 0], True)
    game = submit("/games/1/corrections/0", RON | {"0.value": "y2"})
    assert (chips(api), game["state"]["settlement"]["end"]) == ([3, -3, 0], "bust")
    form = HANEMAN | {"play_on": True}
    assert "net chips that staff gave are dropped" in page("/games/1/corrections/0/preview", form)
    game = submit("/games/1/corrections/0", form)
    assert (game["status"], game["state"]["chips_declared"]) == ("playing", False)


def test_the_chips_of_a_win_read_from_the_sticks_outlast_corrections(api):
    draw = {"type": "draw", "tenpai": []}
    entry = {"revision": api.new_game(draw, rules="chanta-4p")["revision"], "event": ron(2, 1, 5)}
    paid = api.ok("POST", "/games/1/events", entry, preview=True)["scores"]
    api.change(
        1, "events", event={"type": "sticks", "scores": paid, "chips": [None, None, 2, None]}
    )
    assert chips(api) == [0, -2, 2, 0]
    (win,) = api.read("/games/1/hands")["items"][1]["events"]
    assert win["winners"][0]["chips"] == 2
    for earlier in [{"type": "draw", "tenpai": [3]}], []:
        api.change(1, "corrections", hand=0, events=earlier)
        assert chips(api) == [0, -2, 2, 0]


@pytest.mark.parametrize("size", ["tablet", "phone"])
def test_they_are_typed_in_japanese(browser, shop, api, size):
    api.new_game(ron(0, 1, 5), rules="chanta-4p")
    with Screen(browser, shop.url, size, "ja") as desk:
        desk.sign_in(shop.token("staff")).page.goto("/games/1")
        for button, given in ("打ち切り", OTHER), ("チップの合計を変更", NET):
            desk.tap(button)
            for seat, count in enumerate(given):
                desk.dialog.locator("[name=chips]").nth(seat).fill(str(count))
            expect(desk.dialog.locator("output:not([inert])")).to_contain_text(f"+{given[0]}")
            desk.look(f"chips-{given[0]}")
            desk.confirm()
        expect(desk.page.locator(".closing")).to_contain_text("+5")
        desk.look("chips-given")
    assert chips(api) == NET
