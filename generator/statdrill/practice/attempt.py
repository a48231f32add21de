"""A learner's tries at one problem. Only what was typed is stored; the marks are derived.

No key is shown until every part is over, since one part's solution would give away the next.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from statdrill.algebra.numbers import HALF, ONE, ZERO, Q
from statdrill.edits import Edit, merged
from statdrill.kinds import kind_of
from statdrill.marking.marker import Mark, mark_problem
from statdrill.practice.origin import Origin
from statdrill.problem import Part, Problem, Record, letter

TRIES = 3


class Attempt(Record, frozen=True):
    problem: Problem
    typed: list[str]
    """What is in the boxes now."""
    focus: str = ""
    """The topic or exercise that the learner chose, which the next problem keeps to."""
    checks: list[list[str]] = []
    """What was in the boxes each time that they were marked."""
    hints: dict[int, int] = {}
    """For each part whose hint was asked for, how many checks had been made by then."""
    over: bool = False
    edits: dict[str, Edit] = {}
    """The latest edit of each box, by its letter."""
    origin: Origin | None = None
    recipe: str = ""
    """The digest of the recipe that the problem was dealt from."""

    @property
    def boxes(self) -> dict[str, str]:
        return {letter(index): text for index, text in enumerate(self.typed)}


@dataclass
class PartProgress:
    """A learner's progress on one part."""

    part: Part
    mark: Mark | None = None
    wrong: list[Mark] = field(default_factory=list)
    """Each different wrong answer. These alone use up tries."""
    credit: Q = ZERO
    settled: bool = False
    """Whether its box is closed, because it is right or out of tries."""
    stale: bool = False
    """Whether it followed from an earlier answer that has since been changed."""
    asked: bool = False
    """Whether its hint was asked for."""

    @property
    def tries_left(self) -> int:
        return kind_of(self.part).tries(self.part, TRIES) - len(self.wrong)

    @property
    def hinted(self) -> bool:
        return self.asked or len(self.wrong) >= TRIES - 1

    def take(self, mark: Mark, asked: bool) -> None:
        """Count one more marking of this part. `asked` is whether its hint had been asked for."""
        followed = self.mark if self.mark and self.mark.verdict == "follow-through" else None
        self.stale = bool(followed and mark.verdict == "incorrect" and mark.value == followed.value)
        if self.stale:
            return
        self.mark = None if mark.verdict == "blank" else mark
        if mark.verdict == "incorrect":
            if all(mark.value != each.value for each in self.wrong):
                self.wrong.append(mark)
                self.credit = ZERO
        elif mark.value and not (self.wrong and kind_of(self.part).guessable):
            # A choice earns nothing after a wrong try, since it may be found by elimination.
            self.credit = max(self.credit, HALF if self.wrong or asked else ONE)


def progress_of(attempt: Attempt) -> list[PartProgress]:
    """The progress on each part, found by replaying every check."""
    parts = [PartProgress(part) for part in attempt.problem.parts]
    for turn, typed in enumerate(attempt.checks):
        marks = mark_problem(attempt.problem, _boxes(parts, typed))
        for index, (each, mark) in enumerate(zip(parts, marks, strict=True)):
            if each.settled:
                continue
            each.take(mark, attempt.hints.get(index, turn + 1) <= turn)
            # Follow-through stays open while the answer that it rests on can still be mended.
            carried = mark.verdict == "follow-through" and all(p.settled for p in parts[:index])
            each.settled = mark.verdict == "correct" or carried or each.tries_left == 0
    for index in attempt.hints:
        parts[index].asked = True
    return parts


def edited(attempt: Attempt, edits: Mapping[str, Edit]) -> Attempt:
    """Put edits into the boxes that are open, and mark nothing."""
    latest = merged(attempt.edits, edits)
    typed = [latest[key].text if key in edits else old for key, old in attempt.boxes.items()]
    return replace(attempt, typed=_boxes(progress_of(attempt), typed), edits=latest)


def check(attempt: Attempt) -> Attempt:
    """Mark what is in the boxes. A blank, unreadable or repeated answer costs no try."""
    boxes = attempt.typed
    checks = attempt.checks if attempt.checks[-1:] == [boxes] else [*attempt.checks, boxes]
    attempt = replace(attempt, checks=checks)
    return replace(attempt, over=all(each.settled for each in progress_of(attempt)))


def hint(attempt: Attempt, index: int) -> Attempt:
    return replace(attempt, hints={index: len(attempt.checks)} | attempt.hints)


def give_up(attempt: Attempt) -> Attempt:
    """What has been typed is still marked."""
    return replace(check(attempt), over=True)


def _boxes(parts: Sequence[PartProgress], typed: Sequence[str]) -> list[str]:
    """`typed`, except that a settled part keeps the answer that settled it."""
    return [
        each.mark.typed if each.settled and each.mark else text
        for each, text in zip(parts, typed, strict=True)
    ]
