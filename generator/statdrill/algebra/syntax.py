"""Expressions as text, the way templates and stored problems write them.

Python's parser supplies the syntax tree; nothing is ever compiled or run. What learners type has
a grammar of its own, in `statdrill.reading`.
"""

import ast
import keyword
import re
import threading
from functools import lru_cache, reduce

from statdrill.algebra.expression import Expr, Node, grouped, node
from statdrill.algebra.numbers import Q, decimal, places_of
from statdrill.errors import UserError

MAX_LENGTH = 4000
MAX_DEPTH = 100

_SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.MatMult: ":",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or", ast.USub: "neg", ast.Not: "not",
}  # fmt: skip
# Quoted words stay as they are. A # would start a comment, so it becomes a syntax error.
_RESPELLED = re.compile(r"""('[^']*'|"[^"]*")|[\^:−#]|\s+""")
_IN_PYTHON = {"^": "**", ":": "@", "−": "-", "#": "?"}
# In Python 3.11.5 to 3.11.7, two threads in `ast.parse` at once can raise SystemError.
_PARSING = threading.Lock()
_RESERVED = frozenset(keyword.kwlist) - {"and", "or", "not", "if", "else"}
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")


@lru_cache(maxsize=8192)
def parse(text: str) -> Expr:
    """Read `b0 + slope(x, B) * at`. A call is a node named for it; `x=at` is the node `=`."""
    if len(text) > MAX_LENGTH:
        raise UserError(f"an expression is longer than {MAX_LENGTH} characters. Split it up.")
    source = _RESPELLED.sub(lambda found: found[1] or _IN_PYTHON.get(found[0], " "), text).strip()
    try:
        with _PARSING:
            tree = ast.parse(source, mode="eval")
        return _convert(tree.body, source.encode(), 0)
    except (SyntaxError, ValueError, KeyError, RecursionError, MemoryError):
        fix = "Use numbers, names, + - * / ^, brackets and functions; write every product with *."
        if reserved := sorted(_RESERVED.intersection(re.findall(r"\w+", text))):
            fix = f"'{reserved[0]}' is a reserved word. Use another name, such as {reserved[0]}_."
        raise UserError(f"cannot read the expression '{text[:80]}'. {fix}") from None


def word(text: str) -> Q:
    """A word as a number, so that the one evaluator can test `link == 'log'`."""
    return Q(int.from_bytes(text.encode()))


def _convert(tree: ast.expr, source: bytes, depth: int) -> Expr:
    if depth > MAX_DEPTH:
        raise ValueError

    def child(item: ast.expr) -> Expr:
        return _convert(item, source, depth + 1)

    match tree:
        case ast.Constant(value=str(text)):
            return word(text)
        case ast.Constant():
            # The digits as written: the parser's own value is a float.
            digits = source[tree.col_offset : tree.end_col_offset].decode()
            if not _NUMBER.fullmatch(digits):
                raise ValueError
            return Q("0" + digits)
        case ast.Name(id=name):
            return name
        case ast.Attribute(value=ast.Name(id=owner), attr=name):
            return f"{owner}.{name}"
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return child(operand)
        case ast.UnaryOp(op=unary, operand=operand):
            return node(_SIGNS[type(unary)], child(operand))
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as binary, right=right) if (
            left.col_offset > tree.col_offset
        ):
            return node(_SIGNS[type(binary)], grouped(child(left)), child(right))
        case ast.BinOp(left=left, op=ast.MatMult(), right=right) if (
            left.col_offset == tree.col_offset
        ):
            # Python reads a * b:c from the left, but in R the colon binds first.
            head = child(left)
            if isinstance(head, Node) and head.op == "*":
                return node("*", head.args[0], node(":", head.args[1], child(right)))
            return node(":", head, child(right))
        case ast.BinOp(left=left, op=binary, right=right):
            return node(_SIGNS[type(binary)], child(left), child(right))
        case ast.BoolOp(op=joiner, values=items) if len(items) < MAX_DEPTH - depth:
            return reduce(lambda a, b: node(_SIGNS[type(joiner)], a, b), map(child, items))
        case ast.Compare(left=left, ops=ops, comparators=rest) if len(ops) < 5:
            sides = [child(side) for side in (left, *rest)]
            tests = [node(_SIGNS[type(op)], *sides[i : i + 2]) for i, op in enumerate(ops)]
            return reduce(lambda a, b: node("and", a, b), tests)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return node("if", child(test), child(body), child(otherwise))
        case ast.Call(func=func, args=args, keywords=keywords) if isinstance(
            callee := child(func), str
        ):
            named = [node("=", str(each.arg), child(each.value)) for each in keywords]
            return node(callee, *map(child, args), *named)
    raise ValueError


_RANK = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, ":": 7, "^": 8}
_RANK |= dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), 4)


def unparse(expr: Expr, outer: int = 0) -> str:
    """Text that `parse` reads back to the same value."""
    if isinstance(expr, str):
        return expr
    rank = 9
    match expr:
        case Node(op, (left, right)) if op in _RANK:
            rank = _RANK[op]
            tight = op == "^" or rank == 4
            text = f"{unparse(left, rank + tight)} {op} {unparse(right, rank + 1)}"
        case Node("neg", (inner,)):
            text, rank = f"-{unparse(inner, 7)}", 7
        case Node("group", (inner,)):
            text = f"({unparse(inner)})"
        case Node("not", (inner,)):
            text, rank = f"not {unparse(inner, 3)}", 3
        case Node("if", (test, yes, no)):
            text, rank = f"{unparse(yes, 1)} if {unparse(test, 1)} else {unparse(no)}", 0
        case Node("=", (name, value)):
            text = f"{name}={unparse(value)}"
        case Node(op, args):
            text = f"{op}({', '.join(unparse(arg) for arg in args)})"
        case _ if places_of(expr) is None:
            text, rank = str(expr), 6
        case _:
            text, rank = decimal(expr), 7 if expr < 0 else 9
    return f"({text})" if rank < outer else text
