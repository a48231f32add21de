"""`instructor/assignment.db`: the issued problems, every raw answer and the adjustments."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeVar

import zstandard

from statdrill.assignment.amendments import Amendment, amended
from statdrill.database import connect, transaction
from statdrill.errors import UserError
from statdrill.paper import Paper
from statdrill.problem import Problem, Record, decode, encode
from statdrill.settings import Settings
from statdrill.student import Student

T = TypeVar("T")

FORMAT = 1
RECORD = Path("instructor", "assignment.db")
_SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, json BLOB NOT NULL);
CREATE TABLE students (id TEXT PRIMARY KEY, stem TEXT NOT NULL, json BLOB NOT NULL);
CREATE TABLE problems (
    student TEXT, number INTEGER, fingerprint TEXT NOT NULL, zipped_json BLOB NOT NULL,
    PRIMARY KEY (student, number)
);
CREATE TABLE written (path TEXT, digest BLOB, PRIMARY KEY (path, digest)) WITHOUT ROWID;
CREATE TABLE seats (student TEXT PRIMARY KEY, secret TEXT NOT NULL UNIQUE, json BLOB NOT NULL);
CREATE TABLE submissions (
    number INTEGER PRIMARY KEY, student TEXT NOT NULL, version TEXT NOT NULL, state TEXT NOT NULL,
    json BLOB NOT NULL
);
CREATE INDEX submissions_by_student ON submissions (student);
CREATE TABLE imported (digest BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE adjustments (number INTEGER PRIMARY KEY AUTOINCREMENT, json BLOB NOT NULL);
"""


class Assignment(Record, frozen=True):
    id: str
    kind: Literal["homework", "exam", "drill"]
    seed: str
    settings: Settings
    formats: list[str]
    plan: str
    """A digest of the bank's list of problems, to tell whether a later run asks for the same."""
    versions: bool = False
    """Whether papers belong to lettered versions, which then stand in for the students."""
    multiple_choice: bool = False


class Packed(NamedTuple):
    """A paper as stored: small, and cheap to hand to another process."""

    student: Student
    stem: str
    problems: list[bytes]
    amendments: dict[str, Amendment]

    def paper(self, assignment: Assignment) -> Paper:
        problems = amended([unpack(each) for each in self.problems], self.amendments, self.student)
        return Paper(
            assignment.id,
            assignment.settings,
            self.student.id,
            None if assignment.versions else self.student,
            self.stem,
            problems,
            kind=assignment.kind,
        )


def pack(problem: Problem) -> bytes:
    # Copied, since zstandard's bytes hold on to a buffer as large as its input.
    return memoryview(zstandard.compress(encode(problem), 1)).tobytes()


def unpack(packed: bytes) -> Problem:
    return decode(zstandard.decompress(packed), Problem)


class Store:
    """Use one for each thread, in a `with` block. Make every change inside `transaction()`."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder = Path(folder)
        path = self.folder / RECORD
        if not create and not path.is_file():
            raise self._nothing_issued()
        self.db: sqlite3.Connection = connect(path, _SCHEMA, FORMAT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with transaction(self.db):
            yield

    def fact(self, name: str, kind: type[T]) -> T | None:
        row = self.db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return decode(row[0], kind) if row else None

    def set_fact(self, name: str, value: object) -> None:
        self.db.execute("REPLACE INTO facts VALUES (?, ?)", (name, encode(value)))

    @property
    def assignment(self) -> Assignment:
        if found := self.fact("assignment", Assignment):
            return found
        raise self._nothing_issued()

    def students(self) -> list[Student]:
        """In the order in which the rosters listed them."""
        rows = self.db.execute("SELECT json FROM students ORDER BY rowid").fetchall()
        return [decode(json, Student) for (json,) in rows]

    def stems(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT id, stem FROM students").fetchall())

    def first_holder(self) -> str:
        return str(self.db.execute("SELECT id FROM students ORDER BY rowid LIMIT 1").fetchone()[0])

    def has_paper(self, student: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM students WHERE id = ?", (student,)).fetchone())

    def packed(self, student: str) -> Packed:
        stem, json = self.db.execute(
            "SELECT stem, json FROM students WHERE id = ?", (student,)
        ).fetchone()
        rows = self.db.execute(
            "SELECT zipped_json FROM problems WHERE student = ? ORDER BY number", (student,)
        ).fetchall()
        amendments = self.fact("amendments", dict[str, Amendment]) or {}
        return Packed(decode(json, Student), stem, [blob for (blob,) in rows], amendments)

    def paper(self, student: str) -> Paper:
        return self.packed(student).paper(self.assignment)

    def fingerprints(self, number: int) -> list[str]:
        rows = self.db.execute("SELECT fingerprint FROM problems WHERE number = ?", (number,))
        return [fingerprint for (fingerprint,) in rows]

    def put_students(self, students: Sequence[Student], stems: dict[str, str]) -> None:
        self.db.executemany(
            "INSERT INTO students VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET json = excluded.json",
            [(student.id, stems[student.id], encode(student)) for student in students],
        )

    def put_problems(self, rows: Iterable[tuple[str, int, str, bytes]]) -> None:
        """Each row is a student, the problem's number from 1, its fingerprint, and it packed."""
        self.db.executemany("REPLACE INTO problems VALUES (?, ?, ?, ?)", rows)

    def replace_problems(self, number: int, packed: dict[str, bytes]) -> None:
        """Corrected copies of one problem, by student."""
        self.db.executemany(
            "UPDATE problems SET zipped_json = ? WHERE student = ? AND number = ?",
            [(blob, student, number) for student, blob in packed.items()],
        )

    def _nothing_issued(self) -> UserError:
        return UserError(
            f"{self.folder}: no assignment has been issued here. Give the folder that "
            "`statdrill homework` or `statdrill exam` wrote with --out."
        )
