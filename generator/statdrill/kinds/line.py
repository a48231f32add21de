"""A straight line, `a + b*x`. Its value is the intercept and the slope."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, Node, Undefined, evaluate, names, node, substitute
from statdrill.algebra.numbers import MINUS, ONE, ZERO, Q, decimal, fixed, same, to_places
from statdrill.kinds.base import FollowThrough, Kind, Reader, ReadValue
from statdrill.kinds.notation import Notation
from statdrill.kinds.number import shown, units_note

if TYPE_CHECKING:
    from statdrill.problem import Part, Value

_DECIMAL = r"(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,12})?"
_USUAL = re.compile(rf"(-?{_DECIMAL}) ([-+]) ({_DECIMAL})\*?x")
_PROBES = (ZERO, ONE, Q(-2719, 1009))


class _LineNotation(Notation):
    in_x = True
    also_called = frozenset({"mean"})
    # For when the problem does not give the response's unit. Money may be in hundreds.
    usual_units = "points|days|minutes|hours|weeks|cm|kg|grams|mmhg|k?wh|newtons"
    advice = "Write a line with numbers and x only, such as 1.5 + 0.25x."

    def value(self, tree: Expr, scope: Mapping[str, Q]) -> "Value":
        """The intercept and slope, or nothing if a third point is off the line."""
        heights = []
        for x in _PROBES:
            try:
                heights.append(evaluate(tree, {"x": x, **scope}))
            except Undefined:
                if x is _PROBES[-1] and not heights:
                    raise
        if len(heights) < len(_PROBES):
            return ()
        intercept, slope = heights[0], heights[1] - heights[0]
        return (intercept, slope) if same(heights[2], intercept + slope * _PROBES[2]) else ()

    def takes_percent(self, stated: str, in_percent: bool) -> bool:
        return False

    def is_explained_by(self, remark: str, value: "Value") -> bool:
        return False


class Line(Kind):
    name = "line"
    default_places = 2
    pieces = ("intercept", "slope")
    notation = _LineNotation()
    slips = ("unit-scale", "sign")
    not_of_this_kind = "This is not a straight line."
    box_width = 190

    def free_names(self, variable: str) -> list[str]:
        return [variable]

    def formulas(self, answer: Expr, variable: str) -> tuple[Expr, Expr]:
        match answer:
            case Node("+", (intercept, Node("*", (slope, last)))) if last == variable and (
                variable not in names(node("+", intercept, slope))
            ):
                return intercept, slope
        start, end = (substitute(answer, {variable: x}) for x in (ZERO, ONE))
        return start, node("-", end, start)

    def read_quickly(self, typed: str) -> "ReadValue | None":
        if not (match := _USUAL.fullmatch(typed)):
            return None
        intercept, sign, slope = match.groups()
        value = Q(intercept), -Q(slope) if sign == "-" else Q(slope)
        return value, _written(value, shown), None

    def read(self, text: str, reader: Reader) -> ReadValue:
        value, step = reader.amount(text)
        return value, _written(value, shown) if value else "a curve", step

    def follow_through(self, part: "Part") -> FollowThrough:
        return "near"

    def follow(self, part: "Part", route: Expr, scope: dict[str, Q]) -> "Value":
        start, end = (evaluate(route, scope | {part.variable[0]: x}) for x in (ZERO, ONE))
        return start, end - start

    def typed(self, value: "Value", places: int) -> str:
        return _written(value, lambda number: decimal(number, places))

    def in_latex(self, value: "Value", places: int, variable: Sequence[str]) -> str:
        return latex.value(value, places, _symbol(variable))

    def cell(self, typed: str) -> str:
        """A spreadsheet takes `-9 + 4*x` for a formula, but not once it is in brackets."""
        return f"({typed})" if typed[0] == "-" else typed

    def printed(self, part: "Part", value: "Value") -> str:
        # A NUL stands for the variable, so that its own spaces and hyphens are left alone.
        line = latex.value(value, part.places, "\0").replace(" \0", "\0").replace("-", MINUS)
        return line.replace(" ", "\xa0").replace("\0", part.variable[0].replace("_", r"\_"))

    def spellings(self, part: "Part", value: "Value") -> list[str]:
        text = part.typed(value).replace("*", "")
        return [text, f"y = {text}"]

    def precision(self, places: int, exactly: bool, unit: str, variable: str) -> str:
        digits = to_places(places)
        # A name that is spelt out would run on from the b.
        variable = variable.replace(r"\text", r"\,\text", 1)
        return rf"Write it as \(a + b{variable}\), with the numbers \(a\) and \(b\) {digits}."

    def lms_boxes(self) -> tuple[str, ...]:
        return r"intercept \(a\)", r"slope \(b\)"

    def lms_precision(self, part: "Part", box: str) -> str:
        wanted = f"only the {box}" if box else "each number in its own box"
        return (
            rf"For the form \(a + b{_symbol(part.variable)}\), give {wanted}, with its sign, "
            f"{to_places(part.places)}."
        )

    def as_option(self, part: "Part", value: "Value", places: Sequence[int]) -> str:
        intercept, slope = fixed(value[0], places[0]), fixed(abs(value[1]), places[1])
        return rf"\({intercept} {'-' if value[1] < 0 else '+'} {slope} {_symbol(part.variable)}\)"

    def options_note(self, part: "Part") -> str:
        return units_note(part)


def _written(value: "Value", write: Callable[[Q], str]) -> str:
    return f"{write(value[0])} {'-' if value[1] < 0 else '+'} {write(abs(value[1]))}*x"


def _symbol(variable: Sequence[str]) -> str:
    """The predictor, in LaTeX."""
    return latex.symbol(variable[0], {}) if variable else "x"
