"""Finds which hand an entry from staff or a phone is about, at the time when it is made."""

from datetime import datetime

from jantaku.game.events import Event, Source, Win
from jantaku.game.ledger import stamped
from jantaku.parlor.table import Table
from jantaku.scorekeeper.meaning import RECENT_S, hand_meant


def meant_by_staff(table: Table, event: Event, now: datetime) -> int:
    return _meant(table, event, now, keyed=False)


def meant_by_phone(table: Table, win: Win, now: datetime) -> int:
    """Raises `Refusal` for a win that contradicts what was just paid.

    Several phones may send one win, so one that was entered a moment ago means that hand again.
    """
    assert table.game
    end = table.game.keeper.bookings.shown.hand_end
    if end and isinstance(last := end.event, Win):
        same = last.discarder == win.discarder and _seats(last) == _seats(win)
        if same and _game_time_s(table, now) - (last.at or 0) <= RECENT_S:
            return end.hands - 1
    return _meant(table, win, now, keyed=True)


def _meant(table: Table, event: Event, now: datetime, *, keyed: bool) -> int:
    assert table.game
    keeper, timed = table.game.keeper, stamped(event, _game_time_s(table, now), Source.ENTERED)
    return hand_meant(keeper.rules, keeper.bookings, timed, keyed=keyed)


def _game_time_s(table: Table, now: datetime) -> float:
    """Adds the time since the last journal entry, as a quiet or offline table sends none."""
    assert table.game
    return table.game.keeper.now_s + max((now - (table.memory.at or now)).total_seconds(), 0)


def _seats(win: Win) -> set[int]:
    return {winner.seat for winner in win.winners}
