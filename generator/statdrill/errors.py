"""The one error that users see, and how messages list names and quote commands."""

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


def listed(names: Iterable[object]) -> str:
    """Users' own text for a message: quoted, shortened, and not too many."""
    texts = [" ".join(str(name).split()) for name in dict.fromkeys(names)]
    return abridged([f"'{text[:57]}...'" if len(text) > 60 else f"'{text}'" for text in texts])


def argument(text: object) -> str:
    """A path or an id as it must be typed in a command on this system."""
    if sys.platform != "win32":
        return shlex.quote(str(text))
    return str(text) if re.fullmatch(r"[\w./\\:-]+", str(text)) else f'"{text}"'
