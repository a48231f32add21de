"""Slips of the keyboard that TOML accepts, but that would spoil a problem without a word."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from statdrill.errors import UserError, suggest

_ESCAPES = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r"}
_CONTROL = re.compile(r"([\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|\t(?=[A-Za-z]))([A-Za-z]*)")
_MATH = re.compile(r"\\[(\[].*?\\[)\]]", re.S)
_LOST_N = re.compile(
    r"(\n)(u|e|eq|eg|i|ot|otin|abla|less|leqs?|gtr|geqs?|mid|sim|cong|parallel|exists|subseteq"
    r"|rightarrow|Rightarrow|olimits|ewline)(?![A-Za-z])"
)
_QUOTED = r"""'[^']*'|"[^"]*\""""
_COMPARED = re.compile(
    rf"(?P<name>\w+)\s*(?:[=!]=|\s(?:not\s+)?in\s*(?=[\[(]).)\s*(?P<words>(?:(?:{_QUOTED})[, ]*)+)"
    rf"|(?P<word>{_QUOTED})\s*[=!]=\s*(?P<after>\w+)"
)


def texts(data: Any) -> Iterator[tuple[str, str]]:
    """Every key and string in a file's tables, each with its place."""
    stack = [("", data)]
    while stack:
        place, item = stack.pop()
        if isinstance(item, str):
            yield place, item
        elif isinstance(item, dict):
            for key, each in reversed(item.items()):
                stack += [(f"{place}.{key}" if place else key, each), (place, key)]
        elif isinstance(item, list):
            stack += [(place, each) for each in reversed(item)]


def refuse_control_characters(data: Mapping[str, Any], source: str) -> None:
    r"""In double quotes, TOML reads the \t of \times as a tab. `source` is the file's text."""
    for place, text in texts(data):
        found = _CONTROL.findall(text)
        found += [each for math in _MATH.findall(text) for each in _LOST_N.findall(math)]
        for character, rest in found:
            command = f"\\{_ESCAPES.get(character)}{rest}"
            if command in source:
                raise UserError(
                    f"{place}: between double quotes, the {command[:2]} of {command} is read as a "
                    "control character. Put single quotes round text that has a backslash."
                )
            # A tab or a line break that was typed as such is only space.
            if character not in "\t\n":
                raise UserError(
                    f"{place}: this holds the control character U+{ord(character):04X}. Remove it, "
                    "and put single quotes round text that has a backslash."
                )


def stray_words(data: Mapping[str, Any], *, misspelt: bool = False) -> Iterator[str]:
    """A complaint for each word that a condition tests and that its name never has.

    With `misspelt`, only for those very like a word that it has. The others may be left over from
    a [shape] that was cut down on purpose, and such a template still draws as its author meant.
    """
    strings = list(texts(data))
    known: dict[str, set[str]] = {}
    for place, text in strings:
        if found := re.fullmatch(r"(?:shape|.*\beach)\.(\w+)(\.item)?", place):
            known.setdefault(found[1], set()).add(text)
    levels = {text for place, text in strings if re.search(r"\blevels\.", place)}
    factors = {text for place, text in strings if place.endswith("levels")}
    for place, text in strings:
        for test in _COMPARED.finditer(text):
            name = test["name"] or test["after"]
            words = known.get(name, set())
            # `each` may name a factor, and then runs over its levels.
            words = words | levels if words & factors else words
            for word in [each[1:-1] for each in re.findall(_QUOTED, test["words"] or test["word"])]:
                if name not in known or word in words or "<" in "".join([word, *words]):
                    continue
                if not misspelt or get_close_matches(word.lower(), words, cutoff=0.8):
                    yield (
                        f"{place}: {name} is never '{word}', so this test is always the same. "
                        f"{suggest(word, words)}"
                    )
