"""What every output style has: the digits that it prints, and the text round them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from statdrill.algebra.numbers import MAX_PLACES, Q, decimal, fixed, places_of
from statdrill.display.words import Words
from statdrill.model.fit import Fit

_SHORT = 6
"""A fitted coefficient with no more significant digits than this is printed in full."""


class Digits(NamedTuple):
    """Numbers as they are printed, in ASCII. Keys are worked from these."""

    estimates: list[str | None]
    errors: list[str]


class Style(ABC):
    prints_errors = False
    """Whether the fit must come with its standard errors, tests and deviances."""

    def __init__(self, words: Words) -> None:
        self.words = words

    @abstractmethod
    def text(self, fit: Fit, values: Mapping[str, Q]) -> str:
        """The whole statement of the model, in Markdown, with the numbers that `digits` gives."""

    def digits(self, estimates: Sequence[Q | None], errors: Sequence[float]) -> Digits:
        """The estimates share their decimal places, and so do the errors.

        A rounded estimate keeps at least four digits, and an error three.
        """
        needed = [
            places_of(each) if self.in_full(each) else _places(float(each), 4)
            for each in estimates
            if each
        ]
        places = max([0, *filter(None, needed)])
        error_places = max([_places(each, 3) for each in errors], default=0)
        return Digits(
            [None if each is None else fixed(each, places) for each in estimates],
            [f"{each:.{error_places}f}" for each in errors],
        )

    def in_full(self, *estimates: Q | None) -> bool:
        """Whether these may lose no digit: their decimals end, and they are drawn or short."""
        drawn = self.words.model.drawn
        return all(
            places_of(each) is not None
            and (drawn or len(decimal(each).replace(".", "").strip("-0")) <= _SHORT)
            for each in estimates
            if each
        )

    def printed(self, fit: Fit) -> Sequence[Q | None]:
        """The estimates, rounded as they are printed."""
        if self.in_full(*fit.estimates):
            return fit.estimates
        texts = self.digits(fit.estimates, fit.errors).estimates
        return [None if text is None else Q(text) for text in texts]


def _places(number: float, digits: int) -> int:
    """The decimal places that show this many significant digits."""
    return min(max(digits - 1 - math.floor(math.log10(abs(number))), 1), MAX_PLACES)
