"""What a spreadsheet does to a typed answer: harmless respelling, and damage that needs review."""

import ast
import operator
import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from statdrill.tables.sheet import Row
from statdrill.tables.timestamps import DAY_ZERO, MONTHS

EARLIEST_YEAR = 2020

ERROR = re.compile(r"#(¿?[^\W\d][\w/ ]*[!?]|N/[AVDB]|NV|#+)|Err:\d{3}")
_MONTH = rf"({'|'.join(MONTHS)})\.?"
_CLOCK = r"\d{1,4}:\d\d(:\d\d(\s?[ap]m)?|\s?[ap]m)"
_DATE = re.compile(
    rf"\d\d?([-/]|\. ?){_MONTH}([-/ ]\d{{2,4}})?|{_MONTH}[-/. ]\d{{1,4}}|\d\d?月\d\d?日"
    rf"|(\d\d?([-/.])\d\d?[-/.](19|20)\d\d|(19|20)\d\d[-/.]\d\d?[-/.]\d\d?)([ T][\d:]+( [ap]m)?)?"
    rf"|{_CLOCK}",
    re.IGNORECASE,
)
# These can also be read as arithmetic or as odds.
_DATE_OR_ANSWER = re.compile(r"\d\d?/\d\d?/\d\d|\d\d?:0\d|0\d:\d\d")


def damage(row: Row, column: int) -> str | None:
    """Why the cell cannot be what the student typed."""
    text = row.cells[column]
    if column in row.dates or _DATE.fullmatch(text):
        return "A spreadsheet turned this answer into a date or a time, as it does with 3/4 or 3:2."
    if ERROR.fullmatch(text):
        return "A spreadsheet took this answer for a formula, as it does with -4+0.8x, and lost it."
    return None


def suspicion(row: Row, column: int) -> str | None:
    """Why the cell may not be what the student typed."""
    text = row.cells[column]
    if day := _numbered_day(text):
        return f"This may be a spreadsheet's number for the date {day}, made from a fraction."
    if _DATE_OR_ANSWER.fullmatch(text):
        return "A spreadsheet may have turned this answer into a date or a time."
    return None


def same_cell(before: str, now: str) -> bool:
    """Whether the two differ only as saving in a spreadsheet makes them, and not by an edit.

    Respelling counts in both directions. A loss counts only from `before` to `now`: the way back
    from `#NAME?` to `-4+0.8x` is somebody's repair.
    """
    if before == now or (before.lower() == now.lower() in ("true", "false")):
        return True
    if max(len(before), len(now)) > _LONGEST_RESAVED:
        return False
    return _respelled(before, now) or _respelled(now, before) or _lost(before, now)


_LONGEST_RESAVED = 200
_GENERAL_WIDTH = 10
"""A number with no format of its own is cut to this many digits."""
_CELL_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥]?) ?(?P<inner>-?)"
    r"(?:(?P<grouped>[1-9]\d{0,2}(,\d{3})+(\.\d*)?)|(?P<plain>\d+[.,]?\d*|[.,]\d+))"
    r"(?P<power>[eE][-+]?\d{1,3})?\s?(?P<after>[%$€£]?)"
)
_OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.Pow: operator.pow,
}  # fmt: skip


class _CellNumber(NamedTuple):
    value: Decimal
    symbol: str
    """A percent or currency sign."""


def _cell_number(text: str) -> _CellNumber | None:
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    text = re.sub(r"(?<=\d)[\xa0\u202f](?=\d{3})", "", text)  # thousands, as French saves them
    if not (found := _CELL_NUMBER.fullmatch(text)) or (found["sign"] and found["inner"]):
        return None
    digits = found["plain"].replace(",", ".") if found["plain"] else found["grouped"]
    value = Decimal(
        found["sign"] + found["inner"] + digits.replace(",", "") + (found["power"] or "")
    )
    return _CellNumber(value, found["before"] + found["after"])


def _respelled(typed: str, saved: str) -> bool:
    """Whether `saved` is the same number as `typed`, to all the digits that a cell shows."""
    first, second = _cell_number(typed) or _computed(typed), _cell_number(saved)
    if not first or not second or first.symbol != second.symbol:
        return False
    if "," in saved and typed.rstrip("0") == saved:  # 1,250 where the comma is decimal
        return typed.count(",") == 1 and not saved.endswith(",") and "." not in typed
    is_full = sum(map(str.isdigit, saved)) >= _GENERAL_WIDTH or re.search(r"\d{5}E", saved)
    return first.value == second.value or bool(is_full and _rounds_to(first.value, second.value))


def _rounds_to(exact: Decimal, shown: Decimal) -> bool:
    if len(shown.as_tuple().digits) > 15:  # the rest are written as zeros
        return (
            abs(exact - shown) < Decimal(1).scaleb(shown.adjusted() - 14)
            and not shown.as_tuple().digits[-1]
        )
    return 2 * abs(exact - shown) <= Decimal(1).scaleb(int(shown.as_tuple().exponent))


def _computed(text: str) -> _CellNumber | None:
    """The value of arithmetic that a spreadsheet takes for a formula."""

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return -value(operand) if isinstance(sign, ast.USub) else value(operand)
            case ast.BinOp(left, operation, right):
                return float(_OPERATORS[type(operation)](value(left), value(right)))
        raise ValueError(text)

    if re.fullmatch(r"[=+-][-+*/^(). \d]+", text):
        with suppress(SyntaxError, ArithmeticError, LookupError, TypeError, ValueError):
            formula = text.removeprefix("=").strip().replace("^", "**")
            result = Decimal(f"{value(ast.parse(formula, mode='eval').body):.15g}")
            return _CellNumber(result, "") if result.is_finite() else None
    return None


def _lost(typed: str, saved: str) -> bool:
    """Whether `saved` is the error, date, time or two decimals that `typed` turns into."""
    if ERROR.fullmatch(saved):
        return typed.startswith(("=", "+", "-", "@")) and not _cell_number(typed)
    first, second = _cell_number(typed), _cell_number(saved)
    if first and second:
        two_decimals = re.search(r"[.,]\d\d(E|\s?[%€]|\)?$)", saved)
        formatted = first.symbol or ("e" in typed.lower() and "E" in saved)
        alike = two_decimals and formatted and first.symbol == second.symbol
        return bool(alike) and _rounds_to(first.value, second.value)
    if not (found := re.fullmatch(r"(\d\d?)([-/.:])(\d{1,4})", typed)):
        return False
    pair = [int(found[1]), int(found[3])]
    if found[2] == ":":
        clock = re.fullmatch(r"(\d\d?):(\d\d)(:00)?( ?[AP]M)?", saved)
        return clock is not None and [int(clock[1]), int(clock[2])] == pair
    if day := _numbered_day(saved):
        return sorted(pair) == sorted([day.day, day.month])
    if not _DATE.fullmatch(saved):
        return False
    words = re.findall(r"\d+|[^\W\d]+", saved.lower())
    numbers = [int(word) if word.isdecimal() else MONTHS.get(word, 0) for word in words]
    return sorted(pair) == sorted([number for number in numbers if 0 < number < 100][:2])


def _numbered_day(text: str) -> date | None:
    """The recent day that a spreadsheet gives this number."""
    if len(text) != 5 or not text.isdecimal():
        return None
    day = DAY_ZERO + timedelta(int(text))
    return day if EARLIEST_YEAR <= day.year <= date.today().year + 1 else None
