"""What waits for the instructor: answers that could not be read, and held submissions."""

from collections.abc import Iterator
from typing import NamedTuple

from statdrill.errors import listed
from statdrill.intake.submission import Submission
from statdrill.record.store import Store
from statdrill.results.marked_papers import MarkedPaper, class_work, late_drafts, mark_class


class ReviewItem(NamedTuple):
    student: str
    """The id. For a held submission, it is as the file wrote it."""
    name: str
    label: str
    """Empty for a held submission."""
    typed: str
    reason: str
    submission: Submission


def review_items(store: Store) -> list[ReviewItem]:
    def of_batch(papers: list[MarkedPaper]) -> list[ReviewItem]:
        return [item for each in papers for item in pending_answers(each)]

    batches = mark_class(store, class_work(store), of_batch)
    return held_submissions(store) + [item for batch in batches for item in batch]


def pending_answers(marked: MarkedPaper) -> Iterator[ReviewItem]:
    student = marked.work.student
    for each in marked.parts.values():
        if each.pending and each.submission:
            answer = each.label, each.mark.typed, each.pending
            yield ReviewItem(student.id, student.name, *answer, each.submission)


def held_submissions(store: Store) -> list[ReviewItem]:
    versions = store.plan.versions
    return [_held(row, versions) for row in store.submissions() + late_drafts(store) if row.held]


def _held(row: Submission, versions: bool) -> ReviewItem:
    written = [cell for cell in row.identity.values() if cell]
    reason, certain = row.held, len(row.owners) == 1 and not row.awaits_roster
    if len(written) > 1 and not certain:
        reason += f" It gives {listed(written)}."
    if row.candidates and not (certain or versions):
        reason += f" It may be from {listed(row.candidates)}."
    student = row.owners[0] if certain else next(iter(written), "")
    return ReviewItem(student, row.name, "", answers_on_a_line(row), reason, row)


def answers_on_a_line(row: Submission) -> str:
    """A submission's answers on one line."""
    cells = [f"{label}: {text}" for label, text in row.answers.items()]
    return "; ".join(cells + [f"{label} cleared" for label in row.cleared])
