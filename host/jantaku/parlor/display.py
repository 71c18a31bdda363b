"""What a table is told to show."""

from collections.abc import Iterable
from typing import NamedTuple

from jantaku.game.ranks import ranks
from jantaku.game.refusal import Refusal, not_allowed
from jantaku.game.state import Status
from jantaku.game.walls import SIDES
from jantaku.parlor import lines
from jantaku.parlor.forms import keyed_entry, refusal_number
from jantaku.parlor.table import Table
from jantaku.scorekeeper.strays import minus
from jantaku.store.rows import Leaving
from jantaku_protocol import codec
from jantaku_protocol.conventions import NO_SIDE, SMALL_INT
from jantaku_protocol.face import DIGITS, Lamp

_LONGEST_CLOCK_S = 32_767
_LEAVING_LAMPS = {Leaving.LAST_GAME: Lamp.LAST_GAME, Leaving.MAYBE_LAST_GAME: Lamp.MAYBE_LAST_GAME}


class Mood(NamedTuple):
    """The things that sound a chime when they rise, the most pressing first."""

    finished: bool = False
    wrong: bool = False
    hands: int = 0
    urgency: int = 0
    """1 in a round's last minutes, and 2 once its time is up."""


_CHIMES = (codec.Chime.GAME_OVER, codec.Chime.WRONG, codec.Chime.BOOKED, codec.Chime.BOOKED)


def preview(table: Table, draft: codec.Draft) -> codec.Preview:
    try:
        if (game := table.game) is None:
            raise not_allowed("", "")
        before, after = game.keeper.preview(*keyed_entry(game.keeper, game.row.sides, draft.form))
    except Refusal as refusal:
        return codec.Preview(draft.id, refusal_number(refusal), (0,) * SIDES)
    changes = game.by_side(minus(after.paid_scores, before.scores), 0)
    return codec.Preview(draft.id, 0, [_fit(change) for change in changes])


def mood(table: Table) -> Mood:
    if (game := table.game) is None:
        return Mood()
    urgency = {None: 0, 0: 2}.get(table.minutes_left, 1)
    return Mood(game.finished, game.keeper.debts.check, len(game.keeper.shown.state.hands), urgency)


def show(table: Table, answers: int, before: Mood) -> codec.Show:
    """`before` is the mood of the last one that was sent."""
    memory, game = table.memory, table.game
    risen = (
        chime for chime, was, now in zip(_CHIMES, before, mood(table), strict=True) if now > was
    )
    chime = next(risen, codec.Chime.NONE)
    if game is None:
        sides = [
            _side(table, side, lines.off_the_start(table, side), 0, 0, 0) for side in range(SIDES)
        ]
        return codec.Show(
            answers, codec.View.TRAYS, sides, NO_SIDE, 0, NO_SIDE, 0, 0, 0, -1, 0, 0, chime
        )
    state, seats = game.keeper.shown.state, game.row.sides
    finished = state.status is Status.FINISHED
    standing = zip(
        game.by_side(state.scores, 0),
        game.by_side(state.ranks or ranks(table.rules, state.scores), 0),
        game.by_side(state.results or (0,) * len(seats), 0),
        game.by_side(lines.by_seat(table, game), lines.Say()),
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
        clock_s=min(int(game.keeper.now_s), _LONGEST_CLOCK_S) if timed else -1,
        question=memory.question_id if memory.question else 0,
        asked=_bits(lines.asked(table, game)),
        chime=chime,
    )


def _side(
    table: Table, side: int, say: lines.Say, score: int, rank: int, result: int
) -> codec.SideView:
    memory = table.memory
    if memory.refusal and side in table.seated:
        say = lines.Say(f"no{memory.refusal:4}", (Lamp.REFUSED,))
    lamps = [*say.lamps, *[Lamp.CALL] * memory.calling[side]]
    if leaving := memory.leaving[side]:
        lamps.append(_LEAVING_LAMPS[leaving])
    line = say.line.rjust(DIGITS) if say.line else ""
    return codec.SideView(_fit(score), rank, _fit(result), line, _bits(lamps), _bits(say.marked))


def _fit(amount: int) -> int:
    return max(-SMALL_INT, min(amount, SMALL_INT))


def _bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))
