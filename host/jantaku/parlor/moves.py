"""Moves a game in play to another table."""

from jantaku.game.walls import SIDES
from jantaku.parlor import news, seating
from jantaku.parlor.floor import configure, find_table
from jantaku.parlor.games import check_ready, game_in_play, sides_by_seat
from jantaku.parlor.parlor import Parlor
from jantaku.store.rows import GameRow
from jantaku.store.trail import Action, Author, Step


def move(
    parlor: Parlor, row: GameRow, table_id: int, first_dealer: int | None, author: Author
) -> None:
    """The other table takes the game's rules and its players, in place of any who sat there."""
    game, store, now = game_in_play(parlor, row), parlor.store, parlor.clock.now()
    check_ready(find_table(parlor, table_id))
    with parlor.changing(row.table_id) as source, parlor.changing(table_id) as target:
        game.keeper.confirm()
        source.save(now)
        game_in_play(parlor, row)
        source.release()
        target.release()
        if target.rules != row.rules:
            configure(parlor, table_id, row.rules, target.row.setup)
        same_sides = first_dealer is None and target.seated == source.seated
        sides = sides_by_seat(target, row.sides[0] if same_sides else first_dealer)
        moved = store.save_game(game.row._replace(table_id=table_id, sides=sides))
        arrived = target.take_game(moved, game.keeper.seen.now_s, game.keeper.seen.stakes)
        went_ahead = {who.player for who in target.row.seating if who and who.player}
        movers = [
            who if who.player in went_ahead else source.row.seating[side]
            for who, side in zip(row.occupants, row.sides, strict=True)
        ]
        seating.set_seating(parlor, target, tuple(arrived.by_side(movers, None)))
        flags = [source.memory.leaving[side] for side in row.sides]
        target.memory.leaving = arrived.by_side(flags, None)
        seating.set_seating(parlor, source, (None,) * SIDES)
        source.memory.leaving = [None] * SIDES
        target.memory.deadline, source.memory.deadline = source.memory.deadline, None
        step = Step(at=now, action=Action.MOVED, revision=moved.revision, table_before=source.id)
        store.trail.add(row.id, step, author)
        target.announce(
            news.GameMoved(at=now, table=table_id, game=row.id, table_before=source.id, sides=sides)
        )
