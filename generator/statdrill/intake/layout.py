"""The layout of a table of answers: its header, and the column of each part."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import zip_longest

from statdrill.intake.part_headers import is_about_a_question, label_of
from statdrill.problem import Record
from statdrill.tables.headers import MAX_TITLE_ROWS, Roles, identity_columns, roles_of, squashed
from statdrill.tables.sheet import Row, Sheet, column_name

_MOODLE_RESPONSE = re.compile(
    r"(?:response|antwort|reponse|respuesta|risposta|resposta|antwoord)(\d{1,3})"
)
_ANSWER_TIME = re.compile(r"question\d+submittedat")
_DATE_AND_CLOCK = re.compile(r"(\d{4}|\d[./-]\d\d?[./-]\d).{0,30}\d[:h]\d\d")


class Layout(Record, frozen=True):
    header: Row
    rows: list[Row]
    roles: Roles
    parts: dict[int, str]
    """The label of each column that holds one part's answers."""
    responses: dict[int, str]
    """The question number of each column in a Moodle quiz's report."""

    @property
    def is_long(self) -> bool:
        """Whether there is a row for each answer."""
        return "part" in self.roles and "answer" in self.roles and not self.parts

    @property
    def has_answers(self) -> bool:
        return bool(self.parts or self.responses or self.is_long)

    @property
    def is_our_output(self) -> bool:
        """Whether it is a key or a table of results."""
        return self.is_long and not {"tolerance", "verdict"}.isdisjoint(self.header.cells)

    @property
    def answer_times(self) -> list[int]:
        """The columns in which Gradescope gives each answer a time of its own."""
        keys = map(squashed, self.header.cells)
        return [column for column, key in enumerate(keys) if _ANSWER_TIME.fullmatch(key)]

    @property
    def has_times(self) -> bool:
        """Whether the rows are dated, even under a header that is not understood.

        The order of such rows says nothing: many exports put the newest first.
        """
        dated = [*self.roles.get("time", ()), *self.roles.get("started", ()), *self.answer_times]
        return any(row.cell(column) for column in dated for row in self.rows) or any(
            _DATE_AND_CLOCK.search(row.cell(column)[:100])
            for column in (*self._unread_columns(), *self.roles.get("finished", ()))
            for row in self.rows[:MAX_TITLE_ROWS]
        )

    def unread_headers(self) -> list[str]:
        """The headers of the columns that hold something and are not read."""
        columns = [] if self.is_our_output else self._unread_columns()
        return [self.header.cells[at] or f"column {column_name(at)}" for at in columns]

    def _unread_columns(self) -> list[int]:
        used = {*self.parts, *self.responses}
        for role, columns in self.roles.items():
            if role not in ("part", "answer") or self.is_long:
                used.update(columns)
        return [
            column
            for column, header in enumerate(self.header.cells)
            if column not in used
            and not is_about_a_question(header)
            and any(row.cell(column) for row in self.rows)
        ]


def layout_of(sheet: Sheet, labels: Collection[str]) -> Layout:
    """The layout under the row that looks most like a header."""
    rows = _with_one_header(sheet.rows, labels)
    options = [_with_header(row, labels) for row in rows[:MAX_TITLE_ROWS]]
    scores = [
        (o.has_answers and bool(identity_columns(o.roles)), len(o.roles) + len(o.parts))
        for o in options
    ]
    at = scores.index(max(scores))
    best = options[at]
    rows = [row for row in rows[at + 1 :] if row.cells != best.header.cells]
    return Layout(best.header, rows, best.roles, best.parts, best.responses)


def _with_one_header(rows: list[Row], labels: Collection[str]) -> list[Row]:
    """Qualtrics heads a column up to three times: with a name, a wording and a code."""
    at = next((at for at, row in enumerate(rows[:MAX_TITLE_ROWS]) if "ResponseId" in row.cells), -1)
    below = [row for row in rows[at:] if not any('{"ImportId"' in cell for cell in row.cells[:2])]
    if len(below) < 2:
        return rows
    names, wordings, *responses = below
    if wordings.cell(names.cells.index("ResponseId")).startswith("R_"):  # a response already
        return below
    # Its own Q1, Q2, ... count the questions of the survey, which need not be the problems.
    labelled = any(label_of(wording, labels) for wording in wordings.cells)
    header = [
        wording if not roles_of([name]) and (labelled or roles_of([wording])) else name
        for name, wording in zip_longest(names.cells, wordings.cells, fillvalue="")
    ]
    return [Row(names.number, tuple(header)), *responses]


def _with_header(header: Row, labels: Collection[str]) -> Layout:
    """The layout, without rows, if this row is the header."""
    responses = {
        column: str(int(found[1]))
        for column, cell in enumerate(header.cells)
        if (found := _MOODLE_RESPONSE.fullmatch(squashed(cell)))
    }
    columns = defaultdict(list)
    for column, cell in enumerate(header.cells):
        wording = responses and is_about_a_question(cell)
        if column not in responses and not wording and (label := label_of(cell, labels)):
            columns[label].append(column)
    parts = {}
    for label, rivals in columns.items():
        # Beside a plain "1a", "1a working" is not the answer.
        plain = [column for column in rivals if squashed(header.cells[column]) == label]
        parts.update(dict.fromkeys(plain or rivals, label))
    return Layout(header, [], roles_of(header.cells), parts, responses)
