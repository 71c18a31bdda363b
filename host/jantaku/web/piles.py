"""Notices as staff see them: repeats in one pile, and the pressing ones first."""

from collections.abc import Iterable
from typing import NamedTuple

from jantaku.language import Words
from jantaku.parlor.parlor import Parlor
from jantaku.store.notices import Notice, NoticeKind

_URGENT = {
    NoticeKind.STAFF_CALL: Words("呼び出し", "Staff call"),
    NoticeKind.FAULT: Words("卓の異常", "Fault"),
    NoticeKind.WRONG_PAYMENT: Words("支払い違い", "Wrong payment"),
}
_TITLES = _URGENT | {NoticeKind.GAME_ENDED: Words("ゲーム終了", "Game ended")}
_OTHER = Words("お知らせ", "Notice")


class Pile(NamedTuple):
    title: Words
    table: str
    urgent: bool
    settled: bool
    """A wrong payment, at a table whose sticks are no longer wrong."""
    notices: list[Notice]
    """Oldest first. The newest is the one on show."""


def piles(parlor: Parlor, notices: Iterable[Notice]) -> list[Pile]:
    """A table's wrong payments make one pile. Other notices must say the same to share one."""
    found: dict[object, Pile] = {}
    for notice in sorted(notices, key=lambda each: [*_TITLES, each.kind].index(each.kind)):
        kind, table = notice.kind, parlor.tables[notice.table]
        wrong = table.game is not None and table.game.keeper.seen.wrong
        settled = kind is NoticeKind.WRONG_PAYMENT and not wrong
        key = notice.table, kind, kind is NoticeKind.WRONG_PAYMENT or notice.text
        pile = Pile(
            _TITLES.get(kind, _OTHER), table.name, kind in _URGENT and not settled, settled, []
        )
        found.setdefault(key, pile).notices.append(notice)
    return sorted(found.values(), key=lambda pile: pile.settled)
