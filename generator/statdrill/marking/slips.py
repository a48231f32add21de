"""Slips: the mistakes that can be made in any problem, such as a wrong sign."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import NamedTuple

from statdrill.algebra.numbers import HALF, Q, unit
from statdrill.kinds import kind_of
from statdrill.problem import Part, Value

_POWERS = {"ten": 1, "hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_POWERS |= {"k": 3, "m": 6, "mn": 6, "bn": 9}
_SCALE = re.compile(
    r"\b(ten|hundred|thousand|[mb]illion|trillion)s?\b|(?<=[$£€])(k|mn?|bn)\b"
    r"|(?<![\d.,])1?((?:,?0){2,})(?![\d.])"
)


@lru_cache(maxsize=256)
def _scales(stated: str) -> list[Q]:
    """The multiples in a unit, on each side of a "per": 1000 for "$1,000s" or "per thousand"."""
    sizes = [
        prod(10 ** (_POWERS.get(word or sign) or zeros.count("0")) for word, sign, zeros in found)
        for side in re.split(r"\bper\b|/", stated.lower())
        if (found := _SCALE.findall(side))
    ]
    return [Q(size) for size in sizes]


def _unit_scale(part: Part, value: Value, step: Q | None) -> bool:
    return any(
        part.accepts(tuple([number * by for number in value]))
        for size in _scales(part.unit or "")
        for by in (size, 1 / size)
    )


def _sign(part: Part, value: Value, step: Q | None) -> bool:
    return part.accepts(tuple([-number for number in value]))


def _percent_scale(part: Part, value: Value, step: Q | None) -> bool:
    (given,), notation = value, kind_of(part).notation
    if not (given and (part.accepts((given / 100,)) or part.accepts((given * 100,)))):
        return False
    from statdrill.reading.units import unit_of  # slow to import, and seldom needed

    return notation.proportion or unit_of(part.unit, notation).percent


def _too_few_decimals(part: Part, value: Value, step: Q | None) -> bool:
    (given,) = value
    # A 0, or a probability of 1, is a guess more often than a rounding.
    if not step or not given or given == kind_of(part).most:
        return False
    return step > unit(part.places) and abs(given - part.key[0]) <= step * HALF


class Slip(NamedTuple):
    explains: Callable[[Part, Value, Q | None], bool]
    """Whether the slip accounts for a wrong value, given one unit in its last place."""
    title: str
    feedback: str
    """Plain text, addressed to the learner."""
    advice: str
    """What to reteach, addressed to the instructor."""


SLIPS = {
    "sign": Slip(
        _sign,
        "Wrong sign",
        "Check the sign: which way round is the comparison, and was a minus lost on the way?",
        "Have students say in words which quantity is larger before they subtract.",
    ),
    "percent-scale": Slip(
        _percent_scale,
        "Percent and proportion mixed up",
        "Check the scale: a percent is 100 times a proportion. See which of them is asked for.",
        "Practise moving between proportions and percents, and reading which one is asked for.",
    ),
    "unit-scale": Slip(
        _unit_scale,
        "Scale of the unit missed",
        "Check the scale: the question's unit stands for many, such as hundreds or thousands, "
        "and a bare number is read in that unit. "
        "An amount with a currency is read as that much money.",
        "Have students write the unit beside each answer, with its hundreds or thousands.",
    ),
    "too-few-decimals": Slip(
        _too_few_decimals,
        "Too few decimals",
        "This is rounded too far. Give as many decimal places as the question asks for.",
        "Remind students to round once, at the end, to the places that the question states.",
    ),
}


def slip(part: Part, value: Value, step: Q | None) -> str:
    """The name of the slip that explains a wrong value, if any. `step` is its last place."""
    for name in kind_of(part).slips:
        if SLIPS[name].explains(part, value, step):
            return name
    return ""
