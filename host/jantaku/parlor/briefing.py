"""The settings that a table stores, so that it needs no host."""

from copy import copy

from jantaku.game.walls import SIDES, plan_walls
from jantaku.parlor.reseating import other_rules, reseated
from jantaku.parlor.table import Table
from jantaku.rules.model import Rules
from jantaku.rules.sticks import compartment_values, tray_total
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
        _plan(table),
        _panel_setup(table),
        codec.TrayCalibration(**dict(fitting.calibration)),
        *fitting.tuning.messages(),
        codec.Seatings(
            [codec.encode(_plan(each)) for each in choices],
            [codec.encode(_panel_setup(each)) for each in choices],
        ),
    ]


def _plan(table: Table) -> codec.Plan:
    setup = table.row.setup
    walls = plan_walls(
        table.rules, deal=setup.deal, empty_side=setup.empty_side, four_walls=setup.four_walls
    )
    indicator_stack = walls.indicator_stack if walls.dealt else 0
    return codec.Plan(walls.hands, walls.sides, indicator_stack, walls.dead_wall)


def _panel_setup(table: Table) -> codec.PanelSetup:
    return codec.PanelSetup(
        seated=sum(1 << side for side in table.seated),
        points=table.rules.scoring.system == "points",
        sticks=compartment_values(table.rules),
        total=tray_total(table.rules) * table.rules.players,
        trays=table.has_trays,
    )


def _as_if(table: Table, rules: Rules, setup: Setup) -> Table:
    imagined = copy(table)
    imagined.row = table.row._replace(rules=rules, setup=setup)
    return imagined
