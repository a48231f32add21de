"""Numbers as R 4.2 prints them. `tests/drawing/test_r_output.py` holds this to R's own text."""

import math
import sys
from collections.abc import Sequence

_TINY = sys.float_info.epsilon
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
STAR_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def together(numbers: Sequence[float], digits: int) -> list[str]:
    """In one width and one notation, with just enough decimals to give each number its digits.

    The notation is scientific if that is narrower.
    """
    if not numbers:
        return []
    most, places = 1, 0
    for number in numbers:
        mantissa, _, power = f"{abs(number):.{digits - 1}e}".partition("e")
        needed = len(mantissa.replace(".", "").rstrip("0"))
        most, places = max(most, needed), max(places, needed - 1 - int(power))
    plain = [f"{number:z.{places}f}" for number in numbers]
    scientific = [f"{number:z.{most - 1}e}" for number in numbers]
    cells = plain if _width(plain) <= _width(scientific) else scientific
    width = _width(cells)
    return [cell.rjust(width) for cell in cells]


def coefficients(numbers: Sequence[float], digits: int) -> list[str]:
    """Estimates and standard errors, all rounded where the smallest has its digits."""
    smallest = min(abs(number) for number in numbers if number)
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
    _, _, units = min((abs(each / scale - number), each % 2, each) for each in (below, below + 1))
    return units / scale


def _test_digits(digits: int) -> int:
    return min(digits - 1, 5)


def _width(cells: Sequence[str]) -> int:
    return max(map(len, cells), default=0)
