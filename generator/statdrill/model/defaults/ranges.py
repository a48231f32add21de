"""Where a problem's covariates range, and the default conditions that keep its numbers sensible."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from statdrill.algebra.expression import Expr, names, node
from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.model.arguments import Point
from statdrill.model.defaults import facts
from statdrill.model.defaults.query_part import QueryPart
from statdrill.model.design import Model

_MOST_POINTS = 48
_LARGEST_ETA = {"log": 14, "logit": 9}


class Ranges:
    def __init__(self, model: Model, parts: Sequence[QueryPart], numbers: Collection[str]) -> None:
        """`numbers` are the names that have a value in every draw."""
        self.model, self.numbers = model, numbers
        self.points = [point for part in parts for _, point in part.quantity.points]
        """Where the parts ask."""

    def bounds(self, x: str) -> tuple[Expr, Expr] | None:
        """The range of a covariate, if the template or its stories give one."""
        spec = self.model.spec
        if x in names(self.model.offset):
            return ONE, ONE
        if x in spec.summary.ranges:
            low, high = (parse(str(end)) for end in spec.summary.ranges[x])
            return low, high
        if spec.data and all(isinstance(row.get(x), int | float) for row in spec.data):
            seen = sorted(float(row[x]) for row in spec.data)
            return parse(str(seen[0])), parse(str(seen[-1]))
        if f"{x}_max" not in self.numbers:
            return None
        bottom = ZERO if self.model.is_straight(x) else node("/", f"{x}_max", Q(10))
        return f"{x}_min" if f"{x}_min" in self.numbers else bottom, f"{x}_max"

    def asked(self, x: str) -> list[Expr]:
        """The values that the parts give a covariate."""
        return list(dict.fromkeys(p.at[x] for p in self.points if self.fixes(p, [x])))

    def fixes(self, point: Point, covariates: Collection[str]) -> bool:
        """Whether the point gives each of these a number."""
        free = set(self.model.variables)
        return all(x in point.at and not free & set(names(point.at[x])) for x in covariates)

    def within_story(self) -> Iterator[str]:
        """Predictions lie between the story's `low` and `high`, where asked and at the corners."""
        model = self.model
        if model.drawn and model.link != "logit" and {"low", "high"} <= set(self.numbers):
            corners = (
                Point(cell, dict(zip(model.variables, ends, strict=True)))
                for ends in product(*(self.bounds(x) or () for x in model.variables))
                for cell in model.cells()
            )
            # With an offset, the story's range is for the rate.
            asked = self._closed() if model.offset == 0 else []
            for point in dict.fromkeys(map(str, [*asked, *islice(corners, _MOST_POINTS)])):
                mean = f"exp(mean({point}))" if model.logged else f"mean({point})"
                yield f"low <= {mean} <= high"

    def as_stories_expect(self, parts: Sequence[QueryPart]) -> Iterator[str]:
        """No probability is all but certain, slopes share a sign, and crossings are in range."""
        model = self.model
        if model.link == "logit":
            yield from (f"0.02 <= mean({point}) <= 0.98" for point in self._closed())
        x, *others = model.variables or [""]
        if facts.about_model(model)["tilted"] and not others and model.is_straight(x):
            first, *rest = [f"slope({x}, {Point(cell, {})})" for cell in model.cells()]
            yield from (f"{first} * {each} > 0" for each in rest)
        for part in parts:
            if part.defaults.get("solves_for_x") and (bounds := self.bounds(part.x)):
                yield f"{unparse(bounds[0])} < {part.name} < {unparse(bounds[1])}"

    def not_extreme(self) -> Iterator[str]:
        """Grids that were meant for another link give means that no calculator can handle."""
        if self.model.drawn and (most := _LARGEST_ETA.get(self.model.link)):
            yield from (f"abs(eta({point})) < {most}" for point in self._closed())

    def _closed(self) -> list[Point]:
        return [point for point in self.points if self.fixes(point, self.model.variables)]
