"""What the class report and the tables need to know of each marked paper."""

from collections.abc import Sequence
from typing import NamedTuple

from statdrill.algebra.numbers import Q, fixed
from statdrill.kinds import kind_of
from statdrill.marking.slips import SLIPS
from statdrill.problem import Mistake, Part, Value
from statdrill.results.marked_papers import MarkedPaper, Status
from statdrill.student import Student


class PaperSummary(NamedTuple):
    student: Student
    file_stem: str
    paper: str
    version: str
    score: Q
    out_of: Q
    pending: int
    status: Status
    handed_in: bool
    credits: tuple[float | None, ...]
    """For each part, the share of its points earned; None while it is pending."""
    mistakes: dict[int, tuple[str, str, str]]
    """A name, a title and feedback, by the part's position."""
    lost: list[str]
    """The labels of the parts that earned less than full marks."""
    unread: list[str]
    """The labels of the answers that wait for review."""
    keys: tuple[str, ...]
    """The keys, rounded as asked. Empty for counts and choices, where many agree by chance."""
    wrong: dict[int, tuple[str, bool]]
    """Wrong answers, written like `keys`, and whether nothing explains them."""


def summarise(marked: MarkedPaper) -> PaperSummary:
    work, parts = marked.work, list(marked.parts.values())
    return PaperSummary(
        work.student,
        work.file_stem,
        work.paper,
        work.version,
        marked.score,
        marked.out_of,
        marked.pending,
        marked.status,
        marked.handed_in,
        credits=tuple(
            [None if p.mark.verdict == "unreadable" else float(p.mark.credit) for p in parts]
        ),
        mistakes={
            index: _lesson(each.mark.matched)
            for index, each in enumerate(parts)
            if each.mark.matched and not each.part.dropped
        },
        lost=[p.label for p in parts if p.points < p.part.points and not p.part.dropped],
        unread=[each.label for each in parts if each.pending],
        keys=rounded_keys([each.part for each in parts]),
        wrong={
            index: (text, each.mark.verdict == "incorrect" and not each.mark.mistake)
            for index, each in enumerate(parts)
            if each.mark.verdict != "correct" and (text := _rounded(each.part, each.mark.value))
        },
    )


def rounded_keys(parts: Sequence[Part]) -> tuple[str, ...]:
    return tuple([_rounded(part, part.key) for part in parts])


def _rounded(part: Part, value: Value) -> str:
    if kind_of(part).exact:
        return ""
    return " ".join([fixed(number, part.places) for number in value])


def _lesson(made: Mistake) -> tuple[str, str, str]:
    """A mistake's name and title, and what the report tells the instructor about it."""
    slip = SLIPS.get(made.name)
    return (
        made.name,
        made.title,
        slip.advice if slip and slip.title == made.title else made.feedback,
    )
