"""What staff do to games: start them, enter and correct hands, and void them."""

from collections.abc import Sequence

from jantaku.game.events import Abort, Chombo, Draw, Event, Sticks, Win
from jantaku.game.record import Start
from jantaku.game.scorekeeper.keeper import Scorekeeper
from jantaku.game.scorekeeper.ledger import Ledger
from jantaku.game.scorekeeper.trays import minus, plus
from jantaku.game.state import Status
from jantaku.parlor import news, seating
from jantaku.parlor.bookings import save_events
from jantaku.parlor.corrections import corrected
from jantaku.parlor.declined import conflict, no_such
from jantaku.parlor.floor import check_idle, find_table
from jantaku.parlor.parlor import Parlor
from jantaku.parlor.table import Game, Table
from jantaku.parlor.tournament_games import warn_of_other_seating
from jantaku.store.rows import GameRow, GameStatus, Occupant, UseKind
from jantaku.store.trail import Action, Author, Step


def find_game(parlor: Parlor, game_id: int) -> GameRow:
    if row := parlor.store.game(game_id):
        return row
    raise no_such("ゲーム", "game", game_id)


def on_its_table(parlor: Parlor, row: GameRow) -> Game | None:
    game = parlor.tables[row.table_id].game
    return game if game and game.row.id == row.id else None


def start(
    parlor: Parlor, table_id: int, first_dealer: int | None, start: Start, author: Author
) -> int:
    """`first_dealer` is a side. Returns the game's id."""
    check_ready(find_table(parlor, table_id))
    now = parlor.clock.now()
    with parlor.changing(table_id) as table:
        row = table.start_game(sides_by_seat(table, first_dealer)[0], start, now).row
        step = Step(at=now, action=Action.STARTED, revision=row.revision)
        parlor.store.trail.add(row.id, step, author)
    return row.id


def enter(parlor: Parlor, row: GameRow, event: Event, author: Author) -> None:
    """As if it were keyed in. A hand's result takes the place of one that is provisional."""
    keeper, now = game_in_play(parlor, row).keeper, parlor.clock.now()
    with parlor.changing(row.table_id) as table:
        if not isinstance(event, Win | Draw | Abort | Chombo | Sticks):
            keeper.confirm()
            table.save(now)
        if not table.has_controller:
            keeper.at(round((now - row.started_at).total_seconds(), 1))
        keeper.enter(event)
        if not table.has_controller:
            keeper.confirm()
        table.save(now, author)


def correct(
    parlor: Parlor,
    row: GameRow,
    hand: int,
    events: Sequence[Event],
    author: Author,
    *,
    drop_later_hands: bool = False,
) -> None:
    """A game that has left its table, and is left unfinished, counts as abandoned."""
    _check_not_void(row)
    old, now = Ledger(row.rules, row.start, row.events), parlor.clock.now()
    new = corrected(old, row.start, hand, events, drop_later_hands=drop_later_hands)
    if new.events == old.events:
        return
    in_play = row.status is GameStatus.PLAYING and hand == len(old.states[-1].hands)
    if in_play and len(new.states[-1].hands) > hand:
        # Only an entry books the riichi that lie on the table with it.
        raise conflict(
            "進行中の局の結果は、修正ではなく入力してください。",
            "Enter the result of the hand in play as an event, not as a correction.",
        )
    with parlor.changing(row.table_id) as table:
        if game := on_its_table(parlor, row):
            _allow_for(game.keeper, new, asks=table.has_controller)
            game.keeper = Scorekeeper(row.rules, row.start, new.events, game.keeper.seen)
            table.save(now, author)
        else:
            status = GameStatus.ABANDONED
            save_events(parlor.store, row, new.events, new.states, now, author, unfinished=status)
        warn_of_other_seating(parlor.store, table, row, now)


def set_players(
    parlor: Parlor, row: GameRow, occupants: tuple[Occupant, ...], author: Author
) -> None:
    if row.status is GameStatus.PLAYING:
        raise conflict(
            "対局中のゲームは、卓の席を変更してください。",
            "The game is in play. Change its table's seating instead.",
        )
    if len(occupants) != len(row.sides):
        count = len(row.sides)
        raise conflict(f"このゲームの席は{count}つです。", f"This game has {count} seats.")
    seating.check_players(parlor, occupants)
    with parlor.changing(row.table_id) as table:
        saved = seating.reseat(parlor, row, occupants, author)
        warn_of_other_seating(parlor.store, table, saved, parlor.clock.now())
        if game := on_its_table(parlor, row):
            game.row = saved


def void(parlor: Parlor, row: GameRow, author: Author) -> None:
    _check_not_void(row)
    store, now = parlor.store, parlor.clock.now()
    with parlor.changing(row.table_id) as table:
        if on_its_table(parlor, row):
            table.release()
        row = store.save_game(row._replace(status=GameStatus.VOID, ended_at=row.ended_at or now))
        store.trail.add(row.id, Step(at=now, action=Action.VOIDED, revision=row.revision), author)
        table.announce(news.GameVoided(at=now, table=table.id, game=row.id))


def _allow_for(keeper: Scorekeeper, new: Ledger, *, asks: bool) -> None:
    """Makes the displays ask for the sticks that a correction moves."""
    seen = keeper.seen
    before, after = keeper.state, new.states[-1]
    was_over, over = (state.status is Status.FINISHED for state in (before, after))
    seen.forget_doubts()
    seen.undone_trays = seen.ending_trays = None
    seen.stakes = [stake for stake in seen.stakes if not (over or after.riichi[stake.seat])]
    if asks and not (was_over and over):
        seen.owed = plus(seen.owed, minus(before.paid_scores, after.paid_scores))
        seen.settling = seen.settling or was_over or over or seen.trays is None
        seen.wrong = False


def game_in_play(parlor: Parlor, row: GameRow) -> Game:
    if (game := on_its_table(parlor, row)) and not game.finished:
        return game
    raise conflict(
        "このゲームは対局中ではありません。局の修正を使ってください。",
        "The game is not in play. A correction can still change its hands.",
    )


def _check_not_void(row: GameRow) -> None:
    if row.status is GameStatus.VOID:
        raise conflict("このゲームは無効になっています。", "The game is void.")


def check_ready(table: Table) -> None:
    check_idle(table)
    if table.row.use.kind is UseKind.OUT_OF_SERVICE:
        raise conflict(
            f"卓「{table.name}」は使用停止中です。", f"Table {table.name} is out of service."
        )
    if table.row.setup.plain:
        raise conflict(
            f"卓「{table.name}」は、ゲームを記録しない設定です。",
            f"Table {table.name} runs plain, and keeps no game.",
        )


def sides_by_seat(table: Table, first_dealer: int | None) -> tuple[int, ...]:
    """The side of each seat."""
    seated = table.seated
    if first_dealer is not None and first_dealer not in seated:
        raise conflict("空席を起家にはできません。", "The empty side cannot deal.")
    return seated if first_dealer is None else table.sides_from(first_dealer)
