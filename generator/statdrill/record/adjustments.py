"""What an instructor decided after issue. Each decision is kept, and can be undone."""

from collections.abc import Iterable
from typing import TypeAlias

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
    """Set if a spreadsheet damaged the text, so that the same text may be another answer."""
    read_as: str | None = None
    points: Q | None = None


class Settle(Record, frozen=True, tag=True):
    rulings: list[Ruling]


class Assign(Record, frozen=True, tag=True):
    submission: int
    student: str
    version: str = ""


class Accept(Record, frozen=True, tag=True):
    """Count held submissions, each for the student that it names."""

    assigned: list[Assign]


class Discard(Record, frozen=True, tag=True):
    submissions: list[int]


class Retolerate(Record, frozen=True, tag=True):
    label: str
    written: str
    tolerance: Tolerance


class Correct(Record, frozen=True, tag=True):
    label: str
    expression: str


class Choose(Record, frozen=True, tag=True):
    label: str
    option: str
    paper: str = EVERYONE


class Drop(Record, frozen=True, tag=True):
    label: str


PartChange: TypeAlias = Retolerate | Correct | Choose | Drop
Adjustment: TypeAlias = Settle | Assign | Accept | Discard | PartChange


def rulings(adjustments: Iterable[Adjustment]) -> dict[str, list[Ruling]]:
    """By student, oldest first."""
    found: dict[str, list[Ruling]] = {}
    for each in adjustments:
        for ruling in each.rulings if isinstance(each, Settle) else ():
            found.setdefault(ruling.student, []).append(ruling)
    return found


def placements(adjustments: Iterable[Adjustment]) -> dict[int, Assign | None]:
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


def amendments(adjustments: Iterable[Adjustment]) -> dict[str, Amendment]:
    """What they do to each part, by label. A `Correct` changes the stored problems instead."""
    found: dict[str, Amendment] = {}
    for each in adjustments:
        if not isinstance(each, Retolerate | Choose | Drop):
            continue
        before = found.get(each.label, Amendment())
        if isinstance(each, Retolerate):
            found[each.label] = replace(before, tolerance=each.tolerance)
        elif isinstance(each, Choose):
            others = {} if each.paper == EVERYONE else before.right
            found[each.label] = replace(before, right=others | {each.paper: each.option})
        else:
            found[each.label] = replace(before, dropped=True)
    return found
