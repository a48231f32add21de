"""Where a table of answers keeps what: its header, and the column of each part."""

import re
from collections import defaultdict
from collections.abc import Collection

from statdrill.intake.labels import is_about_a_question, label_of
from statdrill.problem import Record
from statdrill.roster.columns import MAX_TITLE_ROWS, Roles, identity_columns, roles_of, squashed
from statdrill.tables.sheet import Row, Sheet, column_name

_MOODLE_RESPONSE = re.compile(r"(?:response|antwort|reponse|respuesta|risposta)(\d{1,3})")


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

    def unknown_columns(self) -> list[str]:
        """The headers of the columns that hold something and are not read."""
        if self.is_our_output:
            return []
        used = {*self.parts, *self.responses}
        for role, columns in self.roles.items():
            if role not in ("part", "answer") or self.is_long:
                used.update(columns)
        return [
            header or f"column {column_name(column)}"
            for column, header in enumerate(self.header.cells)
            if column not in used
            and not is_about_a_question(header)
            and any(row.cell(column) for row in self.rows)
        ]


def layout_of(sheet: Sheet, labels: Collection[str]) -> Layout:
    """The layout under the row that looks most like a header."""
    options = [_under(row, labels) for row in sheet.rows[:MAX_TITLE_ROWS]]
    scores = [
        (o.has_answers and bool(identity_columns(o.roles)), len(o.roles) + len(o.parts))
        for o in options
    ]
    at = scores.index(max(scores))
    best = options[at]
    rows = [row for row in sheet.rows[at + 1 :] if row.cells != best.header.cells]
    return Layout(best.header, rows, best.roles, best.parts, best.responses)


def _under(header: Row, labels: Collection[str]) -> Layout:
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
