"""What a query asks of the linear predictor: a sum of the coefficients, each with a weight."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import TypeAlias

from statdrill.algebra.expression import Expr, node, substitute
from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.authoring.query_files import Takes
from statdrill.model.arguments import Arguments, Point
from statdrill.model.basic_queries import BasicQueries
from statdrill.model.design import Column, Contrast
from statdrill.model.polynomial import Polynomial, number, polynomial, total
from statdrill.model.simplify import derivative

SignedPoints: TypeAlias = Sequence[tuple[int, Point]]
"""The points of a query, each with 1 if it is added and -1 if it is subtracted."""
OFFSET = "offset"
"""Stands among the coefficients' names for the offset, whose coefficient is 1."""


class Quantity:
    """For difference(B, A, x=2) in y ~ x * group, `weights` are 1 for b2 and 2 for b3."""

    def __init__(self, queries: BasicQueries, takes: Takes, arguments: Arguments) -> None:
        self.queries, self.model = queries, queries.model
        self.takes, self.arguments = takes, arguments
        self.x = arguments.slots(self.model)["x"]
        """The covariate that the query is about, if the model has any."""
        self.points = [(1, arguments.first)]
        if arguments.second:
            self.points.append((-1, arguments.second))
        if takes == "cell":
            signs = {"row": -1, "column": -1, "corner": 1}
            self.points += [(signs[k], p) for k, p in arguments.corners(self.model).items()]
        self.column: Column | None = None
        """The one that is asked about, if the query names a coefficient."""
        if takes == "term":
            name = queries.column(arguments.term)
            self.column = next(each for each in self.model.columns if each.name == name)
        self._coefficients = {name: polynomial(b) for name, b in queries.coefficients.items()}
        self._coefficients[OFFSET] = number(ONE)
        self.weights = self.weights_at(self.points)
        self.eta = self.total(self.weights)
        """The sum itself."""

    def level(self, point: Point, factor: str) -> str:
        return point.cell.get(factor, self.model.reference[factor])

    def compared_factors(self) -> list[str]:
        levels = {f: {self.level(p, f) for _, p in self.points} for f in self.model.factors}
        return [factor for factor in levels if len(levels[factor]) > 1]

    def depends_on(self, factor: str) -> bool:
        """Whether the quantity changes with a factor that it does not compare."""
        return any(self.moved({factor: level}) != self.eta for level in self.model.levels[factor])

    def at(self, point: Point) -> Polynomial:
        """The linear predictor at one point, or its slope there if the query is on slopes."""
        return self.total(self.weights_at([(1, point)]))

    def moved(self, levels: Mapping[str, str]) -> Polynomial:
        """The quantity as it would be at other levels."""
        points = [(sign, Point({**p.cell, **levels}, p.at)) for sign, p in self.points]
        return self.total(self.weights_at(points))

    def total(self, weights: Mapping[str, Polynomial]) -> Polynomial:
        """The sum of the coefficients named, each times its weight."""
        return total(self._coefficients[name] * each for name, each in weights.items() if each)

    def weights_at(self, points: SignedPoints, straight: bool = False) -> dict[str, Polynomial]:
        """With `straight`, as if no covariate were logged or squared."""
        model = self.model
        if self.column:
            return {self.column.name: number(ONE)}
        weights = {}
        for column in model.columns:
            numeric = [piece for piece in column.pieces if not isinstance(piece, Contrast)]
            if straight and len(column.pieces) == len(own := model.variables_in(column)) == 1:
                numeric = [own[0]]
            product = reduce(partial(node, "*"), numeric) if numeric else ONE
            codes = [(sign * model.code(column, point.cell), point) for sign, point in points]
            weights[column.name] = self._summed(product, codes)
        return weights | {OFFSET: self._summed(model.offset, points)}

    def weight_without_covariates(self, column: Column) -> Polynomial:
        """The column's weight if its covariates counted for 1."""
        codes = [sign * self.model.code(column, point.cell) for sign, point in self.points]
        return number((sum(codes, ZERO) or codes[0]) if self.weights.get(column.name) else ZERO)

    def _summed(self, expr: Expr, points: Sequence[tuple[Q | int, Point]]) -> Polynomial:
        """The sum, over the points, of each one's multiple of `expr` there, or of its slope."""
        if self.takes in ("slope", "slopes"):
            expr = derivative(expr, self.arguments.covariate)
        return total(number(Q(n)) * polynomial(substitute(expr, p.at)) for n, p in points if n)
