"""The one marker: correct, then follow-through, then named mistakes, then common slips."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from msgspec.structs import replace

from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.kinds import kind_of
from statdrill.marking.caller_input import Answer, Numeric, answer_texts, follow_through_credit
from statdrill.marking.follow_through import Carried, EarlierAnswer, carried
from statdrill.marking.slips import SLIPS, slip
from statdrill.problem import Mistake, Part, Problem, Record, Value
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt, scene_of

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
    known: frozenset[str] = frozenset()
    """The earlier parts that the student has right, whose keys feedback may show."""


def mark_problem(
    problem: Problem, answers: Iterable[Answer], *, follow_through: Numeric = ONE
) -> list[Mark]:
    """Mark one answer for each part, in order or by name. None is a blank.

    `follow_through` is the credit that it earns, from 0 to 1.
    """
    texts, credit = answer_texts(problem, answers), follow_through_credit(follow_through)
    marks: list[Mark] = []
    scene = scene_of(problem)
    for part, typed in zip(problem.parts, texts, strict=True):
        marks.append(mark_part(part, typed, problem, marks, credit, scene))
    return marks


def mark_part(
    part: Part,
    typed: str,
    problem: Problem | None = None,
    earlier: Sequence[Mark] = (),
    follow_through: Q = ONE,
    scene: str = "",
) -> Mark:
    """Mark one answer. `earlier` holds the marks of the parts of `problem` that come before it."""
    reading = read(typed, Prompt.of(part, scene))
    value, read_as = reading.value, reading.read_as
    if not value:
        verdict: Verdict = "incorrect" if reading.status == "read" else reading.status
        return Mark(typed, read_as, verdict, "", reading.message)
    if part.accepts(value):
        return Mark(typed, read_as, "correct", "", "Correct.", ONE, part.points, value)
    own = _earlier_answers(problem.parts, earlier) if problem else {}
    known = frozenset([name for name, held in own.items() if held[0].right])
    wrong = Mark(typed, read_as, "incorrect", "", "Not correct.", value=value, known=known)
    if problem and own and (route := carried(part, value, problem.values, own)):
        if route.right:
            message = "Correct." if route.route else "This agrees with your rounded answer."
            return Mark(typed, read_as, "correct", "", message, ONE, part.points, value, route)
        how = "Worked correctly from" if route.route else "This agrees with"
        return replace(
            wrong,
            verdict="follow-through",
            message=f"{how} your earlier answer, which was wrong.",
            credit=follow_through,
            points=part.points * follow_through,
            carried=route,
        )
    if mistake := _mistake(part, value):
        return replace(wrong, mistake=mistake.name, message=f"{mistake.title}.", matched=mistake)
    if name := slip(part, value, reading.step):
        mistake = Mistake(name, value, SLIPS[name].title, SLIPS[name].feedback)
        return replace(wrong, mistake=name, message=mistake.feedback, matched=mistake)
    return wrong


def _earlier_answers(
    parts: Sequence[Part], marks: Sequence[Mark]
) -> dict[str, list[EarlierAnswer]]:
    """The student's numbers from the parts marked so far, by the names that routes use."""
    own = {}
    for part, mark in zip(parts, marks, strict=False):
        kind = kind_of(part)
        # An option's position is no number to work from.
        if not (mark.value and kind.has_formula):
            continue
        # The student may go on from what they wrote or from the calculator's longer number.
        held = [mark.value, mark.carried.value] if mark.carried else [mark.value]
        right, explained = mark.verdict == "correct", bool(mark.carried or mark.matched)
        for index, slot in enumerate(kind.slots(part.name)):
            low, high = part.low[index], part.high[index]
            own[slot] = [
                EarlierAnswer(v[index], right or low <= v[index] <= high, part.places, explained)
                for v in held
            ]
    return own


def _mistake(part: Part, value: Value) -> Mistake | None:
    for mistake in part.mistakes:
        if all(abs(a - b) <= part.band(b) for a, b in zip(value, mistake.value, strict=True)):
            return mistake
    return None
