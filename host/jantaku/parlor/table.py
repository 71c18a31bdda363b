"""One table and the game on it, kept in step with the store. Changes go inside a transaction."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Self, TypeVar

from jantaku.game.engine import begin
from jantaku.game.events import Event
from jantaku.game.record import Start
from jantaku.game.state import Status
from jantaku.game.walls import SIDES
from jantaku.language import Words, side_name
from jantaku.parlor import news
from jantaku.parlor.bookings import add_game, save_events
from jantaku.parlor.debt_notices import debt_words
from jantaku.rules.model import Rules
from jantaku.rules.sticks import tray_score
from jantaku.scorekeeper.keeper import Scorekeeper
from jantaku.scorekeeper.observations import Amounts, Resumed, TraysRead
from jantaku.sheets.terms import rules_title
from jantaku.store.notices import DebtOutcome, NoticeKind, Wording
from jantaku.store.rows import (
    GameRow,
    GameStatus,
    Leaving,
    Occupant,
    Proposal,
    Question,
    Setup,
    TableRow,
    Use,
    UseKind,
)
from jantaku.store.store import Store
from jantaku.store.trail import Author

_Item = TypeVar("_Item")
_ENDED = Words("ゲームが終了しました。", "The game has ended.")
_WRONG = Words("点棒が合いません。{debts}", "The sticks are wrong. {debts}")
_RULES_RETURNED = Words(
    "この卓のルールは「{rules}」に戻りました。", "The table has its own rules again: {rules}."
)


class Game:
    """A game while it is on a table: its row as stored, and its scorekeeper."""

    def __init__(self, row: GameRow, keeper: Scorekeeper) -> None:
        self.row, self.keeper = row, keeper
        self.announced: tuple[Event, ...] = keeper.shown.events

    @classmethod
    def stored(cls, store: Store, row: GameRow) -> Self:
        """Reads a game again. If this release reads it differently, what was booked stands."""
        keeper = Scorekeeper.after(row.rules, row.start, store.observations.of_game(row.id))
        if tuple(keeper.events) != row.events:
            keeper.correct(row.events, asks=False)
        return cls(row, keeper)

    @property
    def debts(self) -> tuple[Amounts, bool]:
        """Returns what each seat is asked to hand over, and whether the trays are wrong."""
        return self.keeper.debts.owed, self.keeper.debts.check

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
        self.game = Game.stored(store, game) if game else None
        if self.game and self.memory.began_ds is not None:
            self.game.keeper.at((self.memory.clock_ds - self.memory.began_ds) / 10)
        self._announced, self._settings = self._unbooked(), _settings(row)
        self.own_rules = self.fittings.get(row.id).own_rules
        """What it goes back to after the present game, if that came under other rules."""
        self.minutes_left: int | None = None
        """What the displays say of `memory.deadline`."""

    @property
    def name(self) -> str:
        return self.row.name or str(self.id)

    @property
    def rules(self) -> Rules:
        return self.row.rules

    @property
    def next_rules(self) -> Rules:
        """Returns the rules of the game in play, or else those that the next game will have."""
        return self.rules if self.playing else self.own_rules or self.rules

    @property
    def has_controller(self) -> bool:
        return self.row.chip_id is not None

    @property
    def let(self) -> Use | None:
        """Returns the let of whoever plays here, even if the table was closed during their game."""
        if self.row.use.kind is UseKind.LET:
            return self.row.use
        return self.memory.interrupted_let if self.playing else None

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
        before = self.row.setup
        other_side = rules.players < SIDES and setup.empty_side != before.empty_side
        if rules != self.rules or not self.playing:
            self.keep_own_rules(None)
        if rules != self.rules or other_side or setup.plain != before.plain:
            self.clear(at)
        self.row = self.row._replace(rules=rules, setup=setup)
        self._vacate_empty_side()
        if self.game:
            self.game.keeper.trays_changed(self.trays(self.game.row.sides))
        self.revise(self.row, at)

    def keep_own_rules(self, rules: Rules | None) -> None:
        """Sets the rules that the table goes back to when the present game is over."""
        if rules != self.own_rules:
            self.own_rules = rules
            self.fittings.change(self.id, own_rules=rules)

    def return_rules(self, at: datetime) -> None:
        """Gives an idle table its own rules back. Results stay on show unless sides change."""
        if (rules := self.own_rules) is None or self.playing:
            return
        self.tell_staff(
            NoticeKind.RULES_RETURNED, _RULES_RETURNED.fill(rules=rules_title(rules)), at
        )
        if rules.players != self.rules.players:
            self.release()
        self._swap_rules(rules, None, at)

    def bring_back(self, name: str | None, at: datetime) -> None:
        """Puts an archived table on the floor again, free, under this name."""
        self.revise(self.row._replace(name=name, archived=False), at)
        self.set_use(Use(), at)

    def set_use(self, use: Use, at: datetime) -> None:
        if use != self.row.use:
            self.revise(self.row._replace(use=use), at)
            self.announce(news.TableUseChanged(at=at, table=self.id, use=use))

    def set_leaving(self, side: int, leaving: Leaving | None) -> None:
        """Sets a side's flag. One that is raised between games is about the next game."""
        under_way = self.game and self.game.keeper.shown.state.status is not Status.FINISHED
        self.memory.leaving[side], self.memory.leaving_played[side] = leaving, bool(under_way)

    def revise(self, row: TableRow, at: datetime) -> None:
        """Stores a change that staff have made."""
        if (settings := _settings(row)) != self._settings:
            self._settings = settings
            row = row._replace(settings_revision=row.settings_revision + 1)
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
        self._save_observations()
        self.game = memory.game_id = memory.confirming = None
        memory.first_dealer = memory.noticed_debts = memory.interrupted_let = None

    def start_game(
        self, first_dealer: int, start: Start, at: datetime, lost: Mapping[int, int] | None = None
    ) -> Game:
        """Begins a game with seat 0 at this side, or raises `Refusal` for a start that cannot be.

        `lost` has what each side's tray is known to lack.
        """
        # The press that begins this game may have ended the last.
        self.save_bookings(at)
        self.return_rules(at)
        memory, rules = self.memory, self.rules
        sides = self.sides_from(first_dealer) if first_dealer in self.seated else self.seated
        begin(rules, start)
        if not self.playing:
            flags = zip(memory.leaving, memory.leaving_played, strict=True)
            memory.leaving = [None if played else flag for flag, played in flags]
        memory.leaving_played = [True] * SIDES
        self.clear(at)
        occupants = tuple(self.row.seating[side] or Occupant() for side in sides)
        use = self.row.use.kind
        row = add_game(
            self._store, self.id, rules, start, sides=sides, occupants=occupants, use=use, at=at
        )
        lacking = tuple((lost or {}).get(side, 0) for side in sides)
        resumed = Resumed(at=0, trays=self.trays(sides), lost=lacking, dealt=memory.dealt)
        return self._take_game(row, Scorekeeper(rules, start, resumed))

    def hand_over(self, target: "Table", sides: tuple[int, ...], at: datetime) -> Game:
        """Moves the game in play to an empty table, with its clock, riichi and debts.

        A hand that is being paid is booked first, which may finish the game.
        """
        assert self.playing
        game = self.playing
        owed = game.keeper.moved_to(target.trays(sides), dealt=target.memory.dealt)
        self._save_events(at, None)
        row = self._store.save_game(game.row._replace(table_id=target.id, sides=sides))
        if (noticed := self.memory.noticed_debts) is not None:
            target.memory.noticed_debts = noticed = owed if any(owed) else noticed
            self._store.notices.update_debts(row.id, target.id, noticed)
        self.release()
        return target._take_game(row, game.keeper)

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
        self._save_observations()
        self._store.save_memory(self.id, self.memory)

    def close_debts(self, outcome: DebtOutcome) -> None:
        if self.game and self.memory.noticed_debts is not None:
            self._store.notices.close_debts(self.game.row.id, outcome)
            self.memory.noticed_debts = None

    def save_bookings(self, at: datetime, author: Author | None = None) -> None:
        """The part of `save` that cannot wait for the last of several entries."""
        self._save_events(at, author)
        self._follow_debts(at)
        self._follow_rules(at, by_staff=author is not None)

    def _save_events(self, at: datetime, author: Author | None) -> None:
        game = self.game
        if game is None or tuple(game.keeper.events) == game.row.events:
            return
        keeper, was_playing = game.keeper, game.row.status is GameStatus.PLAYING
        game.row = save_events(self._store, game.row, keeper.events, keeper.states, at, author)
        game.announced = ()
        self.memory.missing = sum(keeper.debts.lost)
        if game.finished and was_playing:
            self.memory.dealt, self.memory.deadline = keeper.bookings.leader.raised, None
            self.tell_staff(NoticeKind.GAME_ENDED, _ENDED, at)
        elif not (game.finished or was_playing):
            self.memory.ready, self.memory.first_dealer = False, None
            if author is None:
                self._withdraw(NoticeKind.GAME_ENDED, at)

    def _save_observations(self) -> None:
        if (game := self.game) and game.keeper.unsaved:
            self._store.observations.add(game.row.id, game.keeper.unsaved)
            game.keeper.unsaved = []

    def _follow_debts(self, at: datetime) -> None:
        """Raises a wrong-payment notice, keeps it current, and takes it away once it is settled."""
        game, memory = self.game, self.memory
        if game is None or not (game.keeper.debts.alarm or memory.noticed_debts is not None):
            return
        if (owed := game.keeper.debts.unsettled) is None or owed == memory.noticed_debts:
            return
        if not any(owed):
            self.close_debts(DebtOutcome.SETTLED)
            self._withdraw(NoticeKind.WRONG_PAYMENT, at, DebtOutcome.SETTLED)
            return
        if isinstance(game.keeper.latest, TraysRead) and not game.keeper.debts.alarm:
            return  # Sticks may be in somebody's hand.
        if memory.noticed_debts is None:
            debts = debt_words(owed, [side_name(side) for side in game.row.sides])
            self.tell_staff(NoticeKind.WRONG_PAYMENT, _WRONG.fill(debts=debts), at)
        self._store.notices.update_debts(game.row.id, self.id, owed)
        memory.noticed_debts = owed

    def _withdraw(self, kind: NoticeKind, at: datetime, outcome: DebtOutcome | None = None) -> None:
        """Takes away this game's waiting notices of a kind, in nobody's name."""
        for notice in self._store.notices.waiting_at(self.id):
            if (notice.game, notice.kind, notice.outcome) == (self.memory.game_id, kind, outcome):
                self._store.notices.take(notice.id, at, None)
                self.announce(news.NoticeTaken(at=at, table=self.id, notice=notice.id))

    def _follow_rules(self, at: datetime, *, by_staff: bool) -> None:
        """Gives a game its rules while it is played or paid, and the table its own afterwards."""
        if (game := self.game) is None:
            self.return_rules(at)
        elif not game.finished:
            if game.row.rules is not self.rules and game.row.rules != self.rules:
                # Its end was taken back.
                self._swap_rules(game.row.rules, self.rules, at)
        elif self.own_rules and not any(game.debts[0]):
            # Other sides take the results off the displays, so players first get time to read them.
            hides_results = self.own_rules.players != self.rules.players
            if by_staff or not hides_results:
                self.return_rules(at)

    def _swap_rules(self, rules: Rules, own: Rules | None, at: datetime) -> None:
        self.keep_own_rules(own)
        self.row = self.row._replace(rules=rules)
        self._vacate_empty_side()
        self.revise(self.row, at)

    def _vacate_empty_side(self) -> None:
        seating = list(self.row.seating)
        for side in set(range(SIDES)).difference(self.seated):
            seating[side] = self.memory.leaving[side] = None
        self.row = self.row._replace(seating=tuple(seating))

    def _take_game(self, row: GameRow, keeper: Scorekeeper) -> Game:
        memory = self.memory
        memory.game_id, memory.began_ds = row.id, None
        memory.dealt = memory.ready = False
        self.game = Game(row, keeper)
        self._announced = self._unbooked()
        return self.game

    def _unbooked(self) -> object:
        return self.game and (self.game.debts, self.proposal)


def _settings(row: TableRow) -> object:
    return row.name, row.rules, row.setup
