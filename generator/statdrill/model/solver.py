"""Resolve a template's expressions: check every name, and answer every query."""

import re
from collections.abc import Collection, Mapping

from statdrill.algebra.expression import (
    FUNCTIONS,
    OPERATIONS,
    Expr,
    Node,
    grouped,
    names,
    node,
    substitute,
    walk,
)
from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring import expand, query_files
from statdrill.authoring.recipe import Completed
from statdrill.authoring.template import Formula, Template
from statdrill.errors import UserError, located, suggest
from statdrill.kinds import kind_of
from statdrill.model import arguments
from statdrill.model.basic_queries import BasicQueries
from statdrill.model.design import Model
from statdrill.model.simplify import derivative, is_line, simplified
from statdrill.model.writer import Writer


def models(template: Template) -> dict[str, Model]:
    """The template's models, under the prefix that their queries take: "" or "name."."""
    found: dict[str, Model] = {}
    specs = {"": template.model} | {f"{name}.": spec for name, spec in template.models.items()}
    for prefix, spec in specs.items():
        if spec:
            with located(place_of(prefix)):
                found[prefix] = Model(spec, found.get(""), {*template.draw, *template.let})
    return found


def place_of(prefix: str) -> str:
    return f"models.{prefix[:-1]}" if prefix else "model"


class Solver:
    """Turns what an author wrote into arithmetic on names that have values."""

    def __init__(
        self,
        completed: Completed,
        quantities: Collection[str],
        constants: Mapping[str, Q],
        printed: Collection[str] = (),
    ) -> None:
        """`quantities` are the names with a value in each draw, in the order to write them.

        `printed` are the prefixes of the models whose coefficients the questions print.
        """
        template, self._definitions = completed.template, completed.queries
        self.quantities, self.constants = set(quantities), constants
        self.lines = {
            name: variable
            for name, part in template.parts.items()
            for variable in kind_of(part).free_names(part.variable)
        }
        self.models = models(template)
        self.variables = {name for model in self.models.values() for name in model.covariates}
        self.variables |= {*self.lines.values(), *([template.plot.along] if template.plot else [])}
        coefficients = [p + c.name for p, model in self.models.items() for c in model.columns]
        order = [*dict.fromkeys([*coefficients, *quantities]), *sorted(self.variables)]
        self.writer = Writer(list(dict.fromkeys(order)), coefficients)
        self.queries = {
            p: BasicQueries(m, p, self.writer, self.resolve) for p, m in self.models.items()
        }
        self._answered: dict[Node, Expr] = {}
        for prefix, queries in self.queries.items():
            if not queries.model.drawn:
                with located(place_of(prefix)):
                    queries.fit(self.queries.get("", queries))
                self._answered.clear()
        self.fitted: dict[str, Expr] = {}
        """Coefficients that are solved for and then printed, each with its exact value."""
        for prefix in printed:
            if not self.models[prefix].drawn:
                with located(place_of(prefix)):
                    self.fitted |= self.queries[prefix].as_printed()
        self.quantities |= self.fitted.keys()
        self.free = {name for queries in self.queries.values() for name in queries.free()}

    def written(self, formula: Formula | bool) -> Expr:
        """The formula as the author arranged it, with each query replaced by its answer."""
        expr = self.resolve(_parse(formula))
        return self._simplified(expr) if self.free & set(names(expr)) else expr

    def derived(self, formula: Formula) -> Expr:
        """The formula at its simplest if it queries a model, and otherwise as written."""
        expr = _parse(formula)
        calls = [item.op for item in walk(expr) if isinstance(item, Node)]
        if any(self._is_query(op) for op in calls):
            return self._simplified(self.resolve(expr))
        return self.written(formula)

    def resolve(self, expr: Expr) -> Expr:
        if isinstance(expr, str):
            return self._name(expr)
        if not isinstance(expr, Node):
            return expr
        op, args = expr
        if op in FUNCTIONS and len(args) not in FUNCTIONS[op]:
            raise UserError(f"{op}() cannot take {len(args)} arguments.")
        if op in ("+", "-") and grouped(args[0]) is args[0]:
            return node(op, grouped(self.resolve(args[0])), self.resolve(args[1]))
        if op in OPERATIONS or op in ("and", "or", "if"):
            return Node(op, tuple(map(self.resolve, args)))
        if expr not in self._answered:
            self._answered[expr] = self._call(expr)
        return self._answered[expr]

    def _name(self, name: str) -> Expr:
        if name in self.lines:
            return self._call(node(name, self.lines[name]))
        if name in self.quantities or name in self.variables:
            return name
        if name in self.constants:
            return self.constants[name]
        owner, dot, own = name.rpartition(".")
        if owner in self.lines and own in ("intercept", "slope"):
            return name
        if (queries := self.queries.get(owner + dot)) and own in queries.coefficients:
            return queries.coefficients[own]
        known = {n for n in (*self.quantities, *self.variables, *self.constants) if "__" not in n}
        raise UserError(f"unknown name '{name}'. {suggest(name, known)}")

    def _call(self, call: Node) -> Expr:
        owner, dot, name = call.op.rpartition(".")
        if self._is_query(call.op):
            if owner + dot not in self.queries:
                raise UserError(f"{call.op}() needs a table [{place_of(owner + dot)}]. Add one.")
            if name not in BasicQueries.NAMES:
                return self.resolve(self._in_basic_queries(owner + dot, name, call))
            answer: Expr = getattr(self.queries[owner + dot], name)(*call.args)
            return answer
        match call:
            case Node(line, (at,)) if line in self.lines:
                return node("+", f"{line}.intercept", node("*", f"{line}.slope", self.resolve(at)))
            case Node("root", (inner, str(variable))):
                return self._root(self.resolve(inner), variable)
            case Node("simplified", (inner,)):
                return self._simplified(self.resolve(inner))
            case Node("estimable", (inner,)):
                form = simplified(self.resolve(inner), self.writer)
                return ZERO if self.free & set(names(form)) else ONE
            case Node("=" | ":" | "root" | "estimable", _):
                raise UserError(f"cannot use '{unparse(call)}' here. See the template reference.")
        known = [*FUNCTIONS, *BasicQueries.NAMES, *query_files.names(), "root", "estimable"]
        raise UserError(f"unknown function '{call.op}'. {suggest(call.op, known)}")

    def _is_query(self, op: str) -> bool:
        name = op.rpartition(".")[2]
        defined = name in self._definitions or name in query_files.names()
        return name in BasicQueries.NAMES or (defined and op not in self.lines)

    def _in_basic_queries(self, prefix: str, name: str, call: Node) -> Expr:
        """The answer that the query's file gives, put to the model with that prefix."""
        # An answer that was corrected after issue may name a query that the template did not.
        query = self._definitions.get(name) or query_files.query(name)
        if not query.answer:
            raise UserError(
                f"{name}() is a choice, so it can only be the whole of a part's answer."
            )
        model = self.models[prefix]
        answer = re.sub(rf"\b(?=(?:{'|'.join(BasicQueries.NAMES)})\()", prefix, query.answer)
        slots = arguments.read(name, query, model, call.args).slots(model)
        return parse(expand.fill(answer, slots))

    def _root(self, line: Expr, variable: str) -> Expr:
        """Where a line in `variable` is zero."""
        if not is_line(line, variable):
            raise UserError(f"root() needs an expression that is linear in {variable}.")
        intercept = self._simplified(substitute(line, {variable: ZERO}))
        slope = simplified(derivative(line, variable), self.writer)
        return node("neg", node("/", intercept, slope))

    def _simplified(self, expr: Expr) -> Expr:
        expr = simplified(expr, self.writer)
        if free := sorted(self.free & set(names(expr))):
            raise UserError(
                f"this cannot be estimated: what is given leaves {free[0]} free. "
                "Add an equation to `given`, or test it with estimable()."
            )
        return expr


def _parse(formula: Formula | bool) -> Expr:
    return parse(str(int(formula) if isinstance(formula, bool) else formula))
