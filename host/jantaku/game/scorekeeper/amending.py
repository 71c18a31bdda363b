"""When something new belongs to the hand that was just read from the sticks, not to the next."""

from contextlib import suppress
from dataclasses import replace

from jantaku.game.events import Event, Source
from jantaku.game.refusal import Refusal
from jantaku.game.scorekeeper.evidence import Evidence
from jantaku.game.scorekeeper.ledger import Ledger, Line
from jantaku.game.scorekeeper.reading import Verdict, read
from jantaku.game.scorekeeper.trays import minus
from jantaku.game.state import Status

AMEND_WITHIN_S = 90
_LATE_PAYER_WITHIN_S = 60


def is_recent(ledger: Ledger, seen: Evidence) -> bool:
    return seen.now_s - ledger.states[-1].seconds <= AMEND_WITHIN_S and not seen.stakes


def none_dealt_since(ledger: Ledger, seen: Evidence) -> bool:
    """An unsure reading stays open to the keys until another hand can have been played."""
    unsure = bool(seen.doubts or seen.worth_unknown)
    return ledger.states[-1].status is Status.FINISHED or (unsure and not seen.raises_s)


def _was_read(ledger: Ledger) -> bool:
    return ledger.last_ended_a_hand and ledger.events[-1].source is not Source.ENTERED


def entered_again(ledger: Ledger, seen: Evidence, event: Event) -> Line | None:
    """The line that replaces the last event, if this one says more exactly what that hand was."""
    state = ledger.states[-1]
    if _was_read(ledger) and (is_recent(ledger, seen) or none_dealt_since(ledger, seen)):
        with suppress(Refusal):
            again = ledger.line(without=1).then(ledger.rules, event)
            fits = seen.worth_unknown or again.state.paid_scores == state.paid_scores
            if fits and len(again.state.hands) == len(state.hands):
                return again
    return None


def paid_again(ledger: Ledger, seen: Evidence) -> bool:
    """Whether a slow payer has completed the last hand, or a wrong payment has become another."""
    put_right = any(seen.owed) and not seen.stakes
    late = seen.now_s - ledger.states[-1].seconds <= _LATE_PAYER_WITHIN_S and not seen.stakes
    if not (_was_read(ledger) and (put_right or late)):
        return False
    before, after = ledger.states[-2:]
    none = (0,) * len(seen.owed)
    whole = read(ledger.rules, before, replace(seen, raises_s=[], owed=none))
    # A stick in somebody's hand must not pass for a marker that would make it all fit.
    if whole.verdict is not Verdict.ENDED or whole.markers not in (None, none, seen.markers):
        return False
    if put_right:
        return whole.line.state.paid_scores != after.paid_scores
    was, now = (minus(state.paid_scores, before.scores) for state in (after, whole.line.state))
    going_back = min(was) >= 0 or ledger.rules.game.starting_score in (seen.trays or ())
    if after.status is Status.FINISHED and going_back:
        return False
    changes = list(zip(was, now, strict=True))
    # Somebody new has paid, and nobody has had anything back.
    new_payer = any(new < 0 <= old for old, new in changes)
    return new_payer and all(new <= old for old, new in changes if old < 0)
