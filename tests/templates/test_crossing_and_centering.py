"""crossing-lines and centering against numpy, from the numbers as printed."""

import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from numpy.polynomial import Polynomial

from drawn import NUMBER, keys, number, numbers, problems
from printed import coefficients

DRAWS = 480


def test_crossing_lines():
    places = Counter()
    for _, problem in problems("crossing-lines", DRAWS):
        # Any value will do for a withheld coefficient.
        b0, b1, b2, b3 = (7.0 if b is None else b for b in coefficients(problem.stem))
        first, second = re.search(r"levels .*?(\w+) and (\w+)\.", problem.stem).groups()
        start, end = map(number, re.search(r"runs from (\S+) to (\S+)", problem.stem).groups())
        (at,) = numbers(problem.parts[1].ask)
        gap = Polynomial([b0 + b2, b1 + b3]) - Polynomial([b0, b1])
        (meet,) = gap.roots()

        found = keys(problem)
        meaning = found.pop("meaning")
        assert found.pop("gap_line") == pytest.approx(gap.coef)
        assert found == pytest.approx({"gap": gap(at), "meet": meet}, abs=1e-9)
        assert start < at < end
        assert min(abs(meet - start), abs(meet - end)) > 0.499
        assert meaning.startswith(f"{second if gap(start) > 0 else first} is higher")
        assert ("throughout" in meaning) == (gap(start) * gap(end) > 0)
        places["below" if meet < start else "above" if meet > end else "inside"] += 1
    assert 0.4 < places["inside"] / DRAWS < 0.6
    assert places["below"] > 0.05 * DRAWS


def surface(x, z):
    return np.array([np.ones_like(x), x, z, x * z]).T


def test_centering_agrees_with_a_refit():
    x, z = np.array(list(product((1.0, 4.0, 9.0), (2.0, 3.0, 8.0)))).T
    for _, problem in problems("centering", DRAWS):
        b = coefficients(problem.stem)
        stated = rf"sample mean of (.*?) is ({NUMBER}) .*? that of (.*?) is ({NUMBER}) "
        x_name, x_mean, z_name, z_mean = re.search(stated, problem.stem).groups()
        shifts = {x_name: 0 if "left as it is" in problem.stem else number(x_mean)}
        shifts[z_name] = number(z_mean)
        centred = surface(x - shifts[x_name], z - shifts[z_name])
        c = np.linalg.lstsq(centred, surface(x, z) @ b, rcond=None)[0]
        (z_at,), (x_at,) = (numbers(part.ask) for part in problem.parts[:2])

        found = keys(problem)
        meaning = found.pop("meaning")
        expected = dict(zip(("intercept", "coef_x", "coef_z", "interaction"), c, strict=True))
        expected["slope_x"] = (surface(6, z_at) - surface(5, z_at)) @ b
        expected["slope_z"] = (surface(x_at, 6) - surface(x_at, 5)) @ b
        assert found == pytest.approx(expected, abs=1e-8)
        # No key needs rounding, so neither does any step on the way to it.
        assert all(round(value, 2) == value for value in found.values())

        ask = problem.parts[-1].ask
        other = z_name if f"of {x_name} by itself" in " ".join(ask.split()) else x_name
        where = "at its sample mean" if shifts[other] and "first" not in ask else "exactly 0 "
        assert meaning.startswith(f"Its slope when {other} is {where}")
