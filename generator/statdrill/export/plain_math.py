"""Math as ordinary HTML, for where nothing typesets it: `e<sup>η</sup>/(1 + p)`."""

import re
import unicodedata
from html import escape, unescape
from xml.etree.ElementTree import Element, fromstring

from statdrill.render.markup import INVISIBLE_OPERATORS, mathml

_SPACED = frozenset("+−=≈≠<>≤≥×±∼→")
_ONE_TERM = re.compile(r"[\w.]+")
_ACCENTS = {
    "^": "\u0302",
    "ˆ": "\u0302",
    "¯": "\u0304",
    "‾": "\u0304",
    "~": "\u0303",
    "˜": "\u0303",
}


def plain_math(latex: str) -> str:
    # XML knows only five of HTML's named characters.
    xml = re.sub(r"&\w+;", lambda entity: escape(unescape(entity[0])), mathml(latex))
    return _written(fromstring(xml)).strip()


def _written(node: Element) -> str:
    inner = [_written(child) for child in node]
    match node.tag, inner:
        case "mfrac", [top, bottom]:
            return f"{_grouped(top)}/{_grouped(bottom)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(inner))}"
        case "mroot", [base, index]:
            return f"<sup>{index}</sup>√{_grouped(base)}"
        case "mover", [base, mark] if mark in _ACCENTS or _is_accent(mark):
            return base + _ACCENTS.get(mark, mark)
        case "msup" | "mover", [base, above]:
            return f"{base}<sup>{above}</sup>"
        case "msub" | "munder", [base, below]:
            return f"{base}<sub>{below}</sub>"
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base}<sub>{below}</sub><sup>{above}</sup>"
        case "mspace", _:
            return " "
        case "mtable" | "mtr", _:
            return ("; " if node.tag == "mtable" else " ").join(inner)
    for at in range(1, len(inner)):
        # A sign that follows another operator, or an opening bracket, belongs to its number.
        if node[at].text in _SPACED and node[at - 1].text not in (*_SPACED, "(", "["):
            inner[at] = f" {inner[at]} "
        # "log p" needs a space, and "log(p)" none.
        elif node[at - 1].text == "\u2061" and inner[at][:1].isalnum():
            inner[at] = f" {inner[at]}"
    return escape(node.text or "", quote=False).translate(INVISIBLE_OPERATORS) + "".join(inner)


def _is_accent(mark: str) -> bool:
    return len(mark) == 1 and unicodedata.combining(mark) > 0


def _grouped(term: str) -> str:
    return term if _ONE_TERM.fullmatch(term) else f"({term})"
