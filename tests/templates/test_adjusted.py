"""The families on adjusted comparisons against numpy, from the numbers as printed."""

import re
from collections import Counter

import numpy as np
import pytest

from drawn import NUMBER, from_bank, keys, number, numbers, problems, table
from printed import coefficients
from statdrill.authoring.library import load_template
from statdrill.marking.marker import mark_problem

DRAWS = 600
STORIES = load_template("parallel-lines").stories["adjusted"]


def asks(problem):
    return {part.name: " ".join(part.ask.split()) for part in problem.parts}


def asked_at(ask):
    return number(re.search(rf" is ({NUMBER}) ", ask)[1])


def least_squares(x, indicator, y):
    """The intercept, the slope and the indicator's coefficient."""
    return np.linalg.lstsq(np.column_stack([np.ones(len(x)), x, indicator]), y, rcond=None)[0]


def believable(problem, x, y):
    story = STORIES[problem.story]
    assert min(x) >= 0 and max(x) <= story["x_max"]
    assert story["low"] - 1e-9 <= min(y) and max(y) <= story["high"] + 1e-9


def check_fit(problem):
    rows = np.array([[number(cell) for cell in row] for row in table(problem.stem)])
    x, indicator, y = np.tile(rows[:, 0], 2), np.repeat([0, 1], 6), rows[:, 1:].flatten("F")
    first, second = re.search(r"\) \| (\w+) \| (\w+) \|", problem.stem).groups()
    ask, found, b = asks(problem), keys(problem), least_squares(x, indicator, y)
    assert f"The reference level is {first}." in problem.stem
    assert all(re.search(rf"[Ff]or {second}\b", ask[name]) for name in ("difference", "prediction"))
    story = STORIES[problem.story]
    true = (
        f"intercept is the predicted .* for {first} when .* is 0",
        f"slope is the change in predicted {story['y']} for each extra .* of {story['x']}",
        f"coefficient is {second} minus {first} at the same",
        "gap .* does not depend on",
    )
    right = [option for option in problem.parts[-1].options if re.search("|".join(true), option)]
    assert right == [found.pop("meaning")]
    expected = dict(zip(("intercept", "slope", "difference"), b, strict=True))
    expected["prediction"] = b @ [1, asked_at(ask["prediction"]), 1]
    assert found == pytest.approx(expected, abs=1e-9)
    return x, y


def test_fit_from_data():
    for _, problem in problems("fit-from-data", DRAWS):
        x, y = check_fit(problem)
        believable(problem, x, y)
        dots = [p for each in problem.plot.series if each.style == "dots" for p in each.points]
        assert dots[-12:] == list(zip(x, y, strict=True))
        for part in problem.parts:
            assert (part.key[0] * 100).denominator == 1, "every key suits a hand calculator"


def effect(raw, adjusted):
    if raw * adjusted < 0:
        return "reverses"
    return "narrows" if abs(adjusted) < abs(raw) else "widens"


def check_adjustment(problem):
    rows = table(problem.stem)[:8]
    first, second = rows[0][0], rows[-1][0]
    x, y = np.array([[number(cell) for cell in row[1:]] for row in rows]).T
    marked = np.array([row[0] == second for row in rows])
    ask, found = asks(problem), keys(problem)
    assert all(f"{second} minus {first}" in ask[name] for name in ("raw", "due_to_x"))
    assert f"for {second} minus that for {first}" in ask["adjusted"]
    _, slope, adjusted = least_squares(x, marked, y)
    raw = y[marked].mean() - y[~marked].mean()
    expected = {"raw": raw, "adjusted": adjusted}
    expected["due_to_x"] = slope * (x[marked].mean() - x[~marked].mean())
    if "Only its slope is reported" in problem.stem:
        shown = coefficients(problem.stem)
        assert shown == [None, pytest.approx(slope), None]
    else:
        expected["slope"] = slope
        (pooled,) = [m for m in problem.parts[1].mistakes if m.name == "pooled-slope"]
        assert float(pooled.value[0]) == pytest.approx(np.polyfit(x, y, 1)[0])

    other_raw, other_due = numbers(ask["meaning"])
    chosen = effect(other_raw, other_raw - other_due)
    assert found.pop("meaning").startswith(f"It {chosen}")
    at = asked_at(ask["overlap"])
    ranges = {first: x[~marked], second: x[marked]}
    outside = [name for name, own in ranges.items() if not own.min() <= at <= own.max()]
    which = ["Neither", f"{''.join(outside)} only", "Both"][len(outside)]
    assert found.pop("overlap") == which
    assert found == pytest.approx(expected, abs=1e-9)
    return x, y, [effect(raw, adjusted), f"choice {chosen}", len(outside)]


def test_raw_vs_adjusted():
    seen = Counter()
    for _, problem in problems("raw-vs-adjusted", DRAWS):
        x, y, outcomes = check_adjustment(problem)
        believable(problem, x, y)
        seen.update(outcomes)
    effects = ["reverses", "narrows", "widens"]
    assert seen.keys() == {*effects, *(f"choice {each}" for each in effects), 0, 1, 2}
    assert min(seen.values()) > DRAWS / 6


def test_a_wrong_slope_costs_once():
    for _, problem in problems("fit-from-data", 30):
        rows = np.array([[number(cell) for cell in row] for row in table(problem.stem)])
        x, a, b = rows.mean(axis=0)
        slope = keys(problem)["slope"] + 0.37
        at = asked_at(asks(problem)["prediction"])
        typed = [f"{n:.2f}" for n in (slope, b - a, a - slope * x, b + slope * (at - x))]
        verdicts = [mark.verdict for mark in mark_problem(problem, [*typed, ""])]
        assert verdicts == ["incorrect", "correct", "follow-through", "follow-through", "blank"]


def test_a_wrong_raw_difference_costs_once():
    for _, problem in problems("raw-vs-adjusted", 30):
        found = keys(problem)
        raw = found["raw"] + 40.5
        found |= {"raw": raw, "adjusted": raw - found["due_to_x"]}
        marks = mark_problem(problem, [str(found[part.name]) for part in problem.parts])
        assert [mark.credit for mark in marks] == [0] + [1] * (len(marks) - 1)


def test_pinned_data_need_not_be_tidy(tmp_path):
    bank = tmp_path / "bank.toml"
    bank.write_text(
        """
        title = "Untidy data"

        [[problems]]
        template = "fit-from-data"
        [problems.set]
        start = 2
        step = 3
        at = 4
        a = [10.2, 13, 15.9, 14, 21, 19.4]
        b = [9, 7.7, 13.1, 12, 14, 18.6]

        [[problems]]
        template = "raw-vs-adjusted"
        set = { starts = [7, 1], step = 3, at = 8, a = [31, 38.2, 39, 47], b = [25, 26, 35.5, 37] }
        """,
        encoding="utf-8",
    )
    fitted, compared = from_bank(bank)
    assert check_fit(fitted)[1][:3].tolist() == [10.2, 13, 15.9]
    assert check_adjustment(compared)[0].tolist() == [7, 10, 13, 16, 1, 4, 7, 10]
