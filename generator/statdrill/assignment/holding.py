"""When a new submission must wait for the instructor, because it is late or may not be newer."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from statdrill.assignment.rereading import same_time, unchanged_answers
from statdrill.errors import quoted
from statdrill.intake.submission import Submission
from statdrill.record.submissions import counting_submissions
from statdrill.record.terms import Account, Terms
from statdrill.render.phrases import moment
from statdrill.roster.matching import same_name
from statdrill.tables.damage import same_cell


def lateness(row: Submission, terms: Terms, account: Account, now: datetime) -> str:
    """Why the row is late, or "". A row with no time was entered by the instructor, so is not."""
    if not (closes := terms.closes(account)):
        return ""
    due = f"after the assignment closed on {moment(closes)}"
    for at in filter(None, (row.at, row.uploaded)):
        if at > closes:
            return f"Late: handed in on {moment(at.astimezone(closes.tzinfo))}, {due}."
    if row.at_otherwise and closes < row.at_otherwise <= now:
        return f"Perhaps late: its date can also be read as {moment(row.at_otherwise)}, {due}."
    if row.unread_time and closes < now:
        return f"Perhaps late: its time, {quoted(row.unread_time)}, cannot be read."
    if row.marked_late and not account.extension:
        return "Late: the LMS says that it was uploaded after the deadline."
    return ""


def with_id_clash(row: Submission, history: Sequence[Submission]) -> Submission:
    """The row, held if another person seems to have used its id.

    An exam in versions has no roster, so that is the only sign of a mistyped id.
    """
    others = [each for each in history if each.counts and each.number != row.number]
    clashes = {each.number: how for each in others if (how := _other_person(each, row))}
    if not clashes:
        return row
    text = f"Another row has the id '{row.student}' with {next(iter(clashes.values()))}."
    return replace(row, clash=text, rivals=tuple(clashes))


def _other_person(other: Submission, row: Submission) -> str:
    """What suggests that `other` is from a different person, or ""."""
    if not same_name(other.name, row.name):
        return f"the name {quoted(other.name)}"
    if other.version != row.version:
        return f"version {other.version}"
    if conflicts(other, row) and not (other.name and row.name) and not (other.at and row.at):
        return "other answers, and no name or time tells whether it is the same student's"
    return ""


def conflicts(first: Submission, second: Submission) -> set[str]:
    """The parts to which the two give different answers."""
    return (first.answers.keys() & second.answers.keys()) - {*unchanged_answers(first, second)}


class TimeClues(NamedTuple):
    """What is known of a row's time, besides what the row says."""

    now: datetime
    before_this_run: int
    """The number of the last submission that an earlier run took."""
    ran_ahead: bool
    """Whether the row was dated in the future."""


def with_order_in_doubt(
    row: Submission, history: Sequence[Submission], clues: TimeClues
) -> Submission:
    """The row, held if it differs from an answer that counts and either may be the newer."""
    counted = counting_submissions(history)
    for label, other in counted.items():
        if label in conflicts(other, row) and (doubt := _doubt_of_order(other, row, clues)):
            return replace(row, clash=doubt, rivals=tuple(each.number for each in history))
    return row


def _doubt_of_order(other: Submission, row: Submission, clues: TimeClues) -> str:
    """Why it cannot be told which of the two is the newer, or ""."""
    this_run = other.number > clues.before_this_run
    if other.file == row.file and this_run:
        return ""
    if not (row.at and other.at):
        # The files of a folder or a zip are read in order of name, which says nothing of age.
        folders = {each.source.partition("/")[0] for each in (row, other)}
        if this_run and "/" in row.source and len(folders) == 1:
            return f"{other.place} differs, and nothing tells which is the newer."
        return ""
    if clues.ran_ahead:
        return f"It is dated in the future, so it may be older than {other.place}."
    if row.row is None and row.at < other.at and not (this_run and came_in(row) == came_in(other)):
        return (
            f"It came in after {other.place}, but says that it was saved before. It is an old"
            " file, or the student's clock is slow."
        )
    exchanged = row.at_otherwise or row.at, other.at_otherwise or other.at
    if max(exchanged) <= clues.now and (exchanged[0] < exchanged[1]) != (row.at < other.at):
        return f"It is newer or older than {other.place}, as day and month are read."
    return ""


def came_in(row: Submission) -> datetime | None:
    """When a saved file reached the LMS, or else this computer."""
    return row.uploaded or row.received


def without_replaced(
    row: Submission, earlier: Sequence[Submission]
) -> tuple[Submission, Submission]:
    """Split a row in two: its new answers, and those that repeat a replaced or discarded one.

    The second is held, since the file may be an old copy, or the student may have changed their
    mind again. A repeat that even has its original time is certainly old, and is in neither.
    """
    counted, old, doubted = counting_submissions(earlier), set(), {}
    for other in earlier:
        same_moment = not row.at or same_time(other, row)
        # A handout saves every box again, also one that was since answered by another way.
        resaved = row.received and other.received
        if other.held or (row.sheet and not other.sheet) or not (same_moment or resaved):
            continue
        for label in unchanged_answers(other, row):
            current = counted.get(label)
            if current and same_cell(current.answers[label], row.answers[label]):
                continue
            if row.at and same_moment:
                old.add(label)
                continue
            replaced = current and not (resaved and current.received)
            if replaced or (other.discarded and not resaved):
                doubted[label] = other
    held = only_parts(row, doubted)
    if doubted:
        rivals = tuple({counted[label].number for label in doubted if label in counted})
        text = (
            f"{next(iter(doubted.values())).place} said the same, and was replaced or discarded."
            " This may only repeat it."
        )
        if counted.keys() >= doubted.keys():
            held = replace(held, rivals=rivals, clash=text)
        else:
            held = replace(held, rivals=rivals, reason=text)
    return only_parts(row, row.answers.keys() - old - doubted.keys()), held


def only_parts(row: Submission, labels: Collection[str]) -> Submission:
    """The row with its answers to these parts alone."""
    return replace(
        row,
        answers={label: text for label, text in row.answers.items() if label in labels},
        damaged={label: why for label, why in row.damaged.items() if label in labels},
        suspect={label: why for label, why in row.suspect.items() if label in labels},
    )
