"""What a student is told about each known mistake of each shipped family."""

import re

import pytest

import statdrill
from drawn import problems
from statdrill.algebra.expression import evaluate
from statdrill.algebra.numbers import ONE
from statdrill.algebra.syntax import parse
from statdrill.authoring.library import shipped
from statdrill.marking.feedback import explain

WORKING = re.compile(r"what this gives: \\\( (.*) \\\)$")
_IN_PYTHON = [
    (r"\\left\|(.*?)\\right\|", r"abs(\1)"),
    (r"\\left|\\right|\\frac", ""),
    (r"\}\{", ")/("),
    (r"e\^", "exp"),
    (r"\^", "**"),
    (r"\\times", "*"),
    (r"\\", ""),
    (r"\{", "("),
    (r"\}", ")"),
    (r"(?<=[\d)]) x\b", " * x"),
]


def calculated(latex):
    """The value of printed arithmetic at x = 1. Any other symbol is a KeyError."""
    for pattern, python in _IN_PYTHON:
        latex = re.sub(pattern, python, latex)
    return float(evaluate(parse(latex), {"x": ONE}))


def told(problem, answers, index):
    mark = statdrill.mark_problem(problem, answers)[index]
    return mark, explain(problem, problem.parts[index], mark)


@pytest.mark.parametrize("template", shipped("templates"))
def test_feedback_describes_the_answer_that_was_given(template):
    for _, problem in problems(template, 12, most_shapes=4):
        keys = [part.answer for part in problem.parts]
        for index, part in enumerate(problem.parts):
            for mistake in part.mistakes:
                answers = [*keys[:index], part.typed(mistake.value), *keys[index + 1 :]]
                mark, text = told(problem, answers, index)
                assert mark.matched == mistake and mistake.feedback in text
                if working := WORKING.search(text):
                    arithmetic, _ = re.split(r" = | \\approx ", working[1])
                    expected = float(sum(mistake.value))
                    assert calculated(arithmetic) == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_the_second_mistake_of_a_name_is_the_one_explained():
    problem = statdrill.draw("additivity", pins={"means": [76, 64, 71, 62]})
    assert "62 - 64 = -2" in told(problem, {"departure": -2}, 1)[1]
    assert "62 - 71 = -9" in told(problem, {"departure": -9}, 1)[1]


def test_a_bare_number_is_not_shown_as_working():
    problem = statdrill.draw("additivity", pins={"means": [76, 64, 71, 62]})
    mark, text = told(problem, {"prediction": 71}, 0)
    assert mark.mistake == "one-effect-only" and "gives" not in text and "64" not in text


def test_an_earlier_key_is_shown_only_to_a_student_who_has_it(tmp_path):
    (path := tmp_path / "t.toml").write_text("""
        title = "Sums"
        stem = "Take {{ a }}, {{ b }} and {{ c }}."
        draw = { a = 30, b = 47, c = 5 }
        parts.total = { ask = "Add the first two.", answer = "a + b" }
        parts.less = { ask = "Less?", answer = "total - c", mistakes.reversed = "total + c" }
    """)
    problem = statdrill.draw(path)
    assert "77 + 5 = 82" in told(problem, [77, 82], 1)[1]
    for earlier in ("", 12):
        mark, text = told(problem, [earlier, 82], 1)
        assert mark.mistake == "reversed" and "77" not in text
