"""The facts about a model and a query that the query's file tests with `when`.

Those that are sums of coefficients are in `sums`, and those that are words are in `phrases`.
"""

from math import prod

from statdrill.algebra.expression import Expr, Node, evaluate, names, node, substitute
from statdrill.algebra.numbers import Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring.query_files import Facts
from statdrill.model.basic_queries import BasicQueries
from statdrill.model.defaults.quantity import Quantity
from statdrill.model.defaults.sums import as_fact
from statdrill.model.design import Column, Contrast, Model
from statdrill.model.polynomial import polynomial, total


def about_model(model: Model) -> Facts:
    is_dummy = all(scheme == "dummy" for scheme in model.spec.coding.values())
    # Without its main effect, as in g + x:g, an interaction has a column for the reference too.
    contrasts = [p for c in model.columns for p in c.pieces if isinstance(p, Contrast)]
    is_dummy = is_dummy and all(p.label != model.reference[p.factor] for p in contrasts)
    roles = set(map(model.role, model.columns))
    return {
        "link": model.link,
        "logged": int(model.logged),
        # Each level's coefficient is its difference from the reference.
        "dummy": int(is_dummy and "intercept" in roles),
        "covariates": len(set(model.variables) - set(names(model.offset))),
        "factors": len(model.factors),
        # 0 if the template does not say.
        "rows": f"({model.spec.summary.rows})" if model.spec.summary.rows else len(model.spec.data),
        "has_centres": int(bool(model.centres())),
        # The levels have slopes of their own.
        "tilted": int("tilt" in roles),
        "interacts": int(bool(roles & {"product", "joint", "tilt"})),
    }


def about_quantity(quantity: Quantity) -> Facts:
    model, (first, second, *_), x = quantity.model, quantity.arguments, quantity.x
    if quantity.takes == "formula":
        return _about_counts(quantity.queries, quantity.arguments.term)
    compared = quantity.compared_factors()
    levels = {quantity.level(point, factor) for _, point in quantity.points for factor in compared}
    away = [f for f, level in first.cell.items() if level != model.reference[f]]
    found: Facts = {"piece": model.role(quantity.column)} if quantity.column else {}
    return found | {
        # How many covariates are left without a value.
        "free": len(quantity.eta.names.intersection(model.variables)),
        "terms": len(quantity.eta) or 1,
        # It names a level of each of two factors, and neither is the reference.
        "corners": int(len(first.cell) == len(away) == 2),
        "curve": _curve(model, x),
        "x_at": unparse(first.at[x], 9) if x in first.at else 0,
        "x_start": unparse(second.at[x], 9) if second and x in second.at else 0,
        "reference": int(not away),
        "neither_reference": int(len(compared) == 1 and model.reference[compared[0]] not in levels),
        "compared": _compared(quantity),
    }


def _compared(quantity: Quantity) -> str:
    first, second, covariate, *_ = quantity.arguments
    if not second:
        return ""
    if covariate and quantity.takes == "comparison":
        return "covariate"
    return "levels" if first.at == second.at else "cases"


def _curve(model: Model, x: str) -> str:
    """How x enters the model, if not in a straight line."""
    pieces = [p for column in model.columns for p in column.pieces if isinstance(p, Node)]
    bent = [p for p in pieces if x in names(p) and p.op not in ("+", "-")]
    kinds: dict[Expr, str] = {parse(f"log({x})"): "log", parse(f"{x}^2"): "square"} if x else {}
    return kinds.get(bent[0], "other") if bent else ""


def about_refit(main: BasicQueries, new: BasicQueries, column: Column | None) -> Facts:
    """How a refit differs from the main model, and three sums for one of its coefficients.

    `before` is what it was in the main model, and `mirrored` is it with the change made the wrong
    way. `cross_term` is the term that multiplies two centres.
    """
    moved = [f for f in new.model.factors if new.model.reference[f] != main.model.reference.get(f)]
    means = new.model.centres()
    kind = "relevelled" if moved and not means else "centred" if means and not moved else "other"
    facts: Facts = {"refit": kind, "before": 0, "mirrored": 0, "cross_term": 0}
    if column and kind != "other":
        for old in main.model.columns:
            if _identity(main.model, old) == _identity(new.model, column):
                facts["before"] = old.name
        exact = new.coefficients[column.name]
        flip = {mean: node("neg", mean) for each in means.values() for mean in names(each)}
        mirrored = substitute(exact, flip)
        if not means:
            mirrored = node("-", node("*", Q(2), parse(str(facts["before"]))), exact)
        facts["mirrored"] = as_fact(polynomial(mirrored), new.writer)
        crossed = [t for t in polynomial(exact).each_term() if len(t.names & flip.keys()) > 1]
        facts["cross_term"] = as_fact(total(crossed), new.writer)
    return facts


def _identity(model: Model, column: Column) -> set[str]:
    """What a column has in common with its counterpart in a refit."""
    labels = {piece.label for piece in column.pieces if isinstance(piece, Contrast)}
    return labels | set(model.variables_in(column))


def _about_counts(queries: BasicQueries, formula: tuple[Expr, ...]) -> Facts:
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
