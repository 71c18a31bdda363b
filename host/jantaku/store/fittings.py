"""What a technician sets on a table. It is the table's, so a spare controller gets it too."""

import sqlite3
from typing import Annotated

from pydantic import ConfigDict, Field

from jantaku.rules.model import Rules
from jantaku.store.rows import Row
from jantaku_protocol import codec
from jantaku_protocol.conventions import DEFAULT_STEP, DEFAULT_ZERO

COMPARTMENTS_IN_ALL = 24
_ALL_COMPARTMENTS = Field(min_length=COMPARTMENTS_IN_ALL, max_length=COMPARTMENTS_IN_ALL)


class Tuning(Row):
    """How the panels look and sound, and how long they and the parts under the top wait."""

    model_config = ConfigDict(extra="forbid")
    brightness: Annotated[int, Field(strict=True, ge=1, le=16)] = 8
    volume: Annotated[int, Field(strict=True, ge=0, le=10)] = 10
    difference_s: Annotated[int, Field(strict=True, ge=2, le=60)] = 10
    """For which differences are shown."""
    prompt_s: Annotated[int, Field(strict=True, ge=2, le=60)] = 10
    """For which the dice, or the tiles to take, are shown."""
    form_s: Annotated[int, Field(strict=True, ge=10, le=600)] = 60
    """After which an untouched form closes."""
    belt_ms: Annotated[int, Field(strict=True, ge=2000, le=10000)] = 3000
    """For a belt to bring a tile, before it reverses."""
    reverse_ms: Annotated[int, Field(strict=True, ge=200, le=2000)] = 400
    """For which a belt reverses."""
    trap_ms: Annotated[int, Field(strict=True, ge=400, le=3000)] = 500
    """For which the traps empty the racks."""
    gate_ms: Annotated[int, Field(strict=True, ge=400, le=3000)] = 500
    """For which the gate empties the bowl."""

    def messages(self) -> list[codec.Message]:
        kinds = (codec.Tuning, codec.Timings)
        return [kind(**self.model_dump(include=set(kind.NAMES))) for kind in kinds]


class Calibration(Row):
    """How the trays read: six compartments for each side in turn."""

    model_config = ConfigDict(extra="forbid")
    zero: Annotated[
        tuple[Annotated[int, Field(strict=True, ge=0, le=65535)], ...], _ALL_COMPARTMENTS
    ] = (DEFAULT_ZERO,) * COMPARTMENTS_IN_ALL
    """When empty."""
    step: Annotated[
        tuple[Annotated[int, Field(strict=True, ge=1, le=65535)], ...], _ALL_COMPARTMENTS
    ] = (DEFAULT_STEP,) * COMPARTMENTS_IN_ALL
    """For each stick."""


class Fitting(Row):
    tuning: Tuning = Tuning()
    calibration: Calibration = Calibration()
    other_rules: Rules | None = None
    """What the table plays when staff switch the number of players by key."""
    own_rules: Rules | None = None
    """What the table goes back to after a game that came to it under other rules."""


class Fittings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, table_id: int) -> Fitting:
        query = "SELECT fitting FROM fittings WHERE table_id = ?"
        row = self._db.execute(query, (table_id,)).fetchone()
        return Fitting.model_validate_json(row[0]) if row else Fitting()

    def change(self, table_id: int, **changes: object) -> None:
        fitting = self.get(table_id).model_copy(update=changes)
        self._db.execute(
            "INSERT OR REPLACE INTO fittings VALUES (?, ?)", (table_id, fitting.model_dump_json())
        )
