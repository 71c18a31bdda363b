"""Stores a game, and its events when they have changed, and announces each difference."""

from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from jantaku.game.answer import Answer
from jantaku.game.engine import begin
from jantaku.game.events import Event
from jantaku.game.record import Start
from jantaku.game.state import State
from jantaku.parlor import news
from jantaku.rules.model import Rules
from jantaku.store.rows import GameRow, GameStatus, Occupant, UseKind
from jantaku.store.store import Store
from jantaku.store.trail import Action, Author, Step


def add_game(
    store: Store,
    table_id: int,
    rules: Rules,
    start: Start,
    *,
    sides: tuple[int, ...],
    occupants: tuple[Occupant, ...],
    use: UseKind,
    at: datetime,
) -> GameRow:
    state = begin(rules, start)
    row = store.add_game(
        GameRow(
            id=0,
            table_id=table_id,
            rules=rules,
            status=GameStatus.PLAYING,
            started_at=at,
            ended_at=None,
            sides=sides,
            start=start,
            events=(),
            state=Answer.of(state),
            occupants=occupants,
            use=use,
        )
    )
    started = news.GameStarted(
        at=at,
        table=table_id,
        game=row.id,
        rules=rules.name,
        sides=sides,
        start=start,
        position=news.Position.of(state),
    )
    news.announce(store, started)
    return row


def save_events(
    store: Store,
    row: GameRow,
    events: Sequence[Event],
    states: Sequence[State],
    at: datetime,
    author: Author | None,
    *,
    unfinished: GameStatus = GameStatus.PLAYING,
) -> GameRow:
    """`states` has the state before each event and after the last. No author is the table."""
    kept, state = _shared(row.events, events), states[-1]
    positions = [news.Position.of(each) for each in states[kept:]]
    table, game = row.table_id, row.id
    items: list[news.News] = []
    if kept < len(row.events):
        items.append(
            news.GameUndone(at=at, table=table, game=game, kept=kept, position=positions[0])
        )
    items += [
        news.GameBooked(at=at, table=table, game=game, index=i, event=events[i], position=position)
        for i, position in enumerate(positions[1:], kept)
    ]
    if state.ranks and state.results:
        status = GameStatus.FINISHED
        items.append(
            news.GameFinished(
                at=at,
                table=table,
                game=game,
                scores=state.scores,
                ranks=state.ranks,
                results=state.results,
            )
        )
    elif (status := unfinished) is GameStatus.ABANDONED is not row.status:
        items.append(news.GameAbandoned(at=at, table=table, game=game))
    for item in items:
        news.announce(store, item)
    ended_at = None if status is GameStatus.PLAYING else row.ended_at or at
    saved = store.save_game(
        row._replace(status=status, ended_at=ended_at, events=tuple(events), state=Answer.of(state))
    )
    removed, added = row.events[kept:], saved.events[kept:]
    if author or removed:
        same = _shared(removed[::-1], added[::-1])
        step = Step(
            at=at,
            action=Action.CORRECTED if removed else Action.ENTERED,
            revision=saved.revision,
            hand=len(states[kept].hands),
            removed=removed[: len(removed) - same],
            added=added[: len(added) - same],
        )
        store.trail.add(game, step, author)
    return saved


def _shared(first: Sequence[Event], second: Sequence[Event]) -> int:
    """How many events both begin with."""
    pairs = zip(first, second, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
