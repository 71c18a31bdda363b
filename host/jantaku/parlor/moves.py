"""Moves a game in play to another table."""

from jantaku.game.walls import SIDES
from jantaku.parlor import news, seating
from jantaku.parlor.declined import conflict
from jantaku.parlor.floor import find_floor_table
from jantaku.parlor.games import check_ready, game_in_play, sides_by_seat
from jantaku.parlor.parlor import Parlor
from jantaku.store.rows import GameRow, Use, UseKind
from jantaku.store.trail import Action, Author, Step


def move(
    parlor: Parlor, row: GameRow, table_id: int, first_dealer: int | None, author: Author
) -> None:
    """Moves the game with its players, let and debts. Whoever sat at the other table is unseated.

    That table plays this one game under the game's rules, and then has its own again.
    """
    game_in_play(parlor, row)
    check_ready(find_floor_table(parlor, table_id))
    now = parlor.clock.now()
    with parlor.changing(row.table_id) as source, parlor.changing(table_id) as target:
        let, own_rules = source.let, target.next_rules
        went_ahead = {who.player for who in target.row.seating if who and who.player}
        target.release()
        if target.rules != row.rules:
            target.configure(row.rules, target.row.setup, now)
        same_sides = first_dealer is None and target.seated == source.seated
        sides = sides_by_seat(target, row.sides[0] if same_sides else first_dealer)
        arrived = source.hand_over(target, sides, now)
        if arrived.finished:
            raise conflict(
                "いま支払われている局でゲームが終わります。移動せず、その局の結果を入力してください。",
                "The hand that is being paid ends the game. Enter its result instead of moving.",
            )
        target.keep_own_rules(own_rules if own_rules != row.rules else None)
        movers = [
            who if who.player in went_ahead else source.row.seating[side]
            for who, side in zip(row.occupants, row.sides, strict=True)
        ]
        flags = [source.memory.leaving[side] for side in row.sides]
        seating.set_seating(parlor, target, tuple(arrived.by_side(movers, None)))
        seating.set_seating(parlor, source, (None,) * SIDES)
        for side, flag in enumerate(arrived.by_side(flags, None)):
            target.set_leaving(side, flag)
            source.set_leaving(side, None)
        if let:
            target.set_use(let, now)
            if source.row.use.kind is UseKind.LET:
                source.set_use(Use(), now)
        target.memory.deadline, source.memory.deadline = source.memory.deadline, None
        revision = arrived.row.revision
        step = Step(at=now, action=Action.MOVED, revision=revision, table_before=source.id)
        parlor.store.trail.add(row.id, step, author)
        target.announce(
            news.GameMoved(at=now, table=table_id, game=row.id, table_before=source.id, sides=sides)
        )
