"""The slips that can be made in any problem."""

import re
from functools import lru_cache
from math import prod
from typing import NamedTuple

from statdrill.algebra.numbers import HALF, Q, unit
from statdrill.kinds import kind_of
from statdrill.problem import Part, Value
from statdrill.reading.units import unit_of


class Slip(NamedTuple):
    title: str
    feedback: str
    """Plain text, addressed to the learner."""
    advice: str
    """What to reteach, addressed to the instructor."""


SLIPS = {
    "sign": Slip(
        "Wrong sign",
        "Check the sign: which way round is the comparison, and was a minus lost on the way?",
        "Have students say in words which quantity is larger before they subtract.",
    ),
    "percent-scale": Slip(
        "Percent and proportion mixed up",
        "Check the scale: a percent is 100 times a proportion. See which of them is asked for.",
        "Practise moving between proportions and percents, and reading which one is asked for.",
    ),
    "unit-scale": Slip(
        "Scale of the unit missed",
        "Check the scale: the question's unit stands for many, such as hundreds or thousands, "
        "and a bare number is read in that unit.",
        "Have students write the unit beside each answer, with its hundreds or thousands.",
    ),
    "too-few-decimals": Slip(
        "Too few decimals",
        "This is rounded too far. Give as many decimal places as the question asks for.",
        "Remind students to round once, at the end, to the places that the question states.",
    ),
}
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


def slip(part: Part, value: Value, step: Q | None) -> str:
    """The name of the slip that explains a wrong value, if any. `step` is its last place."""
    if part.kind == "choice":
        return ""
    for size in _scales(part.unit or ""):
        if any(part.accepts(tuple([number * by for number in value])) for by in (size, 1 / size)):
            return "unit-scale"
    if part.kind == "count":
        return ""
    if part.accepts(tuple([-number for number in value])):
        return "sign"
    given = value[0]
    if part.kind == "line" or not given:
        return ""
    probability = part.kind == "probability"
    if (probability or unit_of(part.unit, kind_of(part).notation).percent) and (
        part.accepts((given / 100,)) or part.accepts((given * 100,))
    ):
        return "percent-scale"
    # A probability of 1 is a guess more often than a rounding.
    coarse = step and step > unit(part.places) and not (probability and given == 1)
    if step and coarse and abs(given - part.key[0]) <= step * HALF:
        return "too-few-decimals"
    return ""
