"""Which submissions count, and which answer counts for each part.

For each part, the latest answer that is not blank counts. Answers that carry a time are compared by
it; where one of two carries none, the one taken later is the later.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace

from statdrill.intake.submission import Submission
from statdrill.problem import Record
from statdrill.record.adjustments import Assign


class ReadRow(Record, frozen=True):
    """A row as its file gave it, and the submissions that it and its later edits became."""

    row: Submission
    numbers: tuple[int, ...]


class ReadFile(Record, frozen=True):
    rows: list[ReadRow] = []
    """The rows when the file was last read."""
    earlier: list[ReadRow] = []
    """Rows that it held before then, by which an old copy of it is recognised."""


def with_decisions(
    rows: Iterable[Submission], placed: Mapping[int, Assign | None]
) -> list[Submission]:
    """The submissions as they stand after the instructor's decisions."""
    found: dict[int, Submission] = {}
    for row in rows:
        if to := placed.get(row.number):
            row = replace(row, student=to.student, version=to.version, discarded=False)
            row = replace(row, reason="", late="", clash="")
        elif row.number in placed:
            row = replace(row, discarded=True)
        found[row.number] = row
    for row in found.values():
        rivals = (found[number] for number in row.rivals if number in found)
        if row.clash and not any(each.counts and each.student == row.student for each in rivals):
            found[row.number] = replace(row, clash="", rivals=())
    return list(found.values())


def counting_submissions(history: Sequence[Submission]) -> dict[str, Submission]:
    """For each part, the submission whose answer counts, from one student's submissions."""
    rows = [row for row in history if row.counts]
    overruled = {(rival, label) for row in rows for rival in row.rivals for label in row.answers}
    timed: dict[str, tuple[datetime, Submission]] = {}
    untimed: dict[str, Submission] = {}
    sheet: dict[str, Submission] = {}
    for row in rows:
        for label in row.cleared:
            sheet.pop(label, None)
        for label in row.answers:
            if overruled and (row.number, label) in overruled:
                continue
            if row.at is None:
                (sheet if row.sheet else untimed)[label] = row
            elif label not in timed or row.at >= timed[label][0]:
                timed[label] = row.at, row
    found = {label: row for label, (_, row) in timed.items()}
    for label, row in (*untimed.items(), *sheet.items()):
        if label not in found or row.number > found[label].number:
            found[label] = row
    return found


def counted_answers(history: Sequence[Submission]) -> dict[str, str]:
    """The text that counts for each part that has one."""
    return {label: row.answers[label] for label, row in counting_submissions(history).items()}
