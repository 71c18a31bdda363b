import pytest

from jantaku_protocol.codec import Answered, Button, ChipsClaimed, Declared, Pressed
from tests.firmware.table.hosted import connected


@pytest.fixture
def table():
    return connected()


@pytest.mark.parametrize(
    ("keys", "counts"),
    [
        ("NEXT 3", [3]),
        ("NEXT 0", [0]),
        ("NEXT 1 2", [1, 12]),
        ("NEXT 1 2 7", [1, 12]),
        ("NEXT 2 OK", [2]),
        ("NEXT 2 NEXT 3", [2, 3]),
        ("NEXT BACK", []),
        ("NEXT 2 BACK", [2, 0]),
    ],
)
def test_next_and_digits_journal_the_whole_count(table, keys, counts):
    table.keys(1, keys)
    assert table.news() == [ChipsClaimed(1, count) for count in counts]


def test_only_that_side_shows_the_wait_and_then_the_count(table):
    def shown(side):
        return table.face(side).line, table.face(side).lamp_names

    table.keys(1, "NEXT")
    assert (shown(1), shown(0)) == (("-", ("CHIPS",)), ("", ()))
    table.rig.wait(4500)
    table.keys(1, "4")
    table.rig.wait(2500)
    assert shown(1) == ("4", ("CHIPS",))
    table.rig.wait(700)
    assert shown(1) == ("", ())


@pytest.mark.parametrize(("keys", "wait_ms"), [("NEXT", 5200), ("NEXT BACK", 0)])
def test_a_digit_has_its_legend_again_once_the_wait_is_over(table, keys, wait_ms):
    table.keys(1, keys)
    table.rig.wait(wait_ms)
    table.keys(1, "6")
    assert table.news() == [Pressed(1, Button.HONBA)]


def test_a_waiting_side_answers_no_question_and_the_others_still_can(table):
    table.show(question=7, asked=0b0110)
    table.rig.wait(400)
    table.keys(1, "NEXT 2")
    table.keys(2, "1")
    assert table.news() == [ChipsClaimed(1, 2), Answered(2, 7, 1)]


def test_a_form_opened_elsewhere_does_not_take_the_digit(table):
    table.keys(1, "NEXT")
    table.keys(2, "ABORT")
    table.keys(1, "DEALER 2")
    assert table.news() == [Pressed(1, Button.DEALER), ChipsClaimed(1, 2)]


def test_a_seat_key_ends_the_wait_and_opens_its_form(table):
    table.keys(1, "NEXT SELF 5 OK")
    (declared,) = table.news()
    assert (type(declared), declared.form.claims[1].value) == (Declared, 5)


def test_chips_are_journalled_without_a_host(table):
    table.unplug()
    table.keys(3, "NEXT 5")
    assert table.connect().news() == [ChipsClaimed(3, 5)]
