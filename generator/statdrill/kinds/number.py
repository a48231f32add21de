"""A number, right within a tolerance. The other kinds that are one number build on it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from statdrill.algebra import latex
from statdrill.algebra.numbers import MINUS, Q, decimal, fixed, places_of, to_places, unit
from statdrill.kinds.base import FollowThrough, Kind, Reader, ReadValue

if TYPE_CHECKING:
    from statdrill.problem import Part, Value

_DECIMAL = re.compile(r"(-?[0-9]{1,15})(?:\.([0-9]{1,30}))?")


class Number(Kind):
    name = "number"
    default_places = 2
    slips: tuple[str, ...] = ("unit-scale", "sign", "percent-scale", "too-few-decimals")

    def fault_in_key(self, key: "Value") -> str:
        if self.is_possible(key):
            return ""
        return (
            f"{decimal(key[0])} is impossible as {self.name}. "
            "Correct the answer, or the numbers that it rests on."
        )

    def read_quickly(self, typed: str) -> "ReadValue | None":
        if not (match := _DECIMAL.fullmatch(typed)):
            return None
        whole, decimals = match.groups("")
        step = unit(len(decimals))
        return (int(whole + decimals) * step,), typed, step

    def read(self, text: str, reader: Reader) -> ReadValue:
        value, step = reader.amount(text)
        return value, shown(value[0]), step

    def accepts(self, part: "Part", value: "Value") -> bool:
        return part.low[0] <= value[0] <= part.high[0]

    def follow_through(self, part: "Part") -> FollowThrough:
        return "near"

    def typed(self, value: "Value", places: int) -> str:
        return decimal(value[0], places)

    def in_latex(self, value: "Value", places: int, variable: Sequence[str]) -> str:
        return latex.value(value, places)

    def printed(self, part: "Part", value: "Value") -> str:
        return fixed(value[0], part.places).replace("-", MINUS)

    def spellings(self, part: "Part", value: "Value") -> list[str]:
        text = part.typed(value)
        ways = [text] * 4 + [text.replace("-", MINUS)]
        if self.notation.proportion:
            ways.append(f"{decimal(value[0] * 100)}%")
        return [*ways, f"{text} {part.unit}"] if part.unit else ways

    def precision(self, places: int, exactly: bool, unit: str, variable: str) -> str:
        if exactly and not places:
            return "Give a whole number."
        digits = to_places(places)
        if unit == "%":
            return f"Answer as a percentage, {digits}."
        return f"Answer in {unit}, {digits}." if unit else f"Answer {digits}."

    def lms_precision(self, part: "Part", box: str) -> str:
        if part.unit == "%":
            return f"{part.precision} Leave out the percent sign."
        return part.precision

    def as_option(self, part: "Part", value: "Value", places: Sequence[int]) -> str:
        digits = fixed(value[0], places[0]).replace("-", MINUS)
        return f"{digits}%" if part.unit == "%" else digits

    def options_note(self, part: "Part") -> str:
        return units_note(part)


def shown(number: Q) -> str:
    """A number that was read, as it is shown back to the student."""
    return f"{float(number):.10g}" if places_of(number) is None else decimal(number)


def units_note(part: "Part") -> str:
    return "" if part.unit in (None, "%") else f"The options are in {part.unit}."
