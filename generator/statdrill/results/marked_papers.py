"""From raw answers and adjustments to a marked paper."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from msgspec.structs import replace

from statdrill.algebra.numbers import ONE, ZERO, Q
from statdrill.errors import UserError, suggest
from statdrill.intake.submission import Submission
from statdrill.marking.marker import Mark, mark_problem
from statdrill.paper import Paper
from statdrill.parallel import batches, spread
from statdrill.problem import Part, Problem, labelled, part_labels
from statdrill.record.adjustments import Ruling
from statdrill.record.packing import PackedPaper
from statdrill.record.store import Store
from statdrill.record.submissions import counting_submissions
from statdrill.roster.file_names import file_stems
from statdrill.student import Student

T = TypeVar("T")
Status: TypeAlias = Literal["graded", "pending", "nothing handed in"]


_BATCH = 6


class StudentWork(NamedTuple):
    """All that one student handed in, and what was decided about it."""

    student: Student
    file_stem: str
    paper: str
    """The id of the paper that it is marked against: the student's own, or a version's."""
    version: str
    answers: dict[str, Submission]
    rulings: list[Ruling]
    held: int
    """How many answers are in held submissions that may be this student's."""


class MarkedPart(NamedTuple):
    label: str
    part: Part
    mark: Mark
    pending: str
    """Why a person must look at the answer, or ""."""
    ruling: Ruling | None
    submission: Submission | None

    @property
    def points(self) -> Q:
        return ZERO if self.part.dropped else self.mark.points


class MarkedPaper(NamedTuple):
    paper: Paper
    work: StudentWork
    parts: dict[str, MarkedPart]

    @property
    def score(self) -> Q:
        return sum((each.points for each in self.parts.values()), ZERO)

    @property
    def out_of(self) -> Q:
        return sum((p.part.points for p in self.parts.values() if not p.part.dropped), ZERO)

    @property
    def pending(self) -> int:
        return self.work.held + sum(bool(each.pending) for each in self.parts.values())

    @property
    def handed_in(self) -> bool:
        """Whether there is any answer, or a mark by hand for work handed in on paper."""
        return any(each.submission or each.ruling for each in self.parts.values())

    @property
    def status(self) -> Status:
        if self.pending:
            return "pending"
        return "graded" if self.handed_in else "nothing handed in"


def parts_of(store: Store) -> dict[str, tuple[Problem, Part]]:
    """The first paper's parts, by label."""
    return {label: (of, part) for label, of, part in labelled(store.first_paper().problems)}


def class_work(store: Store) -> list[StudentWork]:
    """The work of each student on the roster; with versions, of each who appears in the answers."""
    rows: dict[str, list[Submission]] = defaultdict(list)
    for row in store.submissions() + late_drafts(store):
        for owner in row.owners:
            rows[owner].append(row)
    stems = store.file_stems()
    if not store.plan.versions:
        return [_work(s, stems[s.id], rows[s.id], store.rulings(s.id)) for s in store.students()]
    sat = sorted(
        id for id, own in rows.items() if counting_submissions(own) or any(row.held for row in own)
    )
    stem_of, found = file_stems(sat), []
    for id in sat:
        # Marks by hand follow a row whose id was corrected.
        former = {row.former_id for row in rows[id]} - stem_of.keys()
        rulings = [each for who in (*sorted(former), id) for each in store.rulings(who)]
        named = sorted((row for row in rows[id] if row.name), key=lambda row: row.counts)
        work = _work(Student(id, named[-1].name if named else ""), stem_of[id], rows[id], rulings)
        latest = max(work.answers.values(), key=lambda row: row.number, default=None)
        version = latest.version if latest else ""
        found.append(work._replace(paper=version or next(iter(stems)), version=version))
    return found


def late_drafts(store: Store, student: str | None = None) -> list[Submission]:
    """Drafts that reached the class server too late, as held submissions with no number yet."""
    terms, late = store.terms, "Late: it reached the class server after the assignment closed."
    accounts = {student: store.account(student)} if student else store.accounts()
    return [
        Submission(student=id, answers=each.draft, at=each.saved, source="saved draft", late=late)
        for id, each in accounts.items()
        if terms.has_late_draft(each)
    ]


def _work(
    student: Student, stem: str, rows: Sequence[Submission], rulings: list[Ruling]
) -> StudentWork:
    held = sum(len(row.answers) for row in rows if row.held)
    return StudentWork(student, stem, student.id, "", counting_submissions(rows), rulings, held)


def marked_paper(store: Store, student: str) -> MarkedPaper:
    """One student's paper, with the answers that count and every adjustment."""
    if store.plan.versions:
        known = {each.student.id: each for each in class_work(store)}
        if student not in known:
            raise UserError(f"there are no answers from '{student}'. {suggest(student, known)}")
        return mark_paper(known[student], store.paper(known[student].paper))
    if not store.has_paper(student):
        raise UserError(f"'{student}' is not on the roster. {suggest(student, store.file_stems())}")
    paper = store.paper(student)
    assert paper.student
    unclaimed = [row for row in store.submissions("") if student in row.candidates]
    rows = store.submissions(student) + unclaimed + late_drafts(store, student)
    return mark_paper(_work(paper.student, paper.file_stem, rows, store.rulings(student)), paper)


def mark_class(
    store: Store, everyone: Sequence[StudentWork], use: Callable[[list[MarkedPaper]], T]
) -> Iterator[T]:
    """Mark everyone in batches, on every core, and yield `use` of each batch."""
    plan, settings = store.plan, store.terms.settings

    def marked(batch: Sequence[tuple[int, PackedPaper]]) -> T:
        return use([mark_paper(everyone[at], each.unpacked(plan, settings)) for at, each in batch])

    def packed(indices: Sequence[int]) -> list[tuple[int, PackedPaper]]:
        return [(index, store.packed(everyone[index].paper)) for index in indices]

    # The first is done here, so that the workers start with every page compiled.
    if everyone:
        yield marked(packed([0]))
    rest = map(packed, batches(range(1, len(everyone)), _BATCH))
    yield from spread(marked, rest, len(everyone) > 3 * _BATCH)


def mark_paper(work: StudentWork, paper: Paper) -> MarkedPaper:
    paper = paper._replace(student=work.student, file_stem=work.file_stem)
    rulings = {each.label: each for each in work.rulings if still_applies(each, work)}
    # An answer that was read by hand still earns follow-through once it is marked by hand too.
    readings = {
        each.label: each.read_as
        for each in work.rulings
        if each.read_as is not None and still_applies(each, work)
    }
    share = Q(str(paper.settings.follow_through))
    parts = {
        each.label: each
        for number, problem in enumerate(paper.problems, 1)
        for each in _mark_problem(number, problem, work, rulings, readings, share)
    }
    return MarkedPaper(paper, work, parts)


def still_applies(ruling: Ruling, work: StudentWork) -> bool:
    """Whether the answer that was ruled on is still the one that counts."""
    row = work.answers.get(ruling.label)
    if row is None:
        return not ruling.typed
    return row.answers[ruling.label] == ruling.typed and ruling.submission in (0, row.number)


def _mark_problem(
    number: int,
    problem: Problem,
    work: StudentWork,
    rulings: dict[str, Ruling],
    readings: dict[str, str],
    follow_through: Q,
) -> Iterator[MarkedPart]:
    labels = part_labels(number, problem)
    rows = [work.answers.get(label) for label in labels]
    typed = [row.answers[k] if row else "" for k, row in zip(labels, rows, strict=True)]
    damage = [
        _damage(label, row, work) if row and label not in readings else ""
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
            why = why or row.suspect.get(label, "")
        if why:
            found = Mark(text, "", "unreadable", "", why)
        elif found.typed != text:
            found = replace(found, typed=text)
        ruling = rulings.get(label)
        if ruling and ruling.points is not None:
            found = _by_hand(found, part, ruling.points)
        waits = found.verdict == "unreadable" and not part.dropped
        yield MarkedPart(label, part, found, found.message if waits else "", ruling, row)


def _damage(label: str, row: Submission, work: StudentWork) -> str:
    """Why an answer must go to review whatever it says, or ""."""
    if work.version and row.version != work.version:
        return f"This is for version {row.version}, but a later row says {work.version}."
    return row.damaged.get(label, "")


def _by_hand(found: Mark, part: Part, points: Q) -> Mark:
    """The mark with the points that the instructor gave."""
    if points >= part.points and (points or found.verdict == "correct"):
        return Mark(found.typed, found.read_as, "correct", "", "Correct.", ONE, points, found.value)
    credit = points / part.points if part.points else ZERO
    if found.verdict == "incorrect" or (points and found.verdict == "follow-through"):
        return replace(found, credit=credit, points=points)
    verdict: Literal["incorrect", "blank"] = "incorrect" if found.typed or points else "blank"
    return Mark(found.typed, found.read_as, verdict, "", "", credit, points)
