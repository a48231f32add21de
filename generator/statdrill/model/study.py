"""The study behind a model: a design and a size at which its coefficients are the fit.

Standard errors depend only on the design, the estimates and the residual spread, so no responses
need be made up. `summary` explains the keys that a template can give.
"""

import math
import random
from collections.abc import Mapping, Sequence
from functools import cache
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from statdrill.algebra.distributions import MAX_DF
from statdrill.algebra.expression import Expr, Node, Undefined, evaluate, names, walk
from statdrill.algebra.numbers import ZERO, Q
from statdrill.authoring import grid
from statdrill.authoring.template import Story
from statdrill.errors import UserError
from statdrill.model.design import Contrast

if TYPE_CHECKING:
    from statdrill.drawing.family import Family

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


class Design:
    """The distinct rows of a design matrix. A study goes through them in turn until it is full."""

    def __init__(self, rows: list[list[float]], offsets: list[float]) -> None:
        self.rows, self.offsets = rows, offsets
        columns = list(zip(*rows, strict=True))
        self._products = [
            [list(map(mul, a, b)) for b in columns[: i + 1]] for i, a in enumerate(columns)
        ]
        self._unweighted: dict[int, list[float]] = {}

    def counts(self, size: int) -> list[int]:
        turns, extra = divmod(size, len(self.rows))
        return [turns + 1] * extra + [turns] * (len(self.rows) - extra)

    def variances(self, size: int, weights: Sequence[float] | None) -> list[float]:
        """The diagonal of the inverse of X'WX."""
        if weights:
            return self._inverted(list(map(mul, self.counts(size), weights)))
        if size not in self._unweighted:
            self._unweighted[size] = self._inverted(self.counts(size))
        return self._unweighted[size]

    def _inverted(self, weights: Sequence[float]) -> list[float]:
        """Makes each column in turn orthogonal to those before it, as a regression on them."""
        diagonal: list[float] = []
        basis: list[list[float]] = []
        for products in self._products:
            inner = [sum(map(mul, weights, each)) for each in products]
            left, combination = inner[-1], [0.0] * len(basis) + [1.0]
            for earlier in basis:
                shared = sum(map(mul, earlier, inner))
                left -= shared * shared
                for index, entry in enumerate(earlier):
                    combination[index] -= shared * entry
            if not left > 1e-11 * inner[-1]:
                raise UserError(
                    "summary: a coefficient cannot be estimated over these cells and ranges. "
                    "Drop its term, or give `summary.ranges`."
                )
            scale = left**-0.5
            basis.append(unit := [entry * scale for entry in combination])
            diagonal = [d + u * u for d, u in zip([*diagonal, 0.0], unit, strict=True)]
        return diagonal


class Fit(NamedTuple):
    design: Design
    size: int
    sigma: float
    """The square root of the dispersion."""
    estimates: list[Q]
    errors: list[float]
    predictors: list[float]
    """The linear predictor in each row of the design."""

    @property
    def df(self) -> int:
        return self.size - len(self.errors)

    def printed_errors(self) -> list[str]:
        """All to the same decimal places, with three digits in the smallest."""
        places = min(max(2 - math.floor(math.log10(min(self.errors))), 1), 12)
        return [f"{error:.{places}f}" for error in self.errors]


class Study:
    """One model in one story."""

    def __init__(self, family: "Family", prefix: str, story: Story) -> None:
        self.model = model = family.solver.models[prefix]
        # A refit is another view of the same data.
        self.main: Study | None = None
        if prefix and model.spec.refit:
            self.main = Study(family, "", story)
        spec = model.spec.summary
        given = spec.family or story.get("y_family")
        log = "gamma" if given == "gamma" else "poisson"
        self.family: str = {"identity": "gaussian", "logit": "binomial", "log": log}[model.link]
        self.coefficients = [family.number(prefix + column.name) for column in model.columns]
        self.size = None if spec.rows is None else family.number(spec.rows)
        self.sigma = None if spec.sigma is None else family.number(spec.sigma)
        variables = [name for name in model.covariates if name in family.variables]
        self.ranges: dict[str, tuple[Expr, Expr]] = {
            name: self._range(family, story, name) for name in variables
        }
        if self.main:
            self.family, self.ranges = self.main.family, self.ranges | self.main.ranges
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
        self._designs: dict[tuple[Q, ...], Design] = {}
        self._judged = [
            index
            for index, column in enumerate(model.columns)
            if column.pieces and column.name not in model.spec.withheld
        ]

    def fit(self, values: Mapping[str, Q]) -> Fit:
        try:
            fit = self._fit(values)
            if all(1e-11 < error < 1e15 for error in fit.errors):
                return fit
        except ArithmeticError:
            pass
        raise UserError("summary: the numbers are too large or too small. Rescale the variables.")

    def _fit(self, values: Mapping[str, Q]) -> Fit:
        key = tuple([values[name] for name in self._design_names])
        if not (design := self._designs.get(key)):
            if len(self._designs) >= _KEPT_DESIGNS:
                self._designs.clear()
            design = self._designs[key] = self._design(values)
        estimates = [evaluate(expr, values) for expr in self.coefficients]
        b = list(map(float, estimates))
        eta = [sum(map(mul, row, b), o) for row, o in zip(design.rows, design.offsets, strict=True)]
        weights = self._weights(eta)
        turn, variances = len(eta), None
        if self.main:
            _, size, sigma, *_ = self.main.fit(values)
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
        return Fit(design, size, sigma, estimates, errors, eta)

    def errors(self, values: Mapping[str, Q]) -> dict[str, str]:
        """Each coefficient's standard error as printed."""
        try:
            printed = self.fit(values).printed_errors()
        except KeyError as error:
            raise UserError(
                f"se() rests on '{error.args[0]}', which is computed. Draw it from a grid."
            ) from None
        return {c.name: each for c, each in zip(self.model.columns, printed, strict=True)}

    def deviance(self, fit: Fit) -> float:
        """A GLM's residual deviance: exact for yes-or-no data, and otherwise what is expected."""
        if self.family == "gamma":
            return fit.df * fit.sigma**2 * (1 + fit.sigma**2 / 6)
        counts = fit.design.counts(fit.size)
        if self.family == "binomial":
            each = [math.log1p(math.exp(e)) - e / (1 + math.exp(-e)) for e in fit.predictors]
            return 2 * float(sum(map(mul, counts, each)))
        each = [_poisson_deviance(round(20 * e)) for e in fit.predictors]
        return float(sum(map(mul, counts, each))) * fit.df / fit.size

    def _range(self, family: "Family", story: Story, name: str) -> tuple[Expr, Expr]:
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

    def _design(self, values: Mapping[str, Q]) -> Design:
        model = self.model
        points = [
            (cell, {name: evaluate(expr, values) for name, expr in row.items()})
            for cell, row in self.data
        ] or (self.main or self).points(values)
        try:
            return Design(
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
        if not max(map(abs, eta)) < (1e100 if self.family == "gaussian" else 200):
            raise UserError("summary: the fitted values are too extreme. Give `summary.ranges`.")
        if self.family == "binomial":
            return [0.25 / math.cosh(e / 2) ** 2 for e in eta]
        return list(map(math.exp, eta)) if self.family == "poisson" else None

    def _sigma(self, values: Mapping[str, Q], eta: Sequence[float]) -> float:
        if self.family in ("poisson", "binomial"):
            return 1.0
        if self.sigma is not None:
            sigma = float(evaluate(self.sigma, values))
            if sigma <= 0:
                raise UserError("summary.sigma: it must be above 0.")
            return float(f"{sigma:.4g}")
        spread = max(eta) - min(eta) or abs(eta[0]) or 1.0
        sigma = spread / 7.3
        if self.family == "gamma" or isinstance(self.model.response, Node):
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
        if self.family != "gaussian" or not df or squares <= 1e-20 * sum(y * y for y in observed):
            raise UserError("summary: `data` must be for a linear model, and leave some residuals.")
        return math.sqrt(squares / df)

    def _turns(self, turn: int, ratios: Sequence[float]) -> int:
        """How often to go through the design. `ratios` are variances over squared estimates."""
        fewest, most = _SIZES[self.family]
        wanted = min(_WEAKEST**2 * max(ratios, default=0), most // turn)
        return max(2, math.ceil(wanted), -(-fewest // turn))

    def _given_size(self, size: Q, turn: int) -> int:
        if size.denominator != 1 or not turn < size <= MAX_DF:
            raise UserError(f"summary.rows: give a whole number from {turn + 1} to {MAX_DF}.")
        return int(size)


@cache
def _poisson_deviance(twentieths: int) -> float:
    """The expected deviance of one count whose log mean is given in twentieths."""
    eta = twentieths / 20
    mean = math.exp(eta)
    if mean > 20:
        return 1 + 1 / (6 * mean)
    terms = (math.exp(y * eta - mean - math.lgamma(y + 1)) * y * math.log(y) for y in range(2, 80))
    return 2 * (sum(terms) - mean * eta)
