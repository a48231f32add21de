"""Read an assignment's answer sheet and answer files into rows, by file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from statdrill.assignment.holding import came_in
from statdrill.assignment.key_tables import ANSWER_SHEET
from statdrill.intake.submission import Submission
from statdrill.record.staging import is_as_written
from statdrill.record.store import Store
from statdrill.results.marked_papers import parts_of
from statdrill.settings import with_zone

_SHEET_COPY = re.compile(r"(?![.~]).*answer.?sheet.*\.(csv|tsv|txt|xlsx?|xlsm|ods|numbers)", re.I)


def read_files(
    store: Store, paths: Sequence[Path], encoding: str | None, notices: list[str]
) -> dict[str, list[Submission]]:
    """The answer sheet's rows, and then those of `paths` in order. Nothing is stored."""
    sheet = store.folder / ANSWER_SHEET
    paths = [path for path in paths if path.resolve() != sheet.resolve()]
    typed_into = sheet.exists() and not is_as_written(store, ANSWER_SHEET)
    in_sheet = _read(store, [sheet] if typed_into else [], encoding, notices)
    files: dict[str, list[Submission]] = defaultdict(list)
    files[ANSWER_SHEET] = [
        replace(row, sheet=True, at=None, at_otherwise=None, unread_time="", file=ANSWER_SHEET)
        for row in in_sheet
    ]
    # A file may be named twice, or by itself and in its folder.
    once = {(row.file, row.row): row for row in _read(store, paths, encoding, notices)}
    rows = [_with_zones(row) for row in once.values()]
    for row in _in_order_of_arrival(rows):
        if row.file != str(sheet.resolve()):
            files[row.file].append(row)
    named = {path.resolve() for path in paths}
    notices += [
        f"{copy} looks like a copy of {ANSWER_SHEET}, and was not read. If it holds answers, name"
        " it when you grade."
        for copy in sorted(store.folder.iterdir())
        if _SHEET_COPY.fullmatch(copy.name)
        and copy != sheet
        and named.isdisjoint((copy.resolve(), store.folder.resolve()))
    ]
    return files


def _in_order_of_arrival(rows: Sequence[Submission]) -> list[Submission]:
    """Reorder each student's saved files by when they came in. Other rows stay in place."""
    saved: dict[str, list[tuple[datetime, int]]] = defaultdict(list)
    for index, row in enumerate(rows):
        if row.received and row.student:
            saved[row.student].append((came_in(row) or row.received, index))
    ordered = list(rows)
    for own in saved.values():
        for (_, place), (_, index) in zip(own, sorted(own), strict=True):
            ordered[place] = rows[index]
    return ordered


def _with_zones(row: Submission) -> Submission:
    """Put each time that has no zone in this computer's, keeping its hour."""
    return replace(
        row,
        at=with_zone(row.at),
        at_otherwise=with_zone(row.at_otherwise),
        uploaded=with_zone(row.uploaded),
    )


def _read(
    store: Store, paths: Sequence[Path], encoding: str | None, notices: list[str]
) -> list[Submission]:
    if not paths:
        return []
    from statdrill.intake.read import read_answers

    plan = store.plan
    intake = read_answers(
        paths,
        assignment=plan.id,
        students=store.students(),
        labels=list(parts_of(store)),
        versions=list(store.file_stems()) if plan.versions else [],
        encoding=encoding,
    )
    notices += intake.notices
    return intake.submissions
