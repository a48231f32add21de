"""The numbers that a problem prints for a model. Keys and every display take them from here."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from statdrill.algebra.expression import evaluate
from statdrill.algebra.numbers import Q
from statdrill.authoring.template import Story
from statdrill.display.styles import STYLES
from statdrill.display.words import Words
from statdrill.errors import UserError, suggest
from statdrill.model.fit import Fit
from statdrill.model.solver import place_of
from statdrill.model.study import Solved, Study, exact_coefficients


class Figures:
    """One model in one story. `prefix` is "" for the main model, and otherwise "name."."""

    def __init__(self, family: Solved, prefix: str, story: Story) -> None:
        self.family, self.prefix, self.story = family, prefix, story
        self.model = model = family.solver.models[prefix]
        if (name := model.spec.display) not in STYLES:
            raise UserError(
                f"{place_of(prefix)}.display: unknown '{name}'. {suggest(name, STYLES)}"
            )
        self.style = STYLES[name](Words(model, family.variables, story))
        self._exact = dict(
            zip([c.name for c in model.columns], exact_coefficients(family, prefix), strict=True)
        )

    def fit(self, values: Mapping[str, Q]) -> Fit:
        """The unrounded fit, with as much in it as the style prints."""
        estimates = self._shown(values)
        return self._study.fit(estimates, values) if self.style.prints_errors else Fit(estimates)

    def estimates(self, values: Mapping[str, Q]) -> dict[str, Q]:
        """Each coefficient that is not withheld, as printed."""
        shown = self._shown(values)
        if not self.style.in_full(*shown):
            errors = self._study.sample(values).errors if self.style.prints_errors else ()
            shown = self.style.printed(Fit(shown, errors))
        return {name: b for name, b in zip(self._exact, shown, strict=True) if b is not None}

    def errors(self, values: Mapping[str, Q]) -> dict[str, Q]:
        """Each coefficient's standard error as printed."""
        try:
            digits = self.style.digits(self._shown(values), self._study.sample(values).errors)
        except KeyError as error:
            raise UserError(
                f"se() rests on '{error.args[0]}', which is computed. Draw it from a grid."
            ) from None
        return dict(zip(self._exact, map(Q, digits.errors), strict=True))

    def _shown(self, values: Mapping[str, Q]) -> Sequence[Q | None]:
        withheld = self.model.spec.withheld
        return [
            None if name in withheld else evaluate(expr, values)
            for name, expr in self._exact.items()
        ]

    @cached_property
    def _study(self) -> Study:
        return Study(self.family, self.prefix, self.story)
