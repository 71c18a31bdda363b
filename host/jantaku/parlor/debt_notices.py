"""Words a wrong payment: who hands whom how much, and what has come of it."""

from collections.abc import Sequence

from jantaku.game.inference import transfers
from jantaku.language import Words
from jantaku.parlor.names import seat_names
from jantaku.sheets.terms import joined
from jantaku.store.notices import DebtOutcome, Notice, Wording
from jantaku.store.rows import GameRow, GameStatus
from jantaku.store.store import Store

_HANDS = Words(
    "{payer}から{payee}へ{amount:,}点を渡してください。", "{payer} hands {payee} {amount:,}."
)
_OVER = Words("{payer}の点箱が{amount:,}点多くなっています。", "{payer} has {amount:,} too much.")
_SHORT = Words("{payee}の点箱が{amount:,}点足りません。", "{payee} is {amount:,} short.")
_POLITELY = Words("{name}さん", "{name}")
_BETWEEN = Words("", " ")
_OUTCOMES = {
    DebtOutcome.SETTLED: Words("解消済みです。", "It has been settled since."),
    DebtOutcome.ACCEPTED: Words(
        "支払いは直さず、卓で点棒をそのまま確定しました。",
        "It was not put right: the players accepted the trays as they were.",
    ),
}
_GAME_OVER = Words(
    "点棒が合ったことを確認できないまま、ゲームが終わりました。最後の表示：{debts}",
    "The game ended before the sticks were seen to be right. The last that was known: {debts}",
)


def debt_words(owed: Sequence[int], names: Sequence[Words]) -> Words:
    """Says how the sticks must move. Both lists are by seat."""
    parts = []
    for payer, payee, amount in transfers(owed):
        people = {"payer": payer, "payee": payee}
        named = {role: names[seat] for role, seat in people.items() if seat is not None}
        words = _SHORT if payer is None else _OVER if payee is None else _HANDS
        parts.append(words.fill(amount=amount, **named))
    return joined(parts, _BETWEEN)


def up_to_date(store: Store, notice: Notice) -> Notice:
    """Rewords a wrong payment as it stands now. Names are looked up here, and never stored."""
    if notice.outcome:
        words = _OUTCOMES[notice.outcome]
    elif notice.owed and notice.game and (game := store.game(notice.game)):
        words = debt_words(notice.owed, addressed(store, game))
        if game.status is not GameStatus.PLAYING:
            words = _GAME_OVER.fill(debts=words)
    else:
        return notice
    return notice.model_copy(update={"text": Wording.of(words)})


def addressed(store: Store, game: GameRow) -> list[Words]:
    """Returns what to call each seat in a sentence."""
    seats = zip(game.occupants, seat_names(store, game), strict=True)
    return [_POLITELY.fill(name=name) if who.player else name for who, name in seats]
