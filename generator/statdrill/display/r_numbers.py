"""Numbers as R 4.2 prints them. `tests/drawing/test_r_output.py` holds this to R's own text."""

import math
import sys
from collections.abc import Sequence
from functools import lru_cache

_TINY = sys.float_info.epsilon
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
STAR_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def together(numbers: Sequence[float], digits: int) -> list[str]:
    """In one width and one notation, with just enough decimals to give each number its digits.

    The notation is scientific if that is narrower.
    """
    if not numbers:
        return []
    form = f"%.{digits - 1}e"
    written = [(form % abs(number)).partition("e") for number in numbers]
    # The decimals that each needs in scientific notation.
    needed = [len(mantissa[2:].rstrip("0")) for mantissa, _, _ in written]
    places = max([0, *[n - int(each[2]) for n, each in zip(needed, written, strict=True)]])
    cells = _all(numbers, f"z.{places}f")
    if _width(cells) > max(needed) + len("1e+00"):
        cells = min(cells, _all(numbers, f"z.{max(needed)}e"), key=_width)
    width = _width(cells)
    return [cell.rjust(width) for cell in cells]


@lru_cache(maxsize=4)
def coefficients(numbers: tuple[float, ...], digits: int) -> list[str]:
    """Estimates and standard errors, all rounded where the smallest has its digits."""
    smallest = min(map(abs, filter(None, numbers)))
    places = max(1, digits - 1 - math.floor(math.log10(smallest)))
    return together([_round(number, places) for number in numbers], digits)


def statistics(numbers: Sequence[float], digits: int) -> list[str]:
    return together([_round(number, _test_digits(digits)) for number in numbers], digits)


def p_values(numbers: Sequence[float], digits: int) -> list[str]:
    """Those under 0.0001 are formatted apart from the rest, and the tiniest only as a bound."""
    digits = _test_digits(digits)
    cells: dict[float, str] = {}
    for group in ([p for p in numbers if p >= 1e-4], [p for p in numbers if _TINY <= p < 1e-4]):
        cells |= zip(group, together(group, digits), strict=True)
    width, bound_digits = _width(list(cells.values())), max(1, digits - 2)
    if cells and bound_digits + 6 > width:
        bound_digits = max(1, width - 7)
    space = " " * (bound_digits > 1 or width > 6)
    return [cells.get(p, f"<{space}{_TINY:.{bound_digits - 1}e}") for p in numbers]


def stars(p: float) -> str:
    return next((mark for level, mark in _STARS if p <= level), "")


def _round(number: float, places: int) -> float:
    """Unlike Python's `round`, 0.14315 is a tie although its float is a little less."""
    scale = 10.0**places
    below = math.floor(number * scale)
    low, high = below / scale, (below + 1) / scale
    return low if (number - low, below % 2) < (high - number, 1) else high


def _all(numbers: Sequence[float], form: str) -> list[str]:
    return [format(number, form) for number in numbers]


def _test_digits(digits: int) -> int:
    return min(digits - 1, 5)


def _width(cells: Sequence[str]) -> int:
    return max(map(len, cells), default=0)
