"""What R's `summary()` prints for an `lm` or a `glm`, less the lines that need real responses.

A withheld number is a `?`, and the rest are laid out as R would if that one were missing.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from statdrill.algebra.expression import Expr, Node, names, substitute
from statdrill.algebra.numbers import Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.display import r_numbers
from statdrill.display.short_names import level_name, short_names
from statdrill.display.style import Digits, Style
from statdrill.display.words import Words, listing
from statdrill.model.design import Column, Contrast
from statdrill.model.fit import Fit

_USUAL_DIGITS, _MOST_DIGITS = 4, 15
_CALL_WIDTH = 60
_FAMILIES = {"binomial": "binomial", "poisson": "poisson", "gamma": 'Gamma(link = "log")'}


class RSummary(Style):
    prints_errors = True

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        model, story = words.model, words.story
        variables = [*words.variables, *model.factors, *names(model.response)]
        self.codes = short_names(variables, story, model.link)
        # A logistic model's response is named by its event, and the student never meets a "y".
        unnamed = "y" if model.link == "logit" else ""
        glossary = [
            f"`{code}` is {words.word(name)}"
            for name, code in self.codes.items()
            if name in story and words.word(name) not in (code, unnamed)
        ]
        self._lead = f"In this output from R, {listing(glossary)}." if glossary else "R prints:"
        self._constants = [name for name in model.covariates if name not in words.variables]
        self._named: dict[tuple[Q, ...], tuple[str, list[str]]] = {}

    def text(self, fit: Fit, values: Mapping[str, Q]) -> str:
        key = tuple([values[name] for name in self._constants])
        if key not in self._named:
            codes: dict[str, Expr] = {**self.codes, **dict(zip(self._constants, key, strict=True))}
            model = self.words.model
            sides = [_code(parse(side), codes) for side in model.spec.formula.split("~", 1)]
            self._named[key] = " ~ ".join(sides), [self._label(c, codes) for c in model.columns]
        digits, _ = self._setting(fit.estimates, fit.errors)
        output = summary(*self._named[key], fit, digits)
        return f"{self.words.introduction(values)} {self._lead}\n\n```\n{output}\n```\n\n"

    def digits(self, estimates: Sequence[Q | None], errors: Sequence[float]) -> Digits:
        return self._setting(estimates, errors)[1]

    def _setting(
        self, estimates: Sequence[Q | None], errors: Sequence[float]
    ) -> tuple[int, Digits]:
        """R's option `digits` and what it gives: raised only if an estimate must print in full."""
        for digits in range(_USUAL_DIGITS, _MOST_DIGITS + 1):
            cells = _coefficient_cells(estimates, errors, digits)
            shown = Digits(
                [b and b.strip() for b in cells.estimates], [*map(str.strip, cells.errors)]
            )
            pairs = zip(estimates, shown.estimates, strict=True)
            if not any(b and text and Q(text) != b and self.in_full(b) for b, text in pairs):
                break
        return digits, shown

    def _label(self, column: Column, codes: Mapping[str, Expr]) -> str:
        pieces = []
        for piece in column.pieces:
            if isinstance(piece, Contrast):
                pieces.append(self.codes[piece.factor] + level_name(piece.label, self.words.story))
            elif isinstance(piece, Node) and piece.op not in ("log", "sqrt", "exp"):
                pieces.append(f"I({_code(piece, codes)})")
            else:
                pieces.append(_code(piece, codes))
        return ":".join(pieces) or "(Intercept)"


def summary(formula: str, labels: Sequence[str], fit: Fit, digits: int = _USUAL_DIGITS) -> str:
    """The text of `print(summary(fit), digits)`."""
    call = f"lm(formula = {formula})"
    if family := _FAMILIES.get(fit.distribution):
        call = f"glm(formula = {formula}, family = {family})"
    lines = ["Call:", *_broken(call), "", "Coefficients:", *_table(labels, fit, digits), ""]
    return "\n".join([*lines, *_footer(fit, digits)])


def _broken(call: str) -> Iterator[str]:
    """A line ends at the first operator or comma after it has grown too long."""
    line = ""
    for piece in re.split(r"(?<= [-+*~] )|(?<=, )", call):
        if len(line.lstrip().encode()) > _CALL_WIDTH:
            yield line
            line = "    "
        line += piece
    yield line


def _coefficient_cells(
    estimates: Sequence[Q | None], errors: Sequence[float], digits: int
) -> Digits:
    numbers = (*errors, *[float(each) for each in estimates if each is not None])
    cells = r_numbers.coefficients(numbers, digits)
    rest = iter(cells[len(errors) :])
    return Digits([None if b is None else next(rest) for b in estimates], cells[: len(errors)])


def _table(labels: Sequence[str], fit: Fit, digits: int) -> list[str]:
    cells, tests = _coefficient_cells(fit.estimates, fit.errors, digits), fit.tests()
    shown = [test for test in tests if test]
    statistics = iter(r_numbers.statistics([test.statistic for test in shown], digits))
    p_values = iter(r_numbers.p_values([test.p for test in shown], digits))
    columns = [
        ["", *labels],
        ["Estimate", *[each or "?" for each in cells.estimates]],
        ["Std. Error", *cells.errors],
        [f"{fit.statistic} value", *[next(statistics) if test else "?" for test in tests]],
        [f"Pr(>|{fit.statistic}|)", *[next(p_values) if test else "?" for test in tests]],
        ["", *[r_numbers.stars(test.p) if test else "" for test in tests]],
    ]
    widths = [max(map(len, column)) for column in columns]
    starred = widths[-1] > 0
    layout = ("%-{}s %{}s %{}s %{}s %{}s" + " " * starred + "%-{}s").format(*widths)
    rows = [layout % row for row in zip(*columns, strict=True)]
    return [*rows, "---", r_numbers.STAR_LEGEND] if starred else rows


def _footer(fit: Fit, digits: int) -> Iterator[str]:
    if fit.distribution == "gaussian":
        (sigma,) = r_numbers.together([float(f"{fit.dispersion**0.5:.{digits}g}")], 7)
        yield f"Residual standard error: {sigma} on {fit.residual.df} degrees of freedom"
        return
    family = _FAMILIES[fit.distribution].partition("(")[0]
    (dispersion,) = r_numbers.together([fit.dispersion], 7)
    yield f"(Dispersion parameter for {family} family taken to be {dispersion})"
    yield ""
    deviances = r_numbers.together([fit.null.value, fit.residual.value], digits + 1)
    width = len(str(fit.null.df))
    for name, each, text in zip(
        ("Null", "Residual"), (fit.null, fit.residual), deviances, strict=True
    ):
        yield f"{name:>8} deviance: {text}  on {each.df:{width}}  degrees of freedom"


def _code(expr: Expr, codes: Mapping[str, Expr]) -> str:
    return re.sub(r" ([:^/]) ", r"\1", unparse(substitute(expr, codes))).replace("- -", "+ ")
