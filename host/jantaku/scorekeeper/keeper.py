"""Turns what happens at a game's table, and what people say, into observations of that game."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from typing import Self

from jantaku.game.events import (
    Adjust,
    Continue,
    EndGame,
    Event,
    Riichi,
    RiichiKind,
    Source,
    Sticks,
    Stop,
)
from jantaku.game.ledger import Ledger, PendingEvents, with_time_and_source
from jantaku.game.record import Start
from jantaku.game.refusal import Refusal, not_allowed
from jantaku.game.state import State, Status
from jantaku.rules.model import Rules
from jantaku.scorekeeper import entries, entry_target, questions
from jantaku.scorekeeper import observations as seen
from jantaku.scorekeeper.bookings import Bookings
from jantaku.scorekeeper.debts import Debts
from jantaku.scorekeeper.history import History, position
from jantaku.scorekeeper.observations import Amounts, Observation
from jantaku.scorekeeper.strays import minus, plus

# After this many, the game is resumed as it stands, which bounds the time to read it again.
_MOST_OBSERVATIONS = 5000


class Scorekeeper:
    """Keeps one game. The same observations always lead to the same state."""

    def __init__(self, rules: Rules, start: Start, resumed: seen.Resumed) -> None:
        self.rules, self._start = rules, start
        self.now_s: float = resumed.at
        self.unsaved: list[Observation] = []
        """These observations have been made since the owner last took the list to store it."""
        self.observe(resumed)

    @classmethod
    def after(cls, rules: Rules, start: Start, observations: Sequence[Observation]) -> Self:
        """Reads a game again. The first observation is a `Resumed`."""
        resumed, *later = seen.since_last_resumed(observations)
        assert isinstance(resumed, seen.Resumed)
        keeper = cls(rules, start, resumed)
        for observation in later:
            # An entry that an earlier release took may fit no history that this one finds.
            with suppress(Refusal):
                keeper.observe(observation)
        keeper.unsaved = []
        return keeper

    def copy(self) -> Self:
        """Returns one that goes on separately, so that this one stays as it is."""
        twin = copy(self)
        twin.bookings, twin.unsaved = self.bookings.copy(), [*self.unsaved]
        twin.debts = self.debts.copy(twin.bookings)
        return twin

    @property
    def events(self) -> list[Event]:
        """Returns those that are booked."""
        return self.bookings.ledger.events

    @property
    def states(self) -> list[State]:
        return self.bookings.ledger.states

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def shown(self) -> PendingEvents:
        """Returns the events that the displays show beyond those, and the state after them."""
        return self.bookings.line

    @property
    def trays(self) -> Amounts | None:
        return self.bookings.search.trays

    @property
    def last_hand_end(self) -> History | None:
        """Returns the shown history up to the end of its last hand."""
        return self.bookings.shown.hand_end

    @property
    def walls_are_up(self) -> bool:
        """Tells whether new walls have come up since the last hand ended."""
        return self.bookings.leader.raised

    @property
    def hand_began_s(self) -> float | None:
        """Returns when the hand in play began, or None if an interruption has hidden that."""
        return self.bookings.leader.began_s

    @property
    def was_redealt(self) -> bool:
        """Tells whether the hand in play has had a second set of walls."""
        return bool(self.bookings.leader.redealt)

    @property
    def trays_agree(self) -> bool:
        """Tells whether the trays hold the likeliest scores, but for harmless stray sticks."""
        return self.bookings.leader.strays.all_benign

    @property
    def entered_ahead(self) -> bool:
        """Tells whether staff have entered hands that the table has yet to report."""
        return bool(self.bookings.leader.ahead)

    @property
    def doubts(self) -> int:
        """Returns how many other outcomes the last hand may well have had."""
        return questions.doubts(self.bookings)

    @property
    def worth_unknown(self) -> bool:
        return questions.worth_is_unknown(self.bookings)

    @property
    def wants_dealer(self) -> bool:
        return isinstance(self.latest, seen.Rested) and questions.wants_dealer(self.bookings)

    def observe(self, observation: Observation) -> None:
        if isinstance(observation, seen.Resumed):
            self.bookings = Bookings(self.rules, self._start, observation)
            self.debts = Debts(self.rules, self.bookings, observation)
            self._count = 0
        else:
            self.bookings.observe(observation)
            self.debts.observe(observation)
            self._count += 1
        self.now_s = observation.at
        self.latest = observation
        self.unsaved.append(observation)

    def at(self, now_s: float) -> None:
        """Sets the time of whatever comes next."""
        self.now_s = max(now_s, self.now_s)

    def trays_changed(self, trays: Amounts | None) -> None:
        if trays == self.trays:
            return
        if trays is None or self.trays is None:
            self.confirm()
            self.observe(self._resumed_from_events(self.events).but(trays=trays))
        else:
            self.observe(seen.TraysRead(at=self.now_s, scores=trays))

    def slot_changed(self, seat: int, *, filled: bool) -> None:
        self.observe(seen.SlotChanged(at=self.now_s, seat=seat, filled=filled))

    def check_riichi(self, seat: int) -> None:
        """Raises `Refusal` if the stick in this seat's slot can be no riichi."""
        history = self.bookings.leader.history
        if not history.state.riichi[seat]:
            history.played_on(self.rules).then(self.rules, Riichi(seat=seat))

    def riichi_keyed(self, seat: int, kind: RiichiKind) -> None:
        self._observe_entry(seen.RiichiKeyed(at=self.now_s, seat=seat, kind=kind))

    def walls_raised(self) -> None:
        self.observe(seen.WallsRaised(at=self.now_s))

    def dealer_pressed(self, seat: int) -> None:
        asked = questions.wants_dealer(self.bookings)
        self.observe(seen.DealerPressed(at=self.now_s, seat=seat, asked=asked))

    def rested(self, seconds: int) -> None:
        self.observe(seen.Rested(at=self.now_s, seconds=seconds))
        if self._count > _MOST_OBSERVATIONS and not self.shown.events:
            self.observe(self._resumed_from_events(self.events))

    def interrupted(self, *, play_lost: bool = False) -> None:
        self.observe(seen.Interrupted(at=self.now_s, play_lost=play_lost))

    def caught_up(self) -> None:
        """Stops waiting for walls that an offline table has turned out not to have raised."""
        if self.entered_ahead and self.trays_agree:
            self.observe(self._resumed_from_history(self.bookings.leader.history))

    def hand_of(self, event: Event, *, keyed: bool = False, later_s: float = 0) -> int:
        """Returns the place of the hand that an entry is about, if it does not say so itself."""
        timed = with_time_and_source(event, self.now_s + later_s, Source.ENTERED)
        return entry_target.hand_meant(self.rules, self.bookings, timed, keyed=keyed)

    def preview(self, event: Event, hand: int | None = None) -> tuple[State, State]:
        """Returns the states before and after an entered event, or raises `Refusal`."""
        event, hand = self._as_entered(event), self.hand_of(event) if hand is None else hand
        before, _ = entries.with_entered_event(self.rules, self.bookings.shown, event, hand)
        return before.state, before.then(self.rules, event).state

    def enter(self, event: Event, hand: int | None = None, *, ahead: bool = False) -> None:
        """Takes an event from the keys, a phone or staff, in place of any reading of its hand."""
        event, hand = self._as_entered(event), self.hand_of(event) if hand is None else hand
        self._observe_entry(seen.Entered(at=self.now_s, event=event, hand=hand, ahead=ahead))
        if isinstance(event, EndGame) and self.state.status is Status.FINISHED:
            # Whoever ended it has seen its scores, so no later stick may revise its hands.
            self.observe(self._resumed_from_events(self.events).but(asks=self.debts.asked))

    def claim_chips(self, seat: int, count: int) -> None:
        hand = max(self.bookings.shown.hands - 1, 0)
        self._observe_entry(seen.ChipsClaimed(at=self.now_s, seat=seat, count=count, hand=hand))

    def confirm(self) -> None:
        """Takes what is shown as right, as the OK key says."""
        shown, over = self.bookings.shown, self.state.status is Status.FINISHED
        unseen = self.debts.asked and (over or self.trays is None)
        if unseen or shown.hands > self.bookings.booked.hands:
            scores = shown.state.hands[-1].scores if shown.hands else ()
            self.observe(seen.Confirmed(at=self.now_s, hands=shown.hands, scores=scores))

    def answer_doubt(self, *, shown_is_right: bool) -> None:
        if self.doubts and (end := self.bookings.shown.hand_end):
            where = position(end.state)
            self.observe(
                seen.DoubtAnswered(
                    at=self.now_s, hands=end.hands, position=where, right=shown_is_right
                )
            )

    def seat_wind_honba(self) -> None:
        """Adds a honba after a win with a seat-wind triplet, or takes that back."""
        hands = self.shown.state.hands
        if not (self.rules.honba.seat_wind_bonus and hands and hands[-1].ending.wins):
            raise not_allowed("ここで本場は増やせません", "no honba can be added here")
        self.confirm()
        if isinstance(last := self.events[-1], Adjust) and last.honba is not None:
            events = self.events[:-1]
        else:
            more = self._as_entered(Adjust(honba=self.state.honba + 1))
            events = [*self.events, *self.bookings.ledger.preview(more).events]
        self.observe(self._resumed_from_events(events))

    def accept(self) -> Amounts:
        """Takes the trays as they are, and returns how far they were from the scores."""
        off, history = self.debts.unsettled, self.bookings.leader.history
        if not (off and any(off)):
            raise not_allowed("点棒は合っています", "the trays are right already")
        if min(off) >= 0 or max(off) <= 0:
            lost = minus(self.debts.lost, off)
            self.observe(self._resumed_from_history(history).but(lost=lost))
        elif sum(off):
            raise not_allowed("点棒の合計が合いません", "the trays do not add up to the total")
        else:
            self.observe(self._resumed_from_history(self._adjusted_history(history, off)))
        return off

    def undo(self) -> None:
        """Takes back the riichi on the table; else all booked since the last hand; else that."""
        self.confirm()
        events, hands = self.events, len(self.state.hands)
        if not (events or self.shown.events):
            raise not_allowed("戻せる局がありません", "there is nothing to undo")
        if not self.shown.events:
            alone = self.bookings.ledger.last_ended_a_hand or isinstance(
                events[-1], Stop | Continue
            )
            since = sum(len(state.hands) == hands for state in self.states) - 1
            events = events[: -1 if alone else -since]
        self.observe(self._resumed_from_events(events).but(riichi=(), owed=None, undone=True))

    def correct(self, events: Sequence[Event], *, asks: bool) -> None:
        """Puts other events in place of those booked. The displays may ask for what that moves."""
        after = Ledger(self.rules, self._start, events).states[-1]
        before, strays = self.state, self.bookings.leader.strays
        over = after.status is Status.FINISHED and before.status is Status.FINISHED
        moved, owed = minus(before.paid_scores, after.paid_scores), None
        if self.trays is None:
            owed = plus(self.debts.owed, moved) if asks and not over else None
        elif self.bookings.leader.history.hands > len(before.hands):
            # The hand that is being paid is read again.
            owed = plus(strays.due.before or strays.standing, moved)
        self.observe(self._resumed_from_events(events).but(owed=owed, asks=asks and not over))

    def moved_to(self, trays: Amounts | None, *, dealt: bool) -> Amounts:
        """Goes on at a table with these trays, and returns what was still owed at this one.

        The trays here are the only evidence of a hand that is not booked. So it is booked first,
        and as a guess if it was paid wrongly or only in part.
        """
        self.observe(seen.Rested(at=self.now_s, seconds=seen.QUIET_S))
        owed = self.debts.unsettled or self.debts.owed
        resumed = self._resumed_from_history(self.bookings.leader.history)
        self.observe(resumed.but(trays=trays, owed=None if trays else owed, lost=None, dealt=dealt))
        return owed

    def _observe_entry(self, entry: seen.Entered | seen.ChipsClaimed | seen.RiichiKeyed) -> None:
        """Observes an entry, unless the rules refuse it in the game as it is shown."""
        history = self.bookings.shown
        if isinstance(entry, seen.RiichiKeyed):
            history = self.bookings.leader.history
        entries.with_entry(self.rules, history, entry, self.bookings.search.slots)
        self.observe(entry)

    def _as_entered(self, event: Event) -> Event:
        return with_time_and_source(event, self.now_s, Source.ENTERED)

    def _adjusted_history(self, history: History, off: Amounts) -> History:
        """Returns the history with the scores moved, before its last hand if that was mispaid."""
        end, later = history.hand_end, []
        if self.bookings.leader.is_unpaid and end and end.parent and end.event:
            ending = end.event
            if isinstance(ending, Sticks):
                ending = ending.model_copy(update={"scores": plus(ending.scores, off)})
            history, later = end.parent, [ending, *history.events_since(end)]
        history = history.played_on(self.rules)
        adjust = with_time_and_source(
            Adjust(scores=plus(history.state.scores, off)), None, Source.ENTERED
        )
        return history.then(self.rules, adjust).with_legal(self.rules, later)

    def _resumed_from_history(self, history: History) -> seen.Resumed:
        booked = history.bookable
        riichi = [each for each in history.events_since(booked) if isinstance(each, Riichi)]
        return self._resumed_from_events(self.bookings.events_of(booked)).but(riichi=tuple(riichi))

    def _resumed_from_events(self, events: Sequence[Event]) -> seen.Resumed:
        """Returns the observation that these events are all, with the table as it is."""
        riichi = []
        for event in self.shown.events:
            if not isinstance(event, Riichi | Continue):
                break
            riichi += [event] if isinstance(event, Riichi) else []
        return seen.Resumed(
            at=self.now_s,
            events=tuple(events),
            riichi=tuple(riichi),
            trays=self.trays,
            owed=None if self.trays else self.debts.owed,
            lost=self.debts.lost,
            dealt=self.bookings.leader.raised,
        )
