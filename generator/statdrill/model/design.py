"""A regression model's design: from an R formula to its columns, in the order that R prints."""

import re
from collections.abc import Collection, Mapping
from functools import reduce
from itertools import product
from keyword import iskeyword
from math import prod
from typing import NamedTuple

from statdrill.algebra.expression import Expr, Node, names, node, substitute, walk
from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.algebra.syntax import parse, unparse, word
from statdrill.authoring.template import Link, ModelSpec
from statdrill.errors import UserError, suggest
from statdrill.model import codings

MAX_COLUMNS = 40
MAX_CELLS = 64
ROLES = ("intercept", "trend", "product", "shift", "joint", "tilt")
"""The sorts of column: constant, x, x:z, a level, two levels together, and x with a level."""
Term = tuple[Expr, ...]


class Contrast(NamedTuple):
    """One column of a factor's coding."""

    factor: str
    label: str
    """The level that an indicator marks; under other codings, the column's number."""
    codes: dict[str, Q]
    coded: bool = False
    """Whether it is anything but an indicator."""


class Column(NamedTuple):
    name: str
    """The coefficient's name: b0, b1, ..."""
    term: str
    pieces: tuple[Contrast | Expr, ...]
    """The column is their product. The intercept has none."""

    @property
    def labels(self) -> list[str]:
        """The pieces as `coef()` names them."""
        return [p.label if isinstance(p, Contrast) else unparse(p) for p in self.pieces]


class Model:
    """A formula with its levels, codings and link. It holds no coefficients."""

    def __init__(
        self, spec: ModelSpec, main: "Model | None" = None, numbers: Collection[str] = ()
    ) -> None:
        """A further model takes its levels, link and unobserved cells from `main`.

        `numbers` are the names that have a value in each draw, such as a mean to centre at.
        """
        self.spec = spec
        self.levels: dict[str, list[str]] = spec.levels or (main.levels if main else {})
        self.link: Link = spec.link or (main.link if main else "identity")
        if spec.data and self.link != "identity":
            raise UserError(
                f"data: rows are fitted by least squares, which is wrong for a {self.link} link. "
                "Fit the model in your own program, and put its estimates under [coefficients]."
            )
        self.factor_of = {level: f for f, levels in self.levels.items() for level in levels}
        if len(self.factor_of) != sum(map(len, self.levels.values())):
            raise UserError("levels: two levels have one name. Call them A1, A2, B1, B2.")
        missing = spec.missing if spec.missing is not None else main.missing if main else []
        self.missing: list[list[str]] = missing
        for factor in (*spec.coding, *spec.reference):
            if factor not in self.levels:
                raise UserError(f"'{factor}' is not a factor. {suggest(factor, self.levels)}")
        for level in (*spec.reference.values(), *(each for cell in missing for each in cell)):
            if level not in self.factor_of:
                raise UserError(f"'{level}' is not a level. {suggest(level, self.factor_of)}")
        for factor, level in spec.reference.items():
            if self.factor_of[level] != factor:
                raise UserError(f"reference: '{level}' is no level of {factor}. Name one.")
            if spec.coding.get(factor, "dummy") not in codings.WITH_REFERENCE:
                raise UserError(
                    f"reference: the coding of {factor} has no reference level. "
                    "Put its levels in the order wanted instead."
                )
        if reduce(lambda n, levels: n * len(levels), self.levels.values(), 1) > MAX_CELLS:
            raise UserError(f"levels: there are over {MAX_CELLS} cells. Use fewer levels.")
        self.reference = {f: spec.reference.get(f, each[0]) for f, each in self.levels.items()}
        response, tilde, predictors = spec.formula.partition("~")
        if not tilde:
            raise UserError('formula: write it as in R, such as "y ~ x * group".')
        self.response = parse(response)
        self.offset = _offset(parse(predictors))
        self.columns = self.design(parse(predictors))
        pieces = [piece for column in self.columns for piece in column.pieces]
        numeric = [piece for piece in pieces if not isinstance(piece, Contrast)]
        self.covariates = list(dict.fromkeys(n for e in [*numeric, self.offset] for n in names(e)))
        self.variables = [name for name in self.covariates if name not in numbers]
        """The covariates that a query may give values to. The rest are drawn, such as a centre."""
        self.logged = isinstance(self.response, Node)
        """Whether the response is log(y)."""
        self.factors = list(dict.fromkeys(p.factor for p in pieces if isinstance(p, Contrast)))

    @property
    def drawn(self) -> bool:
        """Whether the coefficients are drawn, rather than solved for."""
        return not (self.spec.given or self.spec.data or self.spec.refit)

    def level_named(self, arg: Expr) -> Expr:
        """The level that a query's argument names: B, group=B, 2020 or 'low dose'. Else `arg`."""
        match arg:
            case Node("=", (str(factor), value)) if factor in self.levels:
                level = self.level_named(value)
                return level if level in self.levels[factor] else arg
            case str() | Node():
                return arg
        found = [k for k in self.factor_of if k == unparse(arg)]
        return next(iter(found or [k for k in self.factor_of if word(k) == arg]), arg)

    def centres(self) -> dict[str, Expr]:
        """What is subtracted from each covariate that enters as I(x - m)."""
        pieces = [p for column in self.columns for p in column.pieces if isinstance(p, Node)]
        return {
            str(p.args[0]): p.args[1] for p in pieces if p.op == "-" and p.args[0] in self.variables
        }

    def variables_in(self, column: Column) -> list[str]:
        found = [n for p in column.pieces if not isinstance(p, Contrast) for n in names(p)]
        return [name for name in self.variables if name in found]

    def role(self, column: Column) -> str:
        """One of `ROLES`."""
        levels = sum(isinstance(piece, Contrast) for piece in column.pieces)
        variables = len(self.variables_in(column))
        if levels:
            return "tilt" if variables else "joint" if levels > 1 else "shift"
        return ("intercept", "trend", "product")[min(variables, 2)]

    def is_straight(self, covariate: str) -> bool:
        """Whether the covariate enters without a log, a power or the like."""
        pieces = [p for column in self.columns for p in column.pieces if isinstance(p, Node)]
        return not any(covariate in names(p) and p.op not in ("+", "-") for p in pieces)

    def cells(self) -> list[dict[str, str]]:
        """The observed combinations of levels."""
        return [
            dict(zip(self.levels, cell, strict=True))
            for cell in product(*self.levels.values())
            if not any(set(gap) <= set(cell) for gap in self.missing)
        ]

    def entry(self, column: Column, cell: Mapping[str, str], at: Mapping[str, Expr]) -> Expr:
        """The design matrix's entry. A factor left out of `cell` is at its reference level."""
        factors: list[Expr] = [
            self._code(piece, cell) if isinstance(piece, Contrast) else substitute(piece, at)
            for piece in column.pieces
        ]
        return reduce(lambda a, b: node("*", a, b), factors) if factors else ONE

    def code(self, column: Column, cell: Mapping[str, str]) -> Q:
        """The entry with every covariate left out: the product of the factors' codes."""
        contrasts = [piece for piece in column.pieces if isinstance(piece, Contrast)]
        return prod((self._code(each, cell) for each in contrasts), start=ONE)

    def _code(self, contrast: Contrast, cell: Mapping[str, str]) -> Q:
        return contrast.codes[cell.get(contrast.factor, self.reference[contrast.factor])]

    def design(self, predictors: Expr) -> list[Column]:
        """The columns that the right side of a formula gives."""
        found = self._terms(predictors)
        order = list(dict.fromkeys(variable for term in found for variable in term))
        terms = list(dict.fromkeys(tuple(sorted(set(term), key=order.index)) for term in found))
        intercept = (ZERO,) not in terms
        terms = sorted((term for term in terms if term not in ((ZERO,), (ONE,))), key=len)
        columns = [Column(f"{self.spec.letter}0", "intercept", ())] if intercept else []
        spans_constant = intercept
        for index, term in enumerate(terms):
            codes: list[list[Contrast] | list[Expr]] = []
            for variable in term:
                if not (isinstance(variable, str) and variable in self.levels):
                    codes.append([variable])
                    continue
                # R's rule: a factor loses a column if the rest of its term lies within an earlier
                # term. With no intercept, the first factor keeps them all.
                rest = set(term) - {variable}
                reduced = not rest or any(rest <= set(earlier) for earlier in terms[:index])
                codes.append(self._contrasts(variable, reduced and spans_constant))
                spans_constant = True
            for pieces in product(*reversed(codes)):
                name = f"{self.spec.letter}{len(columns) + (not intercept)}"
                columns.append(Column(name, ":".join(map(unparse, term)), pieces[::-1]))
                if len(columns) > MAX_COLUMNS:
                    raise UserError(f"formula: it has over {MAX_COLUMNS} columns. Simplify it.")
        return columns

    def _contrasts(self, factor: str, reduced: bool) -> list[Contrast]:
        levels = self.levels[factor]
        if not reduced:
            return [Contrast(factor, a, {b: Q(int(a == b)) for b in levels}) for a in levels]
        scheme = self.spec.coding.get(factor, "dummy")
        rows = sorted(levels, key=lambda level: level != self.reference[factor])
        labels = rows[1:] if scheme == "dummy" else [str(j) for j in range(1, len(rows))]
        matrix = codings.matrix(scheme, len(rows))
        return [
            Contrast(
                factor, label, {k: matrix[i][j] for i, k in enumerate(rows)}, scheme != "dummy"
            )
            for j, label in enumerate(labels)
        ]

    def _terms(self, expr: Expr) -> list[Term]:
        match expr:
            case Node("+" | "*" | ":" as op, (left, right)):
                a, b = self._terms(left), self._terms(right)
                crossed = [] if op == "+" else [x + y for y in b for x in a]
                if len(a + b + crossed) > MAX_COLUMNS:
                    raise UserError(f"formula: it has over {MAX_COLUMNS} terms. Simplify it.")
                return crossed if op == ":" else a + b + crossed
            case Node("-", (left, right)) if right == ONE:
                return [(ZERO,), *self._terms(left)]
            case Node("group", (inner,)):
                return self._terms(inner)
            case Node("offset", (_,)):
                return []
            case Node("I", (inner,)):
                return [(inner,)]
            case str() | Node("log" | "sqrt" | "exp", (_,)):
                return [(expr,)]
            case _ if expr in (ZERO, ONE):
                return [(expr,)]
        raise UserError(
            f"formula: cannot use '{unparse(expr)}' as a term. Put arithmetic inside I(), as in R."
        )


def spelled(level: str) -> str:
    """A level as a query's argument. Anything but a name or a whole number needs quotes."""
    bare = (level.isidentifier() and not iskeyword(level)) or re.fullmatch(r"0|[1-9][0-9]*", level)
    return level if bare else repr(level)


def _offset(predictors: Expr) -> Expr:
    """As in R, several offsets add up."""
    found = [e.args[0] for e in walk(predictors) if isinstance(e, Node) and e.op == "offset"]
    return reduce(lambda a, b: node("+", a, b), found) if found else ZERO
