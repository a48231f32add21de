"""contrast-coding against numpy, from the numbers as printed."""

import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from drawn import NUMBER, keys, number, numbers, problems, table
from helpers import write
from statdrill import draw
from statdrill.errors import UserError
from statdrill.marking.marker import mark_problem


def weights(words, levels):
    """The weights on the means of a phrase such as "the average for A and B"."""
    named = np.array([level in words or "all the means" in words for level in levels], dtype=float)
    return named / named.sum() if named.any() else np.full(len(levels), 1 / len(levels))


def described(option, levels):
    """The weights on the means of "It is ... minus ..." or "How far ... is above ..."."""
    left, *right = re.split(" minus | is above ", option)
    return weights(left, levels) - sum(weights(each, levels) for each in right)


def test_contrast_coding_follows_from_the_printed_matrix():
    for _, problem in problems("contrast-coding", 540, most_shapes=36):
        rows = table(problem.stem)
        levels = [row[0] for row in rows]
        design = np.array([[float(Fraction(c.replace("−", "-"))) for c in r[1:]] for r in rows])
        names = [f"coef_{j + 1}" for j in range(design.shape[1])]
        if "b_{0}" in problem.stem:
            design, names = np.column_stack([np.ones(len(rows)), design]), ["intercept", *names]
        given = problem.stem.split("\n\n")[-1]
        if "fitted means" in given:
            means = [number(re.search(rf"({NUMBER}) for {re.escape(k)}", given)[1]) for k in levels]
            expected = dict(zip(names, np.linalg.solve(design, means), strict=True))
        else:
            means = design @ numbers(given)
            expected = {f"mean_{k + 1}": mean for k, mean in enumerate(means)}
        assert min(means) > 0

        parts = {part.name: part for part in problem.parts}
        (count,) = numbers(parts["pairs"].ask)
        assert numbers(parts["contrasts"].ask) == [count]
        pairs = [a - b for a, b in combinations(np.eye(int(count)), 2)]
        expected |= {"pairs": len(pairs), "contrasts": np.linalg.matrix_rank(pairs)}
        found = keys(problem)
        meaning, redundant = found.pop("meaning"), found.pop("redundant")
        assert found == pytest.approx(expected, abs=1e-9)
        assert "equally well" in redundant

        asked = "coef_" + re.search(r"b_\{(\d)", parts["meaning"].ask)[1]
        inverse = np.linalg.inv(design)[names.index(asked)]
        options = [each for each in parts["meaning"].options if "straight line" not in each]
        true = [each for each in options if np.allclose(described(each, levels), inverse)]
        if "straight line" in meaning:
            assert not true
            assert ("bend" in meaning) != np.allclose(np.diff(inverse, 2), 0)
        else:
            assert true == [meaning]


def test_a_wrong_intercept_costs_once_under_deviation_coding():
    dealt = problems("contrast-coding", 36, most_shapes=36)
    wanted = {"levels": 3, "scheme": "deviation", "given": "means"}
    problem = next(problem for shape, problem in dealt if shape == wanted)
    found = keys(problem)
    typed = [str(found["intercept"] + 0.5), str(found["coef_1"] - 0.5), str(found["coef_2"] - 0.5)]
    marks = mark_problem(problem, typed + [""] * (len(problem.parts) - 3))
    assert [mark.verdict for mark in marks[:3]] == ["incorrect", "follow-through", "follow-through"]


OWN = """
title = "My own coding"
stem = "{{ coding }}\\n\\nThe means are {{ mA }}, {{ mB }}, {{ mC }}, {{ mD }} and {{ mE }}."
draw."m<k>" = { each = { k = "dose" }, grid = "10..90" }

[model]
formula = "y ~ dose"
levels = { dose = ["A", "B", "C", "D", "E"] }
given = [{ each = { k = ["A", "B", "C", "D", "E"] }, item = "mean(<k>) == m<k>" }]
%s

[parts]
"c<j>" = { each = { j = [0, 1, 2, 3, 4] }, answer = "coef(b<j>)" }
says = "contrast_meaning(number=4)"
"""
SCHEMES = ["dummy", "deviation", "deviation-first", "difference", "helmert", "repeated"]


@pytest.mark.parametrize(
    "coding",
    [
        *(f'coding = {{ dose = "{scheme}" }}' for scheme in SCHEMES),
        'coding = { dose = "simple" }\nreference = { dose = "C" }',
    ],
)
def test_any_template_is_told_what_its_coefficients_compare(tmp_path, coding):
    problem = draw(write(tmp_path / "own.toml", OWN % coding), seed=1)
    codes = [[float(Fraction(c.replace("−", "-"))) for c in r[1:]] for r in table(problem.stem)]
    inverse = np.linalg.inv(np.column_stack([np.ones(5), codes]))
    *found, says = keys(problem).values()
    assert found == pytest.approx(inverse @ numbers(problem.stem.split("\n\n")[-1]))
    told = [re.search("It is .*", part.solution)[0] for part in problem.parts[1:5]]
    assert np.array([described(each, "ABCDE") for each in told]) == pytest.approx(inverse[1:])
    assert says == told[-1]


def test_a_contrast_has_no_meaning_without_a_coding(tmp_path):
    with pytest.raises(UserError, match="with its `coding` given"):
        draw(write(tmp_path / "own.toml", OWN % ""))
