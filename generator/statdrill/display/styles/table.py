"""The estimates in a table, with or without their standard errors."""

from collections.abc import Mapping

from statdrill.algebra.numbers import MINUS, Q
from statdrill.display.style import Style
from statdrill.display.words import table
from statdrill.model.fit import Fit


class CoefficientTable(Style):
    def text(self, fit: Fit, values: Mapping[str, Q]) -> str:
        words, digits = self.words, self.digits(fit.estimates, fit.errors)
        columns = {
            "Term": [words.label(column, values) for column in words.model.columns],
            "Estimate": [(each or "?").replace("-", MINUS) for each in digits.estimates],
        }
        if self.prints_errors:
            columns["Standard error"] = digits.errors
        rows = list(zip(*columns.values(), strict=True))
        return f"{words.introduction(values)}\n\n{table(list(columns), rows)}\n\n"


class TableWithErrors(CoefficientTable):
    prints_errors = True
