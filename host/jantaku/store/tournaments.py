"""Tournaments, each as one document and its penalties."""

import sqlite3

from jantaku.store.rows import GameRow
from jantaku.tournament.state import Penalty, Tournament

_APART = {"penalties"}
_ARCHIVED = "coalesce(json_extract(state, '$.archived'), false)"
_ENTERED = (
    "EXISTS (SELECT 1 FROM json_each(state, '$.entrants')"
    " WHERE json_extract(value, '$.player') = ?)"
)


class Tournaments:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, tournament: Tournament, guest_key: str) -> int:
        row = self._db.execute(
            "INSERT INTO tournaments (guest_key, state) VALUES (?, ?) RETURNING id",
            (guest_key, tournament.model_dump_json(exclude=_APART)),
        )
        return int(row.fetchone()[0])

    def get(self, tournament_id: int) -> Tournament | None:
        query = "SELECT state FROM tournaments WHERE id = ?"
        if (row := self._db.execute(query, (tournament_id,)).fetchone()) is None:
            return None
        return Tournament.model_validate_json(row[0]).but(penalties=self._penalties(tournament_id))

    def save(self, tournament_id: int, tournament: Tournament) -> None:
        self._db.execute(
            "UPDATE tournaments SET state = ? WHERE id = ?",
            (tournament.model_dump_json(exclude=_APART), tournament_id),
        )
        kept = {each.id for each in tournament.penalties}
        self._db.executemany(
            "DELETE FROM penalties WHERE id = ?",
            [(each.id,) for each in self._penalties(tournament_id) if each.id not in kept],
        )
        added = (each for each in tournament.penalties if each.id is None)
        self._db.executemany(
            "INSERT INTO penalties (tournament_id, player, round, amount, reason)"
            " VALUES (?, ?, ?, ?, ?)",
            [(tournament_id, p.player, p.round, p.amount, p.reason) for p in added],
        )

    def remove(self, tournament_id: int) -> None:
        self._db.execute("DELETE FROM penalties WHERE tournament_id = ?", (tournament_id,))
        self._db.execute("DELETE FROM tournaments WHERE id = ?", (tournament_id,))

    def ids(self, *, after: int, limit: int, archived: bool = False) -> list[int]:
        return self._ids(f"id > ? AND {_ARCHIVED} = ? ORDER BY id LIMIT ?", after, archived, limit)

    def latest_ids(self, limit: int, *, archived: bool = False) -> list[int]:
        return self._ids(f"{_ARCHIVED} = ? ORDER BY id DESC LIMIT ?", archived, limit)

    def naming(self, game_id: int) -> list[int]:
        """Returns those that started this game, or count it as a replay."""
        fields = (f'"{field}":{game_id},' for field in ("game", "replay"))
        return self._ids("instr(state, ?) OR instr(state, ?)", *fields)

    def concerned_with(self, game: GameRow) -> list[int]:
        """Returns those that name this game, and those in which it may replace another."""
        entered = {id_ for who in game.occupants if who.player for id_ in self._warned(who.player)}
        return sorted({*self.naming(game.id), *entered})

    def raiser_of(self, notice_id: int) -> int | None:
        """Returns the one that raised this notice, while its warning stands."""
        raised = "EXISTS (SELECT 1 FROM json_each(state, '$.notices') WHERE value = ?)"
        return next(iter(self._ids(raised, notice_id)), None)

    def entered_by(self, player_id: int) -> list[int]:
        return self._ids(_ENTERED, player_id)

    def guest_keys(self) -> dict[int, str]:
        """Returns the key of each that is not archived."""
        return dict(
            self._db.execute(f"SELECT id, guest_key FROM tournaments WHERE NOT {_ARCHIVED}")
        )

    def set_guest_key(self, tournament_id: int, key: str) -> None:
        self._db.execute("UPDATE tournaments SET guest_key = ? WHERE id = ?", (key, tournament_id))

    def _warned(self, player_id: int) -> list[int]:
        return self._ids(f"json_extract(state, '$.notices') <> '{{}}' AND {_ENTERED}", player_id)

    def _ids(self, where: str, *values: object) -> list[int]:
        query = f"SELECT id FROM tournaments WHERE {where}"
        return [id_ for (id_,) in self._db.execute(query, values)]

    def _penalties(self, tournament_id: int) -> tuple[Penalty, ...]:
        rows = self._db.execute(
            "SELECT id, player, round, amount, reason FROM penalties WHERE tournament_id = ?"
            " ORDER BY id",
            (tournament_id,),
        )
        return tuple(
            Penalty(id=id_, player=player, round=round_, amount=amount, reason=reason)
            for id_, player, round_, amount, reason in rows
        )
