"""The expression tree and its one evaluator, for templates, keys and typed answers alike."""

import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from statdrill.algebra import distributions
from statdrill.algebra.numbers import MAX_PLACES, ONE, ZERO, Q, irrational, rounded, without_noise
from statdrill.errors import UserError

MAX_BITS = 4000
"""The longest numerator or denominator of any step: about 1,200 digits."""
MAX_EXPONENT = 700
_IRRATIONAL = Q(2**64).numerator
"""A smaller denominator did not come from a log, a root or an exponential."""


class Node(NamedTuple):
    """An operator or function, named as in `OPERATIONS`, with its arguments."""

    op: str
    args: tuple["Expr", ...]


Expr: TypeAlias = Q | str | Node
"""A number, a name, or an operation."""


class Undefined(UserError):
    """The expression has no value: a division by zero, the log of a negative, a huge power."""


def node(op: str, *args: Expr) -> Node:
    return Node(op, args)


def grouped(expr: Expr) -> Expr:
    """A sum that keeps its brackets when printed, even at the start of another sum."""
    return node("group", expr) if isinstance(expr, Node) and expr.op in ("+", "-") else expr


def evaluate(expr: Expr, values: Mapping[str, Q]) -> Q:
    """The exact value. Conditions are 1 or 0. A name missing from `values` raises KeyError."""
    if type(expr) is str:
        return values[expr]
    if type(expr) is not Node:
        return expr  # type: ignore[return-value]
    op, args = expr
    if op in _LAZY:
        return _LAZY[op](values, *args)
    if len(args) == 1:
        return OPERATIONS[op](evaluate(args[0], values))
    if len(args) > 2:
        return OPERATIONS[op](*[evaluate(arg, values) for arg in args])
    # Most operands are names or numbers, and taking them here halves the calls.
    a, b = args
    left: Any = values[a] if type(a) is str else evaluate(a, values) if type(a) is Node else a
    right: Any = values[b] if type(b) is str else evaluate(b, values) if type(b) is Node else b
    result = OPERATIONS[op](left, right)
    if result.denominator < _IRRATIONAL:
        return result
    # What is left of a sum is noise if it is tiny beside the terms that cancelled.
    return without_noise(result, left if op in ("+", "-") else result)


def walk(expr: Expr) -> Iterator[Expr]:
    """Every subexpression, left to right, parents first."""
    stack = [expr]
    while stack:
        yield (top := stack.pop())
        if isinstance(top, Node):
            stack.extend(reversed(top.args))


def names(expr: Expr) -> list[str]:
    """The names used, once each, in reading order."""
    found: dict[str, None] = {}
    _gather_names((expr,), found)
    return list(found)


def _gather_names(exprs: tuple[Expr, ...], found: dict[str, None]) -> None:
    for expr in exprs:
        if type(expr) is str:
            found[expr] = None
        elif type(expr) is Node:
            _gather_names(expr.args, found)


def substitute(expr: Expr, replacements: Mapping[str, Expr]) -> Expr:
    """Put expressions in the place of names, simplifying nothing."""
    if isinstance(expr, Node):
        return Node(expr.op, tuple([substitute(arg, replacements) for arg in expr.args]))
    return replacements.get(expr, expr) if isinstance(expr, str) else expr


def bounded(value: Q) -> Q:
    """Refuse a number so long that further arithmetic on it could take minutes."""
    if value.numerator.bit_length() > MAX_BITS or value.denominator.bit_length() > MAX_BITS:
        raise Undefined("a number is too large or too small to work with")
    return value


_exp, _log, _pow, _sqrt = map(irrational, ("exp", "log", "pow", "sqrt"))


def _divide(top: Q, bottom: Q) -> Q:
    if not bottom:
        raise Undefined("it divides by zero")
    return top / bottom


def _power(base: Q, exponent: Q) -> Q:
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if abs(exponent) > MAX_EXPONENT:
        raise Undefined("a power is too large")
    if not base and exponent <= 0:
        raise Undefined("zero is raised to a power that is not positive")
    if exponent.denominator == 1 and bits * abs(exponent) <= MAX_BITS:
        return base ** int(exponent)
    if base < 0 and exponent.denominator != 1:
        raise Undefined("a negative number is raised to a fractional power")
    if base and abs(_log(abs(base)) * exponent) > MAX_EXPONENT:
        raise Undefined("a power is too large")
    return _pow(base, exponent)


def _exponential(value: Q) -> Q:
    if abs(value) > MAX_EXPONENT:
        raise Undefined("a power is too large")
    return _exp(value)


def _logarithm(value: Q) -> Q:
    if value <= 0:
        raise Undefined("it takes the log of a number that is not positive")
    return _log(value)


def _square_root(value: Q) -> Q:
    if value < 0:
        raise Undefined("it takes the square root of a negative number")
    return _sqrt(value)


def _round(value: Q, places: Q = ZERO) -> Q:
    if places.denominator != 1 or not 0 <= places <= MAX_PLACES:
        raise Undefined(f"round takes 0 to {MAX_PLACES} places")
    return rounded(value, int(places))


def _degrees(df: tuple[Q, ...]) -> list[int]:
    if not all(each.denominator == 1 and 1 <= each <= distributions.MAX_DF for each in df):
        raise Undefined(f"degrees of freedom are whole numbers from 1 to {distributions.MAX_DF}")
    return [int(each) for each in df]


def _probability(tail: Callable[..., float]) -> Callable[..., Q]:
    """The chance of a value up to x, as R's `pt` gives it."""
    return lambda x, *df: 1 - Q(f"{tail(float(max(-_FAR, min(x, _FAR))), *_degrees(df)):.12f}")


def _quantile(tail: Callable[..., float]) -> Callable[..., Q]:
    def quantile(p: Q, *df: Q) -> Q:
        if not _RAREST <= p <= 1 - _RAREST:
            raise Undefined("a quantile needs a probability from 0.000001 to 0.999999")
        return Q(f"{distributions.quantile(tail, float(1 - p), *_degrees(df)):.10f}")

    return quantile


_FAR, _RAREST = Q(10**30), Q(1, 10**6)
# R's name for each distribution, its upper tail, and how many degrees of freedom it takes.
_DISTRIBUTIONS: list[tuple[str, Callable[..., float], int]] = [
    ("norm", distributions.normal_tail, 0),
    ("t", distributions.t_tail, 1),
    ("chisq", distributions.chi_squared_tail, 1),
    ("f", distributions.f_tail, 2),
]


def _comparison(test: Callable[[Q, Q], bool]) -> Callable[..., Q]:
    def compare(left: Q, right: Q) -> Q:
        if left.denominator >= _IRRATIONAL and not without_noise(left - right, left):
            right = left
        return ONE if test(left, right) else ZERO

    return compare


OPERATIONS: dict[str, Callable[..., Q]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "neg": operator.neg,
    "group": operator.pos,
    "exp": _exponential,
    "log": _logarithm,
    "sqrt": _square_root,
    "abs": abs,
    "min": min,
    "max": max,
    "round": _round,
    **{f"p{name}": _probability(tail) for name, tail, _ in _DISTRIBUTIONS},
    **{f"q{name}": _quantile(tail) for name, tail, _ in _DISTRIBUTIONS},
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "not": lambda value: ZERO if value else ONE,
}

# These skip the side that they do not need, which may have no value.
_LAZY: dict[str, Callable[..., Q]] = {
    "and": lambda values, a, b: evaluate(a, values) and evaluate(b, values),
    "or": lambda values, a, b: evaluate(a, values) or evaluate(b, values),
    "if": lambda values, test, a, b: evaluate(a if evaluate(test, values) else b, values),
}

FUNCTIONS: dict[str, range] = {
    "exp": range(1, 2),
    "log": range(1, 2),
    "sqrt": range(1, 2),
    "abs": range(1, 2),
    "round": range(1, 3),
    "min": range(2, 20),
    "max": range(2, 20),
    **{side + name: range(df + 1, df + 2) for name, _, df in _DISTRIBUTIONS for side in "pq"},
}
"""The functions that an expression may call, and how many arguments each takes."""

TESTS = ("<", "<=", ">", ">=", "==", "!=", "not", "and", "or")
"""The operations that make conditions."""
