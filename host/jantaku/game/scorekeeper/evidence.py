"""What has been seen at a table since its last booked hand. It is stored, so only add to it."""

from dataclasses import dataclass, field

from jantaku.game.events import Event, RiichiKind

Amounts = tuple[int, ...]

# The table journals that nothing has happened for this long.
REST_S = 3
QUIET_S = 30
# No hand is dealt, played and paid in less.
SHORTEST_HAND_S = 40
# Nor is a wall drawn to its end in less: that is two seconds a turn.
SHORTEST_DRAW_S = 120


@dataclass(slots=True)
class Stake:
    """A riichi of the hand in play. It is booked with that hand, since it may yet be taken back."""

    seat: int
    kind: RiichiKind
    at_s: float
    placed: bool = True
    """A stick was laid in the slot. Otherwise only a key has declared it."""
    lifted: bool = False
    """Its stick has left the slot."""
    lifted_soon: bool = False
    """So soon that its discard may have been ronned. Later, the hand has ended some other way."""
    withdrawn: bool = False
    """Its stick went back to its owner."""


@dataclass(slots=True)
class Evidence:
    """Trays hold scores here: a float has been taken off."""

    trays: Amounts | None
    """None at a table that cannot see its sticks."""
    owed: Amounts
    """What each seat has still to hand over for booked hands. Negative is to receive."""
    markers: Amounts
    """Honba markers that have lain outside each tray through a quiet time."""
    missing: Amounts
    """Lost sticks that players have owned up to."""
    now_s: float = 0
    rested_s: int = 0
    moved_s: float = 0
    """When a tray last changed."""
    paying_s: float | None = None
    """When the trays left the scores, if they have."""
    read_as: Amounts | None = None
    """The scores of a provisional hand that has been seen paid in full."""
    stakes: list[Stake] = field(default_factory=list)
    raises_s: list[float] = field(default_factory=list)
    """When walls came up. The first dealt the hand in play."""
    dealer_press: int | None = None
    settling: bool = False
    """A result was entered and is being paid, so no movement is a new hand."""
    undone_trays: Amounts | None = None
    """Trays whose reading the players have undone."""
    ending_trays: Amounts | None = None
    """Trays that would end the game, kept in case the sticks go back before it is booked."""
    ending_stood_s: float = 0
    """The longest that the trays have stood still on the way to those."""
    wrong: bool = False
    """The players seem to have finished paying, and the trays are wrong."""
    doubts: tuple[Event, ...] = ()
    """What else the last booked hand may well have been."""
    worth_unknown: bool = False
    """The last booked hand took all that a player had, so it may have been worth more."""

    def forget_doubts(self) -> None:
        self.doubts, self.worth_unknown = (), False

    def raises_around_payment(self) -> tuple[list[float], list[float]]:
        """The walls raised while the hand was in play, and those raised for the next."""
        ended_s = self.now_s if self.paying_s is None else self.paying_s
        dealt_before = bool(self.raises_s) and self.raises_s[0] <= ended_s
        since_deal = self.raises_s[dealt_before:]
        during = [at for at in since_deal if at < ended_s - SHORTEST_HAND_S]
        return during, since_deal[len(during) :]
