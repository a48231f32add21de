"""The fitted equation, and what its symbols mean."""

from collections.abc import Mapping

from statdrill.algebra.numbers import Q
from statdrill.display.style import Style
from statdrill.model.fit import Fit


class Equation(Style):
    def text(self, fit: Fit, values: Mapping[str, Q]) -> str:
        words = self.words
        return (
            f"The fitted {words.kind()} is\n\\[ {words.equation(self.printed(fit), values)} \\]\n"
            f"where {words.legend(values)}.{words.conventions(values)}"
        )
