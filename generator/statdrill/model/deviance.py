"""The deviances of a study that has fitted values but no responses.

Each function takes the linear predictor in each row of the design, and how often the row occurs.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul

from statdrill.model.fit import Distribution


def residual(
    distribution: Distribution,
    eta: Sequence[float],
    counts: Sequence[int],
    dispersion: float,
    df: int,
) -> float:
    """Exact for a linear or a logistic model, and otherwise what is to be expected."""
    if distribution == "gaussian":
        return df * dispersion
    if distribution == "gamma":
        return df * dispersion * (1 + dispersion / 6)
    if distribution == "binomial":
        return 2 * _total(counts, (_softplus(e) - e * _chance(e) for e in eta))
    return _total(counts, (_one_count(round(20 * e)) for e in eta)) * df / sum(counts)


def explained(
    distribution: Distribution,
    eta: Sequence[float],
    counts: Sequence[int],
    offsets: Sequence[float],
    intercept: bool,
) -> float:
    """The null deviance less the residual deviance."""
    shift = _null_intercept(distribution, eta, counts, offsets) if intercept else 0.0
    pairs = [(e, offset + shift) for e, offset in zip(eta, offsets, strict=True)]
    if distribution == "gaussian":
        return _total(counts, ((e - null) ** 2 for e, null in pairs))
    if distribution == "gamma":
        each = (math.expm1(e - null) - (e - null) for e, null in pairs)
    elif distribution == "poisson":
        each = (math.exp(e) * (e - null - 1) + math.exp(null) for e, null in pairs)
    else:
        each = (_chance(e) * (e - null) - _softplus(e) + _softplus(null) for e, null in pairs)
    return 2 * _total(counts, each)


def _null_intercept(
    distribution: Distribution,
    eta: Sequence[float],
    counts: Sequence[int],
    offsets: Sequence[float],
) -> float:
    """The estimate in the model that has only an intercept and the offset."""
    gaps = [e - offset for e, offset in zip(eta, offsets, strict=True)]
    if distribution == "gaussian":
        return _total(counts, gaps) / sum(counts)
    if distribution == "gamma":
        return math.log(_total(counts, map(math.exp, gaps)) / sum(counts))
    if distribution == "poisson":
        return math.log(_total(counts, map(math.exp, eta)) / _total(counts, map(math.exp, offsets)))
    # With no offset the first step is exact.
    wanted, shift = _log_odds(eta, counts), 0.0
    for _ in range(200):
        shift += (step := wanted - _log_odds([offset + shift for offset in offsets], counts))
        if abs(step) < 1e-10:
            break
    return shift


def _log_odds(eta: Sequence[float], counts: Sequence[int]) -> float:
    """Of the event, over all the rows together."""
    return math.log(_total(counts, map(_chance, eta)) / _total(counts, (_chance(-e) for e in eta)))


def _total(counts: Sequence[int], each: Iterable[float]) -> float:
    return float(sum(map(mul, counts, each)))


def _chance(eta: float) -> float:
    return 1 / (1 + math.exp(-eta))


def _softplus(eta: float) -> float:
    return math.log1p(math.exp(eta))


@cache
def _one_count(twentieths: int) -> float:
    """The expected deviance of one Poisson count whose log mean is given in twentieths."""
    eta = twentieths / 20
    mean = math.exp(eta)
    if mean > 20:
        return 1 + 1 / (6 * mean)
    terms = (math.exp(y * eta - mean - math.lgamma(y + 1)) * y * math.log(y) for y in range(2, 80))
    return 2 * (sum(terms) - mean * eta)
