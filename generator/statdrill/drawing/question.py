"""One part of a solved template: its routes to the answer, its mistakes and its options."""

from functools import cached_property
from typing import NamedTuple

from statdrill.algebra.expression import Expr, Node, names, node, substitute
from statdrill.algebra.numbers import ONE, ZERO, Q, exact, places_of
from statdrill.algebra.syntax import unparse
from statdrill.authoring.fields import as_list
from statdrill.authoring.template import Formula, MistakeSpec, OptionSpec
from statdrill.drawing.family import Family
from statdrill.errors import UserError, located, suggest
from statdrill.kinds import kind_of
from statdrill.problem import read_tolerance

SIGNS = ("neg", "abs", "group")
"""Operations that leave a number's digits as they are."""


class Route(NamedTuple):
    """One way to the answer."""

    place: str
    shown: Expr
    """For the solution: it names steps and earlier parts."""
    steps: list[str]
    """The steps that `shown` rests on, in the order to work them."""
    pieces: tuple[Expr, ...]
    """Over printed numbers and earlier parts only, one for each number in the answer."""
    earlier: list[str]
    follow_through: list[str]
    """Each way of writing it over earlier parts, as text."""


class MistakeFormula(NamedTuple):
    """A named mistake, as the expression that gives its value."""

    name: str
    spec: MistakeSpec
    pieces: tuple[Expr, ...]
    text: str


class Option(NamedTuple):
    right: Expr
    show: Expr
    mistake: MistakeFormula | None
    condition: Expr
    """When it is shown and right, in terms of earlier parts."""
    condition_text: str
    """Empty if it is never right."""


class Question:
    def __init__(self, family: Family, name: str) -> None:
        self.family, self.name = family, name
        self.spec = spec = family.template.parts[name]
        self.kind = kind = kind_of(spec)
        self.slots = kind.slots(name)
        self.places = kind.default_places if spec.places is None else spec.places
        self.free = kind.free_names(spec.variable)
        parts = family.template.parts
        before = family.asked[: family.asked.index(name)]
        self._earlier = {slot for each in before for slot in kind_of(parts[each]).slots(each)}
        self._asked = {slot for each in family.asked for slot in kind_of(parts[each]).slots(each)}
        self._work: dict[str, Expr] = {}
        given = family.recipe.tolerance
        written = given.get(name, given.get("*", spec.tolerance))
        with located(f"parts.{name}.tolerance"):
            self.tolerance = None if written is None or kind.exact else read_tolerance(written)
        self.routes = self._routes()
        """The first is the solution's working, and the second its check."""
        self.mistakes: list[MistakeFormula] = []
        for mistake, formulas in spec.mistakes.items():
            with located(f"parts.{name}.mistakes.{mistake}"):
                self.mistakes += [self._mistake(mistake, each) for each in as_list(formulas)]
        with located(f"parts.{name}.options"):
            if kind.has_formula == (len(spec.options) > 1):
                raise UserError('two or more options go with kind = "choice", and only with it.')
            self.options = [self._option(option) for option in spec.options]
        deciding = {name for option in self.options for name in names(option.condition)}
        self.follows_earlier = bool(deciding & self._earlier)
        """Whether an earlier part decides which option is right."""
        self.working = self._pieces(self._by_work(self.routes[0].shown)) if self.routes else ()
        """The solution's whole calculation, one for each number in the answer."""
        self.long_steps = [step for piece in self.working for step in _long_steps(piece)]
        """The inner steps of the working that may have more decimals than their operands."""
        self.inexact = [step for step in self.long_steps if step.op != "*"]
        """Those of them that a calculator may not give exactly."""

    @cached_property
    def givens(self) -> list[str]:
        """The drawn numbers that the key rests on."""
        answer = self.family.answers.get(self.name, ZERO)
        return [n for n in names(self.family.written_out(answer)) if n in self.family.givens]

    @cached_property
    def pinned_places(self) -> int | None:
        """The pins' decimals in all, if they alone make the key, which is then asked for exactly.

        With a drawn number in it, students would be asked for different precisions.
        """
        pins = self.family.pins
        if self.tolerance or not self.givens or not pins.keys() >= set(self.givens):
            return None
        return sum(places_of(pins[name]) or 0 for name in self.givens)

    def _routes(self) -> list[Route]:
        family, spec = self.family, self.spec
        if not self.kind.has_formula:
            return []
        ways: list[tuple[str, Formula | None]] = [("answer", None)]
        if self.name not in family.recipe.answers:
            ways = [("work", spec.work)] if spec.work is not None else ways
            ways += [("via", formula) for formula in as_list(spec.via)]
        routes = []
        for field, formula in ways:
            with located(place := f"parts.{self.name}.{field}"):
                answer = family.answers[self.name]
                expr = answer if formula is None else family.number(formula, self.free)
                routes.append(self._route(place, expr))
        return routes

    def _route(self, place: str, expr: Expr) -> Route:
        family = self.family
        shown = family.written_out(expr, {*self._asked, *family.steps})
        steps = self._steps(shown, [])
        full = family.written_out(expr, self._asked)
        used = names(full) + [n for step in steps for n in names(self.step_work(step))]
        if later := [name for name in used if name in self._asked - self._earlier]:
            raise UserError(f"this uses '{later[0]}', which is not an earlier part. Reorder them.")
        if hidden := [name for name in used if name in family.hidden]:
            raise UserError(
                f"this needs '{hidden[0]}', which the problem does not print. "
                "A key must follow from the printed numbers."
            )
        earlier = [name for name in names(full) if name in self._earlier]
        ways = [full, self._by_work(shown)]
        if self.kind.exact:
            ways.append(self._from_earlier(expr))
        texts = [unparse(way) for way in ways if self._earlier.intersection(names(way))]
        return Route(place, shown, steps, self._pieces(full), earlier, texts)

    def step_work(self, step: str) -> Expr:
        family = self.family
        if step not in self._work:
            keep = {*self._asked, *family.steps}
            self._work[step] = family.written_out(family.steps[step].work, keep)
        return self._work[step]

    def _steps(self, expr: Expr, open_: list[str]) -> list[str]:
        found: list[str] = []
        for name in names(expr):
            if name in open_:
                raise UserError(f"the working of '{name}' needs '{name}' itself. Rewrite it.")
            if name in self.family.steps and name not in found:
                found += [*self._steps(self.step_work(name), [*open_, name]), name]
        return list(dict.fromkeys(found))

    def _by_work(self, shown: Expr) -> Expr:
        """A route with each step written out as the solution works it."""
        for step in reversed(self._steps(shown, [])):
            shown = substitute(shown, {step: self.step_work(step)})
        return shown

    @cached_property
    def _earlier_by_formula(self) -> dict[Expr, str]:
        family = self.family
        slots = sorted(self._earlier & family.formulas.keys())
        return {family.written_out(family.formulas[slot], self._earlier): slot for slot in slots}

    def _from_earlier(self, expr: Expr) -> Expr:
        """Written out, with an earlier part's name wherever that part's calculation recurs."""

        def named(inner: Expr) -> Expr:
            if not isinstance(inner, Node):
                return inner
            slot = self._earlier_by_formula.get(inner)
            return slot or Node(inner.op, tuple(map(named, inner.args)))

        return named(self.family.written_out(expr, self._earlier))

    def _option(self, spec: OptionSpec) -> Option:
        right, show = self.family.number(spec.right), self.family.number(spec.show)
        mistake = self._mistake(spec.mistake, None) if spec.mistake else None
        if right == ZERO:
            return Option(right, show, mistake, ZERO, "")
        condition = self._from_earlier(right if show == ONE else node("and", show, right))
        return Option(right, show, mistake, condition, unparse(condition, 2))

    def _mistake(self, name: str, formula: Formula | None) -> MistakeFormula:
        family = self.family
        known = family.recipe.source.mistakes | family.template.mistakes
        if name not in known:
            from statdrill.authoring.library import catalogue

            raise UserError(
                f"unknown mistake '{name}'. {suggest(name, [*catalogue(), *known])} "
                f"For a new one, add a table [mistakes.{name}] with a title and feedback."
            )
        if formula is None:
            return MistakeFormula(name, known[name], (), "")
        expr = family.number(formula, self.free)
        shown = family.written_out(expr, self._asked)
        if hidden := family.hidden & set(names(shown)):
            raise UserError(f"this needs '{min(hidden)}', which the problem does not print.")
        return MistakeFormula(name, known[name], self._pieces(expr), unparse(shown))

    def _pieces(self, expr: Expr) -> tuple[Expr, ...]:
        return self.kind.formulas(expr, self.spec.variable)


def _long_steps(expr: Expr) -> list[Node]:
    """The operations inside `expr` other than sums and signs."""
    if not isinstance(expr, Node):
        return []
    if expr.op == "if":
        # The arm that is not taken may have no value, so each step keeps the test round it.
        test, yes, no = expr.args
        taken = [node("if", test, step, ZERO) for step in _long_steps(yes)]
        return taken + [node("if", test, ZERO, step) for step in _long_steps(no)]
    found = []
    for inner in expr.args:
        found += _long_steps(inner)
        if isinstance(inner, Node) and inner.op not in ("+", "-", *SIGNS):
            found.append(inner)
    return found


def points(family: Family) -> list[Q]:
    """Each asked part's points. A total for the problem is shared in the template's proportions."""
    given = family.recipe.points
    by_part = given if isinstance(given, dict) else {}
    weights = [exact(by_part.get(n, family.template.parts[n].points)) for n in family.asked]
    if isinstance(given, int | float) and any(weights):
        return [weight * exact(given) / sum(weights, ZERO) for weight in weights]
    return weights
