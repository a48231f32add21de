"""Complete a part from the file of the query that is its answer."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from statdrill.algebra.expression import (
    OPERATIONS,
    Expr,
    Node,
    Undefined,
    evaluate,
    names,
    node,
    substitute,
)
from statdrill.algebra.numbers import Q, same
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring import library, query_files
from statdrill.authoring.expand import fill
from statdrill.authoring.fields import as_list
from statdrill.authoring.query_files import Facts
from statdrill.errors import UserError, suggest
from statdrill.kinds import KINDS
from statdrill.model import arguments
from statdrill.model.basic_queries import BasicQueries
from statdrill.model.defaults import coded, critical, facts, phrases, sums
from statdrill.model.defaults.follow_through import Earlier, on_scale
from statdrill.model.defaults.quantity import Quantity
from statdrill.model.polynomial import polynomial

_SENTENCES = ("ask", "method", "result", "check")
_LINK_SCALES = {"identity": "linear", "log": "exp", "logit": "probability"}
_MOST_ROUTES = 8


class QueryPart:
    """One part whose answer is a query, with all that the query brings."""

    def __init__(
        self, name: str, call: Node, models: Mapping[str, BasicQueries], context: Facts
    ) -> None:
        """`models` are keyed by prefix. `context` holds facts about the whole template."""
        owner, dot, query_name = call.op.rpartition(".")
        query = query_files.query(query_name)
        self.name, self.queries = name, models[owner + dot]
        model = self.queries.model
        self.arguments = arguments.read(query_name, query, model, call.args)
        critical.check(self.arguments.options, model, dispersion=bool(context["dispersion"]))
        self.quantity = quantity = Quantity(self.queries, query.takes, self.arguments)
        self._coded = coded.applies(query_name, quantity)
        value_names = phrases.ValueNames(name)
        found = context | self._facts(query_name, models[""], value_names)
        self.x = str(found["x"])
        self.defaults = defaults = query_files.defaults(query_name, found)
        """The tables of the query's file, as they stand for this part."""
        if "refusal" in defaults:
            raise UserError(phrases.tidy(defaults["refusal"]))
        self.table: dict[str, Any] = defaults["part"]
        if owner and not (quantity.column and model.spec.refit):
            # The words would not say which model is meant.
            del self.table["ask"]
        self.scale: str = defaults["scale"]
        kind = KINDS.get(self.table.get("kind", ""))
        free = kind.free_names(self.table.get("variable", "")) if kind else []
        self.line = free[0] if free else None
        """The variable, if the answer is a line."""
        if self.line and not quantity.eta.is_line(x := self.line):
            raise UserError(f"this is not a straight line in {x}. Give it a value, as in {x}=2.")
        self._hidden = set(models[""].model.spec.withheld)
        self._formulas: dict[str, Expr] = {}
        """Each of the file's `let`s, with those before it written out."""
        self.lets: dict[str, Any] = dict(value_names.lets)
        for let, spec in defaults.get("let", {}).items():
            self._formulas[let] = self._written_out(expr := self._worked_out(spec["formula"]))
            if self._is_usable(expr) and self.line not in names(self._formulas[let]):
                self.lets[let] = spec | {"formula": unparse(expr)}

    def _facts(self, query: str, main: BasicQueries, value_names: phrases.ValueNames) -> Facts:
        quantity, model = self.quantity, self.queries.model
        found: Facts = {
            "part": self.name,
            "other_model": self.queries.prefix.removesuffix("."),
            "printed": int(self.queries.printed),
            "refit": "",
            "scheme": "",
        }
        found |= facts.about_model(model) | self.arguments.slots(model)
        if quantity.takes != "formula":
            found |= sums.facts(quantity, query_files.vocabulary(query))
        found |= facts.about_quantity(quantity) | phrases.about_query(quantity, value_names)
        if self._coded:
            found |= coded.facts(quantity)
        if model.spec.refit:
            found |= facts.about_refit(main, self.queries, quantity.column)
        return found

    def in_hand(self) -> Iterator[Earlier]:
        """What a student has in hand after answering."""
        if self.scale:
            form = polynomial(parse(str(self.defaults["linear"])))
            if not self.line:
                yield Earlier(self.name, self.scale, form)
                return
            yield Earlier(f"{self.name}.intercept", "linear", form.intercept(self.line))
            yield Earlier(f"{self.name}.slope", "linear", form.slope(self.line))

    def completed(self, own: Mapping[str, Any], known: list[Earlier]) -> dict[str, Any]:
        """The author's table over the defaults. `known` is what the earlier parts give."""
        table: dict[str, Any] = {
            k: phrases.tidy(v) if k in _SENTENCES else v for k, v in self.table.items()
        }
        own = {key: self._with_words(value, table.get(key, "")) for key, value in own.items()}
        without = self._without(own)
        if own.get("places", table.get("places")) != table.get("places"):
            # A query's tolerance suits only its own number of places.
            table.pop("tolerance", None)
        if "options" in table:
            table["options"] = [self._option(option) for option in table["options"]]
            own.pop("answer")
            if not self._is_usable(parse(str(self.defaults["linear"]))):
                raise UserError("the question would print a coefficient that is withheld.")
            return table | own
        work = self._worked_out(table.pop("work"))
        if free := [n for n in names(self._written_out(work)) if n in self._unset()]:
            raise UserError(f"'{free[0]}' has no value here. Give it one, as in {free[0]}=2.")
        if self._is_usable(work) and "work" not in without:
            table["work"] = unparse(work)
        mistakes = {} if "mistakes" in without else self._mistakes(work, without)
        mistakes = {
            name: each for name, each in mistakes.items() if name not in own.get("mistakes", ())
        }
        via = as_list(own.get("via", []))
        routes = [] if "via" in without else self._routes(known)
        check = self._worked_out(table["via"]) if "via" in table and "via" not in without else None
        if check is not None and self._is_usable(check):
            # The check is the first route, so the author's leads only if it has words of its own.
            via = [*via, unparse(check)] if own.get("check") else [unparse(check), *via]
        else:
            table["check"] = False
        return (table | own) | {
            "via": list(dict.fromkeys([*via, *routes])),
            "mistakes": own.get("mistakes", {}) | mistakes,
            "usual": [*mistakes, *routes],
        }

    def _worked_out(
        self, formula: object, known: Sequence[Earlier] = (), start: Earlier | None = None
    ) -> Expr:
        """An expression of the file, with its calls of `scaled`, `simplified` and the like made.

        Each takes a sum of coefficients, into which earlier answers are put if any are `known`.
        """
        model = self.queries.model
        scales = {
            "scaled": self.scale,
            "response": _LINK_SCALES[model.link],
            "exponential": "exp",
            "simplified": "linear",
        }

        def visit(expr: Expr) -> Expr:
            if not isinstance(expr, Node):
                return expr
            if expr.op not in scales:
                return Node(expr.op, tuple(map(visit, expr.args)))
            form, scale = polynomial(expr.args[0]), scales[expr.op]
            done = on_scale(form, scale, self.queries.writer, known, start)
            # Coefficients that are solved for are simplified again once the solver has put them in.
            return done if self.queries.printed or scale != "linear" else node("simplified", done)

        return parse(unparse(visit(parse(str(formula)))))

    def _is_usable(self, expr: Expr) -> bool:
        """Whether it rests only on what the problem prints."""
        return not {*self._hidden, *self._unset()} & set(names(self._written_out(expr)))

    def _with_words(self, own: Any, default: Any) -> Any:
        """An author's text may use the file's own phrases, such as `<where>`."""
        if isinstance(own, str) and (filled := fill(own, self.defaults["offered"])) != own:
            own = phrases.tidy(filled)
        return with_default(own, default)

    def _unset(self) -> set[str]:
        """The covariates that the answer cannot leave without a value."""
        return set(self.queries.model.variables) - {self.line}

    def _written_out(self, expr: Expr) -> Expr:
        return substitute(expr, self._formulas)

    def _without(self, own: Mapping[str, Any]) -> list[str]:
        without: list[str] = own.get("without", [])
        known = ["mistakes", "via", "work", "require", "plot"]
        for name in without:
            # A mistake that the query brings only in another shape may be named in every one.
            if name not in known and name not in library.catalogue():
                known += [*self.table.get("mistakes", ()), *self._eta_mistakes()]
                raise UserError(f"without: there is no default '{name}'. {suggest(name, known)}")
        return without

    def _option(self, option: Mapping[str, Any]) -> dict[str, Any]:
        tests = {k: unparse(self._worked_out(option[k])) for k in ("right", "show") if k in option}
        return {**option, **tests, "text": phrases.tidy(option["text"])}

    def _mistakes(self, work: Expr, without: Collection[str]) -> dict[str, list[str]]:
        """Those that differ, in this model, from the key and from the ones before them."""
        found: dict[str, list[str]] = {}
        seen = [_sample(self._written_out(work))]
        for name, formulas in (self.table.get("mistakes", {}) | self._eta_mistakes()).items():
            for expr in map(self._worked_out, [] if name in without else as_list(formulas)):
                value = _sample(expr := self._written_out(expr))
                if self._is_usable(expr) and not any(same(value, each) for each in seen):
                    seen.append(value)
                    found.setdefault(name, []).append(unparse(expr))
        return found

    def _eta_mistakes(self) -> dict[str, Any]:
        """The mistakes made on the scale of the linear predictor, whatever is asked in the end."""
        shared = self.defaults.get("eta_mistakes", {}) if self.scale else {}
        return {
            name: [f"scaled({each})" for each in as_list(formulas)]
            for name, formulas in shared.items()
            if name not in self.table.get("mistakes", ())
        }

    def _routes(self, known: list[Earlier]) -> list[str]:
        """Each of the file's `follows`, from whatever helps most and from each earlier part."""
        if self._coded and (by_codes := coded.routes(self.quantity, known)):
            return by_codes[:_MOST_ROUTES]
        writer, earlier = self.queries.writer, {each.name for each in known}
        routes: dict[frozenset[str], str] = {}
        for start in [None, *reversed(known)] if known else []:
            for formula in self.defaults["follows"]:
                expr = self._worked_out(formula, known, start)
                if self.scale == "linear" and self.queries.printed:
                    # What cancels is no part of the route, and may not even be printed.
                    shorter = parse(unparse(writer.write(polynomial(expr))))
                    expr = min(expr, shorter, key=lambda each: len(names(each)))
                if self._is_usable(expr) and (used := earlier.intersection(names(expr))):
                    routes.setdefault(frozenset(used), unparse(self._written_out(expr)))
        return list(routes.values())[:_MOST_ROUTES]


def with_default(own: Any, default: Any) -> Any:
    """An author's text may hold the default one, as `<default>`."""
    return own.replace("<default>", str(default)) if isinstance(own, str) else own


@lru_cache(maxsize=1024)
def _arbitrary(text: str) -> Q:
    return Q(random.Random(text).randrange(10**8, 10**9), 10**9)


def _sample(expr: Expr) -> Q:
    """The value at one arbitrary point. Expressions that agree there agree everywhere."""

    def visit(item: Expr) -> Expr:
        if isinstance(item, Node) and item.op == "simplified":
            return visit(item.args[0])
        if isinstance(item, Node) and item.op in OPERATIONS:
            return Node(item.op, tuple(map(visit, item.args)))
        return _arbitrary(unparse(item)) if isinstance(item, Node | str) else item

    try:
        return evaluate(visit(expr), {})
    except Undefined:
        return _arbitrary(unparse(expr))
