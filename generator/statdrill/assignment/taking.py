"""Store what is new in answer files. One rule serves every source: only a changed cell is new.

`rereading` pairs each row with an earlier one, `holding` says when a new one must wait,
`moved_answers` follows answers to another row, and `taken_row` changes what an earlier row became.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from statdrill.assignment import holding
from statdrill.assignment.key_tables import ANSWER_SHEET
from statdrill.assignment.moved_answers import follow_moves, same_person
from statdrill.assignment.rereading import FileHistory, PairedRow, unchanged_answers
from statdrill.assignment.taken_row import TakenRow
from statdrill.errors import listed
from statdrill.intake.submission import Submission
from statdrill.record.store import Store
from statdrill.record.submissions import ReadFile, ReadRow, counting_submissions
from statdrill.roster.matching import Directory, Match

_NOTICES = {
    "twice": "there is more than one row for {}, and no time. Where they differ, the later counts.",
    "cleared": "these were cleared, and no longer count: {}.",
    "emptied": "the rows of {} are now empty, but what they held still counts unless discarded.",
    "blanked": "these are now empty, but what they held still counts unless discarded: {}.",
    "moved": "answers moved to another student, and no longer count for the first: {}.",
    "ahead": "the clock of {} runs ahead, so the time that the file reached you is used.",
}
_WHOSE_FIELDS = ("student", "name", "version", "identity", "candidates", "reason")


class Taken(NamedTuple):
    repeated: int
    """How many rows of the named files had been read before."""
    notices: list[str]


def take(store: Store, files: Mapping[str, Sequence[Submission]], now: datetime) -> Taken:
    """Store the new and changed rows of these files. Call it inside a transaction."""
    taker = _Taker(store, now)
    taker.match_again()
    for path, rows in files.items():
        taker.take_file(path, rows)
    notices = [
        f"{source}: {_NOTICES[what].format(listed(names))}"
        for (source, what), names in taker.noticed.items()
    ]
    return Taken(taker.repeated, notices)


class _Taker:
    """One run of `take`."""

    def __init__(self, store: Store, now: datetime) -> None:
        self.store, self.now = store, now
        self.terms, self.versions = store.terms, store.plan.versions
        self.history = FileHistory(store.files())
        self.before_this_run = store.submission_count()
        self.repeated = 0
        self.noticed: dict[tuple[str, str], list[str]] = defaultdict(list)
        # About the file that is being taken:
        self.known = False
        """Whether it has been read before under this path."""
        self.same_file = False
        """Whether it keeps some of its old rows, and is not a new file under an old name."""
        self.last_row_of: dict[str, Submission] = {}
        """Each student's last row so far."""

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.store.students())

    def match_again(self) -> None:
        """Give held rows to the students who have since been added to the roster."""
        for row in self.store.submissions(""):
            if row.held and row.awaits_roster:
                match = self.directory.match_written(row.identity)
                if not match.doubt:
                    found = replace(row, student=match.students[0], reason="", candidates=())
                    self.store.put_submission(self._with_lateness(found))

    def take_file(self, path: str, rows: Sequence[Submission]) -> None:
        record, is_sheet = self.history.files.get(path, ReadFile()), path == ANSWER_SHEET
        self.known, self.last_row_of = is_sheet or path in self.history.files, {}
        rows = self._with_known_ids(rows) if self.versions else rows
        compared, gone = self.history.compare(path, rows, self.known)
        self.same_file = is_sheet or any(each.relation == "same" for each in compared)
        for index, (row, relation, old) in enumerate(compared):
            if old and relation == "moved" and not self._is_corrected_id(old, row):
                compared[index] = PairedRow(row, "new")
                gone.append(old)
        changed = [each for each in compared if each.relation in ("new", "edited")]
        moves = follow_moves(self.store, gone, changed, is_sheet, self.same_file)
        for what, whose in moves.sheet_notices:
            self.noticed[ANSWER_SHEET, what].append(whose)
        current = []
        for each in compared:
            current.append(self._take_row(each))
            self._note_twice(each)
        if current != record.rows:
            still = {(each.numbers, each.row.student) for each in current + moves.withdrawn}
            left = [old for old in record.rows if (old.numbers, old.row.student) not in still]
            record = ReadFile(current, record.earlier + left)
            self.history.put(path, record)
            self.store.put_file(path, record)

    def _take_row(self, compared: PairedRow) -> ReadRow:
        """Store what is new in a row. Returns what to compare it with next time."""
        row, relation, old = compared
        if old is None:
            return ReadRow(row, self._add(row))
        if relation in ("same", "seen") and row.owners == old.row.owners and not old.row.reason:
            # A row that counted keeps its student, even if newer rows make the match doubtful.
            row = replace(row, student=old.row.student, reason="", candidates=())
        taken = TakenRow(self.store, old)
        repairs, corrected = taken.repairs(row), _besides_answers(old.row) != _besides_answers(row)
        if relation in ("same", "seen") and not repairs:
            if not row.sheet:
                self.repeated += 1
            if not corrected or (relation == "seen" and row.at_otherwise == old.row.at_otherwise):
                return old
        if corrected and not self._correct(taken, row):
            return ReadRow(row, self._add(row))
        return self._take_edit(taken, row, repairs)

    def _take_edit(self, old: TakenRow, row: Submission, repairs: list[str]) -> ReadRow:
        """Store the cells in which `row` differs from `old`. Returns the row to compare with."""
        same = [label for label in unchanged_answers(old.row, row) if label not in repairs]
        # The text as first typed is what later readings are compared with.
        whole = replace(row, answers=row.answers | {at: old.row.answers[at] for at in same})
        edit = holding.only_parts(row, [label for label in row.answers if label not in same])
        cleared = tuple(label for label in old.row.answers if label not in row.answers)
        if not edit.answers and not cleared:
            return ReadRow(whole, old.numbers)
        before = old.as_decided
        if before.held:
            old.withdraw()
            return ReadRow(row, self._add(row))
        if before.counts:
            edit = replace(edit, student=before.student, version=before.version, reason="")
            self._note_cleared(old, edit, cleared)
        edit = replace(edit, cleared=cleared if row.sheet else ())
        trusted = self.known and before.counts
        added = self._put(edit) if trusted else self._add(edit, continues=before.counts)
        return ReadRow(whole, old.numbers + added)

    def _add(self, row: Submission, continues: bool = False) -> tuple[int, ...]:
        """Store a new row, held wherever there is doubt. Returns the submissions' numbers.

        `continues` says that it is an edit of a row that counts.
        """
        if row.reason:
            match = None if self.versions else self.directory.match_written(row.identity)
            return self._put(replace(row, awaits_roster=match == Match(row.candidates, row.reason)))
        as_dated, row = row.at, self._with_lateness(row)
        # A student's second row in a file is newer than their first, whatever it repeats.
        first_in_file = row.student not in self.last_row_of
        if not (first_in_file or self.versions or row.late):
            return self._put(row)
        earlier = self.store.submissions(row.student)
        counted = counting_submissions(earlier)
        if row.late and _only_repeats(row, counted):
            return self._put(replace(row, discarded=True))
        if self.versions and not continues:
            row = holding.with_id_clash(row, earlier)
        if row.counts:
            clues = holding.TimeClues(self.now, self.before_this_run, ran_ahead=row.at != as_dated)
            row = holding.with_order_in_doubt(row, earlier, clues)
        if not (row.counts and first_in_file):
            return self._put(row)
        sure, doubted = holding.without_replaced(row, earlier)
        numbers = self._put(sure) + self._put(doubted)
        return numbers or self._put(replace(row, discarded=True))

    def _put(self, row: Submission) -> tuple[int, ...]:
        """Store a row as it is, unless it is empty. Returns its number, if any."""
        return (self.store.put_submission(row).number,) if row.answers or row.cleared else ()

    def _with_lateness(self, row: Submission) -> Submission:
        """The row with why it is late, if it is. A time in the future is corrected first."""
        if row.received and row.at and row.at > self.now:
            row = replace(row, at=min(row.received, self.now))
            self.noticed[row.source, "ahead"].append(row.student)
        if self.versions or not row.student:
            return row
        account = self.store.account(row.student)
        return replace(row, late=holding.lateness(row, self.terms, account, self.now))

    def _is_corrected_id(self, old: ReadRow, row: Submission) -> bool:
        """Whether `row` is `old` with its id corrected, and not a student who answered alike."""
        before = TakenRow(self.store, old).as_decided
        in_place = bool(row.at) or (self.known and row.row == old.row.row)
        harmless = not before.counts or before.student == row.student
        return row.sheet or harmless or (self.same_file and in_place and same_person(old.row, row))

    def _correct(self, taken: TakenRow, row: Submission) -> bool:
        """Give an earlier row this one's id, name, version and time, keeping its number.

        Returns False if the instructor has decided otherwise on it. The row must then be added as
        new.
        """
        before = taken.as_decided
        if taken.is_decided and row.owners != taken.row.owners:
            return (row.student, row.version) == (before.student, before.version)
        if before.counts and row.student not in ("", before.student) and not taken.is_decided:
            self.noticed[row.source, "moved"].append(f"{before.student} to {row.student}")
        for each in taken.submissions:
            fixed = replace(each, **{name: getattr(row, name) for name in _WHOSE_FIELDS})
            if not each.at or each.at_otherwise:
                fixed = replace(fixed, at=row.at, at_otherwise=row.at_otherwise)
                fixed = replace(fixed, unread_time=row.unread_time)
            stays = each.student == row.student
            if self.versions:
                earlier = self.store.submissions(row.student) if row.student else []
                others = [other for other in earlier if other.number not in taken.numbers]
                fixed = holding.with_id_clash(replace(fixed, clash="", rivals=()), others)
                fixed = replace(fixed, former_id=each.student) if each.counts else fixed
            self.store.put_submission(
                fixed if stays and each.counts else self._with_lateness(fixed)
            )
        return True

    def _with_known_ids(self, rows: Sequence[Submission]) -> list[Submission]:
        """Restore ids whose leading zeros were lost or regained, where there is no roster."""
        ids = {row.student for row in rows if row.student.isdecimal()}
        if not ids:
            return list(rows)
        taken = {each.student for each in self.store.submissions()}
        missing: dict[str, list[str]] = defaultdict(list)
        for id in taken - ids:
            if id.isdecimal():
                missing[id.lstrip("0")].append(id)
        fits = {id: missing[id.lstrip("0")] for id in ids - taken}
        same = {id: found[0] for id, found in fits.items() if len(found) == 1}
        return [replace(row, student=same.get(row.student, row.student)) for row in rows]

    def _note_cleared(self, taken: TakenRow, edit: Submission, cleared: Sequence[str]) -> None:
        counted = {label for each in taken.submissions if each.counts for label in each.answers}
        places = [f"{edit.student} {label}" for label in cleared if label in counted]
        if self.same_file and places:
            self.noticed[edit.source, "cleared" if edit.sheet else "blanked"] += places

    def _note_twice(self, compared: PairedRow) -> None:
        """Give notice if a student has two undated rows that disagree."""
        row = compared.row
        above = self.last_row_of.get(row.student) if row.student else None
        untimed = above and not (above.at or row.at or self.versions)
        if above and untimed and compared.relation == "new" and holding.conflicts(above, row):
            self.noticed[row.source, "twice"].append(row.student)
        self.last_row_of[row.student] = row


def _only_repeats(row: Submission, counted: Mapping[str, Submission]) -> bool:
    """Whether each of the row's answers is the one that counts already."""
    return all(at in counted and at in unchanged_answers(counted[at], row) for at in row.answers)


def _besides_answers(row: Submission) -> tuple[object, ...]:
    """What a row says besides its answers. A name matters only where there is no roster."""
    doubts = bool(row.reason), not row.at, bool(row.at_otherwise)
    return row.owners, row.version, row.version and row.name, doubts
