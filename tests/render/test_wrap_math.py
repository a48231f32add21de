"""Wrapping math changes none of its symbols, and none of their order."""

import re

import pytest

from drawn import problems
from statdrill.authoring.library import shipped
from statdrill.errors import UserError
from statdrill.render import phrases
from statdrill.render.markup import CODE_OR_MATH, mathml, tidy_math
from statdrill.render.wrap_math import wrapped


def symbols(page):
    return "".join(re.sub(r"<[^>]*>| divided by |√", "", page).split())


def same(latex):
    return {symbols(wrapped(latex, display)) for display in (0, 1)} == {symbols(mathml(latex))}


@pytest.mark.parametrize("template", shipped("templates"))
def test_every_family(template):
    for _, problem in problems(template, 4, most_shapes=2):
        for _, text in phrases.texts(problem):
            for found in CODE_OR_MATH.finditer(text):
                assert not found.lastindex or same(tidy_math(found[found.lastindex]))


@pytest.mark.parametrize(
    "latex",
    [
        r"\sqrt[3]{27} + \overset{12}{15} + x^{1 + 2}_{3 + 4}",
        r"\frac 12 + \frac{a}34 + x^ 25 + \mathbf{ 12.5} + \text{Year 2}",
        r"987000 + b_{987001} + 1{,}200.50 + 12345678901234567890",
        r"\begin{aligned} a &= 1.5 \\ b &= 2.5 \end{aligned}",
        r"\begin{matrix}\end{matrix} + {} + \hspace{1.5em} + \hspace{-2em} \text{} + \sqrt{}",
        r"\text{a <b> that is long enough to be taken out of the math and wrapped}",
    ],
)
def test_numbers_that_latex_moves_or_splits(latex):
    assert same(latex) and "<b>" not in wrapped(latex, True)


def test_a_space_keeps_its_size():
    assert 'width="1.5em"' in wrapped(r"a + b + c + d + e \hspace{1.5em} f + g", False)


def test_broken_math_is_quoted_with_its_own_numbers():
    with pytest.raises(UserError, match=r"\\frac\{12\.5"):
        wrapped(r"\frac{12.5", False)
