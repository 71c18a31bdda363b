"""Tournaments, from entry to prizes. Each write answers with the whole tournament."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Annotated, Any, Self

from fastapi import APIRouter, Path, Query, Request
from pydantic import Field, StrictBool, model_validator

from jantaku.api.access import STAFF, VIEWER
from jantaku.api.fields import MAX_ID, Body, Id, Page, Paged, PathId, Reason
from jantaku.api.problems import invalid_request, rules_trouble
from jantaku.api.site import Here
from jantaku.api.tournament_view import TournamentView, names_in, tournament_view
from jantaku.api.writing import Write, Writer
from jantaku.parlor import tournament_scores, tournaments
from jantaku.parlor.tournament_formats import presets
from jantaku.parlor.tournament_games import Progress, find_tournament
from jantaku.rules.problems import RulesError
from jantaku.rules.section import Score, SignedScore
from jantaku.tournament import entrants, seating
from jantaku.tournament.entries import Encoding, EntryError, read_names
from jantaku.tournament.format import MAX_PLAYERS, CutOff, TimeOfDay
from jantaku.tournament.loader import SOURCE, read_format
from jantaku.tournament.state import Penalty, Tournament, Typed

router = APIRouter(prefix="/tournaments", tags=["tournaments"])

Number = Annotated[int, Path(ge=1, le=MAX_PLAYERS, description="From 1.")]


def _file(example: str) -> dict[str, Any]:
    content = {"text/plain": {"schema": {"type": "string"}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


class TournamentChange(Body):
    """What is left out stays as it is. It holds from the next round that starts."""

    tables: Annotated[tuple[Id | None, ...], Field(max_length=MAX_PLAYERS)] | None = None
    """The parlor's table for each table of a round. Where there is none, scores are typed in."""
    cut_off: CutOff | None = None
    """When a round's time is up, its games end with `this` hand, or with the `next`."""
    starts: TimeOfDay | None = None
    """Where the timetable begins."""


class EntrantChange(Body):
    """What is left out stays as it is."""

    withdrawn: StrictBool | None = None
    """From the next round on. Before round 1, it takes them off the list."""
    vote: Id | None = None
    """The finalist whom they expect to win. Null takes the vote back."""


class NewPenalty(Body):
    player: Id
    amount: SignedScore
    """Added to their total, so a penalty is below 0. The opposite amount takes one back."""
    reason: Reason
    round: Annotated[int, Field(strict=True, ge=1)] | None = None
    """Without it, the last that has started."""


class NewDraw(Body):
    """With neither, the daemon picks a seed."""

    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_ID)] | None = None
    seats: tuple[tuple[Id | None, ...], ...] | None = None
    """As real tiles drew them: each table's players, East first. Null is a substitute."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.seed is not None and self.seats is not None:
            raise ValueError("give a seed or the seats, not both")
        return self


class TypedScores(Body):
    scores: Annotated[tuple[SignedScore, ...], Field(max_length=4)] | None
    """East first. Null takes them back, and voids their game."""
    deposits: Score = 0
    """Left on the table at the end."""


def _change(
    write: Writer, tournament_id: int, change: Callable[[Progress], Tournament]
) -> TournamentView:
    site = write.site

    def act() -> int:
        changed = change(find_tournament(site.store, tournament_id))
        tournaments.save(site.parlor, tournament_id, changed)
        return tournament_id

    return tournament_view(site, write.once(act))


@router.get("", dependencies=[VIEWER])
async def list_tournaments(site: Here, paging: Paged) -> Page[TournamentView]:
    """Oldest first."""
    page = paging.page(site.store.tournaments.ids(after=paging.after or 0, limit=paging.fetch), int)
    views = []
    for tournament_id in page.items:
        views.append(tournament_view(site, tournament_id))
        await asyncio.sleep(0)
    return Page(items=views, next=page.next)


@router.post(
    "", status_code=201, dependencies=[STAFF], openapi_extra=_file('extends = "tohoku-cup"')
)
async def add_tournament(site: Here, write: Write, request: Request) -> TournamentView:
    """The body is the organiser's file, in TOML."""
    file = await request.body()

    def act() -> int:
        format_ = read_format(file, presets())
        return tournaments.create(site.parlor, format_, site.rule_book.load(format_.rules))

    try:
        return tournament_view(site, write.once(act))
    except RulesError as error:
        if error.source != SOURCE:
            raise
        ja, en = rules_trouble(error)
        raise invalid_request(f"大会ファイル: {ja}", f"Tournament file: {en}") from None


@router.get("/{tournament_id}", dependencies=[VIEWER])
async def get_tournament(site: Here, tournament_id: PathId) -> TournamentView:
    return tournament_view(site, tournament_id)


@router.patch("/{tournament_id}", dependencies=[STAFF])
async def change_tournament(
    site: Here, write: Write, tournament_id: PathId, change: TournamentChange
) -> TournamentView:
    def do(progress: Progress) -> Tournament:
        tournament = progress.tournament
        if change.tables is not None:
            tournament = tournaments.use_tables(site.parlor, tournament, change.tables)
        settings = change.model_dump(include={"cut_off", "starts"}, exclude_none=True)
        return tournament.but(format=tournament.format.model_copy(update=settings))

    return _change(write, tournament_id, do)


@router.post("/{tournament_id}/entrants", dependencies=[STAFF], openapi_extra=_file("Name\nA\nB"))
async def add_entrants(
    write: Write,
    request: Request,
    tournament_id: PathId,
    encoding: Encoding = "utf-8",
    column: Annotated[
        str | None, Query(max_length=100, description="The header over the names, if unusual.")
    ] = None,
) -> TournamentView:
    """The body has a name on each line, or is CSV. All enter, or none. Those past the cap wait."""
    site, file = write.site, await request.body()

    def do(progress: Progress) -> Tournament:
        names = read_names(file, encoding, column, names_in(site, progress).values())
        return tournaments.enter(site.parlor, progress.tournament, names)

    try:
        return _change(write, tournament_id, do)
    except EntryError as error:
        raise invalid_request(*error.words) from None


@router.patch("/{tournament_id}/entrants/{player_id}", dependencies=[STAFF])
async def change_entrant(
    write: Write, tournament_id: PathId, player_id: PathId, change: EntrantChange
) -> TournamentView:
    def do(progress: Progress) -> Tournament:
        tournament = progress.tournament
        if "vote" in change.model_fields_set:
            tournament = entrants.vote(tournament, player_id, change.vote)
        if change.withdrawn is not None:
            act = entrants.withdraw if change.withdrawn else entrants.reinstate
            tournament = act(tournament, player_id)
        return tournament

    return _change(write, tournament_id, do)


@router.post("/{tournament_id}/penalties", dependencies=[STAFF])
async def add_penalty(write: Write, tournament_id: PathId, new: NewPenalty) -> TournamentView:
    def do(progress: Progress) -> Tournament:
        round_ = (new.round or progress.tournament.started) - 1
        return entrants.penalise(progress.tournament, Penalty(**dict(new) | {"round": round_}))

    return _change(write, tournament_id, do)


@router.post("/{tournament_id}/draw", dependencies=[STAFF])
async def draw_round(write: Write, tournament_id: PathId, draw: NewDraw) -> TournamentView:
    """Seats the next round. Until that starts, it can be drawn again."""

    def do(progress: Progress) -> Tournament:
        if draw.seats is not None:
            return seating.enter_draw(progress.tournament, progress.results, draw.seats)
        seed = secrets.randbelow(seating.SEEDS) if draw.seed is None else draw.seed
        return seating.draw(progress.tournament, progress.results, seed)

    return _change(write, tournament_id, do)


@router.post("/{tournament_id}/start", dependencies=[STAFF])
async def start_round(site: Here, write: Write, tournament_id: PathId) -> TournamentView:
    """Starts the round that is drawn, on all of its tables or on none."""

    def do(progress: Progress) -> Tournament:
        return tournaments.start_round(site.parlor, progress, write.author())

    return _change(write, tournament_id, do)


@router.put(
    "/{tournament_id}/rounds/{round_number}/tables/{table_number}/scores", dependencies=[STAFF]
)
async def type_scores(
    write: Write,
    tournament_id: PathId,
    round_number: Number,
    table_number: Number,
    new: TypedScores,
) -> TournamentView:
    """For a table that kept no hands. They become a game. Sent again, it corrects them."""
    typed = None if new.scores is None else Typed(scores=new.scores, deposits=new.deposits)

    def do(progress: Progress) -> Tournament:
        return tournament_scores.type_scores(
            write.site.parlor, progress, round_number - 1, table_number - 1, typed, write.author()
        )

    return _change(write, tournament_id, do)
