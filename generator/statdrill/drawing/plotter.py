"""A template's plot, as the points that one draw gives it."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping

import msgspec

from statdrill.algebra.expression import Expr, Node, Undefined, evaluate, names, walk
from statdrill.algebra.numbers import Q
from statdrill.authoring.template import PlotSpec, SeriesSpec
from statdrill.drawing.family import Family
from statdrill.errors import UserError, located
from statdrill.model.polynomial import polynomial
from statdrill.problem import Plot, Series

_CURVE_STEPS = 24
_IN_FLOATS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "neg": operator.neg,
    "group": operator.pos,
    "exp": math.exp,
    "log": math.log,
}


class Plotter:
    def __init__(self, family: Family, spec: PlotSpec) -> None:
        for field in ("caption", "x_label", "y_label", "series"):
            if not getattr(spec, field):
                raise UserError(f"plot: '{field}' is missing. Add it.")
        self.spec = spec = msgspec.structs.replace(spec, series=[*spec.series, *spec.also])
        self.series = []
        for number, series in enumerate(spec.series, 1):
            with located(f"plot.series no. {number}"):
                self.series.append(_Series(family, spec, series))

    def texts(self) -> Iterator[tuple[str, str]]:
        for field in ("caption", "x_label", "y_label"):
            yield f"plot.{field}", getattr(self.spec, field)
        for number, name in enumerate(self.spec.categories, 1):
            yield f"plot.categories no. {number}", name
        for number, series in enumerate(self.spec.series, 1):
            yield f"plot.series no. {number}", series.label

    def plot(self, values: Mapping[str, Q], text: Mapping[str, str]) -> Plot | None:
        try:
            series = tuple(
                Series(
                    each.spec.style,
                    each.points(values),
                    text[f"plot.series no. {number}"],
                    marked=each.curve is None,
                )
                for number, each in enumerate(self.series, 1)
                if evaluate(each.show, values)
            )
        except (Undefined, ArithmeticError, ValueError):
            # Pinned numbers can leave a point undefined, and the problem stands without its plot.
            return None
        levels = [text[f"plot.categories no. {n + 1}"] for n in range(len(self.spec.categories))]
        labels = text["plot.caption"], text["plot.x_label"], text["plot.y_label"]
        return Plot(*labels, series, tuple(levels)) if series else None


class _Series:
    def __init__(self, family: Family, plot: PlotSpec, spec: SeriesSpec) -> None:
        self.spec, self.along = spec, plot.along
        self.show = family.number(spec.show)
        self.pairs = [(family.number(x), family.number(y)) for x, y in spec.points]
        self.curve: Expr | None = None
        over = spec.over or plot.over
        if spec.curve is not None and over and not spec.points:
            self.curve = family.number(spec.curve, [plot.along])
            self._varying = {e for e in walk(self.curve) if plot.along in names(e)}
            self.over = [family.number(end) for end in over]
            self.steps = 1 if polynomial(self.curve).is_line(plot.along) else _CURVE_STEPS
        elif spec.curve is not None or not spec.points:
            raise UserError("give either `points`, or a `curve` and the range it runs `over`.")

    def points(self, values: Mapping[str, Q]) -> tuple[tuple[float, float], ...]:
        pairs: Iterable[tuple[Q, Q | float]]
        if self.curve is None:
            pairs = [(evaluate(x, values), evaluate(y, values)) for x, y in self.pairs]
        else:
            start, end = (evaluate(each, values) for each in self.over)
            xs = [start + (end - start) * step / self.steps for step in range(self.steps + 1)]
            pairs = zip(xs, self._heights(self.curve, xs, values), strict=True)
        return tuple([(round(float(x), 6), round(float(y), 6)) for x, y in pairs])

    def _heights(self, expr: Expr, xs: list[Q], values: Mapping[str, Q]) -> list[float]:
        """The value at each x. Floats are good enough for a picture, and far quicker."""
        if expr == self.along:
            return [*map(float, xs)]
        if expr not in self._varying:
            return [float(evaluate(expr, values))] * len(xs)
        if isinstance(expr, Node) and expr.op in _IN_FLOATS:
            return [*map(_IN_FLOATS[expr.op], *[self._heights(e, xs, values) for e in expr.args])]
        return [float(evaluate(expr, {**values, self.along: x})) for x in xs]
