"""The default plot: the fitted means, with a mark for what the parts ask."""

from collections.abc import Mapping, Sequence
from typing import Any

from statdrill.algebra.expression import Expr, names, node
from statdrill.algebra.numbers import ONE, Q
from statdrill.algebra.syntax import unparse
from statdrill.authoring.expand import fill
from statdrill.authoring.query_files import phrase
from statdrill.model.arguments import Point
from statdrill.model.defaults import facts, phrases
from statdrill.model.defaults.query_part import QueryPart
from statdrill.model.defaults.ranges import Ranges

_MOST_CURVES = 8
_MOST_MARKS = 2


class DefaultPlot:
    """It runs along a covariate, `x`, or if the model has none, along the levels of `factor`."""

    def __init__(self, ranges: Ranges, parts: Sequence[QueryPart]) -> None:
        """`parts` are those that may be marked."""
        self.ranges, self.model = ranges, ranges.model
        model = self.model
        self.value_names = phrases.ValueNames("plot")
        along = [x for x in model.variables if x not in names(model.offset)]
        self.x = next((p.arguments.covariate for p in parts if p.arguments.covariate in along), "")
        self.x = self.x or next(iter(along), "")
        # A gap between two levels is upright only if their factor is not on the axis.
        compared = [p.quantity.compared_factors() for p in parts if p.arguments.second][:1]
        factors = sorted(model.factors, key=lambda factor: [factor] in compared)
        self.factor = "" if self.x else next(iter(factors), "")
        self.others = [name for name in model.variables if name != self.x]
        self.baseline = self._baseline()
        self.curves = self._curves()
        self.marked = self._marked(parts)

    def tables(self, words: Mapping[str, Any]) -> dict[str, Any]:
        """`words` are those of `shared/page.toml`."""
        model, x, first = self.model, self.x, self.curves[0]
        if (model.spec.withheld and not self.baseline) or not (x or self.factor):
            return {}
        fixed = {z: at for z, at in first.at.items() if all(c.at[z] == at for c in self.curves)}
        curves = [curve for curve in self.curves if curve.cell != self.baseline or not curve.cell]
        series = [self._series(curve, fixed) for curve in curves]
        if self.baseline:
            other = phrases.about_point(Point(self.baseline, {}), self.value_names)
            words = {k: fill(v, {"other": other}) for k, v in words["differences"].items()}
        captions = [fill(words["caption"], {"along": phrases.word(x or self.factor)})]
        if fixed:
            values = phrases.listing(self.value_names.values(fixed.items()))
            captions.append(phrase("plotted_at", items=values))
        plot = {
            "caption": phrases.tidy(
                " ".join(dict.fromkeys([*captions, *(p.defaults["caption"] for p in self.marked)]))
            ),
            "x_label": phrase("axis", x=x) if x else phrase("factor_axis", factor=self.factor),
            "y_label": words["y_label"],
            "series": series + [self._mark(part) for part in self.marked],
        }
        if self.factor:
            return plot | {"categories": list(map(phrases.word, model.levels[self.factor]))}
        return plot | {"along": x, "over": self._over()}

    def _baseline(self) -> dict[str, str]:
        """The reference cell, if only its own line is withheld. Differences from it are drawn."""
        model = self.model
        pieces = {model.role(c) for c in model.columns if c.name in model.spec.withheld}
        plain = self.x and model.link == "identity" and facts.about_model(model)["dummy"]
        known = plain and pieces and pieces <= {"intercept", "trend"}
        return {factor: model.reference[factor] for factor in model.factors} if known else {}

    def _height(self, point: Point) -> str:
        less = f" - mean({Point(self.baseline, point.at)})" if self.baseline else ""
        return f"mean({point}){less}"

    def _curves(self) -> list[Point]:
        """Every cell, at each setting of the other covariates that a part asks about."""
        model, ranges = self.model, self.ranges
        settings = [p.at for p in ranges.points if ranges.fixes(p, self.others)]
        settings = settings or [{z: self._typical(z) for z in self.others}]
        # A covariate that interacts with x is shown at both ends of its range too.
        products = [model.variables_in(column) for column in model.columns]
        for z in [z for z in self.others if any({self.x, z} <= set(own) for own in products)][:1]:
            settings += [settings[0] | {z: end} for end in ranges.bounds(z) or ()]
        curves = [self._curve_of(Point(cell, at)) for at in settings for cell in model.cells()]
        return list({str(curve): curve for curve in curves}.values())[:_MOST_CURVES]

    def _curve_of(self, point: Point) -> Point:
        model = self.model
        cell = {f: point.cell.get(f, model.reference[f]) for f in model.factors if f != self.factor}
        return Point(cell, {z: point.at[z] for z in self.others if z in point.at})

    def _typical(self, x: str) -> Expr:
        bounds = self.ranges.bounds(x)
        middle = node("/", node("+", *bounds), Q(2)) if bounds and bounds[0] != bounds[1] else ONE
        return next(iter(self.ranges.asked(x)), middle)

    def _marked(self, parts: Sequence[QueryPart]) -> list[QueryPart]:
        """At most one comparison, and two marks in all: more cannot be read."""
        found = [
            part
            for part in parts
            if part.defaults.get("mark")
            and all(self._curve_of(point) in self.curves for _, point in part.quantity.points)
            and (
                part.x == self.x
                if part.defaults.get("solves_for_x")
                else all(
                    self.ranges.fixes(p, self.model.variables) for _, p in part.quantity.points
                )
            )
        ]
        pairs = [part for part in found if len(part.defaults["mark"]["points"]) > 1]
        pairs.sort(key=lambda part: part.defaults["mark"]["style"] != "gap")
        # A prediction's dot would often sit on the end of the comparison's bar.
        single = [
            p for p in found if p not in pairs and (not pairs or p.defaults.get("solves_for_x"))
        ]
        return (pairs[:1] + single)[:_MOST_MARKS]

    def _series(self, curve: Point, fixed: Mapping[str, Expr]) -> dict[str, Any]:
        varying = {z: value for z, value in curve.at.items() if z not in fixed}
        label = phrases.about_point(Point(curve.cell, varying), self.value_names)
        if self.x:
            return {"label": label, "curve": self._height(curve)}
        model = self.model
        seen = [{factor: cell[factor] for factor in model.factors} for cell in model.cells()]
        cells = [curve.cell | {self.factor: level} for level in model.levels[self.factor]]
        points = [[n, f"mean({Point(c, curve.at)})"] for n, c in enumerate(cells, 1) if c in seen]
        return {"label": label, "points": points, "style": "line" if curve.cell else "dots"}

    def _mark(self, part: QueryPart) -> dict[str, Any]:
        mark, points = dict(part.defaults["mark"]), []
        for name in mark["points"]:
            cell, at = point = getattr(part.arguments, name)
            if self.factor:
                level = part.quantity.level(point, self.factor)
                across = str(self.model.levels[self.factor].index(level) + 1)
            else:
                at = {self.x: part.name} | at
                across = unparse(at[self.x])
            points.append([across, self._height(Point(cell, at))])
        if mark["style"] == "gap" and points[0][0] != points[-1][0]:
            # Side by side, the bar rises from the height of the second to the first.
            points[0][0] = points[-1][0]
        return mark | {"points": points}

    def _over(self) -> list[str]:
        solved = [part.name for part in self.marked if part.defaults.get("solves_for_x")]
        asked = ", ".join([*map(unparse, self.ranges.asked(self.x)[:8]), *solved])
        if bounds := self.ranges.bounds(self.x):
            low, high = map(unparse, bounds)
        else:
            high = f"max(1, 1.25 * max(0, {asked}))" if asked else "10"
            low = "0" if self.model.is_straight(self.x) else f"{high} / 10"
        return [f"min({low}, {asked})", f"max({high}, {asked})"] if asked else [low, high]
