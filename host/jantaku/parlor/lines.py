"""What each side's message line says, and the lamps that go with it."""

from typing import NamedTuple

from jantaku.game.events import Adjust, RiichiKind
from jantaku.game.inference import transfers
from jantaku.game.state import Outcome, State
from jantaku.parlor import openings
from jantaku.parlor.table import Game, Table
from jantaku.rules.sticks import tray_held
from jantaku.scorekeeper.keeper import Scorekeeper
from jantaku.scorekeeper.meaning import RECENT_S
from jantaku.store.rows import Question
from jantaku_protocol.face import DIGITS, Lamp

# On seven segments, S is 5.
QUESTION_LINES = {
    Question.UNDO: "Undo 1 2",
    Question.START_OVER: "5tArt1 2",
    Question.DOUBT: "1yE5 2no",
    Question.STOP: "1End 2Go",
    Question.PROPOSAL: "PHonE1 2",
}
ASK_DEALER = "dEALEr"
ASK_WORTH = "HAn"
_OUTCOME_LAMPS = {outcome: getattr(Lamp, outcome.name) for outcome in Outcome}
_RIICHI_LAMPS = {RiichiKind.OPEN: Lamp.OPEN_RIICHI, RiichiKind.SERVICE: Lamp.SERVICE_RIICHI}


class Say(NamedTuple):
    """A message line, and the lamps that say what it is."""

    line: str = ""
    lamps: tuple[int, ...] = ()
    marked: tuple[int, ...] = ()


def by_seat(table: Table, game: Game) -> list[Say]:
    lamps = _game_lamps(game.keeper)
    return [_say(table, game, seat, lamps) for seat in range(len(game.row.sides))]


def _say(table: Table, game: Game, seat: int, game_lamps: tuple[int, ...]) -> Say:
    say = _question(table, game, seat) or _debt(table, game, seat) or _news(game.keeper, seat)
    if game.finished and (off := off_the_start(table, game.row.sides[seat])).line:
        say = off
    if not say.line and table.minutes_left is not None and not game.finished:
        say = Say(f"LEFt{table.minutes_left:4}", (Lamp.CLOCK,))
    return Say(say.line, say.lamps + game_lamps, say.marked)


def _game_lamps(keeper: Scorekeeper) -> tuple[int, ...]:
    """Those that are the same on every side."""
    state, lamps = keeper.shown.state, list(_last_hand_lamps(keeper))
    if keeper.debts.check:
        lamps.append(Lamp.CHECK)
    if state.last_dealer or state.time_up:
        lamps.append(Lamp.LAST_DEALER)
    if state.fouls:
        lamps.append(Lamp.FOUL)
    if _honba_was_added(keeper):
        lamps.append(Lamp.EXTRA_HONBA)
    return (*lamps, *(_RIICHI_LAMPS[kind] for kind in state.riichi if kind in _RIICHI_LAMPS))


def off_the_start(table: Table, side: int) -> Say:
    """Why the dealer button has begun no game."""
    amount = openings.still_to_put_back(table).get(side, 0)
    say = _owed(-amount)
    return say._replace(lamps=(*say.lamps, Lamp.CHECK)) if amount else say


def asked(table: Table, game: Game) -> list[int]:
    """The sides that may answer."""
    memory, state, sides = table.memory, game.keeper.shown.state, game.row.sides
    if memory.question is None:
        return []
    if memory.confirming:
        return [memory.confirming[1]]
    if memory.question[0] is Question.STOP:
        return [sides[state.dealer]]
    changes = _last_changes(state)
    return [sides[changes.index(max(changes))]]


def _question(table: Table, game: Game, seat: int) -> Say | None:
    keeper, question = game.keeper, table.memory.question
    if question and game.row.sides[seat] in asked(table, game):
        # The last dealer sees first what they are owed.
        being_paid = keeper.debts.owed[seat] and not keeper.debts.check
        if question[0] is not Question.STOP or not being_paid:
            return Say(QUESTION_LINES[question[0]], (Lamp.QUESTION,))
    elif keeper.worth_unknown and _last_changes(keeper.shown.state)[seat] > 0:
        return Say(
            ASK_WORTH, (Lamp.POINTS if table.rules.scoring.system == "points" else Lamp.HAN,)
        )
    elif keeper.wants_dealer:
        return Say(ASK_DEALER)
    return None


def _debt(table: Table, game: Game, seat: int) -> Say | None:
    (owed, _), sides = game.debts, game.row.sides
    if not owed[seat]:
        return None
    others = [
        payee if payer == seat else payer
        for payer, payee, _ in transfers(owed)
        if seat in (payer, payee)
    ]
    say = _owed(owed[seat])._replace(marked=tuple(sides[s] for s in others if s is not None))
    counts = table.memory.counts[sides[seat]]
    if table.has_trays and counts:
        held = tray_held(table.rules, counts)
        say = say._replace(lamps=say.lamps + (Lamp.LOAN,) * (owed[seat] > held))
    return say


def _owed(amount: int) -> Say:
    if not amount:
        return Say()
    return Say(_number(abs(amount)), (Lamp.PAY if amount > 0 else Lamp.RECEIVE,))


def _news(keeper: Scorekeeper, seat: int) -> Say:
    """A game's result, or else a hand's until the next walls are up."""
    state, dealt = keeper.shown.state, keeper.bookings.leader.raised
    if state.results:
        return Say(_number(state.results[seat]), (Lamp.RESULT,))
    change = _last_changes(state)[seat] if _last_hand_lamps(keeper) and not dealt else 0
    return Say(_number(change) if change else "")


def _last_hand_lamps(keeper: Scorekeeper) -> tuple[int, ...]:
    state = keeper.shown.state
    if not state.hands:
        return ()
    outcome = _OUTCOME_LAMPS[state.hands[-1].ending.outcome]
    if len(state.hands) > len(keeper.state.hands):
        return outcome, Lamp.PROVISIONAL
    recent = keeper.now_s - state.seconds <= RECENT_S and not (state.fouls or any(state.riichi))
    return (outcome, Lamp.BOOKED) if recent or keeper.doubts else ()


def _honba_was_added(keeper: Scorekeeper) -> bool:
    """By key, to the hand in play."""
    hands = len(keeper.shown.state.hands)
    return any(
        isinstance(event, Adjust) and event.honba is not None and len(before.hands) == hands
        for event, before in zip(keeper.events, keeper.states, strict=False)
    )


def _last_changes(state: State) -> list[int]:
    """What each seat won or lost in the last hand, its deposits included."""
    changes = [0] * len(state.scores)
    for payer, payee, amount, _ in state.hands[-1].payments:
        if payer is not None:
            changes[payer] -= amount
        if payee is not None:
            changes[payee] += amount
    return changes


def _number(amount: int) -> str:
    return str(amount) if len(str(amount)) <= DIGITS else "-" * DIGITS
