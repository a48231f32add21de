"""Follow answers that left one row of a file and turned up in another, as when an id is fixed."""

from collections.abc import Sequence
from typing import NamedTuple

from statdrill.assignment.rereading import MAX_SEARCHED, PairedRow, same_time, unchanged_answers
from statdrill.assignment.taken_row import TakenRow
from statdrill.errors import listed
from statdrill.intake.submission import Submission
from statdrill.record.store import Store
from statdrill.record.submissions import ReadRow
from statdrill.roster.matching import same_name


class Moves(NamedTuple):
    withdrawn: list[ReadRow]
    """The old rows that no longer count, because all their answers moved."""
    sheet_notices: list[tuple[str, str]]
    """What happened in the answer sheet, "emptied" or "moved", and to whom."""


def follow_moves(
    store: Store,
    gone: Sequence[ReadRow],
    changed: Sequence[PairedRow],
    is_sheet: bool,
    same_file: bool,
) -> Moves:
    """Withdraw or hold each old row whose answers are now in one of the `changed` rows.

    `gone` holds the rows that the file has lost, and `same_file` says that it has kept others.
    """
    departures = [(old, list(old.row.answers)) for old in gone]
    if not is_sheet:
        for row, _, old in changed:
            if old and (cleared := [at for at in old.row.answers if at not in row.answers]):
                departures.append((old, cleared))
    searched = changed if len(departures) <= MAX_SEARCHED else ()
    moves = Moves([], [])
    for old, labels in departures:
        taken = TakenRow(store, old)
        before = taken.as_decided
        target = next((e for e in searched if _moved_to(e, taken, before, labels, same_file)), None)
        if target is None:
            if is_sheet and before.counts:
                moves.sheet_notices.append(("emptied", before.student))
        elif before.counts and not (is_sheet and len(_arrived(target, old.row)) == len(labels)):
            whose = listed(target.row.owners or target.row.identity.values())
            reason = f"{target.row.place} now has such answers under {whose}, so the id here"
            taken.hold(labels, f"{reason} may have been wrong.")
        elif len(labels) == len(old.row.answers):
            if before.counts:
                moved = f"{before.student} to {target.row.student or 'a held row'}"
                moves.sheet_notices.append(("moved", moved))
            taken.withdraw()
            moves.withdrawn.append(old)
    return moves


def same_person(old: Submission, row: Submission) -> bool:
    """Whether rows with different ids can be one person's. With versions, the names must agree."""
    return not row.version or same_name(old.name, row.name)


def _moved_to(
    target: PairedRow, taken: TakenRow, before: Submission, labels: list[str], same_file: bool
) -> bool:
    """Whether `target` may be where the answers to `labels` went. `before` is the old row."""
    old, row = taken.row, target.row
    shared = len(_arrived(target, old).intersection(labels))
    if row.owners == before.owners:
        # A held row that comes again with its time corrected is replaced.
        return bool(before.held) and shared == len(old.answers)
    if not same_time(old, row) or not (row.sheet or same_person(old, row)):
        return False
    in_place = target.relation == "new" and row.row == old.row and not row.sheet
    if shared == len(labels) or (same_file and (2 * shared > len(labels) or in_place)):
        return True
    return shared > 0 and before.counts and not row.sheet and taken.replaces_others()


def _arrived(target: PairedRow, old: Submission) -> set[str]:
    """The labels of the answers of `old` that `target` has now, and did not have before."""
    had = unchanged_answers(target.earlier.row, target.row) if target.earlier else ()
    return set(unchanged_answers(old, target.row)).difference(had)
