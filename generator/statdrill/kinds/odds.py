"""Odds: never negative, and often written as `3:2` or `2 to 3 against`."""

from statdrill.algebra.numbers import ZERO
from statdrill.kinds.notation import Notation
from statdrill.kinds.number import Number


class _OddsNotation(Notation):
    ratio_signs = (":", "to")
    dash_may_be_ratio = True
    inverse_suffix = " against"
    quantity = "odds"
    never_called = frozenset({"probability", "linear predictor"})
    other_scales = frozenset({"p", "eta", "η"})
    asides = r"(?<=\.\d\d\d) ?(?:to|:) ?1$"
    nouns = "(?:odds )?in favou?r"


class Odds(Number):
    name = "odds"
    default_places = 3
    least = ZERO
    notation = _OddsNotation()
