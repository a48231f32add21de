"""A key follows from the coefficients as they are printed, wherever they came from."""

import re

import numpy as np
import pytest

from helpers import refusal, write
from statdrill import draw

X, Y = [108, 160, 225, 258, 360, 472, 79], [22.8, 21, 18.1, 21.4, 14.3, 10.4, 32.4]
DATA = f"data = [{', '.join(f'{{ x = {x}, y = {y} }}' for x, y in zip(X, Y, strict=True))}]"
SOURCES = {
    "data": ("", DATA),
    "given": ("", 'given = ["mean(x=0) == 100 / 3", "mean(x=700) == 3"]'),
    "refit": ("other", DATA + '\n[models.other]\nformula = "y ~ x"\nrefit = true'),
}


def template(tmp_path, source, stem, display="equation"):
    model, lines = SOURCES[source]
    text = f"""
title = "Fit"
stem = "{stem}"
shape = {{ told = ["no"] }}
draw = {{ w = 9000 }}
[parts.p]
ask = "Predict at {{{{ w }}}}."
answer = "{model + "." if model else ""}mean(x=w)"
[model]
formula = "y ~ x"
{lines}
display = "{display}"
"""
    return write(tmp_path / "t.toml", text)


@pytest.mark.parametrize("display", ["equation", "prose", "table", "errors", "summary"])
@pytest.mark.parametrize("source", SOURCES)
def test_the_key_uses_the_printed_digits(tmp_path, source, display):
    stem = "{{ other_model }}" if source == "refit" else "{{ model }}"
    problem = draw(template(tmp_path, source, stem, display), seed=1)
    text = problem.stem.replace("−", "-").replace("- ", "-")
    intercept = float(re.search(r"\b3\d\.\d+", text)[0])
    slope = float(re.search(r"-0\.0\d+", text)[0])
    assert float(problem.parts[0].key[0]) == pytest.approx(intercept + 9000 * slope, abs=1e-9)
    exact = (-91 / 2100, 100 / 3) if source == "given" else np.polyfit(X, Y, 1)
    assert (slope, intercept) == pytest.approx(tuple(exact), rel=2e-4)
    assert "frac" not in problem.parts[0].solution


@pytest.mark.parametrize("stem", ["Fit it.", "{% if told != 'no' %}{{ model }}{% endif %}"])
def test_a_fit_that_is_not_printed_stays_exact(tmp_path, stem):
    key = draw(template(tmp_path, "data", stem), seed=1).parts[0].key[0]
    assert float(key) == pytest.approx(np.polyval(np.polyfit(X, Y, 1), 9000), abs=1e-8)


@pytest.mark.parametrize("display", ["equation", "prose", "table", "summary"])
def test_every_digit_of_a_pin_is_printed(display):
    pins = {"coefficients": "20.123456789,1.987654321,3,0.5", "display": display}
    stem = draw("simple-slopes", seed=1, pins=pins).stem
    assert "20.123456789" in stem
    assert "1.987654321" in stem


@pytest.mark.parametrize("link", ["log", "logit"])
def test_rows_are_not_fitted_under_a_link(tmp_path, link):
    path = template(tmp_path, "data", "{{ model }}")
    message = refusal("show", write(path, path.read_text() + f'link = "{link}"'))
    assert f"wrong for a {link} link" in message
