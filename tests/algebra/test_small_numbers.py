"""Numbers that are tiny, or that are exact but for the last of 48 digits."""

import pytest

import statdrill
from statdrill.algebra import latex
from statdrill.algebra.expression import evaluate
from statdrill.algebra.numbers import Q
from statdrill.algebra.syntax import parse


@pytest.mark.parametrize(
    "condition",
    [
        "log(8) - 3 * log(2) == 0",
        "sqrt(2) * sqrt(2) == 2",
        "log(2) + log(5) == log(10)",
        "log(8) <= 3 * log(2) <= log(8)",
        "round(log(32) / log(4)) == 3",
        "exp(-100) > 0",
        "exp(-100) < exp(-99)",
    ],
)
def test_noise_decides_no_condition(condition):
    assert evaluate(parse(condition), {}) == 1


def test_a_key_that_cancels_is_zero(tmp_path):
    (path := tmp_path / "t.toml").write_text("""
        title = "Logs"
        stem = "Take {{ a }}."
        draw = { a = 2 }
        parts.gap = { ask = "The gap?", answer = "log(a^3) - 3 * log(a)", tolerance = "1%" }
    """)
    assert statdrill.mark_problem(statdrill.draw(path), ["0"])[0].verdict == "correct"


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        ("0.012345678", "0.012346"),
        ("0.000066401234", "0.000066401"),
        ("0.0000066401234", r"6.6401 \times 10^{-6}"),
        ("-0.000000000003", r"-3 \times 10^{-12}"),
    ],
)
def test_a_tiny_number_in_the_working_has_a_power_of_ten(number, shown):
    assert latex.number(Q(number)) == shown


def test_quoted_words_are_kept_as_written():
    assert evaluate(parse("'a:b' != 'a@b' and 'x^2 #1' != 'x**2 #1' and 2^2 == 4"), {}) == 1


def test_lint_passes_the_working_of_a_tiny_p_value(tmp_path):
    (path := tmp_path / "t.toml").write_text("""
        title = "A test"
        stem = "The statistic is {{ t }}, on {{ df }} degrees of freedom."
        draw = { t = "2..7 by 0.1", df = "20..60" }
        let.tail = { formula = "pt(-t, df)", symbol = "q" }
        parts.p = { ask = "The two-sided p-value?", kind = "probability", answer = "2 * tail" }
    """)
    assert [report.faults for report in statdrill.lint(path)] == [[]]
