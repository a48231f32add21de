"""Summaries are R 4.2.2's own text, character for character. `fixtures/r/record.py` records it."""

import json
from pathlib import Path

import pytest

from helpers import write
from statdrill.algebra.numbers import Q
from statdrill.authoring.library import load_template
from statdrill.authoring.recipe import Recipe
from statdrill.display.styles.r import summary
from statdrill.drawing.dealer import Dealer
from statdrill.model.fit import Deviance, Fit

RECORDED = Path(__file__).parents[1] / "fixtures" / "r" / "summaries.json"


def printed_by_us(case):
    fit = Fit(
        [None if each is None else Q(repr(each)) for each in case["estimates"]],
        case["errors"],
        case["distribution"],
        case["dispersion"],
        Deviance(*case["residual"]),
        Deviance(*case["null"]),
        case["untested"],
    )
    return summary(case["formula"], case["labels"], fit, case["digits"])


@pytest.mark.parametrize("case", json.loads(RECORDED.read_text(encoding="utf-8")))
def test_the_text_is_what_r_printed(case):
    assert printed_by_us(case) == case["text"]


def test_a_model_on_data_reads_as_in_r_and_its_key_follows_from_the_text(tmp_path):
    x, y = (120, 250, 310, 480, 530, 690, 720), (31.2, 27.9, 28.4, 22.1, 23.5, 17.2, 18.8)
    rows = ", ".join(f"{{ x = {a}, y = {b} }}" for a, b in zip(x, y, strict=True))
    text = f"""
    title = "Data"
    stem = "{{{{ model }}}}"
    model = {{ formula = "y ~ x", display = "summary", data = [{rows}] }}
    parts.far = {{ ask = "Predict at 9000.", answer = "mean(x=9000)" }}
    """
    problem = Dealer(Recipe(load_template(write(tmp_path / "t.toml", text))), "").deal("").problem
    assert problem.stem.split("```")[1].strip().splitlines() == [
        "Call:",
        "lm(formula = y ~ x)",
        "",
        "Coefficients:",
        "             Estimate Std. Error t value Pr(>|t|)    ",
        "(Intercept) 34.140867   1.112110  30.699 6.88e-07 ***",
        "x           -0.022544   0.002271  -9.927 0.000177 ***",
        "---",
        "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1",
        "",
        "Residual standard error: 1.256 on 5 degrees of freedom",
    ]
    assert problem.parts[0].key == (Q("34.140867") + Q("-0.022544") * 9000,)
