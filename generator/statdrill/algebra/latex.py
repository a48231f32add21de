"""Expressions as a textbook prints them: in symbols, then in numbers, then as a value."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from statdrill.algebra.expression import Expr, Node, evaluate, names
from statdrill.algebra.numbers import Q, decimal, fits, fixed, magnitude, rounded, unit

_SHOWN_PLACES = 5
_MOST_PLACES = 9
"""A number that needs more is written with a power of ten."""
_LETTER = re.compile(r"(\\bar |\\Delta )?[A-Za-z](_.*)?")
_RELATIONS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_SPECIAL = re.compile(r"[\\{}$&#%_^~]")
_SPELLED = {"\\": "/", "^": " ", "~": " "}


@lru_cache(maxsize=1024)
def text(words: str) -> str:
    """Ordinary words, inside math."""
    return r"\text{" + _SPECIAL.sub(lambda m: _SPELLED.get(m[0], "\\" + m[0]), words) + "}"


def symbol(name: str, symbols: Mapping[str, str]) -> str:
    """The declared symbol; failing that `b2` is b₂, and a longer name is set as words."""
    return symbols[name] if name in symbols else _usual_symbol(name)


@lru_cache(maxsize=1024)
def _usual_symbol(name: str) -> str:
    if short := re.fullmatch(r"([A-Za-z])(\d*)", name):
        return f"{short[1]}_{{{short[2]}}}" if short[2] else name
    return text(re.sub(r"[_.]", " ", name))


@lru_cache(maxsize=8192)
def number(value: Q) -> str:
    """A number inside the working: exact if short, else with digits enough to follow the step."""
    return _digits(value, shown_places(value))


def shown_places(value: Q) -> int:
    """The decimals that a step of the working is given: five digits of a small number."""
    if _short(value):
        return _SHOWN_PLACES + 1
    return _SHOWN_PLACES - min(magnitude(value) + 1, 0)


def _digits(value: Q, places: int) -> str:
    if places > _MOST_PLACES and value and -places <= (power := magnitude(value)) < 0:
        return rf"{decimal(rounded(value * unit(power), places + power))} \times 10^{{{power}}}"
    return decimal(value) if fits(value, places) else fixed(value, places)


def value(numbers: Sequence[Q], places: int, variable: str = "x") -> str:
    """A result to at most `places` decimals: a number, or a line from intercept and slope."""
    digits = [_digits(number, places) for number in numbers]
    return digits[0] if len(digits) == 1 else total(zip(digits, ("", variable), strict=True))


def total(terms: Iterable[tuple[str, str]]) -> str:
    """A sum of (coefficient, symbol) with no `+ -3`, `1x` or `0x`."""
    out = ""
    for digits, factor in terms:
        size = digits.removeprefix("-")
        if not size.strip("0."):
            continue
        body = factor if factor and size == "1" else f"{size} {factor}".rstrip()
        negative = size != digits
        if out:
            out += f" - {body}" if negative else f" + {body}"
        else:
            out = f"-{body}" if negative else body
    return out or "0"


def formula(expr: Expr, symbols: Mapping[str, str]) -> str:
    """The expression in symbols."""
    return _LatexWriter({name: symbol(name, symbols) for name in names(expr)}, ()).print(expr)


def working(
    expr: Expr,
    values: Mapping[str, Q],
    symbols: Mapping[str, str],
    result: Sequence[Q],
    places: int,
    left: str = "",
) -> str:
    """`left = symbols = numbers = result`, less any stage that repeats the one before it.

    A name that is not in `values` is a line's variable, and stays a symbol.
    """
    used = _names(expr)
    plan = _stages(expr, tuple([(symbols.get(name), name in values) for name in used]))
    stages = [(left, True), (plan.symbolic, True), plan.numeric.fill(values)]
    if plan.operands:
        operands = {name: evaluate(operand, values) for name, operand in plan.operands}
        stages.append(plan.reduced.fill(operands))
    return _chain(stages, result, places, plan.variable)


def arithmetic(
    expr: Expr,
    values: Mapping[str, Q],
    symbols: Mapping[str, str],
    result: Sequence[Q],
    places: int,
) -> str:
    """`numbers = result`: the working with no symbol but a line's variable, and no step between."""
    plan = _stages(expr, tuple([(symbols.get(name), name in values) for name in _names(expr)]))
    return _chain([plan.numeric.fill(values)], result, places, plan.variable)


def _chain(stages: list[tuple[str, bool]], result: Sequence[Q], places: int, variable: str) -> str:
    """The stages and the result, joined by ≈ beside a stage that is rounded, and else by =."""
    ends = all([fits(n, places) for n in result])  # noqa: C419 (a list is quicker)
    out = last = ""
    was_exact = True
    for stage, exact in [*stages, (value(result, places, variable), ends)]:
        if stage and stage != last:
            if out:
                out += " = " if exact and was_exact else r" \approx "
            out += stage
            last, was_exact = stage, exact
    return out


def _short(value: Q) -> bool:
    return fits(value, _SHOWN_PLACES + 1)


class _Pattern(NamedTuple):
    """LaTeX with holes for numbers, laid out once and filled for each problem."""

    layout: str
    holes: tuple[tuple[str, bool, str], ...]
    """The name, whether a negative needs brackets, and the variable that it multiplies."""

    def fill(self, values: Mapping[str, Q]) -> tuple[str, bool]:
        filled, exact = [], True
        for name, bracket, variable in self.holes:
            exact = exact and _short(values[name])
            digits = number(values[name])
            if variable and digits == "0":
                digits = r"0 \times"
            elif variable and digits in ("1", "-1"):
                digits = digits[:-1]
            shown = f"{digits} {variable}".strip()
            filled.append(f"({shown})" if bracket and (shown[0] == "-" or "^" in digits) else shown)
        return (self.layout % tuple(filled)).replace("{-0}", "{0}"), exact


class _Stages(NamedTuple):
    """The stages of one expression's working, laid out once for all problems."""

    symbolic: str
    numeric: _Pattern
    operands: tuple[tuple[str, Expr], ...]
    reduced: _Pattern
    """The last operation, on operands already worked out."""
    variable: str


_names = lru_cache(maxsize=4096)(names)


@lru_cache(maxsize=4096)
def _stages(expr: Expr, facts: tuple[tuple[str | None, bool], ...]) -> _Stages:
    known = dict(zip(_names(expr), facts, strict=True))
    symbols = {name: declared or symbol(name, {}) for name, (declared, _) in known.items()}
    free = [name for name, (_, has_value) in known.items() if not has_value]
    operands: dict[str, Expr] = {}
    reduced = expr if free else _last_operation(expr, operands)
    if not any(isinstance(each, Node) and each.op != "neg" for each in operands.values()):
        operands, reduced = {}, expr
    return _Stages(
        _LatexWriter(symbols, ()).print(expr),
        _LatexWriter(symbols, set(known) - set(free)).pattern(expr),
        tuple(operands.items()),
        _LatexWriter(symbols, {*operands, *known}).pattern(reduced),
        symbols[free[0]] if free else "x",
    )


def _last_operation(expr: Expr, operands: dict[str, Expr]) -> Expr:
    """The outermost sum, product or call, with a new name in `operands` for each operand."""
    if not isinstance(expr, Node):
        return expr
    family = ("+", "-") if expr.op in ("+", "-") else ("*",)
    args: list[Expr] = []
    for index, arg in enumerate(expr.args):
        if index == 0 and expr.op in family and isinstance(arg, Node) and arg.op in family:
            args.append(_last_operation(arg, operands))
        else:
            args.append(name := f"#{len(operands)}")
            operands[name] = arg
    return Node(expr.op, tuple(args))


class _LatexWriter:
    """Prints names as symbols, or as holes where they are `numbers`."""

    SUM, PRODUCT, POWER = 1, 2, 3

    def __init__(self, symbols: Mapping[str, str], numbers: Iterable[str]) -> None:
        self.symbols, self.numbers = symbols, set(numbers)
        self.holes: list[tuple[str, bool, str]] = []

    def pattern(self, expr: Expr) -> _Pattern:
        layout = self.print(expr).replace("%", "%%").replace("\0", "%s")
        return _Pattern(layout, tuple(self.holes))

    def print(self, expr: Expr, outer: int = 0, first: bool = True) -> str:
        """`first` says that nothing stands to the left, so a minus sign needs no brackets."""
        match expr:
            case str() if expr in self.numbers:
                self.holes.append((expr, not first, ""))
                return "\0"
            case str():
                shown = self.symbols[expr]
                compound = re.search(r" [-+] ", re.sub(r"\{[^{}]*\}|\([^()]*\)", "", shown))
                return _brackets(shown) if compound and outer > self.SUM else shown
            case Node("+" | "-" as op, (left, right)):
                wrap = outer > self.SUM
                head = self.print(left, self.SUM, first or wrap)
                body = f"{head} {op} {self.print(right, self.PRODUCT, False)}"
                return _brackets(body) if wrap else body
            case Node("group", (inner,)):
                return _brackets(self.print(inner))
            case Node("neg", (inner,)):
                body = "-" + self.print(inner, self.PRODUCT, False)
                return body if first else _brackets(body)
            case Node("*", (left, right)):
                wrap = outer > self.PRODUCT
                body = self._product(left, right, first or wrap)
                return _brackets(body) if wrap else body
            case Node("/", (top, bottom)):
                body = rf"\frac{{{self.print(top)}}}{{{self.print(bottom)}}}"
                return _brackets(body) if outer > self.PRODUCT else body
            case Node("^", (base, power)):
                shown = self.print(base, self.POWER, False)
                return f"{_brackets(shown) if '^' in shown else shown}^{{{self.print(power)}}}"
            case Node():
                return self._call(expr)
            case _:
                body = number(expr) if _short(expr) else self._fraction(expr)
                return body if first or expr >= 0 else _brackets(body)

    def _fraction(self, constant: Q) -> str:
        sign = "-" if constant < 0 else ""
        return rf"{sign}\frac{{{abs(constant.numerator)}}}{{{constant.denominator}}}"

    def _product(self, left: Expr, right: Expr, first: bool) -> str:
        letter = isinstance(right, str) and right not in self.numbers
        if letter and isinstance(left, str) and left in self.numbers:
            self.holes.append((left, not first, self.symbols[str(right)]))
            return "\0"
        head = self.print(left, self.PRODUCT, first)
        tail = self.print(right, self.PRODUCT, False)
        plain = head[-1] == ")" or not isinstance(left, str) or _LETTER.fullmatch(head)
        if letter and plain and _LETTER.fullmatch(tail):
            return f"{head} {tail}"
        return rf"{head} \times {tail}"

    def _call(self, call: Node) -> str:
        args = [self.print(arg) for arg in call.args]
        if call.op == "exp":
            return f"e^{{{args[0]}}}"
        if call.op == "sqrt":
            return rf"\sqrt{{{args[0]}}}"
        if call.op == "abs":
            return rf"\left|{args[0]}\right|"
        if call.op in _RELATIONS:
            return f" {_RELATIONS[call.op]} ".join(args)
        name = (
            rf"\{call.op}" if call.op in ("log", "min", "max") else rf"\operatorname{{{call.op}}}"
        )
        return name + _brackets(", ".join(args))


def _brackets(body: str) -> str:
    return rf"\left({body}\right)" if r"\frac" in body else f"({body})"
