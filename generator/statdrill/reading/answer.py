"""Read what a learner typed. The key is never in sight, so no reply can leak it."""

import re
from string import ascii_lowercase
from typing import Literal

from statdrill.algebra.expression import Undefined
from statdrill.algebra.numbers import Q
from statdrill.kinds import kind_of
from statdrill.kinds.base import Unreadable
from statdrill.problem import Record, Value
from statdrill.reading.prompt import Prompt
from statdrill.reading.spelling import plain

MAX_LENGTH = 300
"""Characters in an answer, beyond those of the longest option."""
_LIKE_A_LETTER = re.compile(r"(?:the|[\W_])*[a-z](?:model|[\W_])*", re.IGNORECASE)
"""An option whose own text could be taken for a letter, such as `The B model`."""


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


def read(typed: str, prompt: Prompt) -> Reading:
    """The one value that `typed` can mean, in the unit asked for, or why there is none."""
    kind = kind_of(prompt)
    try:
        if not (found := kind.read_quickly(typed)):
            if not (text := _plain(typed, prompt)):
                return _BLANK
            found = kind.read(text, _Reader(prompt))
    except Unreadable as reason:
        return Reading("unreadable", message=str(reason))
    except Undefined as reason:
        return Reading("unreadable", message=f"This has no value: {reason}.")
    value, read_as, step = found
    return Reading("read", value, read_as, "" if value else kind.not_of_this_kind, step)


def _plain(typed: str, prompt: Prompt) -> str:
    if len(typed) > MAX_LENGTH:
        typed = typed.strip()
        if len(typed) > MAX_LENGTH + max(map(len, prompt.options), default=0):
            raise Unreadable("This is too long to read. Give only your final answer.")
    return plain(typed)


class _Reader:
    """A `kinds.base.Reader`. The grammar is slow to import, so the commonest forms go without."""

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt

    def amount(self, text: str) -> tuple[Value, Q | None]:
        kind, unit = kind_of(self.prompt), (self.prompt.unit or "").lower()
        bare = text.removeprefix("y = ") if kind.notation.in_x else text.removesuffix(unit).rstrip()
        if found := kind.read_quickly(bare):
            return found[0], found[2]
        if kind.notation.proportion and text[-1] == "%" and (found := kind.read_quickly(text[:-1])):
            return (found[0][0] / 100,), found[2] and found[2] / 100

        import statdrill.reading.remarks as remarks

        return remarks.answer_in(text, self.prompt)[:2]

    def option(self, text: str) -> int:
        options = self.prompt.options
        letters = ascii_lowercase[: len(options) or None]
        if len(text) == 1 and text in letters and not any(map(_LIKE_A_LETTER.fullmatch, options)):
            return letters.index(text)

        import statdrill.reading.choice as choice

        return choice.position(text, self.prompt)
