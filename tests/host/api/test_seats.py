"""A game and a last-game flag stay with the person, whatever happens to the seats."""

import pytest

from jantaku_firmware.table.keys import Key
from tests.host.api.counter import ron
from tests.host.api.test_at_a_table import wait

A, B, C = ({"player": each} for each in (1, 2, 3))
END, LAST = ron(1, 2, 13), "last_game"


@pytest.fixture
def api(counter):
    for name in "ABC":
        counter.staff.ok("POST", "/players", {"name": name})
    return counter.staff


def seat(api, *seating, table=1):
    return api.ok("PUT", f"/tables/{table}/seating", {"seating": seating})


def owners(api):
    return [each["name"] for each in api.read("/games/1")["seats"]]


def flag(api, side=0):
    api.ok("PUT", f"/tables/1/leaving/{side}", {"leaving": LAST})


def test_a_stand_in_for_somebody_who_has_left_leaves_the_game_theirs(api):
    api.new_game()
    for first, second in (A, {}), (None, {}), ({"stand_in": True}, {}), ({"stand_in": True}, B):
        seat(api, first, second, {}, {})
        assert owners(api)[0] == "A"
    seat(api, {}, B, {}, {})
    assert (owners(api)[0], api.read("/games/1")["seats"][0]["stand_in"]) == ("A", True)


def test_two_players_swap_sides_with_their_flags(api):
    api.new_game()
    seat(api, A, B, {}, {})
    flag(api)
    assert seat(api, B, A, {}, {})["leaving"] == [None, LAST, None, None]
    assert seat(api, B, {}, A, {})["leaving"] == [None, None, LAST, None]
    assert owners(api) == ["B", None, "A", None]


@pytest.mark.parametrize("was", [None, {}, B], ids=["never entered", "nameless", "named"])
def test_a_new_customer_does_not_inherit_the_last_game_flag(api, was):
    api.new_game()
    seat(api, was, None, None, None)
    flag(api)
    api.change(1, "events", event=END)
    assert api.read("/tables/1")["leaving"][0] == LAST
    assert seat(api, A, None, None, None)["leaving"][0] is None


def test_naming_somebody_in_play_keeps_their_flag(api):
    api.new_game()
    flag(api)
    assert seat(api, A, None, None, None)["leaving"][0] == LAST
    assert seat(api, B, None, None, None)["leaving"][0] is None


def test_a_flag_lasts_for_the_game_that_it_was_raised_for(counter, api):
    players = counter.table()
    players.begin_game()
    players.press(0, Key.LAST_GAME)
    wait(players, 1)
    api.change(1, "events", event=END)
    flag(api, 1)
    for left in [None, LAST, None, None], [None] * 4:
        game = api.new_game(END, table=1)
        assert (game["status"], api.read("/tables/1")["leaving"]) == ("finished", left)


def test_somebody_who_is_playing_elsewhere_is_unseated_only_on_request(api):
    api.new_game()
    api.new_game()
    seat(api, A, B, None, None)
    change = {"seating": [A, {"new_player": "New"}, None, None]}
    assert api.refused("PUT", "/tables/2/seating", change) == (409, "conflict")
    assert len(api.read("/players")["items"]) == 3
    api.ok("PUT", "/tables/2/seating", change | {"unseat_elsewhere": True})
    assert (api.read("/tables/1")["seating"][0], owners(api)[0]) == (None, "A")


def test_a_stale_write_to_a_seat_adds_nobody_and_raises_no_flag(api):
    api.new_game()
    seat(api, C, None, None, None)
    new = {"revision": 1, "seating": [{"new_player": "New"}, None, None, None]}
    assert api.refused("PUT", "/tables/1/seating", new) == (409, "stale")
    assert api.refused("PUT", "/tables/1/leaving/0", {"revision": 1, "leaving": LAST})[1] == "stale"
    assert len(api.read("/players")["items"]) == 3


def test_the_side_that_three_player_rules_empty_keeps_no_flag(api):
    api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    flag(api, 3)
    assert api.ok("PATCH", "/tables/1", {"rules": "tenhou-3p"})["leaving"] == [None] * 4
