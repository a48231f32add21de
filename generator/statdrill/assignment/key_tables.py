"""The two tables that come with an assignment: the answer sheet and the key."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from statdrill.algebra.numbers import decimal
from statdrill.kinds import kind_of
from statdrill.paper import Paper
from statdrill.problem import Part, Value, labelled
from statdrill.student import Student
from statdrill.tables.write import csv_text, write_whole

ANSWER_SHEET = "answer-sheet.csv"
KEY = "instructor/key.csv"
KEY_COLUMNS = (
    "student",
    "part",
    "template",
    "kind",
    "answer",
    "tolerance",
    "mistakes",
    "lowest",
    "highest",
    "points",
    "note",
)


def key_rows(paper: Paper) -> Iterator[tuple[str, ...]]:
    for label, problem, part in labelled(paper.problems):
        yield (
            paper.id,
            label,
            problem.template,
            part.kind,
            _cell(part, part.key),
            part.typed_tolerance,
            "; ".join([f"{each.name}={part.typed(each.value)}" for each in part.mistakes]),
            _cell(part, part.low),
            _cell(part, part.high),
            *(("0", "dropped") if part.dropped else (decimal(part.points), "")),
        )


def answer_sheet(students: Sequence[Student], labels: Sequence[str], versions: bool) -> str:
    """The empty sheet, as CSV. With lettered versions there is no roster, so it has no rows."""
    if versions:
        return csv_text([("student", "name", "version", *labels)])
    rows = [(student.id, student.name, *[""] * len(labels)) for student in students]
    return csv_text([("student", "name", *labels), *rows])


def add_rows(folder: Path, students: Sequence[Student]) -> list[str]:
    """Give late students rows in a sheet that has been typed into. Returns any notice."""
    with suppress(PermissionError):
        if not students or _append(folder / ANSWER_SHEET, students):
            return []
    ids = ", ".join(student.id for student in students)
    return [f"{ANSWER_SHEET} is left as you saved it. Add rows for: {ids}"]


def _append(sheet: Path, students: Sequence[Student]) -> bool:
    """Add rows without changing a byte that is there. False if that cannot be done safely."""
    data = sheet.read_bytes()
    header = re.match(rb'(\xef\xbb\xbf)?"?student"?([,;\t])"?name[^\r\n]*', data)
    if not header:
        return False
    # Without a byte-order mark the encoding is unknown, and only ASCII is safe in all of them.
    is_utf8, separator = bool(header[1]), header[2]
    if not is_utf8 and not all(student.id.isascii() for student in students):
        return False
    blanks = [""] * (header[0].count(separator) - 1)
    rows = [(s.id, s.name if is_utf8 or s.name.isascii() else "", *blanks) for s in students]
    ending = b"" if data.endswith(b"\n") else b"\r\n"
    write_whole(sheet, data + ending + csv_text(rows, separator=separator.decode()).encode())
    return True


def _cell(part: Part, value: Value) -> str:
    return kind_of(part).cell(part.typed(value))
