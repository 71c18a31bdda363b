"""Wins entered as tiles, through the engine."""

import json

import pytest

from jantaku.game.record import read_record
from jantaku.rules.loader import load_rules
from jantaku.rules.problems import RulesError
from tests.host.game.records import house, moved, play, refusal, riichi, ron, rons, tsumo, winner
from tests.host.scoring.hands import PINFU, PLAIN, written

WINDS = written("44p23478s 9s pon:111z pon:222z")
DRAGONS = written("1122z777z 1z pon:555z pon:666z")


@pytest.mark.parametrize(
    ("round_", "seat", "yaku"),
    [("E1", 0, 2), ("E1", 1, 2), ("E1", 2, 1), ("S2", 1, 2), ("S2", 2, 2), ("S4", 2, 1)],
)
def test_the_winds_come_from_the_game(round_, seat, yaku):
    assert play("zoo-4p", ron(3, seat, hand=WINDS), round=round_).hands[0].wins[0].han == yaku


def test_the_answer_lists_the_yaku():
    win = play("zoo-4p", riichi(1), ron(2, 1, hand=written(PINFU, dora="8p"))).hands[0].wins[0]
    assert [(line.key, line.amount) for line in win.yaku] == [
        ("riichi", 1),
        ("pinfu", 1),
        ("dora", 2),
    ]


def test_the_record_keeps_the_tiles_in_clean_notation():
    typed = {"tiles": "１２３ 678 99P 23478s", "win": "9S", "dora": "東", "marked": {"red": "3P"}}
    line = json.dumps({"rules": "chanta-3p", "events": [ron(2, 1, hand=typed)]})
    stored = read_record(line.encode()).model_dump_json()
    assert json.loads(stored)["events"][0]["winners"][0]["hand"] == {
        "tiles": "12367899p23478s",
        "win": "9s",
        "dora": "1z",
        "marked": {"red": "3p"},
    }
    assert read_record(stored.encode()) == read_record(line.encode())


@pytest.mark.parametrize(
    ("rules", "event", "chips"),
    [
        ("chanta-3p", tsumo(1, hand=DRAGONS), (-20, 40, -20)),
        ("chanta-3p", ron(2, 1, hand=DRAGONS), (0, 40, -40)),
        (
            "marchao-3p",
            ron(2, 1, hand=DRAGONS | {"extracted": "1f", "marked": {"blue": "1f"}}),
            (0, 11, -11),
        ),
        ("chanta-3p", ron(2, 1, hand=written("1123455667789p 1p", dora="99p44p")), (0, 0, 0)),
    ],
)
def test_each_real_yakuman_earns_chips_on_top_of_the_others(rules, event, chips):
    answer = play(rules, event, scores=[100_000] * 3)
    assert answer.hands[0].wins[0].limit == "yakuman"
    assert (answer.chips, answer.chips_unknown) == (chips, ())


def test_a_seat_wind_triplet_adds_a_honba_in_rush():
    assert play("chanta-rush", ron(2, 1, hand=WINDS)).honba == 1
    assert play("chanta-rush", ron(1, 2, hand=WINDS)).honba == 0


def test_liability_follows_the_yakuman_in_the_hand():
    assert moved("m-league", tsumo(1, hand=DRAGONS, liable=(2, "daisangen"))) == (
        -16000,
        64000,
        -40000,
        -8000,
    )
    assert moved("m-league", tsumo(1, hand=DRAGONS, liable=(2, "daisuushii"))) == (
        -32000,
        64000,
        -16000,
        -16000,
    )
    doubled = house("m-league", yaku={"daisuushii": "double_yakuman"})
    winds = written("333444z1p 1p pon:111z pon:222z")
    assert moved(doubled, tsumo(1, hand=winds, liable=(2, "daisuushii"))) == (0, 64000, -64000, 0)


@pytest.mark.parametrize(
    ("hands", "code"),
    [
        ([PLAIN, PINFU], "no_yaku"),
        ([PLAIN, "12367899p23478s 4z"], "not_a_win"),
        (["12367899p23478s 4z", "1111p456789s777z 1p"], "invalid_hand"),
        (["1111p456789s777z 1p", "12367899p23478s 8z"], "invalid_record"),
        ([PINFU, PINFU], "game_over"),
    ],
)
def test_the_first_code_that_fits_is_given(hands, code):
    winners = [winner(seat, hand=written(hand)) for seat, hand in enumerate(hands, 1)]
    assert refusal("zoo-4p", ron(0, 1, yakuman=1), rons(0, *winners)).code == code


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"hand": written(PINFU) | {"win": "69s"}}, "hand.win: must be one tile, not 2"),
        ({"hand": written(PINFU) | {"dora": 5}}, "hand.dora: must be text"),
        ({"hand": written(PINFU, flags=["ipatsu"])}, "did you mean ippatsu?"),
        ({"hand": written(PINFU, marked={"glod": "5m"})}, "did you mean gold?"),
        ({"hand": written(PINFU), "han": 1}, "exactly one of"),
        ({"hand": written(PINFU), "chips": 1}, "counted from the hand"),
    ],
)
def test_a_malformed_hand_names_its_field(more, cause):
    error = refusal("zoo-4p", ron(0, 1, **more))
    assert error.code == "invalid_record"
    assert cause in error.message


@pytest.mark.parametrize(
    ("base", "line", "cause"),
    [
        ("zoo-4p", "yaku.sanrenko = 2", "did you mean yaku.sanrenkou?"),
        ("zoo-4p", "yaku.daisharin = true", "yaku.daisharin: must be a value such as 2"),
        ("zoo-4p", 'yaku.renhou = "yakumann"', "did you mean yakuman?"),
        ("zoo-4p", "yaku.ittsu = [3, 2, 1]", "yaku.ittsu: must be a value"),
        ("zoo-4p", 'yaku.four_flowers = "yakuman"', "needs tiles.flowers = 4"),
        ("chanta-rush", 'yaku.renhou = "baiman"', "cannot go with scoring.system"),
        ("zoo-4p", 'colours.gold.tiles = "5"', 'colours.gold.tiles: "5" needs m, p, s'),
        ("zoo-4p", 'colours.gold.tiles = "55555m"', "more than four times"),
        ("chanta-4p", 'colours.blue.tiles = "555m"', "more of 5m than the 4 in the set"),
        ("zoo-3p", 'colours.gold.tiles = "5m"', "more of 5m than the 0 in the set"),
    ],
)
def test_a_bad_setting_names_its_cause(tmp_path, base, line, cause):
    path = tmp_path / "house.toml"
    path.write_text(f'extends = "{base}"\n{line}\n', encoding="utf-8")
    with pytest.raises(RulesError) as raised:
        load_rules(path)
    assert cause in str(raised.value)
