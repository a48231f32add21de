"""One written number, in any convention for decimals and thousands."""

import re

from statdrill.algebra.numbers import Q, unit
from statdrill.kinds.base import Unreadable

MAX_DIGITS = 100
"""No answer is as large as 10 to this power, and no exponent after `e` is larger."""

NUMERAL = (
    r"(?<![/^])(?<![/^][ -])\d+ (?:and )?\d+/\d+(?![.,]?\d)"
    r"|(?:[1-9]\d{0,2}(?: \d{3}(?!\d))+|[.,]?\d+)(?:[.,']\d+)*(?:\.(?![.\d]))?(?:e[-+]?\d+)?"
)
"""A mixed number, or a run of digits and marks that `number` then judges."""

_MIXED = re.compile(r"(\d+) (?:and )?(\d+)/(\d+)")
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[,.' ])\d{3}(?:(?P=mark)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d*))?"
)
_EITHER = re.compile(r"[1-9]\d{0,2},\d{3}")
_DECIMAL = re.compile(r"(?P<whole>\d*)[.,](?P<decimals>\d*)")


def number(token: str, commas_group: bool) -> tuple[Q, Q | None]:
    """The value, and one unit in its last written place if it is a decimal.

    `commas_group` says that the context settles `1,200` as twelve hundred.
    """
    whole, _, decimals = token.partition(".")
    if (digits := whole + decimals).isdigit():
        step = unit(len(decimals))
        return int(digits) * step, step
    if "e" in token:
        mantissa, _, exponent = token.partition("e")
        if abs(int(exponent)) > MAX_DIGITS:
            raise Unreadable("A number is too large or too small to work with.")
        value, last = number(mantissa, commas_group)
        scale = Q(10) ** int(exponent)
        return value * scale, last and last * scale
    if mixed := _MIXED.fullmatch(token):
        units, top, bottom = map(int, mixed.groups())
        # 2 100/200 may be 2100/200.
        if top >= bottom or len(mixed[2]) == 3:
            raise Unreadable("This is not a clear mixed number. Write it as a decimal.")
        return units + Q(top, bottom), None
    if not commas_group and _EITHER.fullmatch(token):
        raise Unreadable(
            "A comma before three digits may mark thousands or decimals. "
            "Leave it out for thousands, or use a point for decimals."
        )
    if not (match := _GROUPED.fullmatch(token) or _DECIMAL.fullmatch(token)):
        raise Unreadable("The points and commas do not make one number. Write it like 1234.5.")
    return number(re.sub(r"\D", "", match["whole"]) + "." + (match["decimals"] or ""), True)
