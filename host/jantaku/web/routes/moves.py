"""Shows the dialog in which staff move a game to another table."""

from fastapi import APIRouter, Response

from jantaku.api.access import STAFF
from jantaku.api.fields import PathId
from jantaku.parlor.games import find_game
from jantaku.web.drawing import drawings
from jantaku.web.visit import Visiting

router = APIRouter(prefix="/games")


@router.get("/{game_id}/move", dependencies=[STAFF])
async def move_dialog(visit: Visiting, game_id: PathId) -> Response:
    ready = [each for each in drawings(visit.site) if each.ready]
    return visit.render("move.html", row=find_game(visit.site.parlor, game_id), tables=ready)
