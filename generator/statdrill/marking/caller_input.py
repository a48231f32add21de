"""What a Python caller may hand to the marker, turned into text and exact numbers."""

import numbers
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from statdrill.algebra.numbers import Q
from statdrill.errors import UserError, located, suggest
from statdrill.problem import Problem, letter

Numeric: TypeAlias = str | int | float | Decimal | Fraction
Answer: TypeAlias = Numeric | None


def answer_text(answer: object) -> str:
    """An answer as if it were typed. A number is the decimal that it prints as; None is blank."""
    if isinstance(answer, str):
        return answer
    if answer is None:
        return ""
    if isinstance(answer, numbers.Real | Decimal) and not isinstance(answer, bool):
        return str(answer)
    raise UserError(f"an answer must be text, a number or None, not {type(answer).__name__}.")


def answer_texts(problem: Problem, answers: object) -> list[str]:
    """One text for each part, from answers in order or a dict by the parts' names or letters."""
    if not isinstance(problem, Problem):
        raise UserError(f"the problem must be one that `draw` gave, not {type(problem).__name__}.")
    names = [part.name for part in problem.parts]
    if isinstance(answers, list):
        given = answers
    elif isinstance(answers, Mapping):
        given = _in_order(answers, names)
    elif isinstance(answers, Iterable) and not isinstance(answers, str | bytes | Set):
        given = list(answers)
    elif len(names) == 1:
        given = [answers]
    else:
        raise UserError(
            f"the answers must be a list, with one for each of the {len(names)} parts, "
            f"not {type(answers).__name__}."
        )
    if len(given) != len(names):
        raise UserError(
            f"give one answer for each part ({', '.join(names)}): that is {len(names)}, "
            f'not {len(given)}. Write "" for a blank.'
        )
    return [
        answer if isinstance(answer, str) else _part_text(name, answer)
        for name, answer in zip(names, given, strict=True)
    ]


def follow_through_credit(follow_through: Numeric) -> Q:
    """The credit for follow-through, as an exact number."""
    try:
        credit = follow_through if isinstance(follow_through, Q) else Q(str(follow_through))
    except (ValueError, ZeroDivisionError):
        credit = None
    if credit is None or not 0 <= credit <= 1:
        raise UserError(f"follow_through must be from 0 to 1, not {follow_through!r:.40}.")
    return credit


def _part_text(name: str, answer: object) -> str:
    with located(f"part {name}"):
        return answer_text(answer)


def _in_order(answers: Mapping[object, object], names: list[str]) -> list[object]:
    letters = [letter(index) for index in range(len(names))]
    for labels in (names, letters):
        if all(label in labels for label in answers):
            return [answers.get(label) for label in labels]
    unknown = str(next(label for label in answers if label not in names))
    raise UserError(f"there is no part '{unknown}'. {suggest(unknown, names)}")
