"""What `read` gives beyond a verdict, and its properties."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statdrill.algebra.numbers import Q
from statdrill.reading.answer import MAX_LENGTH, read
from statdrill.reading.grammar import MAX_DEPTH
from statdrill.reading.prompt import Prompt

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
KINDS = ["number", "probability", "odds", "count", "line", "choice"]
PIECES = [*"0123456789+-*/^()[]{}.,:%$=' xe½²−\\\n", "ln", "exp", "\\frac", " or ", " hours", "999"]
WORDS = (r"Group \(B\) is **higher**.", "The lines are parallel.", "A unit adds 2 hours.")
NUMBERS = ("−2.40", "2.40", r"\(-4.00\)", "1,200.00")
LINES = (r"\(14 + 2\,\text{age}\)", r"\(18 + 1.2\,\text{age}\)")


@pytest.mark.parametrize(
    ("typed", "kind", "read_as"),
    [
        ("−2,40 hours", "number", "-2.4"),
        ("2/3", "number", "0.6666666667"),
        ("-4.4e-16", "number", "-4.4e-16"),
        ("2(7 - x)", "line", "14 - 2*x"),
        ("x^2", "line", "a curve"),
        ("(c)", "choice", "C"),
    ],
)
def test_says_how_it_read(typed, kind, read_as):
    assert read(typed, Prompt(kind, unit="hours")).read_as == read_as


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("1,200", "comma"),
        ("3 or 4", "one definite answer"),
        ("64-56=9", "not equal"),
        ("1/0", "divides by zero"),
        ("3/5/2027", "date"),
        ("(2.4)", "negative"),
        ("(1+2", "unfinished"),
        ("9^9^9^9", "too large"),
        ("1" * (MAX_LENGTH + 1), "too long"),
        ("(" * MAX_DEPTH + "1+1" + ")" * MAX_DEPTH, "too deeply"),
    ],
)
def test_gives_the_reason(typed, reason):
    reading = read(typed, Prompt("number"))
    assert (reading.status, reading.value) == ("unreadable", ())
    assert reason in reading.message


@pytest.mark.parametrize(
    "typed",
    [
        "14 + 2x",
        "14 + 2 age",
        "14+2(Vehicle Age)",
        "y = 14 + 2*vehicle_age",
        r"14 + 2\,\text{vehicle age}",
        "cost(vehicle age) = 14 + 2 × vehicle age",
    ],
)
def test_a_line_takes_any_name_of_its_predictor(typed):
    assert read(typed, Prompt("line", variable=("age", "vehicle age"))).value == (14, 2)


def test_a_unit_that_is_also_the_predictor_never_makes_a_curve():
    reading = read("14 + 2x hours", Prompt("line", unit="hours", variable=("x", "hours")))
    assert reading.status == "unreadable"


@pytest.mark.parametrize(
    ("typed", "options", "letter"),
    [
        ("group b is higher", WORDS, "A"),
        ("THE LINES ARE  PARALLEL", WORDS, "B"),
        ("B. The lines are parallel.", WORDS, "B"),
        ("a unit adds 2 hours", WORDS, "C"),
        ("A. The lines are parallel.", WORDS, ""),
        ("the lines are not parallel", WORDS, ""),
        ("d", WORDS, ""),
        ("-2.4", NUMBERS, "A"),
        ("2,4", NUMBERS, "B"),
        ("(c) −4", NUMBERS, "C"),
        ("1200", NUMBERS, "D"),
        ("b. -2.40", NUMBERS, ""),
        ("b - 2.40", NUMBERS, ""),
        ("3", NUMBERS, ""),
        ("1.2x + 18", LINES, "B"),
        ("a) 14 + 2 age", LINES, "A"),
        ("1 2", ("12", "21"), ""),
        ("1*2", ("12", "21"), ""),
        ("the slope is 2", ("The intercept is 2.", "The slope is 2."), "B"),
        ("the slope is 3", ("The intercept is 3.", "The slope is 2."), ""),
        ("answer " * 40 + "?", WORDS, ""),
        ("a", ("B", "A"), ""),
        ("option a", ("B", "A"), "A"),
    ],
)
def test_choices(typed, options, letter):
    reading = read(typed, Prompt("choice", options=options, variable=("x", "age")))
    assert (reading.status, reading.read_as) == ("read" if letter else "unreadable", letter)


@seeded
@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", " .", "'."]))
def test_every_convention_gives_the_same_number(cents, marks):
    written = f"{'−' * (cents < 0)}{abs(cents) // 100:,}.{abs(cents) % 100:02}"
    typed = written.translate(str.maketrans(",.", marks))
    assert read(typed, Prompt("number")).value == (Q(cents, 100),)


def combine(sides):
    (left, a), sign, (right, b) = sides
    value = {"+": a + b, "-": a - b, "×": a * b, "/": a / b if b else None}[sign]
    return (left, a) if value is None else (f"({left} {sign} {right})", value)


@seeded
@given(
    st.recursive(
        st.integers(-999, 999).map(lambda n: (str(n / 10), Fraction(n, 10))),
        lambda inner: st.tuples(inner, st.sampled_from("+-×/"), inner).map(combine),
        max_leaves=8,
    )
)
def test_arithmetic_agrees_with_fractions(sample):
    typed, value = sample
    assert read(typed, Prompt("number")).value == (Q(value.numerator, value.denominator),)


@seeded
@given(
    st.integers(-99, 99),
    st.integers(-99, 99),
    st.sampled_from([" or ", " and ", ", ", "; ", "\n", " maybe ", " or x = ", " ± "]),
    st.sampled_from(KINDS),
)
def test_two_answers_are_never_one(first, second, joiner, kind):
    assert read(f"{first}{joiner}{second}", Prompt(kind)).status == "unreadable"


@seeded
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(KINDS))
def test_any_text_gets_a_value_or_a_reason(typed, kind):
    reading = read(typed, Prompt(kind, unit="hours", options=NUMBERS))
    assert bool(reading.value) != bool(reading.message)
