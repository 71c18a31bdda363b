"""What a table is told to show."""

from collections.abc import Iterable
from typing import NamedTuple

from jantaku.game.events import Adjust, RiichiKind
from jantaku.game.inference import transfers
from jantaku.game.ranks import ranks
from jantaku.game.refusal import Refusal, not_allowed
from jantaku.game.scorekeeper.amending import is_recent
from jantaku.game.scorekeeper.keeper import Scorekeeper
from jantaku.game.scorekeeper.trays import minus
from jantaku.game.state import Outcome, State, Status
from jantaku.game.walls import SIDES
from jantaku.parlor import openings
from jantaku.parlor.forms import NO_SIDE, event_of, refusal_number
from jantaku.parlor.table import Game, Table
from jantaku.rules.sticks import tray_held
from jantaku.store.rows import Leaving, Question
from jantaku_protocol import codec
from jantaku_protocol.face import DIGITS, Lamp
from jantaku_protocol.messages.fields import SMALL_INT

_LONGEST_CLOCK_S = 32_767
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
_LEAVING_LAMPS = {Leaving.LAST_GAME: Lamp.LAST_GAME, Leaving.MAYBE_LAST_GAME: Lamp.MAYBE_LAST_GAME}


class Mood(NamedTuple):
    """The things that sound a chime when they rise, the most pressing first."""

    finished: bool = False
    wrong: bool = False
    hands: int = 0
    urgency: int = 0
    """1 in a round's last minutes, and 2 once its time is up."""


_CHIMES = (codec.Chime.GAME_OVER, codec.Chime.WRONG, codec.Chime.BOOKED, codec.Chime.BOOKED)


class _Say(NamedTuple):
    """A message line, and the lamps that say what it is."""

    line: str = ""
    lamps: tuple[int, ...] = ()
    marked: tuple[int, ...] = ()


def preview(table: Table, draft: codec.Draft) -> codec.Preview:
    try:
        if (game := table.game) is None:
            raise not_allowed("", "")
        before, after = game.keeper.preview(event_of(table.rules, game.row.sides, draft.form))
    except Refusal as refusal:
        return codec.Preview(draft.id, refusal_number(refusal), (0,) * SIDES)
    changes = game.by_side(minus(after.paid_scores, before.scores), 0)
    return codec.Preview(draft.id, 0, [_fit(change) for change in changes])


def mood(table: Table) -> Mood:
    if (game := table.game) is None:
        return Mood()
    urgency = {None: 0, 0: 2}.get(table.minutes_left, 1)
    return Mood(game.finished, game.keeper.seen.wrong, len(game.keeper.shown.state.hands), urgency)


def show(table: Table, answers: int, before: Mood) -> codec.Show:
    """`before` is the mood of the last one that was sent."""
    memory, game = table.memory, table.game
    risen = (
        chime for chime, was, now in zip(_CHIMES, before, mood(table), strict=True) if now > was
    )
    chime = next(risen, codec.Chime.NONE)
    if game is None:
        sides = [_side(table, side, _off_the_start(table, side), 0, 0, 0) for side in range(SIDES)]
        return codec.Show(
            answers, codec.View.TRAYS, sides, NO_SIDE, 0, NO_SIDE, 0, 0, 0, -1, 0, 0, chime
        )
    state, seats = game.keeper.shown.state, game.row.sides
    finished = state.status is Status.FINISHED
    lamps = _game_lamps(game.keeper)
    standing = zip(
        game.by_side(state.scores, 0),
        game.by_side(state.ranks or ranks(table.rules, state.scores), 0),
        game.by_side(state.results or (0,) * len(seats), 0),
        game.by_side([_say(table, game, seat, lamps) for seat in range(len(seats))], _Say()),
        strict=True,
    )
    timed = table.rules.clock.minutes is not None and not finished
    return codec.Show(
        answers=answers,
        view=codec.View.FINISHED if finished else codec.View.GAME,
        sides=[_side(table, side, say, *rest) for side, (*rest, say) in enumerate(standing)],
        dealer=seats[state.dealer],
        riichi=_bits([side for side, kind in zip(seats, state.riichi, strict=True) if kind]),
        wind=NO_SIDE if state.wind is None else state.wind,
        number=0 if state.wind is None else state.dealer + 1,
        honba=min(state.honba, 255),
        deposits=_fit(state.deposits),
        clock_s=min(int(game.keeper.seen.now_s), _LONGEST_CLOCK_S) if timed else -1,
        question=memory.question_id if memory.question else 0,
        asked=_bits(_asked(table, game)),
        chime=chime,
    )


def _side(table: Table, side: int, say: _Say, score: int, rank: int, result: int) -> codec.SideView:
    memory = table.memory
    if memory.refusal and side in table.seated:
        say = _Say(f"no{memory.refusal:4}", (Lamp.REFUSED,))
    lamps = [*say.lamps, *[Lamp.CALL] * memory.calling[side]]
    if leaving := memory.leaving[side]:
        lamps.append(_LEAVING_LAMPS[leaving])
    line = say.line.rjust(DIGITS) if say.line else ""
    return codec.SideView(_fit(score), rank, _fit(result), line, _bits(lamps), _bits(say.marked))


def _say(table: Table, game: Game, seat: int, game_lamps: tuple[int, ...]) -> _Say:
    say = _question(table, game, seat) or _debt(table, game, seat) or _news(game.keeper, seat)
    if game.finished and (off := _off_the_start(table, game.row.sides[seat])).line:
        say = off
    if not say.line and table.minutes_left is not None and not game.finished:
        say = _Say(f"LEFt{table.minutes_left:4}", (Lamp.CLOCK,))
    return _Say(say.line, say.lamps + game_lamps, say.marked)


def _game_lamps(keeper: Scorekeeper) -> tuple[int, ...]:
    """Those that are the same on every side."""
    state, lamps = keeper.shown.state, list(_last_hand_lamps(keeper))
    if keeper.seen.wrong:
        lamps.append(Lamp.CHECK)
    if state.last_dealer or state.time_up:
        lamps.append(Lamp.LAST_DEALER)
    if state.fouls:
        lamps.append(Lamp.FOUL)
    if _honba_was_added(keeper):
        lamps.append(Lamp.EXTRA_HONBA)
    return (*lamps, *(_RIICHI_LAMPS[kind] for kind in state.riichi if kind in _RIICHI_LAMPS))


def _off_the_start(table: Table, side: int) -> _Say:
    """Why the dealer button has begun no game."""
    amount = openings.still_to_put_back(table).get(side, 0)
    say = _owed(-amount)
    return say._replace(lamps=(*say.lamps, Lamp.CHECK)) if amount else say


def _asked(table: Table, game: Game) -> list[int]:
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


def _question(table: Table, game: Game, seat: int) -> _Say | None:
    keeper, question = game.keeper, table.memory.question
    if question and game.row.sides[seat] in _asked(table, game):
        # The last dealer sees first what they are owed.
        being_paid = keeper.seen.settling and keeper.reading.owed[seat] and not keeper.seen.wrong
        if question[0] is not Question.STOP or not being_paid:
            return _Say(QUESTION_LINES[question[0]], (Lamp.QUESTION,))
    elif keeper.worth_unknown and _last_changes(keeper.shown.state)[seat] > 0:
        return _Say(
            ASK_WORTH, (Lamp.POINTS if table.rules.scoring.system == "points" else Lamp.HAN,)
        )
    elif keeper.wants_dealer:
        return _Say(ASK_DEALER)
    return None


def _debt(table: Table, game: Game, seat: int) -> _Say | None:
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


def _owed(amount: int) -> _Say:
    if not amount:
        return _Say()
    return _Say(_number(abs(amount)), (Lamp.PAY if amount > 0 else Lamp.RECEIVE,))


def _news(keeper: Scorekeeper, seat: int) -> _Say:
    """A game's result, or else a hand's until the next walls are up."""
    state, seen = keeper.shown.state, keeper.seen
    if state.results:
        return _Say(_number(state.results[seat]), (Lamp.RESULT,))
    provisional = len(state.hands) > len(keeper.state.hands)
    dealt = seen.raises_around_payment()[1] if provisional else seen.raises_s
    change = _last_changes(state)[seat] if _last_hand_lamps(keeper) and not dealt else 0
    return _Say(_number(change) if change else "")


def _last_hand_lamps(keeper: Scorekeeper) -> tuple[int, ...]:
    state, seen = keeper.shown.state, keeper.seen
    if not state.hands:
        return ()
    outcome = _OUTCOME_LAMPS[state.hands[-1].ending.outcome]
    if len(state.hands) > len(keeper.state.hands):
        return outcome, Lamp.PROVISIONAL
    recent = is_recent(keeper.ledger, seen) and not state.fouls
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


def _fit(amount: int) -> int:
    return max(-SMALL_INT, min(amount, SMALL_INT))


def _bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))
