"""Taking out of an answer what only repeats the question, such as `when age is 6 years`.

Shorthand that the question explains, such as `obs` for observed, is put in the question's words.
"""

import re
from functools import lru_cache

from statdrill.reading.asked import Asked
from statdrill.reading.sides import NUMBER
from statdrill.reading.units import is_unit
from statdrill.reading.vocabulary import DOWN, LINKS, SMALL_TALK, UP, quantities, stem

_QUOTED = re.compile(r"(\*\*|[\"'`])(.+)\1\.?")
_NOISE = re.compile(
    r"^(?:'|(?:\(?\d?[a-df-h]\)|\[1\]|ans\.) )"  # a spreadsheet's apostrophe, or a part's label
    r"|,? \(?(?:(?:rounded|correct) )?(?:to )?(?:\d ?(?:d\.?p\.?|s\.?f\.?|decimals?(?: places?)?"
    r"|sig(?:nificant|\.)? fig(?:ure)?s?)|the nearest \w+(?: number)?)\)?(?=$|[,.;])"
    r"| on (?:the|a) (?:scale from )?0(?: to |-)1(?: scale)?"
    r"|(?<=\bthe) 2(?= (?:[a-z]+ )?[a-z]+s\b)(?=.*\d)|(?<=\bthis) 1\b(?![.,]\d)(?=.*\d)"
    r"|(?:(?<=first)|(?<=second)) 1(?= [a-z].*\d)|(?<=significant) at (?:the )?\d+%(?: level)?"
    r"|\bonly (?=[-$.]?\d)| for (?:all|every|any|both) (?:the )?[a-z]+$"
)
_AS_BEFORE = (
    r"(?:just |(?:the )?same )?(?:as|like|identical to) "
    r"(?:before|(?:in )?the (?:original|old)(?: [a-z]+)?)"
    r"|like the others?(?: [a-z]+)?|either way|no matter(?: [a-z]+){1,4}"
    r"|no change|unaffected|not (?:changed|affected)(?: by [a-z]+)?"
    r"|[a-z ]*(?:n't|nt| not) (?:change|affect|touch|alter|matter|move)[a-z ]*"
)
_UNCHANGED = re.compile(rf"^(?:{_AS_BEFORE})[:,] |[-, (]+(?:{_AS_BEFORE})\)?$| as before\b")
_LINK_SCALE = re.compile(r"(?<=\d) \(?(?:logits|on the (?:link|log|logit|log[- ]odds) scale)\)?$")
_SHARE = re.compile(r"\b([tf][pn]) ?/ ?\(([tf][pn]) ?\+ ?([tf][pn])\)")
_SHARES = {"tp fn": "sensitivity", "tn fp": "specificity", "tp fp": "precision"}
"""By the count on top, and the other one below it."""
_EXCLAIMED = re.compile(r"(?:(?<=[a-z%)])|(?<=\.\d)|(?<=\.\d\d)|(?<=\.\d{3}))!+$")
_TESTED = re.compile(
    r"(?<=\d)(?:,? (?:on|with) \d+(?:(?:,| and) ?\d+)? (?:df|degrees of freedom)| ?[<>] ?-?[\d.]+"
    r"|, p(?:[- ]?value)? ?= ?[\d.]+)"
)
_POINTS = re.compile(r"(?<=\d) ?(?:(?:percentage|%)[- ](?:points?|pts?)|pp)\b")
_ODDS_RATIO = re.compile(r"(^\D*?|(?=or ?=))\bor\b")
_CHOOSE = re.compile(r"^(\d+) ?(?:choose|c) ?(\d+)(?= ?=)")
_UNIT_IN_BRACKETS = re.compile(r"\(([a-z]+/[a-z]+)\)(?=/| per )")
_AS_IT_RISES = re.compile(
    r"\b(?:as|when) (?!it )(?:[a-z]+ ){1,4}(?:increases|rises|goes up)(?: by 1(?: [a-z]+)?|(?! by))"
    r"(?=,|$)"
)
_MEASURED = re.compile(
    r"(?<![-+*/^=(\w.])(?<![-+*/^=x] )(?<!times )"
    r"(\d+(?:\.\d+)?)%?[- ]?([a-z°]+)(?:[-/](?!old)[a-z]+)?\b"
    r"(?:[- ](?:old|older|faster|later|increase|rise)\b)?(?! ?[-+*/=]| (?:x|times) )"
)
_STEP = r"(?: (?:increase|rise|change))?"
_PER_ONE = re.compile(
    r"\b(?:(?:for |with )?(?:each|every)|per|for an?(?= (?:1\b|extra|additional))|for(?= 1\b)) "
    rf"(?:extra |additional )?(?:1[- ])?(?:more |extra |additional )?([a-z°]+){_STEP}\b"
)


def without_echoes(text: str, asked: Asked) -> str:
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2]
    text = re.sub(r"(?:#|\bno\.) of ", "number of ", text).removesuffix(" :)")
    text = _ODDS_RATIO.sub(r"\1odds ratio", text)
    text = re.sub(r"\b(?:before|without) adjust\w*", "raw", text)
    text = _NOISE.sub("", _EXCLAIMED.sub("", text.rstrip(".,; ")))
    if "since" in asked.focus:
        text = re.sub(r"(?<=time) since\b", " after", text)
    text = re.sub(r"(?<![.\d])(\d+) and a half", r"\1.5", text)
    text = _UNIT_IN_BRACKETS.sub(r"\1", text)
    text = _SHARE.sub(_share_name, text)
    if asked.quantity not in ("change", "difference"):
        text = _UNCHANGED.sub("", text)
    if not (asked.unit.stated or asked.notation.quantity) and "linear predictor" in asked.mentioned:
        text = _LINK_SCALE.sub("", text)
    if asked.unit.stated.startswith(("second", "minute", "hour", "day", "week", "month", "year")):
        text = re.sub(r"faster|quicker", "shorter", text).replace("slower", "longer")
        text = re.sub(r"ahead|behind|trails?|lags?", "better", text)  # less time is ahead
    if "slope" in asked.names:
        text = _AS_IT_RISES.sub("", text)
    if asked.notation.asides:
        text = re.sub(asked.notation.asides, "", text)
    if asked.statistic or (not asked.worded and {"t", "f", "chi-square"} & set(quantities(text))):
        text = _TESTED.sub("", text)
    for name in {group[:-2] for group in asked.groups if group[-2:-1] == "_"}:
        text = re.sub(rf"\b(?:{name} ?|{name[0]}_?)(\d)\b(?!\.\d)", rf"{name}_\1", text)
        text = re.sub(r"\b([ab]ic)_?(\d)\b(?!\.\d)", rf"\1 {name}_\2", text)
    if "model_2" in asked.groups:
        text = re.sub(r"(?:smaller|simpler|reduced) model", "model_1", text)
    text = re.sub(r"\b[a-z]{3,}\b", lambda word: _as_group(word[0], asked), text)
    if asked.focus & {"first", "second"}:
        text = re.sub(
            r"\b([a-z]{4,}) ([12])\b(?![.,]?\d)(?=.*\d)", lambda nth: _in_order(nth, asked), text
        )
    if asked.unit.sign and asked.unit.size == 1:
        text = re.sub(r"(?<=\d) ?(?:k|thousand|grand)\b", "e3", text)
    if asked.quantity == "lower":
        text = text.removesuffix(" (lower)")
    if asked.signed and "probability" in asked.mentioned and not asked.unit.stated:
        text = _POINTS.sub("%", text)
    text = _CHOOSE.sub(r"c(\1,\2)", _PER_ONE.sub(r"per \1", text)).replace("per °c", "per degree")
    if len(NUMBER.findall(text)) > 1 and NUMBER.search(rest := _condition(asked).sub(" ", text)):
        text = re.sub(r"\( *\)| +(?=[,)])", "", rest)
    if NUMBER.search(rest := _MEASURED.sub(lambda found: _unless_given(found, asked), text)):
        text = rest
    return " ".join(text.split()).removeprefix(", ").rstrip(",; ")


def _share_name(formula: re.Match[str]) -> str:
    """The name for a formula such as TP/(TP+FN). Any other is some measure of accuracy."""
    others = sorted({formula[2], formula[3]} - {formula[1]})
    return _SHARES.get(" ".join([formula[1], *others]), "accuracy")


def _in_order(numbered: re.Match[str], asked: Asked) -> str:
    """`first claim` for `claim 1`."""
    noun, number = numbered.groups()
    known = stem(noun) in asked.focus and noun not in SMALL_TALK and not quantities(noun)
    return f"{'first' if number == '1' else 'second'} {noun}" if known else numbered[0]


def _as_group(word: str, asked: Asked) -> str:
    """A group's own name for its plural or a clipped form: `sedans`, `veg`."""
    groups = {*asked.groups, *asked.other_groups}
    if word.removesuffix("s") in groups:
        return word.removesuffix("s")
    full = [name for name in groups if name.startswith(word) and "_" not in name]
    known = stem(word) in asked.stems or word in SMALL_TALK or is_unit(word) or quantities(word)
    return full[0] if len(full) == 1 and not known else word


def _unless_given(measured: re.Match[str], asked: Asked) -> str:
    """Without its number, if the problem gives it and it is not in the answer's unit."""
    number, noun = measured.groups()
    theirs = is_unit(noun) or (stem(noun) in asked.stems and len(noun) > 2)
    other = (
        noun in LINKS
        or noun in asked.groups
        or quantities(noun)
        or UP.match(noun)
        or DOWN.match(noun)
    )
    given = number in asked.numbers and theirs and not other
    if not given or asked.unit.remove(f"1 {noun}").named:
        return measured[0]
    return "" if is_unit(noun) or len(measured[0]) > len(number + noun) + 2 else noun


@lru_cache(maxsize=256)
def _condition(asked: Asked) -> re.Pattern[str]:
    """A phrase that sets a predictor or a level to one of the question's own numbers."""
    value, word, opener = r"[\d.]+", "[a-z]+", "at|when|for"
    if asked.worded:
        value = "|".join(map(re.escape, sorted(asked.numbers))) or "(?!)"
        stems = asked.focus - {stem(name) for name in (*asked.groups, *asked.other_groups)}
        word = "|".join(re.escape(each) + "[a-z]*" * (len(each) > 2) for each in sorted(stems))
        word = rf"(?:{word}|[xtz]|an?|the|is|of|by|goes|up|increases?|rises?|yrs?|wks?|h|hrs?|mo)"
        opener += (
            r"|after|given|with|per|(?<!\d )over|over(?= \S+ [a-z])|from(?=.* to )|starting from"
            r"|if|between|plug\w* in"
        )
    if asked.quantity == "place":
        opener += "|reach(?:es)?|hits?|equals?|is|of|p(?= ?=)"
    value = rf"-?\$?(?:{value})(?![.,]?\d)(?: ?%)?"
    setting = f"(?: {word}){{0,7}}" if asked.worded else "(?: [a-z]+(?= ?=))?"
    return re.compile(
        rf"\b(?:{opener}){setting}(?: ?= ?| ){value}(?:(?: ?[a-z]+)? (?:to|and) {value})?"
        rf"(?:[- ]?(?!(?:is|are|at|the|it|and|for|has|we|to|or)\b){word}\b)?"
        rf"(?: per {word}|(?: of| \((?:hundred|thousand)s of) {word}\)?(?<=[s)]))?"
        rf"(?:[- ]old)?{_STEP}"
        rf"(?! ?[-+*/^(] ?[\d.(](?<! -\d))"
        rf"|\b{value}(?<=%)(?= (?:confidence|ci|interval|limit|bound|lower [lbc]|upper))"
        rf"|^{value} ?{word}:(?= )"
        rf"|(?<=(?:low|upp)er ){value}(?<=%)(?= ?[=:])"
    )
