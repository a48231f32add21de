"""How many digits a student must keep in the steps of a part, to be sure of its mark."""

from collections.abc import Mapping

from statdrill.algebra.expression import OPERATIONS, TESTS, Expr, Node, Undefined, evaluate
from statdrill.algebra.numbers import HALF, ZERO, Q, fits, magnitude, rounded, unit
from statdrill.drawing.keys import Key
from statdrill.drawing.question import SIGNS, Question

FEWEST, MOST = 5, 12
"""Five is what the solutions show, and leaves room for a route other than theirs."""
_NOT_OPENED = {*TESTS, "round"}
"""These give an exact result, whatever goes into them."""


def digits_to_keep(question: Question, values: Mapping[str, Q], key: Key) -> int:
    """The significant digits that suffice, or 0 if no step is longer than the answer itself."""
    if not any(not fits(evaluate(step, values), key.places) for step in question.long_steps):
        return 0
    calculations = [_Step(expr, values) for expr in question.working]
    for digits in range(FEWEST, MOST):
        if all(_is_safe(each, digits, key, index) for index, each in enumerate(calculations)):
            return digits
    return MOST


def _is_safe(calculation: "_Step", digits: int, key: Key, index: int) -> bool:
    """Whether the result is accepted once it is rounded as asked, however the errors add up."""
    try:
        error = calculation.error(digits)
    except Undefined:
        return False
    value, half = key.value[index], unit(key.places) * HALF
    if error + half <= key.tolerance.margin(value):
        return True
    ends = (rounded(value - error, key.places), rounded(value + error, key.places))
    return error <= half / 10 and key.low[index] <= ends[0] and ends[1] <= key.high[index]


class _Step:
    """A value, and the operation on earlier steps that gave it. A printed number has none."""

    def __init__(self, expr: Expr, values: Mapping[str, Q]) -> None:
        while isinstance(expr, Node) and expr.op == "if":
            expr = expr.args[1 if evaluate(expr.args[0], values) else 2]
        self.operands: list[_Step] = []
        self.magnitude: int | None = None
        if not isinstance(expr, Node) or expr.op in _NOT_OPENED:
            self.value = evaluate(expr, values)
            return
        self.operation = OPERATIONS[expr.op]
        self.operands = [_Step(arg, values) for arg in expr.args]
        self.value = self.operation(*[each.value for each in self.operands])
        if self.value and expr.op not in SIGNS:
            self.magnitude = magnitude(self.value)

    def error(self, digits: int) -> Q:
        """The most that this value is out by, if each step before it is rounded to `digits`."""
        total = ZERO
        for index, operand in enumerate(self.operands):
            if operand.operands and (shift := operand.error(digits) + operand.rounding(digits)):
                moved = [each.value for each in self.operands]
                moved[index] += shift
                total += abs(self.operation(*moved) - self.value)
        return total

    def rounding(self, digits: int) -> Q:
        """The most that rounding this step to `digits` moves it."""
        if self.magnitude is None:
            return ZERO
        last = unit(digits - 1 - self.magnitude)
        return ZERO if (self.value / last).denominator == 1 else last * HALF
