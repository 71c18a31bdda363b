"""A tournament's pages: the organiser's, the projector's, the printer's and the players'."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from jantaku.api.access import STAFF, VIEWER, opened_by
from jantaku.api.fields import PathId, QueryId
from jantaku.api.problems import Problem
from jantaku.api.routes.tournaments import Number
from jantaku.api.tournament_view import names_in, tournament_view, view_of
from jantaku.parlor.declined import no_such
from jantaku.parlor.tournament_formats import presets
from jantaku.parlor.tournament_games import find_tournament, typed_scores
from jantaku.tournament.seating import earned_groups
from jantaku.web.visit import Visit, Visiting

router = APIRouter()

_LISTED = 30


def _page(visit: Visit, template: str, tournament_id: int, **values: object) -> Response:
    site = visit.site
    progress = find_tournament(site.store, tournament_id)
    view = view_of(site, progress)
    return visit.render(
        f"tournament/{template}.html",
        package="jantaku.web",
        status=200,
        view=view,
        tournament=progress.tournament,
        games=progress.games,
        names=names_in(site, progress),
        latest=view.rounds[-1] if view.rounds else None,
        path=f"/tournaments/{tournament_id}",
        seats_url=f"{visit.request.base_url}seats/{site.store.tournaments.guest_keys()[view.id]}",
        **values,
    )


@router.get("/tournaments", dependencies=[VIEWER])
async def tournaments_page(visit: Visiting) -> Response:
    ids = visit.site.store.tournaments.latest_ids(_LISTED)
    views = [tournament_view(visit.site, each) for each in ids]
    return visit.render("tournament/list.html", views=views, presets=presets())


@router.get("/tournaments/{tournament_id}", dependencies=[VIEWER])
async def organiser_page(visit: Visiting, tournament_id: PathId) -> Response:
    return _page(visit, "organiser", tournament_id)


@router.get("/tournaments/{tournament_id}/projector", dependencies=[VIEWER])
async def projector_page(visit: Visiting, tournament_id: PathId) -> Response:
    return _page(visit, "projector", tournament_id)


@router.get("/tournaments/{tournament_id}/print", dependencies=[VIEWER])
async def print_page(visit: Visiting, tournament_id: PathId) -> Response:
    return _page(visit, "print", tournament_id)


@router.get("/tournaments/{tournament_id}/settings", dependencies=[STAFF])
async def settings_dialog(visit: Visiting, tournament_id: PathId) -> Response:
    return _page(visit, "settings", tournament_id)


@router.get("/tournaments/{tournament_id}/tiles", dependencies=[STAFF])
async def tiles_dialog(visit: Visiting, tournament_id: PathId) -> Response:
    _, tournament, _, results = find_tournament(visit.site.store, tournament_id)
    last = len(tournament.rounds) - 1
    earned = last > 0 and all(results[last - 1]) and earned_groups(tournament, results, last)
    return _page(visit, "tiles", tournament_id, earned=earned)


@router.get("/tournaments/{tournament_id}/entrants/{player_id}", dependencies=[STAFF])
async def entrant_dialog(visit: Visiting, tournament_id: PathId, player_id: PathId) -> Response:
    for entrant in tournament_view(visit.site, tournament_id).entrants:
        if entrant.player == player_id:
            return _page(visit, "entrant", tournament_id, entrant=entrant)
    raise no_such("参加者", "entrant", player_id)


@router.get("/tournaments/{tournament_id}/scores/{round_}/{table}", dependencies=[STAFF])
async def scores_dialog(
    visit: Visiting, tournament_id: PathId, round_: Number, table: Number
) -> Response:
    progress = find_tournament(visit.site.store, tournament_id)
    rounds = progress.tournament.rounds
    if round_ > len(rounds) or table > len(rounds[round_ - 1].matches):
        raise no_such("卓", "round and table", f"{round_}-{table}")
    match, game = rounds[round_ - 1].matches[table - 1], progress.games[round_ - 1][table - 1]
    typed = typed_scores(match, game)
    return _page(
        visit, "scores", tournament_id, round_number=round_, table_number=table, typed=typed
    )


@router.get("/seats/{key}")
async def seats_page(
    visit: Visiting, key: Annotated[str, Path(max_length=100)], player: QueryId = None
) -> Response:
    """What the QR code opens. It needs no token, and shows this tournament alone."""
    keys = visit.site.store.tournaments.guest_keys()
    if tournament_id := opened_by(visit.site, visit.request, key, keys):
        return _page(visit, "seats", tournament_id, me=player)
    raise Problem(
        404,
        "not_found",
        "このQRコードは使えません。主催者にお知らせください。",
        "This QR code does not work. Please tell the organiser.",
    )
