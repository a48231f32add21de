"""Answers from tables, saved files, folders and zips, each given to its student."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from statdrill.errors import UserError, listed
from statdrill.intake.ambiguous_dates import check_day_and_month
from statdrill.intake.archive import File, files_in
from statdrill.intake.entry import Entry
from statdrill.intake.layout import Layout, layout_of
from statdrill.intake.responses import Responses
from statdrill.intake.saved import looks_saved, read_saved
from statdrill.intake.submission import Intake, Submission
from statdrill.intake.uploads import filed_under, uploader
from statdrill.roster.columns import identity_columns
from statdrill.roster.identity import same_id
from statdrill.roster.matching import Directory, Habits, Match
from statdrill.student import Student
from statdrill.tables.read import read_sheets

_SAVED_NAME = re.compile(r"\.json(\.txt)?$|\.answers[^./]*(\.txt)?$", re.IGNORECASE)


def read_answers(
    paths: Iterable[str | PathLike[str]],
    *,
    assignment: str,
    students: Sequence[Student],
    labels: Sequence[str],
    versions: Sequence[str] = (),
    percent_labels: Collection[str] = (),
    encoding: str | None = None,
) -> Intake:
    """Read every file, folder and zip in `paths`.

    A table that was named and cannot be used is a `UserError`. A saved file, or anything found in
    a folder or a zip, is then only a notice, so that one student's file never stops the class.
    """
    reader = _Reader(assignment, students, labels, versions, percent_labels, encoding)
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
                (reader.saved_file if saved else reader.table)(file)
            except UserError as error:
                if file.named and not saved:
                    raise UserError(f"{path}: {error}") from None
                reader.intake.notices.append(f"{file.name} was not read: {error}")
    check_day_and_month(reader.intake)
    return reader.intake


class _Reader:
    def __init__(
        self,
        assignment: str,
        students: Sequence[Student],
        labels: Sequence[str],
        versions: Sequence[str],
        percent_labels: Collection[str],
        encoding: str | None,
    ) -> None:
        self.assignment, self.percent_labels, self.encoding = assignment, percent_labels, encoding
        self.directory = Directory(students)
        self.labels = dict.fromkeys(labels)
        self.versions = {version.casefold(): version for version in versions}
        self.intake = Intake()
        self.folder = Path()

    def saved_file(self, file: File) -> None:
        entry = read_saved(
            file.data,
            assignment=self.assignment,
            labels=self.labels,
            received=file.received,
            notify=partial(self._notify, file.name),
        )
        senders = self.directory.uploaders(uploader(file.name) or filed_under(file.name))
        self._admit(entry, self._match(entry, Habits(), senders), file.name)

    def table(self, file: File) -> None:
        senders = self.directory.uploaders(who) if (who := uploader(file.name)) else frozenset()
        layouts = self._layouts(file)
        found = []
        sheet_of: dict[str, str] = {}
        for sheet, layout in layouts.items():
            source = f"{file.name}, sheet '{sheet}'" if len(layouts) > 1 else file.name
            notify = partial(self._notify, source)
            entries = Responses(layout, self.labels, self.percent_labels, notify).entries()
            habits = self.directory.habits([entry.who for entry in entries])
            for entry in entries:
                if senders:  # a student's own table cannot vouch for its times
                    entry.at = entry.at_otherwise = None
                match = self._match(entry, habits, senders)
                if not match.doubt and sheet_of.setdefault(match.students[0], sheet) != sheet:
                    raise UserError(
                        f"sheets {listed([sheet_of[match.students[0]], sheet])} both have answers"
                        f" from '{match.students[0]}'. Hide or delete any that is for other work."
                    )
                found.append((entry, match, source))
        for entry, match, source in found:
            self._admit(entry, match, source)

    def _layouts(self, file: File) -> dict[str, Layout]:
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

    def _match(self, entry: Entry, habits: Habits, senders: frozenset[str]) -> Match:
        if self.versions:
            id = next(iter(entry.who.keys), entry.who.name)
            return Match((same_id(id),)) if id else Match((), "No student is named.")
        match = self.directory.match(entry.who, habits)
        if senders and senders.isdisjoint(match.students):
            return Match(
                (*match.students, *sorted(senders)),
                match.doubt
                or f"The file is named for {listed(sorted(senders))} but holds the answers of"
                f" '{match.students[0]}'.",
            )
        return match

    def _admit(self, entry: Entry, match: Match, source: str) -> None:
        version, doubt = self._version(entry)
        known = None if match.doubt else self.directory.students.get(match.students[0])
        reason = " ".join(filter(None, (match.doubt, doubt, entry.doubt)))
        self.intake.submissions.append(
            Submission(
                student="" if reason else match.students[0],
                name=(known and known.name) or entry.who.name,
                version=version,
                identity=entry.written,
                answers=entry.answers,
                damaged=entry.damaged,
                suspect=entry.suspect,
                at=entry.at,
                at_otherwise=entry.at_otherwise if entry.at_otherwise != entry.at else None,
                source=source,
                file=str(self.folder / source),
                row=entry.row,
                reason=reason,
                candidates=match.students if reason else (),
            )
        )

    def _version(self, entry: Entry) -> tuple[str, str]:
        """The version, or else why there is none."""
        if not self.versions:
            return "", ""
        written = entry.version
        if written is None:  # a key has the version under "student"
            written = next((id for id in entry.who.ids if id in self.versions.values()), "")
        if version := self.versions.get(written.casefold().removeprefix("version").strip(" .:()")):
            return version, ""
        if not written:
            return "", "No version is given."
        return "", f"There is no version {listed([written])}."

    def _notify(self, source: str, message: str) -> None:
        self.intake.notices.append(f"{source}: {message}")
