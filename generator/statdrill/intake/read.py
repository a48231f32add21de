"""Answers from tables, saved files, folders and zips, each given to its student."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from statdrill.errors import UserError, listed, quoted
from statdrill.intake.ambiguous_dates import check_day_and_month
from statdrill.intake.answer_table import AnswerTable
from statdrill.intake.found_files import FoundFile, files_in
from statdrill.intake.layout import Layout, layout_of
from statdrill.intake.row_order import in_order
from statdrill.intake.saved_file import looks_saved, read_saved
from statdrill.intake.submission import Intake, Submission
from statdrill.intake.uploads import Upload, filed_under, upload_of
from statdrill.roster.identity import Identity, comparable_id
from statdrill.roster.matching import Directory, FileClues, Match
from statdrill.student import Student
from statdrill.tables.headers import identity_columns
from statdrill.tables.read import read_sheets

_SAVED_NAME = re.compile(r"\.json(\.txt)?$|\.answers[^./]*(\.txt)?$", re.IGNORECASE)


def read_answers(
    paths: Iterable[str | PathLike[str]],
    *,
    assignment: str,
    students: Sequence[Student],
    labels: Sequence[str],
    versions: Sequence[str] = (),
    encoding: str | None = None,
) -> Intake:
    """Read every file, folder and zip in `paths`.

    A table that was named and cannot be used is a `UserError`. A saved file, or anything found in
    a folder or a zip, is then only a notice, so that one student's file never stops the class.
    """
    reader = _AnswerFiles(assignment, students, labels, versions, encoding)
    for path in paths:
        reader.folder = Path(path).resolve().parent
        for file in files_in(Path(path), reader.intake.notices.append):
            saved = looks_saved(file.data) or bool(_SAVED_NAME.search(file.name))
            try:
                if not saved and file.name.lower().endswith((".html", ".htm")):
                    raise UserError(
                        "this is a web page, which holds no answers. Ask for the .answers.json file"
                        " that a handout's Save button makes."
                    )
                if saved:
                    reader.saved_file(file)
                else:
                    reader.table(file)
            except UserError as error:
                if file.named and not saved:
                    raise UserError(f"{path}: {error}") from None
                reader.intake.notices.append(f"{file.name} was not read: {error}")
    check_day_and_month(reader.intake)
    return reader.intake


class _AnswerFiles:
    def __init__(
        self,
        assignment: str,
        students: Sequence[Student],
        labels: Sequence[str],
        versions: Sequence[str],
        encoding: str | None,
    ) -> None:
        self.assignment, self.encoding = assignment, encoding
        self.directory = Directory(students)
        self.labels = dict.fromkeys(labels)
        self.versions = {version.casefold(): version for version in versions}
        self.intake = Intake()
        self.folder = Path()

    def saved_file(self, file: FoundFile) -> None:
        work = read_saved(
            file.data,
            assignment=self.assignment,
            labels=self.labels,
            received=file.received,
            notify=partial(self._notify, file.name),
        )
        if work:
            id, name = work.identity.values()
            who = Identity(ids=(id,) if id else (), name=name)
            upload = upload_of(file.name) or Upload(filed_under(file.name))
            work = self._placed(work, file.name, upload)
            senders = self.directory.uploaders(upload.who)
            self.intake.submissions.append(self._matched(work, who, FileClues(), senders))

    def table(self, file: FoundFile) -> None:
        upload = upload_of(file.name) or Upload(Identity())
        layouts = self._layouts(file)
        found = []
        sheet_of: dict[str, str] = {}
        for sheet, layout in layouts.items():
            source = f"{file.name}, sheet '{sheet}'" if len(layouts) > 1 else file.name
            for work in self._rows(layout, source, upload):
                if work.student and sheet_of.setdefault(work.student, sheet) != sheet:
                    raise UserError(
                        f"sheets {listed([sheet_of[work.student], sheet])} both have answers"
                        f" from '{work.student}'. Hide or delete any that is for other work."
                    )
                found.append(work)
        self.intake.submissions += found

    def _rows(self, layout: Layout, source: str, upload: Upload) -> list[Submission]:
        notify = partial(self._notify, source)
        attempts = AnswerTable(layout, self.labels, notify).attempts()
        clues = self.directory.clues([attempt.who for attempt in attempts])
        senders = self.directory.uploaders(upload.who)
        for place, attempt in enumerate(attempts):
            work = self._placed(attempt.work, source, upload)
            if senders:  # a student's own table cannot vouch for its times
                work = replace(work, at=None, at_otherwise=None)
            if self.versions and "version" not in layout.roles:  # a key has it under "student"
                written = (id for id in attempt.who.ids if id in self.versions.values())
                work = replace(work, version=next(written, ""))
            work = self._matched(work, attempt.who, clues, senders)
            attempts[place] = attempt._replace(work=work)
        if layout.has_times and not senders:
            return in_order(attempts, notify)
        return [attempt.work for attempt in attempts]

    def _layouts(self, file: FoundFile) -> dict[str, Layout]:
        """The sheets that hold answers, by name."""
        sheets = read_sheets(file.data, self.encoding)
        shown = [sheet for sheet in sheets if not sheet.hidden] or sheets
        layouts = {sheet.name: layout_of(sheet, self.labels) for sheet in shown}
        usable = {
            name: layout
            for name, layout in layouts.items()
            if layout.has_answers and identity_columns(layout.roles)
        }
        if not usable:
            nearest = max(layouts.values(), key=lambda layout: layout.has_answers)
            lack, fix = "names a part", f"Head the answers {listed(self.labels)}"
            if nearest.has_answers:
                lack, fix = "says who the student is", "Head one 'student', 'login' or 'email'"
            raise UserError(
                f"no column {lack}; row {nearest.header.number} has"
                f" {listed(filter(None, nearest.header.cells))}. {fix}, as in answer-sheet.csv."
            )
        if not file.named and any(layout.is_our_output for layout in usable.values()):
            raise UserError("it is a key or a table of results. To grade it, name the file itself.")
        if others := [sheet.name for sheet in sheets if sheet.name not in usable]:
            self._notify(file.name, f"hidden or without answers, and not read: {listed(others)}.")
        return usable

    def _match(self, who: Identity, clues: FileClues, senders: frozenset[str]) -> Match:
        if self.versions:
            id = next(iter(who.keys), who.name)
            return Match((comparable_id(id),)) if id else Match((), "No student is named.")
        match = self.directory.match(who, clues)
        if senders and senders.isdisjoint(match.students):
            return Match(
                (*match.students, *sorted(senders)),
                match.doubt
                or f"The file is named for {listed(sorted(senders))} but holds the answers of"
                f" '{match.students[0]}'.",
            )
        return match

    def _placed(self, work: Submission, source: str, upload: Upload) -> Submission:
        file = str(self.folder / source)
        return replace(work, source=source, file=file, uploaded=upload.at, marked_late=upload.late)

    def _matched(
        self, work: Submission, who: Identity, clues: FileClues, senders: frozenset[str]
    ) -> Submission:
        """The work with its student and version, or else with the reason why it is held."""
        match = self._match(who, clues, senders)
        version, doubt = self._version(work.version)
        known = None if match.doubt else self.directory.students.get(match.students[0])
        reason = " ".join(filter(None, (match.doubt, doubt, work.reason)))
        return replace(
            work,
            student="" if reason else match.students[0],
            name=(known and known.name) or who.name,
            version=version,
            reason=reason,
            candidates=match.students if reason else (),
        )

    def _version(self, written: str) -> tuple[str, str]:
        """The version, or else why there is none."""
        if not self.versions:
            return "", ""
        if version := self.versions.get(written.casefold().removeprefix("version").strip(" .:()")):
            return version, ""
        if not written:
            return "", "No version is given."
        return "", f"There is no version {quoted(written)}."

    def _notify(self, source: str, message: str) -> None:
        self.intake.notices.append(f"{source}: {message}")
