"""The value of a number or a line, with its unit and any working before it."""

import re
from itertools import pairwise
from typing import NamedTuple

from statdrill.algebra.expression import Expr, Node, Undefined, bounded, evaluate
from statdrill.algebra.numbers import HALF, ONE, ZERO, Q, same
from statdrill.kinds.base import Unreadable
from statdrill.problem import Value
from statdrill.reading.asked import Asked
from statdrill.reading.direction import directed
from statdrill.reading.grammar import ONE_ANSWER, Parser
from statdrill.reading.labels import check_words
from statdrill.reading.numerals import MAX_DIGITS, number
from statdrill.reading.sides import sides_of
from statdrill.reading.units import Amount, names_scale

ONLY_ARITHMETIC = re.compile(r"(?!\*)[-+*/.\dx %]*[\dx%]")

_LARGEST = Q(10**MAX_DIGITS)
_HUNDRED = Q(100)
_AS_FRACTION, _AS_PERCENT = {"%": 1 / _HUNDRED}, {"%": ONE}

_N = r"[\d.,]+ ?%?"
_BRACKETED = re.compile(rf"[(\[{{] ?({_N}|-?\d+,\d+) ?[)\]}}] ?%?")
_PAIR = re.compile(rf"({_N}) ?- ?({_N})")
_THOUSANDS = re.compile(
    r".*\d\.\d.*"  # the decimal mark is a point
    r"|-?[\d,]+ ?(?:/|in|out of) ?[\d,]+00"  # so many in a round total
    r"|-?\d+,\d{3} ?/ ?\d+,\d{3}"  # the same either way
)
_TWO_READINGS = re.compile(
    r"[-+] ?[-+].*"  # +-2.4, or LaTeX's dash
    rf"|-?{_N}(?: ?\+- ?| -(?! )){_N}"  # 7+-1 and 2 -2
    r"|-?\d+·\d+"  # a product or a raised decimal point
    r"|-?[\d.,]+ ?[*x] ?10-\d+"  # a power of ten that has lost its ^
    r"|(?:[2-9]|\d\d+)-\d/\d"  # a difference or a mixed number
    r"|\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}"  # dates
)


class Disagreement(Unreadable):
    def __str__(self) -> str:
        return "The values given are not equal. Give only your final answer."


class Quantity(NamedTuple):
    value: Value
    """Empty for a curve where a line was asked for."""
    step: Q | None
    """One unit in the last place, if it was written as a single decimal."""
    scale: Q
    """What the written number was multiplied by, to be in the unit asked for."""
    said: str = "#"
    """The words round it, with # in its place."""


def quantity(text: str, asked: Asked, *, alone: bool = True) -> Quantity:
    """Read one clause. Every side of a chain must agree, and the last is the answer.

    `alone` says that no other clause has given the value.
    """
    if ONLY_ARITHMETIC.fullmatch(text) and (asked.notation.in_x or "x" not in text):
        return _arithmetic(Amount(text, ONE, False, False, False), asked, alone)
    against = asked.notation.inverse_suffix
    inverted = against and text.endswith(against)
    sides, said = sides_of(text.removesuffix(against), asked)
    chain = [_side(side, asked, alone and len(sides) == 1) for side in sides]
    if inverted:
        chain[-1] = Quantity((evaluate(Node("/", (ONE, chain[-1].value[0])), {}),), None, ONE)
    found = chain[-1]
    if said != "#":
        check_words(said, asked, in_unit=sides[-1].named)
        if asked.notation.in_x and "x" not in text and said != "y = #":
            raise Unreadable("Write the whole line, such as 1.5 + 0.25x.")
        if sides[-1].scale != 1 and names_scale(said):
            raise Unreadable("Amounts on two scales are mixed. Give the final value.")
        if found.value:
            value = directed(found.value[0], sides[-1].text[:1], said, asked)
            if value != found.value[0] and asked.notation.in_x:
                raise Unreadable("Write the line without words.")
            found = found._replace(value=(value, *found.value[1:]))
    for side, (before, after) in zip(sides, pairwise(chain), strict=False):
        # Working with rounded numbers in it need only come close to the result.
        rounded = not before.step and bool(re.search(r"\.\d\d", side.text))
        if not (
            agree(before, after, rounded)
            or ((not after.step or after is chain[-1]) and agree(before, found, rounded))
        ):
            raise Disagreement
    return found._replace(said=said)


def _side(side: Amount, asked: Asked, alone: bool) -> Quantity:
    if asked.notation.in_x and side.named and "x" not in side.text:
        raise Unreadable("Write the line in x, without units.")
    if bracketed := _BRACKETED.fullmatch(side.text):
        if not side.accounting or side.text[0] != "(" or "-" in side.text:
            raise Unreadable("Brackets round a number may mean a negative. Leave them out.")
        side = side._replace(text="-" + bracketed[1])
    return _arithmetic(side, asked, alone)


def _arithmetic(amount: Amount, asked: Asked, alone: bool) -> Quantity:
    text, scale, notation, unit = amount.text, amount.scale, asked.notation, asked.unit
    commas_group = "," in text and _commas_group(amount, asked)
    parser = Parser(text, notation, commas_group)
    tree = parser.ratio()
    if alone and (_TWO_READINGS.fullmatch(text) or _may_be_range(text, tree, asked)):
        raise Unreadable("This can be read in two ways. Give the final value as one decimal.")
    if "%" in text and not unit.takes_percent:
        raise Unreadable("A percent is not what was asked for. Check the units.")
    value = notation.value(tree, _AS_FRACTION)
    if notation.in_x:
        return Quantity(tuple([_sized(each * scale) for each in value]), None, scale)
    step = parser.step if _is_decimal(tree) else None
    if "%" in text:
        step = step and step / _HUNDRED
        if unit.percent:
            scale = _HUNDRED
            if not same(value[0] * scale, evaluate(tree, _AS_PERCENT)):
                raise Unreadable("Percents are mixed with other numbers. Give the final value.")
    return Quantity((_sized(value[0] * scale),), step and step * scale, scale)


def _commas_group(amount: Amount, asked: Asked) -> bool:
    """Whether 1,200 here can only be twelve hundred."""
    if asked.notation.whole and re.fullmatch(r"\d+,[1-9]\d?", amount.text):
        raise Unreadable(ONE_ANSWER)
    return amount.money or asked.commas_group or bool(_THOUSANDS.fullmatch(amount.text))


def _may_be_range(text: str, tree: Expr, asked: Asked) -> bool:
    """3-4 may be a range, and 3-2 may be odds. For a difference, 18.5-23 is a subtraction."""
    if not (type(tree) is Node and tree.op == "-" and (pair := _PAIR.fullmatch(text))):
        return False
    first, second = (evaluate(end, _AS_PERCENT) for end in tree.args)
    if asked.notation.dash_may_be_ratio:
        return True
    if first >= second or (first == 1 and text.endswith("%")):
        return False
    steps = {number(end.strip("% "), True)[1] for end in pair.groups()}
    subtracts = asked.worded and (asked.signed or asked.quantity == "linear predictor")
    return not subtracts or steps == {second - first} or "%" in text


def _is_decimal(tree: Expr) -> bool:
    if type(tree) is Node:
        return (tree.op == "neg" or tree.args[-1] == "%") and _is_decimal(tree.args[0])
    return True


def _sized(value: Q) -> Q:
    if abs(value) >= _LARGEST:
        raise Undefined("a number is too large to work with")
    return bounded(value)


def agree(before: Quantity, after: Quantity, loosely: bool = False) -> bool:
    """Equal, or one is the other rounded. Working may leave the unit to the result."""
    if len(before.value) != len(after.value):
        return False
    slack = (after.step or before.step or ZERO) * HALF
    if loosely and after.step and after.step < 1:
        slack = max(3 * slack, abs(after.value[0]) / 1000)
    if not after.step and before.step == 1:
        slack = ZERO
    return any(
        all(
            same(a * scale, b) or abs(a * scale - b) <= slack
            for a, b in zip(before.value, after.value, strict=True)
        )
        for scale in (ONE, after.scale if before.scale == 1 else ONE)
    )
