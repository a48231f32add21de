"""Which option an answer names: by its letter, its text or its value."""

import re
from functools import lru_cache
from string import ascii_lowercase

from msgspec.structs import replace

from statdrill.algebra.expression import Undefined
from statdrill.kinds.base import Unreadable
from statdrill.kinds.choice import OPTION_KINDS
from statdrill.problem import Value
from statdrill.reading.gist import closest, supports
from statdrill.reading.prompt import Prompt
from statdrill.reading.remarks import answer_in
from statdrill.reading.spelling import plain
from statdrill.reading.vocabulary import REASON, SMALL_TALK

_SMALL_TALK = "|".join(sorted(SMALL_TALK - {"a", "than", "from", "over", "after", "if"}))
_LETTER = re.compile(
    rf"(?P<lead>(?:(?:{_SMALL_TALK})(?:'s)?(?: ?[,:=] ?| ))*)"
    r"[(\[]?(?P<letter>[a-z])(?P<joint>[)\].:,;!]+ ?| - (?=[a-z])| |$)(?P<text>.*)"
)
_LETTER_LAST = re.compile(
    r"(.{4,}?)(?: \(|, | - |[,.]? (so|therefore|hence|thus) )"
    rf"(?:(?:{_SMALL_TALK})(?:'s)?[:,]? )*([a-h])\)?\.?"
)
_AFFIRMED = re.compile(r"(?:is (?:the |my )?(?:correct|right|true|answer)(?: answer)?|i think)\.?")
_RUNS_ON = re.compile(
    rf"a (?!\(|{REASON}|(?:it|the|they|there)\b)|[i-z] |. (?:[-+*/=<>]|(?:is|are|has|was)\b)"
)
_NUMERIC = re.compile(r"(?![a-h][:,.;!]? (?!=)).*[\dx]")
_FILLER = re.compile(r"\b(?:it'?s?|is|they|are|and|for|that|will)\b|(?<=[a-z]) 1$")
_IN_WORDS = re.compile(r"[a-z]{2}|[a-z] [a-z]")
_DECORATION = re.compile(
    r"\b(?:the|model$|model(?=\.))\b|[. ]+$|(?<![\d.])[* ]|[* ](?![\d.])|[_`\"'{}\\,;]"
    r"|(?<=[a-z])-(?=[a-z]{2})"
)
_plain = lru_cache(maxsize=4096)(plain)


def position(text: str, prompt: Prompt) -> int:
    """The one option that plain `text` names. Without options, any letter is one."""
    count, options = len(prompt.options), [_plain(option) for option in prompt.options]
    lettered = _LETTER.fullmatch(text.strip("'\"*`"))
    # In "eliminate (D)" the words are not the option's.
    if not lettered and (closing := _LETTER_LAST.fullmatch(text)):
        remark, concludes, letter = closing.groups()
        if concludes or closest(remark, options) == [ascii_lowercase.index(letter)]:
            lettered = _LETTER.fullmatch(f"{letter} ({remark})")
    index = ascii_lowercase.index(lettered["letter"]) if lettered else -1
    named = lettered and re.search("ans|option|choice|letter|statement", lettered["lead"])
    found = set() if named else _matching(text, prompt)
    if lettered and index < (count or len(ascii_lowercase)):
        rest = re.sub(r"\b(the [a-z-]+) 1\b", r"\1", lettered["text"])  # the additive one
        # The "a" of "a unit adds 3" is no letter, and nor is the "b" of "b is larger".
        apart = lettered["joint"] != " " or not _RUNS_ON.match(f"{lettered['letter']} {rest}")
        quoted = _matching(rest, prompt) or _matching(rest.strip("()"), prompt)
        fits = (apart or closest(rest, options) == [index]) and supports(rest, index, options)
        if not rest or _AFFIRMED.fullmatch(rest) or (index in quoted if quoted else fits):
            found.add(index)
    if len(found) > 1:
        raise Unreadable("This fits more than one option. Write 'option' and its letter.")
    if not found:
        last = f", from A to {ascii_lowercase[count - 1].upper()}" if count else ""
        raise Unreadable(f"Give the letter of one option{last}.")
    return found.pop()


def _matching(text: str, prompt: Prompt) -> set[int]:
    options = [_plain(option) for option in prompt.options]
    for bare in (_bare, _barest):
        if found := {i for i, option in enumerate(options) if bare(text) == bare(option)}:
            return found
    if not options or not _NUMERIC.match(text) or not (value := _value(text, prompt)):
        return set()
    # An option in words is not its number: "the slope is 2" differs from "the intercept is 2".
    numeric = {i: option for i, option in enumerate(options) if not _IN_WORDS.match(option)}
    return {i for i, option in numeric.items() if value == _value(option, prompt)}


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    """Without emphasis, spacing or a full stop."""
    return _DECORATION.sub("", text)


def _barest(text: str) -> str:
    """Without the small words too, which people drop when they copy an option."""
    rest = _bare(_FILLER.sub("", text))
    return rest if len(rest) > 1 else text  # "B is" is not the letter B


@lru_cache(maxsize=4096)
def _value(text: str, prompt: Prompt) -> Value:
    for kind in OPTION_KINDS:
        try:
            return answer_in(text, replace(prompt, kind=kind, options=())).value
        except (Unreadable, Undefined):
            continue
    return ()
