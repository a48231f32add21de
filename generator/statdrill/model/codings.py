"""Coding schemes. Each is a matrix with a row for each level and a column for each coefficient.

Programs give one name to different matrices, so a problem should print its own with `{{ coding }}`.
But for `dummy`, the intercept is the unweighted average of the levels' means.
"""

from collections.abc import Callable
from math import comb, gcd

from statdrill.algebra.numbers import ZERO, Q
from statdrill.errors import UserError, suggest


def _polynomial(i: int, j: int, k: int) -> Q:
    """The orthogonal polynomial of degree j + 1, in the smallest whole numbers."""
    n = j + 1
    column = [
        sum(
            (-1) ** (n - s) * comb(n + s, n) * comb(k - 1 - s, n - s) * comb(x, s)
            for s in range(n + 1)
        )
        for x in range(k)
    ]
    return Q(column[i], gcd(*column))


# The entry for level i and column j of a factor with k levels, both counted from 0. The comment
# above each scheme says what the coefficient of column j is.
_SCHEMES: dict[str, Callable[[int, int, int], Q]] = {
    # Level j + 1 minus the first.
    "dummy": lambda i, j, k: Q(int(i == j + 1)),
    "simple": lambda i, j, k: int(i == j + 1) - Q(1, k),
    # Level j minus the average of all. The last level is -1, as in R's contr.sum.
    "deviation": lambda i, j, k: Q((i == j) - (i == k - 1)),
    # Level j + 1 minus the average of all. The first level is -1, as in jamovi.
    "deviation-first": lambda i, j, k: Q((i == j + 1) - (i == 0)),
    # Level j + 1 minus the average of those before it. R's contr.helmert is this times j + 2.
    "difference": lambda i, j, k: int(i == j + 1) - Q(1, j + 2) if i <= j + 1 else ZERO,
    # Level j minus the average of those after it.
    "helmert": lambda i, j, k: int(i == j) - Q(1, k - j) if i >= j else ZERO,
    # Level j minus the next.
    "repeated": lambda i, j, k: int(i <= j) - Q(j + 1, k),
    # The trend of degree j + 1 over equally spaced levels.
    "polynomial": _polynomial,
}
COMPARED: dict[str, Callable[[int], tuple[int, slice]]] = {
    "dummy": lambda j: (j + 1, slice(1)),
    "simple": lambda j: (j + 1, slice(1)),
    "deviation": lambda j: (j, slice(None)),
    "deviation-first": lambda j: (j + 1, slice(None)),
    "difference": lambda j: (j + 1, slice(j + 1)),
    "helmert": lambda j: (j, slice(j + 1, None)),
    "repeated": lambda j: (j, slice(j + 1, j + 2)),
}
"""The coefficient of column j is the mean of one level minus the average of these levels' means."""
WITH_REFERENCE = ("dummy", "simple")
"""The schemes that compare every level with one. In the others, the order of the levels decides."""


def matrix(scheme: str, levels: int) -> list[list[Q]]:
    if scheme not in _SCHEMES:
        raise UserError(f"there is no coding '{scheme}'. {suggest(scheme, _SCHEMES)}")
    return [[_SCHEMES[scheme](i, j, levels) for j in range(levels - 1)] for i in range(levels)]
