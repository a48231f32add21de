"""parallel-lines against numpy, from the numbers as printed."""

import re

import numpy as np
import pytest

from drawn import NUMBER, keys, number, numbers, problems
from printed import coefficients
from statdrill.authoring.library import load_template

DRAWS = 600
STORIES = load_template("parallel-lines").stories["adjusted"]
BROKEN = {"linked": "independent", "uneven": "variance", "skewed": "normal", "curved": "mean zero"}


def asks(problem):
    return {part.name: " ".join(part.ask.split()) for part in problem.parts}


def asked_at(ask):
    return number(re.search(rf" is ({NUMBER}) ", ask)[1])


def believable(problem, x, y):
    story = STORIES[problem.story]
    assert min(x) >= 0 and max(x) <= story["x_max"]
    assert story["low"] - 1e-9 <= min(y) and max(y) <= story["high"] + 1e-9


def test_parallel_lines():
    for _, problem in problems("parallel-lines", DRAWS):
        b, ask, found = coefficients(problem.stem), asks(problem), keys(problem)
        names = re.split(", | and ", re.search(r"The levels of .*? are (.*?)\.", problem.stem)[1])
        start, end = numbers(re.search(r"runs from .*", problem.stem)[0])

        def predict(name, x, b=b, names=names):
            return np.dot(b, [1, x, *np.eye(len(names))[names.index(name)][1:]])

        h, g = re.search(r"for (\w+) minus that for (\w+)", ask["difference"]).groups()
        sloped = re.search(r"[Ff]or (\w+)", ask["slope"])[1]
        expected = {
            "difference": predict(h, 1.7) - predict(g, 1.7),
            "slope": predict(sloped, 8) - predict(sloped, 7),
        }
        for part in [name for name in ask if name.startswith("fit")]:
            at = asked_at(ask[part])
            assert start <= at <= end
            expected[part] = predict(re.search(r"[Ff]or (\w+)", ask[part])[1], at)

        side = "within" if start == 0 else "outside"
        assert re.search(f"for {names[0]} when .* is 0, which is {side}", found.pop("intercept"))
        level = re.search(r"the (\w+) indicator", ask["meaning"])[1]
        side = "higher" if predict(level, 0) > predict(names[0], 0) else "lower"
        claim = f"Among .* alike in .* is {side} for {level} than for {names[0]}"
        assert re.match(claim, found.pop("meaning"))
        (flaw,) = [flaw for flaw in BROKEN if STORIES[problem.story][flaw] in ask["assumption"]]
        assert BROKEN[flaw] in found.pop("assumption")
        assert found == pytest.approx(expected, abs=1e-9)
        ends = [start, end]
        believable(problem, ends, [predict(name, x) for name in names for x in ends])
