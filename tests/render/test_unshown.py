"""Nothing that an author writes vanishes without a word."""

import re

import msgspec
import pytest

import statdrill
from statdrill.errors import UserError
from statdrill.render import html, markdown
from statdrill.render.pdf.from_markdown import markup


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("See ![the plot](plot.png).", "the image 'plot.png'"),
        ("![](plot.png)", "the image 'plot.png'"),
        ("![a][p]\n\n[p]: plot.png", "the image 'plot.png'"),
        ("| a |\n|--|\n| ![b](c.png) |", "the image 'c.png'"),
        ('<img src="plot.png">', "HTML such as '<img"),
        ("x<sub>1</sub>", "HTML such as '</sub>'"),
        ("Ask. <!-- the key is 4 -->", "HTML such as '<!--'"),
        ("Mass.[^1]\n\n[^1]: Kilograms", "the footnote [^1]"),
        ("Mass.\n\n[unit]: kilograms", "'unit kilograms' would not be shown"),
        ("| a | b |\n|--|--|\n| 1 | 2 | 37 |", "'37' would not be shown"),
        ("| a |\n|--|\n| 1 | \\(x\\) |", "more cells than its header"),
    ],
)
def test_what_cannot_be_shown_is_refused_but_a_stored_problem_still_opens(text, named):
    problem = msgspec.structs.replace(statdrill.draw("additivity", seed="a"), stem=text)
    with pytest.raises(UserError, match=f"stem.*{re.escape(named)}"):
        html.check(problem)
    assert problem.title in html.page(problem) and problem.title in markdown.problem(problem)


@pytest.mark.parametrize(
    "text",
    [
        "If a<b and c>d, or p <0.05, x[1] is in [0, 1]! [Really.]",
        "Type `![a](b)` or `<b>x</b>`, or \\![this].",
        "```r\nx[1]: <br>\n```\n\n~~~text\nplain\n~~~",
        "1. one\n2. two\n   1. inner\n\n> 3) quoted\n\n- a_b and *c*d &amp; &#916;",
        "| Term | `Pr(>\\|t\\|)` |\n|--|--|\n| \\(|x|\\) |",
        "From <https://example.org/a> or [the notes][n].\n\n[n]: https://example.org/n",
    ],
)
def test_ordinary_markdown_passes(text):
    assert html.check_text(text) is None


@pytest.mark.parametrize("written", [html.text, html.with_latex, markdown.text, markup])
def test_a_link_shows_its_address_in_every_format(written):
    text = "Read [the notes](https://example.org/n)."
    html.check_text(text)
    assert "https://example.org/n" in written(text) and "href" not in written(text)
