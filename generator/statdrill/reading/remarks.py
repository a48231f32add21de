"""Finding the answer among its working, reasons and remarks."""

import re
from operator import attrgetter

from statdrill.algebra.numbers import ONE
from statdrill.kinds.base import Unreadable
from statdrill.reading.asked import Asked, asked_by
from statdrill.reading.clauses import Clause, clauses_of
from statdrill.reading.direction import UnclearDirection, check_direction, is_plain
from statdrill.reading.echoes import without_echoes
from statdrill.reading.grammar import ONE_ANSWER
from statdrill.reading.groups import has_direction, named_groups
from statdrill.reading.labels import AnotherQuantity
from statdrill.reading.line import in_x
from statdrill.reading.prompt import Prompt
from statdrill.reading.quantity import ONLY_ARITHMETIC, Disagreement, Quantity, agree, quantity
from statdrill.reading.sides import NUMBER
from statdrill.reading.vocabulary import YIELDS, doubts, quantities, without, words

_SETTING = re.compile(r"(?:at|when|after|if|for an?)\b\D*[\d.]+\D*")
"""What repeats the question has gone by now, so this is some other setting."""
_OFFERS = re.compile(r"(?:\bis|'s|\bg[eo]t|\bbe) (?:about )?-?\.?\d")
_ROUNDS = re.compile("about|rough|approx|round")
_FORM = re.compile(r"[%$/:]|dollar")


def answer_in(text: str, prompt: Prompt) -> Quantity:
    """The value that plain text gives as its answer. No other clause may offer a second one."""
    asked = asked_by(prompt)
    if ONLY_ARITHMETIC.fullmatch(text):
        return quantity(text, asked)
    if asked.notation.in_x:
        text = in_x(text, prompt.variable, asked)
    clauses = clauses_of(without_echoes(text, asked), asked)
    values: dict[int, Quantity] = {}
    refusals: dict[int, Unreadable] = {}
    for index, clause in enumerate(clauses):
        if len(clauses) == 1 or NUMBER.search(clause.text):
            try:
                values[index] = quantity(clause.text, asked, alone=not values)
            except Disagreement:
                raise
            except Unreadable as refusal:
                refusals[index] = refusal
    if not values:
        raise next(iter(refusals.values()), Unreadable(asked.notation.advice))

    start = _conclusion(clauses, values, asked)
    main, answer = clauses[start], values[start]
    offered = []
    for index, clause in enumerate(clauses):
        if doubts(clause.text) or (index not in values and _unsettles(clause, asked)):
            raise Unreadable(ONE_ANSWER)
        if index in values:
            if agree(values[index], answer) or not _is_beside(clause, index < start, asked):
                offered.append((clause, values[index]))
        elif index in refusals and index < start:
            moved = asked.signed and has_direction(main.text, asked) and not main.role
            if not _leads_to(clause, main, answer, asked, worked=moved):
                raise refusals[index]
        elif index in refusals and not _explains(clause, refusals[index], main, answer, asked):
            raise refusals[index]
        elif not asked.notation.in_x and _named(clause, asked) <= asked.mentioned | {"change"}:
            check_direction(answer.value[0], clause.text, asked)
    return _agreed(offered)


def _conclusion(clauses: list[Clause], values: dict[int, Quantity], asked: Asked) -> int:
    """Which clause gives the answer: the first with a value, unless that is only a step."""
    start = min(values)
    for index, value in values.items():
        step, result = clauses[start], clauses[index]
        if index > start and not _is_beside(result, False, asked):
            # What has the unit asked for is an answer, unless what follows says that it is one.
            complete = asked.unit.remove(step.text).named and not _names(result, asked)
            percent = asked.unit.percent and "%" in result.text and "%" not in step.text
            if not complete and _leads_to(step, result, value, asked, worked=percent):
                start = index
    return start


def _leads_to(
    step: Clause, result: Clause, value: Quantity, asked: Asked, *, worked: bool = False
) -> bool:
    """Whether an earlier clause is working, as in `odds = 1.5, so p = 0.6`."""
    if result.role not in ("", "so") or _is_bare(step):
        return False
    numbers = NUMBER.findall(step.text)
    feeds = numbers[-1] in NUMBER.findall(result.text.rpartition("=")[0])
    if _names(result, asked):
        return not _names(step, asked) or (feeds and len(numbers) > 1)
    follows = worked or feeds or result.role == "so" or re.search(YIELDS, result.text)
    return bool(follows) and (worked or is_plain(value.said, asked)) and not _names(step, asked)


def _is_bare(clause: Clause) -> bool:
    return not (words(clause.text) or "=" in clause.text or clause.role)


def _named(clause: Clause, asked: Asked) -> set[str]:
    return set(quantities(without(clause.text, asked.groups)))


def _names(clause: Clause, asked: Asked) -> bool:
    """Whether a clause says that it gives the answer, its quantity, or its one group."""
    named = _named(clause, asked)
    if re.search(r"\b(?:answer|ans|total|altogether)\b", clause.text):
        return True
    if asked.quantity == "place" and clause.text.startswith("x ="):
        return True
    if particular := named - {"mean"}:
        return particular <= asked.names | asked.mentioned and bool(particular & asked.names)
    own_group = len(asked.groups) == 1 and named_groups(clause.text, asked)
    return bool(own_group) or asked.quantity in named


def _is_beside(clause: Clause, earlier: bool, asked: Asked) -> bool:
    """Whether a clause's own value is plainly no second answer."""
    if earlier:
        return not _is_bare(clause)
    if asked.quantity == "ratio" and "%" in clause.text and clause.role == "so":
        return True
    given = set(NUMBER.findall(clause.text)) <= asked.numbers | {"0", "1"}
    wordy = len(words(clause.text)) > (0 if clause.role == "reason" else 2)
    given = given and not _OFFERS.search(clause.text)
    return (given or clause.role == "reason") and wordy and not _names(clause, asked)


def _unsettles(clause: Clause, asked: Asked) -> bool:
    """Whether a clause without a value offers a choice, or another setting or unit."""
    if NUMBER.search(clause.text):
        return clause.role == "or" or bool(_SETTING.fullmatch(clause.text))
    return clause.role == "or" or asked.unit.is_misstated(clause.text)


def _explains(
    remark: Clause, refusal: Unreadable, main: Clause, answer: Quantity, asked: Asked
) -> bool:
    """Whether a later number is neither a second answer, nor the answer under another name."""
    text, length = remark.text, len(words(remark.text))
    numbers = NUMBER.findall(text)
    if isinstance(refusal, AnotherQuantity):
        labelled = length > 1 or quantities(text) or named_groups(text, asked)
        return bool(labelled) and numbers != NUMBER.findall(main.text)[-1:]
    if remark.role == "reason" and length:
        return True
    if isinstance(refusal, UnclearDirection):
        restated = asked.quantity == "ratio" and "%" in text
        return restated or set(numbers) <= {*NUMBER.findall(main.text), *asked.numbers, "0", "1"}
    if (explained := asked.notation.is_explained_by(text, answer.value)) is not None:
        return explained or remark.role == "so" or length > 3
    return length > 1 or bool(re.search(r"[<>≤≥]|% [a-z]|\d of \d", text))


def _agreed(given: list[tuple[Clause, Quantity]]) -> Quantity:
    """The most exact decimal among clauses that all say the same thing."""
    (first, value), *others = given
    for clause, other in others:
        # "0.45 or 45%" is one answer in two forms, but "2, 2.2" is two answers.
        both = f"{first.text} {clause.text}"
        one_value = other.value == value.value or not (value.step and other.step)
        linked = clause.role in ("so", "reason") or (
            words(both) and (one_value or _ROUNDS.search(both))
        )
        worked = clause.role in ("aside", "or") and not (value.step and other.step)
        same_form = _FORM.findall(clause.text) == _FORM.findall(first.text)
        if same_form and not worked and (clause.role == "or" or not linked):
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
        raise Disagreement
    return answer
