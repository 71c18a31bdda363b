"""Players, and where they sit."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from jantaku.api.access import ADMIN, STAFF, VIEWER
from jantaku.api.fields import Body, Id, Name, OccupantChange, Page, Paged, PathId, PathSide
from jantaku.api.site import Here
from jantaku.api.views import Table, table_view
from jantaku.api.writing import Write
from jantaku.parlor import seating
from jantaku.parlor.declined import check_revision
from jantaku.parlor.floor import find_table
from jantaku.store.rows import Leaving, Player

router = APIRouter(tags=["players"])


class NewPlayer(Body):
    name: Name
    external_id: Name | None = None


class PlayerChange(Body):
    """What is left out stays as it is."""

    name: Name | None = None
    external_id: Name | None = None
    """Null takes it away."""


class SeatingChange(Body):
    revision: Id | None = None
    """If given, it must be the table's."""
    seating: Annotated[tuple[OccupantChange | None, ...], Field(min_length=4, max_length=4)]
    """By side. Null where nobody sits."""


class LeavingChange(Body):
    leaving: Leaving | None


@router.get("/players", dependencies=[VIEWER])
async def list_players(
    site: Here,
    paging: Paged,
    name: Annotated[str, Query(max_length=100, description="A part of the name.")] = "",
    external_id: Annotated[str | None, Query(max_length=100)] = None,
) -> Page[Player]:
    found = site.store.players.page(
        name=name, external_id=external_id, after=paging.after or 0, limit=paging.fetch
    )
    return paging.page(found, lambda player: player.id)


@router.post("/players", status_code=201, dependencies=[STAFF])
async def add_player(site: Here, write: Write, new: NewPlayer) -> Player:
    player_id = write.once(
        lambda: seating.save_player(site.parlor, None, new.name, new.external_id)
    )
    return seating.find_player(site.parlor, player_id)


@router.get("/players/{player_id}", dependencies=[VIEWER])
async def get_player(site: Here, player_id: PathId) -> Player:
    return seating.find_player(site.parlor, player_id)


@router.patch("/players/{player_id}", dependencies=[STAFF])
async def change_player(
    site: Here, write: Write, player_id: PathId, change: PlayerChange
) -> Player:
    """Their past games show the change too."""

    def act() -> int:
        player = seating.find_player(site.parlor, player_id)
        source = change if "external_id" in change.model_fields_set else player
        name = change.name or player.name
        return seating.save_player(site.parlor, player_id, name, source.external_id)

    return seating.find_player(site.parlor, write.once(act))


@router.delete("/players/{player_id}", status_code=204, dependencies=[ADMIN])
async def erase_player(site: Here, write: Write, player_id: PathId) -> None:
    """Erases their name and external id for good. Their games stay, without a name."""

    def act() -> int:
        seating.erase_player(site.parlor, player_id)
        return player_id

    write.once(act)
    site.store.scrub()


@router.put("/tables/{table_id}/seating", dependencies=[STAFF])
async def set_seating(site: Here, write: Write, table_id: PathId, change: SeatingChange) -> Table:
    """It holds for the game in play, and for those that follow."""

    def act() -> int:
        check_revision(find_table(site.parlor, table_id).row.revision, change.revision)
        occupants = tuple(each.stored if each else None for each in change.seating)
        seating.seat(site.parlor, table_id, occupants, write.author())
        return table_id

    return table_view(site, write.once(act))


@router.put("/tables/{table_id}/leaving/{side}", dependencies=[STAFF])
async def set_leaving(
    site: Here, write: Write, table_id: PathId, side: PathSide, change: LeavingChange
) -> Table:
    """Raises or lowers a side's last-game flag, and its lamp."""

    def act() -> int:
        seating.set_leaving(site.parlor, find_table(site.parlor, table_id).id, side, change.leaving)
        return table_id

    return table_view(site, write.once(act))
