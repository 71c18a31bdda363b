import pytest

from jantaku_protocol.codec import Button, Claim, Declared, Draft, Form, FormKind, Pressed, Preview
from tests.firmware.table.hosted import connected, setup


def claim(value=0, fu=0, yakuman=0, chips=0, liable=4, liable_for=0):
    return Claim(value, fu, yakuman, chips, liable, liable_for)


def win(target, claims):
    marked = sum(1 << side for side in claims)
    return Form(FormKind.WIN, target, marked, 0, 0, [claims.get(s, claim()) for s in range(4)])


def other(kind, target=4, marked=0, nagashi=0, number=0):
    return Form(kind, target, marked, nagashi, number, [claim()] * 4)


@pytest.fixture
def table():
    return connected()


@pytest.mark.parametrize(
    ("keys", "form"),
    [
        ("ACROSS 3 NEXT 4", win(3, {1: claim(3, 40)})),
        ("SELF 5", win(4, {1: claim(5)})),
        ("LEFT 2 NEXT 2 5", win(0, {1: claim(2, 25)})),
        ("RIGHT 1 NEXT 1 1 0 0", win(2, {1: claim(1, 110)})),
        ("SELF 1 3 NEXT NEXT 1 2", win(4, {1: claim(13, chips=12)})),
        ("SELF YAKUMAN YAKUMAN NEXT NEXT NEXT LEFT 1 2", win(4, {1: claim(0, 0, 2, 0, 0, 2)})),
        ("SELF 4 YAKUMAN BACK 2 NEXT 7 BACK 3", win(4, {1: claim(2, 30)})),
        ("SELF NEXT NEXT NEXT LEFT 1 BACK NEXT 6 DRAW RIGHT", win(4, {1: claim(6)})),
        ("DRAW", other(FormKind.DRAW)),
        ("DRAW SELF LEFT RIGHT LEFT 5", other(FormKind.DRAW, marked=0b0110)),
        ("DRAW SELF NEXT LEFT BACK ACROSS NEXT LEFT", other(FormKind.DRAW, 4, 0b0011, 0b1000)),
        ("ABORT 2 4", other(FormKind.ABORT, 1, number=4)),
        ("CHOMBO 7 SELF", other(FormKind.CHOMBO, 1)),
        ("FOUL 1 SELF", other(FormKind.FOUL, 1, number=1)),
        ("CHOMBO RIGHT", other(FormKind.CHOMBO, 2)),
        ("FOUL LEFT 9 BACK 1 2 3", other(FormKind.FOUL, 0, number=12)),
    ],
)
def test_keys_declare_what_they_spell(table, keys, form):
    table.keys(1, keys)
    assert table.news() == []
    assert table.heard[-1].form == form
    table.keys(2, "OK")
    assert table.news() == [Declared(2, form)]
    assert table.face(1).lamp_names == ()


@pytest.mark.parametrize("hosted", [True, False])
@pytest.mark.parametrize("keys", ["2", "3 1", "2 SELF 5"])
def test_a_chombo_or_foul_with_no_offender_enters_nothing(table, keys, hosted):
    if not hosted:
        table.unplug()
    table.keys(1, f"{keys} OK")
    assert 0 < table.hertz < 300
    table.keys(1, "SELF 5 OK")
    assert (table if hosted else table.connect()).news() == [Declared(1, win(4, {1: claim(5)}))]


def test_a_side_joins_a_ron_by_naming_the_same_discarder(table):
    table.keys(0, "ACROSS 3")
    table.keys(2, "SELF 9")
    table.keys(3, "RIGHT 9")
    table.keys(1, "RIGHT 2 NEXT 5")
    table.keys(0, "NEXT 3")
    assert [table.face(side).line for side in range(3)] == ["3  30", "2  50", "3  30"]
    table.keys(0, "OK")
    assert table.news() == [Declared(0, win(2, {0: claim(3, 30), 1: claim(2, 50)}))]


def test_a_win_in_points_has_no_fu(table):
    table.send(setup(points=True))
    table.keys(0, "SELF 1 2 3 4")
    assert table.face(0).lamp_names == ("TSUMO", "POINTS", "PREVIEW")
    table.keys(0, "NEXT 2 OK")
    assert table.news() == [Declared(0, win(4, {0: claim(123, chips=2)}))]


def test_every_panel_shows_where_the_form_is(table):
    table.preview = lambda form: (1, (0, 0, 0, 0))
    for keys, line, lamps, marked in [
        ("RIGHT", "-", ("RON", "HAN"), [1, 2]),
        ("3 NEXT", "3   -", ("RON", "FU"), [1, 2]),
        ("4 YAKUMAN", "y1 3  40", ("RON", "FU", "YAKUMAN"), [1, 2]),
        ("NEXT 2", "2", ("RON", "YAKUMAN", "CHIPS"), [1, 2]),
        ("NEXT ACROSS", "-", ("RON", "LIABLE", "YAKUMAN"), [3]),
        ("BACK BACK DRAW SELF", "", ("DRAW",), [1]),
        ("NEXT LEFT", "", ("DRAW", "NAGASHI"), [0]),
        ("BACK BACK FOUL 1 2", "12", ("FOUL",), []),
        ("SELF", "12", ("FOUL",), [1]),
    ]:
        table.keys(0, keys)
        face = table.face(3)
        assert (face.line, face.lamp_names, table.lit(3, "marked")) == (line, lamps, marked)


def test_the_rows_show_the_preview_until_the_form_closes(table):
    table.preview = lambda form: (0, (-3900, 0, 3900, 0))
    table.keys(2, "ACROSS 3")
    assert table.amounts(2) == [3900, 0, -3900, 0]
    assert "PREVIEW" in table.face(2).lamp_names
    table.keys(2, "BACK BACK")
    assert table.amounts(2) == [25000] * 4
    assert table.news() == []


def test_a_refusal_shows_only_after_ok_and_holds_until_the_form_changes(table):
    table.preview = lambda form: (0 if form.claims[0].fu else 12, (0, 0, 0, 0))
    table.keys(0, "SELF 2")
    assert table.face(0).lamp_names == ("TSUMO", "HAN")
    table.keys(0, "OK")
    assert 0 < table.hertz < 300
    table.rig.wait(31_000)
    assert table.face(0).line == "no  12"
    assert "REFUSED" in table.face(0).lamp_names
    table.keys(0, "OK NEXT OK")
    assert table.news() == []
    table.keys(0, "3 OK")
    assert table.news() == [Declared(0, win(4, {0: claim(2, 30)}))]


def test_the_preview_of_an_earlier_draft_refuses_nothing(table):
    table.preview = None
    table.keys(0, "SELF 5")
    first, second = [message for message in table.heard if isinstance(message, Draft)]
    assert first.id != second.id
    table.send(Preview(first.id, 1, (0, 0, 0, 0)))
    assert table.rig.runner.controller.awaits_host
    table.keys(0, "OK")
    assert table.news() == [Declared(0, second.form)]


def test_a_form_is_previewed_again_when_the_game_has_moved_on(table):
    table.keys(0, "SELF 5")
    table.preview = lambda form: (0, (9000, 0, 0, 0))
    table.rig.set_slot(1, True)
    table.rig.settle()
    assert table.amounts(0)[0] == 9000


def test_a_refusal_goes_with_the_host_that_gave_it(table):
    table.preview = lambda form: (1, (0, 0, 0, 0))
    table.keys(0, "SELF 5 OK")
    table.unplug()
    table.keys(0, "OK")
    assert table.connect().news() == [Declared(0, win(4, {0: claim(5)}))]


def test_a_form_closes_a_minute_after_its_last_key(table):
    table.keys(0, "DRAW")
    table.rig.wait(50_000)
    table.keys(1, "SELF")
    table.rig.wait(59_500)
    assert "DRAW" in table.face(0).lamp_names
    table.rig.wait(600)
    table.keys(0, "OK")
    assert table.news() == [Pressed(0, Button.OK)]


def test_an_empty_side_can_neither_press_nor_be_named(table):
    table.send(setup(seated=0b0111))
    table.keys(3, "SELF DEALER CALL")
    table.keys(0, "LEFT DRAW LEFT RIGHT OK")
    assert table.news() == [Declared(0, other(FormKind.DRAW, marked=0b0010))]
