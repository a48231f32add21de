"""The pieces of a query's sentences that name levels and values: "for B when x is 2 years"."""

import re
from collections.abc import Iterable, Sequence

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, Node, names
from statdrill.algebra.numbers import ONE
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring.query_files import Facts, phrase
from statdrill.model.arguments import Point
from statdrill.model.defaults.quantity import Quantity
from statdrill.model.design import Column, Contrast, Model


def word(name: str) -> str:
    """The story's word for a name."""
    return f"{{{{ {name} }}}}" if _is_name(name) else name


def plain_word(name: str) -> str:
    """What stands for a name that the story has no word for."""
    return name.replace("_", " ")


def _tag(name: str) -> str:
    """The same inside math."""
    return f"{{{{ {name} | text }}}}" if _is_name(name) else latex.text(name)


def _is_name(name: str) -> bool:
    """Whether text can refer to it. A level may be called "low dose", or "none"."""
    return name.isidentifier() and name.lower() not in ("none", "true", "false", "not")


def listing(items: Iterable[str]) -> str:
    *rest, last = [*items] or [""]
    return phrase("list", items=", ".join(rest), last=last) if rest else last


def tidy(text: str) -> str:
    """Close the gap that an empty phrase leaves, and start each sentence with a capital."""
    text = re.sub(r"(^|[.?:] |[.?]\n|%} )[ ,]+", r"\1", text.strip())
    text = re.sub(r" *\n\s*\n *", "\n\n", text)
    text = re.sub(r"[ ,]+([?.:,])(?=\s|$)", r"\1", re.sub(" +", " ", text))
    return re.sub(
        r"(^|[.?](?:{% endif %})?\s+)([a-z])", lambda found: found[1] + found[2].upper(), text
    )


class ValueNames:
    """Text can print only names and numbers, so a value such as x + k is given a `let`."""

    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.lets: dict[str, str] = {}

    def name(self, value: Expr) -> str:
        if not isinstance(value, Node) and "." not in (value if isinstance(value, str) else ""):
            return unparse(value)
        known = {text: name for name, text in self.lets.items()}
        name = known.get(unparse(value), f"{self.owner}__value{len(self.lets)}")
        self.lets[name] = unparse(value)
        return name

    def values(self, at: Iterable[tuple[str, Expr]]) -> list[str]:
        return [phrase("value", x=x, value=self.name(value)) for x, value in at]


def about_query(quantity: Quantity, value_names: ValueNames) -> Facts:
    """`where` names only what matters to `eta`; `everywhere` names what matters to a mean."""
    model, arguments = quantity.model, quantity.arguments
    facts: Facts = {f"{k}_value": value_names.name(v) for k, v in arguments.options.items()}
    if quantity.takes == "formula":
        terms = [c.term for c in (model.design(*arguments.term) if arguments.term else [])]
        used = [
            v for v in (*model.variables, *model.levels) if any(v in t.split(":") for t in terms)
        ]
        return facts | {"predictors": listing(map(word, used or model.variables + model.factors))}
    if quantity.column:
        return facts | _about_coefficient(model, quantity.column)
    first, second = arguments.first, arguments.second or arguments.first
    factors = quantity.compared_factors()
    changed = [x for x in model.variables if first.at.get(x) != second.at.get(x)]
    x = quantity.x
    for name, point in (("level", first), ("other", second)):
        levels = [quantity.level(point, factor) for factor in factors or model.factors]
        facts[name] = _cell(levels)
        facts[f"{name}_tag"] = ", ".join(map(_tag, levels))
        facts[f"{name}_x"] = (
            value_names.name(point.at[x]) if x in point.at and x in second.at else ""
        )
        if changed and not arguments.covariate:
            clauses = [
                phrase("level", factor=f, level=word(quantity.level(point, f))) for f in factors
            ]
            clauses += value_names.values((x, point.at.get(x, x)) for x in changed)
            facts[name] = phrase("case", items=listing(clauses))
    shared = [factor for factor in model.factors if factor not in factors]
    named = [f for f in shared if f in first.cell or quantity.depends_on(f)]
    at = [(x, first.at[x]) for x in model.variables if x in first.at and x not in changed]
    free = quantity.eta.names
    held = [x for x in model.variables if x not in {*first.at, *free, arguments.covariate}]
    held += [factor for factor in shared if factor not in named]
    for name, chosen, fixed in (("where", named, held), ("everywhere", shared, [])):
        levels = [quantity.level(first, factor) for factor in chosen]
        facts[name] = _where(levels, value_names.values(at), fixed)
    return facts | {
        "x_symbol": latex.symbol(x, {}),
        "by_percent": int("percent" in arguments.options),
        "x_plain": plain_word(x),
        "single": int(arguments.options.get("by") == ONE),
    }


def about_point(point: Point, value_names: ValueNames) -> str:
    """A point as a plot's key names it."""
    levels = [_cell(list(point.cell.values()))] if point.cell else []
    values = [phrase("key", x=x, value=value_names.name(value)) for x, value in point.at.items()]
    return ", ".join([*levels, *values])


def _where(levels: Sequence[str], values: Sequence[str], held: Sequence[str]) -> str:
    place = [phrase("for", items=_cell(levels))] if levels else []
    place += [phrase("when", items=listing(values))] if values else []
    fixed = phrase("held", items=listing(map(word, held))) if held else ""
    return ", ".join(filter(None, [" ".join(place), fixed]))


def _cell(levels: Sequence[str]) -> str:
    first, *rest = [word(level) for level in levels] or [""]
    return phrase("cell", first=first, items=listing(rest)) if rest else first


def _about_coefficient(model: Model, column: Column) -> Facts:
    pieces = [_piece(model, piece) for piece in column.pieces]
    symbol = latex.symbol(column.name, {})
    own = set(map(str, column.pieces))
    wider = any(own < set(map(str, each.pieces)) for each in model.columns)
    if not all(pieces):
        name = phrase("by_symbol", symbol=symbol)
    elif len(pieces) == 1:
        name = phrase("main_effect" if wider else "coefficient", item=pieces[0])
    else:
        name = phrase("interaction", items=listing(pieces)) if pieces else phrase("intercept")
    contrasts = [piece for piece in column.pieces if isinstance(piece, Contrast)]
    covariates = model.variables_in(column)
    facts: Facts = {"coefficient": name, "coefficient_symbol": symbol, "name": column.name}
    facts |= dict(zip(("x", "z"), [*covariates, "", ""], strict=False))
    levels = [(word(c.label), word(model.reference[c.factor])) for c in contrasts]
    for suffix, (level, other) in zip(("", "_2"), [*levels, ("", ""), ("", "")], strict=False):
        facts |= {f"level{suffix}": level, f"other{suffix}": other}
    facts["plain"] = int(all(pieces) and not any(isinstance(p, Node) for p in column.pieces))
    facts |= {
        "wider": int(wider),
        "order": len(pieces),
        "x_symbol": latex.symbol(str(facts["x"]), {}),
    }
    facts["bent"] = int(bool(covariates) and not model.is_straight(covariates[0]))
    # "When x is 0" is not where log(x) or an offset vanishes.
    others = [p for c in model.columns for p in c.pieces if isinstance(p, Node)]
    facts["vanishes"] = int(
        all(p.op in ("^", "-") for p in others) and (bool(pieces) or model.offset == 0)
    )
    return facts | {"where": _origin(model, column)}


def _origin(model: Model, column: Column) -> str:
    """Where a coefficient applies: at the zero of each term that it interacts with."""
    own = column.term.split(":") if column.pieces else []
    wider = [c for c in model.columns if set(own) <= set(c.term.split(":"))]
    factors = {p.factor for c in wider for p in c.pieces if isinstance(p, Contrast)} - set(own)
    mine = model.variables_in(column)
    covariates = {x for c in wider for x in model.variables_in(c)} - set(mine)
    centres = model.centres()
    values = [_origin_of(x, centres.get(x)) for x in model.variables if x in covariates]
    taken = {*own, *mine, *factors, *covariates, *names(model.offset)}
    held = [name for name in (*model.variables, *model.factors) if name not in taken]
    return _where([model.reference[f] for f in model.factors if f in factors], values, held)


def _origin_of(x: str, centre: Expr | None) -> str:
    """Where a covariate enters the model as 0."""
    if centre is None or isinstance(centre, Node):
        return phrase("zero" if centre is None else "centre", x=x)
    return phrase("value", x=x, value=unparse(centre))


def _piece(model: Model, piece: Contrast | Expr) -> str:
    """A factor of a column in words, or "" if there are none for it."""
    if isinstance(piece, Contrast):
        return "" if piece.coded else phrase("indicator", level=word(piece.label))
    if isinstance(piece, str):
        return word(piece)
    x = next(iter(names(piece)), "")
    if x in model.centres():
        return phrase("centred", x=x)
    kinds: dict[Expr, str] = {parse(f"log({x})"): "log", parse(f"{x}^2"): "square"}
    return phrase(kinds[piece], x=x) if piece in kinds else ""
