"""Compares trays with scores, allowing for the sticks that rightly lie outside them."""

from collections.abc import Iterator
from operator import add, sub

from jantaku.game.scorekeeper.evidence import Amounts, Evidence
from jantaku.game.state import State
from jantaku.rules.model import Rules


def plus(first: Amounts, second: Amounts) -> Amounts:
    return tuple(map(add, first, second))


def minus(first: Amounts, second: Amounts) -> Amounts:
    return tuple(map(sub, first, second))


def at_seat(players: int, seat: int, amount: int) -> Amounts:
    return tuple(amount * (each == seat) for each in range(players))


def _marker(rules: Rules) -> int:
    """A dealer marks each honba with one of their smallest sticks."""
    sticks = rules.starting_sticks
    return sticks[-1].value if sticks else 1


def may_be_markers(rules: Rules, state: State, seen: Evidence, seat: int, amount: int) -> bool:
    """The dealer's markers may be out, and so may any that were out before."""
    if not amount:
        return True
    marker = _marker(rules)
    most = max(state.honba * marker * (seat == state.dealer), seen.markers[seat])
    return not amount % marker and 0 <= amount <= most


def outside(rules: Rules, state: State, seen: Evidence) -> tuple[Amounts, Amounts] | None:
    """The missing sticks and the markers that make the trays agree with the scores, if any do."""
    assert seen.trays is not None
    found = []
    for seat, short in enumerate(minus(state.paid_scores, seen.trays)):
        for lost in (seen.missing[seat], 0):
            if may_be_markers(rules, state, seen, seat, short - lost):
                found.append((lost, short - lost))
                break
        else:
            return None
    missing, markers = zip(*found, strict=True)
    return missing, markers


def counted(state: State, seen: Evidence) -> Amounts:
    """The trays with what is known to lie outside them: the best guess when nothing fits."""
    assert seen.trays is not None
    whole = plus(seen.trays, seen.missing)
    totals = (sum(state.paid_scores), sum(state.scores) + state.deposits)
    return min(
        (plus(whole, seen.markers), whole),
        key=lambda trays: min(abs(total - sum(trays)) for total in totals),
    )


def owing(rules: Rules, state: State, seen: Evidence) -> Amounts:
    """What each seat must hand over for its tray to agree with its score."""
    if outside(rules, state, seen):
        return (0,) * rules.players
    return minus(counted(state, seen), state.paid_scores)


def marker_layouts(rules: Rules, state: State, trays: Amounts) -> Iterator[Amounts]:
    """Markers that would make up the total, once the hand in play has been paid."""
    marker, players, dealer = _marker(rules), rules.players, state.dealer
    for pot in dict.fromkeys((0, state.deposits)):
        count, odd = divmod(sum(state.scores) + state.deposits - pot - sum(trays), marker)
        if odd or not 0 < count <= 2 * state.honba + 1:
            continue
        for own in range(min(count, state.honba + 1), -1, -1):
            for step in range(1, players) if own < count else (1,):
                yield plus(
                    at_seat(players, dealer, own * marker),
                    at_seat(players, (dealer + step) % players, (count - own) * marker),
                )
