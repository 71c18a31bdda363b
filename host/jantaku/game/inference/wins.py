"""The wins that come near some trays: first who won from whom, then for how much.

A winner's tray rises nearly in line with their hand's value, so a guess between the engine's
payments for the lowest and the highest value lands within a few steps of the right one.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import combinations, product, takewhile
from typing import NamedTuple

from jantaku.game.checks import facing
from jantaku.game.endings import win_ending
from jantaku.game.events import Liable
from jantaku.game.inference.candidates import Candidate, Kind, Moved, Trays
from jantaku.game.inference.values import Worth, real_worths
from jantaku.game.state import Claim, State
from jantaku.rules.amounts import Liability
from jantaku.rules.model import Rules
from jantaku.rules.penalties import Penalty


class Shape(NamedTuple):
    """A win without its values."""

    kind: Kind
    winners: tuple[int, ...]
    discarder: int | None
    liable: Liable | None
    """For the first of `winners`."""
    gaining: frozenset[int]
    losing: frozenset[int]
    either: frozenset[int]
    """A winner who is liable for another's hand may gain or lose."""


@cache
def _shapes(players: int, causes: tuple[Liability, ...]) -> tuple[Shape, ...]:
    seats = range(players)
    calls: list[tuple[tuple[int, ...], int | None]] = [((seat,), None) for seat in seats]
    for count, discarder in product(range(1, players), seats):
        in_turn = [(discarder + step) % players for step in range(1, players)]
        calls += [(winners, discarder) for winners in combinations(in_turn, count)]
    # The yakuman that make a player liable are all paid alike.
    distinct = {cause is Liability.OPEN_KAN: cause for cause in causes}
    shapes = []
    for winners, discarder_or_none in calls:
        shapes.append(_shape(seats, winners, discarder_or_none, None))
        for winner, seat, cause in product(winners, seats, distinct.values()):
            applies = discarder_or_none is None or cause is not Liability.OPEN_KAN
            if applies and seat not in (winner, discarder_or_none):
                led = (winner, *(other for other in winners if other != winner))
                shapes.append(_shape(seats, led, discarder_or_none, Liable(seat=seat, cause=cause)))
    return tuple(sorted(shapes, key=lambda shape: shape.kind))


def _shape(
    seats: range, winners: tuple[int, ...], discarder: int | None, liable: Liable | None
) -> Shape:
    kind = Kind.ONE_WINNER if len(winners) == 1 else Kind.SEVERAL_WINNERS
    payers = {seat for seat in (discarder, liable and liable.seat) if isinstance(seat, int)}
    won = frozenset(winners)
    return Shape(
        Kind.LIABILITY if liable else kind,
        winners,
        discarder,
        liable,
        gaining=won - payers,
        losing=frozenset(payers or seats) - won,
        either=won & payers,
    )


Wanted = Callable[[Moved, Shape], bool]


@cache
def _wanted(
    players: int, causes: tuple[Liability, ...], moved: Moved, wanted: Wanted
) -> tuple[Shape, ...]:
    return tuple(shape for shape in _shapes(players, causes) if wanted(moved, shape))


def _same_seats(moved: Moved, shape: Shape) -> bool:
    either = shape.either
    return shape.gaining == moved.gained - either and shape.losing == moved.lost - either


class Ladder:
    """A win at each value that one of its winners can have, lowest first, priced on demand."""

    def __init__(
        self, seat: int, worths: tuple[Worth, ...], price: Callable[[Worth], Candidate]
    ) -> None:
        self.seat, self.worths = seat, worths
        self.steps = range(len(worths))
        self.at = cache(lambda step: price(worths[step]))

    def reaching(self, seat: int, tray: int) -> int:
        """The first step that takes the winner up to this tray, or a payer down to it."""
        sign = 1 if seat == self.seat else -1
        aim, last = sign * tray, self.steps[-1]

        def height(step: int) -> int:
            return sign * self.at(step).trays[seat]

        if aim <= height(0):
            return 0
        if aim > height(last):
            return last + 1
        low, high = self.worths[0].value.base, self.worths[last].value.base
        base = low + (high - low) * (aim - height(0)) // (height(last) - height(0))
        step = bisect_left(self.worths, base, key=lambda worth: worth.value.base)
        while height(step) < aim:
            step += 1
        while height(step - 1) >= aim:
            step -= 1
        return step

    def leaving(self, tray: int) -> list[int]:
        """The steps that leave the winner this tray."""
        above = self.steps[self.reaching(self.seat, tray) :]
        return list(takewhile(lambda step: self.at(step).trays[self.seat] == tray, above))


Pick = Callable[[Ladder], Iterable[int]]


class Wins:
    """The wins that are possible in the hand in play."""

    def __init__(self, rules: Rules, state: State, trays: Trays) -> None:
        self._rules, self._state, self._trays = rules, state, trays
        self._worths = real_worths(rules, rules.scoring.han_needed(state.honba))
        self._least = self._worths[False].ron[0]
        self.moved = Moved.of(state, trays)

    def shapes(self, wanted: Wanted) -> Iterator[Shape]:
        """Those that the rules would pay as they stand, in the order of preference."""
        rules, state = self._rules, self._state
        dead = facing(rules, state, Penalty.DEAD_HAND)
        for shape in _wanted(rules.players, rules.liability.applies_to, self.moved, wanted):
            claims = [Claim(seat, self._least.value) for seat in shape.winners]
            paid = win_ending(rules, state, claims, shape.discarder).wins
            if len(paid) == len(claims) and not any(seat in dead for seat in shape.winners):
                yield shape

    def exact(self) -> Iterator[Candidate]:
        for shape in self.shapes(_same_seats):
            for win in self.priced(shape, lambda ladder: ladder.leaving(self._trays[ladder.seat])):
                if win.trays == self._trays:
                    yield win

    def priced(
        self, shape: Shape, pick: Pick, known: tuple[Worth, ...] = ()
    ) -> Iterator[Candidate]:
        """The wins of this shape, at the values that `pick` chooses for each winner in turn."""
        turn = len(known)
        rest = (self._least,) * (len(shape.winners) - turn - 1)
        open_to = self._worths[shape.winners[turn] == self._state.dealer]
        # An open kan's tsumo is paid like a ron.
        worths = open_to.ron if shape.liable or shape.discarder is not None else open_to.tsumo
        if not turn and shape.liable and shape.liable.cause is not Liability.OPEN_KAN:
            worths = open_to.yakuman
        ladder = Ladder(
            shape.winners[turn], worths, lambda worth: self._price(shape, (*known, worth, *rest))
        )
        for step in pick(ladder):
            if rest:
                yield from self.priced(shape, pick, (*known, worths[step]))
            else:
                yield ladder.at(step)

    def _price(self, shape: Shape, worths: tuple[Worth, ...]) -> Candidate:
        claims = [
            Claim(seat, worth.value, None, shape.liable if seat == shape.winners[0] else None)
            for seat, worth in zip(shape.winners, worths, strict=True)
        ]
        ending = win_ending(self._rules, self._state, claims, shape.discarder)
        rarities = [worth.rarity for worth in worths]
        return Candidate.of(self._rules, self._state, shape.kind, ending, *rarities)
