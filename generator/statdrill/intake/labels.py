"""Which part a header means: `1a`, `1(b) Departure from additivity`, `Q1 c`."""

import re
from collections.abc import Collection
from unicodedata import normalize

_CANVAS_QUESTION = re.compile(r"\d{3,}: ")
_START = re.compile(
    r"[\s\[(*#]*(?P<word>(?:q|question|problem|part|exercise|answer|response|p|x)[\s._#]*)?"
    r"0*(?P<number>\d{1,3})(?!\d)",
    re.IGNORECASE,
)
_LETTER = re.compile(
    r"(?P<gap>[\s._:,-]*)(?P<open>part[\s_]*\(?|[(\[]\s*)?(?P<letter>[a-z])(?![^\W_]|['’])", re.I
)
_MARKING = r"(score|points?|pts|marks?|grade|feedback|comments?|punkte|punktzahl)"
_ABOUT_A_QUESTION = re.compile(
    rf"{_MARKING} - .*|.*\[{_MARKING}\]|(question|right answer) \d+|grade/[\d.,]+|[\d.,]+",
    re.IGNORECASE | re.DOTALL,
)
_MARKS = re.compile(rf"[\W_]*{_MARKING}\W*", re.IGNORECASE)


def label_of(header: str, labels: Collection[str]) -> str | None:
    """The label that `header` starts with, if it is one of `labels`."""
    text = _plain(header)
    if question := _CANVAS_QUESTION.match(text):
        text = text[question.end() :]
    elif text.replace(".", "").isdigit():
        return None  # a question's points, in Canvas
    if not (start := _START.match(text)) or _is_marking(text):
        return None
    number, rest = start["number"], text[start.end() :]
    if (found := _LETTER.match(rest)) and not _is_article(found, rest[found.end() :]):
        if _MARKS.fullmatch(rest, found.end()):
            return None
        label = number + found["letter"].lower()
    elif start["word"] and not rest and f"{number}b" not in labels:
        label = f"{number}a"
    else:
        return None
    return label if label in labels else None


def is_about_a_question(header: str) -> bool:
    """Whether the column holds a form's or a quiz's own points, feedback or wording."""
    return bool(_ABOUT_A_QUESTION.fullmatch(_plain(header)))


def _plain(header: str) -> str:
    return " ".join(normalize("NFKC", header).split())


def _is_marking(text: str) -> bool:
    return text.endswith("]") and is_about_a_question(text)


def _is_article(found: re.Match[str], after: str) -> bool:
    """Whether the letter starts a sentence, as in "1. A study found" or "2. X is"."""
    apart = " " in found["gap"] and not found["open"]
    return apart and found["letter"].isupper() and bool(re.match(r" ?\w|-\w", after))
