"""Store what is new in answer files. One rule serves every source: only a changed cell is new."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from statdrill.assignment import holding
from statdrill.assignment.key_tables import ANSWER_SHEET
from statdrill.assignment.rereading import MAX_SEARCHED, Compared, Readings, kept, same_time
from statdrill.errors import listed
from statdrill.intake.submission import Submission
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt
from statdrill.record.store import Store
from statdrill.record.submissions import ReadFile, ReadRow, counting, in_force
from statdrill.roster.matching import Directory, Match

_NOTICES = {
    "twice": "there is more than one row for {}, and no time. Where they differ, the later counts.",
    "cleared": "these were cleared, and no longer count: {}.",
    "emptied": "the rows of {} are now empty, but what they held still counts unless discarded.",
    "blanked": "these are now empty, but what they held still counts unless discarded: {}.",
    "moved": "answers moved to another student, and no longer count for the first: {}.",
    "ahead": "the clock of {} runs ahead, so the time that the file reached you is used.",
}


class Taken(NamedTuple):
    repeated: int
    """How many rows of the named files had been read before."""
    notices: list[str]


def take(store: Store, files: Mapping[str, Sequence[Submission]], now: datetime) -> Taken:
    """Call it inside a transaction."""
    taker = _Taker(store, now)
    taker.match_again()
    for path, rows in files.items():
        taker.file(path, rows)
    notices = [
        f"{source}: {_NOTICES[what].format(listed(names))}"
        for (source, what), names in taker.noticed.items()
    ]
    return Taken(taker.repeated, notices)


class _Taker:
    def __init__(self, store: Store, now: datetime) -> None:
        self.store, self.now = store, now
        self.terms, self.versions = store.terms, store.plan.versions
        self.readings = Readings(store.files())
        self.before_this_run = store.submission_count()
        self.repeated = 0
        self.noticed: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.above: dict[str, Submission] = {}
        """Each student's last row so far in the file in hand."""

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
                    self.store.put_submission(self._dated(found))

    def file(self, path: str, rows: Sequence[Submission]) -> None:
        record = self.readings.files.get(path, ReadFile())
        known = path == ANSWER_SHEET or path in self.readings.files
        rows = self._with_known_ids(rows) if self.versions else rows
        compared, gone = self.readings.compare(path, rows, known)
        # A name such as responses.csv is used again, for rows that correct nothing.
        certain = path == ANSWER_SHEET or any(each.relation == "same" for each in compared)
        self.above, current = {}, []
        for each in compared:
            current.append(self._row(each, known, certain))
            self._note_twice(each)
        changed = [each for each in compared if each.relation in ("new", "edited")]
        searched = changed if certain and len(gone) <= MAX_SEARCHED else []
        withdrawn = [old for old in gone if self._gone(old, searched, path)]
        if current != record.rows:
            still = {(each.numbers, each.row.student) for each in current + withdrawn}
            left = [old for old in record.rows if (old.numbers, old.row.student) not in still]
            self.readings.put(path, record := ReadFile(current, record.earlier + left))
            self.store.put_file(path, record)

    def _row(self, compared: Compared, known: bool, certain: bool) -> ReadRow:
        row, relation, old = compared
        if old is None:
            return ReadRow(row, self._add(row))
        repairs = self._repairs(old, row)
        if relation in ("same", "seen") and not repairs:
            self.repeated += not row.sheet
            if relation == "seen" or _heading(old.row) == _heading(row):
                return old
        stands = self._standing(old)
        if relation == "moved" and not certain and stands.counts and stands.student != row.student:
            self._hold(old, row)
            return ReadRow(row, self._add(row))
        if _heading(old.row) != _heading(row) and not self._correct(old, row):
            return ReadRow(row, self._add(row))
        same = [label for label in kept(old.row, row) if label not in repairs]
        # The text as first typed is what later readings are compared with.
        whole = replace(row, answers=row.answers | {at: old.row.answers[at] for at in same})
        edit = holding.only(row, [label for label in row.answers if label not in same])
        cleared = tuple(label for label in old.row.answers if label not in row.answers)
        if not edit.answers and not cleared:
            return ReadRow(whole, old.numbers)
        if (stands := self._standing(old)).held:
            self._withdraw(old)
            return ReadRow(row, self._add(row))
        if stands.counts:
            edit = replace(edit, student=stands.student, version=stands.version, reason="")
        if cleared and certain and stands.counts:
            places = [f"{stands.student} {label}" for label in cleared]
            self.noticed[row.source, "cleared" if row.sheet else "blanked"] += places
        edit = replace(edit, cleared=cleared if row.sheet else ())
        if known and stands.counts:
            added = self._put(edit)
        else:
            added = self._add(edit, continues=stands.counts)
        return ReadRow(whole, old.numbers + added)

    def _add(self, row: Submission, continues: bool = False) -> tuple[int, ...]:
        """Store a row that nothing in its file vouches for, held wherever there is doubt."""
        if row.reason:
            match = None if self.versions else self.directory.match_written(row.identity)
            return self._put(replace(row, awaits_roster=match == Match(row.candidates, row.reason)))
        row = self._dated(row)
        # A row below another of the same student's is newer than what that one said.
        first_in_file = row.student not in self.above
        if not (first_in_file or self.versions or row.late):
            return self._put(row)
        history = self.store.submissions(row.student)
        earlier = [each for each in history if each.number <= self.before_this_run]
        counted = counting(history)
        if row.late and all(at in counted and at in kept(counted[at], row) for at in row.answers):
            return self._put(replace(row, discarded=True))
        if self.versions and not continues:
            row = holding.with_id_clash(row, history)
        if row.counts and row.row is None:
            row = holding.with_slow_clock(row, earlier)
        if not (row.counts and first_in_file):
            return self._put(row)
        sure, doubted = holding.without_replaced(row, history)
        return self._put(sure) + self._put(doubted) or self._put(replace(row, discarded=True))

    def _put(self, row: Submission) -> tuple[int, ...]:
        return (self.store.put_submission(row).number,) if row.answers or row.cleared else ()

    def _dated(self, row: Submission) -> Submission:
        if row.received and row.at and row.at > self.now:
            row = replace(row, at=min(row.received, self.now))
            self.noticed[row.source, "ahead"].append(row.student)
        if self.versions or not row.student or not (self.terms.deadline or self.terms.released_at):
            return row
        account = self.store.account(row.student)
        return replace(row, late=holding.lateness(row, self.terms, account, self.now))

    def _correct(self, old: ReadRow, row: Submission) -> bool:
        """Give what `old` became the row's id, name, version and time, in its place in the order.

        False if the instructor had decided otherwise on it. The row then has to be taken afresh.
        """
        stands, placed = self._standing(old), self.store.placements()
        if any(number in placed for number in old.numbers):
            whose = (row.student, row.version)
            return whose == (stands.student, stands.version) or old.row.owners == row.owners
        if stands.counts and stands.student != row.student and row.student:
            self.noticed[row.source, "moved"].append(f"{stands.student} to {row.student}")
        for each in filter(None, map(self.store.submission, old.numbers)):
            moved = self.versions and each.counts and each.student != row.student
            heading = {name: getattr(row, name) for name in _CORRECTED}
            fixed = replace(each, **heading, at=each.at or row.at, clash="", rivals=())
            fixed = replace(fixed, former_id=each.student if moved else each.former_id)
            if self.versions and not fixed.reason:
                others = self.store.submissions(row.student)
                fixed = holding.with_id_clash(
                    fixed, [other for other in others if other.number not in old.numbers]
                )
            stays = each.counts and each.student == row.student
            self.store.put_submission(fixed if stays else self._dated(fixed))
        return True

    def _gone(self, old: ReadRow, changed: Sequence[Compared], path: str) -> bool:
        """Deal with a row that has left its file. True if its answers are taken back."""
        for row, _, before in changed:
            arrived = set(kept(old.row, row)).difference(kept(before.row, row) if before else ())
            if 2 * len(arrived) > len(old.row.answers) and same_time(old.row, row):
                stands = self._standing(old)
                if stands.counts and not (row.sheet and len(arrived) == len(old.row.answers)):
                    self._hold(old, row)
                    return False
                if stands.counts:
                    self.noticed[row.source, "moved"].append(f"{stands.student} to {row.student}")
                self._withdraw(old)
                return True
        if path == ANSWER_SHEET and self._standing(old).counts:
            self.noticed[ANSWER_SHEET, "emptied"].append(self._standing(old).student)
        return False

    def _hold(self, old: ReadRow, row: Submission) -> None:
        whose = listed(row.owners or row.identity.values())
        reason = f"{row.place} now gives these answers to {whose}, so its id may have been wrong."
        for each in filter(None, map(self.store.submission, old.numbers)):
            self.store.put_submission(replace(each, reason=reason, awaits_roster=False))

    def _withdraw(self, old: ReadRow) -> None:
        for each in filter(None, map(self.store.submission, old.numbers)):
            self.store.put_submission(replace(each, discarded=True))

    def _standing(self, old: ReadRow) -> Submission:
        """The first submission that the row became, as it stands now."""
        taken = self.store.submission(old.numbers[0])
        assert taken
        rivals = filter(None, map(self.store.submission, taken.rivals))
        return in_force([taken, *rivals], self.store.placements())[0]

    def _repairs(self, old: ReadRow, row: Submission) -> list[str]:
        """Cells retyped from `1,200` to `1200`. Resaving does that too, so only pending ones."""
        respelled = [at for at in kept(old.row, row) if old.row.answers[at] != row.answers[at]]
        if not (unread := [at for at in respelled if not _is_number(old.row.answers[at])]):
            return []
        counted = counting(self.store.submissions(row.student))
        settled = {each.label for each in self.store.rulings(row.student)}
        return [
            label
            for label in unread
            if label in counted and counted[label].number in old.numbers and label not in settled
            if _is_number(row.answers[label]) and label not in row.suspect | row.damaged
        ]

    def _with_known_ids(self, rows: Sequence[Submission]) -> list[Submission]:
        """With no roster, an id that has lost or regained its zeros is known by earlier rows."""
        ids = {row.student for row in rows}
        taken = {each.student for each in self.store.submissions()}
        missing: dict[str, list[str]] = defaultdict(list)
        for id in taken - ids:
            if id.isdecimal():
                missing[id.lstrip("0")].append(id)
        fits = {id: missing[id.lstrip("0")] for id in ids - taken if id.isdecimal()}
        same = {id: found[0] for id, found in fits.items() if len(found) == 1}
        return [replace(row, student=same.get(row.student, row.student)) for row in rows]

    def _note_twice(self, compared: Compared) -> None:
        row = compared.row
        above = self.above.get(row.student) if row.student else None
        untimed = above and not (above.at or row.at or self.versions)
        if above and untimed and compared.relation == "new" and holding.conflicts(above, row):
            self.noticed[row.source, "twice"].append(row.student)
        self.above[row.student] = row


_CORRECTED = ("student", "name", "version", "identity", "candidates", "reason")


def _heading(row: Submission) -> tuple[object, ...]:
    """What a row says besides its answers. A name matters only where there is no roster."""
    return row.owners, row.version, row.version and row.name, bool(row.reason), bool(row.at)


def _is_number(text: str) -> bool:
    return read(text, Prompt("number")).status == "read"
