"""What people tell the table, over and above what it has seen: results, answers and undo."""

from typing import NamedTuple

from jantaku.game.events import Adjust, Continue, Event, Foul, Source, Stop, Win
from jantaku.game.refusal import not_allowed
from jantaku.game.scorekeeper import amending, stakes
from jantaku.game.scorekeeper.evidence import Amounts
from jantaku.game.scorekeeper.ledger import Line, stamped
from jantaku.game.scorekeeper.reading import Reading, Verdict, read_at
from jantaku.game.scorekeeper.trays import minus, plus
from jantaku.game.scorekeeper.watcher import Watcher
from jantaku.game.state import State


class _Place(NamedTuple):
    """Where an entered event goes."""

    before: State
    line: Line
    """It ends with the event."""
    replaced: int = 0
    """How many booked events give way to it."""
    follows: bool = False
    """It comes after what is shown, which is booked first."""


class Scorekeeper(Watcher):
    def preview(self, event: Event) -> tuple[State, State]:
        """The states before and after an entered event, or `Refusal`."""
        place = self._place(event)
        return place.before, place.line.state

    def enter(self, event: Event) -> None:
        """From the keys, a phone or staff. A result takes the place of any reading."""
        seen, place = self.seen, self._place(event)
        if place.follows:
            self.confirm()
        raises_s, after = seen.raises_s, place.line.state
        self.ledger.take_back(place.replaced)
        due = minus(place.before.scores, after.paid_scores)
        owed, settling = seen.owed if seen.trays else due, True
        if seen.trays and isinstance(event, Foul) and len(after.hands) == len(place.before.hands):
            # The hand goes on, or is being paid, so the trays are still to be read.
            owed, settling = plus(seen.owed, due), seen.settling
        self._book(Reading(Verdict.OWING, place.line, owed), settling=settling)
        if place.replaced:
            seen.raises_s = raises_s

    def answer_doubt(self, *, shown_is_right: bool) -> None:
        self.confirm()
        if not self.seen.doubts:
            return
        first, *rest = self.seen.doubts
        if shown_is_right:
            self._replace_last(self.events[-1], Source.INFERRED)
        else:
            self._replace_last(first, Source.GUESSED if rest else Source.INFERRED)
            self.seen.doubts = tuple(rest)

    def seat_wind_honba(self) -> None:
        """One more honba after a win with a seat-wind triplet. Pressed again, it is taken back."""
        hands = self.shown.state.hands
        if not (self.rules.honba.seat_wind_bonus and hands and hands[-1].ending.wins):
            raise not_allowed("ここで本場は増やせません", "no honba can be added here")
        self.confirm()
        if isinstance(last := self.events[-1], Adjust) and last.honba is not None:
            self.ledger.take_back()
        else:
            self._adjust(self.ledger.line(), Adjust(honba=self.state.honba + 1))
        self.seen.forget_doubts()
        self._look()

    def accept(self) -> Amounts:
        """Takes the trays as they are, and returns how far they were from the scores."""
        seen = self.seen
        owed = read_at(self.rules, self.state, seen, seen.trays).owed if seen.trays else ()
        if not any(owed):
            raise not_allowed("点棒は合っています", "the trays are right already")
        if min(owed) >= 0 or max(owed) <= 0:
            seen.missing = minus(seen.missing, owed)
        elif sum(owed):
            raise not_allowed("点棒の合計が合いません", "the trays do not add up to the total")
        else:
            line = stakes.played_on(self.rules, self.shown)
            self._adjust(line, Adjust(scores=plus(line.state.scores, owed)))
            seen.stakes = []
        seen.owed, seen.undone_trays = self._none, None
        self._look()
        self.confirm()
        return owed

    def undo(self) -> None:
        """Takes back the riichi on the table; else all booked since the last hand; else that."""
        self.confirm()
        seen = self.seen
        if stakes.standing(seen):
            seen.stakes = []
            self._look()
            return
        if not self.events:
            raise not_allowed("戻せる局がありません", "there is nothing to undo")
        alone = self.ledger.last_ended_a_hand or isinstance(self.events[-1], Stop | Continue)
        since = sum(len(state.hands) == len(self.state.hands) for state in self.states) - 1
        self.ledger.take_back(1 if alone else since)
        seen.forget_doubts()
        seen.stakes, seen.dealer_press = [], None
        seen.undone_trays, seen.ending_trays = seen.trays, None
        seen.owed, seen.settling, seen.wrong = self._none, False, False
        self._look()

    def _place(self, event: Event) -> _Place:
        rules, ledger = self.rules, self.ledger
        event = stamped(event, self.seen.now_s, Source.ENTERED)
        if self._follows_reading(event):
            shown = self.shown.state
            return _Place(shown, Line((), shown).then(rules, event), follows=True)
        if not self._ended and (again := amending.entered_again(ledger, self.seen, event)):
            return _Place(ledger.states[-2], again, replaced=1)
        winners = [winner.seat for winner in event.winners] if isinstance(event, Win) else []
        in_play = stakes.with_riichi(rules, ledger.line(), stakes.standing(self.seen, winners))
        return _Place(in_play.state, in_play.then(rules, event))

    def _follows_reading(self, event: Event) -> bool:
        """With the next walls up, a foul is the next hand's, unless it names the chombo shown."""
        if not (isinstance(event, Foul) and self._ended):
            return isinstance(event, Stop | Continue)
        names_it = event.seat in self.shown.state.hands[-1].ending.offenders
        return bool(self.seen.raises_around_payment()[1]) and not names_it

    def _adjust(self, line: Line, adjust: Adjust) -> None:
        entered = stamped(adjust, self.seen.now_s, Source.ENTERED)
        self.ledger.book(line.then(self.rules, entered).events)
