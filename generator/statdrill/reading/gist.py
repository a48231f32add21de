"""Whether the words after an option's letter go with that option. All text here is plain."""

import re
from difflib import SequenceMatcher
from string import ascii_lowercase

from statdrill.reading.vocabulary import DOWN, LINKS, NEGATION, REASON, UP, doubts, stem, words

_ANY_LETTER = re.compile(r"(?<![\w'])(?:[b-h]|a(?! \w)|a(?= (?:is|too|also|and)\b))(?![\w'^])")
_EMPTY = LINKS - {"both", "all", "within", "average", "overall", "after"} | {"go", "goes"}
_NUMBER = r"(?<![a-wyz_\d])\d*\.?\d+"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d]\w*")
_COMPARATIVE = re.compile(r"\b(higher|lower|more|less) (?!than|for|at|in|by)([a-z]+)")
_DENIAL = re.compile(r"\b(?:no|not|none|nothing|little|\w+n't)\b")
_WAYS = {"up", "down"}
_WORKING = re.compile(r"[\d)] ?[=<>] ?-?[\d.]|exp\(")


def supports(remark: str, index: int, options: list[str]) -> bool:
    """Whether a remark after a letter leaves that option, and no other, as the answer."""
    own, letter = options[index] if options else "", ascii_lowercase[index]
    if (
        set(_ANY_LETTER.findall(remark)) - {*words(own), letter}
        or doubts(remark)
        or remark[:3] == "if "
    ):
        return False
    best = closest(remark, options)
    if re.match(rf"\(?{REASON}", remark):
        # A reason may speak of what other options say, so long as it does not give one of them.
        return index in best or all(
            _likeness(remark, option)[0] < len(_gist(option)) - 1 for option in options
        )
    told = set(_gist(remark))
    theirs = {word for option in options for word in _gist(option)}
    own_words = len(told - _WAYS) > 1 and told & theirs <= _WAYS
    if options and own_words and len(told & _WAYS) != 1:
        return True
    if _contradicts(remark, f"{letter} {own}") or _has_other_number(remark, own, options):
        return False
    # One word in common with another option is chance, in a remark that is mostly about neither.
    shared = _likeness(remark, options[best[0]])[0] if best else 0
    return not shared or index in best or (shared == 1 and len(_gist(remark)) > 2)


def closest(remark: str, options: list[str]) -> list[int]:
    """The options whose words a remark is most like."""
    likeness = [_likeness(remark, option) for option in options]
    return [i for i, each in enumerate(likeness) if each == max(likeness)]


def _contradicts(remark: str, option: str) -> bool:
    """Whether a remark denies what the option says, or the reverse, or goes the other way."""
    said, given = set(_gist(remark)), set(_gist(option))
    if any(f"not {word}" in said - given for word in {*given, ""}):
        return True
    if any(f"not {word}" in given - said for word in said - given):
        return True
    if _DENIAL.match(remark.lstrip("(")) and not _DENIAL.search(option):
        return True
    if "both" in said - given and len(_numbers(option)) > 1:
        return True
    return bool(said & _WAYS and given & _WAYS and not said & _WAYS <= given)


def _has_other_number(remark: str, own: str, options: list[str]) -> bool:
    """Whether a remark has a number that may be meant in the place of the option's."""
    ours = _numbers(own)
    others = _numbers(remark) - ours
    if not others or (_WORKING.search(remark) and len(words(own)) > 2):
        return False
    if ours and all(_numbers(option) == ours for option in options):
        others -= {0, 1, 2}  # as in "the other two"
    rivals = {number for option in options for number in _numbers(option)}
    return bool(others if ours or not options or not words(remark) else others & rivals)


def _numbers(text: str) -> set[float]:
    return set(map(float, re.findall(_NUMBER, text)))


def _likeness(remark: str, option: str) -> tuple[int, int]:
    """How many words the two have in the same order, and the longest run of them."""
    blocks = SequenceMatcher(None, _gist(remark), _gist(option)).get_matching_blocks()
    return sum(block.size for block in blocks), max(block.size for block in blocks)


def _gist(text: str) -> list[str]:
    """The stems that carry meaning. A direction follows its noun, and a denial joins its word."""
    text = DOWN.sub("down", UP.sub("up", _COMPARATIVE.sub(r"\2 \1", text)))
    text = NEGATION.sub(" no ", re.sub(r"\w*(?=n't)", "", text))
    stems = [stem(word) for word in _TOKEN.findall(text) if word not in _EMPTY]
    return re.findall(r"not \S*|\S+", re.sub(r"\bno\b ?", "not ", " ".join(stems)))
