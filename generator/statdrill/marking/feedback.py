"""Feedback on one marked answer, in numbers that the student has seen and without any key."""

from collections.abc import Mapping

from statdrill.algebra import latex
from statdrill.algebra.expression import TESTS, Expr, Node, evaluate, names, node, walk
from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.algebra.syntax import parse
from statdrill.marking.marker import Mark
from statdrill.problem import Part, Problem, Value

MAX_NUMBERS = 14
"""A calculation with more numbers than this explains nothing at a glance."""


def explain(problem: Problem, part: Part, mark: Mark) -> str:
    """Markdown that is safe to show before another try. It never holds the typed text."""
    if mark.verdict == "follow-through" and mark.carried:
        route, used, value, _ = mark.carried
        working = _working(problem, part, mark, route, used, value)
        return f"{mark.message} With your numbers: {working}" if working else mark.message
    if mistake := mark.matched:
        text = f"**{mistake.title}.** {mistake.feedback}"
        working = _working(problem, part, mark, mistake.formula, {}, mistake.value)
        return f"{text}\n\nYour answer is what this gives: {working}" if working else text
    return mark.message.replace("*", r"\*")


def _working(
    problem: Problem, part: Part, mark: Mark, formula: str, own: Mapping[str, Q], result: Value
) -> str:
    """The arithmetic that gives `result`, or "" if that would show a key or only repeat it."""
    if not formula:
        return ""
    secret = {slot for each in problem.parts for slot in each.slots} - own.keys() - mark.known
    values = {**problem.values, **own}
    if secret.intersection(names(expr := parse(formula))):
        return ""
    expr = _without_conditions(expr, values)
    numbers = [each for each in walk(expr) if isinstance(each, Q) or each in values]
    calls = any(isinstance(each, Node) and each.op in ("exp", "log", "sqrt") for each in walk(expr))
    if len(numbers) > MAX_NUMBERS or (len(numbers) <= len(result) and not calls):
        return ""
    return rf"\( {latex.arithmetic(expr, values, problem.symbols, result, part.places)} \)"


def _without_conditions(expr: Expr, values: Mapping[str, Q]) -> Expr:
    """The expression with its conditions worked out: `a * (1 < 2) + b * (1 > 2)` is just `a`."""
    if not isinstance(expr, Node):
        return expr
    if expr.op == "if":
        return _without_conditions(expr.args[1 if evaluate(expr.args[0], values) else 2], values)
    if expr.op in TESTS:
        return evaluate(expr, values)
    args = [_without_conditions(arg, values) for arg in expr.args]
    match expr.op, args:
        case "*", _ if ZERO in args:
            return ZERO
        case "*", [left, right] if ONE in args:
            return right if left == ONE else left
        case "+" | "-", [left, right] if right == ZERO:
            return left
        case "+", [left, right] if left == ZERO:
            return right
    return node(expr.op, *args)
