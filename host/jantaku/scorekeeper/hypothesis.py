"""Defines one reading of a game, and what each observation costs it.

A cost is minus the natural logarithm of a chance, so costs add and the least is the likeliest.
The raises, the dealer button and the riichi slots each cost much to miss where they were there
last time, and little where they were not. So a table needs none of them.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import NamedTuple, assert_never

from jantaku.game.checks import riichi_cost
from jantaku.game.events import Outcome, Riichi, RiichiKind, Source, Stop
from jantaku.game.refusal import Refusal
from jantaku.game.state import State, Status
from jantaku.rules.flow import AbortReason
from jantaku.rules.model import Rules
from jantaku.rules.sticks import tsumo_honba
from jantaku.scorekeeper import entries
from jantaku.scorekeeper import observations as seen
from jantaku.scorekeeper.history import History, position
from jantaku.scorekeeper.observations import Amounts, Observation
from jantaku.scorekeeper.oddness import Markers
from jantaku.scorekeeper.strays import Strays, minus


class Sensor(NamedTuple):
    """What a signal costs to miss where it came last time, and where it did not."""

    newly_missed: float
    missed_again: float
    back_again: float

    def cost(self, *, came: bool, came_last: bool) -> float:
        if came:
            return 0 if came_last else self.back_again
        return self.newly_missed if came_last else self.missed_again


_RAISE = Sensor(4.0, 0.7, 2.0)
_BUTTON = Sensor(2.3, 0.1, 1.5)
_SLOT = Sensor(3.7, 1.5, 0.5)
_UNSEEN_STICK = 4.0
_LATE_RAISE, _LATE_RAISE_S = 3.0, (30, 150)
_MISDEAL, _LATE_MISDEAL, _MISDEAL_S = 4.0, 7.5, 120
_WRONG_PRESS, _PRESS_PUT_RIGHT = 4.8, -2.5
_DOUBLE_PRESS, _IDLE_PRESS, _PRESSING_S = 0.7, 4.5, 25
_DOUBLE_PRESS_S, _PRESS_DUE_S = 8, 45
_TAKEN_BACK, _TAKEN_BACK_S, _STICK_STAYS_S = 3.0, 20, 45
_STICK_STAYS = 5.0
_RIICHI_FOR_NOTHING = 3.5
"""A stick in a slot made no riichi, though its discard was not won on."""
_TURN_S = 12
_NO_GAME = 8.0
"""People play as if the game were not over."""
_PUT_BACK, _PUT_BACK_AT_ONCE, _LOOKING_S = 1.0, 2.0, 3.5
_NEVER_PAID = 2.0
_FROM_NOWHERE = 3.0
"""The trays come to hold more than there is, as when the pot is taken and nobody has won."""
_BY_LENGTH = {
    Outcome.RON: ((35, 1.2),),
    Outcome.DRAW: ((15, 11.0), (35, 7.5), (100, 2.0)),
    Outcome.ABORT: ((2, 6.0), (100, 0.0), (inf, 2.5)),
    Outcome.CHOMBO: (),
}
"""Seconds since the deal, and what an ending costs before then. Any win is like a ron."""


class Moment(NamedTuple):
    """An observation, with the table as it then stands."""

    seen: Observation
    last_s: float
    """When the observation before it was made."""
    trays_before: Amounts | None
    trays: Amounts | None
    slots: tuple[float | None, ...]
    """Since when each slot has been filled, before this observation."""
    moves: Amounts
    """By how much each tray last changed, if it has since the table last rested."""


class Hypothesis(NamedTuple):
    cost: float
    history: History
    strays: Strays
    began_s: float | None
    """When the hand in play began. None if time has passed unseen."""
    raised: bool
    """The walls have come up for the hand in play."""
    pressed_s: float | None = None
    """When its dealer pressed the button."""
    mispressed: bool = False
    had_raise: bool = True
    had_press: bool = True
    had_slot: bool = True
    not_riichi: frozenset[int] = frozenset()
    """The seats whose stick in the slot is taken to be no riichi."""
    slot_s: float = 0
    """When the last of those was laid."""
    final_trays: Amounts | None = None
    """What the trays should hold once the game is over, if that is not its scores."""
    left_unpaid: Amounts | None = None
    """Once the sticks are going back: what was still out of place."""
    short_paid: bool = False
    """A busted player handed over only what was left."""
    redealt: bool = False
    """The last raise is taken for a misdeal, though a hand could have ended by then."""
    ahead: int = 0
    """How many hands were entered whose play the table has yet to report, as when it is offline."""
    unseen: bool = False
    """Play has been lost since the last hand."""
    guessed: frozenset[int] = frozenset()
    """The hands that stay in doubt whatever comes next."""

    def outlook(self, at_s: float) -> float:
        """Returns its cost if the trays stay as they are, and the button is not pressed now."""
        if self.ahead:
            return self.cost
        cost = self.cost + self.strays.unpaid_weight(at_s)
        if self.pressed_s is None and not self.mispressed and self.raised:
            late = self.began_s is None or at_s - self.began_s > _PRESS_DUE_S
            if late and self.history.state.status is not Status.FINISHED:
                return cost + _BUTTON.cost(came=False, came_last=self.had_press)
        return cost

    @property
    def future(self) -> tuple[object, ...]:
        """Returns what is equal for two hypotheses that nothing to come can tell apart."""
        state, last = self.history.state, self.history.hand_end
        return (
            last and (last.state.hands[-1].ending.outcome, last.outline),
            self.history.hands,
            state.riichi,
            state.status,
            self.strays.amounts,
            self.raised,
            self.pressed_s is None,
            self.left_unpaid and self.strays.standing,
        )

    @property
    def is_unpaid(self) -> bool:
        """Tells whether the trays have never shown its last hand, which nobody entered, as paid."""
        if self.left_unpaid is not None:
            return False
        return any(self.strays.due.amounts) and entries.was_read(self.history)

    @property
    def rests_on_walls_alone(self) -> bool:
        """Tells whether it has just read a hand with no payment, and seen no button pressed."""
        history, pressed = self.history, self.pressed_s is not None or self.mispressed
        if pressed or history.hand_end is not history or not entries.was_read(history):
            return False
        unpaid = history.parent and history.state.scores == history.parent.state.scores
        return bool(unpaid) and history.state.status is Status.PLAYING

    def costing(self, cost: float) -> "Hypothesis":
        return self._replace(cost=self.cost + cost) if cost else self


def resumed(rules: Rules, history: History, start: seen.Resumed) -> Hypothesis:
    """Returns the only hypothesis of a game that stands at this history for certain."""
    none = (0,) * rules.players
    off = minus(start.trays, history.state.paid_scores) if start.trays else none
    known = off if start.owed is None or not start.trays else start.owed
    strays = Strays.resting(known, start.at)
    began_s = None if start.events else start.at
    first = Hypothesis(0, history, strays, began_s, start.dealt, start.at, had_raise=start.dealt)
    if history.state.status is Status.FINISHED and start.trays == starting_trays(rules):
        first = first._replace(final_trays=start.trays, left_unpaid=none)
    return compared(rules, first, start.trays, start.at)


def starting_trays(rules: Rules) -> Amounts:
    return (rules.game.starting_score,) * rules.players


def waited(one: Hypothesis, from_s: float, to_s: float) -> Hypothesis:
    """Returns the hypothesis after a time in which nothing happened."""
    strays, cost = one.strays.waited(from_s, to_s)
    if one.ahead:
        return one._replace(strays=strays)
    status = one.history.state.status
    if one.not_riichi and from_s < one.slot_s + _STICK_STAYS_S <= to_s:
        cost += _STICK_STAYS * (not one.history.state.deposits or any(one.history.state.riichi))
    if status is Status.PLAYING:
        overdue = one.had_raise and not one.raised
    else:
        # With walls up and the sticks left as they are, a hand is more likely being played.
        overdue = status is Status.FINISHED and one.raised and one.left_unpaid is None
    if overdue:
        cost += _raise_overdue(one, to_s) - _raise_overdue(one, from_s)
    return (
        one._replace(cost=one.cost + cost, strays=strays)
        if cost or strays is not one.strays
        else one
    )


def observed(rules: Rules, one: Hypothesis, moment: Moment) -> Iterator[Hypothesis]:
    """Yields each way in which the hypothesis can take in an observation. `waited` comes first."""
    happened, history = moment.seen, one.history
    at_s = happened.at
    if one.ahead and isinstance(happened, seen.SlotChanged | seen.DealerPressed | seen.WallsRaised):
        ahead = one.ahead - isinstance(happened, seen.WallsRaised)
        one = one._replace(ahead=ahead)
        if ahead:
            yield one
            return
    match happened:
        case seen.TraysRead():
            yield from _trays_read(rules, one, moment)
        case seen.Rested():
            yield one
            if any(moment.moves) and any(one.strays.amounts) and not one.ahead:
                yield from _riichi_on_the_felt(rules, one, moment)
        case seen.SlotChanged(seat=seat, filled=True):
            yield from _slot_filled(rules, one, moment, seat)
        case seen.SlotChanged(seat=seat):
            yield _slot_emptied(one, moment, seat)
        case seen.WallsRaised():
            yield _walls_raised(rules, one, at_s)
        case seen.DealerPressed(seat=seat):
            yield _dealer_pressed(one, seat, at_s)
        case seen.Interrupted(play_lost=lost):
            yield one._replace(began_s=None, unseen=one.unseen or lost)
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
                yield _told(
                    rules, one, entries.told(rules, history, happened, moment.slots), moment
                )
        case seen.Resumed():
            raise ValueError("A resumed game has a search of its own.")
        case _:
            assert_never(happened)


def ended(
    rules: Rules, one: Hypothesis, history: History, trays: Amounts | None, at_s: float
) -> Hypothesis:
    """Returns the hypothesis with its hand ended by the last event of this history."""
    ending = history.state.hands[-1].ending
    cost = _RIICHI_FOR_NOTHING * len(one.not_riichi - {ending.discarder})
    last = one.history.event
    if isinstance(last, Riichi) and last.seat == ending.discarder:
        # A riichi that stood is followed by a whole turn before its player discards again.
        cost += _RIICHI_FOR_NOTHING * (at_s - (last.at or 0) < _TURN_S)
    if one.began_s is not None:
        limits = _BY_LENGTH.get(ending.outcome, _BY_LENGTH[Outcome.RON])
        cost += next((price for least_s, price in limits if at_s - one.began_s < least_s), 0)
    pressed = one.pressed_s is not None or one.mispressed
    cost += 0 if pressed else _BUTTON.cost(came=False, came_last=one.had_press)
    one = _under_way(one, at_s)
    due = minus(one.history.state.scores, one.final_trays or history.state.paid_scores)
    after = Hypothesis(
        one.cost + cost,
        history,
        one.strays.asked(due, honba_of(rules, one.history.state) if ending.wins else ()),
        at_s,
        raised=False,
        had_raise=one.had_raise,
        had_press=pressed,
        had_slot=one.had_slot,
        final_trays=one.final_trays,
        short_paid=one.short_paid,
        guessed=one.guessed | {history.hands - 1} if one.unseen else one.guessed,
    )
    return compared(rules, after, trays, at_s)


def honba_of(rules: Rules, state: State) -> tuple[int, ...]:
    """Returns what a win's honba cost a discarder, and each payer of a tsumo."""
    return (
        (state.honba * rules.honba.value, state.honba * tsumo_honba(rules)) if state.honba else ()
    )


def markers_of(rules: Rules, history: History) -> Markers:
    """Returns the markers that may be out: one of the smallest sticks for each honba."""
    sticks = rules.starting_sticks
    return Markers(history.state.dealer, history.state.honba, sticks[-1].value if sticks else 1)


def compared(rules: Rules, one: Hypothesis, trays: Amounts | None, at_s: float) -> Hypothesis:
    """Holds the trays against the scores again, after either has changed."""
    state, none = one.history.state, (0,) * rules.players
    if trays is None:
        return one._replace(strays=Strays.resting(none, at_s))
    # First place may have taken the deposits that were left.
    expected = one.final_trays or (trays if trays == state.scores else state.paid_scores)
    strays = one.strays.changed(minus(trays, expected), markers_of(rules, one.history), at_s)
    return one._replace(strays=strays)


def _raise_overdue(one: Hypothesis, at_s: float) -> float:
    from_s, to_s = _LATE_RAISE_S
    waited_s = 0 if one.began_s is None else at_s - one.began_s
    return _LATE_RAISE * min(max(waited_s - from_s, 0) / (to_s - from_s), 1)


def _under_way(one: Hypothesis, at_s: float) -> Hypothesis:
    """Returns the hypothesis with its hand in play, whether or not walls were seen to come up."""
    if one.raised:
        return one
    if one.began_s is None:
        return one._replace(cost=one.cost + _RAISE.missed_again, raised=True)
    cost = _RAISE.cost(came=False, came_last=one.had_raise)
    cost += (_LATE_RAISE - _raise_overdue(one, at_s)) * one.had_raise
    return one._replace(cost=one.cost + cost, raised=True, had_raise=False)


def with_unseen_riichi(
    rules: Rules, one: Hypothesis, moment: Moment, most: float
) -> Iterator[Hypothesis]:
    """Yields it with each riichi that no slot showed, and whose stick came from who knows where."""
    outside = sum(one.strays.standing) <= -riichi_cost(rules, RiichiKind.NORMAL)
    declared = one.costing(_SLOT.newly_missed + _UNSEEN_STICK * (not outside))
    for seat, riichi in enumerate(one.history.state.riichi):
        if not riichi and seat not in one.not_riichi and declared.cost < most:
            yield from _in_riichi(
                rules, declared, seat, moment._replace(trays=moment.trays_before), earlier=True
            )


def _trays_read(rules: Rules, one: Hypothesis, moment: Moment) -> Iterator[Hypothesis]:
    before, trays, at_s = moment.trays_before, moment.trays, moment.seen.at
    now = compared(rules, one, trays, at_s)
    if now.ahead:
        yield now._replace(ahead=0) if now.strays.all_benign else now
    else:
        surplus = sum(now.strays.amounts) > max(sum(one.strays.amounts), 0)
        yield now.costing(_FROM_NOWHERE * surplus)
    over = one.history.state.status is not Status.PLAYING
    if over and one.left_unpaid is None and before and trays:
        home = starting_trays(rules)
        changes = zip(before, trays, home, strict=True)
        if any(was > now >= start or was != now == start for was, now, start in changes):
            yield compared(rules, _putting_back(rules, one, before, at_s), trays, at_s)


def _putting_back(rules: Rules, one: Hypothesis, trays: Amounts, at_s: float) -> Hypothesis:
    """Returns the hypothesis that the game is over, and that these trays begin to go back."""
    history, strays, home = one.history, one.strays, starting_trays(rules)
    if history.state.status is Status.DEALER_CHOICE:
        history = history.then(rules, Stop(at=at_s, source=Source.GUESSED))
    unpaid = sum(
        now != was or bool(due)
        for now, was, due in zip(strays.amounts, strays.standing, strays.due.amounts, strict=True)
        if now
    )
    hurried = any(one.history.state.hands[-1].payments) and at_s - strays.changed_s < _LOOKING_S
    cost = _PUT_BACK + _PUT_BACK_AT_ONCE * hurried + _NEVER_PAID * unpaid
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


def _in_riichi(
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
        declared = _under_way(one, at_s)._replace(
            history=history, strays=strays, not_riichi=one.not_riichi - {seat}, redealt=False
        )
        yield compared(rules, declared, moment.trays, at_s)


def _riichi_on_the_felt(rules: Rules, one: Hypothesis, moment: Moment) -> Iterator[Hypothesis]:
    strays, state = one.strays, one.history.state
    stake = riichi_cost(rules, RiichiKind.NORMAL)
    for seat, (now, was) in enumerate(zip(strays.amounts, strays.standing, strict=True)):
        left = moment.moves[seat] == -stake or (moment.moves[seat] and -stake in (now, now - was))
        outside = sum(strays.amounts) <= max(sum(strays.standing), 0) - stake
        if left and outside and not state.riichi[seat] and seat not in one.not_riichi:
            # A slot that still holds an old deposit cannot show a new one.
            free = moment.slots[seat] is None
            cost = _SLOT.cost(came=False, came_last=one.had_slot and free)
            felt = one._replace(cost=one.cost + cost, had_slot=one.had_slot and not free)
            yield from _in_riichi(rules, felt, seat, moment)


def _slot_filled(rules: Rules, one: Hypothesis, moment: Moment, seat: int) -> Iterator[Hypothesis]:
    state = one.history.state
    if state.status is Status.FINISHED:
        yield one.costing(_NO_GAME)
    elif state.riichi[seat]:
        yield one
    else:
        cost = _SLOT.cost(came=True, came_last=one.had_slot)
        one = one._replace(cost=one.cost + cost, had_slot=True)
        yield from _in_riichi(rules, one, seat, moment)
        # Or its discard will be won on, or it is a deposit that was moved here.
        in_play = _under_way(one, moment.seen.at) if not state.deposits else one
        strays, stake = one.strays, riichi_cost(rules, RiichiKind.NORMAL)
        if strays.amounts[seat] == strays.standing[seat] - stake:
            strays = strays.standing_more(seat, -stake)
        at_s = moment.seen.at
        in_play = in_play._replace(strays=strays, not_riichi=one.not_riichi | {seat}, slot_s=at_s)
        yield compared(rules, in_play.costing(_TAKEN_BACK), moment.trays, moment.seen.at)


def _slot_emptied(one: Hypothesis, moment: Moment, seat: int) -> Hypothesis:
    """Prices a lifted stick by how long it lay, which tells most where no tray can be read."""
    lay_s = moment.seen.at - (moment.slots[seat] or 0)
    if seat in one.not_riichi:
        return one._replace(slot_s=-_STICK_STAYS_S)
    soon = moment.trays is None and lay_s <= _TAKEN_BACK_S and one.history.state.riichi[seat]
    return one.costing(_RIICHI_FOR_NOTHING if soon else 0)


def _walls_raised(rules: Rules, one: Hypothesis, at_s: float) -> Hypothesis:
    state = one.history.state
    early = one.began_s is not None and at_s - one.began_s < _MISDEAL_S
    if not one.raised:
        cost = _RAISE.cost(came=True, came_last=one.had_raise or not state.hands)
    elif state.status is Status.FINISHED:
        cost = _MISDEAL
    else:
        cost = (_MISDEAL if early else _LATE_MISDEAL) + _MISDEAL * any(state.riichi)
    named = one.pressed_s is not None and at_s - one.pressed_s < _PRESSING_S
    redealt = one.raised and not named and (not early or any(map(rules.aborts.after, AbortReason)))
    return one._replace(
        cost=one.cost + cost, began_s=at_s, raised=True, had_raise=True, redealt=redealt
    )


def _dealer_pressed(one: Hypothesis, seat: int, at_s: float) -> Hypothesis:
    state = one.history.state
    if state.status is Status.FINISHED:
        # It is pressed out of habit, or for the next game. The last dealer's says "play on".
        plays_on = seat == state.dealer and one.left_unpaid is None
        return one.costing(_IDLE_PRESS if plays_on else _DOUBLE_PRESS)
    if seat != state.dealer:
        cost = _WRONG_PRESS + _DOUBLE_PRESS * (one.pressed_s is not None)
        return one._replace(cost=one.cost + cost, mispressed=True, redealt=False)
    if one.pressed_s is None:
        cost = _BUTTON.cost(came=True, came_last=one.had_press) + _PRESS_PUT_RIGHT * one.mispressed
    else:
        cost = _DOUBLE_PRESS if at_s - one.pressed_s < _DOUBLE_PRESS_S else _IDLE_PRESS
    return one._replace(cost=one.cost + cost, pressed_s=at_s, mispressed=False, redealt=False)


def _told(rules: Rules, one: Hypothesis, history: History, moment: Moment) -> Hypothesis:
    """Returns the hypothesis with the history that a person's entry has made of its own."""
    before, at_s = one.history, moment.seen.at
    if history.hands > before.hands:
        after = ended(rules, one, history, moment.trays, at_s)
        unseen = any(after.strays.amounts) and history.state.status is not Status.FINISHED
        return after._replace(ahead=one.ahead + 1) if unseen else after
    due = minus(before.state.paid_scores, history.state.paid_scores)
    told = one._replace(history=history, short_paid=one.short_paid and entries.was_read(history))
    if any(due) or history.state.status is not before.state.status:
        told = told._replace(strays=one.strays.asked(due))
        if one.left_unpaid is None or history.state.status is not Status.FINISHED:
            told = told._replace(final_trays=None, left_unpaid=None)
    return compared(rules, told, moment.trays, at_s) if told != one else one
