"""Staff's and phones' writes, seen on the displays of simulated tables."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from jantaku.game.events import Riichi
from jantaku_firmware.table.keys import Key
from tests.host.api.counter import ron


def wait(players, seconds):
    players.table.wire.wait(10)
    players.table.wait(1000 * seconds)
    players.table.settle()


def faces(players):
    """Once what the daemon has just sent has arrived."""
    wait(players, 1)
    return players.faces()


def shown(players):
    return [face.rows[0].amount for face in faces(players)]


def play(players, payer, payee, amount):
    wait(players, 120)
    players.hand_over(payer, payee, amount)
    players.next_walls()
    wait(players, 35)


@pytest.fixture
def players(counter):
    players = counter.table()
    players.begin_game()
    players.next_walls()
    return players


@pytest.fixture
def phone(counter, players):
    client = counter.client()
    return client, "/guest/" + counter.staff.read("/tables/1/guest-key")["key"]


def test_a_table_shows_what_is_booked_apart_from_what_is_provisional(api, players):
    wait(players, 120)
    players.pay([0, -3900, 3900, 0])
    (table,) = api.read("/tables")["items"]
    assert (table["online"], table["firmware"]["interpreter"]) == (True, "cpython")
    assert table["game"]["scores"] == [25000] * 4
    assert table["game"]["provisional"]["scores"] == [25000, 28900, 21100, 25000]
    players.confirm()
    game = api.read("/tables/1")["game"]
    assert (game["scores"][1], game["provisional"], game["deals_left"]) == (28900, None, 6)


def test_a_look_has_the_walls_and_the_lit_displays(api, players):
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(api.read, "/tables/1/look")
        while not asked.done():
            players.table.wait(50)
    look = asked.result()
    assert (look["mechanism"]["hands"], sum(look["mechanism"]["walls"])) == ([13] * 4, 84)
    assert [row["amount"] for row in look["displays"][2]["rows"]] == [25000] * 4
    api.ok("POST", "/tables", {"rules": "zoo-4p"})
    assert api.refused("GET", "/tables/2/look") == (409, "offline")


@pytest.mark.parametrize("later", [(0, 3, 2000), (2, 1, 1500)], ids=["others", "the same two"])
def test_after_a_correction_the_displays_ask_for_the_difference(api, players, later):
    play(players, 2, 1, 1000)
    play(players, *later)
    game = api.change(1, "corrections", hand=0, events=[ron(1, 2, 3, 40)])
    assert (shown(players), players.owed()) == (game["scores"], [0, -4200, 4200, 0])
    players.pay_as_asked()
    wait(players, 35)
    assert (players.owed(), api.read("/games/1")) == ([0] * 4, game)
    play(players, 3, 0, 8000)
    assert len(api.read("/games/1")["state"]["hands"]) == 3


def test_a_wrong_payment_raises_a_notice_and_staff_enter_the_right_result(api, players):
    wait(players, 120)
    players.pay([0, -3700, 3700, 0])
    wait(players, 35)
    assert api.read("/tables/1")["game"]["check"]
    assert [notice["kind"] for notice in api.read("/notices")["items"]] == ["wrong_payment"]
    api.change(1, "events", event=ron(1, 2, 3))
    wait(players, 1)
    assert players.owed() == api.read("/tables/1")["game"]["owed"] == [0, -200, 200, 0]
    players.pay_as_asked()
    assert not api.read("/tables/1")["game"]["check"]


def test_a_call_stays_until_it_is_taken_and_then_its_lamp_goes_out(api, players):
    players.press(2, Key.CALL)
    assert "CALL" in players.faces()[2].lamp_names
    (notice,) = api.read("/notices")["items"]
    api.ok("POST", "/notices/take", {"ids": [notice["id"]]})
    assert "CALL" not in faces(players)[2].lamp_names
    assert api.read("/notices")["items"] == []
    assert api.read("/notices", taken=True)["items"][0]["taken_by"] == "a staff"


def test_a_last_game_flag_goes_with_its_player(api, players):
    api.ok("PUT", "/tables/1/seating", {"seating": [{}] * 4})
    players.press(1, Key.LAST_GAME)
    players.table.settle()
    assert api.read("/tables/1")["leaving"] == [None, "last_game", None, None]
    table = api.ok("PUT", "/tables/1/seating", {"seating": [{}, None, {}, {}]})
    assert table["leaving"] == [None] * 4


def test_a_game_moves_with_its_players_its_riichi_and_its_clock(counter, api, players):
    api.ok("PUT", "/tables/1/seating", {"seating": [{"staff": True}, {}, {}, {}]})
    play(players, 2, 1, 8000)
    players.riichi(Riichi(seat=3))
    players.table.settle()
    there = counter.table()
    there.sit(2)
    there.lay_out()
    there.next_walls()
    game = api.change(1, "move", table=2, first_dealer=2)
    assert [seat["side"] for seat in game["seats"]] == [2, 3, 0, 1]
    assert (shown(there), there.owed()) == ([25000, 33000, 17000, 24000], [0, -8000, 8000, 1000])
    old, new = api.read("/tables")["items"]
    assert (old["game"], old["seating"], new["seating"][2]["staff"]) == (None, [None] * 4, True)
    there.pay_as_asked()
    wait(there, 120)
    there.pay([2000, 0, 0, -3000])
    there.confirm()
    first, _, last = api.read("/games/1/record")["events"]
    assert api.read("/games/1")["scores"] == [23000, 33000, 17000, 27000]
    assert last["at"] > first["at"] + 120


def test_staff_raise_and_lower_a_last_game_flag_with_its_lamp(api, players):
    for leaving, lit in ("last_game", True), (None, False):
        table = api.ok("PUT", "/tables/1/leaving/2", {"leaving": leaving})
        assert table["leaving"] == [None, None, leaving, None]
        lamps = ["LAST_GAME" in face.lamp_names for face in faces(players)]
        assert lamps == [False, False, lit, False]


def test_a_phone_proposes_a_win_and_the_winner_confirms_it(api, players, phone):
    guest, page = phone
    proposal = {"win": ron(1, 2, 3)}
    assert guest.ok("POST", page + "/proposal", proposal, preview=True)["scores"][1] == 28900
    assert guest.read(page)["game"]["proposal"] is None
    guest.ok("POST", page + "/proposal", proposal)
    assert guest.refused("POST", page + "/proposal", {"win": ron(2, 1, 13)}) == (409, "conflict")
    assert ["QUESTION" in face.lamp_names for face in faces(players)] == [
        False,
        True,
        False,
        False,
    ]
    wait(players, 35)
    assert api.read("/games/1")["scores"] == [25000] * 4
    players.answer(1, yes=True)
    assert players.owed() == [0, -3900, 3900, 0]
    view = guest.read(page)
    assert (view["game"]["scores"][1], view["game"]["proposal"]) == (28900, None)


def test_a_proposal_is_turned_down_or_lapses(counter, api, players, phone):
    guest, page = phone
    guest.ok("POST", page + "/proposal", {"win": ron(1, 2, 3)})
    wait(players, 1)
    players.answer(1, yes=False)
    players.table.settle()
    guest.ok("POST", page + "/proposal", {"win": ron(1, 2, 3)})
    counter.clock.at += timedelta(minutes=2)
    wait(players, 35)
    game = guest.read(page)["game"]
    assert (game["proposal"], game["hands"]) == (None, [])


def test_a_proposal_for_a_hand_that_staff_have_entered_does_not_book_another(api, players, phone):
    guest, page = phone
    guest.ok("POST", page + "/proposal", {"win": ron(1, 2, 3)})
    api.change(1, "events", event=ron(1, 2, 3))
    wait(players, 1)
    assert "QUESTION" not in faces(players)[1].lamp_names
    players.answer(1, yes=True)
    assert len(api.read("/games/1")["state"]["hands"]) == 1
