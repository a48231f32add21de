"""Check what an instructor asks for, and make the adjustment that does it."""

from collections.abc import Sequence

from statdrill.algebra.numbers import ZERO, exact
from statdrill.assignment import submissions
from statdrill.assignment.adjustments import (
    Adjustment,
    Assign,
    Choose,
    Correct,
    Discard,
    Drop,
    Retolerate,
    Ruling,
    Settle,
)
from statdrill.assignment.amendments import EVERYONE, option
from statdrill.assignment.store import Store
from statdrill.assignment.submissions import Stored
from statdrill.errors import UserError, listed, located, suggest
from statdrill.problem import Part, labelled, read_tolerance
from statdrill.reading.answer import read
from statdrill.render.phrases import points, score
from statdrill.results.marks import MarkedPaper, MarkedPart, marked_paper, parts_of, scripts
from statdrill.results.outcome import mark_class
from statdrill.roster.identity import same_id


def part_of(store: Store, label: str) -> Part:
    parts = parts_of(store)
    if label not in parts:
        raise UserError(f"there is no part '{label}'. Choose from: {', '.join(parts)}.")
    return parts[label][1]


def reading(store: Store, student: str, label: str, text: str) -> Settle:
    """Mark the student's answer as if they had typed `text`."""
    each = _answer(store, student, label)
    if not each.submission:
        raise UserError(
            f"'{student}' gave no answer to {label}. Type one into answer-sheet.csv, or use `mark`."
        )
    part = each.part
    found = read(text, part.kind, unit=part.unit, variable=part.variable, options=part.options)
    if found.status != "read":
        raise UserError(f"{listed([text])} cannot be read as an answer to {label}. {found.message}")
    return Settle([Ruling(*_ruled(student, each), read_as=text)])


def by_hand(store: Store, student: str, label: str, written: str) -> Settle:
    each = _answer(store, student, label)
    worth, given = each.part.points, exact(written)
    given = worth if given == exact(score(worth)) else given
    if not ZERO <= given <= worth:
        raise UserError(f"{label} is worth {points(worth)}. Give a mark from 0 to {score(worth)}.")
    return Settle([Ruling(*_ruled(student, each), points=given)])


def the_rest(store: Store, right: bool) -> Settle:
    """Full marks, or none, for every answer that is pending."""

    def rulings(papers: list[MarkedPaper]) -> list[Ruling]:
        return [
            Ruling(*_ruled(marked.script.student.id, each), points=each.part.points * right)
            for marked in papers
            for each in marked.parts.values()
            if each.pending
        ]

    found = [each for batch in mark_class(store, scripts(store), rulings) for each in batch]
    if not found:
        raise UserError("no answer is pending. A held row is settled with `assign` or `discard`.")
    return Settle(found)


def assign(store: Store, number: int, student: str | None, version: str | None) -> Assign:
    row, papers = _submission(store, number), store.stems()
    if not store.assignment.versions:
        if version:
            raise UserError("this assignment has no versions. Leave out --version.")
        if student not in papers:
            fix = suggest(student or "", papers)
            raise UserError(f"say which student on the roster submission {number} is from. {fix}")
        return Assign(number, student or "")
    student = same_id((student or row.student or next(iter(row.work.candidates), "")).strip())
    version = (version or row.version).upper()
    if not student:
        raise UserError(f"submission {number} names no student. Give their id after the number.")
    if version not in papers:
        raise UserError(f"say with --version which paper was sat. {suggest(version, papers)}")
    return Assign(number, student, version)


def discard(store: Store, numbers: Sequence[int]) -> Discard:
    return Discard([_submission(store, number).number for number in numbers])


def retolerate(store: Store, label: str, written: str) -> Retolerate:
    if (kind := part_of(store, label).kind) in ("count", "choice"):
        action = "option" if kind == "choice" else "answer"
        raise UserError(f"{label} is a {kind}, which is exact. Use `{action}`, `mark` or `drop`.")
    with located("the tolerance"):
        return Retolerate(label, written, read_tolerance(written))


def earned_by_mistakes(store: Store, label: str) -> list[str]:
    """A notice if a known mistake now lies within what the part accepts."""
    assignment, earning = store.assignment, []
    for holder in store.stems():
        packed = store.packed(holder)
        issued, now = (
            next(part for at, _, part in labelled(each.paper(assignment).problems) if at == label)
            for each in (packed._replace(amendments={}), packed)
        )
        earning += [holder] * (len(now.mistakes) < len(issued.mistakes))
    text = f"A known mistake now earns the mark for {label} on the papers of {listed(earning)}."
    return [text] if earning else []


def choose(store: Store, label: str, name: str, paper: str | None) -> Choose:
    """Make another option the right one. Options are shuffled, so a letter is for one paper."""
    if not part_of(store, label).options:
        raise UserError(f"{label} is not a choice. Correct it with `answer`.")
    papers = store.stems()
    paper = paper.upper() if paper and store.assignment.versions else paper
    if paper is not None and paper not in papers:
        raise UserError(f"there is no paper '{paper}'. {suggest(paper, papers)}")
    if paper is None and len(name) == 1:
        raise UserError(
            f"the options of {label} are in a different order on each paper. Say whose letter this"
            f" is with --paper, or name the option as `parts {label}` lists it."
        )
    assignment, lacking = store.assignment, []
    for holder in [paper] if paper else papers:
        problems = store.packed(holder)._replace(amendments={}).paper(assignment).problems
        part = next(part for at, _, part in labelled(problems) if at == label)
        lacking += [holder] * (option(part, name) is None)
    if lacking:
        raise UserError(
            f"{listed([name])} is not exactly one option of {label} on the papers of"
            f" {listed(lacking)}. See `parts {label}`; or correct each with --paper, or drop it."
        )
    return Choose(label, name, paper or EVERYONE)


def drop(store: Store, label: str) -> Drop:
    if part_of(store, label).dropped:
        raise UserError(f"{label} is already dropped. To bring it back, use `list` and `undo`.")
    return Drop(label)


def describe(adjustment: Adjustment) -> str:
    match adjustment:
        case Settle([Ruling(student, label, typed, _, str(text))]):
            return f"read {student}'s {label}, {listed([typed])}, as {listed([text])}"
        case Settle([Ruling(student, label, _, _, _, given)]):
            return f"give {student} {points(given or ZERO)} for {label}"
        case Settle(rulings):
            marks = "full marks" if any(each.points for each in rulings) else "no marks"
            return f"give {marks} for {listed(f'{r.student} {r.label}' for r in rulings)}"
        case Assign(number, student, version):
            return (
                f"count submission {number} for {student}{f', version {version}' * bool(version)}"
            )
        case Discard(numbers):
            return f"discard submission {', '.join(map(str, numbers))}"
        case Retolerate(label, written):
            return f"set the tolerance of {label} to {written}"
        case Correct(label, expression):
            return f"correct the answer of {label} to {expression}"
        case Choose(label, name, paper):
            return f"make {name} the right option of {label}{f' on paper {paper}' * bool(paper)}"
        case _:
            return f"drop {adjustment.label}"


def _answer(store: Store, student: str, label: str) -> MarkedPart:
    part_of(store, label)
    return marked_paper(store, student).parts[label]


def _ruled(student: str, each: MarkedPart) -> tuple[str, str, str, int]:
    row = each.submission
    damaged = row is not None and each.label in row.work.damaged
    return student, each.label, each.mark.typed, row.number if row and damaged else 0


def _submission(store: Store, number: int) -> Stored:
    if row := submissions.numbered(store, number):
        return row
    raise UserError(f"there is no submission {number}. `list` and `history` give their numbers.")
