"""Keys from the printed table. Linear models are refitted to data with those sums of squares."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
from scipy import stats

from drawn import keys, number, problems, table
from statdrill.marking.marker import mark_problem


def designs(n, levels, interaction):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=n), "w": rng.normal(size=n)})
    data["g"] = np.arange(n) % levels
    larger = "x + w + C(g)" + " + x:C(g)" * interaction
    return np.asarray(patsy.dmatrix("x + w", data)), np.asarray(patsy.dmatrix(larger, data))


def linear_fits(small, large, rss):
    """Least-squares fits to a response made to leave these two residual sums of squares."""
    noise = sm.OLS(np.random.default_rng(1).normal(size=len(large)), large).fit().resid
    signal = sm.OLS(large[:, 1:].sum(axis=1), small).fit().resid
    y = noise * (rss[1] / (noise @ noise)) ** 0.5
    y += signal * ((rss[0] - rss[1]) / (signal @ signal)) ** 0.5
    return sm.OLS(y, small).fit(), sm.OLS(y, large).fit()


def test_keys_follow_from_the_printed_numbers():
    rankings = Counter()
    for shape, problem in problems("model-comparison", 300):
        stem, found = problem.stem, keys(problem)
        n = int(re.search(r"the same (\d+)", stem)[1])
        small, large = designs(n, int(re.search(r"(\d) levels", stem)[1]), "interaction" in stem)
        sizes = np.array([small.shape[1], np.linalg.matrix_rank(large)])
        extra = sizes[1] - sizes[0]
        cells = np.array([[number(cell) for cell in row[1:]] for row in table(stem)]).T
        loglik = cells[:, -1] if "Log-likelihood" in stem else -cells[:, 0] / 2
        if shape["link"] == "identity":
            fits = linear_fits(small, large, cells[:, 0])
            assert loglik == pytest.approx([fit.llf for fit in fits], abs=0.00501)
            statistic = fits[1].compare_f_test(fits[0])[0]
            law, k = stats.f(extra, fits[1].df_resid), sizes + 1
        else:
            statistic, law, k = 2 * (loglik[1] - loglik[0]), stats.chi2(extra), sizes
            if "Residual deviance" in stem:
                assert cells[0, 0] - cells[1, 0] == pytest.approx(statistic)
            if shape["link"] == "logit":
                assert -n * np.log(2) < loglik[0] < loglik[1] < 0  # no worse than a coin
        aic = sm.tools.eval_measures.aic(loglik, n, k)
        bic = sm.tools.eval_measures.bic(loglik, n, k)

        ask = next(part.ask for part in problem.parts if part.name == "verdict")
        critical = float(re.search(r"is ([\d.]+)\. What", ask)[1])
        assert critical == pytest.approx(law.isf(0.05), abs=0.00501)
        assert ("at least one" if law.sf(statistic) < 0.05 else "too little") in found.pop(
            "verdict"
        )
        best = f"AIC prefers Model {aic.argmin() + 1}, and BIC prefers Model {bic.argmin() + 1}."
        assert found.pop("preferred") == best
        assert found == pytest.approx(
            {
                "extra": extra,
                "residual_df": n - sizes[1],
                "statistic": statistic,
                "aic": aic[1],
                "bic": bic[1],
            }
        )
        rankings[best] += 1
    assert len(rankings) == 3
    assert min(rankings.values()) > 70


def test_a_miscounted_factor_costs_once():
    for shape, problem in problems("model-comparison", 60):
        n, found = int(problem.values["n"]), keys(problem)
        extra, df = found["extra"] + 1, found["residual_df"] - 1
        statistic = found["statistic"]
        if shape["link"] == "identity":
            statistic *= (extra - 1) / extra * df / (df + 1)
        aic, bic = found["aic"] + 2, found["bic"] + np.log(n)
        typed = [
            f"{extra:.0f}",
            f"{df:.0f}",
            f"{statistic:.2f}",
            "",
            f"{aic:.2f}",
            f"{bic:.1f}",
            "",
        ]
        verdicts = [mark.verdict for mark in mark_problem(problem, typed)]
        assert verdicts[:2] == ["incorrect", "follow-through"]
        assert "incorrect" not in verdicts[1:]


def test_a_parameter_left_out_of_both_criteria_costs_once():
    for _, problem in problems("model-comparison", 60):
        found = keys(problem)
        aic, bic = found["aic"] - 2, found["bic"] - np.log(int(problem.values["n"]))
        marks = mark_problem(problem, ["", "", "", "", f"{aic:.2f}", f"{bic:.1f}", ""])
        assert [mark.verdict for mark in marks[4:6]] == ["incorrect", "follow-through"]


def test_criteria_with_no_penalty_earn_nothing():
    for _, problem in problems("model-comparison", 60):
        fit = f"{keys(problem)['aic'] - 2 * float(problem.values['k']):.2f}"
        marks = mark_problem(problem, ["", "", "", "", fit, fit, ""])
        assert [mark.verdict for mark in marks[4:6]] == ["incorrect", "incorrect"]
