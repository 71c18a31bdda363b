"""Puts a spare controller in a table's place. The table keeps its id, its settings and its game."""

from datetime import datetime

from jantaku.game.refusal import not_allowed
from jantaku.game.walls import SIDES
from jantaku.language import Words
from jantaku.parlor import removal
from jantaku.parlor.news import TableChanged
from jantaku.parlor.parlor import Parlor
from jantaku.parlor.table import Table
from jantaku.store.notices import NoticeKind
from jantaku.store.rows import GameStatus

_UNSEEN_PLAY = Words(
    "対局中にコントローラーを交換しました。通信が切れている間の局は記録に入っていないことがあります。局と点数を確認してください。",
    "The controller was replaced during a game. Hands played while it was offline may be missing. "
    "Check the round and the scores.",
)


def replace_controller(parlor: Parlor, table_id: int, chip_id: str) -> None:
    """`chip_id` is the spare's, in lower-case hexadecimal. Raises `Refusal`.

    A spare that has connected already stands as a table of its own. That one gets the old
    controller in exchange, so whatever the old one brings back stays out of this table's games.
    It is then archived, unless it was a table in its own right or the old controller is connected.
    """
    store, now = parlor.store, parlor.clock.now()
    other = next((each for each in parlor.tables.values() if each.row.chip_id == chip_id), None)
    if other and other.id == table_id:
        return
    if other and other.playing and other.playing.keeper.shown.state.hands:
        raise not_allowed(
            f"そのコントローラーは卓「{other.name}」でゲーム中です。先にそのゲームを終えるか破棄してください",
            f"that controller has a game at table {other.name}; finish or abandon it first",
        )
    talks = [parlor.conversation(table_id), other and parlor.conversation(other.id)]
    span = talks[1] and talks[1].span
    followed = span and store.committed(span.epoch) >= span.last
    with parlor.changing(table_id) as table:
        ghost = other and not talks[0] and _only_a_spare(parlor, other, table.memory.at)
        old_chip_id, memory = table.row.chip_id, table.memory
        _fit(parlor, table, None, now)
        if other:
            if followed:
                memory.boot, memory.uptime_ds = other.memory.boot, other.memory.uptime_ds
                memory.counts, memory.fault = other.memory.counts, other.memory.fault
            with parlor.changing(other.id):
                other.clear(now)
                other.memory.counts = [None] * SIDES
                _fit(parlor, other, old_chip_id, now)
            if ghost:
                removal.archive(parlor, other.id, None)
        table.row = table.row._replace(chip_id=chip_id)
        store.save_table(table.row)
        note_unseen_play(table, now)
        if followed and table.game:
            table.game.keeper.trays_changed(table.trays(table.game.row.sides))
    for talk in talks:
        if talk:
            parlor.opened(talk.port)


def note_unseen_play(table: Table, at: datetime) -> None:
    """Marks the game in play, and tells staff: its old controller may have kept hands back."""
    if game := table.playing:
        game.keeper.interrupted(play_lost=True)
        table.tell_staff(NoticeKind.CONTROLLER_REPLACED, _UNSEEN_PLAY, at)


def _only_a_spare(parlor: Parlor, table: Table, old_last_heard: datetime | None) -> bool:
    """Returns whether nobody named the table, or finished a game there before the breakdown."""
    first = parlor.store.games(status=GameStatus.FINISHED, table_id=table.id, after=0, limit=1)
    used = any(old_last_heard is None or game.started_at <= old_last_heard for game in first)
    return not used and table.name.lstrip("#") == str(table.id)


def _fit(parlor: Parlor, table: Table, chip_id: str | None, now: datetime) -> None:
    table.row = table.row._replace(chip_id=chip_id, firmware=None)
    # This tells the intake that the next journal is a spare's.
    table.memory.boot, table.memory.at, table.memory.fault = None, now, None
    parlor.store.save_table(table.row)
    table.announce(TableChanged(at=now, table=table.id))
