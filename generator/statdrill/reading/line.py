"""A line as people write it: in the predictor's own name, or as its two coefficients."""

import re
from functools import lru_cache

from statdrill.reading.asked import Asked
from statdrill.reading.spelling import plain
from statdrill.reading.vocabulary import LINKS, stems

_VALUE = r"(?: ?[=:] ?| is | of | )(?:[-+*/.\d() ]+= ?)?([-+]?[\d.]*\d(?:[,/]\d+)?)"
_BOTH = re.compile(r"^\(a, ?b\) ?= ?\((-?[\d.]+), (-?[\d.]+)\)$")
_DEFINES_X = re.compile(r"(?:,? (?:where|with) | \((?:where )?)x (?:is|in|=) [a-z ]+\)?\.?$")
_LINK_WORDS = stems("logit logistic log link")
_LINKED = re.compile(
    r"\b(?:log|ln|logit)[- ]?[(\[{ ]+"
    r"(?:p\u0302? ?/ ?\(1 ?- ?p\u0302?\)|odds|mean|(?:mu|μ|p|y)\u0302?)[)\]} ]*="
)
_INTERCEPT, _SLOPE = r"(?:y-)?intercept(?: \(?a\)?)?|b_?0", r"slope(?: \(?b\)?)?|gradient|b_?1"


def in_x(text: str, variable: tuple[str, ...], asked: Asked) -> str:
    """Plain text with x for the predictor, and `a + b*x` for `a = ..., b = ...`."""
    intercept, slope = _INTERCEPT + "|a" * asked.a_plus_bx, _SLOPE + "|b" * asked.a_plus_bx
    for first, second, line in ((intercept, slope, r"\1 + \2*x"), (slope, intercept, r"\2 + \1*x")):
        pair = rf"\b(?:{first}){_VALUE}[,;]? ?(?:and |with )?(?:the |an? )?(?:{second}){_VALUE}"
        text = re.sub(pair + r"(?=$|[,.;)] |[.)]$)", line, text)
    if asked.a_plus_bx:
        text = _BOTH.sub(r"\1 + \2*x", text)
    # Under a link, only what is on the scale of the link can be a line.
    if asked.stems & _LINK_WORDS:
        text = _LINKED.sub("y =", text)
    text = _DEFINES_X.sub("", text)
    return _predictor(variable).sub("x", text) if variable else text


@lru_cache(maxsize=256)
def _predictor(variable: tuple[str, ...]) -> re.Pattern[str]:
    names = sorted({plain(name) for name in variable} - {""} | {"x"}, key=len, reverse=True)
    spelt = "|".join("[ _.]?".join(map(re.escape, re.split("[ _]", name))) for name in names)
    # One word of the name will do as a factor. Elsewhere it may be part of the response's name.
    short = {word for name in names for word in name.split() if word not in LINKS}
    short |= {word.removesuffix("s") for word in short if len(word) > 2}
    factor = "|".join(map(re.escape, sorted(short)))
    return re.compile(
        rf"(?<![a-z_])(?:{spelt})(?![a-z_])"
        rf"|(?:(?<=[\d*·(])|(?<=[\d*·] ))(?:{factor})(?=$|\)| ?[-+,])"
    )
