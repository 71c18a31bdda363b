"""Notices as staff see them: repeats in one pile, and the pressing ones first."""

from collections.abc import Iterable
from typing import NamedTuple

from jantaku.language import Words
from jantaku.parlor.debt_notices import up_to_date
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
    """A wrong payment, at a table whose sticks were then seen to be right or accepted."""
    notices: list[Notice]
    """Oldest first. The newest is the one on show."""


def piles(parlor: Parlor, notices: Iterable[Notice]) -> list[Pile]:
    """A game's wrong payments make one pile. Other notices must say the same to share one."""
    found: dict[object, Pile] = {}
    for notice in sorted(notices, key=lambda each: [*_TITLES, each.kind].index(each.kind)):
        kind, table = notice.kind, parlor.tables[notice.table]
        settled = notice.outcome is not None
        same = (notice.game, notice.outcome) if kind is NoticeKind.WRONG_PAYMENT else notice.text
        key = notice.table, kind, same
        pile = Pile(
            _TITLES.get(kind, _OTHER), table.name, kind in _URGENT and not settled, settled, []
        )
        found.setdefault(key, pile).notices.append(up_to_date(parlor.store, notice))
    return sorted(found.values(), key=lambda pile: pile.settled)
