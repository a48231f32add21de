"""The record of a fitted model that every output style prints from."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple, TypeAlias

from statdrill.algebra.distributions import normal_tail, t_tail
from statdrill.algebra.numbers import Q

Distribution: TypeAlias = Literal["gaussian", "binomial", "poisson", "gamma"]


class Deviance(NamedTuple):
    value: float
    df: int


class Test(NamedTuple):
    """The two-sided test that a coefficient is 0."""

    statistic: float
    p: float


class Fit(NamedTuple):
    """Unrounded. Each sequence has one entry for each of the model's columns."""

    estimates: Sequence[Q | None]
    """None for one that is withheld."""
    errors: Sequence[float] = ()
    """Empty, and all that follows unset, for a style that prints only estimates."""
    distribution: Distribution = "gaussian"
    dispersion: float = 1.0
    residual: Deviance = Deviance(0.0, 0)
    """For a linear model, the residual sum of squares."""
    null: Deviance = Deviance(0.0, 0)
    untested: Collection[int] = ()
    """The columns whose tests are left for the student to work out."""

    @property
    def statistic(self) -> str:
        """The test statistic's letter: t if the dispersion is estimated, and otherwise z."""
        return "t" if self.distribution in ("gaussian", "gamma") else "z"

    def tests(self) -> list[Test | None]:
        """None where the test is not to be printed."""
        return [
            None if estimate is None or index in self.untested else self._test(estimate, error)
            for index, (estimate, error) in enumerate(zip(self.estimates, self.errors, strict=True))
        ]

    def _test(self, estimate: Q, error: float) -> Test:
        ratio = float(estimate) / error
        size = abs(ratio)
        tail = t_tail(size, self.residual.df) if self.statistic == "t" else normal_tail(size)
        return Test(ratio, 2 * tail)
