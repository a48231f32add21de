"""How many digits of a fitted model are printed. The keys are worked from those digits."""

import math
from collections.abc import Iterable

from statdrill.algebra.numbers import MAX_PLACES, Q

_SIGNIFICANT = 4


def places(numbers: Iterable[Q | float]) -> int:
    """The decimal places that give the smallest number four significant digits, as R does."""
    smallest = min((abs(float(number)) for number in numbers if number), default=1)
    return min(max(_SIGNIFICANT - 1 - math.floor(math.log10(smallest)), 1), MAX_PLACES)
