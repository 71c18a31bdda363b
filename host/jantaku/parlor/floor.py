"""What staff do to tables: name them, set them up, let them and take their notices."""

import secrets
from collections.abc import Iterable

from jantaku.game.walls import SIDES
from jantaku.language import folded, side_name
from jantaku.parlor import news
from jantaku.parlor.declined import Cause, Declined, conflict, no_such
from jantaku.parlor.parlor import Parlor
from jantaku.parlor.table import Table
from jantaku.rules.model import Rules
from jantaku.store.notices import NoticeKind
from jantaku.store.rows import Setup, Use, UseKind

MAX_TABLES = 1000


def find_table(parlor: Parlor, table_id: int) -> Table:
    if table := parlor.tables.get(table_id):
        return table
    raise no_such("卓", "table", table_id)


def find_floor_table(parlor: Parlor, table_id: int) -> Table:
    """Returns a table that can be changed, which an archived one cannot."""
    table = find_table(parlor, table_id)
    if table.row.archived:
        raise conflict(
            f"卓「{table.name}」は撤去されています。先にフロアに戻してください。",
            f"Table {table.name} is archived. Bring it back first.",
        )
    return table


def check_idle(table: Table) -> None:
    if table.playing:
        raise Declined(
            Cause.GAME_IN_PLAY,
            f"卓「{table.name}」はゲーム中です。先にそのゲームを終了するか、無効にしてください。",
            f"Table {table.name} has a game in play. End, move or void it first.",
        )


def add_table(parlor: Parlor, rules: Rules, name: str | None) -> Table:
    """Adds a table that has no controller, and is scored from the counter."""
    if len(parlor.floor_tables()) >= MAX_TABLES:
        raise conflict(f"卓は{MAX_TABLES:,}台までです。", f"{MAX_TABLES:,} tables is the limit.")
    with parlor.transaction():
        table = parlor.add_table(rules, Setup())
        if name:
            rename(parlor, table.id, name)
    return table


def rename(parlor: Parlor, table_id: int, name: str | None) -> None:
    """Refuses a name that would be read as another table's: `１` or `1卓` beside `1`."""

    def as_read(text: str) -> str:
        return folded(text).removesuffix("卓")

    shown = name or str(table_id)
    if shown != find_table(parlor, table_id).name:
        for other in parlor.floor_tables():
            if other.id != table_id and as_read(other.name) == as_read(shown):
                raise conflict(
                    f"卓「{other.name}」はすでにあります。",
                    f"There is a table {other.name} already.",
                )
    with parlor.changing(table_id) as table:
        table.revise(table.row._replace(name=name), parlor.clock.now())


def configure(parlor: Parlor, table_id: int, rules: Rules, setup: Setup) -> None:
    """Refuses what would take a game in play off the table."""
    with parlor.changing(table_id) as table:
        before = table.row.setup
        other_sides = rules.players < SIDES and setup.empty_side != before.empty_side
        if rules != table.rules or other_sides or setup.plain != before.plain:
            check_idle(table)
        table.configure(rules, setup, parlor.clock.now())


def set_use(parlor: Parlor, table_id: int, use: Use) -> None:
    """A let without a start keeps the one that it had, or else starts now."""
    now = parlor.clock.now()
    with parlor.changing(table_id) as table:
        let = table.let
        if use.kind is UseKind.LET:
            starts_at = use.starts_at or (let.starts_at if let else None) or now
            if use.ends_at and use.ends_at <= starts_at:
                raise conflict(
                    "終了は開始より後にしてください。", "A let must end after it starts."
                )
            use = Use(kind=use.kind, starts_at=starts_at, ends_at=use.ends_at)
        else:
            use = Use(kind=use.kind)
        # A table that breaks down is often closed first, and its game and let are moved after.
        interrupted = use.kind is UseKind.OUT_OF_SERVICE and table.playing
        table.memory.interrupted_let = let if interrupted else None
        table.set_use(use, now)


def guest_key(parlor: Parlor, table_id: int, *, renew: bool = False) -> str:
    """What the table's QR code holds. It is made when first asked for."""
    if (key := find_table(parlor, table_id).row.guest_key) and not renew:
        return key
    with parlor.changing(table_id) as table:
        table.row = table.row._replace(guest_key=(key := secrets.token_urlsafe(16)))
        parlor.store.save_table(table.row)
    return key


def take_notices(parlor: Parlor, notice_ids: Iterable[int], by: str | None) -> None:
    """One that is taken already stays with whoever took it. Taking a call puts out its lamp."""
    now = parlor.clock.now()
    with parlor.transaction():
        for notice_id in notice_ids:
            if (notice := parlor.store.notices.get(notice_id)) is None:
                raise no_such("お知らせ", "notice", notice_id)
            if notice.taken_at:
                continue
            parlor.store.notices.take(notice_id, now, by)
            news.announce(
                parlor.store, news.NoticeTaken(at=now, table=notice.table, notice=notice_id)
            )
            if notice.kind is NoticeKind.STAFF_CALL:
                with parlor.changing(notice.table) as table:
                    waiting = _sides_that_called(parlor, table.id)
                    lamps = enumerate(table.memory.calling)
                    table.memory.calling = [lit and side in waiting for side, lit in lamps]
                    table.announce(news.TableChanged(at=now, table=table.id))


def _sides_that_called(parlor: Parlor, table_id: int) -> set[int]:
    """Returns those whose call nobody has taken. A notice has its side only in its words."""
    notices = parlor.store.notices.waiting_at(table_id)
    calls = [each.text.ja for each in notices if each.kind is NoticeKind.STAFF_CALL]
    return {side for side in range(SIDES) if any(side_name(side).ja in call for call in calls)}
