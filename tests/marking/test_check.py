import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest

from statdrill.errors import UserError
from statdrill.marking.check import check


@pytest.mark.parametrize(
    ("key", "settings", "correct", "incorrect"),
    [
        ("-3.5", {}, ["−3.5", "–3.5"], ["3.5"]),
        ("0.4125", {}, ["4125/10,000"], []),
        ("20", {"unit": "%"}, ["20", "20%"], ["0.2"]),
        ("0.2", {"kind": "probability"}, ["20%"], ["20"]),
        (50, {"tolerance": 0.01}, ["50.01", "49.99"], ["50.0101"]),
        (-40, {"tolerance": "10%"}, ["-44", "-36"], ["-44.4", "40"]),
        ("0.4 - 0.3 - 0.2 + 0.1", {}, ["0", "-0"], ["1e-17"]),
        ("log(8)-3*log(2)", {"tolerance": "1%"}, ["0", "log(9)-2*log(3)"], ["1e-40"]),
        ("log(8)/log(2)", {"kind": "count"}, ["3", "sqrt(3)*sqrt(3)"], []),
        ("1/3", {}, ["log(2)/log(8)"], ["0.333333333333"]),
        ("sqrt(log(8)-3*log(2))", {}, [0], []),
        ("exp(-80)", {"tolerance": "1%"}, ["1.8e-35"], ["0"]),
        (2.5, {}, [2.5, Fraction(5, 2), Decimal("2.50")], [2]),
        ("0.0004", {"tolerance": "0.00005"}, ["4e-4"], ["0"]),
        ("2.05", {"tolerance": "0.05"}, ["2.0", "2.1"], ["2.11"]),
        (0.1, {}, ["0.1"], ["0.1000000000000000055"]),
        (1e-7, {}, ["0.0000001"], ["0"]),
        (Decimal("1E+3"), {"tolerance": Decimal("0.5")}, ["999.5"], ["999.49"]),
        (Fraction(-1, 3), {"tolerance": Fraction(1, 300)}, ["-0.33"], ["-0.329"]),
        (4, {"kind": "count", "tolerance": 1}, ["4"], ["5"]),
        ("10 - 2*x", {"kind": "line", "tolerance": "10%"}, ["11-1.8x"], ["10-1.7x"]),
        ("b", {"kind": "choice", "tolerance": 1}, ["B"], ["A"]),
    ],
)
def test_verdicts(key, settings, correct, incorrect):
    verdicts = [check(typed, key, **settings).verdict for typed in correct + incorrect]
    assert verdicts == ["correct"] * len(correct) + ["incorrect"] * len(incorrect)


@pytest.mark.parametrize("typed", ["1 2", "#NAME?", "4-Mar", "2027-03-04", "3/4/2027"])
def test_damaged_text_goes_to_review(typed):
    assert check(typed, 12).verdict == "unreadable"


@pytest.mark.parametrize(
    ("typed", "key", "settings", "slip"),
    [
        ("2.4", "-2.4", {}, "sign"),
        ("4 - 0.8x", "-4 + 0.8*x", {"kind": "line"}, "sign"),
        ("20", "0.2", {"kind": "probability"}, "percent-scale"),
        ("0.2", "20", {"unit": "%"}, "percent-scale"),
        ("800", "8", {"unit": "hundreds of dollars"}, "unit-scale"),
        ("97000", "97", {"unit": "thousands of parts"}, "unit-scale"),
        ("$97", "97", {"unit": "thousands of dollars"}, "unit-scale"),
        ("97000", "97", {"unit": "$1,000s per year"}, "unit-scale"),
        ("97000", "97", {"unit": "£k"}, "unit-scale"),
        ("970000", "97", {"unit": "tens of thousands of visits"}, "unit-scale"),
        ("0.00097", "97", {"unit": "cases per 100,000 people"}, "unit-scale"),
        ("3000000", "3", {"unit": "millions", "kind": "count"}, "unit-scale"),
        ("400 + 50x", "4 + 0.5*x", {"unit": "hundreds of metres", "kind": "line"}, "unit-scale"),
        ("9700", "97", {"unit": "thousands of parts"}, ""),
        ("97000", "97", {"unit": "parts"}, ""),
        ("7.4", "exp(2)", {}, "too-few-decimals"),
        ("29%", "0.289", {"kind": "probability", "tolerance": "0.0005"}, "too-few-decimals"),
        ("7.40", "exp(2)", {}, ""),
        ("7.3", "exp(2)", {}, ""),
        ("1", "0.6", {"kind": "probability"}, ""),
        ("-4", "4", {"kind": "count"}, ""),
    ],
)
def test_slips(typed, key, settings, slip):
    mark = check(typed, key, **{"tolerance": "0.005", **settings})
    assert (mark.verdict, mark.mistake) == ("incorrect", slip)


def test_a_percent_for_a_probability_gets_a_hint():
    assert "scale" in check("20", "0.2", kind="probability").message


@pytest.mark.parametrize(
    ("key", "settings", "message"),
    [
        ("", {}, "as the key"),
        (float("nan"), {}, "as the key"),
        (None, {}, "as the key"),
        ("14 + 2*x", {}, "as the key"),
        ("x^2", {"kind": "line"}, "not a straight line"),
        ("2", {"kind": "choice"}, "letter"),
        (1, {"kind": "numbr"}, "Did you mean 'number'"),
        (1, {"kind": ["number"]}, "unknown kind"),
        (1, {"unit": 1000}, "unit must be text"),
        (1, {"tolerance": -1}, "negative"),
        (1, {"tolerance": "wide"}, "as the tolerance"),
    ],
)
def test_bad_arguments(key, settings, message):
    with pytest.raises(UserError, match=message):
        check("1", key, **settings)


def test_checking_never_imports_sympy():
    code = (
        "import sys; from statdrill.marking.check import check;"
        "print(check('e^2', 'exp(2)').verdict, 'sympy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["correct", "False"]
