"""The bridge to sympy. Trees go in and come back in the order that a teacher would write them."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache, reduce
from math import lcm
from typing import Any

import sympy
from sympy.polys.matrices import DomainMatrix

from statdrill.algebra.expression import MAX_BITS, Expr, Node, evaluate, grouped, names, node
from statdrill.algebra.numbers import ONE, Q
from statdrill.errors import UserError

MAX_TERMS = 2000
"""How many terms an expression may have once multiplied out."""

_MAX_POWER = 10_000


def exponential(form: Any) -> Any:
    """sympy turns exp(n log 2) into 2^n at once, so n must be looked at first."""
    return _raised(sympy.E, form) if form.has(sympy.log) else sympy.exp(form)


def _raised(base: Any, power: Any) -> Any:
    if all(abs(number) <= _MAX_POWER for number in multiplied_out(power).atoms(sympy.Rational)):
        form = base**power
        numbers = form.atoms(sympy.Rational)
        if all(max(abs(each.p), each.q).bit_length() <= MAX_BITS for each in numbers):
            return form
    raise UserError("a power is too large. Use smaller numbers.")


_OPERATIONS: dict[str, Any] = {
    "+": sympy.Add,
    "-": lambda a, b: a - b,
    "*": sympy.Mul,
    "/": lambda a, b: a / b,
    "^": _raised,
    "neg": lambda a: -a,
    "group": lambda a: a,
    "exp": exponential,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
}


def to_sympy(expr: Expr) -> Any:
    """Functions that are not algebra, such as `round`, stay opaque."""
    if _terms(expr) > MAX_TERMS:
        raise UserError("the expression is too large to solve. Use lower powers or fewer terms.")
    return _convert(expr)


def _convert(expr: Expr) -> Any:
    if isinstance(expr, str):
        return sympy.Symbol(expr)
    if isinstance(expr, Node):
        operation = _OPERATIONS.get(expr.op) or sympy.Function(expr.op)
        return operation(*map(_convert, expr.args))
    return sympy.Rational(int(expr.numerator), int(expr.denominator))


def _terms(expr: Expr) -> int:
    """A bound on the work of multiplying out, found before sympy is given the chance."""
    if not isinstance(expr, Node):
        return 1
    sizes = [_terms(arg) for arg in expr.args]
    if not names(expr):
        evaluate(expr, {})
    if expr.op == "^" and not names(expr.args[1]):
        power = min(int(abs(evaluate(expr.args[1], {}))) + 1, 12)
        size = max(sizes[0], 2) ** power
    else:
        size = sizes[0] * sizes[1] if expr.op in ("*", "/") else sum(sizes)
    return min(int(size), MAX_TERMS + 1)


def solve_linear(equations: Sequence[Any], unknowns: Sequence[str]) -> dict[str, Any]:
    """Each unknown from `equations == 0`. One that they leave free stays in the solution."""
    try:
        solutions = sympy.linsolve(list(equations), [sympy.Symbol(name) for name in unknowns])
    except ValueError:
        raise UserError(
            "the equations are not linear in the coefficients. State them with eta() or coef()."
        ) from None
    if not solutions:
        raise UserError("the equations contradict each other. Give only independent ones.")
    return dict(zip(unknowns, next(iter(solutions)), strict=True))


def rank(rows: Sequence[Sequence[Q]]) -> int:
    entries = [[(int(q.numerator), int(q.denominator)) for q in row] for row in rows]
    return int(DomainMatrix.from_list(entries, sympy.QQ).rank())


@lru_cache(maxsize=4096)
def multiplied_out(form: Any) -> Any:
    return form.expand(power_base=False, power_exp=False, log=False, basic=False)


class Writer:
    """Turns sympy's forms into trees: (b2 - b1) + (b5 - b4) x, and not -b1 - b4 x + b2 + b5 x."""

    def __init__(self, order: Sequence[str], coefficients: Collection[str]) -> None:
        self.order = {name: index for index, name in enumerate(order)}
        self.coefficients = {sympy.Symbol(name) for name in coefficients}
        self.write = cache(self._write)

    def _write(self, form: Any) -> Expr:
        if not any(power.exp.is_negative for power in form.atoms(sympy.Pow)):
            form = multiplied_out(form)
        return self._tree(form)

    def _tree(self, form: Any) -> Expr:
        if form.is_Rational:
            return Q(int(form.p), int(form.q))
        if form.is_Symbol:
            return str(form.name)
        if form.is_Add:
            return self._sum(form)
        if form.is_Mul or (form.is_Pow and form.exp.is_negative):
            return self._product(form)
        if form.is_Pow:
            if form.exp == sympy.S.Half:
                return node("sqrt", self._tree(form.base))
            return node("^", self._tree(form.base), self._tree(form.exp))
        if form == sympy.E:
            return node("exp", ONE)
        if form.is_Function:
            return node(form.func.__name__, *map(self.write, form.args))
        raise UserError("the expression has no value: it divides by zero or is not a real number.")

    def _position(self, form: Any) -> tuple[list[int], str]:
        found = sorted(self.order.get(each.name, len(self.order)) for each in form.free_symbols)
        return found, "" if len(self.order) not in found else str(form)

    def _sum(self, form: Any) -> Expr:
        scale = lcm(*(int(term.as_coeff_Mul()[0].q) for term in form.args))
        if scale > 1:
            whole = sympy.Add(*(term * scale for term in form.args))
            return node("/", self._tree(whole), Q(scale))
        groups: dict[Any, list[Any]] = {}
        for term in sorted(form.args, key=self._position):
            factors = sympy.Mul.make_args(term)
            rest = [f for f in factors if not f.is_Number and f not in self.coefficients]
            key = sympy.Mul(*rest) if len(rest) < len(factors) else term
            shared = sympy.Mul.make_args(key)
            groups.setdefault(key, []).append(sympy.Mul(*(f for f in factors if f not in shared)))
        pieces = []
        for key, terms in groups.items():
            negative = all(map(_negative, terms))
            signed = [(_negative(t) != negative, -t if _negative(t) else t) for t in terms]
            if len(terms) == 1:
                pieces.append((negative, self._tree(signed[0][1] * key)))
                continue
            inner = _joined([(minus, self._tree(term)) for minus, term in signed])
            inner = grouped(inner) if key == 1 and len(groups) > 1 else inner
            pieces.append((negative, inner if key == 1 else node("*", inner, self._tree(key))))
        return _joined(pieces)

    def _product(self, form: Any) -> Expr:
        number, rest = form.as_coeff_Mul()
        top: list[Expr] = [Q(abs(int(number.p)))] if abs(number.p) != 1 else []
        bottom: list[Expr] = [Q(int(number.q))] if number.q != 1 else []
        for factor in sorted(sympy.Mul.make_args(rest), key=self._position):
            if factor.is_Pow and factor.exp.is_negative:
                bottom.append(self._tree(1 / factor))
            else:
                top.append(self._tree(factor))
        tree = _times(top or [ONE])
        tree = node("/", tree, _times(bottom)) if bottom else tree
        return node("neg", tree) if number < 0 else tree


def _negative(term: Any) -> bool:
    return bool(term.as_coeff_Mul()[0].p < 0)


def _times(factors: Sequence[Expr]) -> Expr:
    return reduce(lambda a, b: node("*", a, b), factors)


def _joined(pieces: Sequence[tuple[bool, Expr]]) -> Expr:
    """The sum of (is subtracted, term), with the added terms first."""
    (minus, tree), *rest = sorted(pieces, key=lambda piece: piece[0])
    tree = node("neg", tree) if minus else tree
    for minus, term in rest:
        tree = node("-" if minus else "+", tree, term)
    return tree
