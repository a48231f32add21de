"""Whether the words round a value give a reason to doubt that it is the thing asked for.

They come as one text with # for the value, such as `the slope for chain is # on average`. A word
that is not known is no reason.
"""

import re

from statdrill.kinds.base import Unreadable
from statdrill.reading.asked import Asked
from statdrill.reading.grammar import ONE_ANSWER
from statdrill.reading.groups import has_direction, is_reversed, names_another_group
from statdrill.reading.units import is_unit
from statdrill.reading.vocabulary import (
    BOUND,
    DOWN,
    LINKS,
    NEGATION,
    QUANTITY,
    SMALL_TALK,
    STATISTICAL,
    UNITLESS,
    UP,
    YIELDS,
    doubts,
    quantities,
    stem,
    stems,
    without,
    words,
)

_ANOTHER = "The words name something other than what was asked for. Check, and give just the value."


_HYPHENATED = re.compile(r"(?<=[a-z]{3})-(?=[a-z])|(?<=[a-z])-(?=[a-z]{3})|(?<=[a-z])_(?=[a-z])")
_METHOD = re.compile(
    r"(?<![^=:])(?:"
    r"(?![^=:]*(?:\w \w|#))[^=:]*(?:[-+*/^]|exp\b)[^=:]*[\w)}] ?(?==)"  # odds/(1+odds) =
    r"|[^=:#]*(?:[+*] | / |\b(?:plus|times|over|sum|product|total of)\b|^multiply )[^=:#]*"
    rf"(?=[=:]| {YIELDS}| is #)"
    rf"| ?(?!cross|meet|turn)\w{{3,}}ing\b[^=:#]*(?= {YIELDS}| i g[eo]t|, ))"
    r"|^(?:same|unchanged|like|as)\b[^#]*,"
)
"""Words that say how the value was reached, and so are not its name."""
_FUNCTION_OF = re.compile(r"\b(?:exp|e ?\^|ln|log|sqrt) ?[({]? ?([^=(){}]+?)[)}]? =")
_EVENT = re.compile(
    r"#(.*)|\bp\((.*?)\)"
    r"|(?:(\w+) )?(?:chance|probability|odds|risk)(?: (?:of|that|the|they|it)\b([^#=:]*))?"
)
_CONTRASTS = [
    (stems(asks), stems(rivals))
    for asks, rivals in {
        "raw adjusted common": "raw adjusted",
        "adjusted": "before",
        "first second": "first second third",
        "second": "old",
        "additive combined full": "additive combined full saturated",
        "refit refitted centred": "original old before uncentred uncentered",
        "predict predicted fitted": "observed actual",
        "geometric arithmetic": "geometric arithmetic median",
        "residual": "numerator null",
        "columns": "estimable",
        "odds": "hazard",
        "amount": "raw adjusted",
        "both": "reference other",
    }.items()
]
"""If a question has one of the first words, each of the second that it lacks is something else."""
_ALTERED = re.compile(
    r"\b(?:half|twice|double|inverse|reciprocal|opposite|complement"
    r"|root|square|log|no|but)(?: of)? #"
    r"|#[ ,(]*(?:squared|max|min|if(?! i\b)|but|without|excluding|besides|apart"
    r"|late|before|ago|(?:and )?a half|at the start)\b"
    r"|\b(?:the other|another) (?:group|level|one|model)|than before|\bexcept\b|\bquestion #"
)
_LABELS = re.compile(r"([^#,]*)#|(?<=#)[ ,]*(?:\(|is |= )(?!for |in |per )([^#(),]*)")
"""The phrase before the value, and one that renames it afterwards."""
_AFTER_HEAD = re.compile(
    r"[=:(]|\b(?:of|for|in|on|at|to|by|with|from|when|after|outside|beyond|inside|within|per|that|who|if|is|are|was|has|have"
    r"|will|would|should|equals?|comes|goes|gives)\b"
)
_BEARER = re.compile(
    r"^ ?(?:an?|it|you|they) |\bneeds |"
    r"^ ?(?:\w+ ){0,2}(?!has|was)\w+[^isu ]s (?!.*(?:[=:]|\bis\b))\w"
)
"""In "patients gain 2" and "a new battery holds 78" the noun is only who has the value."""
_ITS_OWN = r"(?: (?:in|from|to) \w+)? (?:is|\w\wcreases|rises|falls|drops|goes \w+)(?: by)? #"
"""After a predictor's name, this gives its own value or change, and not its effect."""
_PLACED = re.compile(r"\b(?:at|when|after)\b[^#]*#")
_EXPECTED = {
    **dict.fromkeys(("lower", "upper"), re.compile(r"(?<=#) times(?: the \w+)?$")),
    "count": re.compile(
        r"^p\b|(?<=\()intercept|\b(?:(?:if \w+ )?incl\w*\.?|counting|with) (?:the |an )?intercept"
    ),
    "coefficient": re.compile(
        r"\b(?:than|vs|from|to|with) (?:the )?(?:new )?(?:reference|baseline)"
    ),
    "place": re.compile(r"(?<=# ,) old$"),
    "linear predictor": re.compile(r"(?<=logit) ?\(p\)"),
    "slope": re.compile(r"(?<= degree) (?:warmer|hotter)|(?<=# ,) (?:warmer|hotter|older)$"),
}
"""Words that would name something else in most answers, but not in these."""
_RIVALS = {
    "df": re.compile(r"^n =|#[ ,]*(?:per|each)\b|^(?:coef|param)\w* [=:]|\btotal d"),
    "rate": re.compile(r"^(?!.*\b(?:per|each|rate)\b).*\b(?:number of|in total)"),
    "difference": re.compile(r"^(?:the )?(?:sum|product) (?:[=:] |is )?#"),
    "odds": re.compile(r"\bagainst\b"),
    "probability": re.compile(r"^q ?="),
    "count": re.compile(r"#[ ,]*(?:per|each)\b|#[ ,]*(?:plus|and|\+) (?:the|an) intercept"),
    **dict.fromkeys(("intercept", "mean"), re.compile(r"^(?:b|beta|β)_?[1-9] ?[=:]")),
    "expected count": re.compile(r"#[ ,]*per\b"),
    "linear predictor": re.compile(r"^(?:the )?(?:mean|expected) (?!log)"),
    "place": re.compile(r"^[yŷ] ?="),
    "change": re.compile(r"\brelative (?!to)|^\w+1 ?- ?\w+2"),
    "ratio": re.compile(r"(?:^|\w\w )/ #|\bdivid\w+ (?:\w+ )?by #"),
    "estimate": re.compile(r"^(?:the )?(?:estimate|(?:b|beta|β)_?\d?) ?(?:=|:|is|#)"),
}
"""Words that are harmless in most answers, but not in these."""
_MISSED = re.compile(
    r"\b(?:miss(?:es|ed)?|wrongly|incorrectly|falsely|misclass\w+"
    r"|avoid\w*|no(?! show))\b"
)


class AnotherQuantity(Unreadable):
    """The value is labelled as something that was not asked for."""


def check_words(said: str, asked: Asked, *, in_unit: bool) -> None:
    """Refuse words that doubt the value, or that make it the value of something else."""
    if expected := _EXPECTED.get(asked.quantity):
        said = expected.sub("", said)
    if doubts(said) or NEGATION.search(said) or BOUND.search(said):
        raise Unreadable(ONE_ANSWER)
    asks = "df" if "freedom" in asked.unit.stated else asked.quantity
    rival = _RIVALS.get("estimate" if asked.inferred else asks)
    function = _FUNCTION_OF.search(said)
    if (rival and rival.search(said)) or (function and quantities(function[1]) == [asked.quantity]):
        raise AnotherQuantity(_ANOTHER)
    name = _METHOD.sub("", _HYPHENATED.sub(" ", said))
    if (
        _names_another_quantity(name, asked)
        or names_another_group(name if re.search(r"[+*]|plus|multiply", said) else said, asked)
        or _names_another_variable(name, asked)
        or _is_headed_by_another(name, asked, in_unit)
        or _names_another_outcome(name, asked)
    ):
        raise AnotherQuantity(_ANOTHER)
    rest = without(QUANTITY.sub("of", name), asked.groups)
    unit, after = asked.unit, rest[rest.find("#") :]
    if unit.is_contradicted(rest, asked.stems) or unit.is_contradicted(after, asked.focus):
        raise AnotherQuantity("This names other units than those asked for.")
    if _counts_something_else(rest, asked) or re.search(rf"# (?:{asked.notation.nouns})\b", name):
        raise Unreadable("Write one number, in the units asked for and without other words.")
    if is_reversed(said, asked):
        raise AnotherQuantity("This may compare the two the other way round. Give just the value.")


def _label(said: str) -> str:
    """The words that say what the value is: the phrase before it, and those just after it."""
    before, _, after = said.partition("#")
    phrases = [each for each in before.split(",") if set(words(each)) - SMALL_TALK] or [""]
    # In "we can fill the gap with 58" the gap is only mentioned.
    subject = "" if re.match(r" ?(?:i|we|you) (?:can|need|have to)\b", phrases[-1]) else phrases[-1]
    return (
        subject + "#" + re.split(r"\b(?:of(?! freedom)|after|from|past|than|to|with)\b", after)[0]
    )


def _names_another_quantity(name: str, asked: Asked) -> bool:
    # A predictor may be called a price gap.
    text = without(name, {*asked.groups, *(asked.subject if asked.quantity == "place" else ())})
    if _ALTERED.search(text) and not stems("besides") & stems(text) & asked.focus:
        return True
    unasked = stems(without(QUANTITY.sub("", text), SMALL_TALK)) - asked.focus
    label = _label(text)
    if "log" in unasked & stems(label) and asked.quantity != "linear predictor":
        return True
    if any(asks & asked.focus and rivals & unasked for asks, rivals in _CONTRASTS):
        return True
    named = set(quantities(label))
    if not asked.worded:
        return bool(named & _ruled_out(asked)) and asked.notation.quantity not in named
    if asked.mentioned & {"odds", "expected count"} and re.search(
        r"(?:risk|rate) ratio|relative risk|\bi?rr\b", label
    ):
        return True
    if asked.signed and (has_direction(text, asked) or re.search(r" - |\bby #", text)):
        named.add(asked.quantity)
    if asked.quantity == "place" and _PLACED.search(text):
        named.add("place")
    allowed = asked.names | asked.mentioned | {"mean", "expected count"}
    if named and not (named & asked.names and named <= allowed):
        return True
    if asked.quantity == "count" and asked.way:
        whole = re.search(r"\b(?:total|altogether|in all)\b|\bhas #", text)
        return bool(whole) and not (
            has_direction(text, asked) or re.search("extra|addition|new", text)
        )
    # In a question about b_1, b_2 is another coefficient.
    ours = {word[-1] for word in asked.focus if re.fullmatch(r"b_\d", word)}
    return bool(ours) and not set(re.findall(r"\b(?:b|beta|β) ?_?(\d)", text)) <= ours


def _ruled_out(asked: Asked) -> set[str]:
    """With no question, the quantities that the kind or the unit cannot be, or seldom is."""
    kind, unit = asked.notation, "" if asked.unit.percent else asked.unit.stated
    ruled_out = {"spread", "standard error", "critical value", *kind.never_called}
    if kind.whole or unit:
        ruled_out |= UNITLESS - asked.names - set(quantities(unit))
    if kind.quantity or unit:
        ruled_out |= {"intercept", "expected count"} if re.search("per |/", unit) else {"slope"}
    return ruled_out


def _is_headed_by_another(name: str, asked: Asked, in_unit: bool) -> bool:
    """Whether a label's main noun is a thing in the problem, or a statistic, that was not asked."""
    scene, whole, moves = asked.scene, asked.notation.whole, has_direction(name, asked)
    # A slope or a ratio is said of the response only with a word such as "rises" or "times".
    level = asked.quantity in ("mean", "") or (asked.unit.stated and not asked.signed)
    own = asked.own | asked.outcome | scene.response
    if asked.quantity in ("count", "place") or asked.inferred:
        own -= scene.response - asked.subject
    elif not (level or moves or asked.notation.in_x or re.search(r"\b(?:per|by|each)\b", name)):
        own -= frozenset() if set(quantities(name)) & asked.names - {"mean"} else scene.response
    for label in map("".join, _LABELS.findall(DOWN.sub("by", UP.sub("by", name)))):
        phrase = _AFTER_HEAD.split(label)[0]
        noun = ["", *words(without(phrase, {*LINKS, *asked.groups}))][-1]
        head = stem(noun)
        if head in asked.subject and asked.signed and re.search(noun + _ITS_OWN, name):
            return True
        misfit = asked.unit.excludes(noun) and not moves
        measured = misfit or head in scene.variables | STATISTICAL
        # With no question, the unit of a count is all that says what is counted.
        thing = head in asked.stems or (whole and asked.unit.stated and not asked.worded)
        vague = noun in SMALL_TALK or is_unit(noun) or re.fullmatch(asked.unit.alike, noun)
        judged = not noun[2:] or any(each[0].endswith(noun) for each in QUANTITY.finditer(phrase))
        bearer = _BEARER.search(label) or (in_unit and not whole)
        if head not in own and (measured or (thing and not (vague or judged or bearer))):
            return True
    counted = re.search(r"\bnumber of ([^#,]+)#", name)
    ours = stems(" ".join(asked.counted | asked.unit.spelt)) - LINKS
    if counted and (asked.worded or ours):
        return not (stems(counted[1]) & ours or re.search(asked.unit.alike, counted[1]))
    return False


def _names_another_variable(name: str, asked: Asked) -> bool:
    label = stems(re.sub(r"\b(?:at|when|holding|with|given|same)\b[^#]*|^[^#,]*, (?!#)", "", name))
    if label & asked.other_predictors and not label & asked.subject:
        return True
    # "wind speed = 0.9" gives the predictor's own value.
    return asked.quantity == "term" and " = " in name and asked.subject >= label > frozenset()


def _names_another_outcome(name: str, asked: Asked) -> bool:
    """An event in words that the problem does not have may be the opposite of its own."""
    if not asked.notation.quantity or asked.notation.whole:
        return False
    if _MISSED.search(name) and not stems(_MISSED.findall(name)[0]) & asked.focus:
        return True
    if (among := re.search(r"# of (?:(?:the|all|those|actual\w*) )*(\w+)", name)) and len(
        asked.scene.classes
    ) == 2:
        positive, negative = asked.scene.classes
        shares = {
            positive: "sensitivity",
            negative: "specificity",
            "flagged": "precision",
            "predicted": "precision",
        }
        return shares.get(among[1], asked.quantity) != asked.quantity
    if "both" in asked.focus and re.search(r"\b(?:only|alone)\b(?! #)", name):
        return True
    event = " ".join("".join(found) for found in _EVENT.findall(name))
    told = {word for word in stems(without(QUANTITY.sub("", event), SMALL_TALK)) if len(word) > 2}
    # "Failure" is a form of "fails".
    shared = {word for word in asked.outcome if any(each.startswith(word) for each in told)}
    if not asked.outcome or shared == asked.outcome:
        return False
    return bool(told - asked.focus) and not (shared and told <= asked.stems)


def _counts_something_else(rest: str, asked: Asked) -> bool:
    """Whether a word stands in the place of the unit, as in `72 rows` or `4 dozen`."""
    after = re.search(r"# ?([^\W\d]\w*)(?: (\w+s)\b)?", DOWN.sub("by", UP.sub("by", rest)))
    if not after or after[1] in SMALL_TALK:
        return False
    if after[2] and after[2] not in SMALL_TALK and after[2] not in asked.counted:
        return True
    return after[1].endswith("s") or is_unit(after[1]) or stem(after[1]) not in asked.stems
