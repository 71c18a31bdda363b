"""Proposes how a hypothesis's hand may have ended, from trays that were read later."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nsmallest
from itertools import islice
from math import inf
from operator import and_, ne, neg

from jantaku.game.events import Adjust, Event, Outcome, Source, Sticks
from jantaku.game.inference import (
    Explanation,
    explanations,
    nearby_changes,
    short_paid,
    without_scores,
)
from jantaku.game.state import State, Status
from jantaku.rules.model import Rules
from jantaku.scorekeeper.hypothesis import (
    Hypothesis,
    Moment,
    against_trays,
    honba_of,
    markers_of,
    with_hand_ended,
)
from jantaku.scorekeeper.observations import Amounts
from jantaku.scorekeeper.steps import with_unseen_riichi
from jantaku.scorekeeper.stray_weights import HonbaMarkers, PaymentDue, weigh
from jantaku.scorekeeper.strays import minus, plus

# Costs, from the shares of outcomes in sim/results.py.
_DRAW, _TENPAI, _NOTEN = 1.9, 1.2, 0.35
_RIICHI_WINS, _RIICHI_LOSES = -0.8, 0.6
_RARE, _RAREST = 6.8, 12.0
_NEXT_IN_ORDER = 0.3
"""Of outcomes that leave the same trays, each costs at least this more than the one before."""
_PAID_LATE, _REPRICED_HANDS = 7.5, 3
_SET_OFF = 1.5
"""What an earlier hand left unpaid is made up just as this one is paid."""
_CHEAPEST_INEXACT = 4.5
_SHORT_PAID = 0.7
_SHORT_PAID_VALUES = 4
_EACH_TRAY_OFF, _WEIGHED, _NEAREST, _NEAR = 3.0, 7, 3, 3.5


def exactly_paid(
    rules: Rules, one: Hypothesis, start: Moment, trays: Amounts, most: float
) -> Iterator[Hypothesis]:
    """Yields the endings at `start` that leave these trays, with or without the standing strays."""
    state, standing = one.history.state, one.strays.standing
    kept = [standing, (0,) * len(trays)]
    if sum(map(bool, standing)) > 1:
        kept += [(*standing[:at], 0, *standing[at + 1 :]) for at, was in enumerate(standing) if was]
    for strays in dict.fromkeys(kept):
        set_off = any(strays[seat] != standing[seat] for seat in one.strays.mispaid)
        for scores in _trays_that_add_up(rules, one, minus(trays, strays)):
            if scores != state.scores:
                yield from _endings_with_scores(
                    rules, one.plus_cost(_SET_OFF * set_off), start, scores, most
                )
    if -rules.sticks.float in trays:
        yield from _short_paid_endings(rules, one, start, minus(trays, standing), trays, most)


def _trays_that_add_up(rules: Rules, one: Hypothesis, trays: Amounts) -> Iterator[Amounts]:
    """Yields these trays if they add up, and with the next hand's markers if that makes them."""
    state, stick = one.history.state, markers_of(rules, one.history).stick
    gained, markers = sum(trays) - sum(state.scores), (state.honba + 1) * stick
    if 0 <= gained <= state.deposits:
        yield trays
    if gained + markers in (0, state.deposits):
        for dealer in (state.dealer, (state.dealer + 1) % rules.players):
            yield tuple(tray + markers * (seat == dealer) for seat, tray in enumerate(trays))


def unpaid(rules: Rules, one: Hypothesis, start: Moment, most: float = inf) -> Iterator[Hypothesis]:
    """Yields the endings at `start` that move no stick."""
    return _endings_with_scores(rules, one, start, one.history.state.scores, most)


def nearly_paid(
    rules: Rules, one: Hypothesis, start: Moment, trays: Amounts, most: float
) -> Iterator[Hypothesis]:
    """Yields the few endings at `start` that leave the least odd strays, up to a cost of `most`."""
    state, standing = one.history.state, one.strays.standing
    moved = minus(trays, state.scores)
    if not any(moved) or moved == standing or one.cost + _CHEAPEST_INEXACT > most:
        return
    near = _likeliest_score_changes(
        rules, without_scores(state), moved, standing, markers_of(rules, one.history)
    )
    for changes, cost in near.items():
        if one.cost + cost < most:
            yield from _endings_with_scores(rules, one, start, plus(state.scores, changes), most)
    for declared in with_unseen_riichi(rules, one, start, moved, most - _CHEAPEST_INEXACT):
        yield from exactly_paid(rules, declared, start, trays, most)


def repriced(rules: Rules, one: Hypothesis, moment: Moment) -> Iterator[Hypothesis]:
    """Yields it with a past hand worth more or less, so that its newest strays complete that hand.

    This is how a difference counts that is made up long after its hand.
    """
    history, strays = one.history, one.strays
    paid_now = minus(strays.amounts, strays.standing)
    if sum(paid_now) or not any(paid_now) or any(strays.due.amounts) or one.final_trays:
        return
    if _may_be_going_back(rules, history.state, paid_now):
        return
    for back, end in enumerate(islice(history.hand_ends(), _REPRICED_HANDS)):
        before, event = end.parent, end.event
        if not (before and isinstance(event, Sticks)) or event.source is Source.ENTERED:
            continue
        if not _only_changes_amounts(paid_now, minus(event.scores, before.state.scores)):
            continue
        old, new = (
            explanations(rules, before.state, scores)
            for scores in (event.scores, plus(event.scores, paid_now))
        )
        if old and new and new[0].likely and new[0].ending.outcome is old[0].ending.outcome:
            later = (with_scores_shifted(each, paid_now) for each in history.events_since(before))
            revised = before.with_legal(rules, later)
            if (revised.length, revised.hands) == (history.length, history.hands):
                cost = one.cost + _PAID_LATE + back + new[0].surprise - old[0].surprise
                made_up = one._replace(cost=cost, history=revised)
                yield against_trays(rules, made_up, moment.trays, moment.seen.at)


def _may_be_going_back(rules: Rules, state: State, paid_now: Amounts) -> bool:
    """Tells whether the game is over, and these sticks bring a tray to the starting score."""
    reached = (score + now for score, now in zip(state.scores, paid_now, strict=True) if now)
    return state.status is Status.FINISHED and rules.game.starting_score in reached


def _only_changes_amounts(paid_now: Amounts, moved: Amounts) -> bool:
    """Tells whether each seat that is part of this payment won, or lost, the hand all the same."""
    return all(not now or was * (was + now) > 0 for now, was in zip(paid_now, moved, strict=True))


def with_scores_shifted(event: Event, amounts: Amounts) -> Event:
    """Returns the event with these amounts added to any scores that it states."""
    if isinstance(event, Sticks | Adjust) and event.scores:
        return event.model_copy(update={"scores": plus(event.scores, amounts)})
    return event


@lru_cache(maxsize=2048)
def _likeliest_score_changes(
    rules: Rules, start: State, moved: Amounts, standing: Amounts, markers: HonbaMarkers
) -> dict[Amounts, float]:
    """Returns how the likeliest endings change the scores, and about what each would cost."""
    near_by: dict[Amounts, float] = {}
    for paid_in in dict.fromkeys((unexplained := minus(moved, standing), moved)):
        near_by.update(nearby_changes(rules, start, paid_in))

    def rough_cost(changes: Amounts) -> float:
        off = map(and_, map(ne, changes, moved), map(ne, changes, unexplained))
        return near_by[changes] + _EACH_TRAY_OFF * sum(off)

    # Weighing takes time, so a count of the trays that are off goes first.
    after, honba = markers._replace(honba=markers.honba + 1), honba_of(rules, start)
    costs = {
        changes: near_by[changes]
        + weigh(
            minus(moved, changes),
            standing,
            PaymentDue(tuple(map(neg, changes)), sum(changes), (), honba),
            after,
        )
        for changes in sorted(near_by, key=rough_cost)[:_WEIGHED]
    }
    least = min(costs.values(), default=0)
    near = nsmallest(_NEAREST, costs, key=costs.__getitem__)
    return {changes: costs[changes] for changes in near if costs[changes] < least + _NEAR}


def _endings_with_scores(
    rules: Rules, one: Hypothesis, start: Moment, scores: Amounts, most: float
) -> Iterator[Hypothesis]:
    if one.history.state.status is Status.FINISHED or one.cost + _DRAW >= most:
        return
    history = one.history.played_on(rules)
    found = explanations(rules, _with_clock(rules, history.state, start), scores)
    yield from _priced_hypotheses(rules, one._replace(history=history), start, found, most)


def _short_paid_endings(
    rules: Rules, one: Hypothesis, start: Moment, scores: Amounts, trays: Amounts, most: float
) -> Iterator[Hypothesis]:
    """Yields the endings that a busted player could pay only in part."""
    history = one.history.played_on(rules)
    for held in dict.fromkeys((scores, trays)):
        found = short_paid(rules, _with_clock(rules, history.state, start), held)
        usual = [each for each in found if each.likely or len(each.ending.wins) > 1] or found
        busted = one._replace(
            cost=one.cost + _SHORT_PAID,
            history=history,
            final_trays=held,
            short_paid=True,
            guessed=one.guessed | {history.hands},
        )
        yield from _priced_hypotheses(rules, busted, start, usual[:_SHORT_PAID_VALUES], most)


def _with_clock(rules: Rules, state: State, start: Moment) -> State:
    """Returns the state with its clock set to the moment, if a rule reads the clock.

    Otherwise the state is left as it is, so that results cached for it can be used again.
    """
    timed = rules.clock.minutes or rules.clock.last_dealer_minutes
    return state._replace(seconds=max(start.seen.at, state.seconds)) if timed else state


def _priced_hypotheses(
    rules: Rules, one: Hypothesis, start: Moment, found: Sequence[Explanation], most: float
) -> Iterable[Hypothesis]:
    at_s, least = start.seen.at, 0.0
    for each in found:
        cost = max(min(_ending_cost(one.history.state, each), _RAREST), least)
        least = cost + _NEXT_IN_ORDER
        if each.ending.outcome is Outcome.ABORT:
            # The length of the hand tells it from a draw. After a fourth riichi it is no surprise.
            certain = rules.aborts.four_riichi and sum(map(bool, one.history.state.riichi)) == 4
            cost = 0 if certain else each.surprise
        if one.cost + cost >= most:
            continue
        history = one.history.leading_to(each.event.model_copy(update={"at": at_s}), each.state)
        new = with_hand_ended(rules, one.plus_cost(cost), history, start.trays_before, at_s)
        if cost > _RARE and _may_be_a_slip(rules, one, each):
            new = new._replace(guessed=new.guessed | {history.hands - 1})
        yield new


def _may_be_a_slip(rules: Rules, one: Hypothesis, rare: Explanation) -> bool:
    """Tells whether an everyday outcome, paid wrongly, would be about as likely."""
    state = one.history.state
    moved, none = minus(rare.trays, state.scores), (0,) * rules.players
    near = _likeliest_score_changes(
        rules, without_scores(state), moved, none, markers_of(rules, one.history)
    )
    return any(changes != moved and cost < rare.surprise + 1 for changes, cost in near.items())


def _ending_cost(state: State, explanation: Explanation) -> float:
    ending = explanation.ending
    if ending.outcome is Outcome.DRAW:
        free = [seat for seat, riichi in enumerate(state.riichi) if not riichi]
        return _DRAW + sum(_TENPAI if seat in ending.tenpai else _NOTEN for seat in free)
    if explanation.likely and ending.outcome is Outcome.CHOMBO:
        # An entered foul makes this of any draw.
        return _DRAW
    if ending.wins and any(state.riichi):
        declared = state.riichi[ending.wins[0].seat]
        return explanation.surprise + (_RIICHI_WINS if declared else _RIICHI_LOSES)
    return explanation.surprise
