"""A phone's win amends the hand that it is about, or is refused. It never becomes a second one."""

# ruff: noqa: F811

from datetime import timedelta

import pytest

from jantaku.game.events import Riichi
from jantaku_firmware.table.keys import Key
from tests.host.api.counter import ron
from tests.host.api.test_at_a_table import faces, phone, players, wait  # noqa: F401

WIN, PAID = ron(1, 2, 3), [25000, 28900, 21100, 25000]
BOTH_CLIENTS = pytest.mark.parametrize("named", [True, False], ids=["named", "only the win"])


def previewed(phone, win=WIN, *, named=True):
    """Returns the body that a client sends after its preview."""
    guest, page = phone
    answer = guest.ok("POST", page + "/proposal", {"win": win}, preview=True)
    names = {"hand": len(answer["hands"]) - 1, "expected_scores": answer["scores"]}
    return {"win": win} | (names if named else {})


def send(phone, players, body):
    """Returns whether it was accepted. The winner presses 1 if their display asks."""
    guest, page = phone
    response = guest.post(page + "/proposal", json=body)
    assert response.status_code in (200, 422), response.text
    assert ("QUESTION" in faces(players)[1].lamp_names) == response.is_success
    if response.is_success:
        players.answer(1, yes=True)
    return response.is_success


def pay(players, *, then_s):
    players.hand_over(2, 1, 3900)
    players.press(1, Key.DEALER)
    wait(players, then_s)


def play_quietly(counter, players):
    wait(players, 200)
    counter.clock.at += timedelta(seconds=170)


def hands(api, players):
    wait(players, 35)
    return [(hand["source"], hand["scores"]) for hand in api.read("/games/1")["state"]["hands"]]


@BOTH_CLIENTS
@pytest.mark.parametrize("then_s", [5, 35, 150])
def test_a_hand_that_the_table_read_after_the_preview_is_amended(
    api, players, phone, named, then_s
):
    wait(players, 120)
    body = previewed(phone, named=named)
    pay(players, then_s=then_s)
    assert send(phone, players, body)
    assert (hands(api, players), players.owed()) == ([("entered", PAID)], [0] * 4)


@BOTH_CLIENTS
@pytest.mark.parametrize("then_s", [5, 35, 150])
def test_a_win_entered_after_it_was_paid_amends_it(api, players, phone, named, then_s):
    wait(players, 120)
    pay(players, then_s=then_s)
    players.next_walls()
    assert send(phone, players, previewed(phone, named=named))
    assert hands(api, players) == [("entered", PAID)]


@BOTH_CLIENTS
def test_a_hand_read_while_the_winner_is_asked_is_amended(api, players, phone, named):
    guest, page = phone
    wait(players, 120)
    guest.ok("POST", page + "/proposal", previewed(phone, named=named))
    pay(players, then_s=35)
    players.answer(1, yes=True)
    assert hands(api, players) == [("entered", PAID)]


@BOTH_CLIENTS
@pytest.mark.parametrize("then_s", [None, 5, 60])
def test_two_phones_book_one_win_once(api, players, phone, named, then_s):
    wait(players, 120)
    first, second = previewed(phone, named=named), previewed(phone, named=named)
    assert send(phone, players, first)
    if then_s:
        pay(players, then_s=then_s)
    assert not send(phone, players, second)
    assert hands(api, players) == [("entered", PAID)]


def test_a_riichi_laid_after_the_preview_has_it_refused(api, players, phone):
    wait(players, 120)
    body = previewed(phone)
    players.riichi(Riichi(seat=3))
    wait(players, 5)
    assert not send(phone, players, body)
    assert send(phone, players, previewed(phone))
    assert hands(api, players) == [("entered", [25000, 29900, 21100, 24000])]


@BOTH_CLIENTS
def test_a_riichi_laid_after_sending_takes_the_question_away(api, players, phone, named):
    guest, page = phone
    wait(players, 120)
    guest.ok("POST", page + "/proposal", previewed(phone, named=named))
    players.riichi(Riichi(seat=3))
    assert "QUESTION" not in faces(players)[1].lamp_names
    assert (guest.read(page)["game"]["proposal"], hands(api, players)) == (None, [])


@BOTH_CLIENTS
def test_the_same_win_in_the_next_hand_is_a_second_one(counter, api, players, phone, named):
    wait(players, 120)
    assert send(phone, players, previewed(phone, named=named))
    pay(players, then_s=5)
    players.next_walls()
    play_quietly(counter, players)
    assert send(phone, players, previewed(phone, named=named))
    assert hands(api, players) == [("entered", PAID), ("entered", [25000, 34700, 15300, 25000])]


def test_another_value_is_refused_just_after_a_payment_and_is_the_next_hand_later(
    counter, api, players, phone
):
    wait(players, 120)
    pay(players, then_s=5)
    players.next_walls()
    wait(players, 35)
    assert not send(phone, players, {"win": ron(1, 2, 2)})
    play_quietly(counter, players)
    assert send(phone, players, {"win": ron(1, 2, 2)})
    assert hands(api, players) == [("inferred", PAID), ("entered", [25000, 31800, 18200, 25000])]


def test_a_win_for_a_hand_that_is_long_past_is_refused(api, players, phone):
    wait(players, 120)
    body = previewed(phone)
    pay(players, then_s=5)
    players.next_walls()
    wait(players, 150)
    players.hand_over(0, 3, 8000)
    before = hands(api, players)
    assert (len(before), send(phone, players, body), hands(api, players)) == (2, False, before)
