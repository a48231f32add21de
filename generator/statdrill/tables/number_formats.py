"""A workbook's number as it was typed. `$2,900` is kept as 2900 and a format, and `60%` as 0.6.

A format gives back the sign or shape that was typed. It never rounds.
"""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

BUILT_IN_FORMATS = {
    **dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$0"),
    "9": "0%", "10": "0%", "12": "?/?", "13": "??/??",
}  # fmt: skip
"""By number: those that a workbook uses without spelling them out."""

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_CURRENCY = re.compile(r"[A-Z]{0,2}[$£¥\u20a0-\u20c0฿￥]|\b(CHF|USD|EUR|GBP|kr|zł|Kč|Ft|Fr)\b")
_LARGEST_DENOMINATOR = 9999


class _NumberFormat(NamedTuple):
    before: str = ""
    after: str = ""
    percent: bool = False
    fraction: bool = False
    padding: str = ""
    """For an id, such as `0000000` or `000-00-0000`."""


def as_typed(value: float, code: str = "") -> str:
    style = _parsed(code)
    if style.percent:
        return _digits(value * 100) + "%"
    if style.fraction:
        ratio = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
        return str(ratio) if _digits(float(ratio)) == _digits(value) else _digits(value)
    digits = _digits(abs(value))
    if style.padding and value >= 0 and digits.isdecimal():
        places = style.padding.count("0")
        if len(digits) <= places:
            return style.padding.replace("0", "{}").format(*digits.zfill(places))
    sign = "-" if value < 0 else ""
    return f"{sign}{style.before}{digits}{style.after}"


def changes_text(code: str) -> bool:
    return _parsed(code) != _NumberFormat()


def format_showing(shown: str, currency: str) -> str:
    """A format like the one that gave this text. An ods file keeps the text of each cell."""
    if currency:
        sign = re.sub(r"[-−\d\s.,'’()]", "", shown) or currency
        return f"0[${sign}]" if shown.rstrip(") ").endswith(sign) else f"[${sign}]0"
    if re.fullmatch(r"0\d[\d-]*", shown):
        return re.sub(r"\d", "0", shown)
    return "?/?" if "/" in shown else ""


@lru_cache(maxsize=1024)
def _parsed(code: str) -> _NumberFormat:
    # Later sections are for negatives, and their brackets or colour are just a minus sign.
    positive = re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)', code[:255])[0]
    bare = _LITERAL.sub("", positive)
    if "%" in bare:
        return _NumberFormat(percent=True)
    if re.search(r"[?#0]/[?#\d]", bare):
        return _NumberFormat(fraction=True)
    shown = _LITERAL.sub(lambda found: "".join(found.groups("")), positive)
    if found := re.search(r"\[\$([^\]-]+)", positive) or _CURRENCY.search(shown):
        sign = found[1] if found[0].startswith("[") else found[0]
        if re.search("[0#]", shown.partition(sign)[0]):
            return _NumberFormat(after=f" {sign}")
        return _NumberFormat(before=f"{sign} " if sign.isalpha() else sign)
    return (
        _NumberFormat(padding=shown)
        if re.fullmatch(r"[A-Za-z]{0,3}00[-0]*", shown)
        else _NumberFormat()
    )


def _digits(value: float) -> str:
    """Spreadsheets keep 15 digits, and the rest is binary noise."""
    return format(Decimal(f"{value:.15g}"), "f")
