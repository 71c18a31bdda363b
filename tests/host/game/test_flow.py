import pytest

from tests.host.game.records import (
    CONTINUE,
    STOP,
    abort,
    at,
    chombo,
    draw,
    house,
    play,
    position,
    riichi,
    ron,
    rons,
    tsumo,
    winner,
)

END, CHOICE = "finished", "dealer_choice"
DEALER_SECOND = rons(1, winner(0, 1, 30), winner(2, 1, 30))
TRIPLE = rons(1, winner(0, 1, 30), winner(2, 1, 30), winner(3, 1, 30))


def small(seat):
    return ron(1 if seat == 0 else 0, seat, 1, 30)


@pytest.mark.parametrize(
    ("rules", "round_", "event", "after"),
    [
        ("zoo-4p", "E1", small(0), "E1-3"),
        ("zoo-4p", "E4", small(1), "S1-0"),
        ("zoo-4p", "E1", draw(0), "E1-3"),
        ("zoo-4p", "E1", draw(1), "E2-3"),
        ("zoo-4p", "E1", DEALER_SECOND, "E1-3"),
        ("zoo-3p", "E1", DEALER_SECOND, "E1-3"),
        ("marchao-3p", "E1", DEALER_SECOND, "E1-3"),
        *((r, "E1", DEALER_SECOND, "E2-0") for r in ("chanta-4p", "white-4p", "white-3p")),
        ("m-league", "E1", DEALER_SECOND, "E2-0"),
        ("zoo-4p", "E1", TRIPLE, "E1-3"),
        ("white-4p", "E1", TRIPLE, "E2-3"),
        ("white-4p", "E1", abort("four_kans"), "E2-3"),
        ("white-4p", "E1", draw(0), "E2-3"),
        ("marchao-3p", "E1", draw(0), "E1-3"),
        ("marchao-3p", "S1", draw(), "S1-3"),
        ("zoo-4p", "E1", draw(0, nagashi=[1]), "E2-0"),
        ("zoo-4p", "E1", draw(nagashi=[0]), "E1-3"),
        ("chanta-4p", "E1", draw(0, nagashi=[1]), "E1-3"),
        ("chanta-4p", "E1", draw(nagashi=[0]), "E2-3"),
        ("zoo-4p", "E1", chombo(0), "E1-2"),
        ("zoo-3p", "E3", chombo(2), "S1-2"),
        ("zoo-3p", "S3", chombo(2), "S3-2"),
        ("zoo-4p", "S4", small(1), END),
        ("zoo-3p", "S3", draw(), END),
        ("m-league", "S4", small(3), "S4-3"),
        ("tohoku-cup", "S4", abort("four_riichi"), END),
        (house("zoo-4p", game={"length": "east"}), "E4", small(1), END),
        (house("zoo-4p", game={"length": "four_winds"}), "W4", small(1), "N1-0"),
        (house("zoo-4p", dealer={"east_repeat": "never"}), "E1", small(0), "E2-0"),
    ],
)
def test_the_deal_and_the_count_after_a_hand_with_two_honba(rules, round_, event, after):
    assert position(rules, event, round=round_, honba=2) == after


def placed(rank, players):
    """Scores that leave the last dealer at this rank, whatever a small hand does."""
    scores = [45000, 30000, 20000, 5000][:players]
    scores.append(scores.pop(rank - 1))
    return scores


@pytest.mark.parametrize(
    ("rules", "last", "after_win", "after_tenpai"),
    [
        ("zoo-4p", "S4", "ECCP", "ECCP"),
        ("chanta-4p", "E4", "ECCC", "PPPP"),
        ("white-4p", "S4", "EPPP", "PPPP"),
        ("tohoku-cup", "S4", "ECCC", "PPPP"),
        ("tenhou-4p", "S4", "EPPP", "EPPP"),
        ("tenhou-4p-east", "E4", "EPPP", "EPPP"),
        ("m-league", "S4", "PPPP", "PPPP"),
        ("zoo-3p", "S3", "ECC", "ECC"),
        ("chanta-3p", "S3", "CCC", "CCC"),
        ("white-3p", "S3", "CCC", "CCC"),
        ("marchao-3p", "S3", "EPP", "PPP"),
        ("tenhou-3p", "S3", "EPP", "EPP"),
    ],
)
def test_by_rank_the_last_dealer_ends_chooses_or_plays_on(rules, last, after_win, after_tenpai):
    players, letters = len(after_win), {END: "E", CHOICE: "C", "playing": "P"}
    for event, expected in ((small(players - 1), after_win), (draw(players - 1), after_tenpai)):
        answers = [
            play(rules, event, round=last, scores=placed(rank + 1, players))
            for rank in range(players)
        ]
        assert "".join(letters[answer.status] for answer in answers) == expected


def test_the_last_dealer_stops_or_plays_on():
    start = {"round": "S4", "scores": placed(2, 4)}
    assert position("zoo-4p", small(3), CONTINUE, **start) == "S4-1"
    stopped = play("zoo-4p", riichi(3), draw(3), STOP, **start)
    assert (stopped.status, stopped.honba, stopped.scores[0]) == (END, 0, 45000)
    assert stopped.hands[-1].scores[0] == 44000


@pytest.mark.parametrize(
    ("rules", "round_", "events", "after"),
    [
        ("chanta-4p", "E4", [small(1)], "S1-0"),
        ("chanta-4p", "E4", [small(3)], "E4-1"),
        ("chanta-4p", "S2", [small(2)], "S3-0"),
        ("chanta-4p", "S2", [ron(0, 2, 5)], END),
        ("chanta-4p", "S4", [small(1)], END),
        ("chanta-4p", "S4", [small(3)], "S4-1"),
        ("chanta-4p", "S1", [chombo(1), chombo(2)], "S1-0"),
        ("chanta-4p", "S1", [chombo(1), chombo(2), draw(0, 1, 2, 3)], END),
        ("tenhou-4p", "S4", [small(3)], "S4-1"),
        ("tenhou-4p", "S4", [draw()], "W1-1"),
        ("tenhou-4p", "W1", [ron(0, 2, 5)], END),
        ("tenhou-4p", "W1", [rons(1, winner(0, 1, 30), winner(2, 5))], "W1-1"),
        ("tenhou-4p", "W4", [draw()], END),
        ("tenhou-4p-east", "E4", [draw()], "S1-1"),
        ("tenhou-3p", "W3", [draw()], END),
        ("marchao-3p", "S3", [small(2)], "S3-1"),
        ("marchao-3p", "S3", [small(1), draw(), draw(), draw(), draw()], "S1-4"),
        ("marchao-3p", "S3", [small(1), ron(2, 0, 3, 30)], END),
        ("marchao-3p", "S3", [small(1), ron(2, 0, 2, 30)], "E1-1"),
        ("marchao-3p", "S3", [small(1), chombo(0)], "E1-0"),
        ("marchao-3p", "S3", [*(ron((n + 1) % 3, n % 3, 1, 30) for n in range(1, 8))], "E1-0"),
    ],
)
def test_extensions_from_even_scores(rules, round_, events, after):
    assert position(rules, *events, round=round_) == after


@pytest.mark.parametrize(
    ("rules", "at_zero", "below_zero"),
    [
        *((rules, False, True) for rules in ("zoo-4p", "tohoku-cup", "tenhou-4p", "tenhou-3p")),
        *((rules, True, True) for rules in ("chanta-4p", "white-4p", "zoo-3p", "chanta-3p")),
        *((rules, True, True) for rules in ("white-3p", "marchao-3p")),
        ("m-league", False, False),
    ],
)
def test_bust(rules, at_zero, below_zero):
    others = play(rules).scores[1:]
    for score, ends in ((8000, at_zero), (7000, below_zero)):
        assert (position(rules, ron(0, 1, 5), scores=[score, *others]) == END) == ends


def test_bust_and_cap_are_checked_when_a_hand_ends():
    poor, rich = [1000, 33000, 33000, 33000], [53000, 15000, 16000, 16000]
    assert position("white-4p", riichi(0), scores=poor) == "E1-0"
    assert position("white-4p", riichi(0), abort("nine_terminals"), scores=poor) == END
    assert position("white-4p", chombo(1), scores=rich) == END
    assert position("white-4p", abort("nine_terminals"), scores=[55000, *rich[1:]]) == "E1-1"


@pytest.mark.parametrize(
    ("events", "after"),
    [
        ([tsumo(0, points=4), draw(), abort("no_replacement")], (0, 3)),
        ([draw(), rons(1, winner(0, points=4), winner(2, points=4))], (2, 0)),
        ([draw(nagashi=[2])], (2, 0)),
        ([at(44.9, tsumo(1, points=4)), at(45, tsumo(2, points=4))], (2, 0)),
        ([at(46, draw()), tsumo(1, points=4)], (1, 0)),
        ([at(45, tsumo(0, points=4)), draw(), chombo(0)], (0, 2)),
        ([at(45, tsumo(0, points=4)), draw(), tsumo(1, points=4)], END),
        ([at(60, riichi(0))], (0, 0)),
        ([at(60, riichi(0)), draw(0)], END),
    ],
)
def test_rush_has_a_dealer_and_a_clock_but_no_rounds(events, after):
    answer = play("chanta-rush", *events)
    assert answer.round is None
    assert (END if answer.status == END else (answer.dealer, answer.honba)) == after


def test_a_time_limit_ends_with_this_hand_or_the_next():
    this, following = (
        house("zoo-4p", clock={"minutes": 50, "last_hand": hand}) for hand in ("this", "next")
    )
    assert position(this, at(49, small(0))) == "E1-1"
    assert position(this, at(50, small(0))) == END
    assert position(following, at(50, small(0))) == "E1-1"
    assert position(following, at(50, small(0)), draw(0)) == END
