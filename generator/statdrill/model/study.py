"""The study behind a model: a design and a size at which its coefficients are the fit.

Standard errors depend only on the design, the estimates and the residual spread, so no responses
need be made up. The design has every observed cell, with each covariate spread evenly over its
range, and enough observations that most terms are significant. A model with `data` uses those rows,
and a `refit` shares the main model's study. `docs/templates.md` has the keys that adjust it.
"""

import math
import random
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple, Protocol

from statdrill.algebra.distributions import MAX_DF
from statdrill.algebra.expression import Expr, Node, Undefined, evaluate, names, walk
from statdrill.algebra.numbers import ZERO, Q
from statdrill.authoring import grid
from statdrill.authoring.template import Formula, Story
from statdrill.errors import UserError, suggest
from statdrill.model import deviance
from statdrill.model.design import Contrast
from statdrill.model.fit import Deviance, Distribution, Fit
from statdrill.model.information import Information
from statdrill.model.solver import Solver

# The fewest and most observations that a study is given when the template does not say.
_SIZES = {
    "gaussian": (40, 400),
    "gamma": (60, 2000),
    "poisson": (60, 8000),
    "binomial": (200, 8000),
}
_KEPT_DESIGNS = 64
_WEAKEST = 3
"""The test statistic that the size is chosen to give the weakest term."""


class Solved(Protocol):
    """A template whose algebra is done."""

    solver: Solver
    variables: set[str]
    """The covariates that are not given a value in each draw."""

    def number(self, formula: Formula) -> Expr: ...


def exact_coefficients(family: Solved, prefix: str) -> list[Expr]:
    """A model's coefficients before any rounding for print."""
    own = [prefix + column.name for column in family.solver.models[prefix].columns]
    fitted = family.solver.fitted
    return [fitted[name] if name in fitted else family.number(name) for name in own]


class Sample(NamedTuple):
    """The study at one draw's numbers."""

    design: Information
    size: int
    sigma: float
    """The square root of the dispersion."""
    errors: list[float]
    predictors: list[float]
    """The linear predictor in each row of the design."""


class Study:
    """One model in one story."""

    def __init__(self, family: Solved, prefix: str, story: Story) -> None:
        self.model = model = family.solver.models[prefix]
        # A refit is another view of the same data.
        self.main: Study | None = None
        if prefix and model.spec.refit:
            self.main = Study(family, "", story)
        spec = model.spec.summary
        given = spec.family or story.get("y_family")
        self.distribution: Distribution = "gamma" if given == "gamma" else "poisson"
        if model.link != "log":
            self.distribution = "gaussian" if model.link == "identity" else "binomial"
        known = [column.name for column in model.columns]
        if unknown := [name for name in spec.untested if name not in known]:
            raise UserError(
                f"summary.untested: unknown '{unknown[0]}'. {suggest(unknown[0], known)}"
            )
        self.untested = {known.index(name) for name in spec.untested}
        self.coefficients = exact_coefficients(family, prefix)
        self.size = None if spec.rows is None else family.number(spec.rows)
        self.sigma = None if spec.sigma is None else family.number(spec.sigma)
        variables = [name for name in model.covariates if name in family.variables]
        self.ranges: dict[str, tuple[Expr, Expr]] = {
            name: self._range(family, story, name) for name in variables
        }
        if self.main:
            self.distribution, self.ranges = self.main.distribution, self.ranges | self.main.ranges
        self.data = [
            (
                {factor: str(row[factor]) for factor in model.factors},
                {k: family.number(v) for k, v in row.items() if k not in model.factors},
            )
            for row in model.spec.data
        ]
        exprs = [end for ends in self.ranges.values() for end in ends]
        exprs += [v for _, row in self.data for k, v in row.items() if k in variables]
        exprs += [name for name in model.covariates if name not in variables]
        self._design_names = sorted({name for expr in exprs for name in names(expr)})
        self._designs: dict[tuple[Q, ...], Information] = {}
        self._judged = [
            index
            for index, column in enumerate(model.columns)
            if column.pieces and column.name not in model.spec.withheld
        ]

    def fit(self, estimates: Sequence[Q | None], values: Mapping[str, Q]) -> Fit:
        """The record to print, in which the estimates are those given."""
        design, size, sigma, errors, eta = self.sample(values)
        counts, df, kind = design.counts(size), size - len(errors), self.distribution
        intercept = not self.model.columns[0].pieces
        left = deviance.residual(kind, eta, counts, sigma**2, df)
        whole = left + deviance.explained(kind, eta, counts, design.offsets, intercept)
        residual, null = Deviance(left, df), Deviance(whole, size - intercept)
        return Fit(estimates, errors, kind, sigma**2, residual, null, self.untested)

    def sample(self, values: Mapping[str, Q]) -> Sample:
        try:
            sample = self._sample(values)
            if all(1e-11 < error < 1e15 for error in sample.errors):
                return sample
        except ArithmeticError:
            pass
        raise UserError("summary: the numbers are too large or too small. Rescale the variables.")

    def _sample(self, values: Mapping[str, Q]) -> Sample:
        key = tuple([values[name] for name in self._design_names])
        if not (design := self._designs.get(key)):
            if len(self._designs) >= _KEPT_DESIGNS:
                self._designs.clear()
            design = self._designs[key] = self._design(values)
        b = [float(evaluate(expr, values)) for expr in self.coefficients]
        eta = [sum(map(mul, row, b), o) for row, o in zip(design.rows, design.offsets, strict=True)]
        weights = self._weights(eta)
        turn, variances = len(eta), None
        if self.main:
            _, size, sigma, *_ = self.main.sample(values)
        elif self.data:
            size, sigma = turn, self._observed_sigma(values, eta)
        else:
            sigma = self._sigma(values, eta)
            if self.size is None:
                once = design.variances(turn, weights)
                ratios = [sigma**2 * once[j] / b[j] ** 2 for j in self._judged if b[j]]
                turns = self._turns(turn, ratios)
                size, variances = turn * turns, [each / turns for each in once]
            else:
                size = self._given_size(evaluate(self.size, values), turn)
        errors = [sigma * each**0.5 for each in variances or design.variances(size, weights)]
        return Sample(design, size, sigma, errors, eta)

    def _range(self, family: Solved, story: Story, name: str) -> tuple[Expr, Expr]:
        if given := self.model.spec.summary.ranges.get(name):
            return family.number(given[0]), family.number(given[1])
        listed = grid.values(f"{name}_values", story) if f"{name}_values" in story else ()
        low, high = (min(listed), max(listed)) if len(set(listed)) > 1 else (None, Q(10))
        ends: list[Expr | None] = [low, high]
        for index, key in ((1, f"{name}_max"), (0, f"{name}_min")):
            if key in family.solver.quantities:
                ends = [None, key] if index else [key, ends[1]]
        top = ends[1] or ZERO
        pieces = [p for c in self.model.columns for p in c.pieces if not isinstance(p, Contrast)]
        positive = any(
            isinstance(item, Node) and name in names(item.args[-1]) and item.op in ("log", "/")
            for piece in (*pieces, self.model.offset)
            for item in walk(piece)
        )
        bottom = Node("/", (top, Q(10))) if positive else ZERO
        return bottom if ends[0] is None else ends[0], top

    def _design(self, values: Mapping[str, Q]) -> Information:
        model = self.model
        points = [
            (cell, {name: evaluate(expr, values) for name, expr in row.items()})
            for cell, row in self.data
        ] or (self.main or self).points(values)
        try:
            return Information(
                [
                    [float(evaluate(model.entry(c, cell, at), values)) for c in model.columns]
                    for cell, at in points
                ],
                [float(evaluate(model.offset, {**values, **at})) for _, at in points],
            )
        except Undefined as error:
            raise UserError(f"summary: {error} in the design. Give `summary.ranges`.") from None

    def points(self, values: Mapping[str, Q]) -> list[tuple[dict[str, str], dict[str, Q]]]:
        """In every cell, evenly spaced values of each covariate, paired in a fixed shuffle."""
        cells = self.model.cells()
        count = max(5, -(-3 * len(self.model.columns) // len(cells))) if self.ranges else 1
        rng = random.Random(0)
        points = []
        for cell in cells:
            spread = {}
            for name, ends in self.ranges.items():
                low, high = (evaluate(end, values) for end in ends)
                steps = sorted(range(count), key=lambda _: rng.random())
                spread[name] = [low + (high - low) * step / (count - 1) for step in steps]
            points += [(cell, {name: xs[i] for name, xs in spread.items()}) for i in range(count)]
        return [point for start in range(count) for point in points[start::count]]

    def _weights(self, eta: Sequence[float]) -> list[float] | None:
        if not max(map(abs, eta)) < (1e100 if self.distribution == "gaussian" else 200):
            raise UserError("summary: the fitted values are too extreme. Give `summary.ranges`.")
        if self.distribution == "binomial":
            return [0.25 / math.cosh(e / 2) ** 2 for e in eta]
        return list(map(math.exp, eta)) if self.distribution == "poisson" else None

    def _sigma(self, values: Mapping[str, Q], eta: Sequence[float]) -> float:
        if self.distribution in ("poisson", "binomial"):
            return 1.0
        if self.sigma is not None:
            sigma = float(evaluate(self.sigma, values))
            if sigma <= 0:
                raise UserError("summary.sigma: it must be above 0.")
            return float(f"{sigma:.4g}")
        spread = max(eta) - min(eta) or abs(eta[0]) or 1.0
        sigma = spread / 7.3
        if self.distribution == "gamma" or isinstance(self.model.response, Node):
            sigma = round(min(max(spread / 4, 0.15), 0.6), 2)
        elif min(eta) > 0:
            # Keep a positive response clear of zero.
            sigma = min(sigma, max(min(eta) / 2.5, spread / 17))
        return float(f"{sigma:.4g}")

    def _observed_sigma(self, values: Mapping[str, Q], eta: Sequence[float]) -> float:
        rows = [{name: evaluate(e, values) for name, e in row.items()} for _, row in self.data]
        observed = [float(evaluate(self.model.response, row)) for row in rows]
        squares = sum((y - e) ** 2 for y, e in zip(observed, eta, strict=True))
        df = len(eta) - len(self.coefficients)
        if (
            self.distribution != "gaussian"
            or not df
            or squares <= 1e-20 * sum(y * y for y in observed)
        ):
            raise UserError("summary: `data` must be for a linear model, and leave some residuals.")
        return math.sqrt(squares / df)

    def _turns(self, turn: int, ratios: Sequence[float]) -> int:
        """How often to go through the design. `ratios` are variances over squared estimates."""
        fewest, most = _SIZES[self.distribution]
        wanted = min(_WEAKEST**2 * max(ratios, default=0), most // turn)
        return max(2, math.ceil(wanted), -(-fewest // turn))

    def _given_size(self, size: Q, turn: int) -> int:
        if size.denominator != 1 or not turn < size <= MAX_DF:
            raise UserError(f"summary.rows: give a whole number from {turn + 1} to {MAX_DF}.")
        return int(size)
