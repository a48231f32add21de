"""Finding the answer among its working, reasons and remarks."""

import re
from operator import attrgetter

from statdrill.algebra.expression import Undefined
from statdrill.algebra.numbers import ONE
from statdrill.kinds.base import Unreadable
from statdrill.reading.asked import Asked, asked_by
from statdrill.reading.clauses import Clause, clauses_of
from statdrill.reading.direction import check_direction, is_plain
from statdrill.reading.echoes import without_echoes
from statdrill.reading.grammar import ONE_ANSWER
from statdrill.reading.groups import named_groups
from statdrill.reading.labels import AnotherQuantity
from statdrill.reading.line import in_x
from statdrill.reading.prompt import Prompt
from statdrill.reading.quantity import ONLY_ARITHMETIC, Disagreement, Quantity, agree, quantity
from statdrill.reading.sides import NUMBER
from statdrill.reading.vocabulary import YIELDS, doubts, quantities, without, words

_SETTING = re.compile(r"(?:at|when|after|if|for an?)\b\D*[\d.]+\D*")
"""What repeats the question has gone by now, so this is some other setting."""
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
    refusals: dict[int, Exception] = {}
    for index, clause in enumerate(clauses):
        if len(clauses) == 1 or NUMBER.search(clause.text):
            try:
                values[index] = quantity(clause.text, asked, alone=not values)
            except (Disagreement, Undefined):
                raise
            except Unreadable as refusal:
                refusals[index] = refusal
    if not values:
        raise next(iter(refusals.values()), Unreadable(asked.notation.advice))

    main = _conclusion(clauses, values, asked)
    for index, clause in enumerate(clauses):
        if index == main:
            continue
        if doubts(clause.text) or (index not in values and _unsettles(clause, asked)):
            raise Unreadable(ONE_ANSWER)
        if index < main and index in refusals:
            if not _leads_to(clause, clauses[main], values[main], asked):
                raise refusals[index]
        elif index in refusals:
            _check_number(clause, refusals[index], clauses[main], values[main], asked)
        if index not in values and not (index < main and index in refusals):
            _check_way(clause, values[main], asked)
    offered = [
        (clauses[index], value)
        for index, value in values.items()
        if agree(value, values[main]) or not _is_beside(clauses[index], index < main, asked)
    ]
    return _agreed(offered)


def _conclusion(clauses: list[Clause], values: dict[int, Quantity], asked: Asked) -> int:
    """Which clause gives the answer: the first with a value, unless that is only a step."""
    main = min(values)
    for index, value in values.items():
        restated = asked.quantity == "ratio" and "%" in clauses[index].text
        steps = index > main and not restated and not _is_given(clauses[index], asked)
        if steps and _leads_to(clauses[main], clauses[index], value, asked):
            main = index
    return main


def _leads_to(step: Clause, result: Clause, value: Quantity, asked: Asked) -> bool:
    """Whether an earlier clause is working, as in `odds = 1.5, so p = 0.6`."""
    if result.role not in ("", "so") or not (words(step.text) or "=" in step.text or step.role):
        return False
    if _names(result.text, asked):
        return not _names(step.text, asked) or (
            len(NUMBER.findall(step.text)) > 1 and _feeds(step, result)
        )
    worked = result.role == "so" or _feeds(step, result) or re.search(YIELDS, result.text)
    return bool(worked) and is_plain(value.said, asked) and not _names(step.text, asked)


def _feeds(step: Clause, result: Clause) -> bool:
    """Whether a calculation starts from the number that an earlier clause ends with."""
    return NUMBER.findall(step.text)[-1] in NUMBER.findall(result.text.rpartition("=")[0])


def _names(text: str, asked: Asked) -> bool:
    """Whether words say that they give the answer, its quantity, or its one group."""
    named = set(quantities(without(text, asked.groups)))
    if re.search(r"\b(?:answer|ans|total|altogether)\b", text):
        return True
    if named - {"mean"}:
        return named <= asked.names | asked.mentioned and bool((named - {"mean"}) & asked.names)
    return (len(asked.groups) == 1 and bool(named_groups(text, asked))) or asked.quantity in named


def _is_given(clause: Clause, asked: Asked) -> bool:
    """Whether a remark's numbers all come from the problem, and it does not offer them."""
    given = set(NUMBER.findall(clause.text)) <= asked.numbers | {"0", "1"}
    return given and len(words(clause.text)) > 2 and not _names(clause.text, asked)


def _is_beside(clause: Clause, earlier: bool, asked: Asked) -> bool:
    """Whether a clause's own value is plainly no second answer."""
    if earlier or _is_given(clause, asked):
        return not earlier or bool(words(clause.text) or "=" in clause.text or clause.role)
    if asked.quantity == "ratio" and "%" in clause.text and clause.role == "so":
        return True
    return clause.role == "reason" and bool(words(clause.text)) and not _names(clause.text, asked)


def _unsettles(clause: Clause, asked: Asked) -> bool:
    """Whether a clause without a value offers a choice, or another setting or unit."""
    if NUMBER.search(clause.text):
        return clause.role == "or" or bool(_SETTING.fullmatch(clause.text))
    return clause.role == "or" or asked.unit.is_misstated(clause.text)


def _check_number(
    remark: Clause, refusal: Exception, main: Clause, answer: Quantity, asked: Asked
) -> None:
    """Refuse a later number that may be a second answer, or the answer under another name."""
    if isinstance(refusal, AnotherQuantity):
        relabelled = NUMBER.findall(remark.text) == NUMBER.findall(main.text)[-1:]
        if not relabelled and (
            len(words(remark.text)) > 1
            or quantities(remark.text)
            or named_groups(remark.text, asked)
        ):
            return
    elif remark.role == "reason" and words(remark.text):
        return
    elif (explained := asked.notation.is_explained_by(remark.text, answer.value)) is not None:
        if explained or remark.role == "so" or len(words(remark.text)) > 3:
            return
    elif len(words(remark.text)) > 1 or re.search(r"[<>≤≥]|% [a-z]", remark.text):
        return
    raise refusal


def _check_way(remark: Clause, answer: Quantity, asked: Asked) -> None:
    # A reason may say that some other quantity is negative.
    named = set(quantities(without(remark.text, asked.groups)))
    if not asked.notation.in_x and named <= asked.mentioned | {"change"}:
        check_direction(answer.value[0], remark.text, asked)


def _agreed(given: list[tuple[Clause, Quantity]]) -> Quantity:
    """The most exact decimal among clauses that all say the same thing."""
    (first, value), *others = given
    for clause, other in others:
        # "0.45 or 45%" is one answer in two forms, but "2, 2.2" is two answers.
        linked = clause.role in ("so", "reason") or words(clause.text)
        worked = clause.role in ("aside", "or") and not (value.step and other.step)
        same_form = _FORM.findall(clause.text) == _FORM.findall(first.text)
        if same_form and not worked and (clause.role == "or" or not (linked or words(first.text))):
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
