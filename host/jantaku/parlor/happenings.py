"""What each journal entry does to its table."""

from datetime import datetime

from jantaku import faults
from jantaku.game.events import Chombo, Continue, Foul, RiichiKind, Stop
from jantaku.game.refusal import Refusal, not_allowed
from jantaku.game.state import Status
from jantaku.game.walls import SIDES
from jantaku.language import Words, side_name
from jantaku.parlor import crashes, openings, proposals, reseating, wear
from jantaku.parlor.forms import keyed_entry, refusal_number
from jantaku.parlor.news import NoticeKind, TableChanged
from jantaku.parlor.table import Game, Table
from jantaku.scorekeeper.observations import QUIET_S, REST_S
from jantaku.sheets.terms import joined
from jantaku.store.notices import DebtOutcome
from jantaku.store.rows import Leaving, Question
from jantaku_protocol import codec
from jantaku_protocol.codec import Button

_CALLED = Words("{side}がスタッフを呼んでいます。", "{side} is calling staff.")
_UNDONE = Words("{side}が直前の記録を取り消しました。", "{side} undid the last entry.")
_PENALISED = Words(
    "{side}の{what}が卓で入力されました。", "{what} by {side} was keyed in at the table."
)
_CHOMBO, _FOUL = Words("チョンボ", "A chombo"), Words("反則", "A foul")
_ACCEPTED = Words(
    "点棒をそのまま確定しました（{amounts}）。", "The trays were accepted as they are ({amounts})."
)
_TOTAL_OFF = Words(
    "点棒の合計が合わないまま（{amount:+,}）、次のゲームに進みます。",
    "The trays were accepted for the next game with their total off by {amount:+,}.",
)
_DEAD_TRAY = Words(
    "点箱が1つ反応しません。この卓はキー入力で続けています。",
    "A tray reads nothing. The table goes on with results keyed in.",
)
_OVER = Words("{side}が{amount:,}点多い", "{side} had {amount:,} too much")
_SHORT = Words("{side}が{amount:,}点少ない", "{side} was {amount:,} short")
_REFUSED = Words("卓での操作を受け付けませんでした：{cause}。", "An entry was refused: {cause}.")
# A stick that lies in its slot at power-on is entered again within this time.
_START_DS = 20
_NEXT_LEAVING = {None: Leaving.LAST_GAME, Leaving.LAST_GAME: Leaving.MAYBE_LAST_GAME}


def happen(table: Table, happening: codec.Message, at: datetime) -> None:
    """`table.memory` has the entry's time already."""
    if isinstance(happening, codec.Worn):
        for warning in wear.warnings(happening):
            table.tell_staff(NoticeKind.WEAR, warning, at)
        return
    memory = table.memory
    if not (isinstance(happening, codec.Rested) and happening.seconds < QUIET_S):
        memory.refusal = 0
    if game := table.game:
        if memory.began_ds is None:
            memory.began_ds = memory.clock_ds - round(10 * game.keeper.now_s)
        game.keeper.at((memory.clock_ds - memory.began_ds) / 10)
    try:
        _at_table(table, happening, at)
        if not table.row.setup.plain:
            _in_game(table, happening, at)
    except Refusal as refusal:
        memory.refusal = refusal_number(refusal)
        sides = table.game.row.sides if table.game else table.seated
        cause = refusal.naming([side_name(side) for side in sides]).words
        table.tell_staff(NoticeKind.REFUSED, _REFUSED.fill(cause=cause), at)
    renew_question(table)


def renew_question(table: Table) -> None:
    """Each new question gets a new id, so that a late answer to the last one does nothing."""
    memory, question = table.memory, None
    if game := table.game:
        keeper = game.keeper
        shown, doubts = keeper.shown, keeper.doubts
        place = len(keeper.events) + len(shown.events), hash(shown.state.scores) + doubts
        # A question dies with the state that it was about.
        if table.proposal:
            memory.confirming = memory.confirming if proposals.still_stands(table) else None
        elif memory.confirming and memory.question and memory.question[0] is memory.confirming[0]:
            memory.confirming = memory.confirming if memory.question[1:] == place else None
        if memory.confirming:
            question = (memory.confirming[0], *place)
        elif doubts:
            question = (Question.DOUBT, *place)
        elif shown.state.status is Status.DEALER_CHOICE and not keeper.worth_unknown:
            question = (Question.STOP, *place)
    if question and question != memory.question:
        memory.question_id = memory.question_id % 255 + 1
    memory.question = question


def _at_table(table: Table, happening: codec.Message, at: datetime) -> None:
    """What holds with or without a game."""
    memory = table.memory
    match happening:
        case codec.Booted():
            memory.fault = None
        case codec.Crashed():
            table.tell_staff(NoticeKind.RESTART, crashes.describe(happening), at)
            return
        case codec.Reseated(empty_side=empty_side):
            reseating.follow(table, empty_side, at)
            return
        case codec.FaultChanged(fault=fault):
            memory.fault = (fault.code, fault.side, fault.count) if fault.code else None
            if fault.code:
                table.tell_staff(NoticeKind.FAULT, faults.describe(fault), at)
        case codec.Pressed(button=Button.CALL, side=side):
            memory.calling[side] = not memory.calling[side]
            if memory.calling[side]:
                table.tell_staff(NoticeKind.STAFF_CALL, _CALLED.fill(side=side_name(side)), at)
        case codec.Pressed(button=Button.LAST_GAME, side=side):
            table.set_leaving(side, _NEXT_LEAVING.get(memory.leaving[side]))
        case codec.TrayChanged(side=side):
            if not table.row.setup.plain and memory.counts[side] != happening.counts:
                openings.open_if_play_began(table, at)
            memory.counts[side] = tuple(happening.counts)
            return
        case _:
            return
    table.announce(TableChanged(at=at, table=table.id))


def _in_game(table: Table, happening: codec.Message, at: datetime) -> None:
    memory = table.memory
    if getattr(happening, "side", table.seated[0]) not in table.seated:
        return
    if isinstance(happening, codec.Declared | codec.SlotChanged):
        openings.open_if_play_began(table, at)
    game = table.game
    match happening:
        case codec.TrayChanged() if game:
            game.keeper.trays_changed(table.trays(game.row.sides))
        case codec.Booted() if game:
            game.keeper.interrupted()
        case codec.ChipsClaimed(side=side, count=count):
            _on_table(table).keeper.claim_chips(_seat(table, side), count)
        case codec.SlotChanged(side=side, filled=filled):
            _slot(table, side, filled=filled)
        case codec.WallsRaised():
            memory.dealt = not table.playing
            if game:
                game.keeper.walls_raised()
        case codec.Rested(seconds=seconds):
            if game:
                game.keeper.rested(seconds)
            if seconds > REST_S and not proposals.is_fresh(table, at):
                memory.confirming = None
            if seconds >= QUIET_S:
                table.return_rules(at)
            memory.blind &= bool(table.playing) or table.has_empty_tray
            memory.ready = not table.playing and openings.at_starting_totals(table)
        case codec.RouletteStopped(side=side):
            openings.dealer_named(table, side, at, by_roulette=True)
        case codec.Declared(form=form):
            _declared(table, form, at)
        case codec.Pressed():
            _press(table, happening.side, happening.button, at)
        case codec.Answered() if memory.question and happening.question == memory.question_id:
            _answer(table, memory.question[0], happening.side, happening.choice == 1, at)


def _slot(table: Table, side: int, *, filled: bool) -> None:
    memory = table.memory
    lay_there = memory.slots[side] and memory.uptime_ds <= _START_DS
    memory.slots[side] = filled
    if filled and lay_there:
        return
    if game := table.game:
        game.keeper.slot_changed(_seat(table, side), filled=filled)
    if filled:
        _playing(table).keeper.check_riichi(_seat(table, side))


def _declared(table: Table, form: codec.Form, at: datetime) -> None:
    game = _on_table(table)
    event, hand = keyed_entry(game.keeper, game.row.sides, form)
    game.keeper.enter(event, hand)
    if isinstance(event, Chombo | Foul):
        what = _CHOMBO if isinstance(event, Chombo) else _FOUL
        words = _PENALISED.fill(side=side_name(game.row.sides[event.seat]), what=what)
        table.tell_staff(NoticeKind.FOUL, words, at)


def _press(table: Table, side: int, button: int, at: datetime) -> None:
    match button:
        case Button.DEALER:
            openings.dealer_named(table, side, at, by_roulette=False)
        case Button.OK:
            first, game = openings.next_first_dealer(table), table.game
            if game and game.finished and first is not None and openings.at_starting_totals(table):
                openings.open_game(table, first, at)
            elif game:
                game.keeper.confirm()
        case Button.OPEN_RIICHI:
            _playing(table).keeper.riichi_keyed(_seat(table, side), RiichiKind.OPEN)
        case Button.SERVICE_RIICHI:
            _playing(table).keeper.riichi_keyed(_seat(table, side), RiichiKind.SERVICE)
        case Button.HONBA if table.rules.honba.seat_wind_bonus:
            _playing(table).keeper.seat_wind_honba()
        case Button.UNDO:
            _on_table(table)
            table.memory.confirming = (Question.UNDO, side)
        case Button.ACCEPT if _tray_is_dead(table):
            table.memory.blind = True
            if game := table.game:
                game.keeper.trays_changed(None)
            table.tell_staff(NoticeKind.TRAYS_ACCEPTED, _DEAD_TRAY, at)
        case Button.ACCEPT if game := table.playing:
            amounts = _amounts(game, game.keeper.accept())
            table.close_debts(DebtOutcome.ACCEPTED)
            table.memory.missing = sum(game.keeper.debts.lost)
            table.tell_staff(NoticeKind.TRAYS_ACCEPTED, _ACCEPTED.fill(amounts=amounts), at)
        case Button.ACCEPT:
            table.memory.missing = lost = sum(openings.shortfalls(table).values())
            if lost:
                table.tell_staff(NoticeKind.TRAYS_ACCEPTED, _TOTAL_OFF.fill(amount=-lost), at)


def _tray_is_dead(table: Table) -> bool:
    """It reads nothing, and no other tray has its sticks."""
    pot = game.keeper.shown.state.deposits if (game := table.playing) else 0
    return table.has_empty_tray and sum(openings.shortfalls(table).values()) > pot


def _answer(table: Table, question: Question, side: int, yes: bool, at: datetime) -> None:
    keeper = _on_table(table).keeper
    table.memory.confirming = None
    match question:
        case Question.STOP:
            keeper.enter(Stop() if yes else Continue())
        case Question.DOUBT:
            keeper.answer_doubt(shown_is_right=yes)
        case Question.UNDO if yes:
            keeper.undo()
            table.tell_staff(NoticeKind.UNDO, _UNDONE.fill(side=side_name(side)), at)
        case Question.PROPOSAL if yes:
            proposals.accept(table)
        case Question.START_OVER if yes:
            openings.open_game(table, side, at)


def _on_table(table: Table) -> Game:
    if table.game is None:
        raise _no_game()
    return table.game


def _playing(table: Table) -> Game:
    if table.playing is None:
        raise _no_game()
    return table.playing


def _no_game() -> Refusal:
    return not_allowed(
        "ゲームが始まっていません。点棒をそろえて、起家が親ボタンを押してください",
        "no game has begun; put the sticks back, and let the first dealer press the dealer button",
    )


def _seat(table: Table, side: int) -> int:
    return _on_table(table).row.sides.index(side)


def _amounts(game: Game, owed: tuple[int, ...]) -> Words:
    """How far each tray is from its score."""
    amounts = zip(map(side_name, range(SIDES)), game.by_side(owed, 0), strict=True)
    return joined(
        (_OVER if amount > 0 else _SHORT).fill(side=side, amount=abs(amount))
        for side, amount in amounts
        if amount
    )
