"""Who sits where, and whose each game is. Seating stays from one game to the next."""

from collections.abc import Iterable, Sequence

from jantaku.game.walls import SIDES
from jantaku.parlor import news
from jantaku.parlor.declined import conflict
from jantaku.parlor.parlor import Parlor
from jantaku.parlor.players import find_player
from jantaku.parlor.table import Table
from jantaku.store.rows import GameRow, Leaving, Occupant, Seating
from jantaku.store.trail import Action, Author, Step


def seat(parlor: Parlor, table_id: int, seating: Seating, author: Author) -> None:
    """Somebody new at a side takes over its game. A player leaves any other table."""
    with parlor.changing(table_id) as table:
        _check_sides(table, (side for side, who in enumerate(seating) if who))
        players = check_players(parlor, seating)
        for other in parlor.tables.values():
            if other is not table and players.intersection(_players(other.row.seating)):
                left = [None if w and w.player in players else w for w in other.row.seating]
                with parlor.changing(other.id):
                    set_seating(parlor, other, tuple(left))
        set_seating(parlor, table, seating)
        if game := table.playing:
            occupants = tuple(
                _next_occupant(was, seating[side], players)
                for was, side in zip(game.row.occupants, game.row.sides, strict=True)
            )
            game.row = reseat(parlor, game.row, occupants, author)


def set_seating(parlor: Parlor, table: Table, seating: Seating) -> None:
    """A last-game flag goes with whoever raised it."""
    for side, was, now in zip(range(SIDES), table.row.seating, seating, strict=True):
        if was and (now is None or was.player not in (None, now.player) or was.staff != now.staff):
            table.memory.leaving[side] = None
    if seating != table.row.seating:
        table.revise(table.row._replace(seating=seating), parlor.clock.now())


def set_leaving(parlor: Parlor, table_id: int, side: int, leaving: Leaving | None) -> None:
    """As the side's last-game key does, for a player who tells the staff instead."""
    with parlor.changing(table_id) as table:
        _check_sides(table, [side])
        table.memory.leaving[side] = leaving
        table.announce(news.TableChanged(at=parlor.clock.now(), table=table_id))


def reseat(
    parlor: Parlor, row: GameRow, occupants: tuple[Occupant, ...], author: Author
) -> GameRow:
    if occupants == row.occupants:
        return row
    store, now = parlor.store, parlor.clock.now()
    saved = store.save_game(row._replace(occupants=occupants))
    step = Step(at=now, action=Action.RESEATED, revision=saved.revision, seats_before=row.occupants)
    store.trail.add(row.id, step, author)
    news.announce(store, news.GameChanged(at=now, table=row.table_id, game=row.id))
    return saved


def check_players(parlor: Parlor, occupants: Sequence[Occupant | None]) -> set[int]:
    players = [find_player(parlor, player_id).id for player_id in _players(occupants)]
    if len(set(players)) < len(players):
        raise conflict("同じ人が2つの席にいます。", "One player cannot have two seats.")
    return set(players)


def _check_sides(table: Table, sides: Iterable[int]) -> None:
    if not set(sides) <= set(table.seated):
        raise conflict(
            "三人打ちで空けている席には座れません。", "Nobody can sit at the empty side."
        )


def _players(occupants: Iterable[Occupant | None]) -> list[int]:
    return [who.player for who in occupants if who and who.player]


def _next_occupant(was: Occupant, now: Occupant | None, seated: set[int]) -> Occupant:
    """The game stays with somebody who has left, unless they only changed sides."""
    if now is None:
        return Occupant() if was.player in seated else was
    same = was.player in (None, now.player) and was.staff == now.staff
    return now.model_copy(update={"stand_in": now.stand_in or (same and was.stand_in)})
