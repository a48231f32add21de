"""Say whose marks change, and why, when a new release reads or marks answers differently."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence

from statdrill.errors import quoted
from statdrill.record.staging import is_as_written
from statdrill.record.store import Store
from statdrill.render.phrases import score
from statdrill.results.paper_summary import PaperSummary

_PARTS = "results/parts.csv"


def changed_by_rules(store: Store, parts: str, summaries: Sequence[PaperSummary]) -> list[str]:
    """A notice for each student. `parts` is the new parts.csv; the old one is still in place."""
    if not is_as_written(store, _PARTS):
        given = store.last_run.scores
        return [
            f"The score of {each.student.id} changes from {score(before)} to {score(each.score)}."
            " Unless they have new answers or adjustments, that is because this release reads and"
            f" marks answers differently: see {_PARTS}."
            for each in summaries
            if (before := given.get(each.student.id)) not in (None, each.score)
        ]
    earlier = _by_answer((store.folder / _PARTS).read_text("utf-8-sig"))
    reasons: dict[str, list[str]] = defaultdict(list)
    for (student, label, typed), now in _by_answer(parts).items():
        if (was := earlier.get((student, label, typed), now)) != now:
            reasons[student].append(f"{label}, {quoted(typed)}, was {was} and is now {now}")
    return [
        f"This release marks {student} differently: {'; '.join(changes)}."
        for student, changes in reasons.items()
    ]


def _by_answer(table: str) -> dict[tuple[str, str, str], str]:
    """The verdict and points of each answer that no adjustment has settled."""
    return {
        (row["student"], row["part"], row["typed"]): f"{row['verdict']} ({row['points']})"
        for row in csv.DictReader(io.StringIO(table))
        if row["note"] in ("", "pending")
    }
