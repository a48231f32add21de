"""A template's plot, as the points that one draw gives it."""

from collections.abc import Iterator, Mapping

import msgspec

from statdrill.algebra.expression import Expr, Undefined, evaluate
from statdrill.algebra.numbers import Q
from statdrill.authoring.template import PlotSpec, SeriesSpec
from statdrill.drawing.family import Family
from statdrill.errors import UserError, located
from statdrill.model.polynomial import polynomial
from statdrill.problem import Plot, Series

_CURVE_STEPS = 24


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
        except (Undefined, OverflowError):
            # Pinned numbers can leave a point undefined, and the problem stands without its plot.
            return None
        names = [text[f"plot.categories no. {n + 1}"] for n in range(len(self.spec.categories))]
        labels = text["plot.caption"], text["plot.x_label"], text["plot.y_label"]
        return Plot(*labels, series, tuple(names)) if series else None


class _Series:
    def __init__(self, family: Family, plot: PlotSpec, spec: SeriesSpec) -> None:
        self.spec, self.along = spec, plot.along
        self.show = family.number(spec.show)
        self.pairs = [(family.number(x), family.number(y)) for x, y in spec.points]
        self.curve: Expr | None = None
        over = spec.over or plot.over
        if spec.curve is not None and over and not spec.points:
            self.curve = family.number(spec.curve, [plot.along])
            self.over = [family.number(end) for end in over]
            self.steps = 1 if polynomial(self.curve).is_line(plot.along) else _CURVE_STEPS
        elif spec.curve is not None or not spec.points:
            raise UserError("give either `points`, or a `curve` and the range it runs `over`.")

    def points(self, values: Mapping[str, Q]) -> tuple[tuple[float, float], ...]:
        if self.curve is None:
            pairs = [(evaluate(x, values), evaluate(y, values)) for x, y in self.pairs]
        else:
            start, end = (evaluate(each, values) for each in self.over)
            at, pairs = dict(values), []
            for step in range(self.steps + 1):
                at[self.along] = x = start + (end - start) * step / self.steps
                pairs.append((x, evaluate(self.curve, at)))
        return tuple([(round(float(x), 6), round(float(y), 6)) for x, y in pairs])
