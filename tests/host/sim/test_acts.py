"""`jantaku simulate` plays records of what players do with their hands."""

import pytest

from jantaku.machines.loader import SHIPPED
from jantaku.sim.acts import MAX_ACTS
from tests.host.sim.test_simulate import answers


def act(at, do, seat=None, **more):
    return {"at": at, "do": do, **({} if seat is None else {"seat": seat}), **more}


def paid(at, payer, payee, amount):
    return [act(at, "take", payer, amount=amount), act(at + 2.5, "put", payee, amount=amount)]


OPENING = [act(0, "walls"), act(10, "dealer", 0)]
RIICHI_AND_RON = [
    *(*OPENING, act(100, "take", 1, amount=1000), act(101, "slot", 1, filled=True)),
    *(*paid(150, 2, 1, 3900), act(154, "slot", 1, filled=False), act(155, "put", 1, amount=1000)),
    *(act(160, "walls"), act(170, "dealer", 1)),
]


def played(*lists, rules="zoo-4p", options=()):
    return answers("simulate", [{"rules": rules, "acts": acts} for acts in lists], *options)[1]


@pytest.mark.parametrize("options", [(), ("--builds",)])
def test_acts_are_answered_with_the_stored_game(options):
    (game,) = played(RIICHI_AND_RON, options=options)
    (hand,) = game["hands"]
    scores = [25000, 28900, 21100, 25000]
    assert [hand[key] for key in ("round", "honba", "source")] == ["E1", 0, "inferred"]
    assert hand["scores"] == game["displays"] == scores
    assert (game["round"], game["notices"]) == ("E2", [])


def test_a_wrong_payment_is_a_notice_of_its_own_record_only():
    wrong = [*OPENING, *paid(150, 2, 1, 3800), act(160, "walls"), act(170, "dealer", 1)]
    first, second = played([*wrong, act(900, "dealer", 1)], RIICHI_AND_RON)
    assert "wrong_payment" in first["notices"]
    assert second["notices"] == []


def test_an_act_whose_time_has_passed_is_done_at_once():
    (game,) = played([*OPENING, act(150, "take", 2, amount=3900), act(0, "put", 1, amount=3900)])
    assert game["scores"] == [25000, 28900, 21100, 25000]


def test_the_answer_is_the_first_game_when_another_has_begun():
    bust = [*OPENING, *paid(150, 2, 1, 32000), *paid(300, 1, 2, 32000)]
    (game,) = played([*bust, act(310, "walls"), act(320, "dealer", 3)], rules="tenhou-4p")
    assert (game["status"], game["scores"]) == ("finished", [25000, 57000, -7000, 25000])
    assert game["displays"] == [25000] * 4


BAD = [
    ({"acts": [act(0, "nap")]}, "acts[0].do"),
    ({"acts": [act(0, "take", 1)]}, "acts[0].amount: is needed for take"),
    ({"acts": [act(0, "walls", 1)]}, "acts[0].seat: is not for walls"),
    ({"acts": [act(0, "slot", 1, filled="yes")]}, "acts[0].filled"),
    ({"acts": [act(-1, "walls")]}, "acts[0].at"),
    ({"acts": [act(86_401, "walls")]}, "acts[0].at"),
    ({"acts": [act(0, "put", 1, amount=0)]}, "acts[0].amount"),
    ({"acts": [*OPENING, act(20, "put", 1, amount=150)]}, "acts[2] (put): no sticks make"),
    ({"acts": [act(0, "put", 1, amount=300_000)] * 2}, "acts[1] (put): a tray cannot hold"),
    ({"acts": [act(0, "walls")] * (MAX_ACTS + 1)}, "acts: "),
    ({"acts": [act(0, "dealer", 3)], "rules": "zoo-3p"}, "acts[0] (dealer)"),
    ({"acts": paid(0, 0, 1, 1000), "rules": "chanta-rush"}, "use no sticks"),
    ({"acts": OPENING, "events": [{"type": "end"}]}, "events: cannot go with acts"),
    ({"acts": OPENING, "start": {"honba": 1}}, "start: cannot go with acts"),
    ({}, "needs events or acts"),
]


def test_a_bad_record_of_acts_is_refused_with_its_place_and_cause():
    result, refused = answers("simulate", [{"rules": "zoo-4p", **record} for record, _ in BAD])
    assert result.exit_code == 1
    for (_, said), answer in zip(BAD, refused, strict=True):
        assert answer["error"]["code"] == "invalid_record"
        assert said in answer["error"]["message"]


def test_acts_that_begin_no_game_say_so():
    (answer,) = played([act(0, "walls")])
    assert "no game began" in answer["error"]["message"]


def on_score_unit(folder, old, new):
    text = (SHIPPED / "score-unit.toml").read_text("utf-8")
    assert old in text
    (folder / "mine.toml").write_text(text.replace(old, new), "utf-8")
    return played(RIICHI_AND_RON, options=("--machine", str(folder / "mine.toml")))[0]


def test_a_machine_without_a_dealer_key_says_so(tmp_path):
    answer = on_score_unit(tmp_path, "dealer = 4, ", "")
    assert "acts[1] (dealer): this machine has no dealer key" in answer["error"]["message"]


@pytest.mark.parametrize("ohms", [500, 4000])
def test_a_hand_is_read_with_the_least_and_the_most_reference_resistor(tmp_path, ohms):
    game = on_score_unit(tmp_path, "reference_ohms = 1000", f"reference_ohms = {ohms}")
    assert game["displays"] == game["scores"] == [25000, 28900, 21100, 25000]


def test_replay_takes_no_acts():
    _, (answer,) = answers("replay", [{"rules": "zoo-4p", "acts": OPENING}])
    assert answer["error"]["code"] == "invalid_record"
