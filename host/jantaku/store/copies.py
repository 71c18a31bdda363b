"""Whole, checked copies of the database, out of a data folder and back into one."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from tempfile import mkdtemp, mkstemp
from typing import NamedTuple

from jantaku.store.database import DATABASE, StoreError, known_format, lock, read_only

PARTIAL = ".jantaku-partial-"
_STEPS_BETWEEN_LOOKS = 10_000
_OUR_TABLES = "SELECT count(*) FROM sqlite_schema WHERE name IN ('tables', 'games', 'journal')"
_FILES = "CREATE TABLE IF NOT EXISTS backup_files (name TEXT PRIMARY KEY, content BLOB) STRICT"


class CopiedIn(NamedTuple):
    aside: Path | None
    """The folder into which the database that was there has moved."""
    files: dict[str, bytes]


def copy_out(
    data: Path,
    target: Path,
    files: Mapping[str, bytes],
    stopped: Callable[[], bool] = lambda: False,
) -> None:
    """The daemon may go on writing. The target appears whole or not at all."""
    try:
        with _checked_copy(data / DATABASE, target.parent, stopped) as copy:
            _swap_files(copy, files)
            copy.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot back {data} up to {target}: {_reason(error)}.") from error


def copy_in(backup: Path, data: Path) -> CopiedIn:
    aside = None
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(lock(data)), _checked_copy(backup, data, lambda: False) as copy:
            known_format(copy, named=backup)
            files = _swap_files(copy, {})
            # A log left behind would be replayed into the copy.
            for end in ("-shm", "-wal", "-journal", ""):
                if (old := data / f"{DATABASE}{end}").exists():
                    aside = aside or Path(mkdtemp(prefix=f"replaced-{date.today()}-", dir=data))
                    old.rename(aside / old.name)
            copy.replace(data / DATABASE)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot restore {backup} to {data}: {_reason(error)}.") from error
    return CopiedIn(aside, files)


def _swap_files(copy: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Files travel in a table that only a backup has. Returns those that were in it."""
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute("PRAGMA secure_delete = ON")
        database.execute(_FILES)
        held = dict(database.execute("SELECT name, content FROM backup_files"))
        database.execute("DROP TABLE backup_files")
        if files:
            database.execute(_FILES)
            database.executemany("INSERT INTO backup_files VALUES (?, ?)", files.items())
    return held


@contextmanager
def _checked_copy(source: Path, folder: Path, stopped: Callable[[], bool]) -> Iterator[Path]:
    descriptor, name = mkstemp(prefix=PARTIAL, dir=folder)
    os.close(descriptor)
    copy = Path(name)
    try:
        with closing(read_only(source)) as database:
            database.set_progress_handler(stopped, _STEPS_BETWEEN_LOOKS)
            if database.execute(_OUR_TABLES).fetchone() != (3,):
                raise sqlite3.DatabaseError("it is not a jantaku database")
            # One snapshot, where SQLite's backup calls would start again at every commit.
            database.execute("VACUUM INTO ?", (name,))
        with closing(read_only(copy)) as database:
            database.set_progress_handler(stopped, _STEPS_BETWEEN_LOOKS)
            if (finding := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(f"it is damaged ({finding})")
        with copy.open("r+b") as file:
            os.fsync(file.fileno())
        yield copy
    finally:
        with suppress(OSError):
            copy.unlink()


def _reason(error: OSError | sqlite3.Error) -> str:
    return getattr(error, "strerror", None) or str(error)
