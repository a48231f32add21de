"""Taking the stated unit off an answer. Any other unit stays, and makes the answer unreadable."""

import re
from functools import lru_cache
from typing import NamedTuple

from statdrill.algebra.numbers import ONE, Q
from statdrill.kinds.base import Unreadable
from statdrill.kinds.count import FREEDOM
from statdrill.kinds.notation import Notation
from statdrill.reading.spelling import plain
from statdrill.reading.vocabulary import LINKS, stem, words

_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_CURRENCIES = {r"(?:us ?)?\$|usd": "dollar", "€|eur": "euro", "£|gbp": "pound"}
# An underscore stands for a space, a hyphen or nothing.
_SYNONYMS = [
    names.split()
    for names in (
        "second sec s", "minute min", "hour hr h", "day d", "week wk w", "month mo mth",
        "year yr y annum", "decade", "point pt mark", "mile mi", "foot feet ft", "inch",
        "pound lb", "kilogram kilo kg", "gram g", "milligram mg", "tonne ton t", "hectare ha",
        "acre", "metre meter m", "centimetre centimeter cm", "millimetre millimeter mm",
        "kilometre kilometer km", "litre liter l", "millilitre milliliter ml",
        "decilitre deciliter dl", "knot kt kn", "newton n", "joule j", "watt w", "kilowatt kw",
        "wh watt_hour watt_hr w_h", "kwh kilowatt_hour kw_h kw_hr", "volt v", "kilopascal kpa",
        "mmhg mm_hg mm_of_mercury millimetres_of_mercury millimeters_of_mercury",
        "degree deg ° °_c degree_c degrees_c",
        "°c °_c c ° degree deg degree_c degrees_c deg_c celsius "
        "degree_celsius degrees_celsius", "fahrenheit °f",
        "thousand k grand 1000 1,000", "hundred 100", "dollar buck", "million m mn", "billion bn",
    )
]  # fmt: skip
_KNOWN = {name for names in _SYNONYMS for name in names if len(name) > 1}
_KNOWN |= {*_CURRENCIES.values(), "cent", "pence", "usd", "dozen"}
# These are nouns too, so they are no sign of a wrong unit.
_SYNONYMS += [
    ["coefficient", "coef", "coeff", "parameter", "param"],
    ["column", "col"],
    ["pair", "comparison", "way"],
    ["person", "people"],
    ["document", "doc"],
]
_MEASURES = {
    "time age duration": "second minute hour day week month year decade",
    "cost price salary income wage revenue": "dollar euro pound cent $ € £ usd eur gbp",
    "height distance altitude width depth": "mm cm m km mile foot inch",
    "weight mass biomass": "mg g kg tonne pound",
    "temperature": "degree °c fahrenheit",
}
"""Everyday quantities, and the units that they can be in."""
_COMPOUND = re.compile(r"\b(m?g|km)(?: per |/)(d?l|litre|h|hour)\b")
_AS_UNIT = re.compile(
    r"(?:#[ ,(]*|\b(?:in|per|a) |[(/])"
    r"(?=(?!second |% (?:change|point))([a-z]+|[$%])(?![\w']))"
)
_PHRASES = {
    FREEDOM: FREEDOM,
    "percentage points?": r"(?:percentage[- ]?)?(?:points?|pts?)|p\.?p"
    r"|(?<!\d)(?<!\d )%(?: ?(?:points?|pts?))?",
    "km per h(?:our)?": r"(?:km|kilomet(?:re|er)s?) ?(?:/|per|an) ?(?:hour|hr?)|kph|kmp?h",
}
_ADVERBS = {"hour": "hourly", "day": "daily", "week": "weekly", "month": "monthly"}
_ADVERBS["year"] = "yearly|annually"


class Amount(NamedTuple):
    text: str
    """Without the unit."""
    scale: Q
    """What to multiply it by, to be in the unit asked for."""
    money: bool
    """Whether it was written as a plain sum of money."""
    accounting: bool
    """Whether brackets round it would mean a negative, as they do with a currency's sign."""
    named: bool
    """Whether any unit was taken off."""


class Unit(NamedTuple):
    stated: str
    spelt: frozenset[str]
    """Every spelling of every word in it."""
    suffix: re.Pattern[str]
    rate: re.Pattern[str]
    """What may follow "per"."""
    sign: re.Pattern[str] | None
    """A currency's sign before an amount."""
    size: Q
    """100 for "hundreds of dollars"."""
    percent: bool
    takes_percent: bool
    """Whether a % sign can belong in the answer."""
    alike: str
    """A pattern for the other nouns that may stand in its place."""

    def remove(self, written: str) -> Amount:
        text, named, scaled = written, 0, 0
        for match in reversed([match for match in self.suffix.finditer(text) if match[0].strip()]):
            named += bool(match["name"])
            scaled += bool(match["scale"])
            text = text[: match.start()] + (match["between"] or "") + text[match.end() :]
        if self.sign:
            text, signs = self.sign.subn(r"\1", text)
            named = max(named, signs)
        if named > scaled > 0:
            raise Unreadable("Amounts on two scales are mixed. Give the final value.")
        if named and not scaled:
            money = self.sign is not None
            return Amount(text.strip(), 1 / self.size, money, money and written[-1] in ")$", True)
        return Amount(text.strip(), ONE, False, False, text != written)

    def is_misstated(self, text: str) -> bool:
        """Whether words such as `time (days)` or `cost in cents` give another unit or scale."""
        given = [match[1].removesuffix("s") for match in _AS_UNIT.finditer(text)]
        if "%" in given and not self.takes_percent:
            return True
        if self.size != 1 and not names_scale(text) and {"$", *_CURRENCIES.values()} & set(given):
            return True
        # Part of a rate, such as "per part" for "per thousand parts", is another rate.
        for per in re.finditer(r"(\bper|#[ ,]* a) (?=(\w+))", text):
            other = per[1] == "per" and "per" in self.spelt and per[2] not in ("unit", "person")
            if (other or per[2] in self.spelt) and not self.rate.match(text, per.end()):
                return True
        return any(word in _KNOWN and word not in self.spelt for word in given)

    def excludes(self, noun: str) -> bool:
        """Whether a noun names what is never in this unit, as `age` is never in dollars."""
        ours = {form for word in re.split("[-/ ]", self.stated) for form in _forms(word)}
        theirs = [units.split() for nouns, units in _MEASURES.items() if noun in nouns.split()]
        return bool(ours and theirs) and not self.percent and ours.isdisjoint(theirs[0])

    def is_contradicted(self, text: str, stems: frozenset[str]) -> bool:
        """As `is_misstated`, or the text has any unit that the question's `stems` lack."""
        foreign = (word for word in words(text) if not {word, word.removesuffix("s")} & self.spelt)
        return self.is_misstated(text) or any(
            is_unit(word) and stem(word) not in stems and word not in ("point", "points", "second")
            for word in foreign
        )


def is_unit(word: str) -> bool:
    return word not in LINKS and (word in _KNOWN or word.removesuffix("s") in _KNOWN)


def names_scale(text: str) -> bool:
    return any(word.removesuffix("s") in _SCALES for word in words(text))


@lru_cache(maxsize=1024)
def unit_of(
    stated: str | None, notation: Notation, period: str | None = None, added: bool = False
) -> Unit:
    """How `[hundreds of] dollars [per year]` may be written. Each of the three may be left out.

    `period` is the one in a response's name: an hourly output in parcels is in parcels per hour.
    `added` says that a count is of what one model adds to another, and so has no intercept.
    """
    text = plain(stated or "")
    # The "per" inside mg per litre cannot be left out.
    head, *rates = (
        half.replace("|", " per ").split()
        for half in re.split(r"\bper\b|/", _COMPOUND.sub(r"\1|\2", text))
    )
    size, scale = 1, "(?!)"
    if head and (first := head[0].removesuffix("s")) in _SCALES:
        size = _SCALES[first]
        scale = (
            rf"(?:(?!\d){_spellings([first])}|(?<=\()(?:in )?\$?(?:{size}|{size:,}|000)s)(?: of)?"
        )
        head = head[2:] if head[1:2] == ["of"] else head[1:]
    percent = head[:1] in (["%"], ["percentage"])
    # The % sign itself is arithmetic, and stays.
    name = "(?!)" if head == ["%"] else _spellings(["percentage", "points"] if percent else head)
    sign = next(
        (s for s, c in _CURRENCIES.items() if re.fullmatch(f"{s}|{c}s?", " ".join(head))), ""
    )
    if sign:
        name = f"{sign}|(?:us )?{_CURRENCIES[sign]}s?|{name}"
    elif not text:
        name = notation.usual_units or name
    rates = [[period], *rates] if period else rates
    per = "".join(
        rf"(?: ?(?:(?:per|/|an?|each) ?{_spellings(rate)}|{_ADVERBS.get(rate[0], '(?!)')}))?"
        for rate in rates
        if rate
    )
    # Coefficients, terms and columns may stand for one another, but for nothing else.
    alike = notation.nouns
    if text and (re.fullmatch(FREEDOM, text) or not re.fullmatch(alike, text)):
        alike = "(?!)"
    elif text.startswith(("coef", "param")) and not added:
        alike = f"(?!dumm|contrast|{FREEDOM})(?:{alike})"  # these leave out the intercept
    suffix = (
        r"(?<=[\d.)}x%])"
        rf"(?P<between> (?!percentage|times|over|each)[a-z]{{4,}}(?= (?:{scale}|{name})\b))??"
        r" ?(?<![a-z])(?P<open>\()?"
        rf"(?:in (?=[a-z]))?(?:(?P<scale>{scale}) ?)?(?P<name>{name})?"
        rf"(?:{per}| ?(?:{alike}))"
        r"(?(open)(?<!\()\))(?= ?(?:$|[-+)}(,])| [a-z])(?<! )"
    )
    prefix = re.compile(rf"(^|[-+*/({{] ?)(?:{sign}) ?") if sign else None
    takes_percent = notation.takes_percent(stated or "", percent)
    spelt = frozenset(
        form for word in words(f"{_COMPOUND.sub('', text)} {period or ''}") for form in _forms(word)
    )
    after_per = re.compile("|".join(_spellings(each) for each in [*rates, head[2:]]))
    return Unit(
        text, spelt, re.compile(suffix), after_per, prefix, Q(size), percent, takes_percent, alike
    )


def _forms(word: str) -> set[str]:
    """A word in the singular, in full and abbreviated."""
    forms = {word, word.removesuffix("s"), re.sub("ies$", "y", word)}
    forms.add(re.sub("(?<=[hsx])es$", "", word))
    # A letter such as m stands for the first unit that has it.
    return forms.union(next((names for names in _SYNONYMS if forms & set(names)), ())) - {""}


def _spellings(unit: list[str]) -> str:
    """A pattern for these words, singular or plural, in full or abbreviated."""
    phrase = " ".join(unit)
    for usual, pattern in _PHRASES.items():
        if re.fullmatch(usual, phrase):
            return f"(?:{pattern})"
    patterns = []
    for word in re.split("[ -]", phrase):
        spelt = sorted(
            re.escape(form).replace("_", "[- ]?") + ("(?:e?s)?" if len(form) > 1 else "")
            for form in _forms(word) | ({"/"} if word == "per" else set())
        )
        patterns.append(f"(?:{'|'.join(reversed(spelt))})")
    # A person-year is also "per person per year".
    return ("(?:[- /]| per )?" if "-" in phrase else " ?").join(patterns) if phrase else "(?!)"
