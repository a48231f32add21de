"""Whether the words round a value say that it is the thing asked for.

They come as one text with # for the value, such as `the slope for chain is # on average`.
"""

import re

from statdrill.kinds.base import Unreadable
from statdrill.reading.asked import Asked
from statdrill.reading.grammar import ONE_ANSWER
from statdrill.reading.units import is_unit
from statdrill.reading.vocabulary import (
    BOUND,
    DOUBTS,
    DOWN,
    HARMLESS,
    LINKS,
    MEASURES,
    NEGATION,
    PARTICULAR,
    QUANTITY,
    RESPONSES,
    UP,
    quantities,
    stem,
    without,
    words,
)

NO_WORDS = "Write one number, in the units asked for and without other words."
_ANOTHER = "The words name something other than what was asked for. Check, and give just the value."
_REVERSED = "This may compare the two the other way round. Give just the value."

_HARMLESS = frozenset(map(stem, HARMLESS))
_OUTCOMES = RESPONSES | {"stays", "remains", "recovers", "pays"}
_AFTER_NUMBER = ("significant", "left", "remaining", "once", "ways")
_LONE_LABEL = re.compile(r"^([a-z]{3,}) [=:] #|#.*(?:\(|\bfor )([a-z]{3,})\)?$")
_SYMBOL = re.compile(r"(?:[^\W\d]{1,2}|beta|eta|mu|s?s[xy]{2})\u0302?(?:_?\d+)?_?")
_FORMULA = re.compile(r"(?<![^=:])(?![^=:]*(?:\w \w|#))[^=:]*(?:[-+*/^]|exp)[^=:]*[\w)}] ?(?==)")
_HYPHENATED = re.compile(r"(?<=[a-z]{3})-(?=[a-z])|(?<=[a-z])-(?=[a-z]{3})")
_ARTICLE = re.compile(r"\ba (?=#|(?!(?:is|has|was|by|at|and|than|to|vs|when|slope|line)\b)[a-z])")
_ODDS_RATIO = re.compile(r"(?:^|(?<=the ))or\b")
_EXPECTED = {
    **dict.fromkeys(("lower", "upper"), re.compile(r"(?<=#) times(?: the \w+)?$")),
    "count": re.compile(r"^p\b|\b(?:incl\w*\.?|counting|with) (?:the |an )?intercept"),
    "coefficient": re.compile(
        r"\b(?:than|vs|from|to|with) (?:the )?(?:new )?(?:reference|baseline)"
    ),
    "place": re.compile(r"(?<=# ,) old$"),
    "linear predictor": re.compile(r"^sum\b|(?<=logit) ?\(p\)"),
    "slope": re.compile(
        r"(?<=# ,) of \w+$|(?<= degree) (?:warmer|hotter)|(?<=# ,) (?:warmer|hotter|older)$"
    ),
}
"""Words that would name something else in most answers, but not in these."""
_VERSUS = r"(?:-|/|\b(?:vs|versus|against|over|compared|relative|than)\b)"
_SUBJECT_END = re.compile(rf"{_VERSUS}|\b(?:above|below|from)\b")
_OPPOSED = re.compile(
    rf"(?=\b(\w+)?(?: group)? ?(?:{_VERSUS}|\b(?:and|from|between|above|below)\b)"
    r"(?: (?:to|with|the|that|those|for|in|of|it|is))* ?(\w+)?(?: to (\w+))?)"
)
_RIVALS = {
    "odds": re.compile(r"\bagainst\b"),
    "probability": re.compile(r"^q ?="),
    "count": re.compile(r"#[ ,]*(?:per|each)\b"),
    "intercept": re.compile(r"^(?:b|beta|β)_?[1-9] ?[=:]"),
    "place": re.compile(r"^[yŷ] ?="),
    "change": re.compile(r"\brelative (?!to)|^\w+1 ?- ?\w+2"),
    "estimate": re.compile(r"^(?:the )?(?:estimate|(?:b|beta|β)_?\d?) ?(?:=|:|is|#)"),
}
"""Words that are harmless in most answers, but not in these."""


class AnotherQuantity(Unreadable):
    """The value is labelled as a quantity that was not asked for."""


def check_words(said: str, sign: str, asked: Asked) -> None:
    """Refuse words that doubt the value, or that may make it the value of something else.

    `sign` is the one written before the value.
    """
    if expected := _EXPECTED.get(asked.quantity):
        said = expected.sub("", said)
    rival = _RIVALS.get("estimate" if asked.inferred else asked.quantity)
    if rival and rival.search(said):
        raise AnotherQuantity(_ANOTHER)
    if (
        set(words(_ODDS_RATIO.sub("", said))) & DOUBTS
        or NEGATION.search(said)
        or BOUND.search(said)
    ):
        raise Unreadable(ONE_ANSWER)
    _check_quantity(said, asked)
    if asked.unit.is_contradicted(without(QUANTITY.sub("", said), asked.groups), asked.stems):
        raise Unreadable("This names other units than those asked for.")
    _check_groups(said, asked)
    _check_known(said, sign, asked)


def named_groups(said: str, asked: Asked) -> list[str]:
    """The question's groups, in the order that the text names them."""
    return [word for word in _split(said, asked) if word in asked.groups]


def without_names(said: str, asked: Asked) -> str:
    """The text without the names of quantities and counted things, which hold no direction."""
    return without(QUANTITY.sub("", said), {*asked.counted, *asked.groups})


def _split(said: str, asked: Asked) -> list[str]:
    """The words, with a subscript such as that of `slope_b` as a word of its own."""
    found = words(_ARTICLE.sub("", said))
    return [
        part
        for word in found
        for part in ([word] if re.search(r"_\d", word) or word in asked.groups else word.split("_"))
        if part
    ]


def _check_quantity(said: str, asked: Asked) -> None:
    # A formula such as odds/(1+odds) is a way to the answer, and not its name.
    text = _FORMULA.sub("", _HYPHENATED.sub(" ", said))
    # A predictor may be called a price gap.
    text = without(text, {*asked.groups, *(asked.subject if asked.quantity == "place" else ())})
    text = re.sub(r"(?<=[a-z])_(?=[a-z])", " ", text)
    named = set(quantities(text))
    if not asked.worded:
        if named & asked.notation.never_called and asked.notation.quantity not in named:
            raise AnotherQuantity(_ANOTHER)
        return
    moves = without_names(text, asked)
    if asked.signed and (UP.search(moves) or DOWN.search(moves) or " - " in text):
        named.add(asked.quantity)
    if asked.quantity == "place" and re.search(r"\b(?:at|when|after)\b[^#]*#", text):
        named.add("place")
    if named and not (named & asked.names and named <= asked.names | asked.mentioned | {"mean"}):
        raise AnotherQuantity(_ANOTHER)
    # In a question about b_1, b_2 is another coefficient.
    ours = {word[-1] for word in asked.focus if re.fullmatch(r"b_\d", word)}
    if ours and not set(re.findall(r"\b(?:b|beta|β) ?_?(\d)", text)) <= ours:
        raise AnotherQuantity(_ANOTHER)


def _check_groups(said: str, asked: Asked) -> None:
    found, ours = _split(said, asked), named_groups(said, asked)
    letters = {name for name in asked.groups if len(name) == 1}
    rivals = set("abcd" if letters & set("abcd") else "pq" if letters else "") - letters
    stems = set(map(stem, found))
    if set(found) & (rivals | asked.other_groups) or (
        stems & asked.held and not re.search(r"\b(?:at|when|holding|with|given)\b", said)
    ):
        raise Unreadable(_ANOTHER)
    if asked.groups and not ours and (lone := _LONE_LABEL.search(said)):
        _check_lone(lone[1] or lone[2], asked)
    if asked.subtracted & _stems(_SUBJECT_END.split(said)[0]) and (
        " - " in said or UP.search(said) or DOWN.search(said)
    ):
        raise Unreadable(_REVERSED)
    if ours and not asked.compared and set(ours) != set(asked.groups):
        raise Unreadable(_ANOTHER)
    moves = without_names(said, asked)
    if not asked.compared or (asked.signed and (UP.search(moves) or DOWN.search(moves))):
        return
    first, second = asked.compared
    if re.search(rf"\b{second}\b.* to (?:\w+ )?{first}\b", said) and not re.search(
        rf"{_VERSUS}|ratio of|times", said
    ):
        return
    if asked.quantity == "difference" and len(ours) == 1 and "difference" not in quantities(said):
        raise AnotherQuantity(_ANOTHER)
    alone = ours == [second] and not re.search(rf"(?:{_VERSUS}|#|from).*\b{second}\b", said)
    if alone or (ours[:1] == [second] and first in ours) or re.search(rf"from {first}\b", said):
        raise Unreadable(_REVERSED)


def _check_lone(word: str, asked: Asked) -> None:
    """One word by itself may be another group, though it is everyday: Design, Line or Delta."""
    everyday = word in HARMLESS - LINKS - MEASURES and not quantities(word)
    if (everyday and stem(word) not in asked.stems) or (word == "delta" and len(asked.groups) == 1):
        raise Unreadable(_ANOTHER)


def _check_known(said: str, sign: str, asked: Asked) -> None:
    """A word that neither the question nor everyday usage has may be another group's name."""
    rest = DOWN.sub("by", UP.sub("by", QUANTITY.sub("of", said.replace("_hat", ""))))
    after = re.search(r"# ?([^\W\d]\w*)", rest)
    if after and after[1] not in LINKS and after[1] not in (*asked.groups, *_AFTER_NUMBER):
        raise Unreadable(NO_WORDS)
    # Once every group is named, a new word is another only if it is set against one of them.
    ours = set(named_groups(said, asked))
    all_named = ours == set(asked.groups) if asked.groups else asked.subject & _stems(said)
    opposed = {word for pair in _OPPOSED.findall(_HYPHENATED.sub(" ", said)) for word in pair}
    # In "B trails A by 7" the new word holds the sign.
    moves = without_names(said, asked)
    unsigned = asked.signed and sign not in "+-" and not (UP.search(moves) or DOWN.search(moves))
    before, _, beyond = rest.partition("#")
    label = before[: max(before.rfind("="), before.rfind(":"), before.rfind(" is "), 0)]
    for text in (label, before[len(label) :], beyond):
        trusted = all_named and (text is label or not unsigned) if asked.worded else text is label
        for word in _split(text, asked):
            if word in asked.groups or stem(word) in asked.focus:
                continue
            # "P(stays)" may be the other outcome, and a cost is no place on the x axis.
            if asked.quantity in ("probability", "odds", "place") and word in _OUTCOMES:
                raise Unreadable(_ANOTHER)
            free = trusted and not (asked.worded and word in opposed)
            if word in PARTICULAR:
                known = word in ("reference", "baseline") and bool(ours) and word not in opposed
            elif len(word) > 6 and word[-2] == "_":  # another numbered group
                known = False
            else:
                symbol = text is not beyond and _SYMBOL.fullmatch(word)
                known = bool(free or symbol or _is_known(word, asked))
            if not known:
                raise Unreadable(_ANOTHER if asked.worded else NO_WORDS)


def _is_known(word: str, asked: Asked) -> bool:
    return stem(word) in _HARMLESS or stem(word) in asked.stems or is_unit(word)


def _stems(text: str) -> set[str]:
    return set(map(stem, words(text)))
