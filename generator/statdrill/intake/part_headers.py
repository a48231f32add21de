"""Which part a header means: `1a`, `1(b) Departure from additivity`, `Q1 c`."""

import re
from collections.abc import Collection
from string import ascii_lowercase
from unicodedata import normalize

QUESTION = "question|frage|pregunta|domanda|questão|pergunta|vraag"
"""The word, in the languages whose exports are read."""

_GRADESCOPE = re.compile(r"question (\d+)\.([1-9]|1\d|2[0-6]) response", re.IGNORECASE)
_CANVAS_QUESTION = re.compile(r"\d{3,}: ")
_START = re.compile(
    rf"[\s\[(*#]*(?P<word>(?:q|{QUESTION}|problem|part|exercise|answer|response|p|x)[\s._#]*)?"
    r"0*(?P<number>\d{1,3})(?!\d)",
    re.IGNORECASE,
)
_LETTER = re.compile(
    r"(?P<gap>[\s._:,-]*)(?P<open>part[\s_]*\(?|[(\[]\s*)?(?P<letter>[a-z])(?![^\W_]|['’])", re.I
)
_MARKING = r"(score|points?|pts|marks?|grade|feedback|comments?|punkte|punktzahl)"
_ABOUT_A_QUESTION = re.compile(
    rf"{_MARKING} - .*|.*\[{_MARKING}\]|[\d.,]+"
    rf"|({QUESTION}|right answer|richtige antwort|réponse correcte|respuesta correcta) \d+"
    r"|(grade|bewertung|note|calificación|valutazione|avaliar|nota|cijfer) ?/ ?[\d.,]+"
    r"|question [\d.]+ (score|weight|graded\?|submitted at)",
    re.IGNORECASE | re.DOTALL,
)
_MARKS = re.compile(rf"[\W_]*{_MARKING}\W*", re.IGNORECASE)


def label_of(header: str, labels: Collection[str]) -> str | None:
    """The label that `header` starts with, if it is one of `labels`."""
    text = _plain(header)
    if numbered := _GRADESCOPE.fullmatch(text):
        text = numbered[1] + ascii_lowercase[int(numbered[2]) - 1]
    elif question := _CANVAS_QUESTION.match(text):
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
    elif start["word"] and rest.lower() in ("", " response") and f"{number}b" not in labels:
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
