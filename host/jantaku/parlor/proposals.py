"""A win that a phone proposes. Anybody may have the QR code, so a press at the table decides."""

from contextlib import suppress
from datetime import datetime, timedelta

from jantaku.game.events import Source, Win
from jantaku.game.refusal import Refusal, not_allowed
from jantaku.game.state import State
from jantaku.parlor.declined import conflict
from jantaku.parlor.table import Game, Table
from jantaku.scorekeeper.meaning import winners
from jantaku.store.rows import Proposal, Question

STANDS_FOR = timedelta(minutes=1)


def game_for(table: Table) -> Game:
    if table.game is None:
        raise conflict("ゲームが始まっていません。", "No game has begun at this table.")
    return table.game


def foreseen(game: Game, win: Win, hand: int) -> tuple[State, State]:
    """Returns the states before and after a win in the hand that it names, or raises `Refusal`."""
    keeper, hands = game.keeper, game.keeper.shown.state.hands
    if hand < len(hands) and hands[hand].source is Source.ENTERED:
        raise _booked_since()
    before, after = keeper.preview(win, hand)
    if hand < len(hands) and winners(after.hands[hand].ending) != winners(hands[hand].ending):
        unsure = hands[hand].source is Source.GUESSED or hand >= len(keeper.state.hands)
        if not unsure and after.hands[hand].scores != hands[hand].scores:
            raise _booked_since()
    return before, after


def propose(table: Table, win: Win, hand: int, now: datetime) -> None:
    """Has the table ask the first winner."""
    game, memory = game_for(table), table.memory
    before, after = foreseen(game, win, hand)
    asked = table.proposal
    if asked and (asked.win, asked.hand) == (win, len(before.hands)) and is_fresh(table, now):
        return  # A phone that got no answer has sent it again.
    if memory.confirming and (table.proposal is None or is_fresh(table, now)):
        raise conflict(
            "卓に確認が表示されています。先に卓のキーで答えてください。",
            "The table is asking something. Answer it with the keys first.",
        )
    memory.proposal = Proposal(win=win, hand=len(before.hands), scores=after.scores, at=now)
    memory.confirming = (Question.PROPOSAL, game.row.sides[win.winners[0].seat])
    # So that an answer to the last proposal does not confirm this one.
    memory.question = None


def is_fresh(table: Table, now: datetime) -> bool:
    """A fresh proposal outlasts a quiet table, and no other takes its place."""
    return table.proposal is not None and now - table.proposal.at < STANDS_FOR


def still_stands(table: Table) -> bool:
    """Tells whether the proposed win can still be booked, and would lead to what was shown."""
    game, proposal = table.game, table.memory.proposal
    with suppress(Refusal):
        if game and proposal:
            return proposal.scores in (None, foreseen(game, proposal.win, proposal.hand)[1].scores)
    return False


def accept(table: Table) -> None:
    game, proposal = table.game, table.memory.proposal
    assert game is not None
    assert proposal is not None
    game.keeper.enter(proposal.win, proposal.hand)


def amount_changed() -> Refusal:
    return not_allowed(
        "確認している間に卓の点数が動いたため、反映していません。点数を確かめて、もう一度送ってください",
        "the table's scores have moved since this win was shown; check it, and send it again",
    )


def _booked_since() -> Refusal:
    return not_allowed(
        "スマートフォンで入力した局は、すでに記録されています",
        "the hand that the phone entered has been booked since",
    )
