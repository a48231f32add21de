"""Ways from earlier answers to a later one, which give follow-through.

An answer is a sum of coefficients on some scale, such as exp(b1 k + b3 k). An earlier answer is a
way in if putting it in leaves fewer terms to add: here, one that was exp(b1 k).
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import sympy

from statdrill.algebra.expression import Expr, node, substitute
from statdrill.algebra.numbers import ONE
from statdrill.algebra.syntax import parse
from statdrill.model.symbolic import Writer

# For each scale but the linear: the answer from exp(eta), and exp(eta) from the answer.
_SCALES = {
    "exp": ("value", "value"),
    "percent": ("100 * (value - 1)", "1 + value / 100"),
    "probability": ("value / (1 + value)", "value / (1 - value)"),
}


class Known(NamedTuple):
    """An earlier answer, and the sum that it stands for."""

    name: str
    scale: str
    form: Any


def on_scale(
    form: Any,
    scale: str,
    writer: Writer,
    known: Sequence[Known] = (),
    start: Known | None = None,
) -> Expr:
    """The sum on a scale, with `start` put in if it helps, and then whatever else is known."""
    used, rest = _put_in(form, known, start, frozenset(writer.coefficients))
    if rest == 0 and [(each.scale, times) for each, times in used.items()] == [(scale, 1)]:
        return next(iter(used)).name
    rest += sum(sympy.Symbol(k.name) * times for k, times in used.items() if k.scale == "linear")
    factors = [
        (_apply(_SCALES[k.scale][1], k.name), n) for k, n in used.items() if k.scale != "linear"
    ]
    if scale == "linear":
        total = writer.write(rest) if rest != 0 or not factors else None
        for factor, times in factors:
            term: Expr = node("log", factor)
            term = term if times == 1 else node("*", writer.write(times), term)
            total = term if total is None else node("+", total, term)
        assert total is not None
        return total
    product: Expr | None = None
    for factor, times in sorted(factors, key=lambda each: each[1] == -1):
        if times == -1:
            product = node("/", product or ONE, factor)
        else:
            power = factor if times == 1 else node("^", factor, writer.write(times))
            product = power if product is None else node("*", product, power)
    if rest != 0 or product is None:
        tail = node("exp", writer.write(rest))
        product = tail if product is None else node("*", product, tail)
    return _apply(_SCALES[scale][0], product)


def _apply(formula: str, value: Expr) -> Expr:
    return substitute(parse(formula), {"value": value})


def _put_in(
    form: Any, known: Sequence[Known], start: Known | None, coefficients: frozenset[Any]
) -> tuple[dict[Known, Any], Any]:
    """How many times each earlier answer is used, and what is left."""
    used: dict[Known, Any] = {}
    choices = [start] if start else []
    while True:
        for pool in (choices, known):
            if steps := [(s, k) for k in pool if (s := _step(form, k.form, coefficients))]:
                break
        else:
            return used, form
        (times, form), best = min(steps, key=lambda step: len(_terms(step[0][1])))
        used[best] = used.get(best, 0) + times


@lru_cache(maxsize=4096)
def _step(form: Any, known: Any, coefficients: frozenset[Any]) -> tuple[Any, Any] | None:
    """The multiple of `known` that shortens `form` most, and what it leaves."""
    terms, parts = _terms(form), _terms(known)

    def size(sum_: Any) -> tuple[int, int]:
        return len(_terms(sum_)), len(sum_.free_symbols & coefficients)

    found = []
    shared = [
        (t, p) for t in terms for p in parts if t.free_symbols & p.free_symbols & coefficients
    ]
    for times in dict.fromkeys(term / part for term, part in shared):
        rest = form - sympy.Add(*(times * part for part in parts))
        contained = len(_terms(rest)) == len(terms) - len(parts) and sympy.denom(times) == 1
        nearer = times in (1, -1) and size(rest) < size(form)
        if not times.free_symbols & coefficients and (rest == 0 or contained or nearer):
            found.append((times, rest))
    return min(found, key=lambda step: (size(step[1]), step[0] != 1), default=None)


def _terms(form: Any) -> tuple[Any, ...]:
    return sympy.Add.make_args(form) if form != 0 else ()
