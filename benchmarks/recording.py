"""Simulated play as journal entries, for light peers to send again."""

from collections.abc import Iterator
from itertools import cycle, islice, takewhile
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from served import RULES

from jantaku.game.state import Status
from jantaku.game.walls import SIDES
from jantaku.rules.loader import load_rules
from jantaku.sim.floor import Floor
from jantaku.sim.players import Players
from jantaku.sim.regulars import Habits, Regulars
from jantaku.store.database import connect
from jantaku.store.rows import Setup
from jantaku.store.store import Store
from jantaku_firmware.sim.quick import QuickRig
from jantaku_firmware.table.fram import Fram
from jantaku_firmware.table.journal import Journal
from jantaku_protocol import codec

# More than a journal holds. Fewer, played over and over, would flatter the daemon's caches.
GAMES = 256


class Happening(NamedTuple):
    after_ds: int
    """Table time since the one before."""
    message: bytes


Hand = list[Happening]


class Game(NamedTuple):
    trays: Hand
    """What a table that is switched on just before this game enters."""
    hands: list[Hand]


def record() -> list[Game]:
    """The players have everyday habits."""
    rules, games = load_rules(RULES), list[Game]()
    with TemporaryDirectory() as folder, connect(Path(folder)) as database:
        database.execute("PRAGMA synchronous = OFF")
        floor = Floor(Store(database), lambda _: (rules, Setup()))
        table = QuickRig(1, rules.tile_count, wire=floor.wire("table"))
        table.wait_for_host(10_000)
        regulars = Regulars(Players(table, rules), Habits(), Random(1))
        sequence = uptime_ds = 0

        def entered() -> Iterator[Happening]:
            nonlocal sequence, uptime_ds
            query = "SELECT sequence, uptime_ds, happening FROM journal WHERE sequence > ?"
            for row in database.execute(f"{query} ORDER BY epoch, sequence", (sequence,)):
                yield Happening(row[1] - uptime_ds, row[2])
                sequence, uptime_ds, _ = row

        for _ in range(GAMES):
            trays = [codec.TrayChanged(side, table.sticks(side)) for side in range(SIDES)]
            games.append(Game([Happening(0, codec.encode(tray)) for tray in trays], []))
            regulars.begin_game()
            regulars.players.next_walls()
            while regulars.truth.status is Status.PLAYING:
                regulars.play_hand()
                games[-1].hands.append(list(entered()))
                if not regulars.displays_are_right():
                    break
    return games


def hands_from(games: list[Game], first: int) -> Iterator[Hand]:
    """For ever, since the first game follows the last."""
    for game in islice(cycle(games), first % len(games), None):
        yield game.trays + game.hands[0] if game is games[0] else game.hands[0]
        yield from game.hands[1:]


def full_journal(games: list[Game]) -> list[Hand]:
    """As many hands as a table's journal takes before it drops an entry."""
    table = QuickRig(1, load_rules(RULES).tile_count)
    journal = Journal(Fram(table.fram, table.board.random_below))

    def fits(hand: Hand) -> bool:
        for happening in hand:
            journal.append(0, happening.message)
        return journal.first == 1

    return list(takewhile(fits, hands_from(games, 0)))
