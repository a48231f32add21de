"""A simulated student who rounds every step as far as the question allows always gets the mark."""

import math
import operator
import random
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest

import statdrill
from statdrill.algebra.expression import Node
from statdrill.authoring.expand import shapes
from statdrill.authoring.library import load_template, shipped
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer

CALCULATOR = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": operator.pow, "exp": Decimal.exp, "log": Decimal.ln, "sqrt": Decimal.sqrt,
}  # fmt: skip
SIGNS = {"neg": operator.neg, "group": operator.pos, "abs": abs}


def worked(expr, numbers, rounding, last=True):
    if not isinstance(expr, Node):
        number = numbers.get(expr, expr)
        return Decimal(int(number.numerator)) / int(number.denominator)
    operands = [worked(arg, numbers, rounding, False) for arg in expr.args]
    if expr.op in SIGNS:
        return SIGNS[expr.op](*operands)
    value = CALCULATOR[expr.op](*operands)
    return value if last else rounding(value)


def as_told(part):
    """To the digits that the question names; failing that, to the places of the answer."""
    if told := re.search(r"(\d+) significant digits", part.precision):
        return Context(int(told[1]), ROUND_HALF_UP).plus
    return lambda value: value.quantize(Decimal(10) ** -part.places, ROUND_HALF_UP)


def wrong_parts(template, count, rounding, most_shapes=4):
    """The names of the parts that the student loses, carrying their own answers forward."""
    source = load_template(template)
    every = shapes(source.data)
    chosen = random.Random(0).sample(every, min(len(every), most_shapes))
    for shape in chosen:
        dealer = Dealer(Recipe(source, shape=shape), "digits")
        for holder in range(count // len(chosen)):
            problem = dealer.deal(str(holder)).problem
            numbers, answers = dict(problem.values), {}
            for question, part in zip(dealer.sampler.questions, problem.parts, strict=True):
                if part.kind in ("number", "probability", "odds"):
                    value = worked(question.working[0], numbers, rounding(part))
                    value = value.quantize(Decimal(10) ** -part.places, ROUND_HALF_UP)
                    answers[part.name], numbers[part.name] = value, Fraction(value)
            marks = statdrill.mark_problem(problem, answers)
            for part, mark in zip(problem.parts, marks, strict=True):
                if mark.verdict not in ("correct", "blank"):
                    yield part.name


@pytest.mark.parametrize("template", shipped("templates"))
def test_shipped_families(template):
    assert not list(wrong_parts(template, 40, as_told))


def test_an_instructors_template_that_subtracts_two_near_numbers(tmp_path):
    (path := tmp_path / "t.toml").write_text("""
        title = "Growth"
        stem = "A sum of {{ a }} grows at the rate {{ r }}."
        draw = { a = "2000..9000", r = "0.01..0.09 by 0.001" }
        parts.gain = { ask = "The gain in year 6?", answer = "a * exp(6 * r) - a * exp(5 * r)" }
    """)
    assert not list(wrong_parts(path, 100, as_told))
    assert list(wrong_parts(path, 100, lambda _: Context(4).plus))


def test_a_change_in_probability_may_be_worked_to_three_digits():
    for seed in range(150):
        problem = statdrill.draw("logistic-interaction", seed=seed, pins={"display": "table"})
        b0, b1, b2, b3, *ends = (
            float(problem.values[n]) for n in ["b0", "b1", "b2", "b3", "at", "to"]
        )
        odds = [float(f"{math.exp(b0 + b2 + (b1 + b3) * x):.3g}") for x in ends]
        before, after = (round(each / (1 + each), 3) for each in odds)
        marks = statdrill.mark_problem(problem, {"probability_change": f"{after - before:.3f}"})
        assert "correct" in [mark.verdict for mark in marks]
