"""What an organiser does that reaches the parlor: its players, its tables and their games."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from jantaku.game.record import Start
from jantaku.game.walls import SIDES
from jantaku.parlor import games, news, seating
from jantaku.parlor.declined import conflict
from jantaku.parlor.floor import check_idle, configure, find_table
from jantaku.parlor.parlor import Parlor
from jantaku.parlor.players import save_player
from jantaku.parlor.table import Table
from jantaku.parlor.tournament_games import Progress, outdated_warning
from jantaku.rules.model import Rules
from jantaku.store.rows import Deadline, Occupant, UseKind
from jantaku.store.trail import Author
from jantaku.tournament import entrants
from jantaku.tournament.format import Format
from jantaku.tournament.loader import check_against
from jantaku.tournament.seating import outdated_rounds
from jantaku.tournament.state import Match, Tournament


def create(parlor: Parlor, format_: Format, rules: Rules) -> int:
    """It is given the free tables that have a controller, until the organiser chooses."""
    check_against(format_, rules)
    free = (t for t in parlor.tables.values() if t.row.use.kind is UseKind.FREE)
    tables = tuple(table.id for table in free if table.has_controller and not table.row.setup.plain)
    tournament = Tournament(format=format_, rules=rules, tables=tables)
    with parlor.transaction():
        tournament_id = parlor.store.tournaments.add(tournament, secrets.token_urlsafe(16))
        save(parlor, tournament_id, tournament)
    return tournament_id


def save(parlor: Parlor, tournament_id: int, tournament: Tournament) -> None:
    with parlor.transaction():
        parlor.store.tournaments.save(tournament_id, tournament)
        changed = news.TournamentChanged(at=parlor.clock.now(), tournament=tournament_id)
        news.announce(parlor.store, changed)


# The next three return the tournament to `save`, in the same transaction.


def enter(parlor: Parlor, tournament: Tournament, names: Sequence[str]) -> Tournament:
    """Each is a new player: a name alone does not say that it is somebody the parlor knows."""
    entrants.check_room(tournament, len(names))
    players = [save_player(parlor, None, name, None) for name in names]
    return entrants.enter(tournament, players)


def use_tables(parlor: Parlor, tournament: Tournament, tables: Sequence[int | None]) -> Tournament:
    chosen = [find_table(parlor, table_id).id for table_id in tables if table_id]
    if len(set(chosen)) < len(chosen):
        raise conflict("同じ卓が2回選ばれています。", "One table cannot hold two groups.")
    return tournament.but(tables=tuple(tables))


def start_round(parlor: Parlor, progress: Progress, author: Author) -> Tournament:
    """Each table gets the rules, its players and a game with East as first dealer."""
    tournament = progress.tournament
    index = tournament.started
    if index == len(tournament.rounds):
        raise conflict("先に席を抽選してください。", "No round is drawn and waiting to start.")
    if index in outdated_rounds(tournament, progress.results):
        raise conflict(*outdated_warning(tournament, index))
    round_, matches = tournament.rounds[index], []
    for number, match in enumerate(round_.matches):
        table_id = tournament.table_for(number)
        game = _start_game(parlor, tournament, match, table_id, author) if table_id else None
        matches.append(match.but(game=game))
    now, cut_off = parlor.clock.now(), tournament.format.cut_off
    started = round_.but(matches=tuple(matches), started_at=now, cut_off=cut_off)
    return tournament.but(rounds=(*tournament.rounds[:index], started))


def occupants(parlor: Parlor, match: Match) -> tuple[Occupant, ...]:
    """One who was erased plays on without a name."""
    known = parlor.store.players.get
    return tuple(Occupant(player=each if each and known(each) else None) for each in match.seats)


def _start_game(
    parlor: Parlor, tournament: Tournament, match: Match, table_id: int, author: Author
) -> int:
    format_, now = tournament.format, parlor.clock.now()
    with parlor.changing(table_id) as table:
        if (game := table.playing) and not game.keeper.shown.state.hands:
            # Begun by a press out of habit, unless it is another tournament's.
            if (deadline := table.memory.deadline) and deadline.at > now:
                check_idle(table)
            table.clear(now)
        configure(parlor, table_id, _timed_rules(tournament), table.row.setup)
        check_idle(table)
        by_side = dict(zip(table.seated, occupants(parlor, match), strict=True))
        seating.seat(parlor, table_id, tuple(map(by_side.get, range(SIDES))), author)
        game_id = games.start(parlor, table_id, None, Start(), author)
        ends_at = now + timedelta(minutes=format_.round_minutes)
        table.memory.deadline = Deadline(at=ends_at, warning_minutes=format_.warning_minutes)
        if parlor.conversation(table_id):
            _start_clock(table, now)
    return game_id


def _timed_rules(tournament: Tournament) -> Rules:
    """A cut-off is the rules' own time limit, so it holds without the host, and in a replay."""
    format_, rules = tournament.format, tournament.rules
    if format_.cut_off == "none":
        return rules
    limit = {"minutes": format_.round_minutes, "last_hand": format_.cut_off}
    return rules.model_copy(update={"clock": rules.clock.model_copy(update=limit)})


def _start_clock(table: Table, now: datetime) -> None:
    """The game's time runs from now, like the round's, and not from the first press."""
    memory = table.memory
    if memory.at:
        memory.began_ds = memory.clock_ds + max(round(10 * (now - memory.at).total_seconds()), 0)
