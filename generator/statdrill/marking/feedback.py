"""Feedback on one marked answer, in the student's own numbers and without any key."""

from collections.abc import Mapping

from statdrill.algebra import latex
from statdrill.algebra.expression import names
from statdrill.algebra.numbers import Q
from statdrill.algebra.syntax import parse
from statdrill.marking.marker import Mark
from statdrill.problem import Part, Problem, Value


def explain(problem: Problem, part: Part, mark: Mark) -> str:
    """Markdown that is safe to show before another try. It never holds the typed text."""
    if mark.verdict == "follow-through" and mark.carried:
        route, used, value, _ = mark.carried
        return f"{mark.message} With your numbers: {_working(problem, part, route, used, value)}"
    if mistake := mark.matched:
        text = f"**{mistake.title}.** {mistake.feedback}"
        if not mistake.formula:
            return text
        working = _working(problem, part, mistake.formula, {}, mistake.value)
        return f"{text}\n\nYour answer is what this gives: {working}"
    return mark.message.replace("*", r"\*")


def _working(problem: Problem, part: Part, text: str, own: Mapping[str, Q], result: Value) -> str:
    expr = parse(text)
    keys = {slot for each in problem.parts for slot in each.slots} - own.keys()
    if keys.isdisjoint(names(expr)):
        steps = latex.working(expr, {**problem.values, **own}, problem.symbols, result, part.places)
    else:
        # The numbers would give away a part's key, so the formula stays in symbols.
        variable = latex.symbol(part.variable[0], problem.symbols) if part.variable else "x"
        shown = latex.value(result, part.places, variable)
        steps = rf"{latex.formula(expr, problem.symbols)} \to {shown}"
    return rf"\( {steps} \)"
