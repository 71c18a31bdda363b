"""Plays what players do with their hands at a table, and answers with the game that was stored."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Self

from pydantic import Field, model_validator

from jantaku.game.checks import check_seat
from jantaku.game.engine import replay
from jantaku.game.events import OMIT_IF_NONE, Amount, Event, RecordPart, Seat, Seconds
from jantaku.game.record import MAX_EVENTS, Record, Start
from jantaku.game.refusal import Refusal, invalid_record, not_allowed
from jantaku.game.state import State
from jantaku.machines.model import Machine
from jantaku.rules.model import Rules
from jantaku.rules.problems import invalid_values
from jantaku.sim.in_memory_parlor import InMemoryParlor
from jantaku.sim.players import Players, PlayersStuck
from jantaku.sim.records import SimulatedAnswer
from jantaku.sim.table import SimulatedTable, data_of
from jantaku.store.database import connect
from jantaku.store.store import Store
from jantaku.table.notices import NoticeKind
from jantaku.table.settings import Setup
from jantaku_firmware.table.keys import Key
from jantaku_firmware.virtual_hardware.logic_only_table import LogicOnlyTable

MAX_ACTS = 10_000
LATEST_ACT_S = 24 * 3600
FINAL_REST_MS = 60_000
_CONNECT_WITHIN_MS = 10_000
_EVERY_ROW = -1


class ActKind(StrEnum):
    TAKE = "take"
    PUT = "put"
    SLOT = "slot"
    WALLS = "walls"
    DEALER = "dealer"


_FIELDS_BY_KIND = {
    ActKind.TAKE: ("seat", "amount"),
    ActKind.PUT: ("seat", "amount"),
    ActKind.SLOT: ("seat", "filled"),
    ActKind.WALLS: (),
    ActKind.DEALER: ("seat",),
}


class Act(RecordPart):
    """Describes one thing that a player does with their hands. Seat 0 is the first side."""

    at: Annotated[Seconds, Field(le=LATEST_ACT_S)]
    do: ActKind
    seat: Annotated[Seat | None, OMIT_IF_NONE] = None
    amount: Annotated[Annotated[Amount, Field(gt=0)] | None, OMIT_IF_NONE] = None
    filled: Annotated[Annotated[bool, Field(strict=True)] | None, OMIT_IF_NONE] = None

    @model_validator(mode="after")
    def _check_fields_for_kind(self) -> Self:
        for name in ("seat", "amount", "filled"):
            wanted, given = name in _FIELDS_BY_KIND[self.do], getattr(self, name) is not None
            if wanted and not given:
                raise invalid_values(name, f"{self.do} には必要です", f"is needed for {self.do}")
            if given and not wanted:
                raise invalid_values(name, f"{self.do} には書けません", f"is not for {self.do}")
        return self

    @property
    def change(self) -> int:
        """Returns what its seat's tray gains."""
        return (self.amount or 0) * (-1 if self.do is ActKind.TAKE else 1)


class SimulationRecord(Record):
    """Holds a record for a simulated table, which has either `events` or `acts`."""

    events: Annotated[tuple[Event, ...], Field(max_length=MAX_EVENTS, fail_fast=True)] = ()
    acts: Annotated[tuple[Act, ...], Field(max_length=MAX_ACTS, fail_fast=True)] = ()

    @model_validator(mode="after")
    def _refuse_events_with_acts(self) -> Self:
        for name, given in (("events", self.events), ("start", self.start != Start())):
            if self.acts and given:
                raise invalid_values(name, "acts と一緒には書けません", "cannot go with acts")
        if not self.acts and "events" not in self.model_fields_set:
            raise invalid_values("", "events か acts が必要です", "needs events or acts")
        return self


class ActsAnswer(SimulatedAnswer):
    notices: tuple[NoticeKind, ...]
    """These are the kinds of the notices that staff would still see, oldest first."""


def play_acts(
    table: SimulatedTable, rules: Rules, acts: Sequence[Act], machine: Machine | None = None
) -> None:
    """Fills the trays, does each act at its time, and lets the table rest for a minute.

    The table's host must have given it these rules. Raises `Refusal`, before anything is done, for
    an act that nobody could do.
    """
    players = Players(table, rules, machine=machine)
    _check_acts(players, acts)
    players.lay_out()
    players.wait_for_set()
    began_ms = table.now_ms()
    for act in acts:
        table.wait(max(0, began_ms + round(1000 * act.at) - table.now_ms()))
        _perform(players, act)
    table.wait(FINAL_REST_MS)
    table.settle()


def first_stored_game(
    store: Store, table: SimulatedTable, faces: Sequence[int | None]
) -> tuple[State, ActsAnswer]:
    """Returns the first game in the store. `faces` has the score on show at each side."""
    games = store.games(status=None, table_id=None, after=0, limit=1)
    if not games:
        raise not_allowed(
            "ゲームが始まりませんでした。点棒がそろっているときに dealer が必要です",
            "no game began; that takes a dealer act while the trays hold the starting sticks",
        ).within("acts")
    (game,) = games
    notices = store.notices.page(taken=False, after=0, limit=_EVERY_ROW)
    answer = ActsAnswer(
        **dict(game.state),
        displays=tuple(faces[side] for side in game.sides),
        interpreter=table.interpreter,
        notices=tuple(notice.kind for notice in notices),
    )
    return replay(
        game.rules, Record(rules=game.rules, start=game.start, events=game.events)
    ), answer


def displayed_scores(table: SimulatedTable, rules: Rules) -> list[int | None]:
    return [face.rows[0].amount for face in Players(table, rules).faces()]


def play_quickly(
    rules: Rules, acts: Sequence[Act], machine: Machine | None = None
) -> tuple[State, ActsAnswer]:
    """Plays the acts on a new `LogicOnlyTable`, with its own parlor and store."""
    with TemporaryDirectory(prefix="jantaku-") as folder, connect(Path(folder)) as database:
        database.execute("PRAGMA synchronous = OFF")
        store = Store(database)
        wire = InMemoryParlor(store, lambda _: (rules, Setup())).wire("")
        table = LogicOnlyTable(1, rules.tile_count, wire=wire, machine=data_of(machine))
        if not table.wait_for_host(_CONNECT_WITHIN_MS):
            raise PlayersStuck("The parlor did not answer the simulated table.")
        play_acts(table, rules, acts, machine)
        return first_stored_game(store, table, displayed_scores(table, rules))


def _perform(players: Players, act: Act) -> None:
    if act.seat is None:
        players.next_walls()
        return
    side = players.sides[act.seat]
    if act.do is ActKind.DEALER:
        players.press(act.seat, Key.DEALER)
    elif act.filled is not None:
        players.set_slot(side, act.filled)
    elif players.sticks and act.amount:
        (players.sticks.take if act.do is ActKind.TAKE else players.sticks.give)(side, act.amount)


def _check_acts(players: Players, acts: Sequence[Act]) -> None:
    scores = [players.rules.game.starting_score] * players.rules.players
    for index, act in enumerate(acts):
        try:
            check_seat(players.rules, seat := act.seat or 0)
            if act.do is ActKind.DEALER and not players.has.has_keys(Key.DEALER):
                raise not_allowed(
                    "この機種には親ボタンがありません", "this machine has no dealer key"
                )
            if act.change:
                scores[seat] += act.change
                _check_tray(players, scores[seat])
        except Refusal as refusal:
            raise refusal.within(f"acts[{index}] ({act.do})") from None


def _check_tray(players: Players, score: int) -> None:
    if players.sticks is None:
        raise invalid_record("このルールでは点棒を使いません", "these rules use no sticks")
    if (score - players.rules.game.starting_score) % (least := players.sticks.values[-1]):
        raise invalid_record(
            f"点棒で作れない額です（{least:,}点単位）",
            f"no sticks make this amount; the smallest is worth {least:,}",
        )
    if not players.sticks.can_show(score):
        raise invalid_record(
            f"{score:,}点は点箱に入りきりません", f"a tray cannot hold the sticks for {score:,}"
        )
