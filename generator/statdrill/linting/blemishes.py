"""Blemishes in a finished problem's text that no textbook would print."""

import re
from collections.abc import Iterator
from typing import AnyStr

from statdrill.errors import UserError
from statdrill.problem import Problem
from statdrill.render import html, phrases
from statdrill.render.markup import CODE_OR_MATH

_FIRST = r"(?<![\w.{^].)"
"""The character just matched starts a number. A search is far quicker with that character first."""
_ANYWHERE = {
    r"[-+−] ?[-−] ?[\d.]+|[-+−] \+ ?[\d.]+": "two signs meet. Use the filter `signed` or `bracket`",
    rf"[-−]{_FIRST}0(\.0+)?(?![\w.])": "zero has a minus sign",
    r"[1-9]0*\.\d{10,}|\.0*[1-9]\d{9,}": "a number has too many digits. Round it",
    r"<[A-Za-z_]\w*>": "this is not a name from [shape], [text] or `each`",
}
_IN_MATH = {
    rf"[01]{_FIRST} ?[xz]\b": "a coefficient of 0 or 1 is printed. Use {{ equation }}, or avoid it",
}
_IN_WORDS = {
    r"\\[()\[\]]|\\[A-Za-z]{2,}": r"LaTeX stands outside math. Put it between \( and \)",
    r"\$[A-Za-z][^$\s]*( ?[-+=<>] ?[^$\s]+)*\$(?!\d)": r"dollar signs make no math. Use \( and \)",
    r"\{(?<![\w{].) ?[A-Za-z_]\w* ?\}|\{\{|\}\}": "braces show through. Write a name as {{ name }}",
    r"\b[a-z]\w*_\w+_\w+": "a name from the template shows through",
}


def _compiled(rules: dict[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), advice) for pattern, advice in (rules | _ANYWHERE).items()]


_MATH_RULES, _WORD_RULES = _compiled(_IN_MATH), _compiled(_IN_WORDS)
_RULER = re.compile(r"^[-|: ]+$", re.M)
_NUMBER = re.compile(r"[-−]?\d[\d.]*")
_ALIKE = bytes.maketrans(b"3456789", b"2222222")
"""The rules tell only 0 and 1 from other digits."""
_ONE = re.compile(r"1(?<![\w.]1)(?<!and 1)(?<!or 1)(?<!to 1) ([a-z]+s)\b")


class Proofreader:
    """Proofreads many problems of one template, skipping text much like what it has seen."""

    def __init__(self, units: set[str]) -> None:
        self.plurals = {word for unit in units for word in unit.split()[:1]}
        self.wordings: set[str] = set()
        self.texts: set[bytes] = set()
        self.paragraphs: set[bytes] = set()

    def blemishes(self, problem: Problem) -> Iterator[tuple[str, str, str]]:
        """Each blemish's place, what is wrong, and the text at fault."""
        plurals = self.plurals | {part.unit.split()[0] for part in problem.parts if part.unit}
        for place, text in phrases.texts(problem):
            alike = text.encode().translate(_ALIKE)
            if not _is_new(self.texts, alike):
                continue
            if _is_new(self.wordings, _NUMBER.sub("0", text)):
                yield from ((place, *each) for each in _unprintable(text))
            for paragraph, like in zip(text.split("\n\n"), alike.split(b"\n\n"), strict=True):
                if _is_new(self.paragraphs, like):
                    yield from ((place, *each) for each in _blemishes(paragraph, plurals))


def _is_new(seen: set[AnyStr], text: AnyStr) -> bool:
    new = text not in seen
    seen.add(text)
    return new


def _unprintable(text: str) -> Iterator[tuple[str, str]]:
    try:
        html.check_text(text)
    except UserError as error:
        if (cause := str(error).rstrip(".")).startswith("broken math in "):
            yield "the math is broken", cause.removeprefix("broken math in ")
        else:
            yield "students would not see this as it is meant", cause


def _blemishes(text: str, plurals: set[str]) -> Iterator[tuple[str, str]]:
    math = " ; ".join(
        found[found.lastindex or 0] for found in CODE_OR_MATH.finditer(text) if found.lastindex
    )
    words = _RULER.sub("", CODE_OR_MATH.sub(" ; ", text)) if "```" not in text else ""
    for rules, body in ((_MATH_RULES, math), (_WORD_RULES, words)):
        for pattern, advice in rules:
            if body and (found := pattern.search(body)):
                yield advice, f"'{body[max(found.start() - 20, 0) : found.end() + 20]}'"
    for found in _ONE.finditer(words):
        if found[1] in plurals:
            yield "a unit is plural after 1. Use the filter `of`", f"'{found[0]}'"
