"""The bridge to sympy: our expressions into its forms, and back."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sympy
from sympy.polys.matrices import DomainMatrix

from statdrill.algebra.expression import MAX_BITS, Expr, Node, evaluate, names, node
from statdrill.algebra.numbers import ONE, Q
from statdrill.errors import UserError
from statdrill.model.polynomial import MAX_TERMS, TOO_LARGE, Polynomial
from statdrill.model.writer import Writer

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


@lru_cache(maxsize=4096)
def to_sympy(expr: Expr) -> Any:
    """Functions that are not algebra, such as `round`, stay opaque."""
    if _terms(expr) > MAX_TERMS:
        raise UserError(TOO_LARGE)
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


@lru_cache(maxsize=64)
def solve_linear(equations: tuple[Any, ...], unknowns: tuple[str, ...]) -> dict[str, Any]:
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
    if not _has_brackets(form):
        return form
    return form.expand(power_base=False, power_exp=False, log=False, basic=False)


def _has_brackets(form: Any) -> bool:
    """Whether a sum is multiplied or raised. Looking is much quicker than `expand`."""
    opens = form.is_Mul or form.is_Pow
    return any((opens and each.is_Add) or _has_brackets(each) for each in form.args)


@lru_cache(maxsize=1024)
def derivative(expr: Expr, x: str) -> Expr:
    return from_sympy(differentiated(to_sympy(expr), x), Writer([], []))


def differentiated(form: Any, x: str) -> Any:
    found = form.diff(sympy.Symbol(x))
    if found.has(sympy.Derivative):
        raise UserError("slope() cannot see through abs, min, max or round. Write it with coef().")
    return found


@lru_cache(maxsize=4096)
def from_sympy(form: Any, writer: Writer) -> Expr:
    """Multiplied out, unless it has a denominator."""
    divides = any(power.exp.is_negative for power in form.atoms(sympy.Pow))
    return _tree(form if divides else multiplied_out(form), writer)


def _tree(form: Any, writer: Writer) -> Expr:
    terms = []
    for term in sympy.Add.make_args(form):
        weight, rest = term.as_coeff_Mul(rational=True)
        factors = [_factor(each, writer) for each in sympy.Mul.make_args(rest) if each != 1]
        terms.append((frozenset(factors), Q(int(weight.p), int(weight.q))))
    return writer.write(Polynomial(terms))


def _factor(form: Any, writer: Writer) -> tuple[Expr, int]:
    """A factor of a product, with 1 if it multiplies and -1 if it divides."""
    if form.is_Symbol:
        return str(form.name), 1
    if form.is_Add:
        return _tree(form, writer), 1
    if form.is_Pow and form.exp.is_negative:
        return _tree(1 / form, writer), -1
    if form.is_Pow and form.exp == sympy.S.Half:
        return node("sqrt", _tree(form.base, writer)), 1
    if form.is_Pow:
        return node("^", _tree(form.base, writer), _tree(form.exp, writer)), 1
    if form == sympy.E:
        return node("exp", ONE), 1
    if form.is_Function:
        return node(form.func.__name__, *(from_sympy(each, writer) for each in form.args)), 1
    raise UserError("the expression has no value: it divides by zero or is not a real number.")
