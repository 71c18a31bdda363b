"""A win that a phone proposes. Anybody may have the QR code, so a press at the table decides."""

from datetime import datetime, timedelta

from jantaku.game.events import Win
from jantaku.game.refusal import not_allowed
from jantaku.parlor.declined import conflict
from jantaku.parlor.table import Game, Table
from jantaku.store.rows import Proposal, Question

STANDS_FOR = timedelta(minutes=1)


def game_for(table: Table) -> Game:
    if table.game is None:
        raise conflict("ゲームが始まっていません。", "No game has begun at this table.")
    return table.game


def propose(table: Table, win: Win, now: datetime) -> None:
    """The table asks the first winner."""
    game, memory = game_for(table), table.memory
    before, _ = game.keeper.preview(win)
    asked = table.proposal
    if asked and (asked.win, asked.hand) == (win, len(before.hands)) and is_fresh(table, now):
        return  # A phone that got no answer has sent it again.
    if memory.confirming and (table.proposal is None or is_fresh(table, now)):
        raise conflict(
            "卓に確認が表示されています。先に卓のキーで答えてください。",
            "The table is asking something. Answer it with the keys first.",
        )
    memory.proposal = Proposal(win=win, hand=len(before.hands), at=now)
    memory.confirming = (Question.PROPOSAL, game.row.sides[win.winners[0].seat])
    # So that an answer to the last proposal does not confirm this one.
    memory.question = None


def is_fresh(table: Table, now: datetime) -> bool:
    """A fresh proposal outlasts a quiet table, and no other takes its place."""
    return table.proposal is not None and now - table.proposal.at < STANDS_FOR


def accept(table: Table) -> None:
    game, proposal = table.game, table.memory.proposal
    assert game is not None
    assert proposal is not None
    before, _ = game.keeper.preview(proposal.win)
    if len(before.hands) != proposal.hand:
        raise not_allowed(
            "スマートフォンで入力した局は、すでに記録されています",
            "the hand that the phone entered has been booked since",
        )
    game.keeper.enter(proposal.win)
