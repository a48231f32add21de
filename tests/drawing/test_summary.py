"""The printed summary is what statsmodels finds when it fits data made on the study's design."""

import re

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq

from drawn import table
from statdrill.authoring.library import load_template
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer
from statdrill.errors import UserError
from statdrill.model.study import Study

TEMPLATE = """
title = "A summary"
stem = "{{ model }}"
[parts.one]
ask = "One?"
answer = "1"
[story.only]
y = "claim cost"
x = "vehicle age"
x_unit = "years"
x_max = 12
w = "distance from the depot"
w_values = "2..30"
t_code = "years"
t_min = 0.5
t_max = 3
g = "plan type"
A = "Basic"
B = "Plus"
C = "a family plan"
h = "region"
U = "North"
V = "South"
[model]
display = "summary"
levels = { g = ["A", "B", "C"], h = ["U", "V"] }
"""
LINES = """formula = "y ~ x * g"
[coefficients]
intercept = "40..60"
x = "1..3 by 0.1"
g = "±2..9"
"x:g" = "±0.3..1.5 by 0.1"
"""
SMALL = """
[coefficients]
intercept = "-2..-1 by 0.1"
x = "±0.03..0.09 by 0.01"
w = "±0.01..0.03 by 0.005"
g = "±0.2..0.9 by 0.05"
"""
MODELS = {
    "lines": (LINES, "x * g"),
    "sized": ("summary = { rows = 97, sigma = 2.5, ranges = { x = [3, 5] } }\n" + LINES, "x * g"),
    "curved": (
        """formula = "log(y) ~ x + I(x^2) + log(w)"
        [coefficients]
        intercept = "2..3 by 0.1"
        x = "0.1..0.3 by 0.01"
        "x^2" = "-0.02..-0.01 by 0.001"
        "log(w)" = "±0.2..0.6 by 0.1"
        """,
        "x + I(x**2) + np.log(w)",
    ),
    "gap": (
        """formula = "y ~ g + h"
        missing = [["C", "V"]]
        [coefficients]
        intercept = 50
        g = "±3..9"
        h = "±3..9"
        """,
        "g + h",
    ),
    "poisson": ('formula = "y ~ g + x + w + offset(log(t))"\nlink = "log"' + SMALL, "g + x + w"),
    "gamma": (
        'formula = "y ~ g + x + w"\nlink = "log"\nsummary.family = "gamma"' + SMALL,
        "g + x + w",
    ),
    "logistic": ('formula = "y ~ g + x + w"\nlink = "logit"' + SMALL, "g + x + w"),
}


@pytest.fixture
def dealer(tmp_path):
    def make(model, stem="{{ model }}"):
        path = tmp_path / "summary.toml"
        path.write_text(TEMPLATE.replace("{{ model }}", stem) + model, encoding="utf-8")
        return Dealer(Recipe(load_template(path)), "test")

    return make


def rows(stem):
    """The coefficient table, as {name: [estimate, error, statistic, p]}."""
    lines = re.search(r"Pr\(>\|[tz]\|\) *\n(.*?)\n(---)?\n", stem, re.S)[1].splitlines()
    lines = [line.rstrip(" *.").replace("< ", "<") for line in lines]
    return {line.rsplit(None, 4)[0]: line.split()[-4:] for line in lines}


def agrees(printed, value):
    """Whether `printed` is `value` to the digits shown."""
    if printed == "<2e-16":
        return value < 2.23e-16
    digits, _, power = printed.partition("e")
    unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    return abs(float(printed) - value) <= 0.501 * unit


def refit(name, data, formula, stem):
    """Makes responses that have the printed fit, and fits them afresh."""
    x = np.asarray(patsy.dmatrix(formula, data))
    if formula == "x * g":  # patsy puts factors first
        x = x[:, [0, 3, 1, 2, 4, 5]]
    eta = x @ [float(row[0]) for row in rows(stem).values()]
    noise = sm.OLS(np.random.default_rng(0).uniform(-1, 1, len(x)), x).fit()
    noise = noise.resid / noise.scale**0.5
    if name == "gamma":
        spread = float(re.search(r"taken to be ([\d.]+)", stem)[1]) ** 0.5
        family = sm.families.Gamma(sm.families.links.Log())
        return sm.GLM(np.exp(eta) * (1 + spread * noise), x, family).fit(use_t=True, tol=1e-12)
    if name == "logistic":
        # Each row stands for a yes and a no, weighted by their chances.
        p = 1 / (1 + np.exp(-eta))
        y = np.repeat([1, 0], len(x))
        weights = np.concatenate([p, 1 - p])
        return sm.GLM(y, np.vstack([x, x]), sm.families.Binomial(), freq_weights=weights).fit(
            tol=1e-13
        )
    if name == "poisson":
        # Each row stands for a zero and a larger count, weighted to keep its mean.
        offset = np.log(data["t"].to_numpy())
        mean = np.exp(eta + offset)

        def model(share):
            return sm.GLM(
                np.concatenate([mean / share, 0 * mean]),
                np.vstack([x, x]),
                sm.families.Poisson(),
                offset=np.tile(offset, 2),
                freq_weights=np.repeat([share, 1 - share], len(x)),
            )

        wanted = float(re.search(r"Residual deviance: +([\d.]+)", stem)[1])
        return model(brentq(lambda s: -2 * mean.sum() * np.log(s) - wanted, 1e-6, 1)).fit(tol=1e-12)
    return sm.OLS(eta + float(re.search(r"error: ([\d.]+)", stem)[1]) * noise, x).fit()


@pytest.mark.parametrize("name", MODELS)
def test_figures_are_those_of_a_real_fit(dealer, name):
    model, formula = MODELS[name]
    deal = dealer(model)
    study = Study(deal.family, "", deal.family.stories["only"])
    significant = []
    for holder in range(6):
        problem = deal.deal(str(holder)).problem
        printed_rows = rows(problem.stem)
        df = int(re.search(r"Residual .* on +(\d+) ", problem.stem)[1])
        turn = [c | {k: float(v) for k, v in at.items()} for c, at in study.points(problem.values)]
        data = pd.DataFrame([turn[i % len(turn)] for i in range(df + len(printed_rows))])
        fit = refit(name, data, formula, problem.stem)
        assert fit.df_resid == pytest.approx(df)
        found = zip(fit.params, fit.bse, fit.tvalues, fit.pvalues, strict=True)
        for printed, figures in zip(printed_rows.values(), found, strict=True):
            assert all(map(agrees, printed, figures)), (printed, figures)
            significant.append(figures[-1] < 0.05)
        if name in ("poisson", "logistic"):
            assert agrees(re.search(r"Residual deviance: +([\d.]+)", problem.stem)[1], fit.deviance)
        if name in ("poisson", "logistic", "gamma"):
            null, left = map(float, re.findall(r"deviance: +([\d.]+)", problem.stem))
            gain = fit.null_deviance - fit.deviance
            if name == "gamma":  # Its deviances are expected values, so the noise is left out.
                gain = fit.family.deviance(fit.fittedvalues, fit.fittedvalues.mean())
            assert null - left == pytest.approx(gain, abs=2e-4 * null)
    assert name == "sized" or np.mean(significant) > 0.8


@pytest.mark.parametrize(
    ("name", "family", "sample"),
    [
        ("poisson", sm.families.Poisson(), lambda rng, mean, _: rng.poisson(mean)),
        ("gamma", sm.families.Gamma(), lambda rng, mean, cv: rng.gamma(cv**-2, mean * cv**2)),
    ],
)
def test_deviance_is_typical_of_simulated_data(dealer, name, family, sample):
    deal = dealer(MODELS[name][0])
    problem = deal.deal("").problem
    fit = Study(deal.family, "", deal.family.stories["only"]).sample(problem.values)
    mean = np.resize(np.exp(fit.predictors), fit.size * 100)
    simulated = family.deviance(sample(np.random.default_rng(0), mean, fit.sigma), mean) / 100
    printed = float(re.search(r"Residual deviance: +([\d.]+)", problem.stem)[1])
    assert printed == pytest.approx(simulated * (1 - len(fit.errors) / fit.size), rel=0.03)


def test_names_are_those_that_r_prints(dealer):
    stem = dealer(LINES).deal("").problem.stem
    assert "lm(formula = cost ~ age * plan)" in stem
    assert "`age` is vehicle age" in stem
    assert "(in years)" in stem
    assert "The reference level of plan type is Basic." in stem
    assert list(rows(stem)) == [
        *("(Intercept)", "age", "planPlus", "planFamilyPlan"),
        *("age:planPlus", "age:planFamilyPlan"),
    ]
    stem = dealer(MODELS["curved"][0]).deal("").problem.stem
    assert list(rows(stem)) == ["(Intercept)", "age", "I(age^2)", "log(distance)"]
    stem = dealer(MODELS["poisson"][0]).deal("").problem.stem
    assert "offset(log(years)), \n    family = poisson)" in stem


def test_estimates_are_printed_exactly(dealer):
    problem = dealer(LINES.replace('"1..3 by 0.1"', "1.2345678")).deal("").problem
    assert rows(problem.stem)["age"][0] == "1.2345678"


def test_nothing_in_a_row_gives_a_blank_away(dealer):
    model = 'withheld = ["b0"]\nsummary.untested = ["b1"]\n' + LINES
    printed_rows = rows(dealer(model).deal("").problem.stem)
    assert [cell == "?" for cell in printed_rows["(Intercept)"]] == [True, False, True, True]
    assert [cell == "?" for cell in printed_rows["age"]] == [False, False, True, True]
    assert "?" not in printed_rows["planPlus"]


def test_a_model_with_data_is_fitted_to_them(dealer):
    points = [(0, 3), (1, 4), (2, 8), (3, 9), (4, 13)]
    data = ", ".join(f"{{ x = {x}, y = {y} }}" for x, y in points)
    stem = dealer(f'formula = "y ~ x"\ndata = [{data}]').deal("").problem.stem
    x, y = np.transpose(points)
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    found = zip(fit.params, fit.bse, fit.tvalues, fit.pvalues, strict=True)
    for printed, figures in zip(rows(stem).values(), found, strict=True):
        assert all(map(agrees, printed, figures))
    assert agrees(re.search(r"error: ([\d.]+) on 3 ", stem)[1], fit.scale**0.5)


def test_a_refit_shares_the_study(dealer):
    other = '[models.new]\nformula = "y ~ x * g"\nrefit = true\nreference.g = "B"\n'
    deal = dealer(f'{LINES}{other}display = "summary"', "{{ model }}@{{ new_model }}")
    old, new = deal.deal("").problem.stem.split("@")
    assert old.split("Residual")[1].strip() == new.split("Residual")[1].strip()
    assert float(rows(old)["planPlus"][2]) == -float(rows(new)["planBasic"][2])


def test_a_centred_refit_agrees_with_statsmodels(dealer):
    model = """formula = "y ~ x * w"
    [coefficients]
    intercept = 50
    x = 2
    w = -0.5
    "x:w" = 0.1
    [models.new]
    formula = "y ~ I(x - 4) * I(w - 10)"
    refit = true
    display = "summary"
    """
    deal = dealer(model, "{{ new_model }}")
    problem = deal.deal("").problem
    points = Study(deal.family, "", deal.family.stories["only"]).points(problem.values)
    size = int(re.search(r"on (\d+) degrees", problem.stem)[1]) + 4
    x, w = np.resize([[float(at["x"]), float(at["w"])] for _, at in points], (size, 2)).T
    fit = refit("linear", {"x": x, "w": w}, "I(x - 4) * I(w - 10)", problem.stem)
    assert fit.fittedvalues == pytest.approx(50 + 2 * x - 0.5 * w + 0.1 * x * w)
    assert all(map(agrees, [row[1] for row in rows(problem.stem).values()], fit.bse))
    assert "I(age - 4):I(distance - 10)" in rows(problem.stem)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("summary.rows = 7", "summary.rows: give a whole number from 31"),
        ("summary.sigma = 0", "summary.sigma"),
        ('summary.sigma = "10 ^ 400"', "too large or too small"),
        ('summary.sigma = "10 ^ -400"', "summary.sigma"),
        ('summary.sigma = "10 ^ -200"', "too large or too small"),
        ("summary.ranges.x = [2, 2]", "cannot be estimated"),
        ('summary.untested = ["b9"]', "summary.untested: unknown 'b9'"),
    ],
)
def test_bad_keys_are_named(dealer, keys, message):
    with pytest.raises(UserError, match=message):
        dealer(f"{keys}\n{LINES}").deal("")


@pytest.mark.parametrize("display", ["summary", "errors"])
def test_se_is_the_standard_error_as_printed(tmp_path, display):
    text = TEMPLATE.replace('"summary"', f'"{display}"').replace('"1"', '"se(x, B)"') + LINES
    (path := tmp_path / "se.toml").write_text(text, encoding="utf-8")
    deal = Dealer(Recipe(load_template(path)), "test")
    for holder in range(10):
        problem = deal.deal(str(holder)).problem
        row = (
            table(problem.stem)[4][1:]
            if display == "errors"
            else rows(problem.stem)["age:planPlus"]
        )
        assert float(problem.parts[0].key[0]) == float(row[1])
        assert deal.rework(problem) == problem
