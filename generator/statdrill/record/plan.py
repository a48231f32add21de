"""What was fixed when an assignment was issued, and what its last grading found."""

from statdrill.algebra.numbers import Q
from statdrill.paper import AssignmentKind
from statdrill.problem import Record

MARKING_RULES = 2
"""Raise it in a release that reads or marks any answer differently."""


class Plan(Record, frozen=True):
    id: str
    kind: AssignmentKind
    seed: str
    formats: list[str]
    problems: str
    """A digest of the bank's list of problems, to tell whether a later run asks for the same."""
    versions: bool = False
    """Whether the papers are lettered versions, and not one for each student."""
    multiple_choice: bool = False


class LastRun(Record, frozen=True):
    rules: int
    """The `MARKING_RULES` under which the scores were given."""
    scores: dict[str, Q] = {}
    """The scores of the students who had handed in."""
    submissions: int = 0
    """How many submissions there were."""
    stale_results: bool = False
    """Whether a change has not yet reached every file in `results/`."""
    stale_keys: bool = False
    """Whether a change to a part has not yet reached the key and the solutions."""
