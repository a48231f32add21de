"""How many digits a student must keep in the steps of a part, to be sure of its mark."""

from collections.abc import Mapping, Sequence

from statdrill.algebra.expression import TESTS, Expr, Node, Undefined, evaluate, node
from statdrill.algebra.numbers import HALF, ZERO, Q, fits, magnitude, rounded, unit
from statdrill.drawing.keys import Key

FEWEST, MOST = 4, 12


def digits_to_keep(working: Sequence[Expr], values: Mapping[str, Q], key: Key) -> int:
    """The significant digits that suffice, or 0 if no step is longer than the answer itself.

    `working` holds the calculation of each number in the key.
    """
    calculations = [_Step(expr, values) for expr in working]
    if not any(each.has_step_beyond(key.places) for each in calculations):
        return 0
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
        self.op, self.operands = "", []
        if isinstance(expr, Node) and expr.op not in (*TESTS, "round"):
            self.op, self.operands = expr.op, [_Step(arg, values) for arg in expr.args]
            expr = node(expr.op, *[each.value for each in self.operands])
        self.value: Q = evaluate(expr, values)
        # A change of sign, or a pair of brackets, leaves nothing new to round.
        self.is_worked = bool(self.op) and self.op not in ("neg", "abs", "group")

    def has_step_beyond(self, places: int) -> bool:
        return any(
            (each.is_worked and not fits(each.value, places)) or each.has_step_beyond(places)
            for each in self.operands
        )

    def error(self, digits: int) -> Q:
        """The most that this value is out by, if each step before it is rounded to `digits`."""
        total = ZERO
        for index, operand in enumerate(self.operands):
            if shift := operand.error(digits) + operand.rounding(digits):
                moved = [each.value for each in self.operands]
                moved[index] += shift
                total += abs(evaluate(node(self.op, *moved), {}) - self.value)
        return total

    def rounding(self, digits: int) -> Q:
        """The most that rounding this step to `digits` moves it."""
        if not (self.is_worked and self.value):
            return ZERO
        last = Q(10) ** (magnitude(self.value) + 1 - digits)
        return ZERO if (self.value / last).denominator == 1 else last * HALF
