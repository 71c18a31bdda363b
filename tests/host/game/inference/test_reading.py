"""The `sticks` event, through the door that `replay` uses."""

import pytest

from tests.host.game.records import (
    STOP,
    at,
    draw,
    foul,
    house,
    play,
    position,
    refusal,
    riichi,
    ron,
)


def sticks(*scores, dealer=None, **more):
    button = {} if dealer is None else {"next_dealer": dealer}
    return {"type": "sticks", "scores": list(scores), **button, **more}


def after(rules, changes, *events, dealer=None, outcome=None, **start):
    """The events, then trays that have changed by this much since the hand began."""
    scores = [a + b for a, b in zip(play(rules, **start).scores, changes, strict=True)]
    return (*events, sticks(*scores, dealer=dealer, outcome=outcome))


def read(rules, changes, *events, dealer=None, outcome=None, **start):
    played = after(rules, changes, *events, dealer=dealer, outcome=outcome, **start)
    return play(rules, *played, **start)


def refused(rules, changes, *events, dealer=None, outcome=None, **start):
    played = after(rules, changes, *events, dealer=dealer, outcome=outcome, **start)
    error = refusal(rules, *played, **start)
    assert error.code == "unexplained_payment"
    return error


def told(answer):
    hand = answer.hands[-1]
    return hand.outcome, [win.seat for win in hand.wins], f"{answer.round}-{answer.honba}"


STILL = (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("rules", "changes", "dealer", "expected"),
    [
        ("zoo-4p", (0, 3900, -3900, 0), None, ("ron", [1], "E2-0")),
        ("zoo-4p", (-700, -400, 1500, -400), None, ("tsumo", [2], "E2-0")),
        ("zoo-4p", (1500, -1500, 1500, -1500), None, ("draw", [], "E1-1")),
        ("zoo-4p", STILL, None, ("draw", [], "E2-1")),
        ("zoo-4p", STILL, 0, ("draw", [], "E1-1")),
        ("white-4p", STILL, 0, ("abort", [], "E1-1")),
        ("m-league", STILL, 0, ("draw", [], "E1-1")),
        ("zoo-4p", (1500, 0, -3500, 2000), None, ("ron", [3, 0], "E1-1")),
        ("chanta-4p", (1500, 0, -3500, 2000), None, ("ron", [3, 0], "E2-0")),
        ("tohoku-cup", (1500, 1000, -4500, 2000), None, ("ron", [3, 0, 1], "E1-1")),
        ("tohoku-cup", (0, 32000, -16000, -16000), None, ("ron", [1], "E2-0")),
        ("tohoku-cup", (-4000, 8000, -2000, -2000), None, ("tsumo", [1], "E2-0")),
        ("tohoku-cup", (-4000, 8000, -2000, -2000), 0, ("nagashi", [], "E1-1")),
        ("zoo-4p", (-12000, 4000, 4000, 4000), 0, ("chombo", [], "E1-0")),
        ("tohoku-cup", (4000, -8000, 2000, 2000), 0, ("chombo", [], "E1-0")),
        ("zoo-3p", (-24000, 12000, 12000), 1, ("ron", [1, 2], "E2-0")),
        ("marchao-3p", (8000, -16000, 8000), 0, ("ron", [2, 0], "E1-1")),
        ("white-3p", (8000, -16000, 8000), 0, ("chombo", [], "E1-0")),
        ("marchao-3p", (-1000, 2000, -1000), 1, ("tsumo", [1], "E2-0")),
        ("chanta-rush", (-100, 200, -100), None, ("draw", [], "None-1")),
        ("chanta-rush", (2000, 2000, -4000), 0, ("ron", [0, 1], "None-1")),
        ("chanta-rush", (2000, -4000, 2000), 0, ("chombo", [], "None-0")),
    ],
)
def test_the_first_outcome_in_the_order_of_preference_is_taken(rules, changes, dealer, expected):
    assert told(read(rules, changes, dealer=dealer)) == expected


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        pytest.param("zoo-4p", (0, 700, -700, 0), id="a ron of 1 han 20 fu"),
        pytest.param("zoo-4p", (0, 800, -800, 0), id="a ron of 1 han 25 fu"),
        pytest.param("zoo-4p", (-400, 800, -200, -200), id="a tsumo of 1 han 20 fu"),
        pytest.param("zoo-4p", (1500, 1000, -4500, 2000), id="a triple ron that aborts"),
        pytest.param("m-league", (1500, 0, -3500, 2000), id="a double ron that is not paid"),
        pytest.param("m-league", (0, 7700, -7700, 0), id="no kiriage"),
        pytest.param("white-3p", (-16000, 32000, -16000), id="a liability that the rules lack"),
        pytest.param("zoo-3p", (0, 3000, -3000), id="fu where none is counted"),
        pytest.param("marchao-3p", (0, 64000, -64000), id="yakuman that do not add up"),
        pytest.param("chanta-rush", (0, 200, -200), id="fewer points than any win has"),
        pytest.param("zoo-4p", (0, 1000, -1100, 0), id="a stick on the floor"),
        pytest.param("zoo-4p", (0, 2000, -1000, 0), id="a deposit that was not reported"),
        pytest.param("zoo-4p", (0, 10**7, -(10**7), 0), id="more than any hand"),
    ],
)
def test_a_payment_that_no_real_hand_makes_is_refused(rules, changes):
    refused(rules, changes)


def test_a_two_han_minimum_leaves_out_the_smallest_wins():
    rules = house("zoo-4p", scoring={"minimum_han": 2, "minimum_han_from_honba": 5})
    assert told(read(rules, (0, 2200, -2200, 0), honba=4))[0] == "ron"
    refused(rules, (0, 2500, -2500, 0), honba=5)


def test_a_player_in_riichi_is_tenpai():
    assert told(read("zoo-4p", (0, -1000, 0, 0), riichi(1))) == ("draw", [], "E1-1")
    refused("zoo-4p", (3000, -2000, -1000, -1000), riichi(1))


def test_an_abort_comes_after_the_draws():
    assert told(read("tohoku-cup", (0, -1000, 0, 0), riichi(1), dealer=1)) == ("abort", [], "E2-1")


def test_a_dead_hand_neither_wins_nor_is_tenpai_even_in_riichi():
    dead = foul(1, "wrong_tile_count")
    refused("zoo-4p", (0, 1000, -1000, 0), dead)
    refused("zoo-4p", (-1000, 3000, -1000, -1000), dead)
    assert told(read("zoo-4p", (3000, -2000, -1000, -1000), riichi(1), dead))[0] == "draw"
    assert told(read("zoo-4p", STILL, dead, dealer=0))[0] == "abort"


def test_a_foul_turns_the_draw_into_its_chombo():
    events = riichi(1), foul(1, "furiten_riichi")
    assert told(read("marchao-3p", (8000, -16000, 8000), *events)) == ("chombo", [], "E1-0")
    refused("marchao-3p", (-1000, 1000, -1000), *events)


def test_two_offenders_both_pay():
    events = riichi(1), foul(1, "noten_riichi"), riichi(2), foul(2, "noten_riichi")
    assert told(read("white-4p", (6000, -6000, -6000, 6000), *events))[0] == "chombo"


def test_a_win_that_a_foul_bars_is_not_read():
    refused("zoo-4p", (0, 8000, -8000, 0), riichi(1), foul(1, "bad_riichi_kan"))


def test_a_foul_deposit_goes_to_the_winner():
    assert read("zoo-4p", (-1000, 3000, -2000, 0), foul(0, "false_call")).deposits == 0


def test_the_liable_player_pays_the_honba():
    answer = read("zoo-4p", (0, 32600, -16600, -16000), honba=2)
    assert [p.payer for p in answer.hands[0].payments if p.reason == "honba"] == [2]


def test_a_winner_may_be_liable_for_the_other():
    answer = read("zoo-4p", (-17000, 32000, -15000, 0))
    assert told(answer)[:2] == ("ron", [1, 2])


def test_service_riichi_earns_no_honba_on_a_ron():
    answer = read("chanta-rush", (0, 1200, -1200), riichi(1, "service"), honba=2)
    assert answer.hands[0].wins[0].points == 12
    assert read("chanta-rush", (0, 1200, -1200), honba=2).hands[0].wins[0].points == 10


def test_the_time_of_the_event_counts():
    assert position("chanta-rush", at(60, sticks(0, 1200, -1200))) == "finished"


def test_leftover_deposits_are_in_no_tray():
    start = {"round": "S4", "scores": [30000, 25000, 25000, 20000]}
    answer = read("zoo-4p", (2000, -1000, -1000, -1000), riichi(0), **start)
    assert answer.hands[0].scores == (32000, 24000, 24000, 19000)
    assert answer.scores == (33000, 24000, 24000, 19000)
    refused("zoo-4p", (3000, -1000, -1000, -1000), riichi(0), **start)


def test_the_last_dealers_button_says_that_play_goes_on():
    start = {"round": "S4", "scores": [30000, 25000, 25000, 20000]}
    assert read("zoo-4p", STILL, **start).status == "finished"
    assert told(read("zoo-4p", STILL, dealer=3, **start)) == ("draw", [], "S4-1")


def test_a_button_pressed_after_the_end_does_no_harm():
    assert read("zoo-4p", (0, 32000, -32000, 0), dealer=1).status == "finished"


@pytest.mark.parametrize("dealer", [None, 3])
def test_the_last_dealer_still_has_to_choose(dealer):
    start = {"round": "S4", "scores": [40000, 15000, 20000, 25000]}
    events = after("zoo-4p", (0, -1500, 0, 1500), dealer=dealer, **start)
    assert position("zoo-4p", *events, **start) == "dealer_choice"
    assert position("zoo-4p", *events, STOP, **start) == "finished"
    assert refusal("zoo-4p", *events, *events, **start).code == "not_allowed"


def test_an_outcome_pins_the_reading():
    lone = (-1000, 2000, -1000)
    assert told(read("marchao-3p", lone, outcome="draw")) == ("draw", [], "E2-1")
    assert "a tsumo by seat 1, not ron" in refused("marchao-3p", lone, outcome="ron").message


def test_a_reading_is_guessed_only_if_another_leads_elsewhere():
    assert read("marchao-3p", (-1000, 2000, -1000)).hands[0].source == "guessed"
    assert read("marchao-3p", (2000, -1000, -1000)).hands[0].source == "inferred"
    assert read("zoo-4p", STILL).hands[0].source == "guessed"
    assert read("zoo-4p", STILL, dealer=1).hands[0].source == "inferred"


def test_a_stated_source_is_kept():
    events = sticks(*[25000] * 4, source="entered"), draw() | {"source": "guessed"}, draw()
    assert [hand.source for hand in play("zoo-4p", *events).hands] == [
        "entered",
        "guessed",
        "entered",
    ]


def test_nothing_is_invented():
    answer = read("marchao-3p", (0, 32000, -32000))
    assert answer.hands[0].wins[0].model_dump() == {"seat": 1}
    assert (answer.chips, answer.chips_unknown) == ((0, 0, 0), (0,))
    assert read("white-4p", STILL, dealer=0).hands[0].abort is None


def test_chips_are_unknown_only_where_a_win_could_have_earned_some():
    wins = ron(0, 1, 5, chips=2), ron(0, 1, 1, 30), draw(), ron(0, 1, 1, 30, chips=0)
    answer = play("chanta-4p", *wins)
    assert (answer.chips, answer.chips_unknown) == ((-2, 2, 0, 0), (1,))
    assert play("tohoku-cup", *wins).chips_unknown == ()


def test_the_refusal_says_who_should_hand_whom_how_much():
    error = refused("zoo-4p", (0, 12000, -12000, 0), honba=1)
    assert "a ron by seat 1 from seat 2, then seat 2 should hand seat 1 300" in error.message
    assert "席2が席1に300点を渡します" in error.numbered.ja
    assert (
        "seat 1 should take 2,000" in refused("zoo-4p", (0, 8000, -8000, 0), deposits=2000).message
    )


def test_the_refusal_names_a_dealer_button_that_does_not_fit():
    error = refused("zoo-4p", (0, 8000, -8000, 0), dealer=2)
    assert "seat 1 deals, not seat 2" in error.message


@pytest.mark.parametrize(
    "event",
    [
        sticks(35000, 35000, 35000, 0),
        sticks(),
        sticks(35000, 35000, 35000, dealer=3),
        sticks(35000, 35000, "35000"),
        sticks(35000, 35000, 35000, source="known"),
        {"type": "adjust"},
        {"type": "adjust", "scores": []},
    ],
)
def test_a_malformed_event_is_an_invalid_record(event):
    assert refusal("zoo-3p", event).code == "invalid_record"


def test_an_adjustment_ends_no_hand_and_is_written_down():
    adjust = {"type": "adjust", "scores": [24000, 25500, 24500, 25000], "honba": 2}
    answer = play("zoo-4p", riichi(0), adjust)
    assert (answer.hands, answer.honba, answer.riichi[0]) == ((), 2, "normal")
    hand = play("zoo-4p", riichi(0), adjust, ron(3, 1, 1, 30)).hands[0]
    assert tuple(hand.payments[1].model_dump().values()) == (2, 1, 500, "adjust")
    assert hand.scores == (24000, 28100, 24500, 23400)


def test_an_adjustment_keeps_the_total():
    error = refusal("zoo-4p", riichi(0), {"type": "adjust", "scores": [25000] * 4})
    assert (error.code, "99,000, not 100,000" in error.message) == ("not_allowed", True)
