"""Bring answer files into the record: all of them or none, and nothing twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from statdrill.assignment import submissions
from statdrill.assignment.folder import is_as_written
from statdrill.assignment.sheets import ANSWER_SHEET
from statdrill.assignment.store import Store
from statdrill.assignment.submissions import Received
from statdrill.intake.submission import Submission
from statdrill.problem import encode
from statdrill.results.clashes import hold_clashes
from statdrill.results.marks import parts_of
from statdrill.results.sheet import take_sheet
from statdrill.roster.columns import roles_of
from statdrill.roster.identity import identity_of
from statdrill.roster.matching import Directory, Habits, Match
from statdrill.tables.sheet import Row


class Imported(NamedTuple):
    repeated: int
    """How many submissions had been read before."""
    notices: list[str]


def import_answers(store: Store, paths: Sequence[Path], encoding: str | None) -> Imported:
    """Read the answer sheet, and then `paths` in order. Hold the folder's lock."""
    reader = _Reader(store, encoding)
    sheet = store.folder / ANSWER_SHEET
    paths = [path for path in paths if path.resolve() != sheet.resolve()]
    typed_into = sheet.exists() and not is_as_written(store, ANSWER_SHEET)
    sheet_rows = [replace(r, sheet=True, at=None) for r in reader.read([sheet] * typed_into)]
    rows = reader.read(paths)
    named = {path.resolve() for path in paths}
    reader.notices += [
        f"{copy} is read only when it is given as ANSWERS, and this time it was not."
        for copy in map(sheet.with_suffix, (".xlsx", ".xls", ".ods"))
        if copy.exists() and copy.resolve() not in named
    ]
    with store.transaction():
        _match_again(store, reader)
        notices = take_sheet(store, list(hold_clashes(store, sheet_rows)))
        # A copy of the sheet must not bring back cells that later answers have replaced.
        for digest in _digests(sheet_rows):
            _is_unseen(store, digest)
        new = _take_files(store, list(hold_clashes(store, rows)), paths)
    return Imported(len(rows) - new, reader.notices + notices)


class _Reader:
    def __init__(self, store: Store, encoding: str | None) -> None:
        self.store, self.encoding = store, encoding
        self.assignment, self.students = store.assignment, store.students()
        self.notices: list[str] = []

    def read(self, paths: Sequence[Path]) -> list[Received]:
        if not paths:
            return []
        from statdrill.intake.answers import read_answers

        parts, versions = parts_of(self.store), self.assignment.versions
        intake = read_answers(
            paths,
            assignment=self.assignment.id,
            students=[] if versions else self.students,
            labels=list(parts),
            versions=[each.id for each in self.students] if versions else [],
            percent_labels=[label for label, (_, part) in parts.items() if part.unit == "%"],
            encoding=self.encoding,
        )
        self.notices += intake.notices
        return [self._received(work) for work in intake.submissions]

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.students)

    def match(self, identity: dict[str, str]) -> Match:
        who = identity_of(Row(0, tuple(identity.values())), roles_of(tuple(identity)))
        return self.directory.match(who, Habits())

    def _received(self, work: Submission) -> Received:
        received = Received(**asdict(work))
        if not work.reason or self.assignment.versions:
            return received
        only_doubt = self.match(work.identity) == Match(work.candidates, work.reason)
        return replace(received, awaits_roster=only_doubt)


def _match_again(store: Store, reader: _Reader) -> None:
    """Count the held rows of students who have since been added to the roster."""
    matched: dict[str, set[bytes]] = defaultdict(set)
    for row in submissions.held(store):
        work = row.work
        if (
            work.awaits_roster
            and not work.sheet
            and not (found := reader.match(work.identity)).doubt
        ):
            work = replace(work, student=found.students[0], reason="", candidates=())
            submissions.put(store, row._replace(student=work.student, state="counted", work=work))
            # Its file will now give this row under the student's id, which is not a new row.
            _is_unseen(store, digest := next(_digests([work])))
            matched[work.source].add(digest)
    if matched:
        files = _last_read(store).items()
        store.set_fact("files", {path: rows | matched[Path(path).name] for path, rows in files})


def _last_read(store: Store) -> dict[str, set[bytes]]:
    """The rows without a time that each named file held when it was last read, by its path."""
    return store.fact("files", dict[str, set[bytes]]) or {}


def _take_files(store: Store, rows: Sequence[Received], paths: Sequence[Path]) -> int:
    """A row seen before is passed over, unless its own file has been edited back to it."""
    names = Counter(path.name for path in paths)
    files = {p.name: str(p.resolve()) for p in paths if names[p.name] == 1 and p.is_file()}
    before = _last_read(store)
    now: dict[str, set[bytes]] = {}
    new = 0
    for work, digest in zip(rows, _digests(rows), strict=True):
        edited_back = False
        if work.at is None and (file := files.get(work.source)):
            now.setdefault(file, set()).add(digest)
            edited_back = file in before and digest not in before[file]
        if _is_unseen(store, digest) or edited_back:
            submissions.add(store, work)
            new += 1
    if now:
        store.set_fact("files", before | now)
    return new


def _digests(rows: Sequence[Received]) -> Iterator[bytes]:
    """What a row says, whatever its file is called. A repeat within one file is another row."""
    seen: Counter[tuple[str, bytes]] = Counter()
    for work in rows:
        who = work.student or [*sorted(work.identity.values()), *work.candidates]
        content = encode([who, work.version, sorted(work.answers.items()), work.at])
        seen[work.source, content] += 1
        yield sha256(b"%d%b" % (seen[work.source, content], content)).digest()[:16]


def _is_unseen(store: Store, digest: bytes) -> bool:
    return bool(store.db.execute("INSERT OR IGNORE INTO imported VALUES (?)", (digest,)).rowcount)
