"""Each dialog that changes a seat, a game or a player, driven in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.host.api.counter import ron
from tests.host.web.browser import browser, desk, shop  # noqa: F401

# Fixtures are imported, and then named as arguments.
# ruff: noqa: F811


@pytest.fixture
def api(shop):
    """Table 1 has Kiku at side 1, who has won the first hand."""
    api = shop.staff
    api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    api.ok("POST", "/players", {"name": "Kiku", "external_id": "7"})
    api.ok("PUT", "/tables/1/seating", {"seating": [{"player": 1}, {}, {}, {}]})
    api.new_game(ron(0, 1, 2), table=1)
    return api


def finish(desk, ja_or_en):
    desk.tap(ja_or_en, within=desk.dialog)
    expect(desk.dialog).to_be_hidden()


def test_the_last_hand_is_corrected_or_undone_in_two_taps_from_the_floor(desk, api):
    desk.page.goto("/")
    for shortcut, shown, scores in [
        ("It was 3 han 30 fu", "Kiku +2,900", ["30,800", "19,200", "25,000", "25,000"]),
        ("Side 3 dealt in", "Side 2 +5,800", ["30,800", "25,000", "19,200", "25,000"]),
        ("Undo this hand", "Kiku -5,800", ["25,000"] * 4),
    ]:
        desk.tap("Fix East 1")
        button = desk.dialog.locator("output:not([inert]) button").filter(has_text=shortcut)
        expect(button).to_contain_text(shown)
        button.click()
        expect(desk.page.locator(".score")).to_have_text(scores)


def test_a_stand_in_leaves_the_game_the_customers_and_taking_over_does_not(desk, api):
    seat = desk.page.locator(".side-0")
    desk.page.goto("/")
    for tap, flags, whose in [
        ("Stand in", "Stand-in", (1, False, True)),
        ("Is back", "", (1, False, True)),
        ("Last game", "Last game", (1, False, True)),
        ("Staff take over", "Staff", (None, True, False)),
    ]:
        seat.click()
        finish(desk, tap)
        expect(seat.locator(".flags")).to_have_text(flags)
        first = api.read("/games/1")["seats"][0]
        assert (first["player"], first["staff"], first["stand_in"]) == whose


def test_a_game_moves_onto_a_table_whose_last_players_were_never_cleared(desk, api):
    api.ok("POST", "/tables", {"rules": "tenhou-3p"})
    api.ok("POST", "/players", {"name": "Gone"})
    api.ok("PUT", "/tables/2/seating", {"seating": [{"player": 2}, None, None, None]})
    desk.page.goto("/tables/1")
    desk.tap("Move")
    desk.dialog.get_by_role("button").filter(has_text="1 seated").click()
    expect(desk.page.locator("h1").first).to_contain_text("Table 2")
    expect(desk.page.locator(".side-0")).to_contain_text("Kiku 27,900")
    assert api.read("/tables/1")["seating"] == [None] * 4


def test_a_dialog_that_went_stale_says_so_and_works_at_the_next_tap(desk, api):
    desk.page.goto("/tables/1")
    desk.tap("Void")
    reason = desk.dialog.locator("[name=reason]")
    reason.fill("Too soon")
    api.change(1, "events", event=ron(2, 3, 1))
    desk.tap("Void it")
    expect(desk.dialog.get_by_role("alert")).to_contain_text("changed meanwhile")
    desk.tap("Open it again as it is now")
    expect(reason).to_be_empty()
    reason.fill("Practice")
    finish(desk, "Void it")
    assert api.read("/games/1")["status"] == "void"
    assert api.read("/games/1/trail")["items"][-1]["reason"] == "Practice"


def test_a_finished_game_is_given_to_a_new_player(desk, api):
    api.change(1, "events", event={"type": "end"})
    desk.page.goto("/games/1")
    desk.tap("Side 2")
    desk.dialog.get_by_role("searchbox").fill("Ume")
    desk.confirm()
    assert [seat["name"] for seat in api.read("/games/1")["seats"]] == ["Kiku", "Ume", None, None]


def test_a_player_is_found_by_number_renamed_and_erased(desk, api):
    api.ok("POST", "/players", {"name": "Ume", "external_id": "8"})
    desk.page.goto("/players?name=\N{FULLWIDTH DIGIT SEVEN}")
    desk.tap("Edit")
    desk.dialog.locator("[name=name]").fill("きく")
    desk.dialog.locator("[name=external_id]").fill("8")
    desk.tap("Save")
    expect(desk.page.locator("#toast")).to_contain_text("Ume (player 2) has the member number 8")
    desk.dialog.locator("[name=external_id]").fill("")
    finish(desk, "Save")
    assert api.read("/players/1") == {"id": 1, "name": "きく", "external_id": None}
    desk.page.goto("/players?name=キク")
    desk.tap("Edit")
    finish(desk, "Erase this player")
    expect(desk.page.locator("main")).to_contain_text("Nobody found")
    assert api.read("/games/1")["seats"][0]["name"] is None


def test_twelve_tables_fit_the_tablet_and_the_wall(desk, api):
    for _ in range(11):
        api.new_game(ron(1, 2, 1))
    for path in ("/", "/board"):
        desk.look(f"twelve{path.replace('/', '-')}", path)
        expect(desk.page.locator("main section").last).to_be_in_viewport(ratio=0.8)
