"""Write a sum as a teacher would: (b2 - b1) + (b5 - b4) x, and not -b1 - b4 x + b2 + b5 x."""

from collections.abc import Collection, Sequence
from functools import cache, reduce
from math import lcm

from statdrill.algebra.expression import Expr, grouped, node
from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.algebra.syntax import unparse
from statdrill.model.polynomial import Polynomial, Product, Term, names_in


class Writer:
    def __init__(self, order: Sequence[str], coefficients: Collection[str]) -> None:
        """Names are written in `order`. Terms that differ only in `coefficients` are gathered."""
        self.order = {name: index for index, name in enumerate(order)}
        self.coefficients = frozenset(coefficients)
        self._gathered: Product = frozenset((name, 1) for name in coefficients)
        self.write = cache(self._write)

    def _write(self, sum_: Polynomial) -> Expr:
        terms = [*sum_.terms.items()]
        if len(terms) < 2:
            return self._term(*terms[0]) if terms else ZERO
        scale = lcm(*(int(weight.denominator) for _, weight in terms))
        whole = self._sum([(product, weight * scale) for product, weight in terms])
        return node("/", whole, Q(scale)) if scale > 1 else whole

    def _sum(self, terms: Sequence[Term]) -> Expr:
        groups: dict[Product, list[Term]] = {}
        for product, weight in sorted(terms, key=lambda term: self._position(term[0])):
            shared = product - self._gathered
            groups.setdefault(shared, []).append((product - shared, weight))
        pieces = []
        for shared, group in groups.items():
            negative = all(weight < 0 for _, weight in group)
            if len(group) == 1:
                ((product, weight),) = group
                pieces.append((negative, self._term(product | shared, abs(weight))))
                continue
            inner = _joined([((w < 0) != negative, self._term(p, abs(w))) for p, w in group])
            if shared:
                inner = node("*", inner, self._term(shared, ONE))
            pieces.append((negative, grouped(inner) if len(groups) > 1 else inner))
        return _joined(pieces)

    def _term(self, product: Product, weight: Q) -> Expr:
        top: list[Expr] = [Q(abs(weight.numerator))] if abs(weight.numerator) != 1 else []
        bottom: list[Expr] = [Q(weight.denominator)] if weight.denominator != 1 else []
        for factor, power in sorted(product, key=self._factor_position):
            raised = factor if abs(power) == 1 else node("^", factor, Q(abs(power)))
            (top if power > 0 else bottom).append(raised)
        tree = _times(top or [ONE])
        tree = node("/", tree, _times(bottom)) if bottom else tree
        return node("neg", tree) if weight < 0 else tree

    def _position(self, product: Product) -> list[tuple[int, str]]:
        """A name that is not in the order comes last."""
        return sorted([(self.order.get(name, len(self.order)), name) for name in names_in(product)])

    def _factor_position(self, factor: tuple[Expr, int]) -> tuple[object, ...]:
        return self._position(frozenset([factor])), type(factor[0]) is not str, unparse(factor[0])


ANY_ORDER = Writer([], [])
"""For sums that nobody reads."""


def _times(factors: Sequence[Expr]) -> Expr:
    return reduce(lambda a, b: node("*", a, b), factors)


def _joined(pieces: Sequence[tuple[bool, Expr]]) -> Expr:
    """The sum of (is subtracted, term), with the added terms first."""
    (minus, tree), *rest = sorted(pieces, key=lambda piece: piece[0])
    tree = node("neg", tree) if minus else tree
    for minus, term in rest:
        tree = node("-" if minus else "+", tree, term)
    return tree
