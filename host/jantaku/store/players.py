"""The parlor's players. Everything else refers to one by id."""

import sqlite3
import unicodedata

from jantaku.language import folded
from jantaku.store.history import LATEST_CHANGE
from jantaku.store.rows import Player

_PLAYERS = "SELECT id, name, external_id FROM players"
_ERASED = "…"
_NAMED = "(instr(folded_name, ?) OR instr(folded_name, ?) OR instr(folded_name, ?))"
_GAMES = "SELECT DISTINCT game_id FROM seats WHERE player_id = :id"
_HIRAGANA, _KATAKANA = range(ord("ぁ"), ord("ゖ") + 1), range(ord("ァ"), ord("ヶ") + 1)
_SCRIPTS = (
    dict(zip(_KATAKANA, _HIRAGANA, strict=True)),
    dict(zip(_HIRAGANA, _KATAKANA, strict=True)),
)


def _spellings(name: str) -> list[str]:
    """As it is, in hiragana and in katakana."""
    plain = folded(name)
    return [plain, *(plain.translate(script) for script in _SCRIPTS)]


class Players:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, player_id: int) -> Player | None:
        return next(iter(self._select("id = ?", player_id)), None)

    def page(
        self, *, name: str = "", external_id: str | None = None, after: int = 0, limit: int
    ) -> list[Player]:
        where, values = f"id > ? AND {_NAMED}", [after, *_spellings(name)]
        if external_id is not None:
            where, values = f"{where} AND external_id = ?", [*values, external_id]
        return self._select(f"{where} ORDER BY id LIMIT ?", *values, limit)

    def find(self, typed: str, limit: int) -> list[Player]:
        """For staff: the holder of this external id, and then names with it, the shortest first."""
        ids = typed.strip(), unicodedata.normalize("NFKC", typed).strip()
        holders = self._select("external_id IN (?, ?)", *ids)
        order = "ORDER BY length(folded_name), id LIMIT ?"
        named = self._select(f"{_NAMED} {order}", *_spellings(typed), limit)
        return list(dict.fromkeys([*holders, *named]))

    def add(self, name: str, external_id: str | None) -> Player:
        (player_id,) = self._db.execute(
            "INSERT INTO players (name, folded_name, external_id) VALUES (?, ?, ?) RETURNING id",
            (name, folded(name), external_id),
        ).fetchone()
        return Player(id=player_id, name=name, external_id=external_id)

    def save(self, player: Player) -> None:
        """Their games show the change, so whoever asks what changed is given them again."""
        if player != self.get(player.id):
            self._mark_games(player, revised=False)
        self._db.execute(
            "UPDATE players SET name = ?, folded_name = ?, external_id = ? WHERE id = ?",
            (player.name, folded(player.name), player.external_id, player.id),
        )

    def erase(self, player: Player) -> None:
        """Their games stay, with a seat that is nobody's, and count as changed."""
        # Also those that somebody took over from them. Elsewhere, the name may be another's.
        taken_over = """SELECT game_id FROM trail WHERE instr(step, '"player":' || :id || ',')"""
        values = {"id": player.id, "name": player.name, "erased": _ERASED}
        self._db.execute(
            "UPDATE trail SET reason = replace(reason, :name, :erased)"
            f" WHERE game_id IN ({_GAMES} UNION {taken_over}) AND instr(reason, :name)",
            values,
        )
        self._mark_games(player, revised=True)
        self._db.execute("DELETE FROM players WHERE id = :id", values)

    def _mark_games(self, player: Player, *, revised: bool) -> None:
        self._db.execute(
            "UPDATE games SET revision = revision + :revised, change = numbered.change FROM ("
            f" SELECT game_id, {LATEST_CHANGE} + row_number() OVER () AS change"
            f" FROM ({_GAMES})) AS numbered WHERE id = numbered.game_id",
            {"id": player.id, "revised": revised},
        )

    def _select(self, where: str, *values: object) -> list[Player]:
        rows = self._db.execute(f"{_PLAYERS} WHERE {where}", values)
        return [Player(id=id_, name=name, external_id=external) for id_, name, external in rows]
