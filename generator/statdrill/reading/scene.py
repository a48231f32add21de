"""What a whole problem speaks of: the things that an answer could name by mistake."""

import re
from functools import lru_cache
from typing import NamedTuple

from statdrill.reading.spelling import plain
from statdrill.reading.vocabulary import LINKS, quantities, stems

_GROUP = re.compile(r"(?<=[\w,:] )(?!R's)[A-Z](?:[a-z]+(?: \d\b(?!\.\d))?|\d?\b)")
_NOT_PROSE = re.compile(r"```.*?```|\\\(.*?\\\)|\\\[.*?\\\]|`[^`]*`|[*_]", re.DOTALL)
_CELL_OR_SUBSCRIPT = re.compile(r"(?:(?<=\| )|(?<=\\text\{))[A-Z][a-z]+(?= +\||\})")
_NO_GROUPS = {"estimate", "value", "poisson", "total"}
_NO_PREDICTORS = stems("indicator interaction centred term")
_REFERENCE = re.compile(r"reference level (?:of [a-z ]+ )?is (\w+)|with (\w+) as the reference")
_PREDICTOR = re.compile(
    r"\b(?:slope of [^?.]*? on|(?:slope|term|coefficient) (?:for|of)) (?:change in )?"
    r"(.*?)(?: (?:for|in|by|is|contribute)\b|[?.;,]|$)"
    r"|\bwhen ([^?.]*?) is [^?]* its term"
)
_RESPONSE = re.compile(
    r"\b(?:predicted|mean|table gives the(?! mean))"
    r" ((?:[a-z]+ ){0,2}[a-z]+)(?: \(in ([^()]+)\)|, in )"
)
_PERIOD = re.compile(r"\b(?:(hour|dai|week|month|year)ly|annual) (\w+)")


class Scene(NamedTuple):
    groups: frozenset[str]
    reference: str
    """The reference level that was named last, which after a refit is the new one."""
    predictors: frozenset[str]
    """Stems of those whose slope, coefficient or term is spoken of."""
    variables: frozenset[str]
    """Stems of the last word in the name of each thing that is measured."""
    classes: tuple[str, ...]
    """A classifier's positive and negative classes."""
    stems: frozenset[str]
    numbers: frozenset[str]
    response: frozenset[str]
    """Stems of what the model predicts."""
    response_unit: str
    period: str | None
    """An hourly output in parcels is in parcels per hour."""


@lru_cache(maxsize=256)
def scene_in(printed: str) -> Scene:
    prose = " ".join(printed.split())
    text = plain(prose.replace("$", ""))
    cells = {name.lower() for name in _CELL_OR_SUBSCRIPT.findall(prose)}
    # A column's heading is also written in lower case, and a group never is.
    cells = {name for name in cells if not (re.search(rf"\b{name}\b", prose) or quantities(name))}
    groups = {name for name in cells.union(groups_in(prose)) - _NO_GROUPS if len(name) > 1}
    references = ["".join(found) for found in _REFERENCE.findall(text)]
    predictors = predictors_in(text)
    response = _RESPONSE.search(text)
    periods = [
        (period or "year").replace("dai", "day")
        for period, noun in _PERIOD.findall(text)
        if re.search(rf"(?:predicted|mean) (?!of )(?:\w+ )?{noun}", text)
    ]
    return Scene(
        frozenset(groups),
        references[-1] if references else "",
        predictors - stems(" ".join(groups)),
        stems(" ".join(re.findall(r"(\w+) \(in ", text))),
        tuple(re.findall(r"\| predicted (\w+)[^|]*(?=\|)", text)),
        stems(text),
        numbers_in(text),
        stems(response[1]) - LINKS if response else frozenset(),
        (response and response[2]) or "",
        periods[0] if periods else "year" if "salary" in text else None,
    )


def groups_in(text: str) -> tuple[str, ...]:
    """The words with a capital that do not open a sentence. `Model 2` becomes `model_2`."""
    found = (name.lower().replace(" ", "_") for name in _GROUP.findall(_NOT_PROSE.sub("", text)))
    return tuple(dict.fromkeys(name for name in found if name not in ("wh", "celsius")))


def predictors_in(text: str) -> frozenset[str]:
    """Stems of the predictors whose slope, coefficient or term plain text speaks of."""
    return stems(" ".join(map("".join, _PREDICTOR.findall(text)))) - LINKS - _NO_PREDICTORS


def numbers_in(text: str) -> frozenset[str]:
    """As they are written, and a share such as 0.3 as a percent too."""
    numbers = re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text)
    return frozenset(numbers + [f"{100 * float(each):g}" for each in numbers if each[:2] == "0."])
