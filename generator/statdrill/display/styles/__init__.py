"""The output styles, under the names that a model's `display` takes."""

from statdrill.display.style import Style
from statdrill.display.styles.equation import Equation
from statdrill.display.styles.prose import Prose
from statdrill.display.styles.r import RSummary
from statdrill.display.styles.table import CoefficientTable, TableWithErrors

STYLES: dict[str, type[Style]] = {
    "equation": Equation,
    "prose": Prose,
    "table": CoefficientTable,
    "errors": TableWithErrors,
    "summary": RSummary,
}
