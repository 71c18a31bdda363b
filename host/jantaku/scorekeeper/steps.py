"""Takes one observation into one hypothesis, in each way that it can be read."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from math import inf
from typing import assert_never

from jantaku.game.checks import riichi_cost
from jantaku.game.events import Riichi, RiichiKind, Source, Stop
from jantaku.game.flow import may_give_up_repeat
from jantaku.game.refusal import Refusal
from jantaku.game.state import Status
from jantaku.rules.flow import AbortReason
from jantaku.rules.model import Rules
from jantaku.scorekeeper import costs, entries
from jantaku.scorekeeper import observations as seen
from jantaku.scorekeeper.history import History, position
from jantaku.scorekeeper.hypothesis import (
    Hypothesis,
    Moment,
    against_trays,
    starting_trays,
    with_hand_dealt,
    with_hand_ended,
)
from jantaku.scorekeeper.observations import Amounts
from jantaku.scorekeeper.strays import Strays, minus


def take_in(rules: Rules, one: Hypothesis, moment: Moment) -> Iterator[Hypothesis]:
    """Yields each way in which the hypothesis can take in an observation. `waited` comes first."""
    happened, history = moment.seen, one.history
    at_s = happened.at
    if one.ahead and isinstance(happened, seen.SlotChanged | seen.DealerPressed | seen.WallsRaised):
        ahead = one.ahead - isinstance(happened, seen.WallsRaised)
        one = one._replace(ahead=ahead)
        by_dealer = (
            isinstance(happened, seen.DealerPressed) and happened.seat == history.state.dealer
        )
        if by_dealer and ahead == 1:
            # The next dealer may press before the entered hand is paid.
            one = one._replace(pressed_s=at_s)
        if ahead:
            yield one
            return
    match happened:
        case seen.TraysRead():
            yield from _after_trays_read(rules, one, moment)
        case seen.Rested():
            yield one.plus_cost(costs.EMPTIED_TRAY * _emptied_for_nothing(rules, one, moment))
            if any(moment.moves) and any(one.strays.amounts) and not one.ahead:
                yield from _with_slotless_riichi(rules, one, moment)
        case seen.SlotChanged(seat=seat, filled=True):
            yield from _after_slot_filled(rules, one, moment, seat)
        case seen.SlotChanged(seat=seat):
            yield _after_slot_emptied(one, moment, seat)
        case seen.WallsRaised():
            yield _after_walls_raised(rules, one, at_s)
        case seen.DealerPressed():
            yield _after_dealer_pressed(one, happened)
            yield from _with_repeat_given_up(rules, one, happened)
        case seen.Interrupted(play_lost=lost):
            cut_short = {history.hands - 1} if lost and one.is_unpaid else set()
            yield one._replace(
                began_s=None, unseen=one.unseen or lost, guessed=one.guessed | cut_short
            )
        case seen.Confirmed(hands=hands, scores=scores):
            same = history.hands == hands and (
                not hands or history.state.hands[-1].scores == scores
            )
            # The sticks that a busted player hands over confirm no value.
            if same or (history.hands == hands and one.short_paid):
                yield one
        case seen.DoubtAnswered(hands=hands, right=right):
            last = history.hand_end
            named = last is not None and position(last.state) == happened.position
            if history.hands == hands and named == right:
                yield one
        case seen.Entered() | seen.ChipsClaimed() | seen.RiichiKeyed():
            with suppress(Refusal):
                yield _after_entry(
                    rules, one, entries.with_entry(rules, history, happened, moment.slots), moment
                )
        case seen.Resumed():
            raise ValueError("A resumed game has a search of its own.")
        case _:
            assert_never(happened)


def with_unseen_riichi(
    rules: Rules, one: Hypothesis, moment: Moment, moved: Amounts, most: float
) -> Iterator[Hypothesis]:
    """Yields it with each riichi that no slot showed, and whose stick came from who knows where."""
    stake = riichi_cost(rules, RiichiKind.NORMAL)
    outside = sum(one.strays.standing) <= -stake
    declared = one.plus_cost(costs.SLOT.newly_missed + costs.UNSEEN_STICK * (not outside))
    for seat, riichi in enumerate(one.history.state.riichi):
        lacks_it = moved[seat] <= -stake or sum(moved) <= -stake
        if lacks_it and not riichi and seat not in one.not_riichi and declared.cost < most:
            yield from _with_riichi_declared(
                rules, declared, seat, moment._replace(trays=moment.trays_before), earlier=True
            )


def _after_trays_read(rules: Rules, one: Hypothesis, moment: Moment) -> Iterator[Hypothesis]:
    before, trays, at_s = moment.trays_before, moment.trays, moment.seen.at
    now = against_trays(rules, one, trays, at_s)
    if now.ahead:
        yield now._replace(ahead=_ahead_once_paid(now)) if now.strays.all_benign else now
    else:
        surplus = sum(now.strays.amounts) > max(sum(one.strays.amounts), 0)
        yield now.plus_cost(costs.FROM_NOWHERE * surplus)
    over = one.history.state.status is not Status.PLAYING
    if over and one.left_unpaid is None and before and trays:
        home = starting_trays(rules)
        changes = zip(before, trays, home, strict=True)
        if any(was > now >= start or was != now == start for was, now, start in changes):
            yield against_trays(rules, _as_sticks_going_back(rules, one, before, at_s), trays, at_s)


def _ahead_once_paid(one: Hypothesis) -> int:
    """Returns the raises still to come when the trays are right: those around unpaid last hands."""
    hands = reversed(one.history.state.hands)
    no_payment = len([*takewhile(lambda hand: not hand.payments, hands)])
    return min(one.ahead, no_payment + 1) if no_payment else 0


def _emptied_for_nothing(rules: Rules, one: Hypothesis, moment: Moment) -> bool:
    """Tells whether a tray has just lost its last stick, with no payment to account for that."""
    strays = one.strays
    return any(
        moment.moves[seat] < 0 and strays.amounts[seat] < 0 and strays.due.amounts[seat] <= 0
        for seat, tray in enumerate(moment.trays or ())
        if tray == -rules.sticks.float
    )


def _as_sticks_going_back(rules: Rules, one: Hypothesis, trays: Amounts, at_s: float) -> Hypothesis:
    """Returns the hypothesis that the game is over, and that these trays begin to go back."""
    history, strays, home = one.history, one.strays, starting_trays(rules)
    if history.state.status is Status.DEALER_CHOICE:
        history = history.then(rules, Stop(at=at_s, source=Source.GUESSED))
    unpaid = sum(
        now != was or bool(due)
        for now, was, due in zip(strays.amounts, strays.standing, strays.due.amounts, strict=True)
        if now
    )
    paid = any(hand.payments for hand in history.state.hands[-1:])
    hurried = paid and at_s - strays.changed_s < costs.LOOKING_S
    cost = costs.PUT_BACK + costs.PUT_BACK_AT_ONCE * hurried + costs.NEVER_PAID * unpaid
    none = (0,) * rules.players
    return one._replace(
        cost=one.cost + strays.unpaid_weight(at_s) + cost,
        history=history,
        strays=Strays.resting(none, at_s).asked(minus(trays, home)),
        final_trays=home,
        left_unpaid=tuple(
            0 if strays.is_benign(seat) else amount for seat, amount in enumerate(strays.amounts)
        ),
    )


def _with_riichi_declared(
    rules: Rules, one: Hypothesis, seat: int, moment: Moment, *, earlier: bool = False
) -> Iterator[Hypothesis]:
    """Yields the hypothesis that this seat has declared, if the rules let it."""
    at_s, strays = moment.seen.at, one.strays
    with suppress(Refusal):
        history = one.history.played_on(rules).then(
            rules, Riichi(seat=seat, at=(one.began_s or 0) if earlier else at_s)
        )
        stake = riichi_cost(rules, RiichiKind.NORMAL)
        # Its stick may have lain outside the tray for a while.
        if strays.amounts[seat] == strays.standing[seat] <= -stake:
            strays = strays.standing_more(seat, stake)
        declared = with_hand_dealt(one, at_s)._replace(
            history=history, strays=strays, not_riichi=one.not_riichi - {seat}, redealt=False
        )
        yield against_trays(rules, declared, moment.trays, at_s)


def _with_slotless_riichi(
    rules: Rules, one: Hypothesis, moment: Moment, first_seat: int = 0
) -> Iterator[Hypothesis]:
    """Yields it with each set of riichi whose sticks have just left their trays for no slot."""
    strays, state = one.strays, one.history.state
    stake = riichi_cost(rules, RiichiKind.NORMAL)
    for seat in range(first_seat, rules.players):
        now, was = strays.amounts[seat], strays.standing[seat]
        left = moment.moves[seat] == -stake or (moment.moves[seat] and -stake in (now, now - was))
        outside = sum(strays.amounts) <= max(sum(strays.standing), 0) - stake
        if left and outside and not state.riichi[seat] and seat not in one.not_riichi:
            # A slot that still holds an old deposit cannot show a new one.
            free = moment.slots[seat] is None
            cost = costs.SLOT.cost(came=False, came_last=one.had_slot and free)
            felt = one._replace(cost=one.cost + cost, had_slot=one.had_slot and not free)
            for declared in _with_riichi_declared(rules, felt, seat, moment):
                yield declared
                yield from _with_slotless_riichi(rules, declared, moment, seat + 1)


def _after_slot_filled(
    rules: Rules, one: Hypothesis, moment: Moment, seat: int
) -> Iterator[Hypothesis]:
    state = one.history.state
    if state.status is Status.FINISHED:
        yield one.plus_cost(costs.NO_GAME)
    elif state.riichi[seat]:
        yield one
    else:
        cost = costs.SLOT.cost(came=True, came_last=one.had_slot)
        one = one._replace(cost=one.cost + cost, had_slot=True)
        yield from _with_riichi_declared(rules, one, seat, moment)
        # Or its discard will be won on, or it is a deposit that was moved here.
        in_play = with_hand_dealt(one, moment.seen.at) if not state.deposits else one
        strays, stake = one.strays, riichi_cost(rules, RiichiKind.NORMAL)
        if strays.amounts[seat] == strays.standing[seat] - stake:
            strays = strays.standing_more(seat, -stake)
        at_s = moment.seen.at
        in_play = in_play._replace(strays=strays, not_riichi=one.not_riichi | {seat}, slot_s=at_s)
        yield against_trays(
            rules, in_play.plus_cost(costs.TAKEN_BACK), moment.trays, moment.seen.at
        )


def _after_slot_emptied(one: Hypothesis, moment: Moment, seat: int) -> Hypothesis:
    """Prices a lifted stick by how long it lay, which tells most where no tray can be read."""
    lay_s = moment.seen.at - (moment.slots[seat] or 0)
    if seat in one.not_riichi:
        return one._replace(slot_s=inf) if lay_s < costs.STICK_STAYS_S else one
    soon = moment.trays is None and lay_s <= costs.TAKEN_BACK_S and one.history.state.riichi[seat]
    return one.plus_cost(costs.RIICHI_FOR_NOTHING if soon else 0)


def _after_walls_raised(rules: Rules, one: Hypothesis, at_s: float) -> Hypothesis:
    state = one.history.state
    early = one.began_s is not None and at_s - one.began_s < costs.MISDEAL_S
    if not one.raised:
        cost = costs.RAISE.cost(came=True, came_last=one.had_raise or not state.hands)
    elif state.status is Status.FINISHED:
        cost = costs.MISDEAL
    else:
        cost = (costs.MISDEAL if early else costs.LATE_MISDEAL) + costs.MISDEAL * any(state.riichi)
    if one.raised and one.press_is_overdue(at_s):
        cost += costs.BUTTON.cost(came=False, came_last=one.had_press)
        one = one._replace(had_press=False)
    named = one.pressed_s is not None and at_s - one.pressed_s < costs.PRESSING_S
    redealt = one.raised and not named and (not early or any(map(rules.aborts.after, AbortReason)))
    return one._replace(
        cost=one.cost + cost, began_s=at_s, raised=True, had_raise=True, redealt=redealt
    )


def _after_dealer_pressed(one: Hypothesis, press: seen.DealerPressed) -> Hypothesis:
    state, seat, at_s = one.history.state, press.seat, press.at
    if state.status is Status.FINISHED:
        # It is pressed out of habit, or for the next game. The last dealer's says "play on".
        plays_on = seat == state.dealer and one.left_unpaid is None
        return one.plus_cost(costs.IDLE_PRESS if plays_on else costs.DOUBLE_PRESS)
    if seat != state.dealer:
        cost = costs.WRONG_PRESS + costs.DOUBLE_PRESS * (one.pressed_s is not None)
        return one._replace(cost=one.cost + cost, mispressed=True, redealt=False)
    if one.pressed_s is None:
        cost = (
            costs.BUTTON.cost(came=True, came_last=one.had_press)
            + costs.PRESS_PUT_RIGHT * one.mispressed
            + costs.PRESS_AFTER_MISDEAL * one.redealt
        )
        late = one.raised and one.began_s is not None and at_s - one.began_s > costs.LATE_PRESS_S
        # A press that answers the table's question may take any time.
        cost += costs.LATE_PRESS * (late and not one.rests_on_walls_alone)
    else:
        since_s = at_s - one.pressed_s
        sole_signal = not one.had_raise and since_s > costs.PRESSING_S
        cost = costs.SOLE_IDLE_PRESS if sole_signal else costs.IDLE_PRESS
        cost = costs.SLOW_DOUBLE_PRESS if since_s < costs.DOUBLE_PRESS_S else cost
        again_s = costs.PRESS_DUE_S if press.asked and one.rests_on_one_press else seen.REST_S
        cost = costs.DOUBLE_PRESS if since_s < again_s else cost
    return one._replace(cost=one.cost + cost, pressed_s=at_s, mispressed=False, redealt=False)


def _with_repeat_given_up(
    rules: Rules, one: Hypothesis, press: seen.DealerPressed
) -> Iterator[Hypothesis]:
    """Yields the hypothesis that the next seat presses because the dealer has passed the deal."""
    state, seat, at_s = one.history.state, press.seat, press.at
    in_play = one.raised and one.began_s is not None and at_s - one.began_s > costs.LATE_PRESS_S
    is_next = seat == (state.dealer + 1) % rules.players
    if is_next and one.pressed_s is None and not in_play and may_give_up_repeat(rules, state):
        history = one.history.then(rules, Stop(at=at_s, source=Source.GUESSED))
        passed = one.plus_cost(costs.REPEAT_GIVEN_UP)._replace(history=history)
        yield _after_dealer_pressed(passed, press)


def _after_entry(rules: Rules, one: Hypothesis, history: History, moment: Moment) -> Hypothesis:
    """Returns the hypothesis with the history that a person's entry has made of its own."""
    before, at_s = one.history, moment.seen.at
    goes_on = history.state.status is not Status.FINISHED
    unreported = goes_on and isinstance(moment.seen, seen.Entered) and moment.seen.ahead
    if history.hands > before.hands:
        after = with_hand_ended(rules, one, history, moment.trays, at_s)
        moving = one.strays.weight and at_s - one.strays.changed_s < costs.KEYING_S
        if moving and not one.ahead:
            # The table has reported this hand's sticks, so it is not behind.
            return after
        if unreported:
            # No raise or press is missing. They have yet to arrive.
            after = after._replace(had_raise=one.had_raise, had_press=one.had_press)
        unseen = unreported or (goes_on and any(after.strays.amounts))
        return after._replace(ahead=one.ahead + 1) if unseen else after
    if unreported:
        one = one._replace(ahead=one.ahead + 1, raised=False)
    due = minus(before.state.paid_scores, history.state.paid_scores)
    told = one._replace(history=history, short_paid=one.short_paid and entries.was_read(history))
    if any(due) or history.state.status is not before.state.status:
        told = told._replace(strays=one.strays.asked(due))
        if one.left_unpaid is None or history.state.status is not Status.FINISHED:
            told = told._replace(final_trays=None, left_unpaid=None)
    return against_trays(rules, told, moment.trays, at_s) if told != one else one
