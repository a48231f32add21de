"""A template solved for one shape: all the algebra is done, and only arithmetic is left."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from statdrill.algebra.expression import Expr, evaluate, names, substitute, walk
from statdrill.algebra.numbers import Q, exact
from statdrill.authoring import expand, printed
from statdrill.authoring.recipe import Recipe
from statdrill.authoring.template import DrawSpec, Formula, Grid, LetSpec, Template
from statdrill.display.figures import Figures
from statdrill.display.statement import Display
from statdrill.drawing.shape import pinned
from statdrill.errors import UserError, located, suggest
from statdrill.kinds import kind_of
from statdrill.model.defaults.complete import complete
from statdrill.model.simplify import is_line
from statdrill.model.solver import Solver, models

MAX_NODES = 2000
"""The size of an expression once the names that it uses are written out."""


class Step(NamedTuple):
    """A quantity that is not asked for, but that the solution works out on the way."""

    note: str
    work: Expr


class Family:
    """The problems that one template gives in one shape. They differ in numbers and story."""

    def __init__(self, recipe: Recipe) -> None:
        assert recipe.shape is not None
        self.recipe, self.shape = recipe, recipe.shape
        self.completed = recipe.completed or complete(recipe.source, recipe.shape)
        self.template = template = self.completed.template
        self.stories = self.completed.stories
        self.pins = pinned(template, recipe.shape, recipe.pins)
        self.story_numbers = {
            name: {key: exact(v) for key, v in story.items() if isinstance(v, int | float)}
            for name, story in self.stories.items()
        }
        self.asked = [name for name in template.parts if name in (recipe.parts or template.parts)]
        self.grids: dict[str, Grid] = self._coefficient_grids()
        self.hidden = set(template.model.withheld if template.model else ())
        """Drawn but never printed, so no key may depend on them."""
        self.symbols: dict[str, str] = {}
        self.formulas: dict[str, Expr] = {}
        self.steps: dict[str, Step] = {}
        self.givens = [*self.grids, *template.draw]
        self.from_story = sorted(set.intersection(*map(set, self.story_numbers.values())))
        quantities = [*self.givens, *self.from_story, *template.let, *template.parts]
        if twice := [n for n in quantities if quantities.count(n) > 1 or n in recipe.shape]:
            raise UserError(f"the name '{twice[0]}' is used for two things. Rename one of them.")
        self.solver = Solver(
            self.completed, quantities, expand.numbers(self.shape), self._on_display()
        )
        self.fitted = self.solver.fitted
        """Solved coefficients that the questions print, unrounded. Keys use them as printed."""
        self.variables = self.solver.variables - set(quantities)
        self._solve_draws()
        self._solve_lets()
        self._solve_answers()
        self.order = self._order()
        self._errors = self.solver.queries[""].errors if template.model else {}
        self._figures: dict[tuple[str, str], Figures] = {}
        self.before_fit = self._known_before_fit() if self.fitted else []
        """What must be computed before a solved model can be printed."""
        for name in self.fitted:
            own = name.rpartition(".")[2]
            self._declare(name, f"{own[0]}_{{{own[1:]}}}")
        for name in self._errors:
            self._declare(name, r"\text{SE}")

    @property
    def from_fit(self) -> set[str]:
        """The names to which `printed_fit` gives values."""
        return {*self.fitted, *self._errors}

    def printed_fit(self, story: str, values: Mapping[str, Q]) -> dict[str, Q]:
        """What a fit prints for these draws: solved coefficients, and the errors in `se()`."""
        found = self._rounded_fit(story, dict(values)) if self.fitted else {}
        if self._errors:
            errors = self.figures("", story).errors(values)
            found |= {name: errors[column] for name, column in self._errors.items()}
        return found

    @cached_property
    def written(self) -> Template:
        """The template as its author wrote it, without the defaults."""
        return expand.expand(self.recipe.source.data, self.shape)

    @cached_property
    def printed(self) -> set[str]:
        """The names that the questions print."""
        return printed.in_questions(self.template, self.shape)

    def number(self, formula: Formula | bool, free: Collection[str] = ()) -> Expr:
        """The formula solved, having checked that only the variables in `free` lack a value."""
        return self._closed(self.solver.written(formula), free)

    def written_out(self, expr: Expr, keep: Collection[str] = ()) -> Expr:
        """The expression over what the problem prints, and over the names in `keep`."""
        stop = {*self.givens, *keep}
        while pending := {
            n: self.formulas[n] for n in set(names(expr)) - stop if n in self.formulas
        }:
            expr = substitute(expr, pending)
            if any(count > MAX_NODES for count, _ in enumerate(walk(expr))):
                raise UserError("the expression is too large once its names are written out.")
        return expr

    def needs(self, exprs: Iterable[Expr]) -> list[str]:
        """The computed names that these expressions rest on, in an order that works."""
        found = {name for expr in exprs for name in names(expr)}
        for name in reversed(self.order):
            if name in found:
                found.update(names(self.formulas[name]))
        return [name for name in self.order if name in found]

    def _on_display(self) -> list[str]:
        """The prefixes of the solved models whose coefficients the questions print."""
        return [
            prefix
            for prefix, model in models(self.template).items()
            if not model.drawn
            and self.printed & {prefix.replace(".", "_") + name for name in Display.WITH_ESTIMATES}
        ]

    def _known_before_fit(self) -> list[str]:
        """The computed names that rest on no printed coefficient."""
        later = self.from_fit
        for name in self.order:
            if later & set(names(self.formulas[name])):
                later.add(name)
        for name, expr in self.fitted.items():
            if circular := sorted(later & set(names(expr))):
                raise UserError(f"{name} needs {circular[0]}, which needs the printed model.")
        return [name for name in self.order if name not in later]

    def _rounded_fit(self, story: str, values: dict[str, Q]) -> dict[str, Q]:
        """The solved coefficients that the questions print, as they print them."""
        for name in self.before_fit:
            if name not in values:
                values[name] = evaluate(self.formulas[name], values)
        return {
            prefix + name: estimate
            for prefix, model in self.solver.models.items()
            if any(prefix + column.name in self.fitted for column in model.columns)
            for name, estimate in self.figures(prefix, story).estimates(values).items()
            if prefix + name in self.fitted
        }

    def figures(self, prefix: str, story: str) -> Figures:
        if (prefix, story) not in self._figures:
            self._figures[prefix, story] = Figures(self, prefix, self.stories[story])
        return self._figures[prefix, story]

    def _coefficient_grids(self) -> dict[str, Grid]:
        grids: dict[str, Grid] = {}
        given = {_term(key): grid for key, grid in self.template.coefficients.items()}
        model = models(self.template).get("")
        if not model or not given:
            return grids
        for column in model.columns:
            keys = [column.name, ":".join(column.labels), column.term]
            grid = next((given[key] for key in map(_term, keys) if key in given), None)
            if grid is None:
                raise UserError(f'coefficients: "{column.term}" has no grid. Add a line for it.')
            grids[column.name] = grid
        for name in model.spec.withheld:
            if name not in grids:
                raise UserError(f"model.withheld: unknown name '{name}'. {suggest(name, grids)}")
        return grids

    def _solve_draws(self) -> None:
        for name, written in self.template.draw.items():
            spec = written if isinstance(written, DrawSpec) else DrawSpec(grid=written)
            with located(f"draw.{name}"):
                if spec.grid is not None and spec.formula is None:
                    self.grids[name] = spec.grid
                elif spec.formula is not None and spec.grid is None:
                    self.formulas[name] = self.pins.get(name, self.number(spec.formula))
                else:
                    raise UserError("give exactly one of `grid` and `formula`.")
            self._declare(name, spec.symbol)
            if spec.hidden:
                self.hidden.add(name)

    def _solve_lets(self) -> None:
        parts = self.template.parts
        for name, written in self.template.let.items():
            spec = written if isinstance(written, LetSpec) else LetSpec(written)
            # The defaults name a part's steps after it, as in gap__first.
            part, generated, _ = name.rpartition("__")
            with located(f"parts.{part}" if generated and part in parts else f"let.{name}"):
                self.formulas[name] = self._closed(self.solver.derived(spec.formula), ())
                if spec.step or spec.symbol:
                    work = self.formulas[name] if spec.work is None else self.number(spec.work)
                    self.steps[name] = Step(spec.step, work)
            self._declare(name, spec.symbol)

    def _solve_answers(self) -> None:
        self.answers: dict[str, Expr] = {}
        for name, spec in self.template.parts.items():
            kind, formula = kind_of(spec), self.recipe.answers.get(name, spec.answer)
            with located(f"parts.{name}"):
                if (formula is None) == kind.has_formula:
                    raise UserError("a choice has `options`, and every other kind an `answer`.")
            if formula is None:
                continue
            free = kind.free_names(spec.variable)
            with located(f"parts.{name}.answer"):
                answer = self.answers[name] = self._closed(self.solver.derived(formula), free)
                if free and not is_line(answer, spec.variable):
                    raise UserError(f"this is not a straight line in {spec.variable}.")
                pieces = kind.formulas(answer, spec.variable)
                self.formulas |= zip(kind.slots(name), pieces, strict=True)
                if name not in self.asked and not free:
                    work = answer if spec.work is None else self.number(spec.work)
                    self.steps[name] = Step("", work)
            self._declare(name, spec.symbol)
            for slot, piece in zip(kind.slots(name), kind.pieces, strict=False):
                self._declare(slot, rf"\text{{{piece}}}")

    def _declare(self, name: str, symbol: str) -> None:
        if symbol:
            self.symbols[name] = symbol

    def _closed(self, expr: Expr, free: Collection[str]) -> Expr:
        for name in names(expr):
            if name in self.variables and name not in free:
                raise UserError(f"'{name}' has no value here. Give it one, as in {name}=2.")
            if (part := self.template.parts.get(name)) and not kind_of(part).has_formula:
                raise UserError(
                    f"'{name}' is a {part.kind}, which has no number. Use another name."
                )
            if name not in self.solver.quantities | self.variables and "." not in name:
                raise UserError(f"'{name}' is never drawn. Give the model [coefficients].")
            if name.partition(".")[0] in self.template.models and name not in self.fitted:
                raise UserError(
                    f"'{name}' is not known. Give its model `given`, `data` or `refit`."
                )
        return expr

    def _order(self) -> list[str]:
        graph = {name: names(expr) for name, expr in self.formulas.items()}
        try:
            return [name for name in TopologicalSorter(graph).static_order() if name in graph]
        except CycleError as error:
            raise UserError(
                f"{' needs '.join(reversed(error.args[1]))}. Define one of them without the other."
            ) from None


def _term(text: str) -> frozenset[str]:
    """As in R, x:group and group:x are one term."""
    return frozenset(text.replace(" ", "").split(":"))
