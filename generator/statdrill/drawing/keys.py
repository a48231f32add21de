"""For one set of numbers: each part's key, what is accepted, and where its mistakes fall."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from operator import le
from typing import NamedTuple

from statdrill.algebra.expression import Undefined, evaluate
from statdrill.algebra.numbers import (
    HALF,
    MAX_PLACES,
    ZERO,
    Q,
    decimal,
    fits,
    places_of,
    rounded,
    same,
    unit,
)
from statdrill.drawing.question import MistakeFormula, Question, Route
from statdrill.errors import UserError
from statdrill.problem import GUARD_PLACES, Tolerance, Value, band, covering

MOST_PLACES = MAX_PLACES - GUARD_PLACES


class Collision(NamedTuple):
    """A mistake that cannot be told from an earlier one, or from the key (`other` is "")."""

    part: str
    mistake: str
    formula: str
    other: str
    equal: bool


class Key(NamedTuple):
    value: Value
    low: Value
    high: Value
    places: int
    tolerance: Tolerance
    routes: list[Route]
    mistakes: list[tuple[MistakeFormula, Value]]
    """Those that can be told from the key and from each other."""


def keys(
    questions: Sequence[Question], values: Mapping[str, Q], collisions: set[Collision]
) -> list[Key | None]:
    """A key for each question but the choices. What collides is added to `collisions`."""
    written: dict[str, list[Q]] = {}
    return [
        _key(question, values, written, collisions) if question.kind.has_formula else None
        for question in questions
    ]


def _key(
    question: Question,
    values: Mapping[str, Q],
    written: dict[str, list[Q]],
    collisions: set[Collision],
) -> Key:
    """`written` holds, for parts that must be rounded, what an honest student may write."""
    value = tuple([values[slot] for slot in question.slots])
    routes = [route for route in question.routes if _agrees(question, route, value, values)]
    if fault := question.kind.fault_in_key(value):
        raise UserError(f"parts.{question.name}.answer: {fault}")
    if question.kind.exact:
        key = Key(value, value, value, 0, Tolerance(), routes, [])
    else:
        carried = list(_carried(routes, values, written)) if written else []
        rough = bool(written) and any(name in written for name in question.routes[0].earlier)
        rough = rough or any(places_of(evaluate(e, values)) is None for e in question.inexact)
        places, tolerance = _precision(question, value, rough)
        low, high = [], []
        for index, (slot, number) in enumerate(zip(question.slots, value, strict=True)):
            margin = tolerance.margin(number)
            ends = [number - margin, number + margin]
            if carried or not fits(number, places):
                reached = [each[index] for each in carried]
                answers = {rounded(each, places) for each in (number, *reached)}
                if answers != {number}:
                    written[slot] = sorted({number, *answers})
                ends += [*reached, *answers]
            start, end = covering(ends, places)
            low.append(start)
            high.append(end)
        key = Key(value, tuple(low), tuple(high), places, tolerance, routes, [])
    _place_mistakes(question, key, values, collisions)
    return key


def _agrees(question: Question, route: Route, value: Value, values: Mapping[str, Q]) -> bool:
    if route.place.endswith(".answer"):
        return True
    for piece, number in zip(route.pieces, value, strict=True):
        if not same(found := evaluate(piece, values), number):
            # A corrected answer is expected to part company with the routes to the old one.
            if question.family.recipe.answers:
                return False
            raise UserError(
                f"{route.place}: this gives {decimal(found)} where the answer gives "
                f"{decimal(number)}. The two must be equal; correct one of them."
            )
    return True


def _carried(
    routes: Sequence[Route], values: Mapping[str, Q], written: Mapping[str, list[Q]]
) -> Iterator[Value]:
    """What each route reaches from earlier answers that were rounded as their prompts asked."""
    for route in routes:
        if used := [name for name in route.earlier if name in written]:
            for answers in islice(product(*(written[name] for name in used)), 256):
                own = {**values, **dict(zip(used, answers, strict=True))}
                yield tuple([evaluate(piece, own) for piece in route.pieces])


def _precision(question: Question, value: Value, rough: bool) -> tuple[int, Tolerance]:
    """The places to ask for: enough that the rounded key is accepted, and that 0 is not."""
    places = question.places
    if question.pinned_places is not None:
        # A quotient that merely happens to end, such as 33/128, is not worth seven places.
        most = min(places + question.pinned_places, MOST_PLACES)
        needed = [places_of(number) or 0 for number in value]
        places = max([places, *(each for each in needed if each <= most)])
    while True:
        default = unit(places) if rough else unit(places) * HALF
        tolerance = question.tolerance or Tolerance(default)
        for number in value:
            tiny = number and abs(number) <= default and not same(number, ZERO)
            if tiny or not (
                fits(number, places)
                or abs(rounded(number, places) - number) <= tolerance.margin(number)
            ):
                break
        else:
            return places, tolerance
        if places >= MOST_PLACES:
            return places, question.tolerance or Tolerance(default)
        places += 1


def _place_mistakes(
    question: Question, key: Key, values: Mapping[str, Q], collisions: set[Collision]
) -> None:
    taken: list[tuple[str, Value, Sequence[Q], Sequence[Q]]] = [("", key.value, key.low, key.high)]
    for mistake in question.mistakes:
        try:
            value = tuple([evaluate(piece, values) for piece in mistake.pieces])
        except Undefined:
            continue
        low, high = [], []
        for number in value:
            width = band(question.kind, key.tolerance, key.places, number)
            low.append(number - width)
            high.append(number + width)
        for other, centre, start, end in taken:
            if all(map(le, low, end)) and all(map(le, start, high)):
                equal = all(map(same, value, centre))
                collisions.add(Collision(question.name, mistake.name, mistake.text, other, equal))
                break
        else:
            taken.append((mistake.name, value, low, high))
            key.mistakes.append((mistake, value))
