"""The names that a story's variables and levels have in a program's output.

A story may give one, as `x_code`. Otherwise it is cut from the story's words.
"""

import re
from collections.abc import Sequence

from statdrill.authoring.template import Link, Story

_ARTICLES = {"a", "an", "the"}
_FILLERS = {"type", "status", "level", "group", "class", "category", "number", "of"}
_PREPOSITION = re.compile("after|at|before|by|for|from|in|off?|on|per|since|to|until|with(out)?")


def short_names(variables: Sequence[str], story: Story, link: Link) -> dict[str, str]:
    """The shortest names that tell the variables apart."""
    options = {}
    for name in variables:
        unnamed = "event" if name == "y" and link == "logit" else name
        words = _words(str(story.get(name, unnamed)).lower()) or [name]
        given = "_".join(_words(story.get(f"{name}_code", "")))
        options[name] = [given or _head(words), given or "_".join(words), name]
    codes: dict[str, str] = {}
    for name, own in options.items():
        others = {each[0] for other, each in options.items() if other != name}
        taken = others | set(codes.values())
        codes[name] = next((c for c in own if c not in taken and c[0].isalpha()), name)
    return codes


def level_name(level: str, story: Story) -> str:
    words = _words(story.get(f"{level}_code", story.get(level, level)))
    return "".join(word[0].upper() + word[1:] for word in words) or level


def spellings(name: str, story: Story) -> tuple[str, ...]:
    """What a student may call a predictor: its letter, its words in the story, and R's name."""
    printed = str(story.get(name, name))
    code = "_".join(_words(story.get(f"{name}_code", "")))
    return name, printed, code or _head(_words(printed.lower()) or [name])


def _words(text: object) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"['’]s\b", "", str(text)))
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _head(words: list[str]) -> str:
    """A phrase's noun: "age" for "vehicle age", "time" for "time in therapy"."""
    while len(words) > 1 and words[0] in _FILLERS:
        words = words[1:]
    end = next((i for i, w in enumerate(words) if i and _PREPOSITION.fullmatch(w)), len(words))
    nouns = [word for word in words[:end] if word not in _FILLERS] or words
    return nouns[-1] if len(nouns[-1]) > 1 else "_".join(words)
