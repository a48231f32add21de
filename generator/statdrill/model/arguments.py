"""Read the arguments of a query: the levels and values that it names, and what it compares."""

from collections.abc import Sequence
from typing import NamedTuple

from statdrill.algebra.expression import Expr, Node, node
from statdrill.algebra.numbers import ONE, Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring import expand
from statdrill.authoring.query_files import Query
from statdrill.errors import UserError, suggest
from statdrill.model.design import Column, Contrast, Model, spelled


class Point(NamedTuple):
    """Where the model is asked. A factor left out is at its reference; a covariate stays free."""

    cell: dict[str, str]
    at: dict[str, Expr]

    def __str__(self) -> str:
        values = [f"{x}={unparse(value)}" for x, value in self.at.items()]
        return ", ".join([*map(spelled, self.cell.values()), *values])


class Arguments(NamedTuple):
    first: Point
    second: Point | None = None
    """What `first` is compared with."""
    covariate: str = ""
    """The one that changes, or whose slope is wanted."""
    term: tuple[Expr, ...] = ()
    """The arguments as written, where they name a coefficient or a formula."""
    options: dict[str, Expr] = {}

    def slots(self, model: Model) -> dict[str, str]:
        """The arguments as text, for the `<names>` in a query's answer."""
        # Where `x` is not named, it is a covariate without a value, and one that has a slope for
        # each level if there is such a one.
        by_level = {p for c in model.columns if _has_level(c) for p in c.pieces if type(p) is str}
        likeliest = sorted(model.variables, key=lambda x: (x in self.first.at, x not in by_level))
        found = {name: unparse(value, 9) for name, value in self.options.items()}
        found |= {"first": str(self.first), "second": str(self.second or "")}
        found["x"] = self.covariate or next(iter(likeliest), "")
        found["term"] = ", ".join(map(unparse, self.term))
        return found | {name: str(point) for name, point in self.corners(model).items()}

    def corners(self, model: Model) -> dict[str, Point]:
        """For a cell of two factors: the cells with either of them, or both, at its reference."""
        cell, at = self.first
        if len(cell) < 2:
            return {}
        a, b = ({factor: model.reference[factor]} for factor in list(cell)[:2])
        moved = {"row": b, "column": a, "corner": a | b}
        return {name: Point(cell | levels, at) for name, levels in moved.items()}


def read(name: str, query: Query, model: Model, args: Sequence[Expr]) -> Arguments:
    """The arguments of the query `name`."""
    if not expand.holds(query.needs, {"link": model.link, "logged": int(model.logged)}):
        raise UserError(query.refusal)
    args, options = _options(args, [*query.options])
    for option, default in query.options.items():
        if option not in options and not default:
            raise UserError(f"{name}() needs the argument {option}=. Add it.")
        options.setdefault(option, parse(default or "0"))
    found = _READERS[query.takes](model, args)
    return found._replace(options=options | found.options)


def point(model: Model, args: Sequence[Expr]) -> Point:
    cell: dict[str, str] = {}
    at: dict[str, Expr] = {}
    for arg in map(model.level_named, args):
        match arg:
            case Node("=", (str(name), value)) if name in model.covariates:
                at[name] = value
            case Node("=", (str(name), _)) if name not in model.levels:
                raise UserError(f"'{name}' is no covariate. {suggest(name, model.covariates)}")
            case str() if arg in model.factor_of and model.factor_of[arg] not in cell:
                cell[model.factor_of[arg]] = arg
            case _:
                raise UserError(_not_a_level(model, arg))
    return Point(cell, at)


def _not_a_level(model: Model, arg: Expr) -> str:
    what = "an argument" if isinstance(arg, Q) else f"'{unparse(arg)}'"
    if not model.levels:
        return (
            f"{what} is not a level, since the model lists none. Give a covariate as x=2, "
            'or add levels = { group = ["A", "B"] } to the model.'
        )
    return (
        f"{what} is not a level, or is a factor's second. Name one level of each factor "
        f"({', '.join(map(spelled, model.factor_of))}), and covariates as x=2."
    )


def slope(model: Model, args: Sequence[Expr]) -> Arguments:
    """`x, B, z=2`: a covariate, then a point."""
    covariate = _covariate(model, args)
    return Arguments(point(model, args[1:]), covariate=covariate)


def _cell(model: Model, args: Sequence[Expr]) -> Arguments:
    """`A2, B2`: a level of each of two factors, neither the reference."""
    found = point(model, args)
    if len(found.cell) < 2 or set(list(found.cell.values())[:2]) & set(model.reference.values()):
        raise UserError("name a level of each of two factors, neither of them the reference.")
    return Arguments(found)


def _comparison(model: Model, args: Sequence[Expr]) -> Arguments:
    """`B, A, x=2` compares levels, `x, B, by=2` two values of x, and `case(), case()` anything."""
    match args:
        case (Node("case", first), Node("case", second)):
            return Arguments(point(model, first), point(model, second))
        case (str(name), *rest) if name in model.covariates:
            return _increase(model, name, rest)
    args = [model.level_named(arg) for arg in args]
    levels = [arg for arg in args if isinstance(arg, str) and arg in model.factor_of]
    factors = [model.factor_of[level] for level in levels]
    seconds = [level for i, level in enumerate(levels) if factors[i] in factors[:i]]
    found = point(model, [arg for arg in args if arg not in seconds])
    if not seconds or len(set(levels)) < len(levels):
        raise UserError(
            "say what is compared: two levels of one factor, as in (B, A), or a covariate "
            "and its increase, as in (x, by=2)."
        )
    return Arguments(found, Point(found.cell | point(model, seconds).cell, found.at))


def _increase(model: Model, name: str, args: Sequence[Expr]) -> Arguments:
    ways = [each for each in ("by", "to", "percent") if each not in model.covariates]
    args, options = _options(args, ways)
    start = point(model, args)
    if len(options) > 1 or (options.keys() - {"by"} and name not in start.at):
        raise UserError(f"give either by=, or both {name}= and to=, or both {name}= and percent=.")
    if "percent" in options:
        factor = node("+", ONE, node("/", options["percent"], Q(100)))
        options["to"] = node("*", start.at[name], factor)
    by = node("-", options["to"], start.at[name]) if "to" in options else options.get("by", ONE)
    end = options.get("to", node("+", start.at.get(name, name), by))
    options = {way: options[way] for way in options if way != "to"} | {"by": by}
    return Arguments(Point(start.cell, start.at | {name: end}), start, name, options=options)


def _slopes(model: Model, args: Sequence[Expr]) -> Arguments:
    """`x, B, A`: a covariate, then a comparison."""
    covariate = _covariate(model, args)
    return _comparison(model, args[1:])._replace(covariate=covariate)


def _has_level(column: Column) -> bool:
    return any(isinstance(piece, Contrast) for piece in column.pieces)


def _covariate(model: Model, args: Sequence[Expr]) -> str:
    if not args or args[0] not in model.covariates:
        known = ", ".join(model.covariates) or "none"
        raise UserError(f"a slope's first argument is a covariate. The model has: {known}.")
    return str(args[0])


def _options(args: Sequence[Expr], known: Sequence[str]) -> tuple[list[Expr], dict[str, Expr]]:
    """The other arguments, and those of the form `name=value` whose name is known."""
    taken = [a for a in args if isinstance(a, Node) and a.op == "=" and a.args[0] in known]
    return [a for a in args if a not in taken], {str(a.args[0]): a.args[1] for a in taken}


def _as_written(model: Model, args: Sequence[Expr]) -> Arguments:
    return Arguments(Point({}, {}), term=tuple(args))


_READERS = {
    "point": lambda model, args: Arguments(point(model, args)),
    "cell": _cell,
    "comparison": _comparison,
    "slope": slope,
    "slopes": _slopes,
    "term": _as_written,
    "formula": _as_written,
}
