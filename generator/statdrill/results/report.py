"""The class report and each student's feedback, as HTML."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from statdrill.marking.feedback import explain
from statdrill.problem import labelled
from statdrill.record.store import Store
from statdrill.render.html import environment
from statdrill.results.copying import PossibleCopy, find_copies
from statdrill.results.item_analysis import common_mistakes, part_statistics
from statdrill.results.marked_papers import MarkedPaper, class_work, mark_class, parts_of
from statdrill.results.paper_summary import PaperSummary, rounded_keys, summarise
from statdrill.results.review import held_submissions

_BINS = 10


class Bin(NamedTuple):
    start: int
    """In percent. The last bin also holds full marks."""
    students: int


def feedback(marked: MarkedPaper, solutions: bool) -> str:
    page = environment("statdrill.results").get_template("feedback.html")
    return page.render(marked=marked, paper=marked.paper, solutions=solutions, explain=explain)


def current_report(store: Store) -> str:
    """The report as things stand, with nothing written."""
    marked = mark_class(store, class_work(store), lambda papers: list(map(summarise, papers)))
    summaries = [each for batch in marked for each in batch]
    return report(store, summaries, possible_copies(store, summaries))


def report(store: Store, summaries: Sequence[PaperSummary], copies: Sequence[PossibleCopy]) -> str:
    parts = parts_of(store)
    scores = [float(each.score) for each in summaries if each.status == "graded"]
    out_of = sum(float(part.points) for _, part in parts.values() if not part.dropped)
    page = environment("statdrill.results").get_template("report.html")
    return page.render(
        settings=store.terms.settings,
        versions=store.plan.versions,
        out_of=out_of,
        graded=len(scores),
        mean=fmean(scores) if scores else None,
        median=median(scores) if scores else None,
        bins=histogram([each for each in summaries if each.status == "graded"]),
        handed_in=sum(each.handed_in for each in summaries),
        by_score=sorted((s for s in summaries if s.status == "graded"), key=lambda s: s.score),
        pending=[each for each in summaries if each.status == "pending"],
        absent=[each for each in summaries if each.status == "nothing handed in"],
        held=len(held_submissions(store)),
        items=part_statistics(summaries, parts),
        lessons=common_mistakes(summaries, list(parts)),
        copies=copies,
        labels=list(parts),
        names={each.student.id: each.student.name for each in summaries},
    )


def histogram(summaries: Sequence[PaperSummary]) -> list[Bin]:
    counts = Counter(
        min(int(_BINS * each.score / each.out_of), _BINS - 1) for each in summaries if each.out_of
    )
    return [Bin(100 * index // _BINS, counts[index]) for index in range(_BINS)]


def possible_copies(store: Store, summaries: Sequence[PaperSummary]) -> list[PossibleCopy]:
    keys = {each.paper: each.keys for each in summaries}
    for paper in store.file_stems():
        if paper not in keys:  # a version that nobody is recorded as having sat
            problems = store.paper(paper).problems
            keys[paper] = rounded_keys([part for _, _, part in labelled(problems)])
    return list(find_copies(summaries, keys))
