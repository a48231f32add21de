"""Grade an assignment. Grades are derived from the raw answers, so regrading is a rerun.

- `grade(folder, answers)` imports answers, writes `results/` and returns a `Graded`.
- `marked_paper(store, student)` is one student's `MarkedPaper`, with adjustments applied.
- `feedback_page(store, student)` is that student's feedback, as HTML.
- `report_page(store)` is the class report, as HTML.

The last three write nothing and need no lock.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from statdrill.algebra.numbers import ZERO, Q
from statdrill.assignment import publish, seats, submissions
from statdrill.assignment.adjustments import STALE_KEYS
from statdrill.assignment.folder import Staged, Staging, kept_notice, locked
from statdrill.assignment.sheets import ANSWER_SHEET
from statdrill.assignment.store import Store
from statdrill.errors import UserError, listed
from statdrill.results import report, tables
from statdrill.results.gradebooks import gradebooks
from statdrill.results.importing import import_answers
from statdrill.results.marks import MarkedPaper, Script, Status, marked_paper, scripts, stands
from statdrill.results.outcome import Outcome, mark_class, outcome
from statdrill.tables.write import csv_bytes, csv_text

__all__ = ["Graded", "MarkedPaper", "feedback_page", "grade", "marked_paper", "report_page"]

RESULTS = "results"


class Score(NamedTuple):
    student: str
    name: str
    score: Q
    out_of: Q
    pending: int
    status: Status
    before: Q | None
    """The score at the last run, if the student had handed in by then."""
    handed_in: bool


class Graded(NamedTuple):
    folder: Path
    title: str
    scores: list[Score]
    to_review: int
    """Pending answers and held rows."""
    in_gradebook: int
    alike: int
    """How many students have several wrong answers that are another paper's keys."""
    notices: list[str]
    new: int = 0
    repeated: int = 0
    """Submissions since the last run, and rows of files that had been read before."""

    @property
    def changed(self) -> list[Score]:
        return [each for each in self.scores if each.before not in (None, each.score)]


def grade(
    folder: str | PathLike[str],
    answers: Iterable[str | PathLike[str]] | str | PathLike[str] = (),
    *,
    zeros: bool = False,
    encoding: str | None = None,
    progress: publish.Progress | None = None,
) -> Graded:
    """Read the answer sheet and `answers`, mark everyone, and write the results.

    With `zeros`, the gradebook files give 0 to those who handed in nothing.
    """
    paths = [Path(each) for each in ([answers] if isinstance(answers, str | PathLike) else answers)]
    with opened(folder) as store:
        imported = import_answers(store, paths, encoding)
        if drafts := seats.collect(store, datetime.now(UTC)):
            imported.notices.append(
                f"Answers from {listed(drafts)} are saved on the class server, but not handed in"
                " and not counted. You can accept them on your page of `statdrill serve`."
            )
        store.set_fact("zeros", zeros)
        total = submissions.count(store)
        graded = regrade(store, progress)
        new = total - (store.fact("graded", int) or 0)
        store.set_fact("graded", total)
    notices = imported.notices + graded.notices
    return graded._replace(notices=notices, new=new, repeated=imported.repeated)


def feedback_page(store: Store, student: str, *, solutions: bool = True) -> str:
    """Without `solutions` it has verdicts and mistakes, but no key."""
    return report.feedback(marked_paper(store, student), solutions)


def report_page(store: Store) -> str:
    marked = mark_class(store, scripts(store), lambda papers: list(map(outcome, papers)))
    outcomes = [each for batch in marked for each in batch]
    return report.report(store, outcomes, report.alike(store, outcomes))


@contextmanager
def opened(folder: str | PathLike[str]) -> Iterator[Store]:
    """The store of an issued assignment, with the folder's lock."""
    with Store(Path(folder)) as store, locked(store.folder):
        if store.assignment.kind == "drill":
            raise UserError(
                f"{folder}: this is a drill, which has its answers at the back and is not graded."
                " Give the folder of homework or of an exam."
            )
        yield store


def regrade(store: Store, progress: publish.Progress | None = None) -> Graded:
    """Write every result from what is stored. Hold the folder's lock."""
    assignment, everyone = store.assignment, scripts(store)
    notices = _refresh_keys(store, progress) + _lapsed(everyone)
    zeros, held = bool(store.fact("zeros", bool)), submissions.held(store)
    if zeros and any(not row.work.candidates for row in held):
        zeros = False
        notices.append("No zeros are given while a held row could be anyone's. Settle it first.")
    outcomes: list[Outcome] = []
    review = [tables.review_held(row, assignment.versions) for row in held]
    parts = [csv_text([tables.PART_COLUMNS])]
    with Staging(store) as staging:

        def write(papers: list[MarkedPaper]) -> _Batch:
            # One who may still hand in is not shown the solutions.
            pages = [
                report.feedback(each, each.handed_in or (zeros and not each.pending))
                for each in papers
            ]
            return _Batch(
                [outcome(each) for each in papers],
                [
                    staging.write(f"{RESULTS}/feedback/{each.paper.stem}.html", page)
                    for each, page in zip(papers, pages, strict=True)
                ],
                csv_text(row for each in papers for row in tables.parts(each)),
                [row for each in papers for row in tables.review(each)],
            )

        files: list[Staged] = []
        for batch in mark_class(store, everyone, write):
            outcomes += batch.outcomes
            files += batch.files
            parts.append(batch.parts)
            review += batch.review
            if progress:
                progress(len(outcomes), len(everyone))
        alike = report.alike(store, outcomes)
        final = [o for o in outcomes if o.status == "graded" or (zeros and not o.pending)]
        out_of = outcomes[0].out_of if outcomes else ZERO
        points = [(each.student, each.score) for each in final]
        handout = None if assignment.versions else assignment.formats[0]
        contents = [
            ("parts.csv", csv_bytes("".join(parts))),
            ("review.csv", _csv([tables.REVIEW_COLUMNS, *review])),
            ("mail-merge.csv", _csv(tables.mail_merge(outcomes, store.folder, handout))),
            ("report.html", report.report(store, outcomes, alike).encode()),
            *(gradebooks(assignment.settings.title, out_of, points) if final else ()),
            ("scores.csv", _csv(tables.scores(outcomes, assignment.versions))),
        ]
        staging.record(files + [staging.write(f"{RESULTS}/{n}", data) for n, data in contents])
        renamed = staging.renew(RESULTS)
    notices += [f"You had edited {old}, so your copy is now {new}." for old, new in renamed]
    title, scores = assignment.settings.title, _scores(store, outcomes)
    return Graded(store.folder, title, scores, len(review), len(final), len(alike), notices)


class _Batch(NamedTuple):
    outcomes: list[Outcome]
    files: list[Staged]
    parts: str
    review: list[tables.Row]


def _csv(rows: Iterable[tables.Row]) -> bytes:
    return csv_bytes(csv_text(rows))


def _scores(store: Store, outcomes: Sequence[Outcome]) -> list[Score]:
    before = store.fact("scores", dict[str, Q]) or {}
    store.set_fact("scores", {each.student.id: each.score for each in outcomes if each.handed_in})
    return [
        Score(
            each.student.id,
            each.student.name,
            each.score,
            each.out_of,
            each.pending,
            each.status,
            before.get(each.student.id),
            each.handed_in,
        )
        for each in outcomes
    ]


def _refresh_keys(store: Store, progress: publish.Progress | None) -> list[str]:
    if not store.fact(STALE_KEYS, bool):
        return []
    with Staging(store) as staging:
        publish.stage(store, staging, progress)
        edited = staging.publish()
    store.set_fact(STALE_KEYS, False)
    return kept_notice([path for path in edited if path != ANSWER_SHEET])


def _lapsed(everyone: Sequence[Script]) -> list[str]:
    places = [
        f"{script.student.id} {label}"
        for script in everyone
        for label, ruling in {each.label: each for each in script.rulings}.items()
        if ruling.points is not None and ruling.points and not stands(ruling, script)
    ]
    text = f"Marks by hand no longer apply to {listed(places)}, where another answer now counts."
    return [text] if places else []
