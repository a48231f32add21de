"""Change an assignment's folder safely: one command at a time, and whole files or none."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha1
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from statdrill.database import failure
from statdrill.errors import UserError, abridged
from statdrill.record.store import DATABASE, Store

_WAIT_SECONDS = 600


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for any other command in this folder. The system frees the lock if a command dies."""
    path = folder / DATABASE.with_name(".lock")
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            yield
    except sqlite3.DatabaseError as error:
        raise failure(folder / DATABASE, error) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(
            f"{error.filename2 or error.filename or folder}: {error.strerror}. Check that the disk "
            "has room, that the folder can be written and that no program has the file open, "
            "then run this again."
        ) from None


class Staged(NamedTuple):
    path: str
    """Relative to the folder, with forward slashes."""
    digest: bytes


class Staging:
    """Files are written to a hidden folder, and moved into place once all are ready.

    `write` may be called from worker processes. Pass what it returns to `record`, and call
    `publish` or `renew` once that has committed.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.root = store.folder / DATABASE.with_name(".partial")
        self.staged: list[Staged] = []
        self.busy: list[str] = []
        """The files that stay out of date, because another program has them open."""
        self._made: set[str] = set()

    def __enter__(self) -> "Staging":
        shutil.rmtree(self.root, ignore_errors=True)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def write(self, path: str, content: str | bytes) -> Staged:
        data = content.encode() if isinstance(content, str) else content
        if (parent := path.rpartition("/")[0]) not in self._made:
            (self.root / parent).mkdir(parents=True, exist_ok=True)
            self._made.add(parent)
        (self.root / path).write_bytes(data)
        return Staged(path, _digest(data))

    def record(self, files: Iterable[Staged]) -> None:
        """Remember what we wrote, to tell it later from what the user has edited."""
        files = list(files)
        with self.store.transaction():
            self.store.add_written(files)
        self.staged += files

    def publish(self) -> list[str]:
        """Move the recorded files into place. Returns those left alone because they were edited."""
        folder, moved, edited = self.store.folder, set(), []
        for parent in dict.fromkeys(path.rpartition("/")[0] for path, _ in self.staged):
            if (self.root / parent).exists() and not (folder / parent).exists():
                (folder / parent).parent.mkdir(parents=True, exist_ok=True)
                (self.root / parent).rename(folder / parent)
            if not (self.root / parent).exists():
                moved.add(parent)
        for path, digest in self.staged:
            if path.rpartition("/")[0] in moved:
                continue
            target = folder / path
            present = _digest(target.read_bytes()) if target.exists() else None
            if present is not None and present != digest and not self.store.wrote(path, present):
                edited.append(path)
            elif present != digest:
                with self._unless_busy(path):
                    (self.root / path).replace(target)
        return edited

    def renew(self, top: str) -> list[tuple[str, str]]:
        """Publish the files, even over edited ones, and remove our outdated ones under `top`.

        A file that the user edited is renamed. Returns the old and the new name of each of those.
        """
        store, current = self.store, dict(self.staged)
        earlier = store.written(top)
        renamed = []
        for path in sorted({path for path, _ in earlier} - current.keys()):
            with self._unless_busy(path):
                if is_as_written(store, path):
                    (store.folder / path).unlink()
                elif (store.folder / path).exists():
                    renamed.append((path, self._set_aside(path)))
        for path in self.publish():
            with self._unless_busy(path):
                renamed.append((path, self._set_aside(path)))
                (self.root / path).replace(store.folder / path)
        with store.transaction():
            replaced = [(path, digest) for path, digest in earlier if current.get(path) != digest]
            store.forget_written(each for each in replaced if each[0] not in self.busy)
        return renamed

    def busy_notice(self, again: str) -> list[str]:
        """A notice of any files left out of date. `again` is the step that rewrites them."""
        text = (
            f"Out of date, because another program has it open: {abridged(self.busy, 5)}."
            f" Everything else is done. Close it, and {again}."
        )
        return [text] if self.busy else []

    @contextmanager
    def _unless_busy(self, path: str) -> Iterator[None]:
        """Skip and note a file that cannot be replaced, as when Excel on Windows has it open."""
        try:
            yield
        except PermissionError:
            if not os.access((self.store.folder / path).parent, os.W_OK):
                raise
            self.busy.append(path)

    def _set_aside(self, path: str) -> str:
        old = PurePosixPath(path)
        names = (old.with_stem(f"{old.stem}.edited-{number}") for number in count(1))
        name = next(name for name in names if not (self.store.folder / name).exists())
        (self.store.folder / old).rename(self.store.folder / name)
        return str(name)


def is_as_written(store: Store, path: str) -> bool:
    """Whether the file is there, and nobody has edited it."""
    target = store.folder / path
    return target.is_file() and store.wrote(path, _digest(target.read_bytes()))


def edited_notice(edited: list[str]) -> list[str]:
    if not edited:
        return []
    names = abridged(edited, 5)
    return [f"Left as you edited: {names}. Delete or rename a file to have it written afresh."]


def _digest(data: bytes) -> bytes:
    return sha1(data, usedforsecurity=False).digest()
