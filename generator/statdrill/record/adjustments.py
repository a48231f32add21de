"""What an instructor decided after issue. Each decision is kept, and can be undone.

A class's `tag` is stored with it, and must never change.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from statdrill.algebra.numbers import Q
from statdrill.problem import Record, Tolerance
from statdrill.record.amendments import EVERYONE, Amendment


class Ruling(Record, frozen=True):
    """A decision on one answer. It lapses when another answer takes that one's place."""

    student: str
    label: str
    typed: str
    submission: int = 0
    """Set if a spreadsheet damaged the text, since two different answers may then look alike."""
    read_as: str | None = None
    points: Q | None = None


class SettleAnswers(Record, frozen=True, tag="Settle"):
    """Read or mark answers by hand."""

    rulings: list[Ruling]


class Assign(Record, frozen=True, tag="Assign"):
    """Count a submission for this student."""

    submission: int
    student: str
    version: str = ""


class Accept(Record, frozen=True, tag="Accept"):
    """Count held submissions, each for the student that it names."""

    assigned: list[Assign]


class Discard(Record, frozen=True, tag="Discard"):
    submissions: list[int]


class NewTolerance(Record, frozen=True, tag="Retolerate"):
    """Give a part another tolerance. `written` is how the instructor typed it."""

    label: str
    written: str
    tolerance: Tolerance


class CorrectAnswer(Record, frozen=True, tag="Correct"):
    """Give a part another expression for its answer."""

    label: str
    expression: str


class ChooseOption(Record, frozen=True, tag="Choose"):
    """Make another option of a choice the right one."""

    label: str
    option: str
    paper: str = EVERYONE


class Drop(Record, frozen=True, tag="Drop"):
    label: str


PartChange: TypeAlias = NewTolerance | CorrectAnswer | ChooseOption | Drop
Adjustment: TypeAlias = SettleAnswers | Assign | Accept | Discard | PartChange


class Decisions(NamedTuple):
    """The adjustments in force, and what they come to, indexed for quick use."""

    made: dict[int, Adjustment]
    amendments: dict[str, Amendment]
    rulings: dict[str, list[Ruling]]
    placed: dict[int, Assign | None]
    assigned: dict[str, list[int]]
    """The numbers of the submissions that were assigned to each student."""


def decisions(made: dict[int, Adjustment]) -> Decisions:
    every = made.values()
    placed = _placements(every)
    assigned: dict[str, list[int]] = {}
    for each in filter(None, placed.values()):
        assigned.setdefault(each.student, []).append(each.submission)
    return Decisions(made, _amendments(every), _rulings(every), placed, assigned)


def _rulings(adjustments: Iterable[Adjustment]) -> dict[str, list[Ruling]]:
    """By student, oldest first."""
    found: dict[str, list[Ruling]] = {}
    for each in adjustments:
        if isinstance(each, SettleAnswers):
            for ruling in each.rulings:
                found.setdefault(ruling.student, []).append(ruling)
    return found


def _placements(adjustments: Iterable[Adjustment]) -> dict[int, Assign | None]:
    """The last decision on each submission, by its number. None means discarded."""
    found: dict[int, Assign | None] = {}
    for each in adjustments:
        if isinstance(each, Discard):
            found |= dict.fromkeys(each.submissions)
        elif isinstance(each, Assign):
            found[each.submission] = each
        elif isinstance(each, Accept):
            found |= {one.submission: one for one in each.assigned}
    return found


def _amendments(adjustments: Iterable[Adjustment]) -> dict[str, Amendment]:
    """What they do to each part, by label. `CorrectAnswer` changes stored problems instead."""
    found: dict[str, Amendment] = {}
    for each in adjustments:
        if not isinstance(each, NewTolerance | ChooseOption | Drop):
            continue
        before = found.get(each.label, Amendment())
        if isinstance(each, NewTolerance):
            found[each.label] = replace(before, tolerance=each.tolerance)
        elif isinstance(each, ChooseOption):
            others = {} if each.paper == EVERYONE else before.right
            found[each.label] = replace(before, right=others | {each.paper: each.option})
        else:
            found[each.label] = replace(before, dropped=True)
    return found
