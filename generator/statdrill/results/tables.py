"""The rows of scores.csv, parts.csv, review.csv and mail-merge.csv."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from shlex import quote
from typing import TypeAlias

from statdrill.assignment.store import Store
from statdrill.assignment.submissions import Stored, held
from statdrill.errors import listed
from statdrill.render.phrases import score
from statdrill.results.marks import MarkedPaper, MarkedPart, scripts
from statdrill.results.outcome import Outcome, mark_class

Row: TypeAlias = tuple[str, ...]

PART_COLUMNS = (
    "student",
    "part",
    "typed",
    "read_as",
    "verdict",
    "mistake",
    "points",
    "out_of",
    "note",
    "source",
)
REVIEW_COLUMNS = ("student", "name", "part", "typed", "reason", "source", "adjust")


def scores(outcomes: Sequence[Outcome], versions: bool) -> Iterator[Row]:
    yield ("student", "name", "score", "out_of", "pending", "status", *["version"] * versions)
    for each in outcomes:
        yield (
            each.student.id,
            each.student.name,
            score(each.score),
            score(each.out_of),
            str(each.pending),
            each.status,
            *[each.version] * versions,
        )


def parts(marked: MarkedPaper) -> Iterator[Row]:
    for each in marked.parts.values():
        mark = each.mark
        yield (
            marked.script.student.id,
            each.label,
            mark.typed,
            mark.read_as,
            mark.verdict,
            mark.mistake,
            score(each.points),
            "0" if each.part.dropped else score(each.part.points),
            _note(each),
            each.submission.work.place if each.submission else "",
        )


def to_review(store: Store) -> list[Row]:
    """The rows of review.csv, as things stand."""
    rows = [review_held(row, store.assignment.versions) for row in held(store)]
    for batch in mark_class(store, scripts(store), lambda ps: [r for p in ps for r in review(p)]):
        rows += batch
    return rows


def review(marked: MarkedPaper) -> Iterator[Row]:
    student = marked.script.student
    for each in marked.parts.values():
        if each.pending and each.submission:
            place = f"{quote(student.id)} {each.label}"
            yield (
                student.id,
                student.name,
                each.label,
                each.mark.typed,
                each.pending,
                each.submission.work.place,
                f"read {place} ANSWER, or mark {place} POINTS",
            )


def review_held(row: Stored, versions: bool) -> Row:
    work = row.work
    written = [cell for cell in work.identity.values() if cell]
    reason = work.reason
    if len(written) > 1:
        reason += f" It gives {listed(written)}."
    if work.candidates and not versions:
        reason += f" It may be from {listed(work.candidates)}."
    whose = quote(work.candidates[0]) if len(work.candidates) == 1 else "STUDENT"
    version = " --version LETTER" if versions and not work.version else ""
    how = f"assign {row.number} {whose}{version}, or discard {row.number}"
    return (next(iter(written), ""), work.name, "", typed(row), reason, work.place, how)


def typed(row: Stored) -> str:
    cells = [f"{label}: {text}" for label, text in row.work.answers.items()]
    return "; ".join(cells + [f"{label} cleared" for label in row.work.cleared])


def mail_merge(outcomes: Sequence[Outcome], folder: Path, handout: str | None) -> Iterator[Row]:
    """Mail programs want whole paths. `handout` is an extension, if students have their own."""
    yield ("student", "name", "email", "handout", "feedback", "score", "out_of", "status")
    handouts, feedback = folder.resolve() / "handouts", folder.resolve() / "results" / "feedback"
    for each in outcomes:
        student = each.student
        yield (
            student.id,
            student.name,
            student.email or student.id * ("@" in student.id),
            str(handouts / f"{each.stem}.{handout}") if handout else "",
            str(feedback / f"{each.stem}.html"),
            score(each.score) if each.status == "graded" else "",
            score(each.out_of),
            each.status,
        )


def _note(each: MarkedPart) -> str:
    if each.part.dropped:
        return "dropped"
    if each.ruling and not each.pending:
        return "read by hand" if each.ruling.points is None else "marked by hand"
    return "pending" if each.pending else ""
