"""Simulated students: they answer as a class does, with its mistakes and its ways of typing."""

import random
from collections.abc import Iterator
from pathlib import Path

from statdrill.algebra.numbers import Q, rounded
from statdrill.algebra.syntax import parse
from statdrill.kinds import kind_of
from statdrill.marking.follow_through import follow
from statdrill.problem import Part, Problem, Value, labels
from statdrill.record.store import Store


def answer_rows(folder: Path, seed: int = 0) -> Iterator[list[str]]:
    """A header, then a row of answers for each student of the assignment in `folder`."""
    rng = random.Random(seed)
    with Store(folder) as store:
        for index, student in enumerate(store.students()):
            problems = store.paper(student.id).problems
            if index == 0:
                yield ["student", *labels(problems)]
            skill = 0.45 + 0.55 * rng.random() ** 0.6
            yield [student.id, *(text for each in problems for text in _answers(each, skill, rng))]


def _answers(problem: Problem, skill: float, rng: random.Random) -> Iterator[str]:
    own = dict(problem.values)
    for index, part in enumerate(problem.parts):
        if rng.random() < 0.02:
            yield ""
            continue
        value = _worked(part, own)
        if part.mistakes and rng.random() > skill ** (0.5 + index / 3):
            value = part.mistakes[int(len(part.mistakes) * rng.random() ** 2)].value
        value = tuple(rounded(number, part.places) for number in value)
        own |= zip(part.slots, value, strict=True)
        yield rng.choice(kind_of(part).spellings(part, value))


def _worked(part: Part, own: dict[str, Q]) -> Value:
    """The answer that follows from the student's own earlier ones."""
    if not part.routes or kind_of(part).exact:
        return part.key
    return follow(part, parse(part.routes[0]), own) or part.key
