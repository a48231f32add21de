"""relevel against statsmodels, from the numbers as printed."""

import re

import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from drawn import keys, numbers, problems
from printed import coefficients


def columns(levels, reference, level, x, separate):
    dummies = np.column_stack([level == each for each in levels if each != reference])
    products = [x[:, None] * dummies] if separate else []
    return np.column_stack([np.ones(len(x)), x, dummies, *products])


MEASURES = {
    "residual standard error": lambda fit, h: fit.scale,
    "variance explained": lambda fit, h: fit.rsquared,
    "overall F test": lambda fit, h: np.log(fit.f_pvalue),
    "t statistic of the intercept": lambda fit, h: fit.tvalues[0],
    "t statistic": lambda fit, h: fit.tvalues[h],
    "p-value": lambda fit, h: np.log(fit.pvalues[h]),
}


def test_relevel_agrees_with_a_refit():
    rng = np.random.default_rng(0)
    for _, problem in problems("relevel", 320, most_shapes=32):
        levels = re.split(", | and ", re.search(r"The levels of .*? are (.*?)\.", problem.stem)[1])
        parts = {part.name: part for part in problem.parts}
        new = re.search(r"refitted .* with (\w+) as the reference", problem.stem)[1]
        other = re.search(r"the (\w+) indicator", parts["other_level"].ask)[1]
        b = coefficients(problem.stem)
        separate = len(b) == 2 * len(levels)
        # Data whose least-squares fit is the printed one.
        level, x = np.repeat(levels, 6), rng.uniform(0, 10, 6 * len(levels))
        before, after = (columns(levels, each, level, x, separate) for each in (levels[0], new))
        y = before @ b + OLS(rng.normal(0, 5, len(x)), before).fit().resid
        first, refit = OLS(y, before).fit(), OLS(y, after).fit()

        c = refit.params
        h = 2 + [each for each in levels if each != new].index(other)
        at = np.array(numbers(parts["prediction"].ask))
        expected = {"intercept": c[0], "slope": c[1], "old_reference": c[2], "other_level": c[h]}
        expected["prediction"] = (columns(levels, new, np.array([other]), at, separate) @ c)[0]
        if separate:
            expected["interaction"] = c[h + len(levels) - 1]
        found = keys(problem)
        meaning = found.pop("meaning")
        assert found == pytest.approx(expected, abs=1e-8)
        for option in parts["meaning"].options:
            measure = next(each for words, each in MEASURES.items() if words in option)
            same = np.isclose(measure(first, 1 + levels.index(other)), measure(refit, h))
            assert (option == meaning) == (same == ("must be the same" in parts["meaning"].ask))
