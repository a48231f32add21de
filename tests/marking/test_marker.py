"""Marking and feedback on small problems whose keys are worked out here."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statdrill.algebra.numbers import HALF, ZERO, Q
from statdrill.errors import UserError
from statdrill.marking.feedback import explain
from statdrill.marking.marker import mark_problem
from statdrill.problem import Mistake, Part, Problem, Tolerance

C, F, X, U, B = "correct", "follow-through", "incorrect", "unreadable", "blank"


def part(name, *key, kind="number", places=2, relative=ZERO, **fields):
    key = tuple(map(Q, key))
    exact = kind in ("count", "choice")
    tolerance = Tolerance(ZERO if exact else Q(1, 2 * 10**places), relative)
    low, high = (tuple(k + sign * tolerance.margin(k) for k in key) for sign in (-1, 1))
    return Part(name, kind, "", key, low, high, Q(2), tolerance, places, **fields)


def problem(*parts, **drawn):
    values = {name: Q(value) for name, value in drawn.items()}
    values |= {slot: k for each in parts for slot, k in zip(each.slots, each.key, strict=True)}
    return Problem("test", "Test", "", "", parts, values, {})


def logistic(eta):
    odds = math.exp(float(eta))
    return problem(
        part("eta", eta),
        part("odds", odds, kind="odds", routes=("exp(eta)",)),
        part("p", odds / (1 + odds), kind="probability", places=3, routes=("odds / (1 + odds)",)),
    )


def mistake(name, formula, *value):
    return Mistake(name, tuple(map(Q, value)), name.capitalize(), "Look again.", formula)


SLOPES = problem(
    part("slope_b", "2.5", mistakes=(mistake("reference", "b1", 4),)),
    part("slope_c", "6.5"),
    part(
        "line",
        -9,
        4,
        kind="line",
        variable=("x", "age"),
        routes=("b3 - b2 + (slope_c - slope_b) * x",),
        mistakes=(mistake("added", "b3 + b2 + 4 * x", 3, 4),),
    ),
    part(
        "gap",
        7,
        routes=("line.intercept + line.slope * at", "b3 - b2 + (slope_c - slope_b) * at"),
        mistakes=(mistake("reversed", "-gap", -7), mistake("intercepts", "b3 - b2", -9)),
    ),
    part("which", 1, kind="choice", options=("B is", "C is"), mistakes=(mistake("other", "", 0),)),
    b1=4,
    b2=6,
    b3=-3,
    at=4,
)


def verdicts(subject, *answers):
    return [mark.verdict for mark in mark_problem(subject, answers)]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["0.8", "2.23", "0.690"], [C, C, C]),
        (["0.6", "1.822", "0.646"], [X, F, F]),
        (["0.6", "2.23", "0.690"], [X, C, C]),
        (["0.6", "1.9", "0.655"], [X, X, F]),
        (["", "2.23", "0.690"], [B, C, C]),
        (["0.6 or 0.8", "1.82", "0.690"], [U, X, C]),
        # Odds of 0.14 give 0.123; the calculator's 0.1353 gives 0.119.
        (["-2", "0.14", "0.123"], [X, F, F]),
        (["-2", "0.14", "0.119"], [X, F, F]),
        (["0", "1", ""], [X, X, B]),
        (["0.0001", "1", ""], [X, X, B]),
        (["-50", "0", "0"], [X, X, X]),
        (["", "1000000", "1"], [B, X, X]),
        (["", "-1", "0.5"], [B, X, X]),
        (["", "-2", "2"], [B, X, X]),
        (["1e90", "1", ""], [X, X, B]),
    ],
)
def test_follow_through(answers, expected):
    assert verdicts(logistic("0.8"), *answers) == expected


def test_early_rounding_is_simply_correct():
    assert verdicts(logistic("0.5"), "0.5", "1.65", "0.623") == [C, C, C]
    assert verdicts(logistic("0.5"), "0.5", "", "0.623") == [C, B, X]


@pytest.mark.parametrize(
    ("route", "key", "answers", "verdict"),
    [
        ("a * 3", 12, ["1", "3"], X),
        ("a * 3", 12, ["1.0000001", "3"], X),
        ("a * 3", 12, ["2", "6"], F),
        ("a + 3", 7, ["1", "4"], F),
        ("a + 3", 7, ["0", "3"], X),
        ("a + 3", 7, ["1e-9", "3"], X),
        ("12 / a", 3, ["0", "3"], C),
        ("12 / a", 3, ["0", "0"], X),
        ("12 / a", 3, ["1e9", "0"], X),
        ("6 - a", 2, ["6", "0"], F),
        ("log(a)", math.log(4), ["1", "0"], X),
        ("log(a)", math.log(4), ["-1", "0"], X),
    ],
)
def test_an_answer_that_removes_the_step_earns_nothing(route, key, answers, verdict):
    assert verdicts(problem(part("a", 4), part("b", key, routes=(route,))), *answers)[1] == verdict


def test_a_relative_tolerance_cannot_be_farmed():
    subject = problem(part("a", 4), part("b", 7, relative=Q(1, 100), routes=("a + 3",)))
    assert verdicts(subject, "1000000", "1000000") == [X, X]
    assert verdicts(subject, "20", "23.2") == [X, F]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["4", "6.5", "-9 + 2.5 age", "1", "b"], [X, C, F, F, C]),
        (["4", "7", "-9 + 3x", "3", "c is"], [X, X, F, F, C]),
        (["4", "7", "-9 + 4.5x", "9", ""], [X, X, F, F, B]),
        (["4", "7", "", "3", ""], [X, X, B, F, B]),
        (["4", "7", "x^2", "4", ""], [X, X, X, X, B]),
    ],
)
def test_lines_and_several_routes(answers, expected):
    assert verdicts(SLOPES, *answers) == expected


def test_named_mistakes_come_before_slips():
    marks = mark_problem(SLOPES, ["4.004", "-6.5", "3 + 4x", "-7", "A"])
    assert [mark.mistake for mark in marks] == ["reference", "sign", "added", "reversed", "other"]
    assert {mark.points for mark in marks} == {0}
    assert mark_problem(SLOPES, ["4.01", "", "3 + 5x", "", ""])[2].mistake == ""


def test_follow_through_credit_can_be_set():
    marks = mark_problem(logistic("0.8"), ["0.6", "1.82", "0.690"], follow_through=HALF)
    assert [(mark.credit, mark.points) for mark in marks] == [(0, 0), (HALF, 1), (1, 2)]


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(-300, 300).filter(bool))
def test_an_error_costs_once(hundredths):
    eta = hundredths / 100
    odds = round(math.exp(eta), 2)
    answers = [str(eta), str(odds), f"{odds / (1 + odds):.3f}"]
    assert set(verdicts(logistic("0.8"), *answers)[1:]) <= {C, F}


def feedback(*answers):
    marks = mark_problem(SLOPES, answers)
    return [explain(SLOPES, each, mark) for each, mark in zip(SLOPES.parts, marks, strict=True)]


def test_feedback_shows_how_a_mistake_comes_about():
    texts = feedback("", "-6.5", "3+4x", "-9", "a")
    assert texts[1].startswith("**Wrong sign.**")
    assert "3 + 4 x" in texts[2]
    assert texts[3].startswith("**Intercepts.** Look again.")
    assert "-3 - 6 = -9" in texts[3]
    assert texts[4] == "**Other.** Look again."


def test_feedback_works_follow_through_in_the_students_numbers():
    assert r"(6.5 - 4) \times 4" in feedback("4", "6.5", "", "1", "")[3]


def test_feedback_holds_no_key_and_no_typed_text():
    texts = feedback("4", "<script>", "", "1", "")
    assert "6.5" not in "".join(texts)
    assert "script" not in "".join(texts)
    assert "7" not in feedback("", "", "", "-7", "")[3]


@pytest.mark.parametrize(
    "answers",
    [
        [0.8, Q(223, 100), None],
        iter(["0.8", 2.23, ""]),
        {"odds": 2.23, "eta": "0.8"},
        {"a": 0.8, "b": 2.23},
    ],
)
def test_answers_may_be_numbers_or_named(answers):
    assert [mark.verdict for mark in mark_problem(logistic("0.8"), answers)] == [C, C, B]


def test_a_problem_of_one_part_takes_a_bare_answer():
    assert mark_problem(problem(part("a", 12)), "12")[0].verdict == C


@pytest.mark.parametrize(
    ("answers", "credit", "message"),
    [
        (["0.8"], 1, r"\(eta, odds, p\): that is 3, not 1"),
        (["1"] * 4, 1, "that is 3, not 4"),
        ("0.8", 1, "must be a list"),
        (None, 1, "must be a list"),
        ({"1", "2", "3"}, 1, "must be a list"),
        ({"odd": 2}, 1, "Did you mean 'odds'"),
        (["", [2], ""], 1, "part odds: .* not list"),
        (["", True, ""], 1, "not bool"),
        ([""] * 3, 50, "from 0 to 1"),
        ([""] * 3, "half", "from 0 to 1"),
    ],
)
def test_bad_arguments(answers, credit, message):
    with pytest.raises(UserError, match=message):
        mark_problem(logistic("0.8"), answers, follow_through=credit)


def test_a_template_name_is_not_a_problem():
    with pytest.raises(UserError, match="one that `draw` gave"):
        mark_problem("additivity", [])
