"""SQLite files that carry a format version."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from statdrill.errors import UserError

Migration: TypeAlias = Callable[[sqlite3.Connection], None]
_WAIT_SECONDS = 60


def connect(
    path: Path, schema: str, version: int, migrations: Mapping[int, Migration] | None = None
) -> sqlite3.Connection:
    """Open the file, or make it from `schema`. One from a newer release is refused untouched.

    `migrations` has, for each earlier format, what turns it into the next.
    """
    db = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    try:
        # Without these, a power cut just after a commit could undo it; the second is for macOS.
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA fullfsync = ON")
        if _version(db) < version:
            with transaction(db):
                _bring_up_to_date(db, schema, version, migrations or {})
        found = _version(db)
    except sqlite3.DatabaseError as error:
        db.close()
        raise failure(path, error) from None
    if found > version:
        db.close()
        raise UserError(
            f"{path}: a newer statdrill wrote this (format {found}; this one reads up to "
            f"{version}). Upgrade statdrill to open it."
        )
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Commit all of the block or none. Inside another transaction, it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def failure(path: object, error: sqlite3.DatabaseError) -> UserError:
    """An SQLite error as a message that says what to do."""
    if isinstance(error, sqlite3.OperationalError):
        fix = "Check that the disk has room and the folder can be written, then run this again."
    else:
        fix = "The file is damaged or is not statdrill's. Restore it from a backup."
    return UserError(f"{path}: {error}. {fix}")


def _bring_up_to_date(
    db: sqlite3.Connection, schema: str, version: int, migrations: Mapping[int, Migration]
) -> None:
    # Read again, since another process may have done it while this one waited.
    found = _version(db)
    if found == 0:  # a new file
        for statement in schema.split(";"):
            db.execute(statement)
    else:
        for earlier in range(found, version):
            migrations[earlier](db)
    db.execute(f"PRAGMA user_version = {max(found, version):d}")


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
