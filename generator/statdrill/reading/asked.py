"""What a question asks for, worked out from its words."""

import re
from functools import lru_cache
from typing import NamedTuple

from statdrill.kinds import kind_of
from statdrill.kinds.notation import Notation
from statdrill.reading.prompt import Prompt
from statdrill.reading.spelling import plain
from statdrill.reading.units import Unit, unit_of
from statdrill.reading.vocabulary import (
    ALSO_CALLED,
    DOWN,
    LINKS,
    UP,
    quantities,
    stem,
    without,
    words,
)

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_OPENS = re.compile(r"\b(?:at wh(?:at|ich)|by what|what|how|which|find|give|compute|calculate)\b")
_GROUP = re.compile(r"(?<=[\w,:] )(?!R's)[A-Z](?:[a-z]+(?: \d\b(?!\.\d))?|\d?\b)")
_NOT_GROUPS = re.compile(r"\\\(.*?\\\)|`[^`]*`|[*_]")
_PERIOD = re.compile(r"\b(hour|dai|week|month|year)ly\b|\b(?:annual|salary)\b")
_SIZE_OF = re.compile(
    r"how (?:much|far)\b.*|by what .*|(?:how many|what is the)(?: %| percentage)? \w+"
)
_COMPARED = re.compile(r" (?:-|/|against|versus|vs|than|relative to|compared (?:to|with)) ")
_TOWARDS = re.compile(r" from .* to | multiplied to ")
_SUBJECT = re.compile(
    r"\b(?:slope of .* on|(?:slope|term|coefficient) (?:for|of)) (.*?)"
    r"(?: (?:for|in|by|contribute)\b|\?|$)"
)
_SIGNED = {"difference", "change", "slope", "coefficient", "interaction", "term"}
_SIZES = {"difference", "change", "count", "mean", "probability", "odds", "rate", ""}
_UNSIGNED = re.compile(r"absolute|magnitude|size of|how (?:large|big|wide|far)")


class Asked(NamedTuple):
    notation: Notation
    unit: Unit
    worded: bool
    """Whether the question's words are known. `check` has none."""
    quantity: str
    """As `vocabulary.quantities` names it, or empty if it is none of those."""
    names: frozenset[str]
    """The quantities that a label may call the answer."""
    mentioned: frozenset[str]
    """Every quantity that the question names."""
    words: frozenset[str]
    stems: frozenset[str]
    """Of every word in the question."""
    focus: frozenset[str]
    """Of the words in the sentence that asks, without those that set the scene."""
    subject: frozenset[str]
    """Of the predictor whose slope, term or value is asked for."""
    held: frozenset[str]
    """Of the predictor that is held fixed, when a slope on another is asked for."""
    groups: tuple[str, ...]
    """The groups asked about. A numbered one is a single word: `model_2`."""
    other_groups: frozenset[str]
    compared: tuple[str, ...]
    """B and A, if the question is B minus A, B against A, or from A to B."""
    subtracted: frozenset[str]
    """Stems for what follows "minus", where that is no group: the first patient, the prediction."""
    numbers: frozenset[str]
    counted: frozenset[str]
    """What "the number of" or "the rate of" counts. Falls that are counted are no decrease."""
    signed: bool
    """Whether the answer's sign says which way something goes."""
    way: int
    """-1 for "by how much does it fall", 1 for "how many more", and otherwise 0."""
    commas_group: bool
    """Whether 1,200 can only be twelve hundred."""
    a_plus_bx: bool
    """Whether a line's intercept was called a, and its slope b."""

    @property
    def statistic(self) -> bool:
        return "statistic" in self.names

    @property
    def inferred(self) -> bool:
        """Whether it is a statistic or a limit, which the estimate itself is not."""
        return self.statistic or self.quantity in ("lower", "upper")


@lru_cache(maxsize=1024)
def asked_by(prompt: Prompt) -> Asked:
    notation, ask = kind_of(prompt).notation, " ".join(prompt.ask.split())
    sentences = _SENTENCE_END.split(ask)
    asking = next((each for each in sentences if each.endswith("?")), ask)
    whole, sentence = plain(ask), plain(asking)
    opening = _OPENS.search(sentence)
    start = opening.start() if opening else 0
    request = sentence[start:].partition(" when ")[0]

    period = _PERIOD.search(whole)
    unit = unit_of(prompt.unit, notation, period and (period[1] or "year").replace("dai", "day"))
    groups, everyone = _groups(asking), _groups(ask)
    # A group may be called Delta or P.
    unnamed = without(whole, everyone)
    quantity = _quantity(notation, unit, without(request, everyone), unnamed)
    names = {quantity} | ALSO_CALLED.get(quantity, set())
    if unit.stated and "per" not in unit.stated and quantity == "coefficient":
        names.remove("slope")
    if quantity == "coefficient" and "interaction" not in request:
        names.remove("interaction")
    names |= notation.also_called

    subject = _SUBJECT.search(request)
    predictor = subject or re.match(r"at what value of (.*?) do", request)
    scene = sentence[:start] if subject and sentence.startswith("when ") else ""
    counted = frozenset(re.findall(r"(?:number|rate) of (\w+)", whole) + words(unit.stated))
    size = _SIZE_OF.match(request)
    sized = " ".join(word for word in words(size[0] if size else "") if word not in counted)
    way = bool(UP.search(sized)) - bool(DOWN.search(sized)) if quantity in _SIZES else 0
    compared = _compared(re.sub(r"(?<=[a-z]) (?=\d\b)", "_", request), groups)
    # "The difference between A and B" does not say which is taken from which.
    ordered = quantity != "difference" or bool(compared) or " - " in whole
    signed = quantity in _SIGNED and ordered and not way and not _UNSIGNED.search(request)
    precision = plain(prompt.precision)
    return Asked(
        notation,
        unit,
        bool(ask),
        quantity,
        frozenset(names | {"change"} if way else names),
        frozenset(quantities(unnamed) + quantities(unnamed.replace(" ratio", ""))),
        frozenset(words(whole)),
        _stems(f"{whole} {unit.stated}"),
        _stems(sentence + " max min maximum minimum" * ("turn" in request)),
        _stems(predictor[1] if predictor else "") - LINKS - set(map(stem, groups)),
        _stems(scene) - _stems(request) - {"when", "is"},
        groups,
        frozenset(everyone) - set(groups),
        compared,
        frozenset() if compared else _subtracted(whole),
        frozenset(re.findall(r"(?<![\w.])\d+(?:\.\d+)?", whole)),
        counted,
        signed if ask else bool(unit.stated) and not (notation.quantity or notation.in_x),
        way,
        notation.whole
        or "whole number" in f"{precision} {whole}"
        or bool(unit.sign and unit.size == 1 and "3 decimal" not in precision),
        "a + b" in precision or not ask,
    )


def _quantity(notation: Notation, unit: Unit, request: str, whole: str) -> str:
    if notation.quantity:
        named = quantities(request)
        shares = ("sensitivity", "specificity", "precision")
        return next((q for q in named if q in shares), notation.quantity)
    # A loss ratio in points is a response, since a true ratio has no unit.
    named = [q for q in quantities(request) or quantities(whole) if q != "ratio" or not unit.stated]
    if "df" in named[:2]:
        return "df"
    if named[:1] != ["place"] and "ratio" not in named and "change" not in named:
        if " - " in request:
            return "difference"
        if " / " in request:
            return "ratio"
    if "change" in named and named[0] in ("mean", "probability", "odds"):
        return "change"
    if named[:1] == ["statistic"]:
        return next((q for q in named if q in ALSO_CALLED["statistic"]), "statistic")
    return next((q for q in named if q != "mean"), "mean" if named else "")


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))


def _groups(text: str) -> tuple[str, ...]:
    """Groups are the words with a capital that do not open a sentence."""
    found = _GROUP.findall(_NOT_GROUPS.sub("", text))
    return tuple(dict.fromkeys(name.lower().replace(" ", "_") for name in found))


def _subtracted(ask: str) -> frozenset[str]:
    minus = re.search(r"(\w+ \w+) - (?:the |that )?(\w+(?: \w+)?)", ask)
    return _stems(minus[2]) - _stems(minus[1]) - LINKS if minus else frozenset()


def _compared(request: str, groups: tuple[str, ...]) -> tuple[str, ...]:
    if len(groups) != 2 or not set(groups) <= set(words(request)):
        return ()
    if _COMPARED.search(request, request.find(groups[0]), request.rfind(groups[1])):
        return groups
    return groups[::-1] if _TOWARDS.search(request) else ()
