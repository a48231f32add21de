"""One of several lettered options. Its value is the option's position, from 0."""

from string import ascii_uppercase
from typing import TYPE_CHECKING

from statdrill.algebra.numbers import Q
from statdrill.kinds.base import FollowThrough, Kind, Reader, ReadValue
from statdrill.kinds.line import Line
from statdrill.kinds.number import Number

if TYPE_CHECKING:
    from statdrill.problem import Part, Value

OPTION_KINDS = (Number.name, Line.name)
"""An option that reads as one of these may be named by its value, in any spelling."""


class Choice(Kind):
    name = "choice"
    has_formula = False
    exact = True
    guessable = True
    corrected_by = "option"
    control = "options"

    def read(self, text: str, reader: Reader) -> ReadValue:
        index = reader.option(text)
        return (Q(index),), ascii_uppercase[index], None

    def follow_through(self, part: "Part") -> FollowThrough:
        return "implied" if part.conditions else "none"

    def tries(self, part: "Part", usual: int) -> int:
        """Fewer than there are options, since the last one left would be right by elimination."""
        return max(min(usual, len(part.options) - 1), 1)

    def typed(self, value: "Value", places: int) -> str:
        return ascii_uppercase[int(value[0])]

    def printed(self, part: "Part", value: "Value") -> str:
        return f"({part.typed(value)})"

    def after_key(self, part: "Part") -> str:
        return f" {_right_option(part)}"

    def fits_key_table(self, part: "Part") -> bool:
        return len(_right_option(part)) < 30

    def spellings(self, part: "Part", value: "Value") -> list[str]:
        return [part.typed(value), part.typed(value).lower()]

    def bubbles(self, part: "Part") -> int:
        return len(part.options)

    def lms_boxes(self) -> tuple[str, ...]:
        return ()


def _right_option(part: "Part") -> str:
    return part.options[int(part.key[0])]
