"""The riichi of the hand in play, from the slots and the two keys."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from jantaku.game.events import Continue, Riichi, RiichiKind, Source
from jantaku.game.scorekeeper.evidence import QUIET_S, Evidence, Stake
from jantaku.game.scorekeeper.ledger import Line
from jantaku.game.scorekeeper.trays import minus, plus
from jantaku.game.state import Status
from jantaku.rules.model import Rules

TAKEN_BACK_WITHIN_S = 20


def standing(seen: Evidence, winners: Collection[int] = ()) -> list[Stake]:
    """A winner who picks up their own stick first has not withdrawn it."""
    return [stake for stake in seen.stakes if not stake.withdrawn or stake.seat in winners]


def played_on(rules: Rules, line: Line) -> Line:
    """A last dealer who was never heard to choose, but plays on, has chosen."""
    if line.state.status is Status.DEALER_CHOICE:
        return line.then(rules, Continue(source=Source.GUESSED))
    return line


def with_riichi(rules: Rules, line: Line, stakes: Iterable[Stake]) -> Line:
    for stake in stakes:
        line = _staked(rules, line, stake.seat, stake.kind, stake.at_s)
    return line


@lru_cache(maxsize=1024)
def _staked(rules: Rules, line: Line, seat: int, kind: RiichiKind, at_s: float) -> Line:
    """Cached, since every look at the trays begins with the riichi that stand."""
    return played_on(rules, line).then(rules, Riichi(seat=seat, kind=kind, at=at_s))


def declared(seen: Evidence, seat: int, kind: RiichiKind) -> list[Stake]:
    """After a stick in the slot (`NORMAL`), or a key. The same key again takes that back."""
    earlier = next((stake for stake in standing(seen) if stake.seat == seat), None)
    others = [stake for stake in seen.stakes if stake.seat != seat]
    placed = kind is RiichiKind.NORMAL or bool(earlier and earlier.placed)
    if earlier and earlier.kind is kind:
        if not placed:
            return others
        kind = RiichiKind.NORMAL
    elif earlier and (earlier.kind, kind) == (RiichiKind.OPEN, RiichiKind.NORMAL):
        kind = RiichiKind.OPEN
    return [*others, Stake(seat=seat, kind=kind, at_s=seen.now_s, placed=placed)]


def note_withdrawals(rules: Rules, booked: Line, seen: Evidence) -> None:
    """A lifted stick is withdrawn when the trays show that it has gone back to its owner."""
    for stake in standing(seen):
        in_time = stake.lifted_soon or (stake.lifted and seen.rested_s >= QUIET_S)
        if in_time and seen.trays is not None:
            others = [other for other in standing(seen) if other is not stake]
            held = minus(plus(plus(seen.trays, seen.markers), seen.missing), seen.owed)
            stake.withdrawn = held == with_riichi(rules, booked, others).state.scores


def lift(seen: Evidence, seat: int) -> None:
    for stake in seen.stakes:
        if stake.seat == seat:
            stake.lifted, stake.lifted_soon = True, seen.now_s - stake.at_s <= TAKEN_BACK_WITHIN_S
            stake.withdrawn |= seen.trays is None and stake.lifted_soon
