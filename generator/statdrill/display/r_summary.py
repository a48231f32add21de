"""A model as R's `summary()` prints it: `display = "summary"`.

Nothing more is needed. The standard errors and tests are those of a real design (see `study`):
every observed cell, with each covariate spread evenly over its range, and enough observations that
most terms are significant. A model with `data` uses those rows, and a `refit` shares the main
model's study. A `withheld` estimate is printed as `?`, and so are its statistic and p-value.

Story words, all optional, for a response `y`, a covariate `x`, a factor `group` and a level `B`:

    y_code, x_code, group_code, B_code   R's names for them; otherwise cut from the story's words
    x_min, x_max    the covariate's range (a draw or a `let` of that name will do too). Without
                    them it is the span of the grid `x_values`, or else 0 to 10. A logged
                    covariate with only `x_max` starts at a tenth of it.
    y_family        "gamma" for a log link on an amount; otherwise a log link means Poisson

Keys of the table `[model.summary]`, all optional:

    ranges = { x = ["low", "high"] }     expressions for a covariate's range
    rows = "n"                           the number of observations
    sigma = "s"                          the residual standard error, or a gamma response's CV
    family = "gamma"                     as `y_family`, for every story
    untested = ["b1"]                    print `?` for these coefficients' statistics and p-values

The query `se(x)` is a standard error as printed. `display = "errors"` shows the same estimates and
standard errors in a plain table.
"""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence

from statdrill.algebra.distributions import normal_tail, t_tail
from statdrill.algebra.expression import Expr, Node, names, substitute
from statdrill.algebra.numbers import Q, fixed, places_of
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring.template import Story
from statdrill.drawing.family import Family
from statdrill.errors import UserError, suggest
from statdrill.model.design import Column, Contrast
from statdrill.model.study import Fit, Study

WIDTH = 66
_FAMILIES = {"binomial": "binomial", "poisson": "poisson", "gamma": 'Gamma(link = "log")'}
_ARTICLES = {"a", "an", "the"}
_FILLERS = {"type", "status", "level", "group", "class", "category", "number", "of"}
_PREPOSITION = re.compile("after|at|before|by|for|from|in|off?|on|per|since|to|until|with(out)?")


class Summary:
    def __init__(self, family: Family, prefix: str, story: Story) -> None:
        self.story, self.study = story, Study(family, prefix, story)
        self.model = model = self.study.model
        known = [column.name for column in model.columns]
        for name in model.spec.summary.untested:
            if name not in known:
                raise UserError(f"summary.untested: unknown '{name}'. {suggest(name, known)}")
        variables = [name for name in model.covariates if name in family.variables]
        self.codes = self._codes([*variables, *model.factors, *names(model.response)])
        """R's name for each variable."""
        self.constants = [name for name in model.covariates if name not in variables]
        self.statistic = "t" if self.study.family in ("gaussian", "gamma") else "z"
        self._labels: dict[tuple[Q, ...], tuple[str, list[str]]] = {}

    def text(self, values: Mapping[str, Q]) -> str:
        key = tuple([values[name] for name in self.constants])
        if key not in self._labels:
            words: dict[str, Expr] = {**self.codes, **dict(zip(self.constants, key, strict=True))}
            labels = [self._label(column, words) for column in self.model.columns]
            self._labels[key] = self._call(words), labels
        call, labels = self._labels[key]
        fit = self.study.fit(values)
        table = self._table(labels, fit)
        return f"```\nCall:\n{call}\n\nCoefficients:\n{table}\n\n{self._residual(fit)}\n```"

    def _table(self, labels: Sequence[str], fit: Fit) -> str:
        spec, letter = self.model.spec, self.statistic
        errors = fit.printed_errors()
        shown = len(errors[0].partition(".")[2])
        exact = max([shown, *[4 if (n := places_of(b)) is None else n for b in fit.estimates]])
        estimates, statistics, tails = ["Estimate"], [f"{letter} value"], []
        for column, b, error in zip(self.model.columns, fit.estimates, fit.errors, strict=True):
            withheld = column.name in spec.withheld
            estimates.append("?" if withheld else fixed(b, exact))
            if withheld or column.name in spec.summary.untested:
                statistics.append("?")
                tails.append(math.nan)
                continue
            t = float(b) / error
            statistics.append(f"{t:z.3f}")
            tails.append(2 * (t_tail(abs(t), fit.df) if letter == "t" else normal_tail(abs(t))))
        errors.insert(0, "Std. Error")
        columns = [["", *labels], estimates, errors, statistics, [f"Pr(>|{letter}|)", *_p(tails)]]
        layout = "%-" + " %".join([f"{max(map(len, cells))}s" for cells in columns])
        return "\n".join([layout % row for row in zip(*columns, strict=True)])

    def _residual(self, fit: Fit) -> str:
        df = f"on {fit.df} degrees of freedom"
        if self.study.family == "gaussian":
            digits = max(0, 3 - math.floor(math.log10(fit.sigma)))
            return f"Residual standard error: {fit.sigma:.{digits}f} {df}"
        line = f"Residual deviance: {self.study.deviance(fit):.2f} {df}"
        if self.study.family == "gamma":
            return f"(Dispersion parameter for Gamma family taken to be {fit.sigma**2:.4g})\n{line}"
        return line

    def _call(self, words: Mapping[str, Expr]) -> str:
        sides = [_r(parse(side), words) for side in self.model.spec.formula.split("~", 1)]
        call = f"lm(formula = {' ~ '.join(sides)})"
        if family := _FAMILIES.get(self.study.family):
            call = f"g{call[:-1]}, " + f"family = {family})".replace(" ", "\0")
        lines = textwrap.wrap(call, WIDTH, subsequent_indent="    ", break_long_words=False)
        return "\n".join(lines).replace("\0", " ")

    def _label(self, column: Column, words: Mapping[str, Expr]) -> str:
        pieces = []
        for piece in column.pieces:
            if isinstance(piece, Contrast):
                pieces.append(self.codes[piece.factor] + self._level(piece.label))
            elif isinstance(piece, Node) and piece.op not in ("log", "sqrt", "exp"):
                pieces.append(f"I({_r(piece, words)})")
            else:
                pieces.append(_r(piece, words))
        return ":".join(pieces) or "(Intercept)"

    def _level(self, level: str) -> str:
        words = _words(self.story.get(f"{level}_code", self.story.get(level, level)))
        return "".join(word[0].upper() + word[1:] for word in words) or level

    def _codes(self, variables: Sequence[str]) -> dict[str, str]:
        """The shortest names that tell the variables apart."""
        options = {}
        for name in variables:
            unnamed = "event" if name == "y" and self.model.link == "logit" else name
            words = _words(str(self.story.get(name, unnamed)).lower()) or [name]
            given = "_".join(_words(self.story.get(f"{name}_code", "")))
            options[name] = [given or _head(words), given or "_".join(words), name]
        codes: dict[str, str] = {}
        for name, own in options.items():
            others = {each[0] for other, each in options.items() if other != name}
            taken = others | set(codes.values())
            codes[name] = next((c for c in own if c not in taken and c[0].isalpha()), name)
        return codes


def _words(text: object) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"['’]s\b", "", str(text)))
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def spellings(name: str, story: Story) -> tuple[str, ...]:
    """What a student may call a predictor: its letter, its words in the story, and R's name."""
    printed = str(story.get(name, name))
    code = "_".join(_words(story.get(f"{name}_code", "")))
    return name, printed, code or _head(_words(printed.lower()) or [name])


def _head(words: list[str]) -> str:
    """A phrase's noun: "age" for "vehicle age", "time" for "time in therapy"."""
    while len(words) > 1 and words[0] in _FILLERS:
        words = words[1:]
    end = next((i for i, w in enumerate(words) if i and _PREPOSITION.fullmatch(w)), len(words))
    nouns = [word for word in words[:end] if word not in _FILLERS] or words
    return nouns[-1] if len(nouns[-1]) > 1 else "_".join(words)


def _r(expr: Expr, words: Mapping[str, Expr]) -> str:
    return re.sub(r" ([:^/]) ", r"\1", unparse(substitute(expr, words))).replace("- -", "+ ")


def _p(tails: Sequence[float]) -> list[str]:
    """P-values as R lines them up. NaN stands for one that is not shown."""
    digits = 2 - math.floor(math.log10(min([p for p in tails if p >= 1e-4], default=1)))
    return [
        "?"
        if math.isnan(p)
        else "<2e-16"
        if p < 2e-16
        else (f"{p:.2e}" if p < 1e-4 else f"{p:.{digits}f}")
        for p in tails
    ]
