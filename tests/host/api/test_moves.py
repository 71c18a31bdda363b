"""What goes along with a moved game, and what a wrong payment's notice says meanwhile."""

import pytest

from jantaku_firmware.table.keys import Key
from tests.host.api.counter import Counter, ron
from tests.host.api.test_at_a_table import play, wait

END = {"type": "end"}
LET = {"kind": "let", "starts_at": "2026-01-10T08:00:00Z", "ends_at": "2026-01-10T12:00:00Z"}
SETTLED = "It has been settled since."


def add_table(api, rules="tenhou-4p"):
    return api.ok("POST", "/tables", {"rules": rules})["id"]


def uses(api):
    return [table["use"]["kind"] for table in api.read("/tables")["items"]]


def wrong_payment(api):
    notices = api.read("/notices")["items"] + api.read("/notices", taken=True)["items"]
    (notice,) = [each for each in notices if each["kind"] == "wrong_payment"]
    return notice


def said(api):
    return wrong_payment(api)["text"]["en"]


@pytest.fixture
def players(counter, api):
    players = counter.table()
    api.seat_new("Aoi", "Ben", "Cho", "Dai")
    players.begin_game()
    players.next_walls()
    wait(players, 120)
    return players


@pytest.fixture
def short(players):
    """Cho has paid Ben 11,800 for a hand of 12,000."""
    players.pay([0, -11800, 11800, 0])
    wait(players, 35)
    return players


def test_a_wrong_payment_says_who_hands_whom_how_much_as_it_stands(api, short):
    assert wrong_payment(api)["text"]["ja"] == "ChoさんからBenさんへ200点を渡してください。"
    short.hand_over(2, 1, 100)
    wait(short, 5)
    api.ok("PATCH", "/players/2", {"name": "Benji"})
    assert said(api) == "Cho hands Benji 100."
    short.hand_over(2, 1, 100)
    wait(short, 35)
    assert (said(api), wrong_payment(api)["outcome"]) == (SETTLED, "settled")
    assert api.read("/notices")["items"] == []
    api.change(1, "events", event=ron(0, 3, 2))
    api.change(1, "void")
    assert said(api) == SETTLED


def test_a_wrong_payment_keeps_no_name(counter, api, short):
    with api.follow(params={"after": 0}) as events:
        raised = next(event for _, event in events if event["type"] == "notice.raised")
    assert raised["text"]["en"] == "The sticks are wrong. Side 3 hands Side 2 200."
    counter.client("admin").ok("DELETE", "/players/3")
    assert said(api) == "Side 3 hands Ben 200."


@pytest.mark.parametrize("what", ["void", "end", "correct", "accept", "blind"])
def test_a_wrong_payment_that_nobody_put_right_is_not_called_settled(api, short, what):
    match what:
        case "void":
            api.change(1, "void")
        case "end":
            api.change(1, "events", event=ron(0, 3, 2))
            api.change(1, "events", event=END)
        case "correct":
            api.change(1, "events", event=ron(1, 2, 6))
            api.change(1, "corrections", hand=0, events=[ron(1, 2, 8)])
        case "accept":
            short.press(0, Key.ACCEPT)
        case "blind":
            api.ok("PATCH", "/tables/1", {"setup": {"trays": False}})
    wait(short, 1)
    wanted = {
        "void": "The game ended before",
        "end": "The game ended before",
        "correct": "Cho hands Ben 4,200.",
        "accept": "It was not put right",
        "blind": "Cho hands Ben 200.",
    }
    assert said(api).startswith(wanted[what])


def test_a_move_takes_a_wrongly_paid_hand_its_debt_and_its_notice(counter, api, short):
    there = counter.table()
    there.lay_out([25000, 36800, 13200, 25000])
    wait(there, 1)
    game = api.change(1, "move", table=2)
    assert game["scores"] == [25000, 37000, 13000, 25000]
    assert game["state"]["hands"][0]["source"] == "guessed"
    wait(there, 35)
    assert (there.owed(), wrong_payment(api)["table"]) == ([0, -200, 200, 0], 2)
    assert said(api) == "Cho hands Ben 200."
    there.pay_as_asked()
    wait(there, 35)
    assert said(api) == SETTLED
    play(there, 3, 0, 8000)
    assert api.read("/games/1")["scores"] == [33000, 37000, 13000, 17000]


def test_a_debt_moves_to_a_table_that_cannot_see_it_paid(api, short):
    api.change(1, "move", table=add_table(api))
    assert api.read("/tables/2")["game"]["owed"] == [0, -200, 200, 0]
    api.change(1, "events", event=ron(0, 3, 2))
    assert not api.read("/tables/2")["game"]["check"]
    assert said(api) == "Cho hands Ben 200."


@pytest.mark.parametrize("paid", [12000, 11800])
def test_a_hand_that_was_paid_just_before_a_table_died_moves_too(counter, api, players, paid):
    players.hand_over(2, 1, paid)
    players.table.settle()
    counter.unplug(1)
    assert api.change(1, "move", table=add_table(api))["scores"] == [25000, 37000, 13000, 25000]


def test_a_move_that_would_end_the_game_is_refused_and_changes_nothing(api, players):
    players.hand_over(2, 1, 25000)
    players.table.settle()
    add_table(api, "zoo-3p")
    before = api.read("/tables")
    move = {"revision": api.read("/games/1")["revision"], "table": 2}
    assert api.refused("POST", "/games/1/move", move) == (409, "conflict")
    assert api.read("/tables") == before


@pytest.mark.parametrize("closed_first", [False, True])
def test_a_let_moves_with_its_party(api, closed_first):
    api.new_game()
    api.ok("PATCH", "/tables/1", {"use": LET})
    if closed_first:
        api.ok("PATCH", "/tables/1", {"use": {"kind": "out_of_service"}})
    api.change(1, "move", table=add_table(api))
    assert api.read("/tables/2")["use"] == LET
    assert uses(api)[0] == ("out_of_service" if closed_first else "free")


def test_a_move_is_refused_if_either_table_has_changed(api):
    api.new_game()
    move = {"revision": 1, "table": add_table(api)}
    for table, field in (1, "table_before_revision"), (2, "table_revision"):
        api.ok("PATCH", f"/tables/{table}", {"use": LET})
        assert api.refused("POST", "/games/1/move", move | {field: 1}) == (409, "stale")


def test_a_hand_that_is_paid_after_the_preview_is_not_booked_unseen(api, players):
    move = {"revision": api.read("/games/1")["revision"], "table": add_table(api)}
    move["scores"] = api.ok("POST", "/games/1/move", move, preview=True)["scores"]
    players.hand_over(2, 1, 8000)
    players.table.settle()
    assert api.refused("POST", "/games/1/move", move) == (409, "stale")


@pytest.mark.parametrize("own", ["zoo-4p", "zoo-3p"])
@pytest.mark.parametrize("how", ["end", "void", "move"])
def test_the_other_table_gets_its_own_rules_back(tmp_path, own, how):
    with Counter(tmp_path) as counter:
        api = counter.staff
        api.new_game(ron(1, 2, 1))
        api.change(1, "move", table=add_table(api, own))
        table = api.ok("PATCH", "/tables/2", {"name": "Window", "setup": {"deal": 0}})
        assert (table["rules"], table["own_rules"]) == ("tenhou-4p", own)
    with Counter(tmp_path) as counter:
        api = counter.staff
        what, body = {"end": ("events", {"event": END}), "move": ("move", {"table": 1})}.get(
            how, ("void", {})
        )
        api.change(1, what, **body)
        table = api.read("/tables/2")
        assert (table["rules"], table["own_rules"]) == (own, None)
        assert api.new_game(table=2)["rules"] == own


def test_a_moved_game_whose_end_is_undone_has_its_rules_again(api):
    api.new_game()
    api.change(1, "move", table=add_table(api, "zoo-4p"))
    api.change(1, "events", event=ron(1, 2, 13))
    assert api.read("/tables/2")["game"]["results"]
    api.change(1, "corrections", hand=0, events=[])
    table = api.read("/tables/2")
    assert (table["rules"], table["own_rules"]) == ("tenhou-4p", "zoo-4p")


def test_players_read_their_results_before_a_table_goes_back_to_three(counter, api):
    players = counter.table()
    api.ok("PATCH", "/tables/1", {"rules": "tenhou-3p"})
    game = api.new_game(round="S4", scores=[40000, 20000, 20000, 20000])["id"]
    api.change(game, "move", table=1)
    players.lay_out([40000, 20000, 20000, 20000])
    wait(players, 120)
    players.hand_over(2, 1, 8000)
    players.confirm()
    wait(players, 5)
    table = api.read("/tables/1")
    assert (table["rules"], table["game"]["ranks"]) == ("tenhou-4p", [1, 2, 4, 3])
    wait(players, 35)
    assert api.read("/tables/1")["rules"] == "tenhou-3p"
    assert api.read("/notices")["items"][-1]["kind"] == "rules_returned"
