"""What a question asks for, worked out from its words."""

import re
from functools import lru_cache
from typing import NamedTuple

from statdrill.kinds import kind_of
from statdrill.kinds.notation import Notation
from statdrill.reading.prompt import Prompt
from statdrill.reading.scene import Scene, groups_in, numbers_in, predictors_in, scene_in
from statdrill.reading.spelling import plain
from statdrill.reading.units import Unit, unit_of
from statdrill.reading.vocabulary import (
    ALSO_CALLED,
    DOWN,
    LINKS,
    UP,
    quantities,
    stems,
    without,
    words,
)

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_OPENS = re.compile(r"\b(?:at wh(?:at|ich)|by what|what|how|which|find|give|compute|calculate)\b")
_SIZE_OF = re.compile(
    r"how (?:much|far)\b.*|by what .*|(?:how many|what is the)(?: %| percentage)? \w+"
)
_COMPARED = re.compile(r" (?:-|/|against|versus|vs|than|relative to|compared (?:to|with)) ")
_TOWARDS = re.compile(r" from .* to | multiplied to ")
_CONDITION = re.compile(r" (?:when|after|whose|at the same|over their|with no|with .* held)\b.*")
_POINTS_BACK = re.compile(r"\b(?:is it|that amount)\b")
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
    stems: frozenset[str]
    """Of every word in the problem."""
    focus: frozenset[str]
    """Of the words in the sentence that asks, without those that set the scene."""
    own: frozenset[str]
    """Of the words for the thing asked, without those that say when or where it is wanted."""
    subject: frozenset[str]
    """Of the predictor whose slope, term or value is asked for."""
    other_predictors: frozenset[str]
    """Of the rest of the problem's predictors, if there is a `subject`."""
    scene: Scene
    outcome: frozenset[str]
    """Of what happens in the event whose probability or odds is asked for."""
    groups: tuple[str, ...]
    """The groups asked about. A numbered one is a single word: `model_2`."""
    other_groups: frozenset[str]
    """The rest of the problem's groups."""
    compared: tuple[str, ...]
    """B and A, if the question is B minus A, B against A, or from A to B."""
    subtracted: frozenset[str]
    """Stems for what follows "minus", where that is no group: the first patient, the prediction."""
    numbers: frozenset[str]
    """Those that the question gives, or if it gives none, those that the problem does."""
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
    notation = kind_of(prompt).notation
    ask = re.sub(r"_\{(\d+)\}", r"_\1", " ".join(prompt.ask.split()))
    sentences = _SENTENCE_END.split(ask)
    asking = next((each for each in sentences if each.endswith("?")), ask)
    whole, sentence = plain(ask), plain(asking)
    opening = _OPENS.search(sentence)
    start = opening.start() if opening else 0
    request = sentence[start:].partition(" when ")[0]

    scene = scene_in(prompt.scene or ask)
    unit = unit_of(prompt.unit, notation, scene.period, "how many more" in request)
    # A line is in the response's unit. Money is left out, since it may be in hundreds.
    if notation.in_x and scene.response_unit and not prompt.unit:
        response = unit_of(scene.response_unit, notation)
        unit = unit if response.sign or response.percent else response
    groups, everyone = groups_in(asking), groups_in(ask)
    # A group may be called Delta or P.
    unnamed = without(whole, everyone)
    quantity = _quantity(notation, unit, without(request, everyone), unnamed)
    names = {quantity} | ALSO_CALLED.get(quantity, set())
    if unit.stated and "per" not in unit.stated and quantity == "coefficient":
        names.remove("slope")
    if quantity == "coefficient" and "interaction" not in request:
        names.remove("interaction")
    names |= notation.also_called

    place = re.match(r"at what value of (.*?) do", request)
    subject = (stems(place[1]) if place else predictors_in(sentence)) - stems(" ".join(groups))
    held = sentence[:start] if sentence.startswith("when ") else ""
    predictors = scene.predictors | stems(re.sub(r"^when | is .*", "", held))
    counted = frozenset(re.findall(r"(?:number|rate) of (\w+)", whole) + words(unit.stated))
    size = _SIZE_OF.match(request)
    sized = " ".join(word for word in words(size[0] if size else "") if word not in counted)
    way = bool(UP.search(sized)) - bool(DOWN.search(sized)) if quantity in _SIZES else 0
    compared = _compared(re.sub(r"(?<=[a-z]) (?=\d\b)", "_", request), groups)
    if re.search(r"^what is the (?:\S+ )?coefficient.* indicator", request) and scene.reference:
        groups = compared = (*groups, scene.reference) if len(groups) == 1 else groups
    # "The difference between A and B" does not say which is taken from which.
    ordered = quantity != "difference" or bool(compared) or " - " in whole
    signed = quantity in _SIGNED and ordered and not way and not _UNSIGNED.search(request)
    event = re.search(
        r"(?:probability|odds) (?:that (?:an? |the )?\w+|of) ([^?.,]*?)(?:[?.,]| is [\d.])", whole
    )
    precision = plain(prompt.precision)
    own = whole.partition("?")[0] if _POINTS_BACK.search(request) else request
    own = _CONDITION.sub("", own) + " median" * ("also the median" in whole)
    return Asked(
        notation,
        unit,
        bool(ask),
        quantity,
        frozenset(names | {"change"} if way else names),
        frozenset(quantities(unnamed) + quantities(unnamed.replace(" ratio", ""))),
        scene.stems | stems(unit.stated),
        stems(
            (whole if " it " in sentence else sentence)
            + " max min maximum minimum" * ("turn" in request)
        ),
        stems(f"{own} {unit.stated.partition(' per ')[0]}") | subject,
        subject,
        predictors - stems(request) - subject if subject else frozenset(),
        scene,
        stems(event[1]) - LINKS if event else frozenset(),
        groups,
        (scene.groups - set(re.findall(r"\b[a-z]+", ask))).union(everyone) - set(groups),
        compared,
        frozenset() if compared else _subtracted(whole),
        numbers_in(whole) | (frozenset() if numbers_in(sentence) else scene.numbers),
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


def _subtracted(ask: str) -> frozenset[str]:
    minus = re.search(r"(\w+ \w+) - (?:the |that )?(\w+(?: \w+)?)", ask)
    return stems(minus[2]) - stems(minus[1]) - LINKS if minus else frozenset()


def _compared(request: str, groups: tuple[str, ...]) -> tuple[str, ...]:
    if len(groups) != 2 or not set(groups) <= set(words(request)):
        return ()
    if _COMPARED.search(request, request.find(groups[0]), request.rfind(groups[1])):
        return groups
    return groups[::-1] if _TOWARDS.search(request) else ()
