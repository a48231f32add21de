"""Log links, offsets, transformations and logistic interactions, from the printed numbers.

Each family is also answered by a simulated student who rounds every step to four decimals, by the
route that loses the most, and who must not lose a mark for it.
"""

import re
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from numpy import exp, log
from scipy import optimize, stats
from scipy.special import expit

from drawn import NUMBER, keys, number, numbers, problems
from printed import coefficients
from statdrill.drawing.single import draw
from statdrill.marking.marker import mark_problem


def asks(problem):
    return {part.name: part.ask for part in problem.parts}


def after(words, text):
    return number(re.search(rf"{words} ({NUMBER})", text)[1])


def short(value):
    return round(float(value), 4)


def assert_accepted(problem, answers):
    for part in problem.parts:
        if part.name in answers:
            typed = f"{answers[part.name]:.{part.places}f}"
            assert part.accepts((Fraction(typed),)), (part.name, typed, problem.stem)


def test_log_link_effects():
    for _, problem in problems("log-link-effects", 320):
        ask, (b0, b1, *shifts) = asks(problem), coefficients(problem.stem)
        levels = re.search(r"are (\w+), (\w+) and (\w+)\.", problem.stem).groups()
        shift = dict(zip(levels, [0, *shifts], strict=True))
        a = levels[0]
        h, g = re.search(r"from (\w+) to (\w+)\?", ask["percent_between"]).groups()
        assert f"from {a} to {g}?" in ask["percent"]
        k = after("increases by", ask["percent_steps"])
        start, further = numbers(ask["prediction"])
        mean = {level: exp(b0 + b1 * 3 + shift[level]) for level in levels}
        found = keys(problem)
        change = 100 * (mean[h] - mean[a]) / mean[a]
        assert f"for {h} is" in ask["meaning"]
        way = "higher" if change > 0 else "lower"
        assert found.pop("meaning") == f"It is {abs(change):.1f}% {way} than for {a}."
        x = (log(start) - b0) / b1
        assert x > -0.1, "The known mean needs a negative x."
        assert found == pytest.approx(
            {
                "factor": mean[g] / mean[a],
                "percent": 100 * (mean[g] - mean[a]) / mean[a],
                "percent_between": 100 * (mean[g] - mean[h]) / mean[h],
                "percent_steps": 100 * (exp(b0 + b1 * (3 + k)) - mean[a]) / mean[a],
                "prediction": exp(b0 + b1 * (x + further) + shift[g]),
            }
        )
        steps = short(short(exp(b1)) ** k)
        student = {
            "percent_between": 100 * (round(exp(shift[g]), 3) / round(exp(shift[h]), 3) - 1),
            "percent_steps": 100 * (steps - 1),
            "prediction": start * short(exp(shift[g])) * steps,
        }
        assert_accepted(problem, student)


def test_offset_exposure():
    for _, problem in problems("offset-exposure", 320):
        stem = problem.stem
        # The offset is printed as a last term of the equation.
        b = np.array(coefficients(stem)[:3])
        x, *sizes, x_q, t_q = numbers(stem[re.search(r"For [a-z ]+ P,", stem).start() :])
        t_p = sizes[0] * sizes[1] / 12 if "month" in stem else sizes[0]
        rows = np.array([[1, x, 1], [1, x_q, 0]])
        model = sm.GLM([1, 1], rows[:, :1], family=sm.families.Poisson())
        p, q = model.predict(b, rows, exposure=np.array([t_p, t_q]))
        found = keys(problem)
        assert found.pop("weight") == r"Weights of \(t\), and no offset."
        ask = asks(problem)["variance"]
        times = after("has", ask)
        scale = 1 / times if "divided by" in ask else 1
        ratios = np.divide(stats.poisson(q * times).stats(), stats.poisson(q).stats())
        mean, variance = (described(each) for each in ratios * [scale, scale**2])
        assert found.pop("variance") == f"The mean is {mean}, and the variance is {variance}."
        (rate,) = (part for part in problem.parts if part.name == "rate")
        mistakes = {each.name: float(each.value[0]) for each in rate.mistakes}
        assert mistakes["group-term-omitted"] == pytest.approx(q / t_q, abs=1e-6)
        pooled = (p + q) / (t_p + t_q)
        expected = {"rate": p / t_p, "count": p, "count_ratio": p / q, "pooled_rate": pooled}
        assert found == pytest.approx(expected | ({"exposure": t_p} if "month" in stem else {}))
        rate_p, rate_q = (short(np.prod([short(exp(term)) for term in row * b])) for row in rows)
        student = {
            "rate": rate_p,
            "count": rate_p * t_p,
            "count_ratio": rate_p * t_p / (rate_q * t_q),
            "pooled_rate": (rate_p * t_p + rate_q * t_q) / (t_p + t_q),
        }
        assert_accepted(problem, student)


def described(ratio):
    if np.isclose(ratio, 1):
        return "unchanged"
    return f"multiplied by {ratio:.0f}" if ratio > 1 else f"divided by {1 / ratio:.0f}"


def test_rates_weighted_by_exposure_give_the_fit_with_an_offset():
    rng = np.random.default_rng(0)
    x, t = sm.add_constant(rng.uniform(0, 10, 50)), rng.uniform(10, 200, 50)
    y, poisson = rng.poisson(t * exp(x @ [-2, 0.05])), sm.families.Poisson()
    fit = sm.GLM(y, x, poisson, offset=log(t)).fit().params
    options = {
        "right": {"var_weights": t},
        "logged": {"var_weights": log(t)},
        "neither": {},
        "offset": {"offset": log(t)},
        "both": {"var_weights": t, "offset": log(t)},
    }
    fits = {name: sm.GLM(y / t, x, poisson, **each).fit().params for name, each in options.items()}
    assert [name for name in fits if np.allclose(fits[name], fit)] == ["right"]


def test_transformed_predictors():
    curves = set()
    for shape, problem in problems("transformed-predictors", 320):
        if shape["form"] == "quadratic":
            curves.add(check_quadratic(problem))
        else:
            check_logs(problem, shape["form"] != "log_y", shape["form"] != "log_x")
    assert len(curves) == 4


def check_quadratic(problem):
    ask, found = asks(problem), keys(problem)
    curve = np.polynomial.Polynomial(coefficients(problem.stem))
    (at,), (start, end) = numbers(ask["prediction"]), numbers(ask["change"])
    low, high = numbers(problem.stem.split("runs from")[1])[:2]
    assert low <= start < end <= high
    assert curve(np.linspace(low, high)).min() > 0
    slope = curve.deriv()
    first, last = ("rises" if slope(x) > 0 else "falls" for x in (low, high))
    pattern = f"It {first} all the way" if first == last else f"It {first} to .*, then {last}"
    assert re.match(pattern, found.pop("meaning"))
    expected = {
        "prediction": curve(at),
        "slope_at": slope(at),
        "change": curve(end) - curve(start),
        "turning_point": slope.roots()[0],
    }
    assert found == pytest.approx(expected)
    return first, last


def check_logs(problem, logged_x, logged_y):
    ask, found = asks(problem), keys(problem)
    b0, b1 = coefficients(problem.stem)
    (at,) = numbers(problem.parts[0].ask)
    rise, start = numbers(ask["percent" if logged_y else "change"])
    end = start * (1 + rise / 100) if logged_x else start + rise

    def fit(x):
        return b0 + b1 * (log(x) if logged_x else x)

    cause, way = "Doubling" if logged_x else "Adding one", "raises" if b1 > 0 else "lowers"
    effect = "percentage" if logged_y else "amount"
    assert re.match(f"{cause} .* {way} it by a fixed {effect}", found.pop("meaning"))
    rough = short(b0 + b1 * (short(log(at)) if logged_x else at))
    if logged_y:
        sigma = after("standard deviation", problem.stem)
        y = stats.lognorm(sigma, scale=exp(fit(at)))
        percent = 100 * (exp(fit(end)) / exp(fit(start)) - 1)
        expected = {"geometric_mean": y.median(), "arithmetic_mean": y.mean(), "percent": percent}
        factor = exp(short(b1 * short(log(end / start)))) if logged_x else short(exp(b1)) ** rise
        student = {
            "geometric_mean": exp(rough),
            "arithmetic_mean": exp(short(rough + sigma**2 / 2)),
            "percent": 100 * (short(factor) - 1),
        }
    else:
        slope = (fit(at + 1e-5) - fit(at - 1e-5)) / 2e-5
        expected = {"prediction": fit(at), "slope_at": slope, "change": fit(end) - fit(start)}
        student = {"prediction": rough, "change": b1 * (short(log(end)) - short(log(start)))}
    assert found == pytest.approx(expected)
    assert_accepted(problem, student)


def test_logistic_interaction():
    for _, problem in problems("logistic-interaction", 320):
        check_logistic(problem)


def check_logistic(problem):
    ask, b = asks(problem), coefficients(problem.stem)
    (k,), (at,) = numbers(ask["ratio_b"]), numbers(ask["ratio_levels"])
    start, end = numbers(ask["probability_change"])[:2]
    (cutoff,) = numbers(ask["reaches"])

    def p(level, x):
        return expit(np.dot(b, [1, x, level, x * level]))

    def odds(level, x):
        return p(level, x) / (1 - p(level, x))

    found = keys(problem)
    way = "rises" if odds(1, 4) / odds(0, 4) > odds(1, 3) / odds(0, 3) else "falls"
    assert found.pop("meaning") == f"It {way}, by the same factor every time."
    assert found == pytest.approx(
        {
            "ratio_a": odds(0, 2 + k) / odds(0, 2),
            "ratio_b": odds(1, 2 + k) / odds(1, 2),
            "ratio_levels": odds(1, at) / odds(0, at),
            "probability_change": p(1, end) - p(1, start),
            "reaches": optimize.brentq(lambda x: p(1, x) - cutoff, 0, 15),
        }
    )
    student = {
        "ratio_a": short(exp(b[1])) ** k,
        "ratio_b": short(short(exp(b[1])) * short(exp(b[3]))) ** k,
        "ratio_levels": short(odds(1, at)) / short(odds(0, at)),
        "probability_change": short(p(1, end)) - short(p(1, start)),
        "reaches": (short(log(short(cutoff / (1 - cutoff)))) - b[0] - b[2]) / (b[1] + b[3]),
    }
    assert_accepted(problem, student)


def verdicts(problem, **answers):
    """The verdicts on these answers, each rounded as its part asks."""
    typed = [
        f"{answers[part.name]:.{part.places}f}" if part.name in answers else ""
        for part in problem.parts
    ]
    return [mark.verdict for mark in mark_problem(problem, typed) if mark.typed]


def test_a_wrong_slope_costs_once_in_a_logistic_model():
    pins = {"coefficients": [2.3, -0.29, -0.45, 0.08], "at": 7, "step": 4, "cutoff": 0.7}
    problem = draw("logistic-interaction", seed=1, pins=pins | {"story": "passing"})
    assert verdicts(
        problem,
        ratio_b=exp(-0.29 * 4),
        probability_change=expit(1.85 - 0.29 * 11) - expit(1.85 - 0.29 * 7),
        reaches=(log(0.7 / 0.3) - 1.85) / -0.29,
    ) == ["incorrect", "follow-through", "follow-through"]


def test_a_slip_in_both_rates_costs_once():
    pins = {"coefficients": [-0.79, -0.065, 0.37], "at": 4, "exposure": 20, "other": 55}
    problem = draw("offset-exposure", seed=1, pins=pins | {"story": "turbines"})
    p, q = exp(-0.79 + 0.26 + 0.37), exp(-0.79 + 0.26)
    found = verdicts(problem, rate=p, count=20 * p, pooled_rate=(20 * p + 55 * q) / 75)
    assert found == ["incorrect", "follow-through", "follow-through"]


def test_a_derivative_without_its_factor_of_two_costs_once():
    pins = {"form": "quadratic", "coefficients": [28, 4.5, -0.17], "at": 8, "story": "agents"}
    problem = draw("transformed-predictors", seed=1, pins=pins)
    found = verdicts(problem, slope_at=4.5 - 0.17 * 8, turning_point=4.5 / 0.17)
    assert found == ["incorrect", "follow-through"]


@pytest.mark.parametrize(
    ("template", "names"),
    [
        ("log-link-effects", ["percent_between", "percent_steps", "prediction"]),
        ("offset-exposure", ["rate", "count", "count_ratio"]),
        ("transformed-predictors", ["geometric_mean", "arithmetic_mean", "percent"]),
        ("logistic-interaction", ["ratio_a", "ratio_b", "ratio_levels"]),
    ],
)
def test_no_tolerance_pays_a_slip_of_a_hundredth_on_the_log_scale(template, names):
    for _, problem in problems(template, 120, most_shapes=8):
        for part in (part for part in problem.parts if part.name in names):
            shift = 100 if part.unit == "%" else 0
            for slip in (-0.01, 0.01):
                wrong = (float(part.key[0]) + shift) * exp(slip) - shift
                assert not part.accepts((Fraction(f"{wrong:.{part.places}f}"),)), part.ask


def test_a_dropped_indicator_costs_once_in_a_logistic_interaction():
    pins = {"coefficients": [-2, 0.2, 0.6, 0.1], "at": 3, "step": 2, "cutoff": 0.6}
    ratio = exp(0.1 * 3)
    change = 1 / (1 + exp(2 - 0.3 * 5)) - 1 / (1 + exp(2 - 0.3 * 3))
    answers = {"ratio_levels": f"{ratio:.3f}", "probability_change": f"{change:.3f}"}
    answers["reaches"] = f"{(log(1.5) + 2) / 0.3:.2f}"
    marks = mark_problem(draw("logistic-interaction", pins=pins), answers)
    assert [mark.verdict for mark in marks[2:5]] == ["incorrect", *["follow-through"] * 2]
