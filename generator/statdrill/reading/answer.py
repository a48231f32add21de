"""Read what a learner typed. The key is never in sight, so no reply can leak it."""

import re
from string import ascii_uppercase
from typing import Literal

from statdrill.algebra.expression import Undefined
from statdrill.algebra.numbers import Q, decimal, places_of
from statdrill.problem import Kind, Record, Value
from statdrill.reading.choice import position
from statdrill.reading.numerals import Unreadable, number
from statdrill.reading.prompt import Prompt
from statdrill.reading.remarks import answer_in
from statdrill.reading.spelling import plain

MAX_LENGTH = 300
"""Characters in an answer, beyond those of the longest option."""

_DECIMAL = re.compile(r"(-?)([0-9]{1,15}(?:\.[0-9]{1,30})?)")


class Reading(Record, frozen=True):
    status: Literal["read", "unreadable", "blank"]
    value: Value = ()
    """Empty unless it was read; also empty for a curve given where a line was asked for."""
    read_as: str = ""
    message: str = ""
    """Why there is no value, and what to type instead. It never quotes the typed text."""
    step: Q | None = None
    """One unit in the last place, if the answer was written as a single decimal."""


_BLANK = Reading("blank", message="No answer was given.")
_CURVE = Reading("read", (), "a curve", "This is not a straight line.")


def read(
    typed: str,
    prompt: Prompt | Kind,
    *,
    unit: str | None = None,
    variable: tuple[str, ...] = (),
    options: tuple[str, ...] = (),
) -> Reading:
    """The one value that `typed` can mean, in the unit asked for, or why there is none."""
    if isinstance(prompt, str):
        prompt = Prompt(prompt, unit, variable, options)
    kind = prompt.kind
    # Most answers are plain decimals, which need no grammar.
    if kind != "line" and kind != "choice" and (match := _DECIMAL.fullmatch(typed)):
        size, step = number(match[2], False)
        return Reading("read", (-size if match[1] else size,), typed, "", step)
    try:
        if len(typed) > MAX_LENGTH:
            typed = typed.strip()
            if len(typed) > MAX_LENGTH + max(map(len, prompt.options), default=0):
                raise Unreadable("This is too long to read. Give only your final answer.")
        if not (text := plain(typed)):
            return _BLANK
        if kind == "choice":
            index = position(text, prompt)
            return Reading("read", (Q(index),), ascii_uppercase[index])
        value, step, _ = answer_in(text, prompt)
    except Unreadable as reason:
        return Reading("unreadable", message=str(reason))
    except Undefined as reason:
        return Reading("unreadable", message=f"This has no value: {reason}.")
    if not value:
        return _CURVE
    shown = _shown(value[0])
    if kind == "line":
        shown += f" {'-' if value[1] < 0 else '+'} {_shown(abs(value[1]))}*x"
    return Reading("read", value, shown, "", step)


def _shown(value: Q) -> str:
    return f"{float(value):.10g}" if places_of(value) is None else decimal(value)
