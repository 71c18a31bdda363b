"""One table and the game on it, kept in step with the store. Changes go inside a transaction."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

from jantaku.game.engine import begin
from jantaku.game.events import Event
from jantaku.game.record import Start
from jantaku.game.scorekeeper.evidence import Amounts, Evidence, Stake
from jantaku.game.scorekeeper.keeper import Scorekeeper
from jantaku.game.scorekeeper.reading import Verdict
from jantaku.game.state import Status
from jantaku.game.walls import SIDES
from jantaku.language import Words
from jantaku.parlor import news
from jantaku.parlor.bookings import add_game, save_events
from jantaku.rules.model import Rules
from jantaku.rules.sticks import tray_score
from jantaku.store.notices import NoticeKind, Wording
from jantaku.store.rows import GameRow, GameStatus, Occupant, Proposal, Question, Setup, TableRow
from jantaku.store.store import Store
from jantaku.store.trail import Author

_Item = TypeVar("_Item")
_ENDED = Words("ゲームが終了しました。", "The game has ended.")


class Game:
    """A game while it is on a table: its row as stored, and its scorekeeper."""

    def __init__(self, row: GameRow, seen: Evidence) -> None:
        self.row = row
        self.keeper = Scorekeeper(row.rules, row.start, row.events, seen)
        self.announced: tuple[Event, ...] = self.keeper.shown.events

    @property
    def debts(self) -> tuple[Amounts, bool]:
        """What each seat owes, and whether the trays are wrong. Half a payment is no debt."""
        reading, wrong = self.keeper.reading, self.keeper.seen.wrong
        hidden = reading.verdict is Verdict.UNEXPLAINED and not wrong
        return (0,) * len(reading.owed) if hidden else reading.owed, wrong

    @property
    def finished(self) -> bool:
        return self.keeper.state.status is Status.FINISHED

    def by_side(self, by_seat: Sequence[_Item], empty: _Item) -> list[_Item]:
        at = dict(zip(self.row.sides, by_seat, strict=True))
        return [at.get(side, empty) for side in range(SIDES)]


class Table:
    def __init__(self, store: Store, row: TableRow) -> None:
        self._store, self.row = store, row
        self.id, self.memory, self.fittings = row.id, row.memory, store.fittings
        game = None if self.memory.game_id is None else store.game(self.memory.game_id)
        # The last game stays on the table, finished, until the next begins.
        self.game = Game(game, self.memory.seen) if game and self.memory.seen else None
        self._announced = self._unbooked()
        self.minutes_left: int | None = None
        """What the displays say of `memory.deadline`."""

    @property
    def name(self) -> str:
        return self.row.name or str(self.id)

    @property
    def rules(self) -> Rules:
        return self.row.rules

    @property
    def has_controller(self) -> bool:
        return self.row.chip_id is not None

    @property
    def proposal(self) -> Proposal | None:
        asked = self.memory.confirming
        return self.memory.proposal if asked and asked[0] is Question.PROPOSAL else None

    @property
    def playing(self) -> Game | None:
        return self.game if self.game and not self.game.finished else None

    @property
    def seated(self) -> tuple[int, ...]:
        empty = self.row.setup.empty_side if self.rules.players < SIDES else None
        return tuple(side for side in range(SIDES) if side != empty)

    @property
    def has_trays(self) -> bool:
        return self.row.setup.trays and bool(self.rules.starting_sticks)

    @property
    def has_empty_tray(self) -> bool:
        return self.has_trays and any(not any(self.memory.counts[s] or ()) for s in self.seated)

    def sides_from(self, first_dealer: int) -> tuple[int, ...]:
        """The side of each seat."""
        first = self.seated.index(first_dealer)
        return self.seated[first:] + self.seated[:first]

    def trays(self, sides: Sequence[int]) -> Amounts | None:
        """The scores that these sides' trays stand for, if the table can see them."""
        held = [counts for side in sides if (counts := self.memory.counts[side]) is not None]
        if not self.has_trays or self.memory.blind or len(held) < len(sides):
            return None
        return tuple(tray_score(self.rules, counts) for counts in held)

    def configure(self, rules: Rules, setup: Setup, at: datetime) -> None:
        """Other rules, another empty side or plain mode take the present game off the table."""
        before = (self.rules, self.seated, self.row.setup.plain)
        self.row = self.row._replace(rules=rules, setup=setup)
        if before != (rules, self.seated, setup.plain):
            self.clear(at)
            seating = (who if s in self.seated else None for s, who in enumerate(self.row.seating))
            self.row = self.row._replace(seating=tuple(seating))
        elif self.game:
            self.game.keeper.trays_changed(self.trays(self.game.row.sides))
        self.revise(self.row, at)

    def revise(self, row: TableRow, at: datetime) -> None:
        """Stores a change that staff have made."""
        self.row = row._replace(revision=row.revision + 1)
        self._store.save_table(self.row)
        self.announce(news.TableChanged(at=at, table=self.id))

    def clear(self, at: datetime) -> None:
        """Takes the game off the table. An unfinished one is abandoned."""
        if game := self.playing:
            game.keeper.confirm()
            self.save(at)
        if game := self.playing:
            self._store.save_game(game.row._replace(status=GameStatus.ABANDONED, ended_at=at))
            self.announce(news.GameAbandoned(at=at, table=self.id, game=game.row.id))
        self.release()

    def release(self) -> None:
        """Forgets the game, and leaves it as it is stored."""
        memory = self.memory
        self.game = memory.game_id = memory.seen = memory.confirming = None
        memory.first_dealer = None

    def start_game(self, first_dealer: int, start: Start, at: datetime) -> Game:
        """`first_dealer` is the side of seat 0. Raises `Refusal` for a start that cannot be."""
        rules, sides = self.rules, self.sides_from(first_dealer)
        begin(rules, start)
        self.clear(at)
        occupants = tuple(self.row.seating[side] or Occupant() for side in sides)
        use = self.row.use.kind
        row = add_game(
            self._store, self.id, rules, start, sides=sides, occupants=occupants, use=use, at=at
        )
        return self.take_game(row)

    def take_game(self, row: GameRow, now_s: float = 0, stakes: Sequence[Stake] = ()) -> Game:
        """Puts a stored game on the table, `now_s` into it and with these riichi standing."""
        memory, none = self.memory, (0,) * row.rules.players
        memory.seen = Evidence(
            trays=None,
            owed=none,
            markers=none,
            missing=none,
            now_s=now_s,
            stakes=list(stakes),
            raises_s=[now_s] * memory.dealt,
        )
        memory.game_id, memory.began_ds = row.id, None
        memory.dealt = memory.ready = False
        self.game = Game(row, memory.seen)
        self.game.keeper.trays_changed(self.trays(row.sides))
        self._announced = self._unbooked()
        return self.game

    def announce(self, item: news.News) -> None:
        news.announce(self._store, item)

    def tell_staff(self, kind: NoticeKind, words: Words, at: datetime) -> None:
        notice = self._store.notices.add(at, self.id, self.memory.game_id, kind, words)
        self.announce(
            news.NoticeRaised(
                at=at, table=self.id, notice=notice, kind=kind, text=Wording.of(words)
            )
        )

    def save(self, at: datetime, author: Author | None = None) -> None:
        """Stores and announces whatever has changed. With no author, the table itself did it."""
        self.save_bookings(at, author)
        if game := self.game:
            shown = game.keeper.shown
            if shown.events != game.announced:
                game.announced = shown.events
                self.announce(
                    news.GameProvisional(
                        at=at,
                        table=self.id,
                        game=game.row.id,
                        events=shown.events,
                        position=news.Position.of(shown.state),
                    )
                )
            if self._unbooked() != self._announced:
                self._announced = self._unbooked()
                self.announce(news.GameChanged(at=at, table=self.id, game=game.row.id))
        self._store.save_memory(self.id, self.memory)

    def save_bookings(self, at: datetime, author: Author | None = None) -> None:
        """The part of `save` that cannot wait for the last of several entries."""
        game = self.game
        if game is None or tuple(game.keeper.events) == game.row.events:
            return
        keeper, was_playing = game.keeper, game.row.status is GameStatus.PLAYING
        game.row = save_events(self._store, game.row, keeper.events, keeper.states, at, author)
        game.announced = ()
        self.memory.missing = sum(keeper.seen.missing)
        if game.finished and was_playing:
            self.memory.dealt, self.memory.deadline = bool(keeper.seen.raises_s), None
            self.tell_staff(NoticeKind.GAME_ENDED, _ENDED, at)

    def _unbooked(self) -> object:
        return self.game and (self.game.debts, self.proposal)
