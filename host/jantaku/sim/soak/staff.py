"""What staff do about a game that the host has got wrong."""

from datetime import datetime
from typing import NamedTuple, Self

from jantaku.game.record import Start
from jantaku.game.state import State, Status
from jantaku.parlor.table import Table


class Correction(NamedTuple):
    """They take the wrong game off the table, and start one where the players really are."""

    first_dealer: int
    start: Start | None
    """None when the true game is over."""

    @classmethod
    def to(cls, sides: tuple[int, ...], truth: State) -> Self:
        if truth.status is Status.FINISHED:
            return cls(sides[0], None)
        start = Start(
            round=truth.round,
            dealer=None if truth.round else truth.dealer,
            honba=truth.honba,
            deposits=truth.deposits,
            scores=truth.scores,
        )
        return cls(sides[0], start)

    def make(self, table: Table, at: datetime) -> None:
        if self.start:
            table.start_game(self.first_dealer, self.start, at)
        else:
            table.clear(at)
