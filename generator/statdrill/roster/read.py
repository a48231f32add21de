"""The class list: a plain table, or an export from Canvas, Moodle or another LMS."""

import re
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from statdrill.errors import UserError, listed, located
from statdrill.roster.identity import Identity, comparable_id, identity_of, name_and_address
from statdrill.roster.other_rows import student_rows
from statdrill.student import MAX_STUDENTS, Student
from statdrill.tables.damage import ERROR
from statdrill.tables.headers import (
    MAX_TITLE_ROWS,
    MOODLE_IDS,
    Roles,
    identity_columns,
    roles_of,
    squashed,
)
from statdrill.tables.read import read_sheets
from statdrill.tables.sheet import Row, Sheet
from statdrill.tables.text import read_bytes

MAX_IDENTITY_CHARACTERS = 300

_MOST_EXTRA_ROWS = 100
"""Below the header but not students: totals, notes and an LMS's own."""

# In the order that Canvas asks for on import.
_CANVAS_CELLS = (
    "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID",
    "Integration ID", "Root Account", "Section",
)  # fmt: skip
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d")
_ADD_HEADER = "Put a header row, such as 'id,name,email', above the students."


def read_roster(
    path: str | PathLike[str],
    encoding: str | None = None,
    notify: Callable[[str], None] = lambda _: None,
) -> list[Student]:
    """The students, in the file's order. `notify` hears of whatever the user should check."""

    def note(message: str) -> None:
        notify(f"{path}: {message}")

    with located(path):
        sheets = read_sheets(read_bytes(Path(path)), encoding)
        students = _students(*_header_and_rows(sheets), note)
    # A roster has too few letters to tell one code page from another, but its owner can.
    accented = [text for each in students if not (text := each.name or each.id).isascii()]
    if accented and sheets[0].code_page_assumed:
        note(
            f"not UTF-8, so it was read as Western Windows text: {listed(accented[:3])}."
            " If that is garbled, save it as xlsx or CSV UTF-8, or run again with --encoding"
            " mac-roman (Mac), cp1250 (Central European) or cp1251 (Cyrillic)."
        )
    return students


def _header_and_rows(sheets: list[Sheet]) -> tuple[Row, list[Row]]:
    sheets = [sheet for sheet in sheets if not sheet.hidden] or sheets
    headed = [(sheet, at) for sheet in sheets if (at := _header(sheet)) is not None]
    if len(headed or sheets) > 1:
        names = ", ".join(f"'{sheet.name}'" for sheet in [s for s, _ in headed] or sheets)
        raise UserError(
            f"sheets {names} could each be the roster. Put the class on one sheet, and hide"
            " or delete the others."
        )
    if not headed:
        return _bare_list(sheets[0].rows)
    sheet, at = headed[0]
    header = sheet.rows[at]
    return header, [row for row in sheet.rows[at + 1 :] if row.cells != header.cells]


def _header(sheet: Sheet) -> int | None:
    """Which row is the header: the first that says most about who the students are."""
    counts = [len(identity_columns(roles_of(row.cells))) for row in sheet.rows[:MAX_TITLE_ROWS]]
    return counts.index(max(counts)) if any(counts) else None


def _bare_list(rows: list[Row]) -> tuple[Row, list[Row]]:
    """A header for one column of ids, names or addresses, and its rows."""
    entries = []
    for row in rows:
        cells = [cell for cell in row.cells if cell]
        if len(cells) > 1 and not (len(cells) == 2 and _is_surname_first(cells)):
            raise UserError(f"row {row.number}: no header says which cell is the id. {_ADD_HEADER}")
        entries.append(", ".join(cells))
    first, *rest = entries
    for is_kind in (_is_address, _is_code):
        if len(rest) > 1 and all(map(is_kind, rest)) and not is_kind(first):
            raise UserError(
                f"row {rows[0].number}: is '{first}' a student or a heading? Put a row that says"
                " 'id' just above the first student."
            )
    return Row(0, ("id",)), [Row(r.number, (e,)) for r, e in zip(rows, entries, strict=True)]


def _is_surname_first(cells: Sequence[str]) -> bool:
    """Whether the two cells are "Doe, Jo", split at its comma. An address may follow."""
    return _is_name(cells[0]) and _is_name(name_and_address(cells[1])[0] or cells[1])


def _is_address(text: str) -> bool:
    return "@" in text


def _is_code(text: str) -> bool:
    return " " not in text and _has_digit(text)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_name(text: str) -> bool:
    return "@" not in text and not _has_digit(text) and not text.islower()


def _students(header: Row, rows: list[Row], notify: Callable[[str], None]) -> list[Student]:
    if len(rows) > MAX_STUDENTS + _MOST_EXTRA_ROWS:
        raise UserError(f"more than the limit of {MAX_STUDENTS:,} students. Split the class.")
    roles = roles_of(header.cells)
    rows = [_fitted(row, header, roles) for row in student_rows(rows, roles, notify)]
    if "id" in roles:  # one column gives the ids, so that a gap in it is seen
        filled = [column for column in roles["id"] if any(row.cell(column) for row in rows)]
        roles["id"] = filled[:1]
    people = [(row, identity_of(row, roles)) for row in rows]
    if not people:
        raise UserError(f"there are no students below the header in row {header.number}. Add them.")
    students = []
    seen: dict[str, int] = {}
    for (row, who), id in zip(people, _ids(header, roles, [w for _, w in people]), strict=True):
        with located(f"row {row.number}"):
            _check(id, who, row, roles)
            if (earlier := seen.setdefault(comparable_id(id), row.number)) != row.number:
                raise UserError(
                    f"'{id}' is also in row {earlier}. Give each student an id of their own, or"
                    " delete the repeated row."
                )
        students.append(_student(id, who, row, header))
    return students


def _fitted(row: Row, header: Row, roles: Roles) -> Row:
    """The row, with a name that was split at its comma rejoined. Other extra cells are refused."""
    width = len(header.cells)
    if not any(row.cells[width:]):
        return row
    ends_with_name = width == 1 or roles.get("name") == [width - 1]
    if ends_with_name and len(row.cells) == width + 1 and _is_surname_first(row.cells[-2:]):
        return Row(row.number, (*row.cells[:-2], ", ".join(row.cells[-2:])))  # Doe, Jo
    raise UserError(
        f"row {row.number} has more cells than the header. Put quotation marks around a name that"
        " has a comma in it, or give each column a header."
    )


def _ids(header: Row, roles: Roles, people: list[Identity]) -> list[str]:
    """Each student's id, from the best column that the table has. A login fills a gap in it."""
    options = [
        (*(cells[0] if cells else "" for cells in (who.ids, who.logins, who.emails)), who.canvas)
        for who in people
    ]
    moodle = {squashed(name) for name in MOODLE_IDS.split(",")}
    if "canvas" in roles or ("last" in roles and moodle & set(map(squashed, header.cells))):
        # An LMS leaves the campus id empty for guests.
        return [next(filter(None, row), "") for row in options]
    columns = [list(column) for column in zip(*options, strict=True) if any(column)]
    if not columns:
        return ["" if "id" in roles else who.name for who in people]
    # A column headed "Student" often holds names, which make poor ids.
    named = "name" not in roles and len(columns) > 1 and all(" " in id for id in columns[0])
    ids = columns[1 if named and all(columns[1]) else 0]
    return [id or next(iter(who.logins), "") for id, who in zip(ids, people, strict=True)]


def _check(id: str, who: Identity, row: Row, roles: Roles) -> None:
    if not id:
        whose = f"'{who.name}'" if who.name else "this student"
        raise UserError(f"{whose} has no id. Fill it in, or delete the row.")
    if ERROR.fullmatch(f"#{id}") or _ROUNDED.fullmatch(id) or row.dates & {*roles.get("id", ())}:
        raise UserError(
            f"a spreadsheet has turned the id into '{id}'. Format the column as text and enter the"
            " ids again."
        )
    if max(map(len, (who.name, *who.keys))) > MAX_IDENTITY_CHARACTERS:
        raise UserError(
            f"an id or name is longer than {MAX_IDENTITY_CHARACTERS} characters. Check that this"
            " file is the roster."
        )


def _student(id: str, who: Identity, row: Row, header: Row) -> Student:
    keys = (*who.emails, *(key for key in who.keys if "@" in key))
    names = (who.name, *(key for key in who.ids if " " in key and _is_name(key)))
    headers = [squashed(cell) for cell in header.cells] if who.canvas else []
    return Student(
        id,
        name=next(filter(None, names), ""),
        email=next(iter(keys), ""),
        login=next(iter(who.logins), ""),
        canvas=tuple(
            (name, who.canvas if name == "ID" else row.cell(headers.index(squashed(name))))
            for name in _CANVAS_CELLS
            if squashed(name) in headers
        ),
    )
