"""Who sits where, and whose each game is. Seating stays from one game to the next."""

from collections.abc import Iterable, Sequence

from jantaku.game.walls import SIDES
from jantaku.parlor import news
from jantaku.parlor.declined import conflict, stale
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
        before = table.row.seating
        set_seating(parlor, table, seating)
        if game := table.playing:
            occupants = tuple(
                _next_occupant(was, before[side], seating[side], players)
                for was, side in zip(game.row.occupants, game.row.sides, strict=True)
            )
            game.row = reseat(parlor, game.row, occupants, author)


def check_same_game(table: Table, game_id: int, *, in_play: bool) -> None:
    """Refuses once the game that was seen on the table has ended, or has gone back into play.

    The next game may begin meanwhile, since players do not wait for staff to type their names.
    """
    if (table.playing is not None and table.playing.row.id == game_id) != in_play:
        raise stale(
            "開いている間にゲームが終了したか、再開されました。最新の内容を確かめて、やり直してください。",
            "The game has ended or gone back into play meanwhile. Look at it again, and retry.",
        )


def playing_elsewhere(parlor: Parlor, table_id: int) -> dict[int, Table]:
    """Returns, by player, the other table at which each sits in a game."""
    others = (table for table in parlor.tables.values() if table.playing and table.id != table_id)
    return {player: table for table in others for player in _players(table.row.seating)}


def check_not_playing_elsewhere(parlor: Parlor, table_id: int, seating: Seating) -> None:
    busy = playing_elsewhere(parlor, table_id)
    for player in _players(seating):
        if table := busy.get(player):
            name = find_player(parlor, player).name
            raise conflict(
                f"{name}さんは、卓「{table.name}」で対局中です。先にその卓で退席にしてください。",
                f"{name} is playing at table {table.name}. Let them leave that seat first.",
            )


def set_seating(parlor: Parlor, table: Table, seating: Seating) -> None:
    """Stores the seating. A last-game flag goes with whoever raised it, and to nobody else."""
    memory = table.memory
    came_from = [_former_side(table, seating, side) for side in range(SIDES)]
    memory.leaving = [None if side is None else memory.leaving[side] for side in came_from]
    memory.leaving_played = [side is not None and memory.leaving_played[side] for side in came_from]
    if seating != table.row.seating:
        table.revise(table.row._replace(seating=seating), parlor.clock.now())


def set_leaving(parlor: Parlor, table_id: int, side: int, leaving: Leaving | None) -> None:
    """As the side's last-game key does, for a player who tells the staff instead."""
    with parlor.changing(table_id) as table:
        _check_sides(table, [side])
        table.set_leaving(side, leaving)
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


def _is_same(was: Occupant | None, now: Occupant | None) -> bool:
    """Returns whether a seat looks unchanged, apart from a stand-in."""
    if was is None or now is None:
        return was is now
    return (was.player, was.staff) == (now.player, now.staff)


def _is_named(was: Occupant, now: Occupant) -> bool:
    """Returns whether `now` may be `was`, who perhaps had no name yet."""
    return was.player in (None, now.player) and was.staff == now.staff


def _former_side(table: Table, seating: Seating, side: int) -> int | None:
    """Returns where whoever is now at this side sat before, or None for somebody new."""
    before, now, game = table.row.seating, seating[side], table.playing
    changed = [each for each in range(SIDES) if not _is_same(before[each], seating[each])]
    if side not in changed:
        return side
    if now is None:
        return None
    moved = (each for each in changed if _is_same(before[each], now))
    if (former := next(moved, None)) is not None:
        return former
    if game is None or ((was := before[side]) and was.player):
        return None
    return side if _is_named(game.row.occupants[game.row.sides.index(side)], now) else None


def _next_occupant(
    owner: Occupant, before: Occupant | None, now: Occupant | None, seated: set[int]
) -> Occupant:
    """Returns whose game a seat's is. It stays with somebody who left, until another takes over."""
    if owner.player in seated and not (now and now.player):
        # They have changed sides.
        owner = Occupant()
    if now is None:
        return owner
    if _is_same(before, now) or (now.stand_in and _is_same(now, Occupant())):
        return owner.model_copy(update={"stand_in": owner.stand_in or now.stand_in})
    stood_in = now.stand_in or (_is_named(owner, now) and owner.stand_in)
    return now.model_copy(update={"stand_in": stood_in})
