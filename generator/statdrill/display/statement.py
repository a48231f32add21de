"""The names by which a template's text shows a model: `{{ model }}`, `{{ equation }}` and more."""

from collections.abc import Mapping

from statdrill.algebra import latex
from statdrill.algebra.numbers import Q, decimal
from statdrill.authoring.template import Story
from statdrill.display.figures import Figures
from statdrill.display.words import listing
from statdrill.model.study import Solved


class Display:
    """One model in one story. Each of `NAMES` is a method, and a name that text can use."""

    WITH_ESTIMATES = ("model", "equation", "coefficients")
    NAMES = (*WITH_ESTIMATES, "formula", "legend", "coding")

    def __init__(self, family: Solved, prefix: str, story: Story) -> None:
        self.figures = Figures(family, prefix, story)
        self.style, self.columns = self.figures.style, self.figures.model.columns
        self.words = self.style.words
        self.legend, self.coding = self.words.legend, self.words.coding

    def model(self, values: Mapping[str, Q]) -> str:
        """The whole statement of the model, in the style that its `display` names."""
        return self.style.text(self.figures.fit(values), values)

    def equation(self, values: Mapping[str, Q]) -> str:
        return self.words.equation(self._estimates(values), values)

    def formula(self, values: Mapping[str, Q]) -> str:
        return self.words.equation([None] * len(self.columns), values)

    def coefficients(self, values: Mapping[str, Q]) -> str:
        pairs = zip(self.columns, self._estimates(values), strict=True)
        shown = [(latex.symbol(column.name, {}), b) for column, b in pairs if b is not None]
        return listing([rf"\({symbol} = {decimal(b)}\)" for symbol, b in shown])

    def _estimates(self, values: Mapping[str, Q]) -> list[Q | None]:
        printed = self.figures.estimates(values)
        return [printed.get(column.name) for column in self.columns]
