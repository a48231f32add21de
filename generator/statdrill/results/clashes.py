"""An exam in versions has no roster, so a mistyped id shows only as two people sharing one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from statdrill.assignment import submissions
from statdrill.assignment.store import Store
from statdrill.assignment.submissions import Received
from statdrill.errors import listed
from statdrill.roster.matching import same_name


def hold_clashes(store: Store, rows: Sequence[Received]) -> Iterator[Received]:
    """The rows, of which any is held that would replace the answers of somebody else."""
    known: dict[str, list[Received]] = defaultdict(list)
    for work in rows:
        if store.assignment.versions and not work.reason:
            if work.student not in known:
                known[work.student] = _counted(store, work)
            if clash := next(filter(None, (_clash(o, work) for o in known[work.student])), ""):
                yield replace(
                    work,
                    reason=f"Another row has the id '{work.student}' with {clash}.",
                    identity={"student": work.student, "name": work.name},
                    candidates=(work.student,),
                )
                continue
            known[work.student].append(work)
        yield work


def _counted(store: Store, work: Received) -> list[Received]:
    rows = submissions.counting(submissions.history(store, work.student)).values()
    # A row that is in the sheet already may be edited, name and all.
    if work.sheet and any(row.work.sheet for row in rows):
        return []
    return [row.work for row in rows]


def _clash(other: Received, work: Received) -> str:
    if not same_name(other.name, work.name):
        return f"the name {listed([other.name])}"
    if other.sheet and work.sheet and other.version != work.version:
        return f"version {other.version}"
    return ""
