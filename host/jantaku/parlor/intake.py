"""Stores a table's journal entries, each exactly once and together with what it caused."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from jantaku.language import Words
from jantaku.parlor.happenings import happen
from jantaku.parlor.table import Table
from jantaku.store.notices import NoticeKind
from jantaku.store.rows import Memory
from jantaku.store.store import Store
from jantaku_protocol import codec

log = logging.getLogger(__name__)

_UNUSABLE = Words(
    "卓の記録を1件処理できませんでした。点数を確認してください。",
    "One of the table's entries could not be applied. Check its scores.",
)


@dataclass(frozen=True)
class Journal:
    """A table's journal as it stood when the table connected, and the wall clock then."""

    span: codec.JournalSpan
    at: datetime


def take_entries(
    store: Store, table: Table, journal: Journal, entries: list[codec.Entry], now: datetime
) -> Table:
    """Returns the table. If an entry fails, it is read afresh and takes them one by one."""
    try:
        with store.transaction():
            _take(store, table, journal, entries, now, _apply)
    except sqlite3.Error:
        raise
    except Exception:
        table = Table(store, store.table(table.id))
        if len(entries) == 1:
            log.exception("Table %d: entry %d could not be applied.", table.id, entries[0].sequence)
            _take(store, table, journal, entries, now, _give_up)
        else:
            for entry in entries:
                table = take_entries(store, table, journal, [entry], now)
    return table


def _take(
    store: Store,
    table: Table,
    journal: Journal,
    entries: list[codec.Entry],
    now: datetime,
    act: Callable[[Table, codec.Entry, datetime], None],
) -> None:
    epoch, at = journal.span.epoch, None
    committed = store.committed(epoch)
    for entry in entries:
        if entry.sequence <= committed:
            continue
        store.add_entry(table.id, epoch, entry)
        moved = table.memory.boot is None and (table.memory.at is not None or committed > 0)
        lost, committed = entry.sequence - committed - 1, entry.sequence
        if moved and entry.boot != journal.span.boot:
            # Its controller was on a bench or at another table until it was last switched on.
            continue
        at = _keep_time(table.memory, journal, entry, now)
        if lost:
            table.tell_staff(NoticeKind.JOURNAL_GAP, _gap(lost), at)
            if table.game:
                table.game.keeper.interrupted(play_lost=True)
        act(table, entry, at)
    if at:
        table.save(at)


def _apply(table: Table, entry: codec.Entry, at: datetime) -> None:
    # What newer firmware enters is kept, and means nothing here.
    with suppress(codec.Unsupported):
        happen(table, codec.decode(entry.happening), at)
        table.save_bookings(at)


def _give_up(table: Table, _: codec.Entry, at: datetime) -> None:
    table.tell_staff(NoticeKind.REFUSED, _UNUSABLE, at)


def _gap(lost: int) -> Words:
    return Words(
        f"卓の記録がいっぱいになり、古い{lost:,}件が失われました。その間のゲームを確認してください。",
        f"The table's journal filled up, and its oldest {lost:,} entries were lost. "
        "Check the games of that time.",
    )


def _keep_time(memory: Memory, journal: Journal, entry: codec.Entry, now: datetime) -> datetime:
    """Moves the table's clock on to the entry, and returns when it was made by the wall clock."""
    same_boot = entry.boot == memory.boot and entry.uptime_ds >= memory.uptime_ds
    passed_ds = entry.uptime_ds - memory.uptime_ds * same_boot
    span = journal.span
    booted_at = journal.at - _duration(span.uptime_ds)
    if entry.sequence > span.last:
        at = now
    elif entry.boot == span.boot:
        at = booted_at + _duration(entry.uptime_ds)
    else:
        # A boot that this host never saw: the time that the table was off is unknown.
        at = min((memory.at or booted_at) + _duration(passed_ds), booted_at)
    memory.boot, memory.uptime_ds, memory.at = entry.boot, entry.uptime_ds, at
    memory.clock_ds += passed_ds
    return at


def _duration(tenths: int) -> timedelta:
    return timedelta(milliseconds=100 * tenths)
