"""Plays a game record out on a simulated table, and answers with what the daemon then holds."""

from contextlib import suppress
from typing import Protocol

from jantaku.game.answer import Answer
from jantaku.game.engine import apply, begin, event_place
from jantaku.game.events import Continue, Event, Riichi, Sticks, Stop
from jantaku.game.record import Record, Start
from jantaku.game.refusal import Refusal
from jantaku.game.state import State, Status
from jantaku.rules.model import Rules
from jantaku.scorekeeper.observations import QUIET_S
from jantaku.sim import keying
from jantaku.sim.pace import Pace
from jantaku.sim.players import Players
from jantaku.sim.sticks import Sticks as StickHands
from jantaku.sim.table import Table
from jantaku.store.rows import Setup
from jantaku_firmware.table.keys import Key

# What a game that starts at 0 is given in each tray, when its record has `sticks` events.
FLOAT = 50_000
_BOOKING_S = QUIET_S + 5
# A short hand, yet long enough for a wall to be drawn to its end.
_HAND_S = 105


class Simulated(Answer):
    displays: tuple[int | None, ...]
    """Each seat's score, as read back from the lit segments at its side."""
    interpreter: str


class Staff(Protocol):
    """What is done for one table through the daemon."""

    def set_up(self, rules: Rules, setup: Setup) -> None:
        """Also takes any game off the table."""

    def start(self, first_dealer: int, start: Start) -> None: ...

    def enter(self, event: Event) -> None: ...

    def state(self) -> State:
        """As the displays show it."""

    def interpreter(self) -> str: ...


def play_record(
    table: Table, staff: Staff, rules: Rules, record: Record, turn: int = 0
) -> tuple[State, Simulated]:
    """`turn` moves the first dealer and the empty side round. Raises `Refusal` like `replay`."""
    if not rules.starting_sticks and any(isinstance(event, Sticks) for event in record.events):
        rules = rules.model_copy(
            update={"sticks": rules.sticks.model_copy(update={"float": FLOAT})}
        )
    setup = Setup(empty_side=(turn + 3) % 4, trays=_trays_can_show(table, rules, record))
    staff.set_up(rules, setup)
    players = Players(table, rules, empty_side=setup.empty_side, trays=setup.trays)
    players.sit(players.sides[turn % rules.players])
    game = _Game(players, staff, record.start)
    for index, event in enumerate(record.events):
        game.pace.reach(event.at, events_left=len(record.events) - index)
        try:
            game.play(event)
        except Refusal as refusal:
            raise refusal.within(event_place(index, event)) from None
    state = staff.state()
    displays = [face.rows[0].amount for face in players.faces()]
    return state, Simulated.of(state, displays=displays, interpreter=staff.interpreter())


def _trays_can_show(table: Table, rules: Rules, record: Record) -> bool:
    """A record may hold scores that no sticks add up to. It is then played without trays."""
    state = begin(rules, record.start)
    scores = {*state.scores, state.deposits}
    with suppress(Refusal):
        for event in record.events:
            scores.update(event.scores if isinstance(event, Sticks) else ())
            state = apply(rules, state, event)
            scores.update(state.scores)
    return all(map(StickHands(table, rules).can_show, scores))


class _Game:
    """The players know how each hand really ended. The table has to find out."""

    def __init__(self, players: Players, staff: Staff, start: Start) -> None:
        self._players, self._staff, self._table = players, staff, players.table
        self._truth = begin(players.rules, start)
        players.lay_out(self._truth.scores)
        players.next_walls()
        if start == Start():
            players.press(0, Key.DEALER)
        else:
            staff.start(players.sides[0], start)
            # The game's clock starts with the first thing that happens at the table.
            players.press(0, Key.OK)
        self.pace = Pace(self._table, players.rules.clock)

    def play(self, event: Event) -> None:
        before = self._truth
        try:
            self._truth = apply(self._players.rules, before, event)
        except Refusal:
            # No key can say these: at a table, playing on answers the question or begins a game.
            if isinstance(event, Stop | Continue) or before.status is not Status.PLAYING:
                raise
            self.pace.linger(_HAND_S)
            self._put(event, ends_hand=False)
            if not _took(event, before, shown := self._staff.state()):
                self._players.close_form()
                raise
            self._truth = shown
        else:
            ends_hand = len(self._truth.hands) > len(before.hands)
            self.pace.linger(_HAND_S * ends_hand)
            self._put(event, ends_hand=ends_hand)

    def _put(self, event: Event, *, ends_hand: bool) -> None:
        players = self._players
        if isinstance(event, Stop | Continue):
            players.answer(self._truth.dealer, yes=isinstance(event, Stop))
        elif isinstance(event, Riichi):
            players.riichi(event)
        elif isinstance(event, Sticks) and players.sticks:
            self._move_sticks(event, players.sticks)
        else:
            self._enter(event, ends_hand=ends_hand)
        self._table.settle()

    def _enter(self, event: Event, *, ends_hand: bool) -> None:
        players = self._players
        if keying.can_key(event):
            players.declare(event)
        else:
            # The daemon knows the table's time only from what happens there.
            players.confirm()
            self._staff.enter(event)
        if ends_hand:
            players.lift_riichi_sticks()
        players.pay_as_asked()
        if ends_hand and self._truth.status is not Status.FINISHED and self.pace.can_spare(_HAND_S):
            players.next_walls()

    def _move_sticks(self, event: Sticks, sticks: StickHands) -> None:
        players, truth = self._players, self._truth
        players.lift_riichi_sticks()
        held = [sticks.score(side) for side in players.sides]
        owed = [tray - score for tray, score in zip(held, event.scores, strict=True)]
        players.pay(owed)
        unhurried = self.pace.can_spare(_HAND_S)
        if unhurried or not any(owed):
            players.next_walls()
        if event.next_dealer is not None:
            players.press(event.next_dealer, Key.DEALER)
        elif not any(owed):
            # Only this press tells a hand from a misdeal. At the end, the deal has passed.
            passed = truth.status is Status.FINISHED
            players.press((truth.dealer + passed) % len(held), Key.DEALER)
        if unhurried:
            self._table.wait(1000 * _BOOKING_S)
        else:
            players.confirm()


def _took(event: Event, before: State, shown: State) -> bool:
    """Whether the table took the event as written. It makes the best of what it cannot take."""
    ended = len(shown.hands) > len(before.hands)
    if isinstance(event, Riichi):
        return shown.riichi != before.riichi and shown.riichi[event.seat] is event.kind
    if isinstance(event, Sticks):
        return (
            ended
            and (hand := shown.hands[-1]).scores == event.scores
            and hand.payments[: len(before.staked)] == before.staked
            and event.outcome in (None, hand.ending.outcome)
            and (shown.status is Status.FINISHED or event.next_dealer in (None, shown.dealer))
        )
    return ended or shown.scores != before.scores or len(shown.fouls) > len(before.fouls)
