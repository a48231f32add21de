"""Which option an answer names: by its letter, its text or its value."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from string import ascii_lowercase

from statdrill.algebra.expression import Undefined
from statdrill.kinds.base import Unreadable
from statdrill.kinds.choice import OPTION_KINDS
from statdrill.problem import Value
from statdrill.reading.clauses import REASON
from statdrill.reading.prompt import Prompt
from statdrill.reading.remarks import answer_in
from statdrill.reading.spelling import plain
from statdrill.reading.vocabulary import DOWN, LINKS, NEGATION, UP, doubts, stem, words

_LETTER = re.compile(
    r"(?:(?:so|i think|i believe|i'?d say),? )?"
    r"(?:it'?s |it is |i(?:'d|'ll| would| will)? (?:cho+se|pick(?:ed)?|go with|got|select) )?"
    r"(?P<named>(?:(?:the|my) )?(?:(?:correct|right|final|best) )?"
    r"(?:(?:answer|ans|option|choice|letter|statement)(?: is)? ?[:=]? ?){1,2})?"
    r"[(\[]?(?P<letter>[a-z])(?P<joint>[)\].:,;!]+ ?| - (?=[a-z])| |$)(?P<text>.*)"
)
_AFFIRMED = re.compile(r"(?:is (?:the |my )?(?:correct|right|true|answer)(?: answer)?|i think)\.?")
_ANY_LETTER = re.compile(r"(?<![\w'])(?:[b-h]|a(?! \w)|a(?= (?:is|too|also|and)\b))(?![\w'])")
_EMPTY = LINKS - {"both", "all", "only"} | {"go", "goes"}
_NUMERIC = re.compile(r"(?![a-h][:,]? (?!=)).*[\dx]")
_IN_WORDS = re.compile(r"[a-z]{2}|[a-z] [a-z]")
_DECORATION = re.compile(
    r"\b(?:the|model$|model(?=\.))\b|[. ]+$|(?<![\d.])[* ]|[* ](?![\d.])|[_`\"'{}\\,;]"
    r"|(?<=[a-z])-(?=[a-z]{2})"
)


def position(text: str, prompt: Prompt) -> int:
    """The one option that plain `text` names. Without options, any letter is one."""
    count = len(prompt.options)
    lettered = _LETTER.fullmatch(text.strip("'\"*`"))
    index = ascii_lowercase.index(lettered["letter"]) if lettered else -1
    found = set() if lettered and lettered["named"] else _matching(text, prompt)
    if lettered and index < (count or len(ascii_lowercase)):
        rest = re.sub(r"\b(the [a-z-]+) 1\b", r"\1", lettered["text"])  # the additive one
        # Without punctuation, the "a" of "a unit adds 3" is no letter.
        apart = lettered["joint"] != " " or re.match(rf"\(|{REASON}", rest)
        if (
            not rest
            or _AFFIRMED.fullmatch(rest)
            or index in _matching(rest, prompt)
            or (apart and _supports(rest, index, prompt))
        ):
            found.add(index)
    if len(found) > 1:
        raise Unreadable("This fits more than one option. Write 'option' and its letter.")
    if not found:
        last = f", from A to {ascii_lowercase[count - 1].upper()}" if count else ""
        raise Unreadable(f"Give the letter of one option{last}.")
    return found.pop()


def _matching(text: str, prompt: Prompt) -> set[int]:
    bare = _DECORATION.sub("", text)
    known = [_option(option) for option in prompt.options]
    found = {i for i, (_, option) in enumerate(known) if bare == option}
    if found or not known or not _NUMERIC.match(text) or not (value := _value(text, prompt)):
        return found
    # An option in words is not its number: "the slope is 2" differs from "the intercept is 2".
    numeric = {i: option for i, (option, _) in enumerate(known) if not _IN_WORDS.match(option)}
    return {i for i, option in numeric.items() if value == _value(option, prompt)}


def _supports(remark: str, index: int, prompt: Prompt) -> bool:
    """Whether a remark after a letter leaves that option, and no other, as the answer."""
    options = [_option(option)[0] for option in prompt.options]
    own = options[index] if options else ""
    reason = re.match(rf"\(?{REASON}", remark)
    letters = set(_ANY_LETTER.findall(remark)) - set(words(own)) - {ascii_lowercase[index]}
    if quoted := _matching(remark.removeprefix("(").removesuffix(")"), prompt):
        return quoted == {index}
    if letters or doubts(remark):
        return False
    if not reason:
        numbers = set(re.findall(r"[\d.]*\d", remark)) - set(re.findall(r"[\d.]*\d", own))
        if numbers or not words(remark) or (NEGATION.search(remark) and not NEGATION.search(own)):
            return False
        for way, other in ((UP, DOWN), (DOWN, UP)):
            if way.search(remark) and other.search(own) and not way.search(own):
                return False
    likeness = [_likeness(remark, option) for option in options]
    if not likeness or likeness[index] == max(likeness):
        return True
    # A reason may speak of what other options say, so long as it does not give one of them.
    return bool(reason) and all(
        shared < len(_gist(option)) - 1
        for (shared, _), option in zip(likeness, options, strict=True)
    )


def _likeness(remark: str, option: str) -> tuple[int, int]:
    """How many words the two have in the same order, and the longest run of them."""
    blocks = SequenceMatcher(None, _gist(remark), _gist(option)).get_matching_blocks()
    return sum(block.size for block in blocks), max(block.size for block in blocks)


def _gist(text: str) -> list[str]:
    text = DOWN.sub("down", UP.sub("up", text))
    return [stem(word) for word in words(text) if word not in _EMPTY]


@lru_cache(maxsize=4096)
def _option(markdown: str) -> tuple[str, str]:
    """An option as plain text, and that without emphasis, spacing or a full stop."""
    text = plain(markdown)
    return text, _DECORATION.sub("", text)


@lru_cache(maxsize=4096)
def _value(text: str, prompt: Prompt) -> Value:
    for kind in OPTION_KINDS:
        try:
            return answer_in(text, Prompt(kind, prompt.unit, prompt.variable, ask=prompt.ask)).value
        except (Unreadable, Undefined):
            continue
    return ()
