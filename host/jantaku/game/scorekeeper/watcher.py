"""Takes what happens at a table, and decides when a reading of it is booked.

Half a payment can look like a smaller whole one, and the next dealer often presses before the
last payer has paid. So a reading stays provisional until the table has been quiet, somebody
confirms it, or the next hand is plainly under way.
"""

from collections.abc import Sequence

from jantaku.game.checks import riichi_cost
from jantaku.game.events import Event, Riichi, RiichiKind, Source
from jantaku.game.record import Start
from jantaku.game.scorekeeper import amending, closing, stakes
from jantaku.game.scorekeeper.evidence import QUIET_S, REST_S, SHORTEST_DRAW_S, Amounts, Evidence
from jantaku.game.scorekeeper.ledger import Ledger, stamped
from jantaku.game.scorekeeper.reading import Reading, Verdict, nearest_reading, read, read_at
from jantaku.game.scorekeeper.trays import at_seat, outside, plus
from jantaku.game.state import State, Status
from jantaku.rules.flow import AbortReason
from jantaku.rules.model import Rules


class Watcher:
    """One game. `events` are booked, and `reading` is what the table makes of things since."""

    def __init__(self, rules: Rules, start: Start, events: Sequence[Event], seen: Evidence) -> None:
        self.rules, self.seen = rules, seen
        self.ledger = Ledger(rules, start, events)
        self.events, self.states = self.ledger.events, self.ledger.states
        self._none = (0,) * rules.players
        self._look()

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def doubts(self) -> tuple[Event, ...]:
        return self.reading.doubts if self._ended else self.seen.doubts

    @property
    def worth_unknown(self) -> bool:
        if self._ended:
            return self.reading.worth_unknown
        return self.seen.worth_unknown and amending.none_dealt_since(self.ledger, self.seen)

    @property
    def wants_dealer(self) -> bool:
        """New walls came up and nothing was paid: a draw, an abort or a misdeal."""
        seen = self.seen
        if seen.rested_s < REST_S or seen.trays is None or seen.stakes or len(seen.raises_s) < 2:
            return False
        if self.state.status is not Status.PLAYING or self.reading.verdict is not Verdict.AGREED:
            return False
        may_abort = any(map(self.rules.aborts.after, AbortReason))
        return may_abort or seen.raises_s[-1] - seen.raises_s[-2] >= SHORTEST_DRAW_S

    def begin_with(self, missing: Amounts) -> None:
        """The sticks that each tray lacks as the game begins."""
        self.seen.missing = missing
        self._look()

    def at(self, now_s: float) -> None:
        """Comes before each thing that happens at the table."""
        self.seen.now_s, self.seen.rested_s = max(now_s, self.seen.now_s), 0

    def trays_changed(self, trays: Amounts | None) -> None:
        seen = self.seen
        if trays == seen.trays:
            return
        closing.note_ending(self.rules, self.state, seen, self.reading)
        if trays is None:
            self.confirm()
            seen.owed, seen.wrong, seen.settling = self._none, False, False
        elif seen.trays is None:
            seen.settling = True
        seen.trays, seen.moved_s = trays, seen.now_s
        if seen.paying_s is None:
            seen.paying_s = seen.now_s
        stakes.note_withdrawals(self.rules, self.ledger.line(), seen)
        if amending.paid_again(self.ledger, seen):
            booked, seen.paying_s = self.state, self.state.seconds
            self.ledger.take_back()
            if booked.scores == self.state.scores:
                # Should this be only change being made, the hand without payment is read again.
                seen.dealer_press = booked.dealer
            seen.raises_s, seen.owed = [0, *[seen.now_s for _ in seen.raises_s[:1]]], self._none
            seen.forget_doubts()
        self._look()
        if trays == closing.starting_trays(self.rules):
            self._end_if_sticks_go_back()

    def riichi(self, seat: int, kind: RiichiKind = RiichiKind.NORMAL) -> None:
        """A stick in the slot, or the key for another kind."""
        riichi = Riichi(seat=seat, kind=kind)
        if previous := self._hand_before_riichi(seat):
            # A riichi that is refused books nothing.
            stakes.played_on(self.rules, previous.line).then(self.rules, riichi)
            self._book(previous)
        declared = stakes.declared(self.seen, seat, kind)
        stakes.with_riichi(self.rules, self.ledger.line(), declared)
        self.seen.stakes, self.seen.dealer_press = declared, None
        self.seen.forget_doubts()
        self._look()
        self._stop_settling()

    def stick_lifted(self, seat: int) -> None:
        stakes.lift(self.seen, seat)
        stakes.note_withdrawals(self.rules, self.ledger.line(), self.seen)
        self._look()

    def walls_raised(self) -> None:
        seen = self.seen
        if self._ended and seen.paying_s is not None and seen.raises_around_payment()[1]:
            self._book(self.reading)
        seen.raises_s = [*seen.raises_s[:1], *seen.raises_s[1:][-2:], seen.now_s]
        self._look()

    def dealer_pressed(self, seat: int) -> None:
        """A late press can still settle a doubt about the last hand."""
        seen = self.seen
        if not self._ended and self.state.dealer != seat and len(seen.raises_s) < 2:
            for doubt in seen.doubts:
                if self.ledger.line(without=1).then(self.rules, doubt).state.dealer == seat:
                    self._replace_last(doubt, Source.INFERRED)
                    return
        seen.dealer_press = seat
        self._look()

    def rested(self, seconds: int) -> None:
        seen = self.seen
        seen.rested_s = seconds
        if not self._ended:
            stakes.note_withdrawals(self.rules, self.ledger.line(), seen)
            self._look()
        self._end_if_sticks_go_back()
        seen.wrong = self._looks_wrong()
        if seconds < QUIET_S:
            return
        # Play is never locked: with the next walls up, a wrong payment counts as its nearest.
        played_past = self._unexplained and seen.raises_around_payment()[1]
        if self._ends_hand(self.reading) and (self._ended or played_past):
            self._book(self.reading)
        elif not self._unexplained:
            seen.dealer_press, seen.stakes = None, stakes.standing(seen)
            if seen.trays is None or seen.raises_s or self.state.status is Status.FINISHED:
                self._stop_settling()
                seen.wrong &= any(self.reading.owed)

    def confirm(self) -> None:
        """The OK key: what is shown is right."""
        if self._ended:
            self._book(self.reading)
        elif self.seen.trays is None or self.state.status is Status.FINISHED:
            self._stop_settling()

    @property
    def _ended(self) -> bool:
        return self.reading.verdict is Verdict.ENDED

    @property
    def _unexplained(self) -> bool:
        return self.reading.verdict is Verdict.UNEXPLAINED

    def _ends_hand(self, reading: Reading) -> bool:
        return len(reading.line.state.hands) > len(self.state.hands)

    def _look(self) -> None:
        """Reads the evidence afresh, and notes in it what that reading has shown."""
        rules, seen = self.rules, self.seen
        self.reading = read(rules, self.state, seen)
        # A wrong payment's nearest outcome only says who owes what. It is not shown as a score.
        self.shown = self.reading.line
        if self._unexplained and self._finished_paying():
            self.reading = nearest_reading(rules, self.reading, seen)
        reading, state = self.reading, self.reading.line.state
        # A stick in somebody's hand may pass for a marker, so such a reading is not held on to.
        held = reading.markers in (seen.markers, self._none) or state.paid_scores == seen.read_as
        seen.read_as = state.paid_scores if self._ended and held else None
        if seen.trays is None:
            return
        if state.status is Status.FINISHED and seen.settling:
            if closing.all_paid_that_can_be(rules, state, seen.trays, reading.owed):
                self._stop_settling()
        elif reading.verdict is Verdict.AGREED:
            seen.missing, markers = outside(rules, state, seen) or (seen.missing, seen.markers)
            # A stick on its way to the winner looks like a marker, but not for long.
            quiet = seen.rested_s >= QUIET_S
            seen.markers = markers if quiet else tuple(map(min, markers, seen.markers))
            seen.owed, seen.settling, seen.wrong = self._none, False, False
            seen.paying_s = seen.undone_trays = None
            closing.note_agreement(rules, seen)
        elif reading.verdict is Verdict.OWING:
            seen.paying_s = None
        else:
            seen.wrong &= not self._ended

    def _finished_paying(self) -> bool:
        """Slow payers are given until the table is quiet, unless they have moved on already."""
        seen = self.seen
        if seen.wrong or seen.rested_s >= QUIET_S:
            return True
        moved_on = seen.dealer_press is not None or bool(seen.raises_around_payment()[1])
        return bool(seen.rested_s) and moved_on and self.reading.adds_up

    def _looks_wrong(self) -> bool:
        seen, owed = self.seen, self.reading.owed
        if seen.trays is None or not any(owed) or seen.trays == seen.undone_trays:
            return False
        at_once = self._unexplained and not sum(owed) and self._finished_paying()
        return seen.wrong or seen.rested_s >= QUIET_S or at_once

    def _stop_settling(self) -> None:
        """What is unpaid now stays owed, and further movement may be a new hand."""
        seen = self.seen
        if seen.settling:
            carried = seen.trays is not None and self.state.status is not Status.FINISHED
            seen.owed, seen.settling = self.reading.owed if carried else self._none, False
            self._look()

    def _hand_before_riichi(self, seat: int) -> Reading | None:
        """A riichi shows that the next hand is on. Its stick may have left the tray already."""
        rules, seen = self.rules, self.seen
        if seen.trays is None or not (self._ended or self._unexplained):
            return None
        costs = dict.fromkeys(riichi_cost(rules, kind) for kind in RiichiKind)
        tries = (plus(seen.trays, at_seat(rules.players, seat, cost)) for cost in costs)
        best = min(
            (read_at(rules, self.state, seen, trays) for trays in tries),
            key=lambda each: (each.verdict.value, abs(sum(each.owed))),
        )
        sure = seen.wrong or best.verdict is Verdict.ENDED
        return best if sure and self._ends_hand(best) else None

    def _end_if_sticks_go_back(self) -> None:
        if closing.sticks_going_back(self.rules, self.state, self.seen, self.reading):
            self._book(closing.as_it_stood(self.rules, self.state, self.seen))

    def _book(self, reading: Reading, *, settling: bool = False) -> None:
        seen = self.seen
        if self._ends_hand(reading):
            unpaid = reading.verdict is Verdict.ENDED and seen.paying_s is None
            seen.raises_s = (seen.raises_s if unpaid else seen.raises_around_payment()[1])[-1:]
            seen.dealer_press = seen.paying_s = None
        self.ledger.book(reading.line.events)
        over = self.state.status is Status.FINISHED and not settling
        seen.stakes, seen.owed, seen.settling = [], self._none if over else reading.owed, settling
        seen.doubts, seen.worth_unknown = reading.doubts, reading.worth_unknown
        seen.markers = reading.markers or seen.markers
        seen.undone_trays = seen.ending_trays = seen.read_as = None
        seen.wrong &= any(seen.owed)
        self._look()

    def _replace_last(self, event: Event, source: Source) -> None:
        self.ledger.take_back()
        self.ledger.book(
            self.ledger.line().then(self.rules, stamped(event, event.at, source)).events
        )
        self.seen.forget_doubts()
        self._look()
