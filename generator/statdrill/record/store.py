"""`instructor/assignment.db`, and all the SQL that reads and writes it."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from msgspec.structs import replace

from statdrill.database import connect, transaction
from statdrill.errors import UserError
from statdrill.intake.submission import Submission
from statdrill.paper import Paper
from statdrill.problem import decode, encode
from statdrill.record.adjustments import Adjustment, Assign, Decisions, Ruling, decisions
from statdrill.record.packing import PackedPaper
from statdrill.record.plan import LastRun, Plan
from statdrill.record.submissions import ReadFile, with_decisions
from statdrill.record.terms import Account, Terms
from statdrill.student import Student

if TYPE_CHECKING:
    from statdrill.authoring.recipe import Recipe

T = TypeVar("T")

FORMAT = 2
DATABASE = Path("instructor", "assignment.db")
_SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, json BLOB NOT NULL);
CREATE TABLE papers (id TEXT PRIMARY KEY, stem TEXT NOT NULL, student BLOB);
CREATE TABLE problems (
    paper TEXT, number INTEGER, fingerprint TEXT NOT NULL, zipped_json BLOB NOT NULL,
    PRIMARY KEY (paper, number)
);
CREATE TABLE written (path TEXT, digest BLOB, PRIMARY KEY (path, digest)) WITHOUT ROWID;
CREATE TABLE accounts (student TEXT PRIMARY KEY, secret TEXT UNIQUE, json BLOB NOT NULL);
CREATE TABLE submissions (number INTEGER PRIMARY KEY, student TEXT NOT NULL, json BLOB NOT NULL);
CREATE INDEX submissions_by_student ON submissions (student);
CREATE TABLE files (path TEXT PRIMARY KEY, json BLOB NOT NULL);
CREATE TABLE adjustments (number INTEGER PRIMARY KEY AUTOINCREMENT, json BLOB NOT NULL);
"""
# Threads queue on this lock to write, which is quicker than SQLite's sleeping and polling.
_WRITING = threading.RLock()


class _Fact(Generic[T]):
    """An attribute of `Store` that is kept in the table `facts`, and read on each use."""

    def __init__(self, kind: type[T]) -> None:
        self.kind = kind

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    def __get__(self, store: "Store", _: type) -> T:
        if (json := store.fact(self.name)) is None:
            raise _nothing_issued(store.folder)
        return decode(json, self.kind)

    def __set__(self, store: "Store", value: T) -> None:
        store.put_fact(self.name, value)


class Store:
    """Use one for each thread, in a `with` block. Make every change inside `transaction()`."""

    plan = _Fact(Plan)
    terms = _Fact(Terms)
    last_run = _Fact(LastRun)
    instructor_secret = _Fact(str)
    """Empty until the assignment is first served."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder = Path(folder)
        path = self.folder / DATABASE
        if not create and not path.is_file():
            raise _nothing_issued(self.folder)
        self._db = connect(path, _SCHEMA, FORMAT, {1: _from_format_1})
        self._decided: tuple[int, Decisions] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with _WRITING, transaction(self._db):
                yield
        except BaseException:
            self._decided = None
            raise

    def fact(self, name: str) -> bytes | None:
        row = self._db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def put_fact(self, name: str, value: object) -> None:
        self._db.execute("REPLACE INTO facts VALUES (?, ?)", (name, encode(value)))

    @property
    def is_issued(self) -> bool:
        return self.fact("plan") is not None

    @property
    def recipes(self) -> "list[Recipe]":
        """The templates as they were at issue, from which late students are dealt."""
        from statdrill.authoring.recipe import Recipe

        return decode(self.fact("recipes") or b"[]", list[Recipe])

    @recipes.setter
    def recipes(self, recipes: "list[Recipe]") -> None:
        self.put_fact("recipes", recipes)

    # Papers and students

    def file_stems(self) -> dict[str, str]:
        """Each paper's file name without its extension, by id, in the order of the rosters."""
        return dict(self._db.execute("SELECT id, stem FROM papers ORDER BY rowid").fetchall())

    def students(self) -> list[Student]:
        """The students who have a paper of their own. With lettered versions there are none."""
        query = "SELECT student FROM papers WHERE student NOT NULL ORDER BY rowid"
        return [decode(json, Student) for (json,) in self._db.execute(query).fetchall()]

    def first_paper(self) -> Paper:
        """Any paper would do for labels, names, kinds and points, which all share."""
        (id,) = self._db.execute("SELECT id FROM papers ORDER BY rowid LIMIT 1").fetchone()
        return self.paper(id)

    def has_paper(self, id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM papers WHERE id = ?", (id,)).fetchone())

    def packed(self, id: str) -> PackedPaper:
        query = "SELECT stem, student FROM papers WHERE id = ?"
        stem, student = self._db.execute(query, (id,)).fetchone()
        query = "SELECT zipped_json FROM problems WHERE paper = ? ORDER BY number"
        problems = [blob for (blob,) in self._db.execute(query, (id,)).fetchall()]
        student = student and decode(student, Student)
        return PackedPaper(id, student, stem, problems, self._decisions.amendments)

    def paper(self, id: str) -> Paper:
        return self.packed(id).unpacked(self.plan, self.terms.settings)

    def fingerprints(self, number: int) -> list[str]:
        rows = self._db.execute("SELECT fingerprint FROM problems WHERE number = ?", (number,))
        return [fingerprint for (fingerprint,) in rows]

    def put_papers(self, papers: dict[str, Student | None], stems: dict[str, str]) -> None:
        self._db.executemany(
            "INSERT INTO papers VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET student = excluded.student",
            [(id, stems[id], student and encode(student)) for id, student in papers.items()],
        )

    def put_problems(self, rows: Iterable[tuple[str, int, str, bytes]]) -> None:
        """Each row is a paper's id, the problem's number from 1, its fingerprint and its bytes."""
        self._db.executemany("REPLACE INTO problems VALUES (?, ?, ?, ?)", rows)

    def replace_problems(self, number: int, packed: dict[str, bytes]) -> None:
        """Corrected copies of one problem, by paper."""
        self._db.executemany(
            "UPDATE problems SET zipped_json = ? WHERE paper = ? AND number = ?",
            [(blob, paper, number) for paper, blob in packed.items()],
        )

    # Submissions

    def submissions(self, student: str | None = None) -> list[Submission]:
        """Everyone's or one student's, in order, with decisions applied. "" is the unassigned."""
        decided = self._decisions
        if student is None:
            return with_decisions(self._submissions("true"), decided.placed)
        where = "student = ? OR number IN (SELECT value FROM json_each(?))"
        rows = self._submissions(where, student, encode(decided.assigned.get(student, [])).decode())
        return [row for row in with_decisions(rows, decided.placed) if row.student == student]

    def submission(self, number: int) -> Submission | None:
        """One submission as it was taken, without the instructor's decisions."""
        return next(iter(self._submissions("number = ?", min(number, 2**62))), None)

    def submission_count(self) -> int:
        return int(self._db.execute("SELECT max(number) FROM submissions").fetchone()[0] or 0)

    def put_submission(self, row: Submission) -> Submission:
        """Store a submission. One with no number is given the next."""
        row = row if row.number else replace(row, number=self.submission_count() + 1)
        query = "REPLACE INTO submissions VALUES (?, ?, ?)"
        self._db.execute(query, (row.number, row.student, encode(row)))
        return row

    def _submissions(self, where: str, *values: object) -> list[Submission]:
        query = f"SELECT json FROM submissions WHERE {where} ORDER BY number"
        return [decode(json, Submission) for (json,) in self._db.execute(query, values).fetchall()]

    def files(self) -> dict[str, ReadFile]:
        """Every answer file that has been read."""
        rows = self._db.execute("SELECT path, json FROM files").fetchall()
        return {path: decode(json, ReadFile) for path, json in rows}

    def put_file(self, path: str, file: ReadFile) -> None:
        self._db.execute("REPLACE INTO files VALUES (?, ?)", (path, encode(file)))

    # Adjustments

    def adjustments(self) -> dict[int, Adjustment]:
        """Those in force, by number, oldest first."""
        return self._decisions.made

    def rulings(self, student: str) -> list[Ruling]:
        return self._decisions.rulings.get(student, [])

    def placements(self) -> dict[int, Assign | None]:
        return self._decisions.placed

    def add_adjustment(self, adjustment: Adjustment) -> int:
        self._decided = None
        query = "INSERT INTO adjustments VALUES (NULL, ?)"
        return self._db.execute(query, (encode([adjustment]),)).lastrowid or 0

    def remove_adjustment(self, number: int) -> None:
        self._decided = None
        self._db.execute("DELETE FROM adjustments WHERE number = ?", (number,))

    @property
    def _decisions(self) -> Decisions:
        """The adjustments, read again only after a write by this connection or another."""
        (version,) = self._db.execute("PRAGMA data_version").fetchone()
        if not self._decided or self._decided[0] != version:
            query = "SELECT number, json FROM adjustments ORDER BY number"
            rows = self._db.execute(query).fetchall()
            made = {number: decode(json, tuple[Adjustment])[0] for number, json in rows}
            self._decided = version, decisions(made)
        return self._decided[1]

    # Accounts on the class server

    def account(self, student: str) -> Account:
        query = "SELECT json FROM accounts WHERE student = ?"
        row = self._db.execute(query, (student,)).fetchone()
        return decode(row[0], Account) if row else Account()

    def accounts(self) -> dict[str, Account]:
        """The account of every student who has a paper."""
        query = (
            "SELECT id, coalesce(json, '{}') FROM papers LEFT JOIN accounts "
            "ON accounts.student = id WHERE papers.student NOT NULL ORDER BY papers.rowid"
        )
        return {id: decode(json, Account) for id, json in self._db.execute(query).fetchall()}

    def put_account(self, student: str, account: Account) -> None:
        self._db.execute(
            "INSERT INTO accounts VALUES (?, NULL, ?) "
            "ON CONFLICT (student) DO UPDATE SET json = excluded.json",
            (student, encode(account)),
        )

    def secrets(self, start: str = "") -> dict[str, str]:
        """The students' secrets that begin with `start`, by student."""
        query = "SELECT student, secret FROM accounts WHERE secret BETWEEN ? AND ?"
        return dict(self._db.execute(query, (start, start + "~")).fetchall())

    def put_secrets(self, secrets: dict[str, str]) -> None:
        self._db.executemany(
            "INSERT INTO accounts VALUES (?, ?, '{}') "
            "ON CONFLICT (student) DO UPDATE SET secret = coalesce(secret, excluded.secret)",
            secrets.items(),
        )

    # The files that we wrote, to tell them from those that the user edited

    def wrote(self, path: str, digest: bytes) -> bool:
        query = "SELECT 1 FROM written WHERE path = ? AND digest = ?"
        return self._db.execute(query, (path, digest)).fetchone() is not None

    def written(self, top: str) -> list[tuple[str, bytes]]:
        query = "SELECT path, digest FROM written WHERE path GLOB ?"
        return self._db.execute(query, (f"{top}/*",)).fetchall()

    def add_written(self, files: Iterable[tuple[str, bytes]]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO written VALUES (?, ?)", files)

    def forget_written(self, files: Iterable[tuple[str, bytes]]) -> None:
        self._db.executemany("DELETE FROM written WHERE path = ? AND digest = ?", files)


def _from_format_1(db: sqlite3.Connection) -> None:
    from statdrill.record.format_1 import migrate

    migrate(db)


def _nothing_issued(folder: Path) -> UserError:
    return UserError(
        f"{folder}: no assignment has been issued here. Give the folder that "
        "`statdrill homework` or `statdrill exam` wrote."
    )
