"""The settings that a table stores, so that it needs no host."""

from copy import copy

from jantaku.game.walls import SIDES
from jantaku.parlor import display
from jantaku.parlor.reseating import other_rules, reseated
from jantaku.parlor.table import Table
from jantaku.rules.model import Rules
from jantaku.store.rows import Setup
from jantaku_protocol import codec


class Briefing:
    """For one connection. They are worked out again only when the table has been changed."""

    def __init__(self) -> None:
        self._revision = 0
        self._settings: list[codec.Message] = []

    def settings(self, table: Table) -> list[codec.Message]:
        if table.row.revision != self._revision:
            self._revision, self._settings = table.row.revision, _settings(table)
        return self._settings


def _settings(table: Table) -> list[codec.Message]:
    fitting, other = table.fittings.get(table.id), other_rules(table)
    choices = [_as_if(table, *reseated(table, other, empty)) for empty in range(SIDES + 1)]
    return [
        display.plan(table),
        display.panel_setup(table),
        codec.TrayCalibration(**dict(fitting.calibration)),
        codec.Tuning(**dict(fitting.tuning)),
        codec.Seatings(
            [codec.encode(display.plan(each)) for each in choices],
            [codec.encode(display.panel_setup(each)) for each in choices],
        ),
    ]


def _as_if(table: Table, rules: Rules, setup: Setup) -> Table:
    imagined = copy(table)
    imagined.row = table.row._replace(rules=rules, setup=setup)
    return imagined
