"""How players begin a game: starting totals in the trays, and one press."""

from datetime import datetime

from jantaku.game.events import Stop
from jantaku.game.record import Start
from jantaku.game.state import Status
from jantaku.parlor.table import Table
from jantaku.rules.flow import AbortReason
from jantaku.scorekeeper.hypothesis import starting_trays
from jantaku.scorekeeper.observations import QUIET_S
from jantaku.store.rows import Question


def shortfalls(table: Table) -> dict[int, int]:
    """What each side lacks of the starting score."""
    trays = table.trays(table.seated) or ()
    starting = table.rules.game.starting_score
    return {side: starting - tray for side, tray in zip(table.seated, trays, strict=False)}


def at_starting_totals(table: Table) -> bool:
    """Sticks that are known to be lost may be lacking from any tray."""
    if table.game and table.game.finished and table.game.keeper.debts.asked:
        # Without trays, only this keeps a press made out of habit from wiping the results.
        return False
    short = shortfalls(table).values()
    missing = table.memory.missing
    return not any(short) or (sum(short) == missing and sum(map(abs, short)) == abs(missing))


def still_to_put_back(table: Table) -> dict[int, int]:
    """The shortfalls that keep a press from beginning a game.

    The button is also pressed out of habit after a last hand, so a game's results give way only
    once the sticks have gone back and at most two trays are left wrong.
    """
    if table.memory.first_dealer is None or at_starting_totals(table):
        return {}
    short = shortfalls(table)
    if game := table.game:
        keeper, wrong = game.keeper, sum(map(bool, short.values()))
        if keeper.debts.asked or keeper.trays == keeper.state.paid_scores or wrong > 2:
            return {}
    return short


def next_first_dealer(table: Table) -> int | None:
    """The side whose turn it is, where the rules pass the first deal round."""
    if table.game and table.rules.game.rotate_first_dealer:
        return table.game.row.sides[1]
    return None


def open_game(table: Table, side: int, at: datetime) -> None:
    memory = table.memory
    short = shortfalls(table) if at_starting_totals(table) else {}
    table.start_game(side, Start(), at, short)
    memory.began_ds = memory.clock_ds


def dealer_named(table: Table, side: int, at: datetime, *, by_roulette: bool) -> None:
    """The dealer button or the roulette: it begins a game, or names the next hand's dealer."""
    game, memory = table.playing, table.memory
    if game is None:
        memory.first_dealer = side
        if at_starting_totals(table):
            open_game(table, side, at)
        elif table.game and not by_roulette:
            # The game's end may yet turn out to be misread.
            table.game.keeper.dealer_pressed(table.game.row.sides.index(side))
        return
    keeper, leader = game.keeper, game.keeper.bookings.leader
    fresh = not (keeper.events or keeper.shown.events) and game.row.start == Start()
    # A power cut may have hidden a whole hand from the game's clock.
    just_begun = leader.began_s is not None and keeper.now_s < QUIET_S and not leader.redealt
    if side == game.row.sides[1] and leader.raised and leader.began_s:
        # The tiles were dealt after the first press, and an abort may have passed the deal.
        just_begun &= "pass" not in map(table.rules.aborts.after, AbortReason)
    agreed = leader.strays.all_benign and len(keeper.shown.state.hands) == len(keeper.state.hands)
    if fresh and (agreed or at_starting_totals(table)) and (just_begun or by_roulette):
        # The wrong seat pressed first, and the right one presses now.
        if side != game.row.sides[0]:
            memory.dealt = leader.raised
            open_game(table, side, at)
        elif not by_roulette:
            keeper.dealer_pressed(0)
        return
    # Nobody puts all the sticks back by accident, and with no host nobody could be asked.
    off_the_scores = not leader.strays.all_benign or (by_roulette and not agreed)
    under_way = keeper.trays is not None and keeper.state.scores != starting_trays(table.rules)
    if under_way and off_the_scores and not leader.ahead and at_starting_totals(table):
        open_game(table, side, at)
    elif by_roulette and keeper.shown.state.status is Status.DEALER_CHOICE:
        keeper.enter(Stop())
        open_game(table, side, at)
    elif by_roulette:
        memory.confirming = (Question.START_OVER, side)
    else:
        keeper.dealer_pressed(game.row.sides.index(side))
        if game.finished and at_starting_totals(table):
            # This press has shown that the sticks were going back.
            open_game(table, side, at)


def open_if_play_began(table: Table, at: datetime) -> None:
    """Players who pressed before their sticks were back, and then played, still have a game."""
    memory = table.memory
    side = next_first_dealer(table) if memory.first_dealer is None else memory.first_dealer
    if not table.playing and memory.ready and memory.dealt and side is not None:
        open_game(table, side, at)
