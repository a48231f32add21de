"""Math reads properly where nothing typesets it."""

import pytest

from statdrill.export.lms_html import untypeset


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        (r"\(\log p\)", "log p"),
        (r"\(e^\eta / (1 + e^\eta)\)", "e<sup>η</sup>/(1 + e<sup>η</sup>)"),
        (r"\(\frac{p}{1 - p}\)", "p/(1 − p)"),
        (r"\(\log(c / (1 - c))\)", "log(c/(1 − c))"),
        (r"\(b_1 < -2\)", "b<sub>1</sub> &lt; −2"),
        (r"\[ s / \sqrt{n - 1} \]", "s/√(n − 1)"),
        (r"\(\hat y - \bar x\)", "y\u0302 − x\u0304"),
        (r"\(\text{R\&D}\)", "R&amp;D"),
        (r"`\(x\)` costs $$", r"<code>\(x\)</code> costs $$"),
    ],
)
def test_math_is_written_without_latex(markdown, html):
    assert untypeset(markdown) == html
