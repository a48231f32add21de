"""Arithmetic as learners write it, from plain text to an expression tree.

    ratio   = sum [(":" | "to" | "in" | "out of") sum]
    sum     = product {("+" | "-") product}
    product = signed {["*" | "/"] signed}
    signed  = {"+" | "-"} atom ["%"] ["^" signed]
    atom    = numeral | "e" | "x" | bracketed sum | function atom | "\\frac" atom atom

The tree's only names are "x", a line's predictor, and "%".
"""

import re

from statdrill.algebra.expression import Expr, Node
from statdrill.algebra.numbers import ONE, Q
from statdrill.kinds.base import Unreadable
from statdrill.kinds.notation import Notation
from statdrill.reading.numerals import NUMERAL, number

MAX_DEPTH = 40

_HEDGES = frozenset(
    {"or", "and", "either", "between", "to", "maybe", "perhaps", "possibly", "probably", "not"}
    | {"least", "most", "less", "more", "than", "under", "above", "below", "but", "except"}
    | {"<", ">", "≤", "≥", "≠", "±", "∓", ",", ";", "?", "&", "\\pm"}
)
ONE_ANSWER = "Give one definite answer, without alternatives, ranges or bounds."

_TOKEN = re.compile(rf"{NUMERAL}|\*\*|out of|log_e\b|\\?[a-z]+|\S", re.ASCII)
_STARTS_NUMERAL = frozenset("0123456789.,")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_FUNCTIONS = {"exp": "exp", "ln": "log", "log": "log", "log_e": "log", "sqrt": "sqrt"}
_SUM, _PRODUCT, _POWER = 1, 2, 3
_INFIX = {
    "+": ("+", _SUM),
    "-": ("-", _SUM),
    "*": ("*", _PRODUCT),
    "·": ("*", _PRODUCT),
    "times": ("*", _PRODUCT),
    "/": ("/", _PRODUCT),
    "over": ("/", _PRODUCT),
    "^": ("^", _POWER),
    "**": ("^", _POWER),
}
_FACTORS = {"x", "e", "\\frac", *_CLOSERS, *_FUNCTIONS}
_END = ""
_BRACKETS = "This can be read in two ways. Add brackets, and write * for a product."


class Parser:
    """A Pratt parser for one side of an equation."""

    __slots__ = ("commas_group", "notation", "step", "tokens")

    def __init__(self, text: str, notation: Notation, commas_group: bool) -> None:
        self.tokens: list[str] = [_END, *reversed(_TOKEN.findall(text))]
        self.notation = notation
        self.commas_group = commas_group
        self.step: Q | None = None
        """One unit in the last place of the last numeral."""

    def ratio(self) -> Expr:
        tree = self._operation(0, 0)
        if self.tokens[-1] in self.notation.ratio_signs:
            self.tokens.pop()
            tree = Node("/", (tree, self._operation(0, 0)))
        if self.tokens[-1] != _END:
            raise self._unexpected(self.tokens[-1])
        return tree

    def _operation(self, floor: int, depth: int) -> Expr:
        """Read on while operators bind more tightly than `floor`."""
        tokens = self.tokens
        tree, last = self._atom(depth + 1), ""
        while token := tokens[-1]:
            if token in _INFIX:
                op, rank = _INFIX[token]
                if rank <= floor:
                    break
                tokens.pop()
                if op == last == "/":
                    raise Unreadable("This may be a date. For two divisions, add brackets.")
            elif token == "%" and tokens[-2] != "%":
                tree = Node("*", (tree, tokens.pop()))
                continue
            elif token in _FACTORS and floor < _PRODUCT:
                op, rank = "*", _PRODUCT
                self._unwritten_product(last)
            elif last == "^" and token in _CLOSERS:
                raise Unreadable(_BRACKETS)
            else:
                break
            right = self._operation(_PRODUCT if rank == _POWER else rank, depth + 1)
            tree, last = Node(op, (tree, right)), op
        return tree

    def _unwritten_product(self, last: str) -> None:
        """Check a factor that follows another with no sign, or with x for a sign."""
        token, following = self.tokens[-1], self.tokens[-2]
        if token == "x" and not self.notation.in_x:
            if following in _INFIX or following == _END:
                raise self._unexpected(token)
            self.tokens.pop()
        elif token == "e" and following not in ("^", "**"):
            raise self._unexpected(_END)
        # Of the two readings of 1/2x, only one is a line.
        elif last == "^" or (last == "/" and not self.notation.in_x):
            raise Unreadable(_BRACKETS)

    def _atom(self, depth: int) -> Expr:
        if depth > MAX_DEPTH:
            raise Unreadable("This is nested too deeply. Give the final value.")
        tokens = self.tokens
        token = tokens.pop()
        if token[:1] in _STARTS_NUMERAL and token not in ".,":
            value, self.step = number(token, self.commas_group)
            return value
        if token == "x" and self.notation.in_x:
            if tokens[-1] == "x":
                raise Unreadable(_BRACKETS)
            return token
        if token == "-":
            return Node("neg", (self._operation(_PRODUCT, depth),))
        if token == "+":
            return self._operation(_PRODUCT, depth)
        if token in _CLOSERS:
            inner = self._operation(0, depth)
            if (closer := tokens.pop()) != _CLOSERS[token]:
                raise self._unexpected(closer)
            return inner
        # In a line, a lone e is the error term.
        if token == "e" and (not self.notation.in_x or tokens[-1] in ("^", "**")):
            return Node("exp", (ONE,))
        if token == "\\frac":
            return Node("/", (self._atom(depth + 1), self._atom(depth + 1)))
        if token in _FUNCTIONS:
            bare = tokens[-1] not in _CLOSERS
            argument = self._atom(depth + 1)
            if bare and tokens[-1] in ("/", "^", "**", "%", *_FACTORS):
                raise Unreadable(_BRACKETS)
            return Node(_FUNCTIONS[token], (argument,))
        raise self._unexpected(token)

    def _unexpected(self, token: str) -> Unreadable:
        if token == _END:
            return Unreadable("This looks unfinished. Check its end and its brackets.")
        if token in self.notation.advice_on:
            return Unreadable(self.notation.advice_on[token])
        if token in _HEDGES or token[-1].isdigit():
            return Unreadable(ONE_ANSWER)
        return Unreadable(self.notation.advice)
