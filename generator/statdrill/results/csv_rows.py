"""The rows of scores.csv, parts.csv, review.csv and mail-merge.csv."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from statdrill.errors import argument
from statdrill.render.phrases import score
from statdrill.results.marked_papers import MarkedPaper, MarkedPart
from statdrill.results.paper_summary import PaperSummary
from statdrill.results.review import ReviewItem

Cells: TypeAlias = tuple[str, ...]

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


def scores(summaries: Sequence[PaperSummary], versions: bool) -> Iterator[Cells]:
    header = ("student", "name", "score", "out_of", "pending", "status")
    yield (*header, "version") if versions else header
    for each in summaries:
        row = (
            each.student.id,
            each.student.name,
            score(each.score),
            score(each.out_of),
            str(each.pending),
            each.status,
        )
        yield (*row, each.version) if versions else row


def parts(marked: MarkedPaper) -> Iterator[Cells]:
    for each in marked.parts.values():
        mark = each.mark
        yield (
            marked.work.student.id,
            each.label,
            mark.typed,
            mark.read_as,
            mark.verdict,
            mark.mistake,
            score(each.points),
            "0" if each.part.dropped else score(each.part.points),
            _note(each),
            each.submission.place if each.submission else "",
        )


def review(items: Iterable[ReviewItem], versions: bool) -> Iterator[Cells]:
    yield ("student", "name", "part", "typed", "reason", "source", "adjust")
    for each in items:
        how = ", or ".join(actions(each, versions))
        place = each.submission.place
        yield (each.student, each.name, each.label, each.typed, each.reason, place, how)


def actions(item: ReviewItem, versions: bool) -> list[str]:
    """The `adjust` actions that would settle the item."""
    if item.label:
        place = f"{argument(item.student)} {item.label}"
        return [f"read {place} ANSWER", f"mark {place} POINTS"]
    row = item.submission
    if not row.number:
        return [f"draft {argument(row.student)} {verb}" for verb in ("accept", "discard")]
    if row.student and not versions:
        return [f"accept {row.number}", f"discard {row.number}"]
    whose = argument(row.candidates[0]) if len(row.candidates) == 1 else "STUDENT"
    version = " --version LETTER" if versions and not row.version else ""
    return [f"assign {row.number} {whose}{version}", f"discard {row.number}"]


def mail_merge(
    summaries: Sequence[PaperSummary], folder: Path, handout: str | None
) -> Iterator[Cells]:
    """Paths are absolute, for mail programs. `handout` is an extension, or None with versions."""
    yield ("student", "name", "email", "handout", "feedback", "score", "out_of", "status")
    handouts, feedback = folder.resolve() / "handouts", folder.resolve() / "results" / "feedback"
    for each in summaries:
        student = each.student
        yield (
            student.id,
            student.name,
            student.email or (student.id if "@" in student.id else ""),
            str(handouts / f"{each.file_stem}.{handout}") if handout else "",
            str(feedback / f"{each.file_stem}.html"),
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
