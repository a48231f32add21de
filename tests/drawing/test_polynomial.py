"""Multiplying out and writing a sum keep its value."""

import math
import random

import pytest

from statdrill.algebra.expression import evaluate
from statdrill.algebra.numbers import Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.errors import UserError
from statdrill.model.polynomial import polynomial
from statdrill.model.writer import Writer

VALUES = {"b0": 1.75, "b1": -0.625, "b2": 2.25, "x": 3.5, "k": 1.125}
WRITER = Writer(list(VALUES), ["b0", "b1", "b2"])


def written(text):
    return unparse(WRITER.write(polynomial(parse(text))))


def formula(rng, depth):
    """Some text, and its value in floats."""
    if not depth:
        others = {"2": 2, "3": 3, "0.4": 0.4, "log(x)": math.log(3.5), "(x + k)^2": 4.625**2}
        return rng.choice([*VALUES.items(), *others.items()])
    (a, u), (b, v) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    results = {"+": u + v, "-": u - v, "*": u * v} | ({"/": u / v} if abs(v) > 0.01 else {})
    sign = rng.choice(list(results))
    return f"({a} {sign} {b})", results[sign]


def test_the_value_is_kept():
    rng, exact = random.Random(1), {name: Q(value) for name, value in VALUES.items()}
    for _ in range(300):
        text, value = formula(rng, 3)
        assert float(evaluate(parse(written(text)), exact)) == pytest.approx(value, abs=1e-9), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x * b2 - b0 + b1 * x + b1", "(b1 - b0) + (b1 + b2) * x"),
        ("b1 * (x + k) - b1 * x", "b1 * k"),
        ("2.5 * b1", "b1 * 2.5"),
        ("b0 + b1 * log(1)", "b0"),
        ("b0 + b1 / 3", "(3 * b0 + b1) / 3"),
    ],
)
def test_it_is_written_as_a_teacher_would(text, expected):
    assert written(text) == expected


def test_a_huge_product_is_refused():
    with pytest.raises(UserError, match="too large"):
        written("((b0 + b1 + b2 + x + k)^11)^11")
