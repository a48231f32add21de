"""A timed mock exam, marked at the end."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec.structs import replace

from statdrill.algebra.numbers import ZERO, Q
from statdrill.edits import Edit, merged, texts
from statdrill.marking.marker import Mark, mark_problem
from statdrill.practice.origin import Origin
from statdrill.problem import Problem, Record, labels, part_labels

GRACE = timedelta(seconds=5)
"""Time for answers sent at the last second to arrive."""


class Mock(Record, frozen=True):
    problems: list[Problem]
    ends: datetime
    follow_through: float = 1.0
    answers: dict[str, str] = {}
    late: dict[str, str] = {}
    """What arrived after it was over. It is shown, and earns nothing."""
    over: bool = False
    finished: datetime | None = None
    """When the learner finished it, if that was before the time was up."""
    edits: dict[str, Edit] = {}
    """The latest edit of each box, in time or late."""
    origins: list[Origin] = []
    """One for each problem."""
    topic: str = ""
    """The title of its topic, if it has only one."""

    @property
    def boxes(self) -> dict[str, str]:
        return {label: self.answers.get(label, "") for label in labels(self.problems)}

    def marks(self) -> list[list[Mark]]:
        return [
            mark_problem(
                problem,
                [self.answers.get(label, "") for label in part_labels(number, problem)],
                follow_through=Q(str(self.follow_through)),
            )
            for number, problem in enumerate(self.problems, 1)
        ]

    def score(self) -> Q:
        return sum((mark.points for marks in self.marks() for mark in marks), ZERO)


def with_edits(mock: Mock, edits: Mapping[str, Edit], now: datetime, finish: bool = False) -> Mock:
    """The exam with these edits in it. They count if there was still time for them."""
    latest = merged(mock.edits, edits)
    mock = replace(mock, edits=latest)
    if mock.over or now > mock.ends + GRACE:
        late = {key: text for key, text in texts(latest).items() if text != mock.boxes[key]}
        return replace(mock, late=mock.late | late, over=True)
    finished = now if finish and now < mock.ends else None
    return replace(mock, answers=mock.answers | texts(latest), over=finish, finished=finished)
