"""The changes that an instructor can ask for. Each is checked, and becomes an adjustment."""

from typing import NamedTuple, TypeAlias

from statdrill.algebra.numbers import ZERO, Q, exact
from statdrill.errors import UserError, listed, located, quoted, suggest
from statdrill.intake.submission import Submission
from statdrill.kinds import kind_of
from statdrill.problem import Part, labelled, read_tolerance
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt, scene_of
from statdrill.record.adjustments import (
    Accept,
    Adjustment,
    Assign,
    ChooseOption,
    CorrectAnswer,
    Discard,
    Drop,
    NewTolerance,
    Ruling,
    SettleAnswers,
)
from statdrill.record.amendments import option_index
from statdrill.record.store import Store
from statdrill.render.phrases import points, score
from statdrill.results.marked_papers import (
    MarkedPaper,
    MarkedPart,
    class_work,
    mark_class,
    marked_paper,
    parts_of,
)
from statdrill.roster.identity import comparable_id


class ReadAs(NamedTuple):
    """Mark the student's answer as if they had typed `text`."""

    student: str
    label: str
    text: str


class MarkByHand(NamedTuple):
    student: str
    label: str
    points: str


class MarkRest(NamedTuple):
    """Full marks, or none, for every answer that is pending."""

    right: bool


class AcceptHeld(NamedTuple):
    submissions: list[int]


class SetTolerance(NamedTuple):
    label: str
    written: str


Change: TypeAlias = (
    ReadAs | MarkByHand | MarkRest | AcceptHeld | SetTolerance
    | Assign | Discard | CorrectAnswer | ChooseOption | Drop
)  # fmt: skip
"""What `Assignment.apply` takes. The last five are stored as they are, once checked."""


def checked(store: Store, change: Change) -> Adjustment:
    """The adjustment to store for a change. Raises `UserError` if it cannot be made."""
    match change:
        case ReadAs():
            return _read_as(store, *change)
        case MarkByHand():
            return _mark_by_hand(store, *change)
        case MarkRest(right):
            return _mark_rest(store, right)
        case AcceptHeld(numbers):
            return Accept([_assign(store, Assign(number, "")) for number in numbers])
        case SetTolerance(label, written):
            return _new_tolerance(store, label, written)
        case Assign():
            return _assign(store, change)
        case Discard(numbers):
            return Discard([_submission(store, number).number for number in numbers])
        case ChooseOption():
            return _choose(store, change)
        case CorrectAnswer(label) | Drop(label):
            if part_of(store, label).dropped and isinstance(change, Drop):
                raise UserError(f"{label} is already dropped. Undo that to bring it back.")
            return change


def part_of(store: Store, label: str) -> Part:
    parts = parts_of(store)
    if label not in parts:
        raise UserError(f"there is no part '{label}'. Choose from: {', '.join(parts)}.")
    return parts[label][1]


def _read_as(store: Store, student: str, label: str, text: str) -> SettleAnswers:
    each = _answer(store, student, label)
    if not each.submission:
        raise UserError(
            f"'{student}' gave no answer to {label}. Type one into answer-sheet.csv, or use `mark`."
        )
    problems = marked_paper(store, student).paper.problems
    problem = next(problem for at, problem, _ in labelled(problems) if at == label)
    found = read(text, Prompt.of(each.part, scene_of(problem)))
    if found.status != "read":
        raise UserError(f"{quoted(text)} cannot be read as an answer to {label}. {found.message}")
    return SettleAnswers([_ruling(student, each, read_as=text)])


def _mark_by_hand(store: Store, student: str, label: str, written: str) -> SettleAnswers:
    each = _answer(store, student, label)
    worth, given = each.part.points, exact(written)
    if given == exact(score(worth)):  # full marks, as they are printed
        given = worth
    if not ZERO <= given <= worth:
        raise UserError(f"{label} is worth {points(worth)}. Give a mark from 0 to {score(worth)}.")
    return SettleAnswers([_ruling(student, each, points=given)])


def _mark_rest(store: Store, right: bool) -> SettleAnswers:
    def rulings(papers: list[MarkedPaper]) -> list[Ruling]:
        return [
            _ruling(marked.work.student.id, each, points=each.part.points if right else ZERO)
            for marked in papers
            for each in marked.parts.values()
            if each.pending
        ]

    found = [each for batch in mark_class(store, class_work(store), rulings) for each in batch]
    if not found:
        raise UserError("no answer is pending. Held work is accepted, assigned or discarded.")
    return SettleAnswers(found)


def _assign(store: Store, wanted: Assign) -> Assign:
    """Check an assignment of a submission. A missing student or version is taken from it."""
    number, papers = wanted.submission, store.file_stems()
    row = _submission(store, number)
    student = wanted.student.strip() or (row.owners[0] if len(row.owners) == 1 else "")
    if not store.plan.versions:
        if wanted.version:
            raise UserError("this assignment has no versions. Leave out --version.")
        if student not in papers:
            fix = suggest(student, papers)
            raise UserError(f"say which student on the roster submission {number} is from. {fix}")
        return Assign(number, student)
    version = (wanted.version or row.version).upper()
    if not student:
        raise UserError(f"submission {number} names no student. Give their id after the number.")
    if version not in papers:
        raise UserError(f"say with --version which paper was sat. {suggest(version, papers)}")
    return Assign(number, comparable_id(student), version)


def _new_tolerance(store: Store, label: str, written: str) -> NewTolerance:
    if (kind := kind_of(part_of(store, label))).exact:
        raise UserError(
            f"{label} is a {kind.name}, which is exact. "
            f"Use `{kind.corrected_by}`, `mark` or `drop`."
        )
    with located("the tolerance"):
        return NewTolerance(label, written, read_tolerance(written))


def earned_by_mistakes(store: Store, label: str) -> list[str]:
    """A notice if a known mistake now lies within what the part accepts."""

    def mistakes(paper: str, amended: bool) -> int:
        return len(_part_on_paper(store, paper, label, amended).mistakes)

    earning = [
        paper for paper in store.file_stems() if mistakes(paper, True) < mistakes(paper, False)
    ]
    text = f"A known mistake now earns the mark for {label} on the papers of {listed(earning)}."
    return [text] if earning else []


def _choose(store: Store, wanted: ChooseOption) -> ChooseOption:
    """Make another option the right one. Options are shuffled, so a letter is for one paper."""
    label, name, papers = wanted.label, wanted.option, store.file_stems()
    if (action := kind_of(part_of(store, label)).corrected_by) != "option":
        raise UserError(f"{label} is not a choice. Correct it with `{action}`.")
    paper = wanted.paper.upper() if store.plan.versions else wanted.paper
    if paper and paper not in papers:
        raise UserError(f"there is no paper '{paper}'. {suggest(paper, papers)}")
    if not paper and len(name) == 1:
        raise UserError(
            f"the options of {label} are in a different order on each paper. Say whose letter this"
            f" is with --paper, or name the option as `parts {label}` lists it."
        )
    lacking = [
        each
        for each in ([paper] if paper else papers)
        if option_index(_part_on_paper(store, each, label, amended=False), name) is None
    ]
    if lacking:
        raise UserError(
            f"{quoted(name)} is not exactly one option of {label} on the papers of"
            f" {listed(lacking)}. See `parts {label}`; or correct each with --paper, or drop it."
        )
    return ChooseOption(label, name, paper)


def _part_on_paper(store: Store, id: str, label: str, amended: bool) -> Part:
    packed = store.packed(id) if amended else store.packed(id)._replace(amendments={})
    paper = packed.unpacked(store.plan, store.terms.settings)
    return next(part for at, _, part in labelled(paper.problems) if at == label)


def _answer(store: Store, student: str, label: str) -> MarkedPart:
    part_of(store, label)
    return marked_paper(store, student).parts[label]


def _ruling(
    student: str, answer: MarkedPart, read_as: str | None = None, points: Q | None = None
) -> Ruling:
    row = answer.submission
    damaged_in = row.number if row and answer.label in row.damaged else 0
    return Ruling(student, answer.label, answer.mark.typed, damaged_in, read_as, points)


def _submission(store: Store, number: int) -> Submission:
    if row := store.submission(number):
        return row
    raise UserError(f"there is no submission {number}. `list` and `history` give their numbers.")
