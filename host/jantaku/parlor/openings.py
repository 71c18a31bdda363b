"""How players begin a game: starting totals in the trays, and one press."""

from datetime import datetime

from jantaku.game.events import Stop
from jantaku.game.record import Start
from jantaku.game.scorekeeper.closing import starting_trays
from jantaku.game.scorekeeper.evidence import QUIET_S
from jantaku.game.scorekeeper.reading import Verdict
from jantaku.game.state import Status
from jantaku.parlor.table import Table
from jantaku.rules.flow import AbortReason
from jantaku.store.rows import Question


def shortfalls(table: Table) -> dict[int, int]:
    """What each side lacks of the starting score."""
    trays = table.trays(table.seated) or ()
    starting = table.rules.game.starting_score
    return {side: starting - tray for side, tray in zip(table.seated, trays, strict=False)}


def at_starting_totals(table: Table) -> bool:
    """Sticks that are known to be lost may be lacking from any tray."""
    if table.game and table.game.finished and table.game.keeper.seen.settling:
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
        seen, wrong = game.keeper.seen, sum(map(bool, short.values()))
        if seen.settling or seen.trays == game.keeper.state.paid_scores or wrong > 2:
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
    game = table.start_game(side, Start(), at)
    memory.began_ds = memory.clock_ds
    game.keeper.begin_with(tuple(short.get(each, 0) for each in game.row.sides))


def dealer_named(table: Table, side: int, at: datetime, *, by_roulette: bool) -> None:
    """The dealer button or the roulette: it begins a game, or names the next hand's dealer."""
    game, memory = table.playing, table.memory
    if game is None:
        memory.first_dealer = side
        if at_starting_totals(table):
            open_game(table, side, at)
        return
    keeper, seen = game.keeper, game.keeper.seen
    fresh = not (keeper.events or seen.stakes) and game.row.start == Start()
    # A power cut may have hidden a whole hand from the game's clock.
    same_boot = round(10 * seen.now_s) <= memory.uptime_ds
    just_begun = same_boot and seen.now_s < QUIET_S and len(seen.raises_s) < 2
    if side == game.row.sides[1] and any(seen.raises_s):
        # The tiles were dealt after the first press, and an abort may have passed the deal.
        just_begun &= "pass" not in map(table.rules.aborts.after, AbortReason)
    agreed = keeper.reading.verdict is Verdict.AGREED
    if fresh and agreed and (just_begun or by_roulette):
        # The wrong seat pressed first, and the right one presses now.
        if side != game.row.sides[0]:
            memory.dealt = bool(seen.raises_s)
            open_game(table, side, at)
        return
    # Nobody puts all the sticks back by accident, and with no host nobody could be asked.
    off_the_scores = keeper.reading.verdict is Verdict.UNEXPLAINED or (by_roulette and not agreed)
    under_way = seen.trays is not None and keeper.state.scores != starting_trays(table.rules)
    if under_way and off_the_scores and at_starting_totals(table):
        open_game(table, side, at)
    elif by_roulette and keeper.state.status is Status.DEALER_CHOICE:
        keeper.enter(Stop())
        open_game(table, side, at)
    elif by_roulette:
        memory.confirming = (Question.START_OVER, side)
    else:
        keeper.dealer_pressed(game.row.sides.index(side))


def open_if_play_began(table: Table, at: datetime) -> None:
    """Players who pressed before their sticks were back, and then played, still have a game."""
    memory = table.memory
    side = next_first_dealer(table) if memory.first_dealer is None else memory.first_dealer
    if not table.playing and memory.ready and memory.dealt and side is not None:
        open_game(table, side, at)
