"""Defines what a game's table observes and what people tell it.

These are stored, and a game in play is read again from them at each start. So a field may be
added with a default, and none may change.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field

from jantaku.game.events import Event, RecordPart, Riichi, RiichiKind, Scores, Seat, Seconds
from jantaku.rules.section import Count

Amounts = tuple[int, ...]
"""Gives an amount of points for each seat."""

# The table journals that nothing has happened for this long.
REST_S = 3
QUIET_S = 30


class Observed(RecordPart):
    at: Seconds
    """It happened this many seconds after the game began."""


class Resumed(Observed):
    """Says that the game stands at these events for certain: it began, moved or was corrected."""

    type: Literal["resumed"] = "resumed"
    events: tuple[Event, ...] = ()
    riichi: tuple[Riichi, ...] = ()
    """These riichi of the hand in play are not booked yet."""
    trays: Scores | None = None
    owed: Scores | None = None
    """Each tray is off by this, apart from a hand being paid. None means by all that it differs."""
    lost: Scores | None = None
    """Each tray is known to lack this much."""
    dealt: bool = True
    """The walls are up for the hand in play."""
    asks: bool = True
    """The displays ask at once for what is owed."""
    undone: bool = False
    """The players took a hand back, and may leave the trays as they are for a while."""

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class TraysRead(Observed):
    """Says that the trays have come to rest at these scores."""

    type: Literal["trays"] = "trays"
    scores: Scores


class SlotChanged(Observed):
    type: Literal["slot"] = "slot"
    seat: Seat
    filled: bool


class RiichiKeyed(Observed):
    """Says that the key for an open or a service riichi was pressed. A second press undoes it."""

    type: Literal["riichi_key"] = "riichi_key"
    seat: Seat
    kind: RiichiKind


class WallsRaised(Observed):
    type: Literal["walls"] = "walls"


class DealerPressed(Observed):
    type: Literal["dealer"] = "dealer"
    seat: Seat
    asked: bool = False
    """The table wanted this press, to tell whether a hand had ended with nothing paid."""


class Rested(Observed):
    type: Literal["rested"] = "rested"
    seconds: Count


class Interrupted(Observed):
    """Says that the table restarted, so that time has passed unseen."""

    type: Literal["interrupted"] = "interrupted"
    play_lost: bool = False
    """Whole hands may have gone unseen too."""


class Entered(Observed):
    """Says what happened in a hand, as a person entered it."""

    type: Literal["entered"] = "entered"
    event: Event
    hand: Count
    """This many hands had ended before it. It takes the place of any reading of that hand."""
    ahead: bool = False
    """The table was offline, and has yet to report the walls that followed this hand."""


class ChipsClaimed(Observed):
    """Says how many chips each payer gave, as the winner of the last hand entered it."""

    type: Literal["chips"] = "chips"
    seat: Seat
    count: Count
    hand: Count


class Confirmed(Observed):
    """Says that a person confirmed that this many hands have ended, on these scores."""

    type: Literal["confirmed"] = "confirmed"
    hands: Count
    scores: Scores


class DoubtAnswered(Observed):
    """Says whether the last hand led to this round, dealer and honba, as a winner answered."""

    type: Literal["answered"] = "answered"
    hands: Count
    position: str
    right: bool


Observation = Annotated[
    Resumed
    | TraysRead
    | SlotChanged
    | RiichiKeyed
    | WallsRaised
    | DealerPressed
    | Rested
    | Interrupted
    | Entered
    | ChipsClaimed
    | Confirmed
    | DoubtAnswered,
    Field(discriminator="type"),
]


def since_last_resumed(observations: Sequence[Observation]) -> Sequence[Observation]:
    """Returns the shortest tail that reads the same as the whole. It begins with a `Resumed`."""
    places = (at for at, each in enumerate(observations) if isinstance(each, Resumed))
    return observations[max(places) :]
