"""The facts about one query that its entry can test with `when` and print with `<name>`.

The algebra is on the scale of the linear predictor. `eta` is the quantity asked for, and
`intercept`, `trend` and the rest are its pieces, so that a mistake is a piece left out or misused.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial, reduce
from math import prod
from typing import TypeAlias

from statdrill.algebra.expression import Expr, Node, evaluate, names, node, substitute
from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring.expand import Shape
from statdrill.model.arguments import Arguments, Point
from statdrill.model.design import Column, Contrast, Model
from statdrill.model.polynomial import Polynomial, number, polynomial, total
from statdrill.model.queries import Queries
from statdrill.model.simplify import derivative
from statdrill.model.writer import Writer

Sum: TypeAlias = Callable[[], Polynomial]
"""A sum of coefficients, not worked out until it is called."""
PIECES = ("intercept", "trend", "product", "shift", "joint", "tilt")
"""The kinds of column: constant, x, x:z, a level, two levels together, and x with a level."""


def about_model(model: Model) -> Shape:
    plain = all(scheme == "dummy" for scheme in model.spec.coding.values())
    # Without its main effect, as in g + x:g, an interaction has a column for the reference too.
    contrasts = [p for c in model.columns for p in c.pieces if isinstance(p, Contrast)]
    plain = plain and all(p.label != model.reference[p.factor] for p in contrasts)
    kinds = {piece_of(model, column) for column in model.columns}
    return {
        "link": model.link,
        "logged": int(model.logged),
        "dummy": int(plain and "intercept" in kinds),
        "covariates": len(set(model.variables) - set(names(model.offset))),
        "factors": len(model.factors),
        "rows": f"({model.spec.summary.rows})" if model.spec.summary.rows else len(model.spec.data),
        "has_centres": int(bool(model.centres())),
        "tilted": int("tilt" in kinds),
        "interacts": int(bool(kinds & {"product", "joint", "tilt"})),
    }


def piece_of(model: Model, column: Column) -> str:
    levels = sum(isinstance(piece, Contrast) for piece in column.pieces)
    covariates = len(covariates_of(model, column))
    if levels:
        return "tilt" if covariates else "joint" if levels > 1 else "shift"
    return ("intercept", "trend", "product")[min(covariates, 2)]


def covariates_of(model: Model, column: Column) -> list[str]:
    found = [n for piece in column.pieces if not isinstance(piece, Contrast) for n in names(piece)]
    return [name for name in model.variables if name in found]


class Algebra:
    """What one query asks of the linear predictor: a weight for each coefficient."""

    def __init__(self, queries: Queries, takes: str, arguments: Arguments) -> None:
        self.queries, self.model = queries, queries.model
        self.takes, self.arguments = takes, arguments
        self.column: Column | None = None
        self.points = [
            (1, arguments.first),
            *([(-1, arguments.second)] if arguments.second else []),
        ]
        if takes == "cell":
            signs = {"row": -1, "column": -1, "corner": 1}
            self.points += [(signs[k], p) for k, p in arguments.corners(self.model).items()]
        if takes == "term":
            name = queries.column(arguments.term)
            self.column = next(each for each in self.model.columns if each.name == name)
        self._coefficients = {name: polynomial(b) for name, b in queries.coefficients.items()}
        self._coefficients["offset"] = number(ONE)
        self.weights = self._weights(self.points)
        self.form = self._total(self.weights)

    def facts(self, wanted: Collection[str]) -> Shape:
        """Of the sums of coefficients, only those that are `wanted` are worked out."""
        if self.takes == "formula":
            return _about_counts(self.queries, self.arguments.term)
        model, (first, second, covariate, *_) = self.model, self.arguments
        sums = self._pieces()
        sums |= self._of_coefficient(self.column) if self.column else self._of_points()
        facts: Shape = {
            name: _as_fact(sums[name](), self.queries.writer) for name in sums if name in wanted
        }
        x = self.arguments.slots(model)["x"]
        compared = self.compared_factors()
        away = [f for f, level in first.cell.items() if level != model.reference[f]]
        return facts | {
            "free": len(self.form.names.intersection(model.variables)),
            "terms": len(self.form) or 1,
            "corners": int(len(first.cell) == len(away) == 2),
            "curve": self._curve(x),
            "x_at": unparse(first.at[x], 9) if x in first.at else 0,
            "x_start": unparse(second.at[x], 9) if second and x in second.at else 0,
            "reference": int(not away),
            "neither_reference": int(
                len(compared) == 1
                and all(self.level(p, compared[0]) != model.reference[compared[0]]
                        for _, p in self.points)
            ),
            "compared": (
                "" if not second
                else "covariate" if covariate and self.takes == "comparison"
                else "levels" if first.at == second.at else "cases"
            ),
        }  # fmt: skip

    def level(self, point: Point, factor: str) -> str:
        return point.cell.get(factor, self.model.reference[factor])

    def compared_factors(self) -> list[str]:
        levels = {f: {self.level(p, f) for _, p in self.points} for f in self.model.factors}
        return [factor for factor in levels if len(levels[factor]) > 1]

    def depends_on(self, factor: str) -> bool:
        """Whether the quantity changes with a factor that it does not compare."""
        return any(self._moved({factor: level}) != self.form for level in self.model.levels[factor])

    def _pieces(self) -> dict[str, Sum]:
        """`eta` and its pieces. A piece's `_coefficients` are without their covariates' values."""
        model, first = self.model, self.arguments.first
        others = tuple(x for x in model.variables if x != self.arguments.covariate)
        x = self.arguments.slots(model)["x"]

        def piece(name: str, weight: Callable[[Column], Polynomial]) -> Sum:
            columns = [c for c in model.columns if piece_of(model, c) == name]
            return lambda: self._total({c.name: weight(c) for c in columns})

        return {
            "eta": lambda: self.form,
            "offset": lambda: self.weights.get("offset", Polynomial()),
            "constant": self._coefficient(()),
            "own_coefficient": self._coefficient((self.arguments.covariate,)),
            "other_coefficient": self._coefficient(others[:1]),
            "log_coefficient": self._coefficient((Node("log", (x,)),)),
            "square_coefficient": self._coefficient((Node("^", (x, ONE + ONE)),)),
            "own_shift": piece("shift", lambda c: number(model.code(c, first.cell))),
            **{
                name: piece(name, lambda c: self.weights.get(c.name, Polynomial()))
                for name in PIECES
            },
            **{f"{name}_coefficients": piece(name, self._code) for name in PIECES},
        }

    def _of_points(self) -> dict[str, Sum]:
        """`eta` as it would be if something were changed, and the sums at each of its points."""
        model, (first, second, covariate, *_) = self.model, self.arguments
        factor = next(iter(self.compared_factors() or model.factors), "")
        others = [each for each in model.levels.get(factor, ()) if each != model.reference[factor]]
        at_reference = first.cell | ({factor: model.reference[factor]} if factor else {})
        sums: dict[str, Sum] = {
            "next_level": lambda: self._moved({factor: others[0]} if factor else {}),
            "reference_eta": lambda: self._at(Point(at_reference, first.at)),
            "straight": lambda: self._total(self._weights(self.points, straight=True)),
            **self._as_line("eta", lambda: self.form),
        }
        points = {"first": first, "second": second or first} | self.arguments.corners(model)
        for name, point in points.items():
            sums[f"{name}_eta"] = partial(self._at, point)
            sums[f"{name}_main"] = partial(self._without_interactions, point)
            sums[f"{name}_shown"] = partial(self._in_brackets, point)
            sums |= self._as_line(name, sums[f"{name}_eta"])
        if second and covariate and self.takes == "comparison":
            later = Node("+", (second.at.get(covariate, covariate), ONE))
            step = Point(second.cell, second.at | {covariate: later})
            sums["one_unit"] = lambda: self._at(step) - self._at(second)
        return sums

    def _of_coefficient(self, column: Column) -> dict[str, Sum]:
        """The coefficients of its first term alone, of its last, and of all but its level."""
        numbers = tuple(piece for piece in column.pieces if not isinstance(piece, Contrast))
        wanted = {"first_term": column.pieces[:1], "last_term": column.pieces[-1:], "base": numbers}
        return {name: self._coefficient(pieces) for name, pieces in wanted.items()}

    def _coefficient(self, pieces: tuple[Contrast | Expr, ...]) -> Sum:
        """That of the column with these pieces, or 0 if the model has none."""
        found = [column.name for column in self.model.columns if column.pieces == pieces]
        return lambda: total(self._coefficients[name] for name in found)

    def _as_line(self, name: str, sum_: Sum) -> dict[str, Sum]:
        x = self.arguments.slots(self.model)["x"]
        return {
            f"{name}_at_zero": lambda: sum_().intercept(x),
            f"{name}_slope": lambda: sum_().slope(x),
        }

    def _without_interactions(self, point: Point) -> Polynomial:
        weights = self._weights([(1, point)])
        crossed = {column.name for column in self.model.columns if len(column.pieces) > 1}
        return self._total({name: weights[name] for name in weights if name not in crossed})

    def _in_brackets(self, point: Point) -> Polynomial:
        """For the working: a value such as x + k is not multiplied out."""
        kept = {x: unparse(value, 9) for x, value in point.at.items() if isinstance(value, Node)}
        return self._at(Point(point.cell, {**point.at, **kept}))

    def _weights(
        self, points: list[tuple[int, Point]], straight: bool = False
    ) -> dict[str, Polynomial]:
        """With `straight`, as if no covariate were logged or squared."""
        if self.column:
            return {self.column.name: number(ONE)}
        weights = {}
        for column in self.model.columns:
            numeric = [piece for piece in column.pieces if not isinstance(piece, Contrast)]
            if (
                straight
                and len(own := covariates_of(self.model, column)) == len(column.pieces) == 1
            ):
                numeric = [own[0]]
            product = reduce(partial(node, "*"), numeric) if numeric else ONE
            codes = [(sign * self.model.code(column, point.cell), point) for sign, point in points]
            weights[column.name] = self._weighted(product, codes)
        return weights | {"offset": self._weighted(self.model.offset, points)}

    def _weighted(self, expr: Expr, points: Sequence[tuple[Q | int, Point]]) -> Polynomial:
        """The sum, over the points, of each one's weight times `expr` there, or times its slope."""
        if self.takes in ("slope", "slopes"):
            expr = derivative(expr, self.arguments.covariate)
        return total(number(Q(n)) * polynomial(substitute(expr, p.at)) for n, p in points if n)

    def _code(self, column: Column) -> Polynomial:
        """The column's weight if its covariates counted for 1."""
        codes = [sign * self.model.code(column, point.cell) for sign, point in self.points]
        return number((sum(codes, ZERO) or codes[0]) if self.weights.get(column.name) else ZERO)

    def _curve(self, x: str) -> str:
        """How x enters the model, if not in a straight line."""
        pieces = [p for c in self.model.columns for p in c.pieces if isinstance(p, Node)]
        bent = [p for p in pieces if x in names(p) and p.op not in ("+", "-")]
        kinds: dict[Expr, str] = {parse(f"log({x})"): "log", parse(f"{x}^2"): "square"} if x else {}
        return kinds.get(bent[0], "other") if bent else ""

    def _moved(self, levels: Mapping[str, str]) -> Polynomial:
        points = [(sign, Point({**p.cell, **levels}, p.at)) for sign, p in self.points]
        return self._total(self._weights(points))

    def _at(self, point: Point) -> Polynomial:
        return self._total(self._weights([(1, point)]))

    def _total(self, weights: Mapping[str, Polynomial]) -> Polynomial:
        return total(self._coefficients[name] * each for name, each in weights.items() if each)


def _as_fact(sum_: Polynomial, writer: Writer) -> str | int:
    """0 stays a number, so that `when` can test for it."""
    return unparse(writer.write(sum_), 9) if sum_ else 0


def about_refit(main: Queries, new: Queries, column: Column | None) -> Shape:
    """How a refit differs from the main model, and what one of its coefficients was before."""
    moved = [f for f in new.model.factors if new.model.reference[f] != main.model.reference.get(f)]
    means = new.model.centres()
    kind = "relevelled" if moved and not means else "centred" if means and not moved else "other"
    facts: Shape = {"refit": kind, "before": 0, "mirrored": 0, "cross_term": 0}
    if column and kind != "other":
        for old in main.model.columns:
            if _identity(main.model, old) == _identity(new.model, column):
                facts["before"] = old.name
        exact = new.coefficients[column.name]
        flip = {mean: node("neg", mean) for each in means.values() for mean in names(each)}
        mirrored = substitute(exact, flip)
        if not means:
            mirrored = node("-", node("*", Q(2), parse(str(facts["before"]))), exact)
        facts["mirrored"] = _as_fact(polynomial(mirrored), new.writer)
        crossed = [t for t in polynomial(exact).each_term() if len(t.names & flip.keys()) > 1]
        facts["cross_term"] = _as_fact(total(crossed), new.writer)
    return facts


def _identity(model: Model, column: Column) -> set[str]:
    labels = {piece.label for piece in column.pieces if isinstance(piece, Contrast)}
    return labels | set(covariates_of(model, column))


def _about_counts(queries: Queries, formula: tuple[Expr, ...]) -> Shape:
    """The sizes of the model's own design, or of that of another formula."""
    model = queries.model
    columns = model.design(formula[0]) if formula else model.columns
    terms = list(dict.fromkeys(column.term for column in columns))
    sizes = [[len(model.levels[v]) for v in t.split(":") if v in model.levels] for t in terms]
    crossed = any(":" in term for term in terms)
    by_term = " + ".join(" * ".join(f"({n} - 1)" for n in size) or "1" for size in sizes)
    adds_up = sum(prod(n - 1 for n in size) for size in sizes) == len(columns)
    return {
        "layout": "additive" if not crossed else "full" if adds_up else "combined",
        "own": int(not formula),
        "rank": int(evaluate(queries.parameters(*formula), {})),
        "width": len(columns),
        "by_term": by_term if adds_up else 0,
        "observed": len(model.cells()),
        "possible": prod(map(len, model.levels.values())),
        "with_references": sum(map(prod, sizes)),
        "term_count": len(terms),
        "has_intercept": int("intercept" in terms),
    }
