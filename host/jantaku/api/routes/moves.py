"""Moves a game to another table."""

from fastapi import APIRouter

from jantaku.api.access import STAFF
from jantaku.api.fields import Id, PathId, SideNumber
from jantaku.api.routes.games import GameChange, Preview, change_game
from jantaku.api.site import Here
from jantaku.api.views import Game
from jantaku.api.writing import Write
from jantaku.parlor import moves
from jantaku.store.rows import GameRow
from jantaku.store.trail import Author

router = APIRouter(prefix="/games", tags=["games"], dependencies=[STAFF])


class Move(GameChange):
    table: Id
    first_dealer: SideNumber | None = None
    """The side of seat 0 there. Without it, everybody keeps their side if they can."""


@router.post("/{game_id}/move")
async def move_game(
    site: Here, write: Write, game_id: PathId, move: Move, preview: Preview = False
) -> Game:
    """The other table takes its rules and players, and shows which sticks to move."""

    def do(row: GameRow, author: Author) -> None:
        moves.move(site.parlor, row, move.table, move.first_dealer, author)

    return change_game(write, game_id, move, preview, do)
