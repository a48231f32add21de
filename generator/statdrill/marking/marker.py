"""The one marker: correct, then follow-through, then named mistakes, then common slips."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.marking.carrying import Carried, Own, carried
from statdrill.marking.slips import SLIPS, slip
from statdrill.problem import Mistake, Part, Problem, Record, Value
from statdrill.reading.answer import read

Verdict: TypeAlias = Literal["correct", "follow-through", "incorrect", "unreadable", "blank"]


class Mark(Record, frozen=True):
    typed: str
    read_as: str
    verdict: Verdict
    mistake: str = ""
    """The name of one of the part's mistakes or of a slip."""
    message: str = ""
    """Short plain text for the learner. It holds neither the key nor the typed text."""
    credit: Q = ZERO
    points: Q = ZERO
    value: Value = ()
    carried: Carried | None = None
    """How the answer follows from the student's earlier ones, where that earned its mark."""
    matched: Mistake | None = None
    """The mistake or slip that `mistake` names. A part may have several mistakes of one name."""


def mark_problem(
    problem: Problem, answers: Sequence[str], *, follow_through: Q = ONE
) -> list[Mark]:
    """Mark one typed text for each part. `follow_through` is the credit that it earns."""
    marks = []
    own: dict[str, list[Own]] = {}
    for part, typed in zip(problem.parts, answers, strict=True):
        mark = mark_part(part, typed, problem.values, own, follow_through)
        marks.append(mark)
        if mark.value:
            # The student may go on from what they wrote or from the calculator's longer number.
            held = [mark.value, mark.carried.value] if mark.carried else [mark.value]
            right = mark.verdict == "correct"
            for index, slot in enumerate(part.slots):
                low, high = part.low[index], part.high[index]
                own[slot] = [
                    Own(v[index], right or low <= v[index] <= high, part.places) for v in held
                ]
    return marks


def mark_part(
    part: Part,
    typed: str,
    values: Mapping[str, Q],
    own: Mapping[str, list[Own]],
    follow_through: Q = ONE,
) -> Mark:
    """Mark one answer, given the problem's values and the student's earlier numbers."""
    reading = read(typed, part.kind, unit=part.unit, variable=part.variable, options=part.options)
    value, read_as = reading.value, reading.read_as
    if not value:
        verdict: Verdict = "incorrect" if reading.status == "read" else reading.status
        return Mark(typed, read_as, verdict, "", reading.message)
    if part.accepts(value):
        return Mark(typed, read_as, "correct", "", "Correct.", ONE, part.points, value)
    if own and (route := carried(part, value, values, own)):
        if route.right:
            return Mark(typed, read_as, "correct", "", "Correct.", ONE, part.points, value, route)
        message = "Worked correctly from your earlier answer, which was wrong."
        points = part.points * follow_through
        return Mark(
            typed, read_as, "follow-through", "", message, follow_through, points, value, route
        )
    if part.mistakes and (mistake := _mistake(part, value)):
        message = f"{mistake.title}."
    elif name := slip(part, value, reading.step):
        message = SLIPS[name].feedback
        mistake = Mistake(name, value, SLIPS[name].title, message)
    else:
        return Mark(typed, read_as, "incorrect", "", "Not correct.", value=value)
    return Mark(typed, read_as, "incorrect", mistake.name, message, value=value, matched=mistake)


def _mistake(part: Part, value: Value) -> Mistake | None:
    for mistake in part.mistakes:
        if all(abs(a - b) <= part.band(b) for a, b in zip(value, mistake.value, strict=True)):
            return mistake
    return None
