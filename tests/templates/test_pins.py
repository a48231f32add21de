"""Pins waive a template's preferences, but never what is possible."""

import pytest

import statdrill

IMPOSSIBLE = """
coefficient-inference level=120; coefficient-inference critical=7; coefficient-inference span=-2
confusion-matrix cutoff=1.5; confusion-matrix new_cutoff=0; confusion-matrix counts=50,-3,20,400
confusion-matrix tp=50.5; contrast-coding K=1; covariate-change link=logit start_p=1.2
covariate-change link=log start=-4; crossing-lines range=10,0; log-link-effects start=-3
logistic-interaction cutoff=1.5; logistic-odds probability=1; logistic-odds odds_ratios=-2,3
model-comparison n=3; model-comparison levels=1; model-comparison misfit_1=10 misfit_2=20
offset-exposure other=0; offset-exposure size=-40; parallel-lines x_min=5000
parameter-count levels=1,0; parameter-count levels=3,4 observed_pairs=13
parameter-count levels=3,4 observed_pairs=5; transformed-predictors sigma=-0.3
"""


@pytest.mark.parametrize("case", IMPOSSIBLE.strip().replace("\n", "; ").split("; "))
def test_impossible_pins_are_refused_by_name(case):
    template, *pins = case.split()
    with pytest.raises(statdrill.UserError, match="the template needs") as refused:
        statdrill.draw(template, pins=dict(pin.split("=") for pin in pins), seed=1)
    assert pins[-1] in str(refused.value)


def test_unusual_pins_are_not_impossible():
    problem = statdrill.draw("parameter-count", pins={"levels": range(3, 5), "observed_pairs": 6})
    assert [part.answer for part in problem.parts[:3]] == ["6", "12", "6"]


@pytest.mark.parametrize(
    ("template", "pins", "message"),
    [(None, None, "must be a name"), ("additivity", "means=1,2,3,4", "must be a dict")],
)
def test_bad_arguments(template, pins, message):
    with pytest.raises(statdrill.UserError, match=message):
        statdrill.draw(template, pins=pins)
