"""An `end` gives a game's net chips, and a `sticks` event its winner's."""

import pytest

from tests.host.game.records import play, refusal, ron

NET = [5, -2, -3, 0]
END = {"type": "end"}
PAID = {"type": "sticks", "scores": [17000, 33000, 25000, 25000]}


@pytest.mark.parametrize(
    "ends",
    [
        [END | {"chips": NET}],
        [END, END | {"chips": NET}],
        [END | {"chips": [1, -1, 0, 0]}, END | {"chips": NET}],
    ],
)
def test_net_chips_replace_those_of_the_hands_and_change_no_result(ends):
    hands = ron(0, 1, 5, chips=4), ron(1, 2, 5)
    given, plain = play("chanta-4p", *hands, *ends), play("chanta-4p", *hands, END)
    assert (list(given.chips), given.chips_known, plain.chips_known) == (NET, True, False)
    assert given.results == plain.results


@pytest.mark.parametrize(
    ("event", "code"),
    [
        (END | {"chips": [1, 0, 0, 0]}, "invalid_record"),
        (END | {"chips": [1, -1, 0]}, "invalid_record"),
        (END | {"chips": []}, "invalid_record"),
        (PAID | {"chips": []}, "invalid_record"),
        (END | {"chips": NET, "scores": [25000] * 4}, "game_over"),
        (END, "game_over"),
    ],
)
def test_a_finished_game_takes_nothing_but_a_count_for_each_seat_that_adds_up(event, code):
    assert refusal("chanta-4p", ron(0, 1, 5), END, event).code == code


@pytest.mark.parametrize(("count", "known"), [(2, True), (0, True), (None, False)])
def test_a_win_read_from_the_sticks_has_the_chips_that_its_winner_gave(count, known):
    state = play("chanta-4p", PAID | {"chips": [None, count, None, None]})
    assert (list(state.chips), state.chips_known) == ([-(count or 0), count or 0, 0, 0], known)
