"""What the evidence means, on top of the booked hands. Nothing here changes anything."""

from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from jantaku.game.events import Event, Source
from jantaku.game.inference import Explanation, explanations, nearest, short_paid
from jantaku.game.refusal import Refusal
from jantaku.game.scorekeeper.evidence import SHORTEST_DRAW_S, SHORTEST_HAND_S, Amounts, Evidence
from jantaku.game.scorekeeper.ledger import Line, stamped
from jantaku.game.scorekeeper.stakes import played_on, standing, with_riichi
from jantaku.game.scorekeeper.trays import (
    counted,
    marker_layouts,
    may_be_markers,
    minus,
    owing,
    plus,
)
from jantaku.game.state import Outcome, State, Status
from jantaku.rules.model import Rules


class Verdict(Enum):
    """From the least that the trays can be saying to the most."""

    AGREED = auto()
    """The hand is in play, and the trays hold its scores."""
    OWING = auto()
    """A booked hand is not paid in full."""
    ENDED = auto()
    """A legal outcome has ended the hand."""
    UNEXPLAINED = auto()


class Reading(NamedTuple):
    verdict: Verdict
    line: Line
    owed: Amounts
    """What each seat must hand over once `line` is booked."""
    doubts: tuple[Event, ...] = ()
    """Likely events that could stand in place of the last, and would change the game."""
    worth_unknown: bool = False
    markers: Amounts | None = None
    """The honba markers that this reading takes to be out, if it has a view."""
    likely: bool = False
    """It ends the hand in an everyday way."""

    @property
    def adds_up(self) -> bool:
        """No stick is on its way, though the deposits may have been taken."""
        return 0 <= sum(self.owed) <= self.line.state.deposits


class _Candidate(NamedTuple):
    before: Line
    outcome: Explanation
    owed: Amounts
    markers: Amounts


def read(rules: Rules, booked: State, seen: Evidence) -> Reading:
    line = with_riichi(rules, Line((), booked), standing(seen))
    if seen.trays is None or (booked.status is Status.FINISHED and not seen.settling):
        return Reading(Verdict.OWING if any(seen.owed) else Verdict.AGREED, line, seen.owed)
    owed = owing(rules, line.state, seen)
    at_rest = Reading(Verdict.OWING if any(owed) else Verdict.AGREED, line, owed)
    if seen.settling or seen.trays == seen.undone_trays:
        return at_rest
    unpaid = _without_payment(rules, line, seen, owed)
    # New walls alone may be a misdeal. The dealer button, or a riichi before them, settles it.
    if signalled := [each for each in unpaid if standing(seen) or _named(each.outcome, seen)]:
        return _choose(rules, signalled, seen, seen.raises_s[-1])
    if _part_of(owed, seen.owed):
        return at_rest
    if paid := _paid_hand(rules, booked, seen):
        return paid
    if unpaid:
        # Only the next dealer's markers explain these trays.
        return _choose(rules, unpaid, seen, seen.raises_s[-1])
    return at_rest._replace(verdict=Verdict.UNEXPLAINED)


def nearest_reading(rules: Rules, unexplained: Reading, seen: Evidence) -> Reading:
    """The legal outcome that wrong trays come closest to, which may be that the hand goes on."""
    line = played_on(rules, unexplained.line)
    trays = counted(line.state, seen)
    changes = minus(minus(trays, seen.owed), line.state.scores)
    if min(changes) >= 0 or max(changes) <= 0:
        return unexplained
    near = nearest(rules, _timed(line, seen.moved_s), minus(trays, seen.owed), seen.dealer_press)
    if near.trays == line.state.scores:
        return unexplained
    ended = line.then(rules, stamped(near.event, seen.moved_s, Source.GUESSED))
    return Reading(Verdict.UNEXPLAINED, ended, minus(trays, near.trays))


def read_at(rules: Rules, booked: State, seen: Evidence, trays: Amounts) -> Reading:
    """As if the trays held this. If that is wrong, the nearest legal outcome."""
    seen = replace(seen, trays=trays)
    reading = read(rules, booked, seen)
    if reading.verdict is Verdict.UNEXPLAINED:
        return nearest_reading(rules, reading, seen)
    return reading


def _part_of(owed: Amounts, whole: Amounts) -> bool:
    return all(min(0, all_) <= part <= max(0, all_) for part, all_ in zip(owed, whole, strict=True))


def _timed(line: Line, at_s: float) -> State:
    return line.state._replace(seconds=at_s) if at_s > line.state.seconds else line.state


def _without_payment(rules: Rules, line: Line, seen: Evidence, owed: Amounts) -> list[_Candidate]:
    """How the hand may have ended before new walls came up, with nothing paid."""
    if len(seen.raises_s) < 2 or line.state.status is not Status.PLAYING:
        return []
    raised_s = seen.raises_s[-1]
    if any(stake.at_s > raised_s for stake in standing(seen)):
        return []
    return [
        _Candidate(line, outcome, left, seen.markers)
        for outcome in explanations(rules, _timed(line, raised_s), line.state.scores)
        # The next dealer may have put out a marker already.
        for left in [owed if _part_of(owed, seen.owed) else owing(rules, outcome.state, seen)]
        if _part_of(left, seen.owed)
    ]


def _paid_hand(rules: Rules, booked: State, seen: Evidence) -> Reading | None:
    starts = _starts(rules, played_on(rules, Line((), booked)), seen)
    candidates = [each for start in starts for each in _with_stakes(rules, start, seen)]
    reading = _choose(rules, candidates, seen, seen.moved_s) if candidates else None
    return _bust(rules, booked, seen, reading) or reading


def _with_stakes(rules: Rules, start: Line, seen: Evidence) -> list[_Candidate]:
    """Which riichi stood is a guess too: a stick that seemed to go home may have been a payment."""
    stakes = standing(seen)
    found = _explain(rules, with_riichi(rules, start, stakes), seen)
    if len(stakes) < len(seen.stakes):
        discarders = {stake.seat for stake in seen.stakes if stake.withdrawn}
        if not any(e.outcome.likely and e.outcome.ending.discarder in discarders for e in found):
            return _explain(rules, with_riichi(rules, start, seen.stakes), seen) or found
    elif stakes and stakes[-1].lifted_soon and not any(each.outcome.likely for each in found):
        # The last riichi's discard was ronned, and its stick went into the payment.
        ronned = _explain(rules, with_riichi(rules, start, stakes[:-1]), seen)
        return [e for e in ronned if e.outcome.ending.discarder == stakes[-1].seat] or found
    return found


def _starts(rules: Rules, line: Line, seen: Evidence) -> list[Line]:
    """Where the hand in play may have begun, likeliest first: earlier walls may have ended one."""
    during, _ = seen.raises_around_payment()
    if not during:
        return [line]
    unpaid = []
    for outcome in explanations(rules, _timed(line, during[-1]), line.state.scores):
        if outcome.likely and outcome.state.status is Status.PLAYING:
            event = stamped(outcome.event, during[-1], Source.GUESSED)
            with suppress(Refusal):
                with_riichi(rules, after := line.then(rules, event), seen.stakes)
                unpaid.append(after)
    # A misdeal is found early.
    misdeal = during[-1] - seen.raises_s[0] < SHORTEST_DRAW_S
    return [line, *unpaid] if misdeal else [*unpaid, line]


def _explain(rules: Rules, line: Line, seen: Evidence) -> list[_Candidate]:
    """Tries the trays with and without each thing that may be outside them or still owed."""
    assert seen.trays is not None
    state, none = _timed(line, seen.moved_s), (0,) * rules.players
    rare: list[_Candidate] = []
    for owed, missing in dict.fromkeys(product((seen.owed, none), (seen.missing, none))):
        trays = minus(plus(seen.trays, missing), owed)
        # Markers that move once a hand is paid can make it look like another.
        since = [minus(seen.read_as, trays)] if seen.read_as else []
        layouts = (*since, seen.markers, none, *marker_layouts(rules, state, trays))
        for markers in dict.fromkeys(out for out in layouts if min(out) >= 0):
            found = [
                _Candidate(line, outcome, owed, markers)
                for outcome in explanations(rules, state, plus(trays, markers))
                if outcome.trays != state.scores
                and all(
                    any(may_be_markers(rules, at, seen, seat, out) for at in (state, outcome.state))
                    for seat, out in enumerate(markers)
                )
            ]
            known = markers == seen.markers
            if any(e.outcome.likely or (known and _named(e.outcome, seen)) for e in found):
                return found
            rare = rare or found
    return rare


def _bust(rules: Rules, booked: State, seen: Evidence, exact: Reading | None) -> Reading | None:
    """An emptied tray may have paid only part of what the hand was worth."""
    assert seen.trays is not None
    if -rules.sticks.float not in seen.trays:
        return None
    line = played_on(rules, with_riichi(rules, Line((), booked), standing(seen)))
    outcomes = short_paid(rules, _timed(line, seen.moved_s), counted(line.state, seen))
    likely = [outcome for outcome in outcomes if outcome.likely or len(outcome.ending.wins) > 1]
    if exact:
        return exact._replace(worth_unknown=bool(likely))
    if not outcomes:
        return None
    unknown = len({outcome.state.scores for outcome in likely}) > 1
    source = Source.GUESSED if unknown else Source.INFERRED
    chosen = (likely or outcomes)[0]
    ended = line.then(rules, stamped(chosen.event, seen.moved_s, source))
    return Reading(
        Verdict.ENDED, ended, (0,) * rules.players, worth_unknown=unknown, likely=chosen.likely
    )


def _named(outcome: Explanation, seen: Evidence) -> bool:
    """Whether the dealer button fits. After a game's last hand it is pressed for the next game."""
    if seen.dealer_press is None:
        return False
    return outcome.state.status is Status.FINISHED or outcome.state.dealer == seen.dealer_press


def _had_time(candidate: _Candidate, seen: Evidence, at_s: float) -> bool:
    dealt_s = min(seen.raises_s, default=at_s)
    too_soon = SHORTEST_HAND_S < at_s - dealt_s < SHORTEST_DRAW_S
    return candidate.outcome.ending.outcome is not Outcome.DRAW or not too_soon


def _choose(rules: Rules, candidates: list[_Candidate], seen: Evidence, at_s: float) -> Reading:
    """A dealer button that fits no outcome was pressed at the wrong seat, and is ignored."""
    named = [each for each in candidates if _named(each.outcome, seen)] or candidates
    if seen.dealer_press is not None:
        # The last dealer's button says that play goes on, if it can.
        named = sorted(named, key=lambda each: each.outcome.state.status is Status.FINISHED)
    plausible = next((each.before for each in named if each.outcome.likely), named[0].before)
    chosen = next(each for each in named if each.before == plausible)
    # A rare outcome is less likely than a slip of the finger, so there the button settles nothing.
    rivals = named if chosen.outcome.likely else candidates
    differing = [e for e in rivals if e.outcome.effect != chosen.outcome.effect]
    doubts = {
        each.outcome.effect: stamped(each.outcome.event, at_s, Source.GUESSED)
        for each in reversed(differing)
        if each.outcome.likely or (each in named and not chosen.outcome.likely)
        if each.before == chosen.before and _had_time(each, seen, at_s)
    }
    event = stamped(chosen.outcome.event, at_s, Source.GUESSED if differing else Source.INFERRED)
    line = chosen.before.then(rules, event)
    in_order = tuple(reversed(doubts.values()))
    return Reading(
        Verdict.ENDED,
        line,
        chosen.owed,
        in_order,
        markers=chosen.markers,
        likely=chosen.outcome.likely,
    )
