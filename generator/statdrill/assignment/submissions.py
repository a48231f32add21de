"""Every answer that was handed in, and which of them count.

For each part, the latest answer that is not blank counts. Answers that carry a time are compared by
it; where one of two carries none, the one imported later is the later.
"""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

from statdrill.assignment.store import Store
from statdrill.intake.submission import Submission
from statdrill.problem import decode, encode

State: TypeAlias = Literal["counted", "held", "discarded"]


class Received(Submission, frozen=True, kw_only=True):
    """Work as it came in. What an instructor decides about it is kept beside it."""

    sheet: bool = False
    """Whether it is from the answer sheet, whose changes alone are stored."""
    cleared: tuple[str, ...] = ()
    """The parts whose earlier answers in the answer sheet are taken back."""
    awaits_roster: bool = False
    """Whether it is held only because the roster does not tell whose it is."""


class Stored(NamedTuple):
    number: int
    """Counts up in the order of import."""
    student: str
    version: str
    state: State
    work: Received


def record(
    store: Store, student: str, answers: Mapping[str, str], at: datetime, source: str
) -> int:
    """Keep one submission, and return its number. A time without a zone is local."""
    typed = {label: text.strip() for label, text in answers.items() if text.strip()}
    with store.transaction():
        work = Received(student=student, answers=typed, at=at.astimezone(UTC), source=source)
        return add(store, work)


def add(store: Store, work: Received) -> int:
    row = (work.student, work.version, "held" if work.reason else "counted", encode(work))
    return store.db.execute("INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0


def put(store: Store, row: Stored) -> None:
    store.db.execute(
        "REPLACE INTO submissions VALUES (?, ?, ?, ?, ?)", (*row[:4], encode(row.work))
    )


def history(store: Store, student: str) -> list[Stored]:
    """The submissions that count for a student, in the order of import."""
    return _select(store, "student = ? AND state = 'counted'", student)


def latest(store: Store, student: str) -> dict[str, str]:
    """The text that counts for each part that has one."""
    rows = counting(history(store, student))
    return {label: row.work.answers[label] for label, row in rows.items()}


def held(store: Store) -> list[Stored]:
    return _select(store, "state = 'held'")


def everything(store: Store) -> list[Stored]:
    return _select(store, "true")


def count(store: Store) -> int:
    return int(store.db.execute("SELECT count(*) FROM submissions").fetchone()[0])


def numbered(store: Store, number: int) -> Stored | None:
    return next(iter(_select(store, "number = ?", min(number, 2**62))), None)


def counting(rows: Iterable[Stored]) -> dict[str, Stored]:
    """For each part, the submission whose answer counts, from one student's history."""
    timed: dict[str, tuple[datetime, Stored]] = {}
    untimed: dict[str, Stored] = {}
    sheet: dict[str, Stored] = {}
    for row in rows:
        work = row.work
        for label in work.cleared:
            sheet.pop(label, None)
        for label in work.answers:
            if work.sheet or work.at is None:
                (sheet if work.sheet else untimed)[label] = row
            elif label not in timed or work.at >= timed[label][0]:
                timed[label] = work.at, row
    found = {label: row for label, (_, row) in timed.items()}
    for label, row in (*untimed.items(), *sheet.items()):
        if label not in found or row.number > found[label].number:
            found[label] = row
    return found


def _select(store: Store, where: str, *values: object) -> list[Stored]:
    query = f"SELECT * FROM submissions WHERE {where} ORDER BY number"
    return [
        Stored(number, student, version, state, decode(json, Received))
        for number, student, version, state, json in store.db.execute(query, values).fetchall()
    ]
