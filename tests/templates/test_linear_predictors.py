"""linear-predictor and covariate-change, against statsmodels' links and the printed numbers."""

import re

import numpy as np
import pytest
from statsmodels.genmod.families import links

from drawn import NUMBER, keys, number, numbers, problems, table
from printed import coefficients
from statdrill.drawing.single import draw
from statdrill.marking.marker import mark_problem

LINKS = {"identity": links.Identity(), "log": links.Log(), "logit": links.Logit()}


def link_of(stem):
    return "logit" if "logistic" in stem else "log" if "log link" in stem else "identity"


def profiles(stem):
    """Each column of the table of covariates, after a 1 for the intercept."""
    rows = table(stem[stem.index("| Covariate |") :])
    return np.array([[1, *(numbers(row[j])[0] for row in rows)] for j in range(1, len(rows[0]))])


def test_linear_predictor():
    signs = set()
    for _, problem in problems("linear-predictor", 360, most_shapes=12):
        b, (x,) = np.array(coefficients(problem.stem)), profiles(problem.stem)
        link = link_of(problem.stem)
        expected = {f"term_{i}": b[i] * x[i] for i in range(1, len(b))} | {"eta": b @ x}
        mean = LINKS[link].inverse(b @ x)
        assert mean > 0
        if link != "identity":
            expected["mean"] = mean
        found = keys(problem)
        side = "greater" if b[2] < 0 else "smaller"
        assert found.pop("negative") == f"It must be {side} than zero."
        assert found == pytest.approx(expected)
        signs.add((b[2] > 0, x[2] > 0))
    assert len(signs) == 4


def test_covariate_change():
    outcomes, larger_moves_further = set(), set()
    for shape, problem in problems("covariate-change", 360, most_shapes=18):
        stem, b, link = problem.stem, coefficients(problem.stem), LINKS[link_of(problem.stem)]
        if b[0] is None:
            start, increase = numbers(problem.parts[1].ask)
            change = b[1] * increase
            expected = {"mean_after": link.inverse(link(start) + change)}
            assert expected["mean_after"] > 0
        else:
            x = profiles(stem)
            assert np.count_nonzero(x[1] - x[0]) == {"one": 1, "several": 2}[shape["change_in"]]
            before, after = x @ b
            change = after - before
            expected = {"eta_before": before, "eta_after": after}
            if link_of(stem) != "identity":
                expected["mean_change"] = link.inverse(after) - link.inverse(before)
        ask = problem.parts[-1].ask
        starts = np.array([number(re.search(rf"({NUMBER})\D* for {who}", ask)[1]) for who in "PQ"])
        moved = link.inverse(link(starts) + change)
        assert all(moved > 0)
        p, q = abs(moved - starts)
        outcome = "so do the two" if np.isclose(p, q) else "P's" if p > q else "Q's"
        outcomes.add(outcome)
        if link_of(stem) == "logit":
            larger_moves_further.add((p > q) == (starts[0] > starts[1]))
        found = keys(problem)
        assert f" change equally; {outcome}" in found.pop("equal_changes")
        assert found == pytest.approx(expected | {"change": change})
    assert len(outcomes) == 3
    # Under the logit, the larger prediction is not always the one that moves further.
    assert larger_moves_further == {True, False}


@pytest.mark.parametrize("link", ["log", "logit"])
def test_a_forgotten_intercept_does_not_cost_the_change_in_the_mean(link):
    problem = draw("covariate-change", seed=1, pins={"link": link, "change_in": "several"})
    before, after = profiles(problem.stem)[:, 1:] @ coefficients(problem.stem)[1:]
    change = LINKS[link].inverse(after) - LINKS[link].inverse(before)
    answers = [f"{each:.3f}" for each in (before, after, after - before, change)]
    verdicts = [mark.verdict for mark in mark_problem(problem, [*answers, ""])]
    assert verdicts[2:4] == ["correct", "follow-through"]
