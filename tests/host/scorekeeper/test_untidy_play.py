"""Sticks wander, and the game is still read as it was played."""

from random import Random

import pytest

from benchmarks.untidy_players.game import everyday_habits, untidy_game
from jantaku.game.events import Chombo, EndGame, Win, Winner
from jantaku.game.refusal import Refusal
from jantaku.rules.loader import load_rules
from jantaku.scorekeeper.keeper import Scorekeeper
from jantaku.sim.acts import play_quickly
from tests.host.scorekeeper.watched import Watched

SOUTH_4 = {"round": "S4", "scores": (35000, 20000, 20000, 25000)}


def ron(winner, discarder, han, fu=30, **more):
    return Win(discarder=discarder, winners=[Winner(seat=winner, han=han, fu=fu, **more)])


def test_slow_payers_of_a_last_tsumo_revise_the_end_that_was_booked():
    at = Watched(**SOUTH_4)
    at.pay(0, 1, 2000, then_s=35)
    assert at.keeper.state.scores == (33000, 22000, 20000, 25000)
    at.pay(2, 1, 2000)
    at.pay(3, 1, 4000, then_s=35)
    assert at.hands == [("S4", 0, [330, 280, 180, 210], "inferred")]
    assert at.keeper.state.ranks == (1, 2, 4, 3)


@pytest.mark.parametrize("start", [{}, SOUTH_4])
def test_a_loan_that_comes_back_is_no_hand(start):
    at = Watched(**start)
    at.pay(1, 2, 2000, then_s=35)
    at.pay(2, 1, 2000, then_s=35)
    assert (at.hands, at.keeper.state.status, at.keeper.debts.alarm) == ([], "playing", False)


def test_a_lent_riichi_stick_is_paid_back_and_books_nothing():
    at = Watched()
    at.pay(0, 1, 1000)
    at.riichi(1)
    at.wait(60)
    at.pay(2, 1, 3900)
    at.pay(None, 1, 1000)
    at.pay(1, 0, 1000)
    at.next_hand(1)
    assert at.hands == [("E1", 0, [250, 289, 211, 250], "inferred")]
    assert not at.keeper.debts.check


def test_a_payment_made_well_into_the_next_hand_is_the_last_hands():
    at = Watched()
    at.next_hand(1, then_s=60)
    at.pay(2, 1, 3900, then_s=120)
    assert at.hands == [("E1", 0, [250, 289, 211, 250], "inferred")]


def test_late_change_makes_the_hand_smaller():
    at = Watched()
    at.pay(2, 1, 8000)
    at.next_hand(1, then_s=35)
    at.pay(1, 2, 300, then_s=35)
    assert at.hands == [("E1", 0, [250, 327, 173, 250], "inferred")]


def test_a_difference_made_up_two_hands_later_revalues_its_hand():
    at = Watched()
    at.pay(2, 1, 3900)
    at.next_hand(1)
    at.pay(0, 3, 8000)
    at.next_hand(2, then_s=300)
    at.pay(2, 1, 3800, then_s=200)
    at.pay(0, 3, 1300)
    at.next_hand(3)
    assert [scores for _, _, scores, _ in at.hands][:2] == [
        [250, 327, 173, 250],
        [170, 327, 173, 330],
    ]


def test_sticks_that_go_back_after_a_bust_do_not_make_its_hand_another():
    at = Watched()
    at.pay(1, 2, 7700)
    at.next_hand(1)
    at.pay(3, 1, 48000)
    at.pay(3, 2, 2000, then_s=10)
    at.keeper.confirm()
    at.pay(1, 3, 40300)
    at.pay(2, 3, 9700, then_s=5)
    assert (at.hands[1][2], at.keeper.state.status) == ([250, 653, 347, -250], "finished")


def test_a_ronned_riichi_stick_that_is_lifted_late_is_not_asked_for():
    at = Watched()
    at.riichi(2)
    at.wait(25)
    at.keeper.slot_changed(2, filled=False)
    at.pay(None, 2, 1000)
    at.pay(2, 1, 3900)
    at.next_hand(1)
    assert (at.hands[0][2], at.keeper.debts.owed) == ([250, 289, 211, 250], (0, 0, 0, 0))


@pytest.mark.parametrize("sensors", [{"walls": True}, {"walls": False}])
def test_it_needs_no_slot_button_or_raise(sensors):
    at = Watched(**sensors)
    at.pay(3, None, 1000, then_s=90)
    at.pay(2, 1, 3900)
    at.pay(None, 1, 1000)
    at.next_hand()
    at.pay(0, 3, 5200)
    at.next_hand()
    assert [hand[:3] for hand in at.hands] == [
        ("E1", 0, [250, 299, 211, 240]),
        ("E2", 0, [198, 299, 211, 292]),
    ]


def test_a_guess_loses_its_mark_when_the_next_payment_settles_it():
    at = Watched("zoo-3p")
    at.pay(0, 2, 1000)
    at.pay(1, 2, 1000)
    at.next_hand(1)
    assert at.hands[0][3] == "guessed"
    at.pay(0, 2, 9000)
    at.next_hand(2)
    assert [(honba, source) for _, honba, _, source in at.hands] == [
        (0, "inferred"),
        (1, "inferred"),
    ]


@pytest.mark.parametrize("plays_on", [True, False])
def test_the_last_dealers_choice_is_read_from_what_follows(plays_on):
    at = Watched("zoo-4p", round="S4", scores=(40000, 20000, 15000, 25000))
    at.pay(1, 3, 2900, then_s=35)
    assert at.keeper.state.status == "dealer_choice"
    if plays_on:
        at.next_hand(3)
        at.pay(1, 0, 4200, then_s=35)
    else:
        for payer, payee, amount in ((0, 2, 10000), (0, 1, 5000), (3, 1, 2900)):
            at.pay(payer, payee, amount)
    assert (len(at.hands), at.keeper.state.status) == (1 + plays_on, "finished")


def test_forgotten_honba_stay_owed_through_later_hands():
    at = Watched(honba=1)
    at.pay(2, 1, 5200)
    at.next_hand(1)
    assert (at.keeper.debts.alarm, at.keeper.debts.unsettled) == (True, (0, -300, 300, 0))
    at.pay(0, 3, 3900)
    at.next_hand(2)
    assert (at.hands[1][2], at.keeper.debts.owed) == ([211, 305, 195, 289], (0, -300, 300, 0))


def test_sticks_go_back_after_a_game_that_was_ended_by_final_scores():
    at = Watched(scores=(30000, 20000, 25000, 25000))
    at.keeper.enter(EndGame(scores=(30000, 20000, 25000, 25000)))
    at.pay(0, 1, 5000, then_s=35)
    assert (at.keeper.state.ranks, at.keeper.debts.alarm) == ((1, 4, 2, 3), False)


def test_play_that_was_lost_is_marked():
    at = Watched()
    at.keeper.interrupted(play_lost=True)
    at.pay(2, 1, 3900)
    at.next_hand(1)
    assert at.hands == [("E1", 0, [250, 289, 211, 250], "guessed")]


def test_what_a_person_entered_is_never_revised():
    at = Watched()
    at.keeper.enter(ron(1, 2, 3))
    at.pay(2, 1, 7700)
    at.next_hand(1)
    assert at.hands == [("E1", 0, [250, 289, 211, 250], "entered")]
    assert at.keeper.debts.owed == (0, 3800, -3800, 0)


def test_a_hand_keyed_long_after_it_was_paid_amends_it():
    at = Watched("marchao-3p")
    at.pay(2, 1, 8000)
    at.next_hand(1, then_s=100)
    win = ron(1, 2, 5, chips=2)
    at.keeper.enter(win, at.keeper.hand_of(win, keyed=True))
    assert (len(at.hands), at.keeper.state.chips) == (1, (0, 2, -2))


def test_keys_that_contradict_a_right_payment_are_refused():
    at = Watched()
    at.pay(2, 1, 3900, then_s=35)
    with pytest.raises(Refusal, match="not what was just paid"):
        at.keeper.hand_of(ron(1, 2, 3, 40), keyed=True)


def test_chips_stay_with_a_win_that_slow_payers_complete():
    at = Watched("chanta-4p")
    at.pay(2, 1, 2000)
    at.keeper.claim_chips(1, 2)
    at.wait(35)
    at.pay(3, 1, 2000)
    at.pay(0, 1, 4000, then_s=35)
    assert (at.keeper.state.chips, at.keeper.state.chips_known) == ((-2, 6, -2, -2), True)
    with pytest.raises(Refusal, match="only a winner"):
        at.keeper.claim_chips(2, 1)


def test_a_game_reads_the_same_again_from_its_observations():
    at = Watched()
    at.pay(2, 1, 8000)
    at.next_hand(1, then_s=35)
    at.pay(1, 2, 300, then_s=35)
    at.riichi(0)
    again = Scorekeeper.after(at.rules, at.start, at.keeper.unsaved)
    assert (again.events, again.shown) == (at.keeper.events, at.keeper.shown)


@pytest.mark.parametrize("preset", ["tenhou-4p", "zoo-4p", "marchao-3p"])
def test_whole_games_of_untidy_players_end_with_the_true_results(preset):
    rules, rng = load_rules(preset), Random(preset)
    for _ in range(3):
        game = untidy_game(rules, rng, everyday_habits(rng))
        _, stored = play_quickly(rules, game.record.acts)
        assert (stored.results, stored.notices) == (game.truth.results, ("game_ended",))


def test_a_tray_that_is_empty_only_until_its_change_comes_asks_for_no_value():
    at = Watched("zoo-3p", scores=(50_000, 15_000, 40_000), honba=2)
    at.pay(1, 0, 15_000)
    at.pay(0, 1, 1000, then_s=5)
    assert at.keeper.shown.state.scores == (64_000, 1000, 40_000)
    assert not at.keeper.worth_unknown


def test_one_more_marker_shows_an_abort_where_no_button_does():
    at = Watched()
    at.pay(2, 0, 2900)
    at.next_hand(then_s=5)
    at.pay(0, None, 100, then_s=60)
    at.next_hand(then_s=5)
    at.pay(0, None, 100, then_s=35)
    assert (at.keeper.shown.state.round, at.keeper.shown.state.honba) == ("E1", 2)


def test_two_riichi_sticks_laid_on_the_felt_together_are_two_riichi():
    at = Watched()
    at.pay(2, None, 1000, then_s=0)
    at.pay(3, None, 1000, then_s=120)
    at.pay(0, 2, 1500)
    at.pay(1, 3, 1500)
    at.next_hand(1)
    assert at.hands == [("E1", 0, [235, 235, 255, 255], "inferred")]


def test_a_losing_riichi_stick_that_its_owner_keeps_does_not_pass_unmarked():
    at = Watched()
    at.riichi(3)
    at.wait(100)
    at.keeper.slot_changed(3, filled=False)
    at.pay(None, 3, 1000)
    at.pay(2, 1, 3900)
    at.next_hand(1)
    for dealer in (2, 3):
        at.pay(dealer - 1, 0, 2000)
        at.next_hand(dealer, then_s=400)
    assert at.hands[0][3] == "guessed" or at.keeper.debts.unsettled == (0, -1000, 0, 1000)


def test_a_payment_after_the_walls_shows_at_once_and_asks_which_hand_it_was():
    at = Watched("white-3p")
    at.wait(150)
    at.keeper.dealer_pressed(1)
    at.next_hand(then_s=3)
    at.pay(0, 2, 1000, then_s=1)
    at.pay(1, 2, 1000, then_s=4)
    assert (at.keeper.shown.state.scores, at.keeper.doubts) == ((34_000, 34_000, 37_000), 1)


def test_a_double_ron_that_is_paid_exactly_goes_before_a_single_one_that_is_not():
    at = Watched("zoo-3p")
    at.pay(0, 2, 16_000)
    at.pay(0, 1, 8000)
    at.next_hand(1, then_s=35)
    assert (at.keeper.state.scores, at.keeper.debts.check) == ((11_000, 43_000, 51_000), False)


def test_a_tray_that_is_handed_over_whole_asks_what_the_hand_was_worth():
    at = Watched("chanta-4p", round="E4", scores=(34_500, 32_000, 9000, 24_500))
    at.pay(2, 3, 9000, then_s=5)
    assert at.keeper.worth_unknown


def test_a_bust_by_a_tsumo_asks_nothing_as_the_other_share_gives_its_value():
    at = Watched("chanta-3p", scores=(56_000, 2000, 47_000))
    at.pay(1, 0, 2000)
    at.pay(2, 0, 4000, then_s=5)
    assert at.keeper.shown.state.scores == (64_000, -2000, 43_000)
    assert not at.keeper.worth_unknown


def test_a_keyed_bust_stands_while_the_sticks_go_back():
    at = Watched("chanta-3p")
    at.next_hand(0, then_s=200)
    at.pay(0, 1, 24_000)
    at.next_hand(1)
    at.pay(0, 2, 11_000, then_s=6)
    at.keeper.enter(ron(2, 0, 8))
    at.wait(15)
    at.pay(1, 0, 24_000)
    at.pay(2, 0, 11_000, then_s=35)
    assert (at.keeper.state.status, at.keeper.state.scores) == ("finished", (-5000, 59_000, 51_000))


def test_markers_of_one_dealer_do_not_pass_for_those_of_another_after_an_unpaid_draw():
    at = Watched("white-3p", round="E3", honba=1)
    at.pay(2, None, 1000, then_s=40)
    for seat in (0, 1):
        at.riichi(seat)
        at.wait(105)
    for seat in (0, 1):
        at.keeper.slot_changed(seat, filled=False)
    at.wait(8)
    at.next_hand(2, then_s=5)
    at.pay(2, None, 1000, then_s=35)
    state = at.keeper.state
    assert (state.round, state.honba, state.scores) == ("E3", 2, (34_000, 34_000, 35_000))


def test_four_riichi_and_a_press_are_an_abort_where_no_raise_is_sensed():
    at = Watched("tohoku-cup", walls=False)
    for seat in range(4):
        at.pay(seat, None, 1000, then_s=40 if seat < 3 else 0)
    at.next_hand(1, then_s=35)
    state = at.keeper.state
    assert (state.round, state.honba, state.deposits) == ("E2", 1, 4000)


@pytest.mark.parametrize(("hand_s", "asked"), [(60, False), (40, True)])
def test_new_walls_and_a_press_record_an_abort_though_nobody_pressed_for_its_deal(hand_s, asked):
    at = Watched()
    at.pay(2, 0, 2900)
    at.next_hand(None, then_s=hand_s)
    at.next_hand(0, then_s=5)
    assert at.keeper.wants_dealer is asked
    for _ in range(2 * asked):
        at.keeper.dealer_pressed(0)
        at.wait(5)
    at.wait(60)
    assert [hand[:2] for hand in at.hands] == [("E1", 0), ("E1", 1)]


def test_a_press_that_nobody_asked_for_may_be_an_abort_straight_after_a_draw():
    at = Watched("zoo-4p", walls=False)
    at.wait(250)
    at.keeper.dealer_pressed(1)
    at.wait(44)
    assert not at.keeper.wants_dealer
    at.keeper.dealer_pressed(1)
    at.wait(35)
    assert at.keeper.wants_dealer
    at.wait(120)
    at.pay(2, 0, 8600)
    at.next_hand(2)
    assert [hand[:2] for hand in at.hands] == [("E1", 0), ("E2", 1), ("E2", 2)]


def test_a_press_counts_though_it_comes_before_a_keyed_hand_is_paid():
    at = Watched("tenhou-3p")
    at.keeper.enter(Chombo(seat=2))
    at.wait(1)
    at.keeper.dealer_pressed(0)
    at.pay(2, 0, 4000)
    at.pay(2, 1, 2000, then_s=8)
    at.next_hand(None, then_s=55)
    at.keeper.dealer_pressed(0)
    at.wait(7)
    at.next_hand(None, then_s=35)
    assert [hand.ending.outcome for hand in at.keeper.state.hands] == ["chombo", "abort"]


def test_sticks_that_go_back_do_not_reprice_an_earlier_hand():
    at = Watched("white-4p", walls=False, round="E4", scores=(25000, 29100, 37900, 8000))
    at.riichi(0)
    at.wait(100)
    at.keeper.slot_changed(0, filled=False)
    at.pay(0, 1, 5200)
    at.pay(None, 1, 1000)
    at.next_hand(0)
    at.pay(3, 0, 2000)
    at.pay(3, 1, 8000, then_s=15)
    at.keeper.confirm()
    ended = at.hands
    assert [hand[2] for hand in ended] == [[188, 353, 379, 80], [208, 433, 379, -20]]
    at.pay(1, 0, 4200, then_s=5)
    assert at.hands == ended


def test_an_earlier_hand_can_be_made_up_after_the_game():
    at = Watched(round="S3", scores=(21000, 14000, 40000, 25000))
    at.pay(2, 1, 3900, then_s=10)
    at.next_hand(3)
    at.pay(3, 0, 2000, then_s=20)
    at.pay(2, 1, 1300, then_s=90)
    assert [hand[2] for hand in at.hands] == [[210, 192, 348, 250], [230, 192, 348, 230]]


def test_a_draw_is_not_dated_from_a_stick_that_came_back_a_minute_before():
    at = Watched(walls=False, round="E4", scores=(9900, 42900, 31300, 15900))
    at.pay(2, None, 100, then_s=120)
    at.pay(3, None, 1000, then_s=70)
    at.pay(None, 2, 100, then_s=65)
    for payer in (1, 2, 0):
        at.pay(payer, 3, 1000)
    at.next_hand(3, then_s=40)
    assert [hand[2] for hand in at.hands] == [[89, 419, 303, 179]]


@pytest.mark.parametrize(
    ("presses", "second_hand"), [([0], ("E1", 1)), ([1], ("E2", 0)), ([1, 0], ("E1", 1))]
)
def test_a_repeat_that_is_given_up_is_read_from_the_next_dealers_press(
    tmp_path, presses, second_hand
):
    (rules := tmp_path / "house.toml").write_text("dealer.may_give_up = true")
    at = Watched(rules)
    at.pay(1, 0, 2900, then_s=35)
    at.next_hand(then_s=5)
    for seat in presses:
        at.keeper.dealer_pressed(seat)
        at.wait(5)
    at.wait(150)
    assert (at.keeper.state.round, at.keeper.state.honba) == second_hand
    at.pay(3, 2, 8000 + 300 * second_hand[1], then_s=35)
    assert [hand[:2] for hand in at.hands] == [("E1", 0), second_hand]
