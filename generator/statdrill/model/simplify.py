"""Simplify and differentiate expressions.

Most are plain sums of products, which need no sympy. It takes longer to import than a problem
takes to make, so it is imported only for the rest.
"""

from functools import lru_cache

from statdrill.algebra.expression import Expr, Node, names, node
from statdrill.model.polynomial import is_plain, polynomial
from statdrill.model.writer import ANY_ORDER, Writer


@lru_cache(maxsize=4096)
def simplified(expr: Expr, writer: Writer) -> Expr:
    """Multiplied out and gathered, unless it has a denominator."""
    if is_plain(expr):
        return writer.write(polynomial(expr))
    match expr:
        case Node("exp", (power,)) if is_plain(power) and names(power := simplified(power, writer)):
            return node("exp", power)
    from statdrill.model import symbolic

    return symbolic.simplified(expr, writer)


@lru_cache(maxsize=1024)
def derivative(expr: Expr, x: str) -> Expr:
    if is_plain(expr):
        return ANY_ORDER.write(polynomial(expr).slope(x))
    from statdrill.model import symbolic

    return symbolic.derivative(expr, x)


def is_zero(expr: Expr) -> bool:
    """Whether it can be shown to be 0 for all numbers."""
    if is_plain(expr):
        return not polynomial(expr)
    from statdrill.model import symbolic

    return symbolic.is_zero(expr)


def is_line(expr: Expr, x: str) -> bool:
    if polynomial(expr).is_line(x):
        return True
    from statdrill.model import symbolic

    # It may still be one in disguise, such as log(exp(x)).
    return symbolic.is_line(expr, x)
