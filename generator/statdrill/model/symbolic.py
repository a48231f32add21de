"""All use of sympy. A `form` is one of its expressions, and an `expr` is one of ours."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sympy
from sympy.polys.matrices import DomainMatrix

from statdrill.algebra.expression import MAX_BITS, Expr, Node, evaluate, names, node
from statdrill.algebra.numbers import ONE, Q
from statdrill.errors import UserError
from statdrill.model.polynomial import MAX_TERMS, TOO_LARGE, Polynomial, is_plain, polynomial
from statdrill.model.writer import ANY_ORDER, Writer

_MAX_POWER = 10_000
# The first sum imports more of sympy. Made here, it is not repeated in each forked worker.
sympy.Add(1, sympy.Symbol("x"))


def simplified(expr: Expr, writer: Writer) -> Expr:
    return _from_sympy(_to_sympy(expr), writer)


def derivative(expr: Expr, x: str) -> Expr:
    found = _to_sympy(expr).diff(sympy.Symbol(x))
    if found.has(sympy.Derivative):
        raise UserError("slope() cannot see through abs, min, max or round. Write it with coef().")
    return _from_sympy(found, ANY_ORDER)


def is_line(expr: Expr, x: str) -> bool:
    return not _multiplied_out(_to_sympy(expr).diff(sympy.Symbol(x))).has(sympy.Symbol(x))


def is_zero(expr: Expr) -> bool:
    """Whether sympy can see that it is 0 for all numbers."""
    form = _to_sympy(expr)
    if form == 0 or (form := form.expand()) == 0:
        return True
    if sympy.fraction(sympy.together(form))[0].expand(force=True) == 0:
        return True
    if not form.has(sympy.exp, sympy.log):
        return False
    # The laws of logs and powers, such as exp(b)^k = exp(b k), wherever both sides exist.
    powers = sympy.posify(form)[0].rewrite(sympy.exp)
    split = powers.replace(sympy.log, lambda x: sympy.expand_log(sympy.log(x.factor())))
    return bool(split.expand() == 0)


def each_coefficient(expr: Expr, covariates: Sequence[str]) -> list[Expr]:
    """What multiplies each product of covariates, such as 1, x and x * w."""
    if not covariates:
        return [expr]
    by_product = _as_sum(expr).as_coefficients_dict(*map(sympy.Symbol, covariates))
    return [_from_sympy(form, ANY_ORDER) for form in by_product.values()]


def solve_linear(equations: Sequence[Expr], unknowns: Sequence[str], writer: Writer) -> list[Expr]:
    """Each unknown from `equations == 0`. One that they leave free stays in the solution."""
    return [_from_sympy(form, writer) for form in _solution(tuple(equations), tuple(unknowns))]


def rank(rows: Sequence[Sequence[Q]]) -> int:
    entries = [[(int(q.numerator), int(q.denominator)) for q in row] for row in rows]
    return int(DomainMatrix.from_list(entries, sympy.QQ).rank())


@lru_cache(maxsize=64)
def _solution(equations: tuple[Expr, ...], unknowns: tuple[str, ...]) -> Any:
    try:
        solutions = sympy.linsolve([*map(_as_sum, equations)], [*map(sympy.Symbol, unknowns)])
    except ValueError:
        raise UserError(
            "the equations are not linear in the coefficients. State them with eta() or coef()."
        ) from None
    if not solutions:
        raise UserError("the equations contradict each other. Give only independent ones.")
    return next(iter(solutions))


def _as_sum(expr: Expr) -> Any:
    return _multiplied_out(_to_sympy(ANY_ORDER.write(polynomial(expr)) if is_plain(expr) else expr))


@lru_cache(maxsize=4096)
def _multiplied_out(form: Any) -> Any:
    if not _has_brackets(form):
        return form
    return form.expand(power_base=False, power_exp=False, log=False, basic=False)


def _has_brackets(form: Any) -> bool:
    """Whether a sum is multiplied or raised. Looking is much quicker than `expand`."""
    opens = form.is_Mul or form.is_Pow
    return any((opens and each.is_Add) or _has_brackets(each) for each in form.args)


@lru_cache(maxsize=4096)
def _to_sympy(expr: Expr) -> Any:
    """Functions that are not algebra, such as `round`, stay opaque."""
    if _terms(expr) > MAX_TERMS:
        raise UserError(TOO_LARGE)
    return _convert(expr)


@lru_cache(maxsize=4096)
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


def _exponential(form: Any) -> Any:
    """sympy turns exp(n log 2) into 2^n at once, so n must be looked at first."""
    return _raised(sympy.E, form) if form.has(sympy.log) else sympy.exp(form)


def _raised(base: Any, power: Any) -> Any:
    if all(abs(number) <= _MAX_POWER for number in _multiplied_out(power).atoms(sympy.Rational)):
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
    "exp": _exponential,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
}


@lru_cache(maxsize=4096)
def _from_sympy(form: Any, writer: Writer) -> Expr:
    """Multiplied out, unless it has a denominator."""
    divides = any(power.exp.is_negative for power in form.atoms(sympy.Pow))
    return _tree(form if divides else _multiplied_out(form), writer)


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
        return node(form.func.__name__, *(_from_sympy(each, writer) for each in form.args)), 1
    raise UserError("the expression has no value: it divides by zero or is not a real number.")
