"""Store what is new in answer files. One rule serves every source: only a changed cell is new.

`rereading` pairs each row with an earlier one, `holding` says when a new one must wait, and
`taken_row` changes what an earlier one became.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from statdrill.assignment import holding
from statdrill.assignment.key_tables import ANSWER_SHEET
from statdrill.assignment.rereading import MAX_SEARCHED, Compared, Readings, kept, same_time
from statdrill.assignment.taken_row import TakenRow
from statdrill.errors import listed
from statdrill.intake.submission import Submission
from statdrill.record.store import Store
from statdrill.record.submissions import ReadFile, ReadRow, counting
from statdrill.roster.matching import Directory, Match, same_name

_NOTICES = {
    "twice": "there is more than one row for {}, and no time. Where they differ, the later counts.",
    "cleared": "these were cleared, and no longer count: {}.",
    "emptied": "the rows of {} are now empty, but what they held still counts unless discarded.",
    "blanked": "these are now empty, but what they held still counts unless discarded: {}.",
    "moved": "answers moved to another student, and no longer count for the first: {}.",
    "ahead": "the clock of {} runs ahead, so the time that the file reached you is used.",
}
_HEADING = ("student", "name", "version", "identity", "candidates", "reason")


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
        # About the file in hand:
        self.known = False
        """Whether it has been read before under this path."""
        self.same_file = False
        """Whether it still has rows that it had. A name like responses.csv is also used afresh."""
        self.above: dict[str, Submission] = {}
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
                    self.store.put_submission(self._dated(found))

    def file(self, path: str, rows: Sequence[Submission]) -> None:
        record, is_sheet = self.readings.files.get(path, ReadFile()), path == ANSWER_SHEET
        self.known, self.above = is_sheet or path in self.readings.files, {}
        rows = self._with_known_ids(rows) if self.versions else rows
        compared, gone = self.readings.compare(path, rows, self.known)
        self.same_file = is_sheet or any(each.relation == "same" for each in compared)
        for index, (row, relation, old) in enumerate(compared):
            if old and relation == "moved" and not self._is_corrected_id(old, row):
                compared[index] = Compared(row, "new")
                gone.append(old)
        changed = [each for each in compared if each.relation in ("new", "edited")]
        withdrawn = self._follow_departures(gone, changed, is_sheet)
        current = []
        for each in compared:
            current.append(self._row(each))
            self._note_twice(each)
        if current != record.rows:
            still = {(each.numbers, each.row.student) for each in current + withdrawn}
            left = [old for old in record.rows if (old.numbers, old.row.student) not in still]
            self.readings.put(path, record := ReadFile(current, record.earlier + left))
            self.store.put_file(path, record)

    def _row(self, compared: Compared) -> ReadRow:
        row, relation, old = compared
        if old is None:
            return ReadRow(row, self._add(row))
        if relation in ("same", "seen") and row.owners == old.row.owners and not old.row.reason:
            # A row that counted is not put in doubt by the rows beside it.
            row = replace(row, student=old.row.student, reason="", candidates=())
        taken = TakenRow(self.store, old)
        repairs, corrected = taken.repairs(row), _heading(old.row) != _heading(row)
        if relation in ("same", "seen") and not repairs:
            self.repeated += not row.sheet
            if not corrected or (relation == "seen" and row.at_otherwise == old.row.at_otherwise):
                return old
        if corrected and not self._correct(taken, row):
            return ReadRow(row, self._add(row))
        same = [label for label in kept(old.row, row) if label not in repairs]
        # The text as first typed is what later readings are compared with.
        whole = replace(row, answers=row.answers | {at: old.row.answers[at] for at in same})
        edit = holding.only(row, [label for label in row.answers if label not in same])
        cleared = tuple(label for label in old.row.answers if label not in row.answers)
        if not edit.answers and not cleared:
            return ReadRow(whole, old.numbers)
        if (stands := taken.standing).held:
            taken.withdraw()
            return ReadRow(row, self._add(row))
        if stands.counts:
            edit = replace(edit, student=stands.student, version=stands.version, reason="")
            self._note_cleared(taken, edit, cleared)
        edit = replace(edit, cleared=cleared if row.sheet else ())
        vouched = self.known and stands.counts
        added = self._put(edit) if vouched else self._add(edit, continues=stands.counts)
        return ReadRow(whole, old.numbers + added)

    def _add(self, row: Submission, continues: bool = False) -> tuple[int, ...]:
        """Store a row that nothing in its file vouches for, held wherever there is doubt."""
        if row.reason:
            match = None if self.versions else self.directory.match_written(row.identity)
            return self._put(replace(row, awaits_roster=match == Match(row.candidates, row.reason)))
        as_dated, row = row.at, self._dated(row)
        # A row below another of the same student's is newer than what that one said.
        first_in_file = row.student not in self.above
        if not (first_in_file or self.versions or row.late):
            return self._put(row)
        history = self.store.submissions(row.student)
        counted = counting(history)
        if row.late and all(at in counted and at in kept(counted[at], row) for at in row.answers):
            return self._put(replace(row, discarded=True))
        if self.versions and not continues:
            row = holding.with_id_clash(row, history)
        if row.counts:
            clock = holding.Clock(self.now, self.before_this_run, ran_ahead=row.at != as_dated)
            row = holding.with_order_in_doubt(row, history, clock)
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
        if self.versions or not row.student:
            return row
        account = self.store.account(row.student)
        return replace(row, late=holding.lateness(row, self.terms, account, self.now))

    def _is_corrected_id(self, old: ReadRow, row: Submission) -> bool:
        """Two students can give the same answers, so more than that must tie the rows together."""
        stands = TakenRow(self.store, old).standing
        in_place = bool(row.at) or (self.known and row.row == old.row.row)
        harmless = not stands.counts or stands.student == row.student
        return row.sheet or harmless or (self.same_file and in_place and _one_name(old.row, row))

    def _correct(self, taken: TakenRow, row: Submission) -> bool:
        """Give an earlier row this one's id, name, version and time, in its place in the order.

        False if the instructor had decided otherwise on it. The row then has to be taken afresh.
        """
        stands = taken.standing
        if taken.is_decided and row.owners != taken.row.owners:
            return (row.student, row.version) == (stands.student, stands.version)
        if stands.counts and row.student not in ("", stands.student) and not taken.is_decided:
            self.noticed[row.source, "moved"].append(f"{stands.student} to {row.student}")
        for each in taken.submissions:
            fixed = replace(each, **{name: getattr(row, name) for name in _HEADING})
            if not each.at or each.at_otherwise:
                fixed = replace(fixed, at=row.at, at_otherwise=row.at_otherwise)
            stays = each.student == row.student
            if self.versions:
                history = self.store.submissions(row.student) if row.student else []
                others = [other for other in history if other.number not in taken.numbers]
                fixed = holding.with_id_clash(replace(fixed, clash="", rivals=()), others)
                fixed = replace(fixed, former_id=each.student) if each.counts else fixed
            self.store.put_submission(fixed if stays and each.counts else self._dated(fixed))
        return True

    def _follow_departures(
        self, gone: Sequence[ReadRow], changed: Sequence[Compared], is_sheet: bool
    ) -> list[ReadRow]:
        """Answers that left their row may have gone to another. Returns the rows taken back."""
        departures = [(old, list(old.row.answers)) for old in gone]
        for row, _, old in changed if not is_sheet else ():
            if old and (cleared := [at for at in old.row.answers if at not in row.answers]):
                departures.append((old, cleared))
        searched, withdrawn = changed if len(departures) <= MAX_SEARCHED else (), []
        for old, labels in departures:
            taken = TakenRow(self.store, old)
            stands, whole = taken.standing, len(labels) == len(old.row.answers)
            heir = next((e for e in searched if self._inherits(e, taken, stands, labels)), None)
            if heir is None:
                if is_sheet and stands.counts:
                    self.noticed[ANSWER_SHEET, "emptied"].append(stands.student)
            elif stands.counts and not (is_sheet and len(_arrived(heir, old.row)) == len(labels)):
                whose = listed(heir.row.owners or heir.row.identity.values())
                reason = f"{heir.row.place} now has such answers under {whose}, so the id here"
                taken.hold(labels, f"{reason} may have been wrong.")
            elif whole:
                if stands.counts:
                    moved = f"{stands.student} to {heir.row.student or 'a held row'}"
                    self.noticed[ANSWER_SHEET, "moved"].append(moved)
                taken.withdraw()
                withdrawn.append(old)
        return withdrawn

    def _inherits(
        self, heir: Compared, taken: TakenRow, stands: Submission, labels: list[str]
    ) -> bool:
        """Whether `heir` may be where the answers to `labels` went."""
        old, row = taken.row, heir.row
        shared = len(_arrived(heir, old).intersection(labels))
        if row.owners == stands.owners:
            # A held row that comes again with its time corrected is replaced.
            return bool(stands.held) and shared == len(old.answers)
        if not same_time(old, row) or not (row.sheet or _one_name(old, row)):
            return False
        in_place = heir.relation == "new" and row.row == old.row and not row.sheet
        if shared == len(labels) or (self.same_file and (2 * shared > len(labels) or in_place)):
            return True
        return shared > 0 and stands.counts and not row.sheet and taken.replaces_others()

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

    def _note_cleared(self, taken: TakenRow, edit: Submission, cleared: Sequence[str]) -> None:
        counted = {label for each in taken.submissions if each.counts for label in each.answers}
        if self.same_file and (places := [f"{edit.student} {k}" for k in cleared if k in counted]):
            self.noticed[edit.source, "cleared" if edit.sheet else "blanked"] += places

    def _note_twice(self, compared: Compared) -> None:
        row = compared.row
        above = self.above.get(row.student) if row.student else None
        untimed = above and not (above.at or row.at or self.versions)
        if above and untimed and compared.relation == "new" and holding.conflicts(above, row):
            self.noticed[row.source, "twice"].append(row.student)
        self.above[row.student] = row


def _heading(row: Submission) -> tuple[object, ...]:
    """What a row says besides its answers. A name matters only where there is no roster."""
    doubts = bool(row.reason), not row.at, bool(row.at_otherwise)
    return row.owners, row.version, row.version and row.name, doubts


def _one_name(old: Submission, row: Submission) -> bool:
    """On an exam in versions, rows that differ in both id and name are two people's."""
    return not row.version or same_name(old.name, row.name)


def _arrived(heir: Compared, old: Submission) -> set[str]:
    """The parts in which `heir` has newly got the answer that `old` gave."""
    had = kept(heir.earlier.row, heir.row) if heir.earlier else ()
    return set(kept(old, heir.row)).difference(had)
