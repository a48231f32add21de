"""The estimates in a sentence."""

from collections.abc import Mapping

from statdrill.algebra.numbers import MINUS, Q, decimal
from statdrill.display.style import Style
from statdrill.display.words import listing
from statdrill.model.design import Contrast
from statdrill.model.fit import Fit


class Prose(Style):
    def text(self, fit: Fit, values: Mapping[str, Q]) -> str:
        clauses: list[str] = []
        for column, estimate in zip(self.words.model.columns, self.printed(fit), strict=True):
            label = self.words.label(column, values)
            if not column.pieces:
                label = "the intercept"
            elif len(column.pieces) > 1:
                label = f"that of the interaction {label}"
            else:
                label = (
                    f"the {label} indicator" if isinstance(column.pieces[0], Contrast) else label
                )
                label = f"{'that' if len(clauses) > 1 else 'the coefficient'} of {label}"
            shown = "not reported" if estimate is None else decimal(estimate).replace("-", MINUS)
            clauses.append(f"{label} is {shown}")
        return f"{self.words.introduction(values)} In the fit, {listing(clauses, '; ')}."
