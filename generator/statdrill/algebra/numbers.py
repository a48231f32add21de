"""Exact rational numbers, and how they are rounded and written."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import gmpy2

from statdrill.errors import UserError, count_of

if TYPE_CHECKING:
    from fractions import Fraction as Q
else:
    # The same interface as Fraction, and thirty times as fast.
    from gmpy2 import mpq as Q

__all__ = ["HALF", "ONE", "ZERO", "Q"]

ZERO, HALF, ONE = Q(0), Q(1, 2), Q(1)
MINUS = "−"
MAX_PLACES = 12
"""A decimal longer than this counts as one that never ends."""

_WIDE = gmpy2.context(precision=160)
_FINEST = Q(10**MAX_PLACES)
_SOUND = Q(10 ** (36 - MAX_PLACES))
"""Of the 48 digits, 36 are trusted after a long calculation."""
_WRITTEN = re.compile(r"([-+]?)((?:\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:[eE][-+]?\d\d?)?)", re.ASCII)


def exact(number: float | str) -> Q:
    """The decimal that the user wrote. Up to 15 digits, a float's repr gives it back."""
    text = str(number).strip().replace("−", "-")
    if not (found := _WRITTEN.fullmatch(text)):
        raise UserError(f"'{text[:40]}' is not a number. Write a decimal such as -2.5.")
    return Q("0" + found[2]) * (-1 if found[1] == "-" else 1)


@cache
def unit(places: int) -> Q:
    """One unit in the last of `places` decimal places."""
    return Q(10) ** -places


def rounded(value: Q, places: int) -> Q:
    """Round as taught at school: a tie goes away from zero."""
    step = unit(places)
    size = (abs(value) / step + HALF) // 1 * step
    return -size if value < 0 else size


def places_of(value: Q) -> int | None:
    """The decimal places that write `value` exactly, or None if it never ends."""
    return _PLACES.get(value.denominator)


def fits(value: Q, places: int) -> bool:
    """Whether `places` decimals write `value` exactly."""
    needed = _PLACES.get(value.denominator)
    return needed is not None and needed <= places


_PLACES = {
    2**twos * 5**fives: max(twos, fives)
    for twos in range(MAX_PLACES + 1)
    for fives in range(MAX_PLACES + 1)
}


@lru_cache(maxsize=8192)
def fixed(value: Q, places: int) -> str:
    """Plain ASCII with exactly `places` decimals, and never `-0.00`."""
    units = (abs(value) / unit(places) + HALF) // 1
    digits = str(units).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return "-" + text if units and value < 0 else text


@lru_cache(maxsize=8192)
def decimal(value: Q, places: int = 4) -> str:
    """Plain ASCII: exact if the decimal ends, otherwise rounded to `places`."""
    if value.denominator == 1:
        return str(value)
    return fixed(value, _PLACES.get(value.denominator, places))


def magnitude(value: Q) -> int:
    """The power of ten of the first digit: 2 for 345, and -2 for 0.0345. `value` is not 0."""
    power = len(str(abs(value.numerator))) - len(str(value.denominator))
    return power - (abs(value) < unit(-power))


def to_places(places: int) -> str:
    """How far to round, as a prompt says it."""
    if not places:
        return "to the nearest whole number"
    return f"to {count_of(places, 'decimal place')}"


def irrational(name: str) -> Callable[..., Q]:
    """An MPFR function on rationals, good to 48 digits."""
    function = getattr(_WIDE, name)

    @lru_cache(maxsize=4096)
    def apply(*arguments: Q) -> Q:
        result = Q(function(*(gmpy2.mpfr(argument, 160) for argument in arguments)))
        return without_noise(result, result)

    return apply


def without_noise(value: Q, size: Q) -> Q:
    """The nearest short decimal if `value` differs from it only by rounding noise; else `value`.

    Noise is judged beside `size`. So exp(log(1.5)) is 1.5, and log(8) - 3 log(2) is 0.
    """
    scaled = value * _FINEST
    nearest = round(scaled)
    return nearest / _FINEST if abs(scaled - nearest) * _SOUND <= abs(size) else value


def same(first: Q, second: Q) -> bool:
    """Whether two numbers are equal, apart from the rounding noise of logs and roots."""
    return first == second or abs(first - second) * 10**30 <= 1 + abs(first)
