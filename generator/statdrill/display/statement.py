"""The names by which a template's text shows a model: `{{ model }}`, `{{ equation }}` and more."""

from collections.abc import Mapping
from functools import cached_property

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, evaluate, names
from statdrill.algebra.numbers import MINUS, Q, decimal
from statdrill.algebra.syntax import parse
from statdrill.authoring.template import Story
from statdrill.display.figures import Figures
from statdrill.display.words import listing, table
from statdrill.errors import UserError
from statdrill.model.study import Solved


class Display:
    """One model in one story. Each of `NAMES` is a method, and a name that text can use."""

    WITH_ESTIMATES = ("model", "equation", "coefficients")
    NAMES = (*WITH_ESTIMATES, "formula", "legend", "coding", "two_way_table")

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

    def two_way_table(self, values: Mapping[str, Q]) -> str:
        """The responses in `data`, with the first factor's levels as rows."""
        shown = {
            cell: decimal(evaluate(response, values)).replace("-", MINUS)
            for cell, response in self._responses.items()
        }
        word, (rows, columns) = self.words.word, self.figures.model.levels.values()
        return table(
            ["", *map(word, columns)],
            [[word(a), *(shown.get((a, b), "no data") for b in columns)] for a in rows],
        )

    @cached_property
    def _responses(self) -> dict[tuple[object, ...], Expr]:
        model = self.figures.model
        rows = {tuple(map(row.get, model.levels)): row for row in model.spec.data}
        if len(model.levels) != 2 or model.covariates or not 0 < len(rows) == len(model.spec.data):
            raise UserError(
                "two_way_table is for two factors alone, with at most one row of `data` for each "
                "combination of levels. Write the table in the stem instead."
            )
        return {cell: parse(str(row[names(model.response)[0]])) for cell, row in rows.items()}

    def _estimates(self, values: Mapping[str, Q]) -> list[Q | None]:
        printed = self.figures.estimates(values)
        return [printed.get(column.name) for column in self.columns]
