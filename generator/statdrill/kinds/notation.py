"""How a kind's answers may be written: all that the shared grammar is told about the kind."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from statdrill.algebra.expression import Expr, evaluate
from statdrill.algebra.numbers import Q

if TYPE_CHECKING:
    from statdrill.problem import Value


class Notation:
    """The defaults suit a plain number. Patterns match text that `reading.spelling` made plain."""

    # The arithmetic

    in_x = False
    """Whether the answer is a function of x. If not, an x is a times sign."""
    whole = False
    """Whether it is a whole number, so that a comma in it is no decimal mark."""
    proportion = False
    """Whether it is a share of 1, which may always be written as a percent."""
    ratio_signs: tuple[str, ...] = ()
    """What may join two numbers to mean the first over the second."""
    dash_may_be_ratio = False
    inverse_suffix = ""
    """Words after a value that mean its reciprocal, such as " against"."""

    def value(self, tree: Expr, scope: Mapping[str, Q]) -> "Value":
        """What the arithmetic comes to. Empty if it has a meaning, but is not of this kind."""
        return (evaluate(tree, scope),)

    def takes_percent(self, stated: str, in_percent: bool) -> bool:
        """Whether a % sign can belong in the answer, given the unit that was `stated`."""
        return in_percent or self.proportion or not stated

    # The words round it. Quantities are named as in `reading.vocabulary`.

    quantity = ""
    """The quantity that every answer of the kind is. If empty, the question's words decide."""
    also_called: frozenset[str] = frozenset()
    never_called: frozenset[str] = frozenset()
    other_scales: frozenset[str] = frozenset()
    """The symbols that a formula may start from and still name the answer, as in p/(1-p)."""
    nouns = "(?!)"
    """A pattern for what may follow the answer, whatever its unit."""
    usual_units = ""
    """A pattern for the units that are taken when the question states none."""
    asides = ""
    """A pattern for words within the working that change nothing."""

    def is_explained_by(self, remark: str, value: "Value") -> bool | None:
        """Whether a remark with numbers only explains the value. None lets the reader decide."""
        return None

    # What to say when it cannot be read

    advice = "Write one number, in the units asked for and without other words."
    advice_on: Mapping[str, str] = MappingProxyType({})
    """Advice to give in place of `advice` when the answer has one of these signs."""
