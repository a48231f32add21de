"""Sums of products, multiplied out.

A template's queries and defaults rearrange hundreds of sums of coefficients, and sympy is too slow
for that. It is kept for whatever is not `is_plain`.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TypeAlias

from statdrill.algebra.expression import OPERATIONS, Expr, Node, bounded, evaluate, names
from statdrill.algebra.numbers import ONE, Q
from statdrill.algebra.syntax import unparse
from statdrill.errors import UserError

MAX_TERMS = 2000
"""How many terms an expression may have once multiplied out."""
TOO_LARGE = "the expression is too large to solve. Use lower powers or fewer terms."
_MAX_POWER = 12

Product: TypeAlias = frozenset[tuple[Expr, int]]
"""Factors, each with its power. A factor is a name, or what cannot be multiplied out: log(x)."""
Term: TypeAlias = tuple[Product, Q]


class Polynomial:
    def __init__(self, terms: Iterable[Term] = ()) -> None:
        totals: dict[Product, Q] = {}
        for product, weight in terms:
            totals[product] = totals[product] + weight if product in totals else weight
        self.terms = {product: weight for product, weight in totals.items() if weight}
        """The weight of each product. None is 0."""

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return total([self, other])

    def __neg__(self) -> "Polynomial":
        return Polynomial([(product, -weight) for product, weight in self.terms.items()])

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        if len(self) * len(other) > MAX_TERMS:
            raise UserError(TOO_LARGE)
        pairs = [(a, b) for a in self.terms.items() for b in other.terms.items()]
        return Polynomial([(_times(p, q), bounded(v * w)) for (p, v), (q, w) in pairs])

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    @cached_property
    def names(self) -> set[str]:
        return {name for product in self.terms for name in names_in(product)}

    def each_term(self) -> list["Polynomial"]:
        return [Polynomial([term]) for term in self.terms.items()]

    def reciprocal(self) -> "Polynomial":
        """Of a single term."""
        ((product, weight),) = self.terms.items()
        return Polynomial([(frozenset((each, -power) for each, power in product), 1 / weight)])

    def divides(self) -> bool:
        """Whether any term has a denominator."""
        powers = [power for product in self.terms for _, power in product]
        return any(n < 0 for n in powers) or any(w.denominator > 1 for w in self.terms.values())

    def is_line(self, x: str) -> bool:
        return all(x not in names_in(product - {(x, 1)}) for product in self.terms)

    def intercept(self, x: str) -> "Polynomial":
        """Of a line in x."""
        return Polynomial([term for term in self.terms.items() if (x, 1) not in term[0]])

    def slope(self, x: str) -> "Polynomial":
        """The derivative, where x is inside no other factor."""
        per_x = frozenset([(x, -1)])
        return Polynomial(
            [(_times(p, per_x), w * dict(p).get(x, 0)) for p, w in self.terms.items()]
        )


def number(value: Q) -> Polynomial:
    return Polynomial([(frozenset(), value)])


def total(sums: Iterable[Polynomial]) -> Polynomial:
    return Polynomial([term for each in sums for term in each.terms.items()])


@lru_cache(maxsize=4096)
def names_in(product: Product) -> frozenset[str]:
    return frozenset(name for factor, _ in product for name in names(factor))


@lru_cache(maxsize=4096)
def polynomial(expr: Expr) -> Polynomial:
    """The expression multiplied out.

    A decimal stays whole, so that the working shows 2.5 b and not 5 b / 2. So does a query. Each
    is kept as a name that is its own text.
    """
    match expr:
        case str():
            return _factor(expr)
        case Node("+" | "-" | "*" as op, (left, right)):
            a, b = polynomial(left), polynomial(right)
            return a + b if op == "+" else a - b if op == "-" else a * b
        case Node("neg" | "group" as op, (inner,)):
            return -polynomial(inner) if op == "neg" else polynomial(inner)
        case Node("/", (top, bottom)):
            divisor = polynomial(bottom)
            return polynomial(top) * (
                divisor.reciprocal() if len(divisor) == 1 else _factor(bottom, -1)
            )
        case Node("^", (base, power)) if power in range(2, _MAX_POWER):
            return polynomial(base) * polynomial(_lower_power(base, power))
        case Node(op, _) if op in OPERATIONS:
            whole = not names(expr) and (value := evaluate(expr, {})).denominator == 1
            return number(value) if whole else _factor(expr)
        case Node():
            return _factor(unparse(expr, 9))
        case _:
            return number(expr) if expr.denominator == 1 else _factor(unparse(expr, 9))


def is_plain(expr: Expr) -> bool:
    """Whether it only adds and multiplies names and whole numbers, or divides by such numbers."""
    match expr:
        case Node("+" | "-" | "*" | "neg" | "group", args):
            return all(map(is_plain, args))
        case Node("/", (top, bottom)):
            return isinstance(bottom, Q) and bottom != 0 and is_plain(top) and is_plain(bottom)
        case Node("^", (base, power)):
            return power in range(2, _MAX_POWER) and is_plain(base)
        case Node():
            return False
    return isinstance(expr, str) or expr.denominator == 1


def _lower_power(base: Expr, power: Expr) -> Expr:
    lower = evaluate(power, {}) - ONE
    return base if lower == 1 else Node("^", (base, lower))


def _factor(factor: Expr, power: int = 1) -> Polynomial:
    return Polynomial([(frozenset([(factor, power)]), ONE)])


def _times(first: Product, second: Product) -> Product:
    if not (first and second):
        return first or second
    powers = dict(first)
    for factor, power in second:
        powers[factor] = powers.get(factor, 0) + power
    return frozenset([(factor, power) for factor, power in powers.items() if power])
