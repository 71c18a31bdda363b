import json

import pytest
from typer.testing import CliRunner

from jantaku.cli.main import app


def run(line):
    return CliRunner().invoke(app, ["score", *line.split()], env={"COLUMNS": "200"})


def answer(line):
    return json.loads(run(f"{line} --json").stdout)


def said(line):
    return " ".join(run(line).output.split())


OPEN = "44p34567s8s --call 555z --closed-kan 9999m --mark blue=5s --rules chanta-3p"


def test_a_win_shows_yaku_fu_payment_and_chips():
    text = said(f"{OPEN} --tsumo --honba 1")
    assert "White dragon 1 han Blue tiles 1 han Total 2 han 60 fu" in text
    assert "Base 20 Closed kan 9m 32 Open triplet 5z 4 Tsumo 2 Total, rounded up 60" in text
    assert "The dealer 3,000 Each non-dealer 2,000 Total 5,000" in text
    assert "Blue tiles 2 From each payer 2" in text


def test_it_speaks_japanese():
    assert "役牌 白 1翻 青牌 1翻 合計 2翻 60符" in said(f"{OPEN} --lang ja")
    assert "東 では和了形になりません。待ちは 69s です" in said("12367899p23478s1z --lang ja")
    assert "「東東南」はチーの形ではありません" in said("44p34567s555z --call 112z --lang ja")


def test_flowers_among_the_tiles_are_extracted():
    hand = "12367899p23478s9s --rules zoo-3p"
    assert answer(f"花{hand} 花") == answer(f"{hand} --extracted 11f")


def test_what_earned_nothing_is_named():
    assert "Not counted in this win: rinshan, ura dora." in said(
        "12367899p23478s9s --rinshan --ura 1m"
    )
    assert "Not counted" not in said("12367899p23478s9s --ippatsu --last-tile --ura 1m")


def test_flags_that_earn_one_yaku_together_are_not_named_as_unused(tmp_path):
    (tmp_path / "house.toml").write_text("yaku.double_riichi_ippatsu = 4")
    text = said(f"12367899p23478s9s --double-riichi --ippatsu --rules {tmp_path}/house.toml")
    assert "Double riichi with ippatsu 4 han" in text
    assert "Not counted" not in text


def test_ippatsu_earns_no_chips_where_it_is_not_played(tmp_path):
    (tmp_path / "house.toml").write_text('extends = "chanta-3p"\nyaku.ippatsu = 0')
    hand = "12367899p23478s9s --ippatsu --rules"
    assert answer(f"{hand} chanta-3p")["chips"] == 2
    assert answer(f"{hand} {tmp_path}/house.toml")["chips"] == 0


def test_json_has_every_line():
    assert answer("12367899p23478s9s --ippatsu --seat east --ura 8p") == {
        "seat": 0,
        "han": 5,
        "fu": 30,
        "limit": "mangan",
        "yaku": [
            {"key": key, "amount": han}
            for key, han in (("riichi", 1), ("ippatsu", 1), ("pinfu", 1), ("ura", 2))
        ],
        "winning_tile": "9s",
        "fu_lines": [{"key": "base", "fu": 20}, {"key": "closed_ron", "fu": 10}],
        "payment": {"discarder": 12000, "total": 12000},
        "chips": 0,
        "chip_lines": [],
    }


@pytest.mark.parametrize(
    "typed",
    [
        "４４Ｐ 34567S ８ｓ --call 白白白 --closed-kan 9999M --mark 青＝５ｓ --rules chanta-3p",
        "44p34567s --win 8s --call 555z --closed-kan 9999m --mark BLUE=5s --rules chanta-3p",
        "44p834567s --win 8s --call 555z --closed-kan 9999m --mark blue=5s --rules chanta-3p",
        f"{OPEN} --seat 南 --round E",
        f"{OPEN} --seat 南家 --round 東場",
    ],
)
def test_a_hand_reads_the_same_however_it_is_typed(typed):
    assert answer(typed) == answer(OPEN)


def test_thirteen_tiles_list_each_wait_and_its_worth():
    waits = answer("12345678p23499s --riichi --rules white-3p")["waits"]
    assert [(wait["tile"], wait["tsumo"]["han"]) for wait in waits] == [
        ("3p", 4),
        ("6p", 4),
        ("9p", 6),
        ("*", 6),
    ]
    assert "9p 8,000, 5 han mangan 4,000/8,000, 6 han haneman" in said(
        "12345678p23499s --riichi --rules white-3p"
    )
    shanpon = answer("123678p234s99s55z")["waits"]
    assert [wait["ron"].get("error", {}).get("code") for wait in shanpon] == ["no_yaku", None]
    assert "not ready" in said("1479m258p369s123z")


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("123m", "invalid_hand", "this is 3"),
        ("12367899p23478s9", "invalid_record", 'HAND: "9" needs m'),
        ("12367899p23478s9s --dora 9z", "invalid_record", 'dora: there is no tile "9z"'),
        ("12367899p23478s9s --win 1z", "invalid_record", "--win: is not among the 14"),
        ("12367899p23478s9s --mark 3p", "invalid_record", "as in gold=5m"),
        ("12367899p23478s9s --seat north --rules zoo-3p", "invalid_record", "east, south, west,"),
        ("12367899p23478s --open-riichi", "not_allowed", "no open riichi"),
        ("44p34567s555z --call 124p", "invalid_hand", '"124p" is no chi'),
        ("12367899p23478s1z", "not_a_win", "waits on 69s"),
        ("111m45699p23789s4s", "no_yaku", "has no yaku"),
    ],
)
def test_a_refusal_says_why_and_fails(line, code, cause):
    result = run(line)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert answer(line)["error"]["code"] == code
