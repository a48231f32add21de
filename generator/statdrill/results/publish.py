"""Write `results/`. Grades are derived from the stored answers, so regrading is a rerun."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from statdrill.algebra.numbers import ZERO, Q
from statdrill.errors import listed
from statdrill.parallel import Progress
from statdrill.record.plan import MARKING_RULES
from statdrill.record.staging import Staged, Staging
from statdrill.record.store import Store
from statdrill.record.terms import Account
from statdrill.results import csv_rows, report, review
from statdrill.results.copying import PossibleCopy
from statdrill.results.gradebooks import Scores, gradebooks
from statdrill.results.marked_papers import (
    MarkedPaper,
    Status,
    StudentWork,
    class_work,
    mark_class,
    still_applies,
)
from statdrill.results.paper_summary import PaperSummary, summarise
from statdrill.tables.write import csv_bytes, csv_text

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
    in_gradebook: bool
    has_time_left: bool


class Graded(NamedTuple):
    folder: Path
    title: str
    scores: list[Score]
    to_review: int
    """Pending answers and held submissions."""
    possible_copies: int
    """How many students have several wrong answers that are another paper's keys."""
    notices: list[str]
    awaits_release: bool
    """Whether some feedback has no solutions, and the class is still open."""
    new: int
    """How many submissions came in since the last run."""
    repeated: int = 0
    """How many rows of the files had been read before."""

    @property
    def changed(self) -> list[Score]:
        return [each for each in self.scores if each.before not in (None, each.score)]


class _Batch(NamedTuple):
    summaries: list[PaperSummary]
    files: list[Staged]
    parts: str
    review: list[review.ReviewItem]


def feedback_path(stem: str) -> str:
    return f"{RESULTS}/feedback/{stem}.html"


def still_open(store: Store, now: datetime) -> set[str]:
    """Who can still hand in: on the class server, or by a deadline that has not come."""
    terms, served = store.terms, bool(store.instructor_secret)
    return {
        student
        for student, account in store.accounts().items()
        if terms.has_time_left(account, now) or (served and terms.access(account, now).open)
    }


def write_results(store: Store, now: datetime, progress: Progress | None) -> Graded:
    """Mark everyone, write every file in `results/`, and remember the scores."""
    terms, last, count = store.terms, store.last_run, store.submission_count()
    everyone, waiting = class_work(store), review.held_submissions(store)
    open_to, notices = still_open(store, now), _lapsed(everyone)
    in_time = {id for id, each in store.accounts().items() if terms.has_time_left(each, now)}
    zeros = terms.zeros - in_time
    if zeros and any(not item.submission.owners for item in waiting):
        zeros = frozenset()
        notices.append("No zeros are given while a held row could be anyone's. Settle it first.")

    def is_final(student: str, status: Status) -> bool:
        return status == "graded" or (status == "nothing handed in" and student in zeros)

    def feedback(marked: MarkedPaper) -> str:
        id = marked.work.student.id
        done = marked.handed_in or is_final(id, marked.status)
        return report.feedback(marked, solutions=done and id not in open_to)

    def write(papers: list[MarkedPaper]) -> _Batch:
        return _Batch(
            [summarise(each) for each in papers],
            [staging.write(feedback_path(each.paper.file_stem), feedback(each)) for each in papers],
            csv_text(row for each in papers for row in csv_rows.parts(each)),
            [item for each in papers for item in review.pending_answers(each)],
        )

    summaries: list[PaperSummary] = []
    files: list[Staged] = []
    parts = [csv_text([csv_rows.PART_COLUMNS])]
    with Staging(store) as staging:
        for batch in mark_class(store, everyone, write):
            summaries += batch.summaries
            files += batch.files
            parts.append(batch.parts)
            waiting += batch.review
            if progress:
                progress(len(summaries), len(everyone))
        if last.rules < MARKING_RULES:
            from statdrill.results.rule_changes import changed_by_rules

            notices += changed_by_rules(store, "".join(parts), summaries)
        copies = report.possible_copies(store, summaries)
        final = [(s.student, s.score) for s in summaries if is_final(s.student.id, s.status)]
        contents = _class_files(store, summaries, "".join(parts), waiting, copies, final)
        staging.record(files + [staging.write(f"{RESULTS}/{n}", data) for n, data in contents])
        renamed = staging.renew(RESULTS)
    store.last_run = replace(
        last,
        rules=MARKING_RULES,
        scores={each.student.id: each.score for each in summaries if each.handed_in},
        submissions=count,
        stale_results=bool(staging.busy),
    )
    if early := [s.student.id for s in summaries if s.handed_in and s.student.id in open_to]:
        notices.append(
            f"Feedback for {listed(early)} has no solutions, since they can still hand in. Grade"
            " again once their time is up, or release the results."
        )
    notices += [f"You had edited {old}, so your copy is now {new}." for old, new in renamed]
    notices += staging.busy_notice("grade again")
    scores = [
        Score(
            each.student.id,
            each.student.name,
            each.score,
            each.out_of,
            each.pending,
            each.status,
            before=last.scores.get(each.student.id),
            in_gradebook=is_final(each.student.id, each.status),
            has_time_left=each.student.id in in_time,
        )
        for each in summaries
    ]
    title, new = terms.settings.title, count - last.submissions
    awaits = bool(early) and not terms.access(Account(), now).closed
    return Graded(store.folder, title, scores, len(waiting), len(copies), notices, awaits, new)


def _class_files(
    store: Store,
    summaries: list[PaperSummary],
    parts: str,
    waiting: list[review.ReviewItem],
    copies: list[PossibleCopy],
    final: Scores,
) -> list[tuple[str, bytes]]:
    """The name and content of each file that is about the whole class."""
    plan, title = store.plan, store.terms.settings.title
    handout = None if plan.versions else plan.formats[0]
    return [
        ("parts.csv", csv_bytes(parts)),
        ("review.csv", _csv(csv_rows.review(waiting, plan.versions))),
        ("mail-merge.csv", _csv(csv_rows.mail_merge(summaries, store.folder, handout))),
        ("report.html", report.report(store, summaries, copies).encode()),
        *(gradebooks(title, summaries[0].out_of, final) if final else ()),
        ("scores.csv", _csv(csv_rows.scores(summaries, plan.versions))),
    ]


def _csv(rows: Iterable[csv_rows.Cells]) -> bytes:
    return csv_bytes(csv_text(rows))


def _lapsed(everyone: Sequence[StudentWork]) -> list[str]:
    """A notice of marks by hand that no longer apply, because the answer was replaced."""
    places = [
        f"{work.student.id} {label}"
        for work in everyone
        for label, ruling in {each.label: each for each in work.rulings}.items()
        if (ruling.points or ZERO) > 0 and not still_applies(ruling, work)
    ]
    text = f"Marks by hand no longer apply to {listed(places)}, where another answer now counts."
    return [text] if places else []
