"""One table: its game, its walls and displays, its settings and its seats."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Response

from jantaku.api.access import STAFF, STAFF_OR_TECHNICIAN, VIEWER
from jantaku.api.fields import PathId, PathSide
from jantaku.api.problems import Problem
from jantaku.api.routes.looks import Look, look_at_table
from jantaku.api.routes.rules import list_rule_sets
from jantaku.api.site import Site
from jantaku.parlor import floor
from jantaku.parlor.declined import no_such
from jantaku.sheets.rule_card import rule_card
from jantaku.store.history import Search
from jantaku.store.rows import Occupant, Player
from jantaku.web import segments
from jantaku.web.drawing import Drawing, Place, drawing
from jantaku.web.game_sheet import game_sheet
from jantaku.web.visit import Visiting

MOST_CANDIDATES = 12
RECENT_GAMES = 60

router = APIRouter(prefix="/tables/{table_id}")


@router.get("", dependencies=[VIEWER])
async def table_page(visit: Visiting, table_id: PathId) -> Response:
    game = floor.find_table(visit.site.parlor, table_id).game
    sheet = game and game_sheet(visit, game.row)
    return visit.render("table.html", table=drawing(visit.site, table_id), game=sheet)


async def look_if_online(site: Site, table_id: int) -> Look | None:
    try:
        return await look_at_table(site, table_id)
    except Problem:
        return None


@router.get("/look", dependencies=[VIEWER])
async def look_page(visit: Visiting, table_id: PathId) -> Response:
    look = await look_if_online(visit.site, table_id)
    table = drawing(visit.site, table_id)
    return visit.render("look.html", table=table, look=look, segments=segments)


@router.get("/rules", dependencies=[VIEWER])
async def rules_page(visit: Visiting, table_id: PathId) -> Response:
    table = drawing(visit.site, table_id)
    return visit.render("rules.html", table=table, card=rule_card(table.rules, visit.language))


@router.get("/settings", dependencies=[STAFF_OR_TECHNICIAN])
async def settings_page(visit: Visiting, table_id: PathId) -> Response:
    site = visit.site
    table = drawing(site, table_id)
    start = table.view.use.starts_at or site.now()
    rule_sets = (await list_rule_sets(site)).items
    name, usable = table.rules.name, [each.name for each in rule_sets if not each.trouble]
    return visit.render(
        "settings.html",
        table=table,
        rule_sets=rule_sets,
        outdated=name in usable and site.rule_book.load(name) != table.rules,
        ends=[start + timedelta(hours=hours) for hours in range(1, 13)],
    )


@router.get("/qr", dependencies=[STAFF])
async def qr_page(visit: Visiting, table_id: PathId) -> Response:
    url = f"{visit.request.base_url}t/{floor.guest_key(visit.site.parlor, table_id)}"
    return visit.render("qr.html", table=drawing(visit.site, table_id), url=url)


def _place(table: Drawing, side: int) -> Place:
    for place in table.places:
        if place.side == side:
            return place
    raise no_such("席", "side", side + 1)


def _seating(table: Drawing) -> list[Occupant | None]:
    """Without the names, as the API takes it."""
    return [who and Occupant.model_validate(dict(who)) for who in table.view.seating]


@router.get("/seats/{side}", dependencies=[STAFF])
async def seat_dialog(visit: Visiting, table_id: PathId, side: PathSide) -> Response:
    table = drawing(visit.site, table_id)
    return visit.render(
        "seat.html", table=table, place=_place(table, side), seating=_seating(table)
    )


@router.get("/seats/{side}/candidates", dependencies=[STAFF])
async def seat_candidates(
    visit: Visiting,
    table_id: PathId,
    side: PathSide,
    name: Annotated[str, Query(max_length=100)] = "",
    staff: bool = False,
) -> Response:
    site, name = visit.site, name.strip()
    table = drawing(site, table_id)
    seated = {
        who.player: other.name
        for other in site.parlor.tables.values()
        for who in other.row.seating
        if who and who.player
    }
    found = site.store.players.find(name, MOST_CANDIDATES) if name else _recent(site, set(seated))
    return visit.render(
        "seat_candidates.html",
        table=table,
        place=_place(table, side),
        seating=_seating(table),
        players=found,
        seated=seated,
        name=name,
        staff=staff,
    )


def _recent(site: Site, seated: set[int]) -> list[Player]:
    games = site.store.history.page(Search(newest_first=True), after=None, limit=RECENT_GAMES)
    ids = dict.fromkeys(seat.player for game in games for seat in game.seats)
    waiting = [each for each in ids if each and each not in seated][:MOST_CANDIDATES]
    return [player for each in waiting if (player := site.store.players.get(each))]
