"""`practice.db`: a learner's problems, mock exams and results."""

import os
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Self

from statdrill.database import connect, transaction
from statdrill.practice.attempt import Attempt
from statdrill.practice.mock import Mock
from statdrill.practice.origin import Origin
from statdrill.problem import Record, decode, encode

FORMAT = 1
FOLDER_VARIABLE = "STATDRILL_DATA"
_SCHEMA = """
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, bank TEXT NOT NULL, family TEXT NOT NULL, json BLOB NOT NULL
);
CREATE TABLE mocks (id INTEGER PRIMARY KEY, bank TEXT NOT NULL, json BLOB NOT NULL);
CREATE TABLE dealt (family TEXT NOT NULL, fingerprint TEXT NOT NULL);
CREATE TABLE results (json BLOB NOT NULL);
"""


class MistakeMade(Record, frozen=True):
    """A known mistake that the learner made, in the words that they were shown."""

    name: str
    title: str
    feedback: str


class Result(Record, frozen=True, rename={"template": "family"}):
    """How one finished problem went."""

    template: str
    at: datetime
    credit: float
    """From 0 to 1. It is 1 if every part was right at the first try, with no hint."""
    mistakes: list[MistakeMade] = []
    origin: Origin | None = None
    """None in results from the first release, which knew a template by its name alone."""

    @property
    def clean(self) -> bool:
        return self.credit == 1


def data_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get(FOLDER_VARIABLE) or user_data_path("statdrill", appauthor=False))


class History:
    """Use one for each thread, in a `with` block. Results are shared by all banks."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._db = connect(folder / "practice.db", _SCHEMA, FORMAT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._db)

    def results(self) -> list[Result]:
        rows = self._db.execute("SELECT json FROM results ORDER BY rowid").fetchall()
        return [decode(json, Result) for (json,) in rows]

    def add_result(self, result: Result) -> None:
        self._db.execute("INSERT INTO results VALUES (?)", (encode(result),))

    def fingerprints(self, template: str, most: int) -> list[str]:
        query = "SELECT fingerprint FROM dealt WHERE family = ? ORDER BY rowid DESC LIMIT ?"
        return [each for (each,) in self._db.execute(query, (template, most))]

    def add_dealt(self, template: str, fingerprint: str) -> None:
        self._db.execute("INSERT INTO dealt VALUES (?, ?)", (template, fingerprint))

    def shown(self) -> dict[str, int]:
        """The number of each exercise's latest problem, finished or not."""
        return dict(self._db.execute("SELECT family, max(id) FROM attempts GROUP BY family"))

    def latest_attempt(self, bank: str) -> int | None:
        query = "SELECT id FROM attempts WHERE bank = ? ORDER BY id DESC LIMIT 1"
        return next((int(each) for (each,) in self._db.execute(query, (bank,))), None)

    def attempt(self, number: int) -> Attempt | None:
        row = self._db.execute("SELECT json FROM attempts WHERE id = ?", (number,)).fetchone()
        return decode(row[0], Attempt) if row else None

    def add_attempt(self, bank: str, exercise: str, attempt: Attempt) -> int:
        row = (bank, exercise, encode(attempt))
        return self._db.execute("INSERT INTO attempts VALUES (NULL, ?, ?, ?)", row).lastrowid or 0

    def put_attempt(self, number: int, attempt: Attempt) -> None:
        self._db.execute("UPDATE attempts SET json = ? WHERE id = ?", (encode(attempt), number))

    def mocks(self, bank: str, most: int) -> list[int]:
        """The numbers of a bank's mock exams, the latest first."""
        query = "SELECT id FROM mocks WHERE bank = ? ORDER BY id DESC LIMIT ?"
        return [each for (each,) in self._db.execute(query, (bank, most))]

    def unmarked_mocks(self) -> list[int]:
        """The numbers of the mock exams that are not over, in every bank."""
        query = "SELECT id FROM mocks WHERE json_extract(CAST(json AS TEXT), '$.over') IS NOT 1"
        return [each for (each,) in self._db.execute(query)]

    def mock(self, number: int) -> Mock | None:
        row = self._db.execute("SELECT json FROM mocks WHERE id = ?", (number,)).fetchone()
        return decode(row[0], Mock) if row else None

    def add_mock(self, bank: str, mock: Mock) -> int:
        row = (bank, encode(mock))
        return self._db.execute("INSERT INTO mocks VALUES (NULL, ?, ?)", row).lastrowid or 0

    def put_mock(self, number: int, mock: Mock) -> None:
        self._db.execute("UPDATE mocks SET json = ? WHERE id = ?", (encode(mock), number))
