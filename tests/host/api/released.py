"""Makes a database in the first release's format, for a test to fill with what it could hold."""

import sqlite3
from contextlib import closing
from importlib.resources import files

from jantaku.store.database import DATABASE

FORMAT = 4


def first_release(folder):
    db = sqlite3.connect(folder / DATABASE, isolation_level=None)
    migrations = sorted(files("jantaku.store").joinpath("migrations").iterdir(), key=str)
    for migration in migrations[:FORMAT]:
        db.executescript(migration.read_text("utf-8"))
    db.execute(f"PRAGMA user_version = {FORMAT}")
    return closing(db)
