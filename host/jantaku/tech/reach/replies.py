"""The daemon's answers, as far as a technician's commands read them."""

from typing import Generic, TypeVar

from jantaku.store.fittings import Calibration, Tuning
from jantaku.store.rows import Firmware, Row, Setup

_Item = TypeVar("_Item")


class Problem(Row):
    status: int
    code: str
    detail: str


class Items(Row, Generic[_Item]):
    items: list[_Item]


class Game(Row):
    status: str


class Table(Row):
    id: int
    name: str
    firmware: Firmware | None
    rules: str
    setup: Setup
    sides: list[int]
    game: Game | None


class Floor(Items[Table]):
    last_event_id: int
    """Unread, but another program's empty list would lack it."""


class Fittings(Row):
    chip_id: str | None
    other_rules: str
    tuning: Tuning
    calibration: Calibration


class RuleSet(Row):
    players: int


class Message(Row):
    hex: str


class Traffic(Message):
    number: int
    at_ms: int
    from_table: bool
