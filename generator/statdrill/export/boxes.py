"""A part as an LMS must ask it: one box for each number, with one interval that is right."""

from typing import NamedTuple

from statdrill.algebra.numbers import Q, rounded, unit
from statdrill.errors import UserError
from statdrill.kinds import kind_of
from statdrill.problem import GUARD_PLACES, Mistake, Part

MAX_DIGITS = 13
"""Both systems hold numbers in binary floating point, and Moodle allows 1e-14 of slack."""


class MistakeRange(NamedTuple):
    """The interval of numbers in one box that shows a known mistake."""

    value: Q
    margin: Q
    mistake: Mistake


class Box(NamedTuple):
    coefficient: str
    """Which of a line's numbers it takes, as Markdown. Empty for any other part."""
    key: Q
    """Cut to the places that `low` and `high` have."""
    low: Q
    high: Q
    points: Q
    mistakes: list[MistakeRange]
    """None overlaps the right interval, or another."""


def boxes(part: Part) -> list[Box]:
    """A part's boxes. A line has two, which share its points equally, and a choice has none."""
    names = kind_of(part).lms_boxes()
    if not names:
        if len(part.options) < 2:
            raise UserError(f"parts.{part.name}: an LMS needs two options or more. Add one.")
        return []
    if max(map(abs, part.low + part.high)) >= 10**MAX_DIGITS * unit(part.places):
        raise UserError(
            f"parts.{part.name}: the answer has over {MAX_DIGITS} digits, more than an LMS can "
            "compare. Ask for fewer places or larger units, or leave the part out with `parts`."
        )
    return [
        Box(
            name,
            rounded(part.key[index], part.places + GUARD_PLACES),
            part.low[index],
            part.high[index],
            part.points / len(names),
            _mistake_ranges(part, index),
        )
        for index, name in enumerate(names)
    ]


def _mistake_ranges(part: Part, index: int) -> list[MistakeRange]:
    def numbers_off(mistake: Mistake) -> int:
        return sum(a != b for a, b in zip(mistake.value, part.key, strict=True))

    taken = [(part.low[index], part.high[index])]
    mistakes = []
    # Several wrong lines may share a slope: the likeliest is the one with nothing else wrong.
    for mistake in sorted(part.mistakes, key=numbers_off):
        exact = mistake.value[index]
        places = part.places + GUARD_PLACES
        value, margin = rounded(exact, places), rounded(part.band(exact), places)
        if value != exact:
            margin += unit(places)
        if all(value + margin < low or high < value - margin for low, high in taken):
            taken.append((value - margin, value + margin))
            mistakes.append(MistakeRange(value, margin, mistake))
    return mistakes
