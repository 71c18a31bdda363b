"""What staff should know. A notice stays until somebody takes it."""

import sqlite3
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from jantaku.language import Words
from jantaku.store.rows import Row


class NoticeKind(StrEnum):
    STAFF_CALL = "staff_call"
    GAME_ENDED = "game_ended"
    WRONG_PAYMENT = "wrong_payment"
    TRAYS_ACCEPTED = "trays_accepted"
    UNDO = "undo"
    FAULT = "fault"
    REFUSED = "refused"
    JOURNAL_GAP = "journal_gap"
    RESTART = "restart"
    RESTORED = "restored"
    TOURNAMENT_SEATING = "tournament_seating"
    RESEATED = "reseated"
    WEAR = "wear"


class Wording(Row):
    ja: str
    en: str

    @classmethod
    def of(cls, words: Words) -> "Wording":
        return cls(ja=words.ja, en=words.en)


class Notice(Row):
    id: int
    at: datetime
    table: int
    game: int | None
    """The game that was on the table."""
    kind: NoticeKind
    text: Wording
    taken_at: datetime | None
    taken_by: str | None
    """The name of the token that took it."""


class Notices:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(
        self, at: datetime, table: int, game: int | None, kind: NoticeKind, words: Words
    ) -> int:
        row = self._db.execute(
            "INSERT INTO notices (at, table_id, game_id, kind, ja, en) VALUES (?, ?, ?, ?, ?, ?)"
            " RETURNING id",
            (at.isoformat(), table, game, kind, *words),
        )
        return int(row.fetchone()[0])

    def get(self, notice_id: int) -> Notice | None:
        return next(iter(self._select("id = ?", notice_id)), None)

    def page(self, *, taken: bool, after: int, limit: int) -> list[Notice]:
        where = "(taken_at IS NOT NULL) = ? AND id > ? ORDER BY id LIMIT ?"
        return self._select(where, taken, after, limit)

    def latest(self, table: int, kinds: Sequence[NoticeKind], limit: int) -> list[Notice]:
        marks = ", ".join("?" * len(kinds))
        where = f"table_id = ? AND kind IN ({marks}) ORDER BY id DESC LIMIT ?"
        return self._select(where, table, *kinds, limit)

    def take(self, notice_id: int, at: datetime, by: str) -> None:
        self._db.execute(
            "UPDATE notices SET taken_at = ?, taken_by = ? WHERE id = ?",
            (at.isoformat(), by, notice_id),
        )

    def _select(self, where: str, *values: object) -> list[Notice]:
        rows = self._db.execute(
            "SELECT id, at, table_id, game_id, kind, ja, en, taken_at, taken_by FROM notices"
            f" WHERE {where}",
            values,
        )
        return [
            Notice(
                id=id_,
                at=at,
                table=table,
                game=game,
                kind=kind,
                text=Wording(ja=ja, en=en),
                taken_at=taken_at,
                taken_by=taken_by,
            )
            for id_, at, table, game, kind, ja, en, taken_at, taken_by in rows
        ]
