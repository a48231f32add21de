"""Ways from earlier answers to a later one, which give follow-through.

An answer is a sum of coefficients on some scale, such as exp(b1 k + b3 k). An earlier answer is a
way in if putting it in leaves fewer terms to add: here, one that was exp(b1 k).
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from statdrill.algebra.expression import Expr, node, substitute
from statdrill.algebra.numbers import ONE
from statdrill.algebra.syntax import parse
from statdrill.model.polynomial import Polynomial, number, polynomial
from statdrill.model.writer import Writer

_ONCE = number(ONE)
# For each scale but the linear: the answer from exp(eta), and exp(eta) from the answer.
_SCALES = {
    "exp": ("value", "value"),
    "percent": ("100 * (value - 1)", "1 + value / 100"),
    "probability": ("value / (1 + value)", "value / (1 - value)"),
}


class Earlier(NamedTuple):
    """An earlier answer, and the sum that it stands for."""

    name: str
    scale: str
    eta: Polynomial


def on_scale(
    eta: Polynomial,
    scale: str,
    writer: Writer,
    known: Sequence[Earlier] = (),
    start: Earlier | None = None,
) -> Expr:
    """The sum on a scale, with `start` put in if it helps, and then whatever else is known."""
    used, rest = _put_in(eta, known, start, writer.coefficients)
    if not rest and [(each.scale, times) for each, times in used.items()] == [(scale, _ONCE)]:
        return next(iter(used)).name
    rest = sum((polynomial(k.name) * n for k, n in used.items() if k.scale == "linear"), rest)
    factors = [
        (_apply(_SCALES[k.scale][1], k.name), n) for k, n in used.items() if k.scale != "linear"
    ]
    if scale == "linear":
        total = writer.write(rest) if rest or not factors else None
        for factor, times in factors:
            term: Expr = node("log", factor)
            term = term if times == _ONCE else node("*", writer.write(times), term)
            total = term if total is None else node("+", total, term)
        assert total is not None
        return total
    result: Expr | None = None
    for factor, times in sorted(factors, key=lambda each: each[1] == -_ONCE):
        if times == -_ONCE:
            result = node("/", result or ONE, factor)
        else:
            power = factor if times == _ONCE else node("^", factor, writer.write(times))
            result = power if result is None else node("*", result, power)
    if rest or result is None:
        tail = node("exp", writer.write(rest))
        result = tail if result is None else node("*", result, tail)
    return _apply(_SCALES[scale][0], result)


def _apply(formula: str, value: Expr) -> Expr:
    return substitute(parse(formula), {"value": value})


def _put_in(
    eta: Polynomial, known: Sequence[Earlier], start: Earlier | None, coefficients: frozenset[str]
) -> tuple[dict[Earlier, Polynomial], Polynomial]:
    """How many times each earlier answer is used, and what is left."""
    used: dict[Earlier, Polynomial] = {}
    choices = [start] if start else []
    while True:
        for pool in (choices, known):
            if steps := [(s, k) for k in pool if (s := _step(eta, k.eta, coefficients))]:
                break
        else:
            return used, eta
        (times, eta), best = min(steps, key=lambda step: len(step[0][1]))
        used[best] = used.get(best, Polynomial()) + times


@lru_cache(maxsize=4096)
def _step(
    eta: Polynomial, known: Polynomial, coefficients: frozenset[str]
) -> tuple[Polynomial, Polynomial] | None:
    """The multiple of `known` that shortens `eta` most, and what it leaves."""

    def size(sum_: Polynomial) -> tuple[int, int]:
        return len(sum_), len(sum_.names & coefficients)

    found = []
    pairs = product(eta.each_term(), known.each_term())
    ratios = (a * b.reciprocal() for a, b in pairs if a.names & b.names & coefficients)
    for times in dict.fromkeys(ratios):
        rest = eta - times * known
        contained = len(rest) == len(eta) - len(known) and not times.divides()
        nearer = times in (_ONCE, -_ONCE) and size(rest) < size(eta)
        if not times.names & coefficients and (not rest or contained or nearer):
            found.append((times, rest))
    return min(found, key=lambda step: (size(step[1]), step[0] != _ONCE), default=None)
