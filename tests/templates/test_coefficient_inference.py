"""Keys from the printed estimate and standard error, and critical values from scipy."""

import re

import numpy as np
import pytest
from scipy import stats

from drawn import NUMBER, keys, number, problems, table
from helpers import write
from statdrill import draw
from statdrill.marking.marker import mark_problem


def printed_row(stem, term):
    """The estimate and standard error of x, or of the second level."""
    index = {"x": 1, "B": 2}[term]
    if "Std. Error" not in stem:
        return [number(cell) for cell in table(stem)[index][1:]]
    *_, estimate, error, statistic, p = stem.split("|)")[1].splitlines()[index + 1].split()
    assert statistic == p == "?"
    return float(estimate), float(error)


def test_keys_follow_from_the_printed_numbers():
    verdicts = []
    for shape, problem in problems("coefficient-inference", 300):
        stem, found = problem.stem, keys(problem)
        asks = {part.name: part.ask for part in problem.parts}
        b, error = printed_row(stem, shape["term"])
        n = int(re.search(r"sample has (\d+)", stem)[1])
        level = int(re.search(r"(\d+)% confidence", stem)[1]) / 100
        critical = float(re.search(r"\^\* = ([\d.]+)", stem)[1])
        law = stats.t(n - 4) if shape["link"] == "identity" else stats.norm
        assert critical == pytest.approx(law.interval(level)[1], abs=0.000501)
        assert set(re.findall(r"(\d+) degrees of freedom", stem)) <= {str(n - 4)}

        lower, upper = b - critical * error, b + critical * error
        expected = {"statistic": b / error, "lower": lower, "upper": upper}
        if shape["link"] == "identity":
            claim = number(re.search(rf" at ({NUMBER})\. What", asks["shifted_statistic"])[1])
            expected["shifted_statistic"] = (b - claim) / error
        else:
            span = re.search(r"increase of (\d+)", asks["ratio_lower"])
            assert bool(span) == (shape["term"] == "x")
            ratios = np.exp([lower, upper]) ** (int(span[1]) if span else 1)
            expected |= {"ratio_lower": ratios[0], "ratio_upper": ratios[1]}
        conclusion = found.pop("conclusion")
        assert found == pytest.approx(expected)

        significant = 2 * law.sf(abs(b / error)) < 1 - level
        words = "too little" if not significant else "higher|rises" if b > 0 else "lower|falls"
        assert re.search(words, conclusion)
        verdicts.append(significant)
    assert 0.55 < np.mean(verdicts) < 0.8


def test_a_limit_rounded_as_asked_gives_an_accepted_ratio():
    for shape, problem in problems("coefficient-inference", 120):
        parts = {part.name: part for part in problem.parts}
        for end in ("lower", "upper") if shape["link"] != "identity" else ():
            limit, ratio = round(float(parts[end].key[0]), parts[end].places), parts[f"ratio_{end}"]
            answer = round(np.exp(limit * float(problem.values.get("span", 1))), ratio.places)
            assert float(ratio.low[0]) - 1e-9 <= answer <= float(ratio.high[0]) + 1e-9


def test_pinned_coefficients_are_tested_against_their_printed_error():
    pins = {"coefficients": "50,1.2,-4,3", "link": "identity", "term": "B", "n": 60, "sigma": 10}
    problem = draw("coefficient-inference", seed=1, pins=pins)
    b, error = printed_row(problem.stem, "B")
    assert (b, error) == (-4, pytest.approx(10 * (2 / 20) ** 0.5, abs=0.005))
    assert keys(problem)["statistic"] == pytest.approx(b / error)


def test_a_wrong_limit_near_zero_is_carried_into_the_ratio():
    problem = draw("coefficient-inference", seed=1, pins={"link": "logit", "term": "B"})
    marks = mark_problem(problem, ["", "", "0.015", "", "1.02", ""])
    assert [marks[2].verdict, marks[4].verdict] == ["incorrect", "follow-through"]


def test_a_limit_may_carry_its_label_and_unit():
    pins = {"link": "identity", "term": "x", "story": "rents"}
    problem = draw("coefficient-inference", seed=1, pins=pins)
    typed = f"lower limit = {keys(problem)['lower']:.3f} dollars per km"
    assert mark_problem(problem, ["", "", typed, "", ""])[2].verdict == "correct"


def test_a_logistic_summary_names_no_response_y():
    problem = draw("coefficient-inference", seed=2, pins={"link": "logit", "display": "summary"})
    assert "` is y" not in problem.stem


def test_significance_of_an_interaction_against_scipy(tmp_path):
    template = """
        title = "A test"
        coefficients = { intercept = "5..9", x = "1..3", g = "1..4", "x:g" = "±0.1..2 by 0.1" }
        parts = { test = "significance(x, B, critical=1.684, level=90)" }

        [model]
        formula = "y ~ x * g"
        levels = { g = ["A", "B"] }
        display = "errors"
        summary = { rows = 44, sigma = 5 }
    """
    seen = set()
    for _, problem in problems(write(tmp_path / "t.toml", template), 40):
        b, error = map(number, table(problem.stem)[3][1:])
        significant = 2 * stats.t(40).sf(abs(b / error)) < 0.1
        words = "too little" if not significant else "positive" if b > 0 else "negative"
        assert "at the 10% level" in problem.parts[0].ask
        assert words in keys(problem)["test"]
        seen.add(words)
    assert len(seen) == 3
