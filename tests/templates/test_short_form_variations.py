"""The manual's first template, changed as an instructor would: it works, or names the fix."""

from pathlib import Path

import numpy as np
import pytest

from drawn import keys, problems
from helpers import refusal, write
from statdrill import draw
from statdrill.linting.lint import lint

TEN_LINES = (Path(__file__).parent / "short" / "two-slopes.toml").read_text("utf-8")
NO_STORY = {
    'stories = "lines"': "",
    '"baseline"': '"10..30"',
    '"trend"': '"1..5"',
    '"shift"': '"2..9"',
    '"tilt"': '"0.5..2 by 0.5"',
    '"x_values"': '"2..8"',
}
MEANS = {"identity": lambda eta: eta, "log": np.exp, "logit": lambda eta: 1 / (1 + np.exp(-eta))}


def template(tmp_path, changes, more=""):
    text = TEN_LINES
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return write(tmp_path / "t.toml", text + more)


def linked(link):
    return {'group",': f'group", link = "{link}",', "mean(B)": "eta(B)"}


def levels(first, second, a, b):
    return {'"A", "B"': f'"{first}", "{second}"', "B, A": f"{b}, {a}", "B)": f"{b})"}


def expected(problem, link="identity"):
    b0, b1, b2, b3, at = (float(problem.values[name]) for name in ("b0", "b1", "b2", "b3", "at"))
    gap = MEANS[link](b0 + b2 + (b1 + b3) * at) - MEANS[link](b0 + b1 * at)
    found = {"slope_b": b1 + b3, "line_b": [b0 + b2, b1 + b3], "gap": gap}
    return {name: pytest.approx(key, abs=1e-9) for name, key in found.items()}


@pytest.mark.parametrize("link", ["log", "logit"])
def test_the_stories_of_lines_serve_every_link(tmp_path, link):
    path = template(tmp_path, linked(link))
    for _, problem in problems(path, 20):
        assert keys(problem) == expected(problem, link)
        assert "the event occurs" not in problem.stem
    assert lint(path, draws=60)[0].faults == []


@pytest.mark.parametrize(
    ("first", "second", "a", "b", "shown"),
    [
        ("low dose", "high dose", "'low dose'", "'high dose'", "high dose"),
        ("low_dose", "high_dose", "low_dose", "high_dose", "high dose"),
        ("2019", "2020", "2019", "'2020'", "2020"),
        ("1", "49", "1", "49", "49"),
        ("out", "in", "out", "'in'", "in"),
        ("18-24", "25+", "'18-24'", "'25+'", "25+"),
    ],
)
def test_a_level_may_have_any_name(tmp_path, first, second, a, b, shown):
    problem = draw(template(tmp_path, NO_STORY | levels(first, second, a, b)), seed=1)
    assert keys(problem) == expected(problem)
    assert problem.parts[0].ask.startswith(f"For {shown},")
    assert f"is 1 for {shown} and 0 otherwise" in problem.stem
    assert problem.plot


def test_a_level_may_be_given_with_its_factor(tmp_path):
    problem = draw(template(tmp_path, {"x, B": "x, group=B", "(B)": "(group='B')"}), seed=1)
    assert keys(problem) == expected(problem)


@pytest.mark.parametrize("key", ['"group:x"', '"x:B"', "b3"])
def test_a_coefficients_grid_may_be_named_in_any_way(tmp_path, key):
    problem = draw(template(tmp_path, {'"x:group" = "tilt"': f"{key} = 0.4"}), seed=1)
    assert float(problem.values["b3"]) == 0.4


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (NO_STORY | linked("logit"), "coefficients are logs or log-odds"),
        ({'"A", "B"': '"A", "B", "C", "D", "E"'}, "no word for the level 'E'"),
        (levels("Control", "Drug", "Control", "Drug"), "no word for the level 'Control'"),
        (levels("low", "high", "low", "high"), "no word for the level 'low'"),
        ({"~ x *": "~ age *"}, "no word for the covariate 'age'"),
        (NO_STORY | levels("none", "high dose", "none", "high dose"), "as in 'high dose'"),
        (NO_STORY | {"~ x *": "~ bill.length *"}, "with _ in place of the dot"),
        ({"stories =": 'link = "log"\nstories ='}, "inside `model`"),
        ({', levels = { group = ["A", "B"] }': ""}, "add levels ="),
        ({'draw = { at = "x_values" }': ""}, "parts.gap: unknown name 'at'"),
        (linked("logit") | {"slope(x, B)": "reaches(B, value=30)"}, "not a possible mean"),
    ],
)
def test_a_refusal_names_the_fix(tmp_path, changes, words):
    message = refusal("show", template(tmp_path, changes))
    assert words in message
    assert "__" not in message.replace(str(tmp_path), "")


ROWS = {"] } }": "] }, summary = { rows = 14 } }"}


@pytest.mark.parametrize(
    ("changes", "arguments", "due"),
    [
        ({}, "critical=1.96, level=90", "1.645"),
        ({}, "critical=1.645", "1.96"),
        ({}, "critical=2.576", "1.96"),
        (linked("logit"), "critical=2.228", "1.96"),
        (ROWS, "critical=1.96", "2.228"),
    ],
)
def test_a_critical_value_must_go_with_the_level(tmp_path, changes, arguments, due):
    path = template(tmp_path, changes, f'low_end = "lower(x, {arguments})"')
    assert f"Write critical={due}," in refusal("show", path)


@pytest.mark.parametrize(("changes", "critical"), [({}, 2), ({}, 2.228), (ROWS, 2.23)])
def test_a_critical_value_may_be_rounded_or_from_t(tmp_path, changes, critical):
    problem = draw(template(tmp_path, changes, f'low_end = "lower(x, critical={critical})"'))
    b1, error = float(problem.values["b1"]), float(problem.values["se.b1"])
    assert keys(problem)["low_end"] == pytest.approx(b1 - critical * error)


def test_an_authors_tolerance_may_not_accept_a_usual_mistake(tmp_path):
    wide = {'gap = "difference(B, A, x=at)"': 'gap = { answer = "slope(x, A)", tolerance = 500 }'}
    assert "within tolerance" in refusal("show", template(tmp_path, wide))
