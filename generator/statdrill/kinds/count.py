"""A count, such as of coefficients or degrees of freedom: a whole number, and exact."""

import re
from typing import TYPE_CHECKING

from statdrill.algebra.numbers import ZERO
from statdrill.kinds.base import FollowThrough
from statdrill.kinds.notation import Notation
from statdrill.kinds.number import Number

if TYPE_CHECKING:
    from statdrill.problem import Part, Value

FREEDOM = r"(?:residual )?(?:d\.?f|degrees? of freedom)"


class _CountNotation(Notation):
    whole = True
    quantity = "count"
    other_scales = frozenset("jkn")
    nouns = (
        r"(?:(?:free|estimable|regression) )?(?:coef(?:f|ficient)?s?|param(?:eter)?s?|terms?"
        rf"|estimates?|columns?|contrasts?|dumm(?:y|ies)(?: variables?)?|{FREEDOM})"
        "|betas|ways"
    )
    asides = (
        r"(?<=\d) (?:[a-z]+ ){1,2}(?=\+ \d.*= ?\d)|(?<=\+ \d) (?:[a-z]+ ){1,2}(?== ?\d)"  # in a sum
        r"|(?:, | \()1 (?:per|for each) [a-z ]+\)?$"
    )

    def takes_percent(self, stated: str, in_percent: bool) -> bool:
        return False

    def is_explained_by(self, remark: str, value: "Value") -> bool:
        """Only a list that adds up to the count explains it, as in `an intercept and 3 slopes`."""
        terms = re.split(r"\+|,| and ", remark)
        sizes = [re.findall(r"\b\d+\b", term) or ["1"] for term in terms]
        return all(len(each) == 1 for each in sizes) and (
            len(terms) > 1 and sum(int(each[0]) for each in sizes) == value[0]
        )


class Count(Number):
    name = "count"
    exact = True
    default_places = 0
    least = ZERO
    notation = _CountNotation()
    slips = ("unit-scale",)

    def is_possible(self, value: "Value") -> bool:
        return value[0].denominator == 1 and super().is_possible(value)

    def fault_in_key(self, key: "Value") -> str:
        if key[0] > 0 and key[0].denominator != 1:
            return "a count must be a whole number."
        return super().fault_in_key(key)

    def follow_through(self, part: "Part") -> FollowThrough:
        return "exact" if part.count_follows else "none"

    def options_note(self, part: "Part") -> str:
        return ""
