"""The variances of a model's estimates, from its design matrix."""

from collections.abc import Sequence
from operator import mul

from statdrill.errors import UserError


class Information:
    """The distinct rows of a design matrix. A study goes through them in turn until it is full."""

    def __init__(self, rows: list[list[float]], offsets: list[float]) -> None:
        self.rows, self.offsets = rows, offsets
        columns = list(zip(*rows, strict=True))
        self._products = [
            [list(map(mul, a, b)) for b in columns[: i + 1]] for i, a in enumerate(columns)
        ]
        self._unweighted: dict[int, list[float]] = {}

    def counts(self, size: int) -> list[int]:
        turns, extra = divmod(size, len(self.rows))
        return [turns + 1] * extra + [turns] * (len(self.rows) - extra)

    def variances(self, size: int, weights: Sequence[float] | None) -> list[float]:
        """The diagonal of the inverse of X'WX."""
        if weights:
            return self._inverted(list(map(mul, self.counts(size), weights)))
        if size not in self._unweighted:
            self._unweighted[size] = self._inverted(self.counts(size))
        return self._unweighted[size]

    def _inverted(self, weights: Sequence[float]) -> list[float]:
        """Makes each column in turn orthogonal to those before it, as a regression on them."""
        diagonal: list[float] = []
        basis: list[list[float]] = []
        for products in self._products:
            inner = [sum(map(mul, weights, each)) for each in products]
            left, combination = inner[-1], [0.0] * len(basis) + [1.0]
            for earlier in basis:
                shared = sum(map(mul, earlier, inner))
                left -= shared * shared
                for index, entry in enumerate(earlier):
                    combination[index] -= shared * entry
            if not left > 1e-11 * inner[-1]:
                raise UserError(
                    "summary: a coefficient cannot be estimated over these cells and ranges. "
                    "Drop its term, or give `summary.ranges`."
                )
            scale = left**-0.5
            basis.append(unit := [entry * scale for entry in combination])
            diagonal = [d + u * u for d, u in zip([*diagonal, 0.0], unit, strict=True)]
        return diagonal
