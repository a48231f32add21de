"""An answer among other clauses: conditions from the question, working, reasons and remarks."""

import re
from operator import attrgetter
from typing import NamedTuple

from statdrill.algebra.expression import Undefined
from statdrill.algebra.numbers import HALF, ONE, Q
from statdrill.reading.asked import Asked
from statdrill.reading.direction import check_remark
from statdrill.reading.echoes import without_echoes
from statdrill.reading.grammar import ONE_ANSWER
from statdrill.reading.labels import AnotherQuantity, named_groups
from statdrill.reading.numerals import Unreadable, number
from statdrill.reading.quantity import NOT_EQUAL, ONLY_ARITHMETIC, Quantity, agree, quantity
from statdrill.reading.sentence import NUMBER
from statdrill.reading.vocabulary import DOUBTS, NEGATION, quantities, words

REASON = (
    r"(?:because|bc|since|as(?= (?:the|it|there|they|\d))|from(?= [-(\d])|using|due to"
    r"|(?:by )?(?:adding|subtracting|multiplying|dividing|plugging|substituting))\b"
)
_CONSEQUENCE = r"(?:so|therefore|thus|hence|giving|which|meaning|i\.?e\b\.?|where|that is)(?![a-z])"
_JOINT = re.compile(
    r"(?P<open>[(\[{])|(?P<close>[)\]}])|[,;] |;|,(?=[a-z])|(?<!approx)(?<!\bvs)(?<!\.[a-z])"
    r"(?<!\bca)(?<!incl)\. (?=[a-z])| --? (?=[a-z]{2,}\b(?!\()[^=]*$)"
    rf"| (?={REASON}|{_CONSEQUENCE}|and [a-z]|or [$\d])"
)
_OPENER = re.compile(
    rf"(?:and )?(?:(?P<reason>{REASON})|(?P<so>{_CONSEQUENCE})|(?P<or>or\b))?[ ,]*"
)
_RENAMES = re.compile(r"(?:(?:this|that|it) )?(?:is|'s) (?=the |for |in |per |an? \w+$)")
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|do|does|did|can|will|means|shows|\w+n't|reject\w*|fails?"
    r"|significant|outside|inside|beyond|extrapolat\w+|i|we|it|they|see|thanks?)\b"
)
_IN_WORDS = re.compile(r"[a-z] ?[+*] ?[a-z]")
_RETRACTION = re.compile(
    r"\?|\bi mean\b|\bno\b(?! \w)|(?:\bnot|n't|never) (?:\w+ )?"
    r"(?:right|correct|it|true|final|certain|know|think|what|(?:the|my) answer|-?\d+)\b"
)
_TEST_RESULT = re.compile(r"\b(?:p|p-?value|signific\w+|reject\w*|crit\w*|df|level|exceeds)\b|[<>]")
_EQUATES = re.compile(r"[=:]| is | are ")
_LABELLED = re.compile(r"[^\W\d][\w ]*[=:]")
_FORM = re.compile(r"[%$/:]|dollar")
_BARE_VALUE = re.compile(r"(?:.*[=:a-z] ?)?[-+]?\$?[\d.,/:]+[ a-z%/]*")


class _Part(NamedTuple):
    text: str
    role: str
    """`reason` after "because", `so` after "so" or "which", `aside` in brackets, `or`, or empty."""
    written: str
    """With the punctuation and the word that opened it."""


def answer_in(text: str, asked: Asked) -> Quantity:
    """The value that plain text gives as its answer. No other clause may offer a second one."""
    if ONLY_ARITHMETIC.fullmatch(text):
        return quantity(text, asked)
    parts = _parts(without_echoes(text, asked), asked)
    values: dict[_Part, Quantity] = {}
    refusals: dict[_Part, Exception] = {}
    for part in parts:
        if part is parts[0] or NUMBER.search(part.text):
            try:
                values[part] = quantity(part.text, asked, alone=not values)
            except (Unreadable, Undefined) as refusal:
                refusals[part] = refusal
    if not values:
        raise refusals[parts[0]]

    main = next((p for p in values if p.role == "so" and _names(p, asked)), next(iter(values)))
    start, plainly = parts.index(main), main.role == "so" or _names(main, asked)
    for part in parts[:start]:
        if part in values and (_names(part, asked) or not _LABELLED.match(part.text)):
            continue
        # What comes before a plain conclusion is working.
        if not plainly or main.role not in ("", "so") or not _EQUATES.search(part.text):
            raise refusals.get(part, Unreadable(ONE_ANSWER))
        if doubts(part.text) or (_names(part, asked) and main.role != "so"):
            raise Unreadable(ONE_ANSWER)
        values.pop(part, None)

    answer = _agreed(values)
    for part in parts[start + 1 :]:
        if part in values:
            continue
        if doubts(part.text) or part.role == "or" or asked.unit.is_misstated(part.text):
            raise Unreadable(ONE_ANSWER)
        if reason := refusals.get(part):
            if isinstance(reason, AnotherQuantity) and (plainly or part.role == "aside"):
                continue
            if not _explains(part, answer, asked):
                raise reason
        # A reason may say that some other quantity is negative.
        if asked.kind != "line" and set(quantities(part.text)) <= asked.mentioned | {"change"}:
            check_remark(answer.value[0], part.text, asked)
    return answer


def _names(part: _Part, asked: Asked) -> bool:
    """Whether a clause says that it gives the quantity, or the one group, that was asked about."""
    if set(quantities(part.text)) & asked.names:
        return True
    return len(asked.groups) == 1 and bool(named_groups(part.text, asked))


def _agreed(values: dict[_Part, Quantity]) -> Quantity:
    """The most exact decimal among clauses that all say the same thing."""
    first, *others = values
    for part in others:
        # "0.45 or 45%" is one answer in two forms, but "2, 2.2" is two answers.
        same_form = _FORM.findall(part.text) == _FORM.findall(first.text)
        if same_form and (part.role == "or" or not (part.role or words(part.text))):
            raise Unreadable(ONE_ANSWER)
    # In "20% (0.2)" and "$800 (800)" the bare number is the same amount without its unit.
    bare = {each.value[0] / each.scale for each in values.values() if each.scale != 1}
    found = [
        each._replace(scale=ONE)
        for each in values.values()
        if each.scale != 1 or not bare.intersection(each.value)
    ]
    answer = min((each for each in found if each.step), key=attrgetter("step"), default=found[0])
    if not all(agree(each, answer) or agree(answer, each) for each in found):
        raise Unreadable(NOT_EQUAL if others[-1].role in ("so", "reason") else ONE_ANSWER)
    return answer


def doubts(remark: str) -> bool:
    """Whether a remark takes the answer back, or leaves room for another."""
    return bool(set(words(remark)) & DOUBTS or _RETRACTION.search(remark))


def _parts(text: str, asked: Asked) -> list[_Part]:
    """The clauses. Words that only qualify a value stay in its clause."""
    parts: list[_Part] = []
    for written in _cut(text, asked):
        inner = written.strip(",;. ")
        inner = inner.removeprefix("-- ").removeprefix("- ") if parts else written
        aside = bool(parts) and inner.startswith("(") and inner.endswith(")")
        inner = inner[1:-1].strip() if aside else inner
        opener = _OPENER.match(inner)
        role = (opener and parts and opener.lastgroup) or ("aside" if aside else "")
        inner = inner[opener.end() if opener and parts else 0 :]
        if len(parts) == 1 and not NUMBER.search(parts[0].text):
            lead = parts.pop().written
            explained = role == "so" or lead.startswith(("since ", "because "))
            if explained and set(quantities(inner)) & asked.names and not doubts(lead):
                lead, written = "", inner
            parts.append(_Part(lead + written, "", lead + written))
        elif parts and not NUMBER.search(inner) and _qualifies(inner, role):
            last = parts.pop()
            added = f" ({_RENAMES.sub('', inner)})"
            parts.append(last._replace(text=last.text + added))
        else:
            parts.append(_Part(inner, role, written))
    return parts


def _qualifies(remark: str, role: str) -> bool:
    """Whether a remark says what the value is, as `(for B)` does, and is no comment on it."""
    if role != "reason" and (_RENAMES.match(remark) or remark.startswith(("for ", "in ", "per "))):
        return True
    long = len(words(remark)) > 4 and not quantities(remark) and not NEGATION.search(remark)
    return role in ("", "aside") and not (long or _VERB.search(remark) or _IN_WORDS.search(remark))


def _cut(text: str, asked: Asked) -> list[str]:
    """Cut at punctuation and joining words outside brackets, and round a bracketed remark."""
    cuts, depth, opened = [0], 0, 0
    for joint in _JOINT.finditer(text):
        if joint["open"]:
            depth, opened = depth + 1, opened if depth else joint.start()
        elif joint["close"]:
            depth -= 1
            before, inside = text[cuts[-1] : opened], text[opened : joint.end()]
            if not depth and _is_aside(before, inside, text[joint.end() :], asked):
                cuts += [opened, joint.end()]
        elif not depth and (joint.start() > cuts[-1] or not cuts[-1]):
            cuts.append(joint.start())
    pieces = [text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return [piece.rstrip() for piece in pieces if piece.strip(",;. ")] or [text]


def _is_aside(before: str, inside: str, after: str, asked: Asked) -> bool:
    """Whether brackets hold a remark, and not a factor or part of a label."""
    if not NUMBER.search(before) or inside[0] != "(" or not re.match(r"$|[,;.]| [a-z]{2}", after):
        return False
    if re.search(r"(?:[-+*/^=:]|\b(?:exp|ln|log|sqrt|is|e)) ?$", before) or after.startswith(" is"):
        return False
    if asked.unit.remove(f"1 {inside}").text == "1":
        return False
    if asked.kind == "line" and before.endswith(" ") and "x" in inside:
        return "x" in words(before)
    if re.search(r"[<>=]|\b(?!exp|log|sqrt|frac)[a-z]{2}", inside):
        return True
    # 0.6 (60%) says one thing twice, and 3 (4) is a hedge. Neither is a product.
    apart = before.endswith(" ") or inside.endswith("%)")
    return apart and asked.kind != "line" and bool(_BARE_VALUE.fullmatch(before))


def _explains(part: _Part, answer: Quantity, asked: Asked) -> bool:
    """Whether a clause with numbers in it is about the answer, and is no second answer."""
    text = part.text
    if not words(text) and not re.match(r"[<>]", text):
        return False
    if part.role == "reason" or re.fullmatch(r"p(?:-?value)? ?[<>≤≥]=? ?[\d.]+", text):
        return asked.quantity not in ("probability", "p-value") or part.role == "reason"
    if asked.statistic and _TEST_RESULT.search(text):
        return True
    if asked.quantity == "place" and re.search(r"\b(?:(?:in|out)side|within|beyond) the", text):
        return True
    if asked.kind == "line":
        return False
    if asked.kind == "count":
        terms = re.split(r"\+|,| and ", text)
        sizes = [re.findall(r"\b\d+\b", term) or ["1"] for term in terms]
        return all(len(each) == 1 for each in sizes) and (
            len(terms) > 1 and sum(int(each[0]) for each in sizes) == answer.value[0]
        )
    size = abs(answer.value[0])
    forms = [size, size * asked.unit.size]
    if asked.quantity == "ratio":
        forms.append(100 * abs(size - 1))
    elif asked.unit.percent:
        forms.append(1 + answer.value[0] / 100)
    elif not asked.unit.stated:
        forms.append(100 * size)
    # Nought and one are what a limit or a ratio is compared with.
    text = re.sub(
        r"(?:than|above|below|includes?|contains?|excludes?|[<>]) ?[01]\b(?!\.\d)", "", text
    )
    return (
        len(words(text)) > 0
        and all(
            _restates(match[0], forms) and text[: match.start()][-1:] not in ("-", "+")
            for match in NUMBER.finditer(text)
        )
        and (part.role == "so" or asked.quantity == "ratio" or bool(_VERB.search(text)))
    )


def _restates(numeral: str, forms: list[Q]) -> bool:
    value, step = number(numeral, True)
    return any(abs(value - form) <= (step or ONE) * HALF for form in forms)
