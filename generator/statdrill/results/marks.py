"""From raw answers and adjustments to a marked paper."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.assignment import adjustments, submissions
from statdrill.assignment.adjustments import Ruling
from statdrill.assignment.store import Assignment, Packed, Store
from statdrill.assignment.submissions import Stored
from statdrill.errors import UserError, suggest
from statdrill.marking.marker import Mark, mark_problem
from statdrill.paper import Paper
from statdrill.problem import Part, Problem, labelled, part_labels
from statdrill.roster.file_names import file_stems
from statdrill.student import Student

Status: TypeAlias = Literal["graded", "pending", "nothing handed in"]


class Script(NamedTuple):
    """All that one student handed in, and what was decided about it."""

    student: Student
    stem: str
    holder: str
    """Whose paper it is marked against: the student's own, or a version's."""
    version: str
    answers: dict[str, Stored]
    rulings: list[Ruling]
    held: int
    """How many answers are in held rows that may be this student's."""


class MarkedPart(NamedTuple):
    label: str
    part: Part
    mark: Mark
    pending: str
    """Why a person must look at it."""
    ruling: Ruling | None
    submission: Stored | None

    @property
    def points(self) -> Q:
        return ZERO if self.part.dropped else self.mark.points


class MarkedPaper(NamedTuple):
    paper: Paper
    script: Script
    parts: dict[str, MarkedPart]

    @property
    def score(self) -> Q:
        return sum((each.points for each in self.parts.values()), ZERO)

    @property
    def out_of(self) -> Q:
        return sum((p.part.points for p in self.parts.values() if not p.part.dropped), ZERO)

    @property
    def pending(self) -> int:
        return self.script.held + sum(bool(each.pending) for each in self.parts.values())

    @property
    def handed_in(self) -> bool:
        """A mark by hand stands for work handed in on paper."""
        return any(each.submission or each.ruling for each in self.parts.values())

    @property
    def status(self) -> Status:
        return "pending" if self.pending else "graded" if self.handed_in else "nothing handed in"


def parts_of(store: Store) -> dict[str, tuple[Problem, Part]]:
    """The first paper's parts. Labels, names, kinds and points are the same on every paper."""
    problems = store.paper(store.first_holder()).problems
    return {label: (problem, part) for label, problem, part in labelled(problems)}


def scripts(store: Store) -> list[Script]:
    """One for each student on the roster; with versions, for each who appears in the answers."""
    rows: dict[str, list[Stored]] = defaultdict(list)
    held: dict[str, list[Stored]] = defaultdict(list)
    for row in submissions.everything(store):
        if row.state == "counted":
            rows[row.student].append(row)
        for candidate in row.work.candidates if row.state == "held" else ():
            held[candidate].append(row)
    rulings, people, stems = adjustments.rulings(store), store.students(), store.stems()
    any_version = ""
    if store.assignment.versions:
        any_version = people[0].id
        ids = sorted({id for id in rows if submissions.counting(rows[id])} | held.keys())
        names = {id: row.work.name for id in ids for row in held[id] + rows[id] if row.work.name}
        people, stems = [Student(id, names.get(id, "")) for id in ids], file_stems(ids)
    return [
        _script(s, stems[s.id], any_version, rows[s.id], rulings.get(s.id, []), held[s.id])
        for s in people
    ]


def marked_paper(store: Store, student: str) -> MarkedPaper:
    """One student's paper, with the answers that count and every adjustment."""
    assignment = store.assignment
    if assignment.versions:
        known = {script.student.id: script for script in scripts(store)}
        if student not in known:
            raise UserError(f"there are no answers from '{student}'. {suggest(student, known)}")
        return mark(known[student], store.packed(known[student].holder), assignment)
    if not store.has_paper(student):
        raise UserError(f"'{student}' is not on the roster. {suggest(student, store.stems())}")
    packed = store.packed(student)
    held = [row for row in submissions.held(store) if student in row.work.candidates]
    rulings = adjustments.rulings(store).get(student, [])
    rows = submissions.history(store, student)
    return mark(_script(packed.student, packed.stem, "", rows, rulings, held), packed, assignment)


def mark(script: Script, packed: Packed, assignment: Assignment) -> MarkedPaper:
    paper = packed.paper(assignment)._replace(student=script.student, stem=script.stem)
    rulings = {each.label: each for each in script.rulings if stands(each, script)}
    # A reading still feeds later parts when a mark by hand is given on top of it.
    readings = {
        each.label: each.read_as
        for each in script.rulings
        if each.read_as is not None and stands(each, script)
    }
    share = Q(str(assignment.settings.follow_through))
    parts = {
        each.label: each
        for number, problem in enumerate(paper.problems, 1)
        for each in _mark_problem(number, problem, script, rulings, readings, share)
    }
    return MarkedPaper(paper, script, parts)


def stands(ruling: Ruling, script: Script) -> bool:
    """Whether the answer that was ruled on is still the one that counts."""
    row = script.answers.get(ruling.label)
    if row is None:
        return not ruling.typed
    return row.work.answers[ruling.label] == ruling.typed and ruling.submission in (0, row.number)


def _script(
    student: Student,
    stem: str,
    any_version: str,
    rows: Sequence[Stored],
    rulings: list[Ruling],
    held: Sequence[Stored],
) -> Script:
    answers = submissions.counting(rows)
    version = ""
    if any_version and answers:
        version = max(answers.values(), key=lambda row: row.number).version
    holder = version or any_version or student.id
    waiting = sum(len(row.work.answers) for row in held)
    return Script(student, stem, holder, version, answers, rulings, waiting)


def _mark_problem(
    number: int,
    problem: Problem,
    script: Script,
    rulings: dict[str, Ruling],
    readings: dict[str, str],
    follow_through: Q,
) -> Iterator[MarkedPart]:
    labels = part_labels(number, problem)
    rows = [script.answers.get(label) for label in labels]
    typed = [row.work.answers[k] if row else "" for k, row in zip(labels, rows, strict=True)]
    damage = [
        _damage(label, row, script) if row and label not in readings else ""
        for label, row in zip(labels, rows, strict=True)
    ]
    texts = [
        "" if why else readings.get(label, text)
        for label, text, why in zip(labels, typed, damage, strict=True)
    ]
    marks = mark_problem(problem, texts, follow_through=follow_through)
    for label, part, row, text, why, found in zip(
        labels, problem.parts, rows, typed, damage, marks, strict=True
    ):
        if row and label not in readings and found.verdict not in ("correct", "follow-through"):
            why = why or row.work.suspect.get(label, "")
        if why:
            found = Mark(text, "", "unreadable", "", why)
        elif found.typed != text:
            found = replace(found, typed=text)
        ruling = rulings.get(label)
        if ruling and ruling.points is not None:
            found = _by_hand(found, part, ruling.points)
        waits = found.verdict == "unreadable" and not part.dropped
        yield MarkedPart(label, part, found, found.message if waits else "", ruling, row)


def _damage(label: str, row: Stored, script: Script) -> str:
    if script.version and row.version != script.version:
        return f"This is for version {row.version}, but a later row says {script.version}."
    return row.work.damaged.get(label, "")


def _by_hand(found: Mark, part: Part, points: Q) -> Mark:
    if points >= part.points and (points or found.verdict == "correct"):
        return Mark(found.typed, found.read_as, "correct", "", "Correct.", ONE, points, found.value)
    credit = points / part.points if part.points else ZERO
    if found.verdict == "incorrect" or (points and found.verdict == "follow-through"):
        return replace(found, credit=credit, points=points)
    verdict: Literal["incorrect", "blank"] = "incorrect" if found.typed or points else "blank"
    return Mark(found.typed, found.read_as, verdict, "", "", credit, points)
