"""The one error that users see, and helpers that word messages."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

MAX_LISTED = 12


class UserError(Exception):
    """Something the user can fix. The message names the file, the place and the fix."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of any user error raised inside."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def suggest(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest one, or else the list."""
    from difflib import get_close_matches

    names = sorted(set(known))
    if close := get_close_matches(name, names, n=1, cutoff=0.7):
        return f"Did you mean '{close[0]}'?"
    if not names:
        return "None is defined."
    return f"Choose from: {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}."


def abridged(names: Sequence[str], most: int = MAX_LISTED) -> str:
    """The first few, and how many are left: "a, b, c and 4 more"."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def quoted(text: object) -> str:
    """A user's own text for a message: on one line, shortened, and in quotation marks."""
    line = " ".join(str(text).split())
    return f"'{line[:57]}...'" if len(line) > 60 else f"'{line}'"


def listed(names: Iterable[object]) -> str:
    """The first few of a user's texts, each quoted and none repeated."""
    return abridged([quoted(name) for name in dict.fromkeys(names)])


def count_of(number: int, noun: str) -> str:
    """A number with its noun: "1 paper", "2 papers"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def printable(text: str) -> str:
    """The text with a space for each control code or stray byte, so that a terminal can show it."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def argument(text: object) -> str:
    """A path or an id as it must be typed in a command on this system."""
    if sys.platform != "win32":
        return shlex.quote(str(text))
    return str(text) if re.fullmatch(r"[\w./\\:-]+", str(text)) else f'"{text}"'
