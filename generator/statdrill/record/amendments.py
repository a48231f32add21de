"""Changes to a part that need no algebra. They are applied each time that a paper is read."""

from collections.abc import Mapping
from string import ascii_uppercase

from msgspec.structs import replace

from statdrill.algebra.numbers import Q, rounded, unit
from statdrill.problem import GUARD_PLACES, Part, Problem, Record, Tolerance, covering, part_labels

EVERYONE = ""
_DROPPED = "**Dropped.** This part does not count towards the score."


class Amendment(Record, frozen=True):
    dropped: bool = False
    tolerance: Tolerance | None = None
    right: dict[str, str] = {}
    """A choice's right option, as a letter or a mistake's name, by paper or for `EVERYONE`."""


def amended(
    problems: list[Problem], amendments: Mapping[str, Amendment], paper: str
) -> list[Problem]:
    if not amendments:
        return problems

    def amend(label: str, part: Part) -> Part:
        if not (change := amendments.get(label)):
            return part
        if change.tolerance is not None:
            part = with_tolerance(part, change.tolerance)
        right = change.right.get(paper, change.right.get(EVERYONE))
        if right and (index := option_index(part, right)) is not None:
            part = with_right_option(part, index)
        if change.dropped:
            part = replace(part, dropped=True, method=f"{_DROPPED}\n\n{part.method}".strip())
        return part

    return [
        replace(each, parts=tuple(map(amend, part_labels(number, each), each.parts)))
        for number, each in enumerate(problems, 1)
    ]


def with_tolerance(part: Part, tolerance: Tolerance) -> Part:
    """The part with a new tolerance. Rounding as the prompts asked stays correct."""
    step = unit(part.places + GUARD_PLACES)
    low, high = [], []
    for key, start, end in zip(part.key, part.low, part.high, strict=True):
        margin, before = tolerance.margin(key), part.tolerance.margin(key)
        ends = [key - margin, key + margin, rounded(key, part.places)]
        if abs(ends[-1] - key) * 2 == unit(part.places):  # a tie may be rounded either way
            ends.append(2 * key - ends[-1])
        # An old end beyond the old tolerance came from carrying a rounded answer.
        ends += [carried for carried in (start, end) if abs(carried - key) >= before + step]
        lowest, highest = covering(ends, part.places)
        low.append(lowest)
        high.append(highest)
    part = replace(part, tolerance=tolerance, low=tuple(low), high=tuple(high))
    return replace(part, mistakes=tuple(m for m in part.mistakes if not part.accepts(m.value)))


def option_index(part: Part, name: str) -> int | None:
    """The position of the one option that a letter or a mistake's name stands for."""
    letters = list(ascii_uppercase[: len(part.options)])
    if name.upper() in letters:
        return letters.index(name.upper())
    found = [int(mistake.value[0]) for mistake in part.mistakes if mistake.name == name]
    return found[0] if len(found) == 1 else None


def with_right_option(part: Part, index: int) -> Part:
    """The part with a new right option, and without the solution that argued for the old."""
    key = (Q(index),)
    if key == part.key:
        return part
    return replace(
        part,
        key=key,
        low=key,
        high=key,
        mistakes=tuple(mistake for mistake in part.mistakes if mistake.value != key),
        method="",
        solution=f"**{ascii_uppercase[index]}.** {part.options[index]}\n\nThe key was corrected.",
    )
