"""The sums of coefficients that a query's file may name, such as `<eta>` and `<tilt>`.

`eta` is the quantity asked for, on the scale of the linear predictor. The rest are its pieces, and
what it would be if something were changed, so that a mistake is a piece left out or misused.
"""

from collections.abc import Callable, Container
from functools import partial
from typing import TypeAlias

from statdrill.algebra.expression import Expr, Node, node
from statdrill.algebra.numbers import ONE, Q
from statdrill.algebra.syntax import unparse
from statdrill.authoring.query_files import Facts
from statdrill.model.arguments import Point
from statdrill.model.defaults.quantity import OFFSET, Quantity
from statdrill.model.design import ROLES, Column, Contrast
from statdrill.model.polynomial import Polynomial, number
from statdrill.model.writer import Writer

_Sums: TypeAlias = dict[str, Callable[[], Polynomial]]
"""Each is worked out only if it is called."""


def facts(quantity: Quantity, wanted: Container[str]) -> Facts:
    """Those of the sums that are `wanted`, as text."""
    sums = _by_role(quantity) | _single_coefficients(quantity)
    if not quantity.column:
        sums |= _at_each_point(quantity) | _if_changed(quantity)
    return {name: as_fact(sums[name](), quantity.queries.writer) for name in sums if name in wanted}


def as_fact(sum_: Polynomial, writer: Writer) -> str | int:
    """0 stays a number, so that `when` can test for it."""
    return unparse(writer.write(sum_), 9) if sum_ else 0


def _by_role(quantity: Quantity) -> _Sums:
    """`tilt` is the part of `eta` from columns of that role, and so for each of `ROLES`.

    `tilt_coefficients` is the same without the covariates' values.
    """
    model, weights, cell = quantity.model, quantity.weights, quantity.arguments.first.cell

    def over(role: str, weight: Callable[[Column], Polynomial]) -> Polynomial:
        return quantity.total({c.name: weight(c) for c in model.columns if model.role(c) == role})

    sums: _Sums = {
        "eta": lambda: quantity.eta,
        "offset": lambda: weights.get(OFFSET, Polynomial()),
        # The coefficient of the first point's level, whether or not it is in `eta`.
        "own_shift": partial(over, "shift", lambda c: number(model.code(c, cell))),
    }
    for role in ROLES:
        sums[role] = partial(over, role, lambda c: weights.get(c.name, Polynomial()))
        sums[f"{role}_coefficients"] = partial(over, role, quantity.weight_without_covariates)
    return sums


def _single_coefficients(quantity: Quantity) -> _Sums:
    """Each is that of the column with the pieces given, or 0 if the model has no such column."""
    model, covariate, x = quantity.model, quantity.arguments.covariate, quantity.x
    wanted: dict[str, tuple[Contrast | Expr, ...]] = {
        "constant": (),
        "own_coefficient": (covariate,),
        "other_coefficient": tuple(z for z in model.variables if z != covariate)[:1],
        "log_coefficient": (node("log", x),),
        "square_coefficient": (node("^", x, Q(2)),),
    }
    if column := quantity.column:
        wanted["first_term"], wanted["last_term"] = column.pieces[:1], column.pieces[-1:]
        wanted["base"] = tuple(piece for piece in column.pieces if not isinstance(piece, Contrast))

    def coefficient(pieces: tuple[Contrast | Expr, ...]) -> Polynomial:
        return quantity.total({c.name: number(ONE) for c in model.columns if c.pieces == pieces})

    return {name: partial(coefficient, pieces) for name, pieces in wanted.items()}


def _at_each_point(quantity: Quantity) -> _Sums:
    """For the `first` and `second` points, and a cell's `row`, `column` and `corner`."""
    model, arguments = quantity.model, quantity.arguments

    def without_interactions(point: Point) -> Polynomial:
        weights = quantity.weights_at([(1, point)])
        crossed = {column.name for column in model.columns if len(column.pieces) > 1}
        return quantity.total({name: weights[name] for name in weights if name not in crossed})

    def for_the_working(point: Point) -> Polynomial:
        """A value such as x + k keeps its brackets."""
        kept = {x: unparse(value, 9) for x, value in point.at.items() if isinstance(value, Node)}
        return quantity.at(Point(point.cell, {**point.at, **kept}))

    sums = _as_line("eta", lambda: quantity.eta, quantity.x)
    points = {"first": arguments.first, "second": arguments.second or arguments.first}
    for name, point in (points | arguments.corners(model)).items():
        sums[f"{name}_eta"] = partial(quantity.at, point)
        sums[f"{name}_main"] = partial(without_interactions, point)
        sums[f"{name}_shown"] = partial(for_the_working, point)
        sums |= _as_line(name, sums[f"{name}_eta"], quantity.x)
    return sums


def _as_line(name: str, line: Callable[[], Polynomial], x: str) -> _Sums:
    return {
        f"{name}_at_zero": lambda: line().intercept(x),
        f"{name}_slope": lambda: line().slope(x),
    }


def _if_changed(quantity: Quantity) -> _Sums:
    """`eta` at another level, without its logs and squares, or for an increase of one unit."""
    model, (first, second, covariate, *_) = quantity.model, quantity.arguments
    factor = next(iter(quantity.compared_factors() or model.factors), "")
    others = [each for each in model.levels.get(factor, ()) if each != model.reference[factor]]
    at_reference = first.cell | ({factor: model.reference[factor]} if factor else {})
    sums: _Sums = {
        "next_level": lambda: quantity.moved({factor: others[0]} if factor else {}),
        "reference_eta": lambda: quantity.at(Point(at_reference, first.at)),
        "straight": lambda: quantity.total(quantity.weights_at(quantity.points, straight=True)),
    }
    if second and covariate and quantity.takes == "comparison":
        later = node("+", second.at.get(covariate, covariate), ONE)
        step = Point(second.cell, second.at | {covariate: later})
        sums["one_unit"] = lambda: quantity.at(step) - quantity.at(second)
    return sums
