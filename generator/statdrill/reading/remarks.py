"""Finding the answer among its working, reasons and remarks."""

import re
from operator import attrgetter

from statdrill.algebra.expression import Undefined
from statdrill.algebra.numbers import HALF, ONE, Q
from statdrill.kinds.base import Unreadable
from statdrill.reading.asked import Asked, asked_by
from statdrill.reading.clauses import COMMENT, Clause, clauses_of
from statdrill.reading.direction import check_direction
from statdrill.reading.echoes import without_echoes
from statdrill.reading.grammar import ONE_ANSWER
from statdrill.reading.labels import AnotherQuantity, named_groups
from statdrill.reading.line import in_x
from statdrill.reading.numerals import number
from statdrill.reading.prompt import Prompt
from statdrill.reading.quantity import NOT_EQUAL, ONLY_ARITHMETIC, Quantity, agree, quantity
from statdrill.reading.sides import NUMBER
from statdrill.reading.vocabulary import doubts, quantities, without, words

_TEST_RESULT = re.compile(r"\b(?:p|p-?value|signific\w+|reject\w*|crit\w*|df|level|exceeds)\b|[<>]")
# Nought and one are what a limit or a ratio is compared with.
_COMPARISON = re.compile(r"(?:than|above|below|includes?|contains?|excludes?|[<>]) ?[01]\b(?!\.\d)")
_BACKGROUND = re.compile(
    r"(?:(?:up|down) from|compared (?:to|with)|(?:of )?which) \$?-?\.?\d"
    r"|\d+ (?:of (?:the \d|them|which)|(?:more|less|fewer) than the number of)"
)
_EQUATES = re.compile(r"[=:]| is | are ")
_FORM = re.compile(r"[%$/:]|dollar")


def answer_in(text: str, prompt: Prompt) -> Quantity:
    """The value that plain text gives as its answer. No other clause may offer a second one."""
    asked = asked_by(prompt)
    if ONLY_ARITHMETIC.fullmatch(text):
        return quantity(text, asked)
    if asked.notation.in_x:
        text = in_x(text, prompt.variable, asked)
    clauses = clauses_of(without_echoes(text, asked), asked)
    clauses[1:] = [clause for clause in clauses[1:] if not _is_background(clause.text)]
    values: dict[int, Quantity] = {}
    refusals: dict[int, Exception] = {}
    for index, clause in enumerate(clauses):
        if not index or NUMBER.search(clause.text):
            try:
                values[index] = quantity(clause.text, asked, alone=not values)
            except (Unreadable, Undefined) as refusal:
                refusals[index] = refusal
    if not values:
        raise refusals[0]

    conclusions = (i for i in values if clauses[i].role == "so" and _names(clauses[i], asked))
    start = next(conclusions, min(values))
    main = clauses[start]
    for index, clause in enumerate(clauses[:start]):
        if _is_working(clause, main, asked):
            values.pop(index, None)
        elif index not in values:
            raise refusals.get(index, Unreadable(ONE_ANSWER))
    answer = _agreed([(clauses[index], value) for index, value in values.items()])
    for index in range(start + 1, len(clauses)):
        if index not in values:
            _check_remark(clauses[index], refusals.get(index), main, answer, asked)
    return answer


def _is_background(remark: str) -> bool:
    """Whether a remark's number is plainly something else, as in `up from 0.48`."""
    return bool(_BACKGROUND.match(remark)) and not doubts(remark)


def _is_working(clause: Clause, main: Clause, asked: Asked) -> bool:
    """Whether an earlier clause is a step, as in `odds = 1.5, so p = 0.6`."""
    concludes = main.role == "so" or (not main.role and _names(main, asked))
    is_step = _EQUATES.search(clause.text) or (main.role == "so" and words(clause.text))
    return bool(concludes and is_step) and not (doubts(clause.text) or _names(clause, asked))


def _check_remark(
    remark: Clause, refusal: Exception | None, main: Clause, answer: Quantity, asked: Asked
) -> None:
    """Refuse a later clause that unsettles the answer. `refusal` is why its number was not read."""
    if doubts(remark.text) or remark.role == "or" or asked.unit.is_misstated(remark.text):
        raise Unreadable(ONE_ANSWER)
    if isinstance(refusal, AnotherQuantity) and (remark.role == "aside" or _names(main, asked)):
        return
    if refusal and not _explains(remark, answer, asked):
        raise refusal
    # A reason may say that some other quantity is negative.
    named = set(quantities(without(remark.text, asked.groups)))
    if not asked.notation.in_x and named <= asked.mentioned | {"change"}:
        check_direction(answer.value[0], remark.text, asked)


def _names(clause: Clause, asked: Asked) -> bool:
    """Whether a clause says that it gives the quantity, or the one group, that was asked about."""
    if set(quantities(clause.text)) & asked.names:
        return True
    return len(asked.groups) == 1 and bool(named_groups(clause.text, asked))


def _agreed(given: list[tuple[Clause, Quantity]]) -> Quantity:
    """The most exact decimal among clauses that all say the same thing."""
    (first, value), *others = given
    for clause, other in others:
        # "0.45 or 45%" is one answer in two forms, but "2, 2.2" is two answers.
        linked = clause.role in ("so", "reason") or words(clause.text)
        worked = clause.role == "aside" and not (value.step and other.step)
        same_form = _FORM.findall(clause.text) == _FORM.findall(first.text)
        if same_form and (clause.role == "or" or not (linked or worked)):
            raise Unreadable(ONE_ANSWER)
    # In "20% (0.2)" and "$800 (800)" the bare number is the same amount without its unit.
    bare = {each.value[0] / each.scale for _, each in given if each.scale != 1 and each.value}
    found = [
        each._replace(scale=ONE)
        for _, each in given
        if each.scale != 1 or not bare.intersection(each.value)
    ]
    answer = min((each for each in found if each.step), key=attrgetter("step"), default=found[0])
    if not all(agree(each, answer) or agree(answer, each) for each in found):
        raise Unreadable(NOT_EQUAL)
    return answer


def _explains(clause: Clause, answer: Quantity, asked: Asked) -> bool:
    """Whether a clause with numbers in it is about the answer, and is no second answer."""
    text = clause.text
    if not words(text) and not re.match(r"[<>]", text):
        return False
    if clause.role == "reason" or re.fullmatch(r"p(?:-?value)? ?[<>≤≥]=? ?[\d.]+", text):
        return asked.quantity not in ("probability", "p-value") or clause.role == "reason"
    if asked.statistic and _TEST_RESULT.search(text):
        return True
    if asked.quantity == "place" and re.search(r"\b(?:(?:in|out)side|within|beyond) the", text):
        return True
    if (explained := asked.notation.is_explained_by(text, answer.value)) is not None:
        return explained
    size = abs(answer.value[0])
    forms = [size, size * asked.unit.size]
    if asked.quantity == "ratio":
        forms.append(100 * abs(size - 1))
    elif asked.unit.percent:
        forms.append(1 + answer.value[0] / 100)
    elif not asked.unit.stated:
        forms.append(100 * size)
    text = _COMPARISON.sub("", text)
    comments = clause.role == "so" or asked.quantity == "ratio" or COMMENT.search(text)
    return bool(comments and words(text)) and all(
        _restates(match[0], forms) and text[: match.start()][-1:] not in ("-", "+")
        for match in NUMBER.finditer(text)
    )


def _restates(numeral: str, forms: list[Q]) -> bool:
    value, step = number(numeral, True)
    return any(abs(value - form) <= (step or ONE) * HALF for form in forms)
