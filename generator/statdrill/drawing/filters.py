"""How numbers and words are printed in a template's text, and the filters that it may use."""

import re
from collections.abc import Callable
from functools import lru_cache, total_ordering
from typing import Any

from statdrill.algebra import latex
from statdrill.algebra.numbers import MINUS, Q, decimal, exact, fixed, places_of, rounded

_IRREGULAR = {"feet": "foot", "inches": "inch", "people": "person", "children": "child"}
_SCALE = re.compile(r"^(hundred|thousand|million)s of ")


@total_ordering
class _Rounded:
    """A rounded answer that prints its trailing zeros: 0.310, because it is not 0.31."""

    def __init__(self, value: Q, places: int) -> None:
        self.value, self.places = value, places

    def __abs__(self) -> "_Rounded":
        return _Rounded(abs(self.value), self.places)

    def __neg__(self) -> "_Rounded":
        return _Rounded(-self.value, self.places)

    def __eq__(self, other: object) -> bool:
        return bool(self.value == _number(other))

    def __lt__(self, other: object) -> bool:
        return bool(self.value < _number(other))

    def __bool__(self) -> bool:
        return bool(self.value)


def result(value: Q, places: int) -> object:
    """A part's answer as the text sees it: rounded as the part asks."""
    short = rounded(value, places)
    return short if short == value or places_of(short) == places else _Rounded(short, places)


def _number(value: Any) -> Any:
    if isinstance(value, int | float):
        return exact(value)
    return value.value if isinstance(value, _Rounded) else value


def shown(value: Any) -> Any:
    if type(value) is str:
        return value
    if type(value) is Q:
        return decimal(value).replace("-", MINUS)
    if type(value) is _Rounded:
        return fixed(value.value, value.places).replace("-", MINUS)
    return shown(exact(value)) if isinstance(value, int | float) else value


@lru_cache(maxsize=1024)
def _one(unit: str) -> str:
    """The singular of a unit: "hours per year" gives "hour per year"."""
    if _SCALE.match(unit):
        return _SCALE.sub(r"\1 ", unit)
    head, *tail = re.split(r"(?= per | of | a )", unit, maxsplit=1)
    words = head.split(" ")
    index = max((i for i, w in enumerate(words) if w in _IRREGULAR or w[-1:] == "s"), default=0)
    word = words[index]
    words[index] = _IRREGULAR.get(word) or re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", word))
    return " ".join(words) + "".join(tail)


def _of(value: Q, unit: str) -> str:
    """A number with its unit: "1 hour", "2 hours", "8 (hundreds of dollars)", "20%"."""
    if _SCALE.match(unit):
        unit = f"({unit})"
    elif shown(abs(value)) == "1":
        unit = _one(unit)
    return f"{shown(value)}{'' if unit[:1] in ('%', '') else ' '}{unit}"


FILTERS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "of": _of,
    "one": _one,
    "cap": lambda words: words[:1].upper() + words[1:],
    "sign": lambda value, up, down, zero="": up if value > 0 else down if value < 0 else zero,
    "signed": lambda value: f"{MINUS if value < 0 else '+'} {shown(abs(value))}",
    "bracket": lambda value: f"({shown(value)})" if value < 0 else shown(value),
    "places": lambda value, places: _Rounded(_number(value) / Q(1), min(abs(places), 12)),
    "percent": lambda value: f"{shown(_number(value) / Q(1, 100))}%",
    "text": lambda words: latex.text(str(shown(words))),
}
