"""Games at tables with no controller, and their corrections."""

import json
from datetime import timedelta

from jantaku.game.engine import replay
from jantaku.game.record import read_record
from tests.host.api.counter import ron

DRAW = {"type": "draw", "tenpai": []}


def sticks(*scores):
    return {"type": "sticks", "scores": scores}


def replayed(api, game):
    record = read_record(json.dumps(api.read(f"/games/{game}/record")).encode())
    return replay(record.rules, record)


def test_a_game_is_scored_from_the_counter_to_its_results(counter, api):
    game = api.new_game(
        {"type": "riichi", "seat": 1}, round="S4", scores=[31000, 24000, 23000, 22000]
    )
    counter.clock.at += timedelta(minutes=7)
    game = api.change(game["id"], "events", event=ron(1, 2, 3))
    assert (game["status"], game["scores"]) == ("finished", [31000, 27900, 19100, 22000])
    assert (game["ranks"], game["ended_at"]) == ([1, 2, 4, 3], "2026-01-10T09:07:00Z")
    state = replayed(api, game["id"])
    assert (list(state.results), state.seconds) == (game["results"], 420)
    assert api.read("/tables/1")["game"]["owed"] == [0, 0, 0, 0]
    assert [notice["kind"] for notice in api.read("/notices")["items"]] == ["game_ended"]


def test_a_preview_answers_as_the_write_does_and_changes_nothing(api):
    game = api.new_game(ron(1, 2, 1), ron(3, 0, 2))
    before = api.read("/tables")
    fix = {"revision": game["revision"], "hand": 0, "events": [ron(1, 2, 5)]}
    preview = api.ok("POST", "/games/1/corrections", fix, preview=True)
    assert (api.read("/tables"), api.read("/games/1")) == (before, game)
    assert preview == api.ok("POST", "/games/1/corrections", fix)
    assert preview["scores"] == [23000, 33000, 17000, 27000]


def test_a_correction_flows_into_later_hands_and_leaves_a_trail(api):
    api.new_game(ron(1, 2, 1), ron(1, 3, 1))
    game = api.change(1, "corrections", hand=0, events=[ron(0, 2, 1)], reason="wrong winner")
    assert game["scores"] == [26500, 26300, 23500, 23700]
    assert (game["state"]["round"], game["state"]["honba"]) == ("E2", 0)
    step = api.read("/games/1/trail")["items"][-1]
    assert (step["action"], step["by"], step["reason"]) == ("corrected", "a staff", "wrong winner")
    assert [event["winners"][0]["seat"] for event in step["removed"] + step["added"]] == [1, 0]


def test_later_hands_read_from_sticks_keep_their_payments(api):
    api.new_game(sticks(25000, 26000, 24000, 25000), sticks(21100, 26000, 24000, 28900))
    game = api.change(1, "corrections", hand=0, events=[ron(1, 2, 2)])
    assert game["scores"] == [21100, 27000, 23000, 28900]
    assert list(replayed(api, 1).scores) == game["scores"]


def test_a_later_hand_whose_sticks_no_longer_fit_keeps_its_value(api):
    api.new_game(DRAW, sticks(16700, 25000, 25000, 33300))
    game = api.change(1, "corrections", hand=0, events=[ron(1, 2, 1)])
    assert game["scores"] == [17000, 26000, 24000, 33000]


def test_chips_are_added_to_a_hand_that_was_read_from_sticks(api):
    api.new_game(sticks(25000, 33000, 17000, 25000), rules="zoo-4p")
    (event,) = api.read("/games/1/hands")["items"][0]["events"]
    event["winners"][0]["chips"] = 2
    game = api.change(1, "corrections", hand=0, events=[event])
    assert (game["scores"], game["chips"]) == ([25000, 33000, 17000, 25000], [0, 2, -2, 0])


def test_a_hand_sent_back_as_it_came_changes_nothing(api):
    game = api.new_game({"type": "riichi", "seat": 1}, sticks(25000, 33000, 17000, 25000))
    events = api.read("/games/1/hands")["items"][0]["events"]
    assert api.change(1, "corrections", hand=0, events=events) == game


def test_a_hand_is_undone_or_inserted_anywhere(api):
    game = api.new_game(ron(1, 2, 1), ron(3, 0, 2))
    in_play = {"revision": game["revision"], "hand": 2, "events": [DRAW]}
    assert api.refused("POST", "/games/1/corrections", in_play) == (409, "conflict")
    assert api.change(1, "corrections", hand=0, events=[])["scores"] == [23000, 25000, 25000, 27000]
    game = api.change(1, "corrections", hand=0, events=[DRAW, ron(3, 0, 2)])
    assert [hand["outcome"] for hand in game["state"]["hands"]] == ["draw", "ron"]


def test_a_correction_that_ends_the_game_sooner_drops_hands_only_when_told(api):
    game = api.new_game(ron(1, 2, 1), ron(3, 0, 2))
    bust = {"hand": 0, "events": [ron(1, 2, 13)]}
    fix = {"revision": game["revision"], **bust}
    assert api.refused("POST", "/games/1/corrections", fix) == (409, "later_hands")
    game = api.change(1, "corrections", **bust, drop_later_hands=True)
    assert (game["status"], len(game["state"]["hands"])) == ("finished", 1)


def test_a_game_long_over_is_corrected_and_keeps_its_end(counter, api):
    ended_at = api.new_game(ron(1, 2, 13))["ended_at"]
    api.new_game(table=1)
    counter.clock.at += timedelta(days=1)
    game = api.change(1, "corrections", hand=0, events=[])
    assert (game["status"], game["results"]) == ("abandoned", None)
    game = api.change(1, "corrections", hand=0, events=[ron(3, 2, 13)])
    assert (game["status"], game["ranks"][3], game["ended_at"]) == ("finished", 1, ended_at)
    assert api.read("/tables/1")["game"]["id"] == 2


def test_undoing_the_last_hand_puts_a_game_that_is_still_on_its_table_in_play(api):
    api.new_game(ron(1, 2, 13))
    game = api.change(1, "corrections", hand=0, events=[])
    assert (game["status"], game["ended_at"]) == ("playing", None)


def test_a_game_is_ended_as_it_stands_and_can_still_be_corrected(api):
    api.new_game(ron(1, 2, 5), {"type": "riichi", "seat": 3})
    game = api.change(1, "events", event={"type": "end"})
    assert (game["status"], game["scores"]) == ("finished", [25000, 34000, 17000, 24000])
    assert list(replayed(api, 1).results) == game["results"]
    assert api.change(1, "corrections", hand=0, events=[ron(2, 1, 5)])["ranks"] == [2, 4, 1, 3]
    assert api.change(1, "corrections", hand=1, events=[])["status"] == "playing"


def test_a_void_game_leaves_its_table_and_the_reports(api):
    api.new_game(ron(1, 2, 13))
    game = api.change(1, "void", reason="practice")
    assert (game["status"], game["results"]) == ("void", None)
    assert (api.read("/tables/1")["game"], api.read("/reports/tables")["items"]) == (None, [])
    fix = {"revision": game["revision"], "hand": 0, "events": []}
    assert api.refused("POST", "/games/1/corrections", fix) == (409, "conflict")


def test_a_write_against_an_old_revision_is_refused(api):
    game = api.new_game(ron(1, 2, 1))
    entry = {"revision": game["revision"] - 1, "event": DRAW}
    assert api.refused("POST", "/games/1/events", entry) == (409, "stale")
    assert api.read("/games/1") == game


def test_a_retried_write_happens_once(api):
    entry = {"revision": api.new_game()["revision"], "event": ron(1, 2, 1)}
    key = {"Idempotency-Key": "one"}
    first = api.ok("POST", "/games/1/events", entry, headers=key)
    assert api.ok("POST", "/games/1/events", entry, headers=key) == first
    assert len(first["state"]["hands"]) == 1
    other = entry | {"event": DRAW}
    assert api.refused("POST", "/games/1/events", other, headers=key) == (409, "key_reused")
    assert api.refused("POST", "/games/1/events", entry, headers=key, a=1) == (409, "key_reused")


def test_what_the_rules_refuse_is_said_in_the_clients_language(api):
    entry = {"revision": api.new_game(rules="tenhou-3p")["revision"], "event": ron(3, 0, 1)}
    assert api.refused("POST", "/games/1/events", entry) == (422, "invalid_record")
    response = api.post("/games/1/events", json=entry, headers={"Accept-Language": "ja-JP,en"})
    assert "人打ちに" in response.json()["detail"]


def test_a_table_change_that_fails_half_way_changes_nothing(api):
    api.new_game()
    before = api.read("/tables")
    change = {"name": "A", "rules": "zoo-3p"}
    assert api.refused("PATCH", "/tables/1", change) == (409, "game_in_play")
    assert api.refused("POST", "/games", {"table": 1}) == (409, "game_in_play")
    assert api.refused("POST", "/tables", {"rules": "zoo-3p", "name": "1"}) == (409, "conflict")
    assert api.read("/tables") == before


def test_each_seat_is_told_the_least_win_that_takes_first(api):
    api.new_game(round="S4", scores=[31000, 27000, 41000, 1000], honba=0)
    first, _, leader, last = api.read("/games/1/needs")["items"]
    assert leader == {"seat": 2, "rank": 1, "ways": []}
    amounts = {way["discarder"]: way["amount"] for way in first["ways"]}
    assert amounts == {None: 8000, 1: 12000, 2: 5200, 3: 12000}
    assert [way["amount"] for way in last["ways"] if way["discarder"] == 2] == [36000]


def test_players_who_were_seated_ahead_of_a_move_keep_their_seats(api):
    seating = {"seating": [{"player": 1}, None, None, None]}
    api.ok("POST", "/players", {"name": "A"})
    api.new_game()
    api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    api.ok("PUT", "/tables/1/seating", seating)
    api.ok("PUT", "/tables/2/seating", seating | {"unseat_elsewhere": True})
    api.change(1, "move", table=2, first_dealer=1)
    assert [who and who["name"] for who in api.read("/tables/2")["seating"]] == [
        None,
        "A",
        None,
        None,
    ]
