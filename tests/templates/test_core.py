"""The four core templates against numpy and statsmodels, from the numbers as printed."""

import re

import numpy as np
import pytest
from scipy.special import expit, logit

import statdrill
from drawn import NUMBER, keys, number, problems, table
from printed import coefficients
from statdrill.authoring.library import load_template

DRAWS = 2000
ADDITIVE = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1], [1, 1, 1]])
FULL = np.column_stack([ADDITIVE, ADDITIVE[:, 1] * ADDITIVE[:, 2]])
COUNTS = {
    "additive_count": np.linalg.matrix_rank(ADDITIVE),
    "combined_count": np.linalg.matrix_rank(FULL),
}
LINES = load_template("simple-slopes").stories["lines"]


def agree(found, expected):
    assert found.keys() == expected.keys()
    for name, value in expected.items():
        assert found[name] == pytest.approx(value, abs=1e-9), name


def asked_at(part):
    return number(re.search(rf" is ({NUMBER}) ", part.ask)[1])


def predict(b, level, x):
    """The fitted value at the level with this index, from a row of the design matrix."""
    dummies = np.eye(len(b) // 2)[level][1:]
    return np.dot(b, [1, x, *dummies, *(x * dummies)])


def test_additivity():
    additive = 0
    for _, problem in problems("additivity", DRAWS):
        means = np.array([[number(cell) for cell in row[1:]] for row in table(problem.stem)])
        y = means.flatten(order="F")
        prediction = ADDITIVE[3] @ np.linalg.solve(ADDITIVE[:3], y[:3])
        departure = np.linalg.solve(FULL, y)[3]
        found = keys(problem)
        meaning = found.pop("meaning")
        agree(found, {"prediction": prediction, "departure": departure} | COUNTS)
        columns = re.search(r"\| \| (\w+) \| (\w+) \|", problem.stem).groups()
        gaps = means[1] - means[0]
        if np.isclose(*gaps):
            additive += 1
            assert "simply add" in meaning
        else:
            assert f"higher for {columns[gaps.argmax()]} than" in meaning
        assert means.min() > 0
    assert 0.1 < additive / DRAWS < 0.25


def test_simple_slopes():
    for _, problem in problems("simple-slopes", DRAWS):
        b, at = coefficients(problem.stem), asked_at(problem.parts[3])
        a_line, b_line = (np.polyfit([0, 1], [predict(b, g, x) for x in (0, 1)], 1) for g in (0, 1))
        found = keys(problem)
        meaning = found.pop("meaning")
        expected = {"slope_a": a_line[0], "slope_b": b_line[0], "line_b": list(b_line[::-1])}
        agree(found, expected | {"difference": predict(b, 1, at) - predict(b, 0, at)})
        size, side = re.search(rf"is ({NUMBER}) (above|below) the slope", meaning).groups()
        assert number(size) * (1 if side == "above" else -1) == pytest.approx(b_line[0] - a_line[0])
        story = LINES[problem.story]
        for level in (0, 1):
            for x in (0, story["x_max"]):
                assert story["low"] - 1e-9 <= predict(b, level, x) <= story["high"] + 1e-9


def test_non_reference():
    for shape, problem in problems("non-reference", DRAWS):
        # Whatever stands in for a withheld coefficient must make no difference.
        b = [123.4 if each is None else each for each in coefficients(problem.stem)]
        names = re.split(", | and ", re.search(r"The levels of .*? are (.*?)\.", problem.stem)[1])
        part = next(part for part in problem.parts if part.name == "gap")
        h, g = map(names.index, re.search(r"for (\w+) minus that for (\w+)", part.ask).groups())
        assert 0 not in (g, h) and len(b) == 2 * len(names)

        def gap(x, b=b, g=g, h=h):
            return predict(b, h, x) - predict(b, g, x)

        expected = {"gap_line": [gap(0), gap(1) - gap(0)], "gap": gap(asked_at(part))}
        for each in problem.parts:
            if each.name.startswith("slope"):
                level = names.index(re.search(r"[Ff]or (\w+)", each.ask)[1])
                expected[each.name] = predict(b, level, 1) - predict(b, level, 0)
        found = keys(problem)
        assert found.pop("meaning").startswith("It rises" if gap(1) > gap(0) else "It falls")
        agree(found, expected)
        assert len(expected) == (2 if shape["withheld"] == "line" else 4)


def test_non_reference_charges_once_for_leaving_out_the_reference_slope():
    problem = statdrill.draw(
        "non-reference", seed="1", pins={"withheld": "nothing", "display": "table"}
    )
    shared = coefficients(problem.stem)[1]
    slopes = {name: key for name, key in keys(problem).items() if name.startswith("slope")}
    marks = statdrill.mark_problem(
        problem, {name: f"{key - shared:.2f}" for name, key in slopes.items()}
    )
    assert [mark.verdict for mark in marks[:2]] == ["incorrect", "follow-through"]


def test_logistic_odds():
    for _, problem in problems("logistic-odds", DRAWS):
        kind, given = re.search(
            rf"the\s+(odds|probability) that .*? (?:is|are) ({NUMBER})\.", problem.stem
        ).groups()
        ratios = [row[1] for row in table(problem.stem)] or re.findall(
            rf"({NUMBER}) for ", problem.stem
        )
        intercept = np.log(float(given)) if kind == "odds" else logit(float(given))
        eta = ADDITIVE @ [intercept, *np.log([float(each) for each in ratios])]
        first = {"reference_odds": np.exp(eta[0])}
        first = {"reference_probability": expit(eta[0])} if kind == "odds" else first
        found = keys(problem)
        assert re.search("add on the log-odds|multiply on the odds", found.pop("scale"))
        joint = {"joint_odds": np.exp(eta[3]), "joint_probability": expit(eta[3])}
        agree(found, first | joint | COUNTS)
