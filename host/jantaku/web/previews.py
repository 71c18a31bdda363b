"""What a filled-in form would do to a game, and the calls to the API that do it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from jantaku.api.app import PREFIX
from jantaku.game.engine import apply
from jantaku.game.events import (
    Abort,
    Chombo,
    Continue,
    Draw,
    Event,
    Foul,
    Riichi,
    Stop,
    Win,
)
from jantaku.game.refusal import Refusal
from jantaku.game.scorekeeper.keeper import Scorekeeper
from jantaku.game.scorekeeper.ledger import Ledger
from jantaku.game.state import Ending, Hand, State
from jantaku.language import Words
from jantaku.parlor.corrections import corrected, hands_of
from jantaku.parlor.declined import Cause, Declined, no_such
from jantaku.store.rows import GameRow
from jantaku.web.hand_form import HandForm, Unfinished


class Unchanged(Unfinished):
    def __init__(self) -> None:
        super().__init__(Words("まだ変更はありません。", "Nothing is changed yet."))


class Call(NamedTuple):
    method: str
    path: str
    body: dict[str, object]


class Preview(NamedTuple):
    before: State
    after: State
    hand: Hand | None
    """The one that was entered or corrected."""
    calls: list[Call]
    dropped: int = 0
    """Later hands that go, because the game ends sooner."""


class BookedHand(NamedTuple):
    """A hand's events in three parts, of which the hand in play has only the first."""

    row: GameRow
    ledger: Ledger
    place: int
    during: list[Event]
    result: list[Event]
    answers: list[Event]
    """The last dealer's."""
    ending: Ending | None

    @classmethod
    def of(cls, row: GameRow, place: int) -> "BookedHand":
        ledger = Ledger(row.rules, row.start, row.events)
        hands, ended = hands_of(ledger), ledger.states[-1].hands
        if place >= len(hands):
            raise no_such("局", "hand", place)
        if place == len(ended):
            return cls(row, ledger, place, hands[place], [], [], None)
        answers: list[Event] = [e for e in hands[place] if isinstance(e, Stop | Continue)]
        *during, result = hands[place][: len(hands[place]) - len(answers)]
        return cls(row, ledger, place, during, [result], answers, ended[place].ending)

    @property
    def form(self) -> HandForm:
        return HandForm.of(self.ending, self.during, self.result)

    def corrected(self, form: HandForm) -> Preview:
        events = self._events(form)
        # The last dealer's answer stays if the question does.
        if self.answers and events:
            with suppress(Refusal):
                return self._replaced_by([*events, *self.answers], form.reason)
        return self._replaced_by(events, form.reason)

    def _events(self, form: HandForm) -> list[Event]:
        """What the form leaves alone stays as it was booked, with its time, source and tiles."""
        if form.outcome == "undo":
            return []
        riichis = {(each.seat, each.kind): each for each in form.riichis()}
        events = [
            event
            for at, event in enumerate(self.during)
            if (
                riichis.pop((event.seat, event.kind), None)
                if isinstance(event, Riichi)
                else at in form.keep
            )
        ]
        events += riichis.values()
        if form.outcome == "keep":
            return [*events, *self.result]
        event = form.event(self.row.rules)
        if isinstance(event, Foul):
            return [*events, event, *self.result]
        with suppress(Unfinished, Refusal):
            shown = self.form.event(self.row.rules)
            if event == shown:
                return [*events, *self.result]
            if form.outcome == self.form.outcome:
                event = _with_booked_winners(event, shown, self.result[0])
        return [*events, event]

    def _replaced_by(self, events: Sequence[Event], reason: str) -> Preview:
        row, old, place, drop = self.row, self.ledger, self.place, False
        try:
            new = corrected(old, row.start, place, events, drop_later_hands=drop)
        except Declined as declined:
            if declined.cause is not Cause.LATER_HANDS:
                raise
            new = corrected(old, row.start, place, events, drop_later_hands=(drop := True))
        if new.events == old.events:
            raise Unchanged
        before, after = old.states[-1], new.states[-1]
        body = {
            "revision": row.revision,
            "reason": reason or None,
            "hand": place,
            "events": events,
            "drop_later_hands": drop,
        }
        return Preview(
            before,
            after,
            _hand(after, place) if events else None,
            [Call("POST", f"{PREFIX}/games/{row.id}/corrections", dict(body))],
            max(len(before.hands) - (not events) - len(after.hands), 1) * drop,
        )


def _with_booked_winners(event: Event, shown: Event, booked: Event) -> Event:
    """The form shows a hand's tiles as their value. A winner left as `shown` keeps the tiles."""
    if not (isinstance(event, Win) and isinstance(shown, Win) and isinstance(booked, Win)):
        return event
    by_seat = {each.seat: each for each in booked.winners}
    winners = (by_seat[each.seat] if each in shown.winners else each for each in event.winners)
    return event.model_copy(update={"winners": tuple(winners)})


def entry(row: GameRow, keeper: Scorekeeper, form: HandForm) -> Preview:
    """New riichi go first. Only a table without riichi slots offers them."""
    event, state = form.event(row.rules), keeper.shown.state
    standing = [seat for seat, kind in enumerate(state.riichi) if kind]
    riichis = [each for each in form.riichis() if each.seat not in standing]
    if isinstance(event, Win | Draw | Abort | Chombo) and not riichis:
        before, after = keeper.preview(event)
    else:
        before = after = state
        for each in (*riichis, event):
            after = apply(row.rules, after, each)
    calls = [
        Call(
            "POST",
            f"{PREFIX}/games/{row.id}/events",
            {"revision": "$revision" if step else row.revision, "event": each},
        )
        for step, each in enumerate((*riichis, event))
    ]
    return Preview(before, after, _hand(after, len(before.hands)), calls)


def _hand(state: State, index: int) -> Hand | None:
    return state.hands[index] if index < len(state.hands) else None
