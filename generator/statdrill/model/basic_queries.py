"""The basic queries on a model, answered symbolically. The rest are written in terms of them."""

import random
from collections.abc import Callable, Mapping, Sequence

from statdrill.algebra.expression import Expr, Node, evaluate, names, node, substitute
from statdrill.algebra.numbers import ONE, ZERO, Q, decimal
from statdrill.algebra.syntax import parse, unparse
from statdrill.errors import UserError, located
from statdrill.model import arguments
from statdrill.model.design import Model
from statdrill.model.simplify import derivative, simplified
from statdrill.model.writer import Writer

Resolve = Callable[[Expr], Expr]
_POSSIBLE: dict[str, Callable[[Q], bool]] = {
    "identity": lambda mean: True,
    "log": lambda mean: mean > 0,
    "logit": lambda mean: 0 < mean < 1,
}


class BasicQueries:
    """One model with its coefficients. Each method in `NAMES` is a query or function."""

    NAMES = (
        "eta", "mean", "odds", "link", "inverse_link", "coef", "se", "slope",
        "parameters", "columns", "cells",
    )  # fmt: skip

    def __init__(self, model: Model, prefix: str, writer: Writer, resolve: Resolve) -> None:
        self.model, self.prefix, self.writer, self.resolve = model, prefix, writer, resolve
        self.coefficients: dict[str, Expr] = {c.name: prefix + c.name for c in model.columns}
        """Each one's own name if it is drawn or free, else what it was solved to."""
        self.solved = model.drawn
        self.printed = model.drawn
        """Whether the problem gives the coefficients themselves."""
        self.errors: dict[str, str] = {}
        """The standard errors asked for: each one's name, and its coefficient's."""

    def fit(self, main: "BasicQueries") -> None:
        """Solve for the coefficients from the model's `given`, `data` or `refit`."""
        from statdrill.model import symbolic

        spec = self.model.spec
        with located("given"):
            equations = [self._equation(parse(text)) for text in spec.given]
        with located("data"):
            equations += self._normal_equations(spec.data)
        if spec.refit:
            for cell in self.model.cells():
                gap = node("-", self._eta(cell, {}), main._eta(cell, {}))
                # Each product of covariates, such as x * w, must cancel by itself.
                equations += symbolic.each_coefficient(gap, main.model.covariates)
        unknowns = [self.prefix + name for name in self.coefficients]
        found = symbolic.solve_linear(equations, unknowns, self.writer)
        self.coefficients = dict(zip(self.coefficients, found, strict=True))
        self.solved = True

    def as_printed(self) -> dict[str, Expr]:
        """From now on, answer from the coefficients as printed. Returns their exact values."""
        shown = [name for name in self.coefficients if name not in self.model.spec.withheld]
        if free := sorted(self.free()):
            raise UserError(f"the model is printed, but what is given leaves {free[0]} free.")
        exact = {self.prefix + name: self.coefficients[name] for name in shown}
        self.coefficients |= {name: self.prefix + name for name in shown}
        self.printed = True
        return exact

    def free(self) -> set[str]:
        """The coefficients that the problem's statement leaves undetermined."""
        own = {self.prefix + name for name in self.coefficients}
        left = {name for each in self.coefficients.values() for name in names(each)}
        return set() if self.printed or not self.solved else own & left

    def eta(self, *args: Expr) -> Expr:
        """The linear predictor at the levels named and the values given as `x=2`."""
        return simplified(self._eta(*self._point(args)), self.writer)

    def mean(self, *args: Expr) -> Expr:
        if self.model.link == "identity":
            return self.eta(*args)
        odds = self.odds(*args)
        return odds if self.model.link == "log" else node("/", odds, node("+", ONE, odds))

    def odds(self, *args: Expr) -> Expr:
        return simplified(node("exp", self.eta(*args)), self.writer)

    def link(self, *args: Expr) -> Expr:
        """A mean on the scale of the linear predictor."""
        if len(args) != 1:
            raise UserError("link() takes one number.")
        if isinstance(mean := args[0], Q) and not _POSSIBLE[self.model.link](mean):
            raise UserError(
                f"{decimal(mean)} is not a possible mean under a {self.model.link} link. Change it."
            )
        links = {"identity": "m", "log": "log(m)", "logit": "log(m / (1 - m))"}
        return substitute(parse(links[self.model.link]), {"m": self.resolve(args[0])})

    def inverse_link(self, *args: Expr) -> Expr:
        """The mean that a value of the linear predictor gives."""
        if len(args) != 1:
            raise UserError("inverse_link() takes one number.")
        means = {"identity": "t", "log": "exp(t)", "logit": "1 / (1 + exp(-t))"}
        return substitute(parse(means[self.model.link]), {"t": self.resolve(args[0])})

    def coef(self, *args: Expr) -> Expr:
        """`coef()` is the intercept, `coef(B)` an indicator's, `coef(x, B)` an interaction's."""
        return self.coefficients[self.column(args)]

    def se(self, *args: Expr) -> Expr:
        """The standard error of `coef(*args)`, as the summary prints it."""
        if self.prefix or not self.printed:
            raise UserError("se() is for the main model, with its coefficients printed.")
        column = self.column(args)
        self.errors[name := f"se.{column}"] = column
        return name

    def column(self, args: Sequence[Expr]) -> str:
        """The name of the coefficient that `coef(*args)` means."""
        args = [self.model.level_named(arg) for arg in args]
        wanted = {unparse(a.args[0] if isinstance(a, Node) and a.op == "I" else a) for a in args}
        labels = {column.name: column.labels for column in self.model.columns}
        # A level may be called b2, and then it is the level that is meant.
        found = [name for name in labels if set(labels[name]) == wanted]
        found = found or [name for name in labels if {name} == wanted]
        if len(found) == 1:
            return found[0]
        asked = f"coef({', '.join(map(unparse, args))})"
        if found:
            raise UserError(f"{asked} may be {' or '.join(found)}. Write that name instead.")
        known = dict.fromkeys(f"coef({', '.join(each)})" for each in labels.values())
        raise UserError(f"the model has no {asked}. It has {', '.join(known)}.")

    def slope(self, *args: Expr) -> Expr:
        """The derivative of the linear predictor in the covariate named first."""
        covariate = arguments.slope(self.model, args).covariate
        cell, at = self._point(args[1:])
        return simplified(substitute(derivative(self._eta(cell, {}), covariate), at), self.writer)

    def columns(self, *formula: Expr) -> Expr:
        """How many columns the design matrix has, for this model or for the formula given."""
        return Q(len(self.model.design(formula[0]) if formula else self.model.columns))

    def parameters(self, *formula: Expr) -> Expr:
        """How many coefficients can be estimated: the design's rank over the observed cells."""
        from statdrill.model import symbolic

        model = self.model
        columns = model.design(formula[0]) if formula else model.columns
        entries = [[model.entry(c, cell, {}) for c in columns] for cell in model.cells()]
        covariates = sorted({name for row in entries for entry in row for name in names(entry)})
        rng = random.Random(0)
        rows = []
        for _ in range(len(columns) if covariates else 1):
            at = {name: Q(1 + int(rng.random() * 10**6)) / 10**4 for name in covariates}
            rows += [[evaluate(entry, at) for entry in row] for row in entries]
        return Q(symbolic.rank(rows))

    def cells(self, *_: Expr) -> Expr:
        """How many combinations of levels were observed."""
        return Q(len(self.model.cells()))

    def _eta(self, cell: Mapping[str, str], at: Mapping[str, Expr]) -> Expr:
        model = self.model
        total = substitute(model.offset, at)
        for column in model.columns:
            if model.code(column, cell):
                term = node("*", self.coefficients[column.name], model.entry(column, cell, at))
                total = node("+", total, term)
        return total

    def _point(self, args: Sequence[Expr]) -> tuple[dict[str, str], dict[str, Expr]]:
        cell, at = arguments.point(self.model, args)
        return cell, {name: self.resolve(value) for name, value in at.items()}

    def _equation(self, expr: Expr) -> Expr:
        if not isinstance(expr, Node) or expr.op != "==":
            raise UserError(f"'{unparse(expr)}' is no equation. Write, say, mean(A) == m1.")
        return self.resolve(node("-", *expr.args))

    def _normal_equations(self, data: Sequence[Mapping[str, str | float]]) -> list[Expr]:
        """Least squares: the residuals are orthogonal to every column."""
        model = self.model
        sums: list[Expr] = [ZERO] * len(model.columns)
        for row in data:
            needed = {*model.factors, *model.covariates, *names(model.response)}
            if set(row) != needed:
                raise UserError(f"each row gives exactly: {', '.join(sorted(needed))}.")
            cell, _ = self._point([str(row[factor]) for factor in model.factors])
            at = {k: self.resolve(parse(str(v))) for k, v in row.items() if k not in cell}
            residual = node("-", substitute(model.response, at), self._eta(cell, at))
            for index, column in enumerate(model.columns):
                if model.code(column, cell):
                    term = node("*", model.entry(column, cell, at), residual)
                    sums[index] = node("+", sums[index], term)
        return sums if data else []
