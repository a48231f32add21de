"""A direction given in words: `18.9% decrease`, `B is 3 lower than A`."""

import re

from statdrill.algebra.numbers import Q
from statdrill.kinds.base import Unreadable
from statdrill.reading.asked import Asked
from statdrill.reading.groups import named_groups, without_names
from statdrill.reading.units import is_unit
from statdrill.reading.vocabulary import DOWN, QUANTITY, SMALL_TALK, UP, quantities, stem, words

_TWICE_NEGATIVE = re.compile(
    r"\b(?:by|down) #|(?<!change )(?<!ence )\bof #|#[ ,]*(?:\w+er|less|more|below|above)\b"
)
_BASELINE = re.compile(
    r"\b(?:than|from|above|below|under|vs|versus|against|compared|relative"
    r"|trails?|lags?|behind|exceeds?|ahead|short of)\b"
)
_MAY_BE_NEGATIVE = re.compile(
    r"\bin size\b|\bsize of the (?:gap|diff|change|slope)|\bdiffers? by #"
    r"|\b(?:worse|penalty|disadvantage|discount|apart|off)\b"
)
_BESIDE = re.compile(r"(?:\w+\W+){0,2}(?:(?:is|=|:|by|of) )?(?:about )?#(?:\W+\w+){0,3}")
_NAMES_VALUE = re.compile(
    rf".*(?:{QUANTITY.pattern}(?:.*(?:[=:]| is))?|"
    r"\b(?:g[eo]t|gives?|says?|answer|result|obtain\w*)\b)(?=.*#)"
)
_SETTING = re.compile(r"(?<=#)(.*?)\b(?:per|each|every|at|when|after|of|on|for|from)\b.*")
_NEEDS_QUESTION = re.compile(r"(?:^|\(|\bthe )lower\b|[=:] #$|\b(?:than|above|below) [a-z]")
"""Without the question, "lower" may be a limit, and nothing says which of A and B comes first."""


class UnclearDirection(Unreadable):
    def __str__(self) -> str:
        return "The direction is not clear from the words. Give just a number, with its sign."


def directed(value: Q, sign: str, said: str, asked: Asked) -> Q:
    """The value with the sign that the words give it. `sign` is the one written before it."""
    # "Rises to 0.6" gives where it ends, and not how far it moves.
    level = not (asked.signed or asked.way) and (asked.worded or asked.notation.quantity)
    if level and re.search(r"\b(?:to|at|after) (?:about )?#", said):
        return value
    if level and asked.quantity != "ratio":
        said = "".join(_BESIDE.findall(without_names(said, asked)))
    elif (
        asked.quantity != "change"
        and re.search(r"\bto #", said)
        and asked.quantity in quantities(said)
    ):
        return value
    if not (way := _way(said, asked)):
        if _hides_sign(sign, said, asked):
            raise UnclearDirection
        return value
    if re.search(r"\bto #", said) or (not asked.worded and _NEEDS_QUESTION.search(said)):
        raise UnclearDirection
    if asked.quantity == "ratio" or (not asked.worded and "# times" in said):
        # "1.2 times lower" may be 1.2 or its reciprocal.
        if (value > 1) == (way > 0) and re.search("times|factor|fold|ratio", said):
            return value
    elif asked.way:
        if way == asked.way and value >= 0:
            return value
    elif asked.signed:
        if value >= 0 and (way > 0 or (sign != "+" and _falls_by(said, asked))):
            return value * way
        # "-7 (lower)" says one thing twice, but "falls by -7" may be a rise.
        if value < 0 and way < 0 and not _TWICE_NEGATIVE.search(said):
            return value
    raise UnclearDirection


def _falls_by(said: str, asked: Asked) -> bool:
    """Whether the direction is said of the value, and is not just somewhere in the sentence."""
    near = re.search(r"(?:\b(?:decrease|drop|fall|reduction|decline)\b[^,]*|[^,=:]*)#.*", said)
    return bool(near and _way(near[0], asked))


def check_direction(value: Q, remark: str, asked: Asked) -> None:
    """Refuse a remark that goes the other way from the value: `7, so B is lower`."""
    text = without_names(remark, asked)
    # It may compare the value with something else, or speak of two things.
    with_another = " than " in text and not named_groups(remark, asked)
    if with_another or (UP.search(text) and DOWN.search(text)):
        return
    if (asked.signed and (asked.worded or asked.unit.percent)) or asked.quantity == "ratio":
        way = _way(remark, asked)
        # "7, so B is worse" may mean -7.
        if not way and value > 0 and asked.signed and asked.compared:
            way = -bool(named_groups(remark, asked))
        if way * (value if asked.signed else value - 1) < 0:
            raise UnclearDirection


def _hides_sign(sign: str, said: str, asked: Asked) -> bool:
    """Whether words without a direction leave it open: `7 in size`, `81% of A`, `costs 4 marks`."""
    if asked.signed and asked.unit.percent and re.search(r"#[ ,]*(?:of|as)\b", said):
        return True
    if sign in "+-" or (asked.worded and not asked.signed):
        return False
    if _MAY_BE_NEGATIVE.search(said) or (
        re.search(r"\bcosts\b.*#", said) and asked.unit.stated and not asked.unit.sign
    ):
        return True
    if re.search(r"(?<!by )#[ ,]*(?:extra|additional)", said):
        return False
    # With no question, only the words can show that the value is a change.
    change = asked.worded or re.search(
        r"\bby #|\b(?:than|per|each)\b", f"{said} {asked.unit.stated}"
    )
    return bool(change) and not is_plain(said, asked)


def is_plain(said: str, asked: Asked) -> bool:
    """Whether every word that bears on the value is known. In `B trails A by 7`, one is not."""
    rest = _SETTING.sub(r"\1", _NAMES_VALUE.sub("", said))
    rest = re.sub(r"(?<=#)(.*)\((?!an? \w+\))\w+ [^()]+\)", r"\1", rest)  # a remark in passing
    return all(
        word in SMALL_TALK or stem(word) in asked.stems or is_unit(word) or not word[2:].isalpha()
        for word in words(QUANTITY.sub("", rest).replace("_", " "))
    )


def _way(said: str, asked: Asked) -> int:
    """1 if the words say that what was asked about is higher, -1 if lower, and 0 if neither."""
    text = without_names(said, asked)
    up, down = UP.search(text), DOWN.search(text)
    if not (up or down):
        return 0
    reverse = _describes_baseline(said, asked)
    # In "it falls as age falls" one of the two words is about the predictor.
    two_things = len(DOWN.findall(text)) > 1 and re.search(r"\b(?:as|when|per)\b", text)
    # If A is 20% above B, then B is not 20% below A.
    one_way = "#" in said and (asked.unit.percent or not asked.signed)
    if (up and down) or two_things or (reverse and one_way):
        raise UnclearDirection
    return (1 if up else -1) * (-1 if reverse else 1)


def _describes_baseline(said: str, asked: Asked) -> bool:
    """Whether the words describe A, where the question is about B against A."""
    if not (named := named_groups(said, asked)):
        return False
    if not asked.compared:
        if len(asked.groups) > 1:
            raise UnclearDirection
        baseline = _BASELINE.search(said)
        if baseline and named_groups(said[baseline.end() :], asked):
            raise UnclearDirection
        return False
    first, second = asked.compared
    if re.search(rf"\b{second} ?- ?{first}\b", said):
        raise UnclearDirection
    baseline = _BASELINE.search(said)
    if baseline and (against := named_groups(said[baseline.end() :], asked)):
        return against[0] == first
    if re.search(rf"\b{second} to {first}\b", said):
        return False
    if len(set(named)) > 1 and not re.search(rf"\b{first} ?- ?{second}\b", said):
        raise UnclearDirection
    return named[0] == second
