"""Lets tournaments hear of every change to their games, and keeps staff's notices of them current.

It reads the news of each commit, so nothing that changes a game needs to know about tournaments.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime

from jantaku.language import Words
from jantaku.parlor import news
from jantaku.parlor.tournament_games import Progress, find_tournament
from jantaku.parlor.tournament_warnings import warnings_of
from jantaku.store.notices import NoticeKind, Wording
from jantaku.store.rows import GameRow, GameStatus
from jantaku.store.store import Store
from jantaku.tournament.revisions import revised
from jantaku.tournament.state import Heard, Tournament

_HEARD = (
    *("game.started", "game.finished", "game.undone", "game.abandoned", "game.voided"),
    *("game.changed", "tournament.changed"),
)
_NOTICE = Words("大会「{title}」: {warning}", "{title}: {warning}")
_TAKER = "jantaku"


@contextmanager
def tournaments_listening(store: Store, now: Callable[[], datetime]) -> Iterator[None]:
    """Goes inside an outermost transaction, and reviews the tournaments that its changes touch."""
    before = store.latest_news()
    yield
    causes: dict[int, GameRow | None] = {}
    for row in store.news(after=before, limit=store.latest_news() - before):
        item = json.loads(row.data) if row.type in _HEARD else {}
        if "tournament" in item and store.tournaments.get(item["tournament"]):
            causes.setdefault(item["tournament"], None)
        game = store.game(item["game"]) if "game" in item else None
        # A game in play changes with each debt, which is nothing to a tournament.
        if game and not (row.type == "game.changed" and game.status is GameStatus.PLAYING):
            causes |= dict.fromkeys(store.tournaments.concerned_with(game), game)
    for tournament_id, cause in causes.items():
        _review(store, find_tournament(store, tournament_id), cause, now())


def _review(store: Store, progress: Progress, cause: GameRow | None, at: datetime) -> None:
    """A notice needs a table, so a warning that no game has caused is only on the pages."""
    old = progress.tournament
    warnings = [] if old.archived else warnings_of(store, progress)
    standing = {f"{each.kind}/{each.round}/{each.table}": each for each in warnings}
    notices = {key: id_ for key, id_ in old.notices.items() if key in standing}
    for key in old.notices.keys() - standing.keys():
        _withdraw(store, old.notices[key], at)
    for key, warning in standing.items():
        words = _NOTICE.fill(title=old.format.title.words, warning=warning.words)
        told = store.notices.get(notices[key]) if key in notices else None
        if told and not told.taken_at and told.text != Wording.of(words):
            _withdraw(store, told.id, at)
            notices[key] = _tell_staff(store, progress.id, words, told.table, told.game, at)
        elif cause and key not in notices:
            notices[key] = _tell_staff(store, progress.id, words, cause.table_id, cause.id, at)
    new = revised(old, _heard(store, progress).but(notices=notices))
    if new != old:
        store.tournaments.save(progress.id, new)


def _heard(store: Store, progress: Progress) -> Tournament:
    tournament = progress.tournament
    for index, round_ in enumerate(tournament.rounds):
        for table, match in enumerate(round_.matches):
            game = progress.games[index][table]
            replay = game.id if game and game.id != match.game else None
            if not (game and game.state.results):
                game = store.game(match.heard.game) if match.heard else None
            heard = Heard(game=game.id, revision=game.revision) if game else None
            if (replay, heard) != (match.replay, match.heard):
                tournament = tournament.with_match(
                    index, table, match.but(replay=replay, heard=heard)
                )
    return tournament


def _tell_staff(
    store: Store, tournament_id: int, words: Words, table: int, game: int | None, at: datetime
) -> int:
    kind = NoticeKind.TOURNAMENT_SEATING
    notice = store.notices.add(at, table, game, kind, words)
    # News holds nothing that people typed, such as a title or the name of a group.
    plain = Words(
        f"大会 {tournament_id} に警告があります。大会の画面を確認してください。",
        f"Tournament {tournament_id} has a warning. Look at its page.",
    )
    news.announce(
        store,
        news.NoticeRaised(at=at, table=table, notice=notice, kind=kind, text=Wording.of(plain)),
    )
    return notice


def _withdraw(store: Store, notice_id: int, at: datetime) -> None:
    if (notice := store.notices.get(notice_id)) and not notice.taken_at:
        store.notices.take(notice_id, at, _TAKER)
        news.announce(store, news.NoticeTaken(at=at, table=notice.table, notice=notice_id))
