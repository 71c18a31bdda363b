"""What staff should know. A notice stays until somebody takes it."""

import json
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
    RULES_RETURNED = "rules_returned"
    FOUL = "foul"
    CONTROLLER_REPLACED = "controller_replaced"


class DebtOutcome(StrEnum):
    SETTLED = "settled"
    ACCEPTED = "accepted"


_OPEN_DEBTS = "game_id = ? AND kind = 'wrong_payment' AND outcome IS NULL"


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
    owed: tuple[int, ...] | None
    """With a wrong payment: what each seat owed when the trays were last seen to be wrong."""
    outcome: DebtOutcome | None
    """With a wrong payment: the trays were seen to be right, or were accepted as they were."""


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

    def take(self, notice_id: int, at: datetime, by: str | None) -> None:
        self._db.execute(
            "UPDATE notices SET taken_at = ?, taken_by = ? WHERE id = ?",
            (at.isoformat(), by, notice_id),
        )

    def waiting_at(self, table: int) -> list[Notice]:
        return self._select("(taken_at IS NOT NULL) = 0 AND table_id = ? ORDER BY id", table)

    def update_debts(self, game: int, table: int, owed: Sequence[int]) -> None:
        """Tells the game's open wrong-payment notices where it is now, and what is owed."""
        query = f"UPDATE notices SET table_id = ?, owed = ? WHERE {_OPEN_DEBTS}"
        self._db.execute(query, (table, json.dumps(owed), game))

    def close_debts(self, game: int, outcome: DebtOutcome) -> None:
        self._db.execute(f"UPDATE notices SET outcome = ? WHERE {_OPEN_DEBTS}", (outcome, game))

    def _select(self, where: str, *values: object) -> list[Notice]:
        rows = self._db.execute(
            "SELECT id, at, table_id, game_id, kind, ja, en, taken_at, taken_by, owed, outcome"
            f" FROM notices WHERE {where}",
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
                owed=owed and json.loads(owed),
                outcome=outcome,
            )
            for id_, at, table, game, kind, ja, en, taken_at, taken_by, owed, outcome in rows
        ]
