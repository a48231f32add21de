"""A probability: from 0 to 1, and often written as `25%` or `1 in 4`."""

from types import MappingProxyType

from statdrill.algebra.numbers import ONE, ZERO
from statdrill.kinds.notation import Notation
from statdrill.kinds.number import Number


class _ProbabilityNotation(Notation):
    proportion = True
    ratio_signs = ("in", "out of")
    quantity = "probability"
    never_called = frozenset({"odds", "ratio", "linear predictor"})
    other_scales = frozenset({"odds", "eta", "η"})
    advice_on = MappingProxyType(
        {":": "A colon writes odds. Give a probability, such as 0.25 or 25%."}
    )


class Probability(Number):
    name = "probability"
    default_places = 3
    least, most = ZERO, ONE
    notation = _ProbabilityNotation()
