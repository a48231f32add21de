"""Final scores in the shapes that Canvas, Moodle and Excel take."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from statdrill.algebra.numbers import Q
from statdrill.render.phrases import points as worth
from statdrill.render.phrases import score
from statdrill.student import Student
from statdrill.tables.write import csv_bytes, csv_text

# Canvas takes a column with such a heading for one of its own totals, and drops it.
_CANVAS_TOTAL = re.compile(r"\b(Current|Final) (?=Score|Points|Grade)")
# It takes a number in brackets for the id of an assignment.
_CANVAS_ID = re.compile(r"\((\d+)\)")
_CANVAS_OWN = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")

Scores = Sequence[tuple[Student, Q]]


def gradebooks(title: str, out_of: Q, final: Scores) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    # With no byte-order mark, which Canvas would take for part of the first heading.
    yield "gradebook-canvas.csv", csv_text(_canvas(title, out_of, final)).encode()
    yield "gradebook-moodle.csv", csv_bytes(csv_text(_moodle(title, out_of, final)))
    yield "gradebook.xlsx", _workbook(out_of, final)


def _canvas(title: str, out_of: Q, final: Scores) -> Iterator[list[str]]:
    """Canvas wants its own identity cells back. `ID` is its own number, never a campus id."""
    exported = [student.canvas for student, _ in final if student.canvas]
    columns = [name for name, _ in exported[0]] if exported else list(_CANVAS_OWN)
    if "SIS User ID" in columns and "SIS Login ID" not in columns:
        columns.insert(columns.index("SIS User ID") + 1, "SIS Login ID")
    if "Section" not in columns:
        columns.append("Section")
    yield [*columns, _CANVAS_ID.sub(r"[\1]", _CANVAS_TOTAL.sub(r"\1-", title))]
    yield ["    Points Possible", *[""] * (len(columns) - 1), score(out_of)]
    for student, points in final:
        cells = dict(student.canvas) or {
            columns[0]: student.name or student.id,
            "SIS User ID": student.id,
            "SIS Login ID": student.login or student.email,
        }
        yield [*(cells.get(name, "") for name in columns), score(points)]


def _moodle(title: str, out_of: Q, final: Scores) -> Iterator[list[str]]:
    """Percentages, since Moodle makes a new grade item out of 100 whatever the file says."""
    keys = {
        "Email address": [student.email for student, _ in final],
        "ID number": [_id_number(student) for student, _ in final],
        "Username": [student.login for student, _ in final],
    }
    # The instructor picks one to match on, and a single cell that matches nobody stops the import.
    offered = {name: cells for name, cells in keys.items() if all(cells)} or {
        "Name": [student.name or student.id for student, _ in final],
        **{name: cells for name, cells in keys.items() if any(cells)},
    }
    yield [*offered, title]
    for index, (_, points) in enumerate(final):
        percent = score(100 * points / out_of) if out_of else "-"
        yield [*(cells[index] for cells in offered.values()), percent]


def _id_number(student: Student) -> str:
    """The student's id, or "" if that is really an address, a login or a name."""
    stands_in = student.id in (student.login, student.name) or re.search(r"[@\s]", student.id)
    return "" if stands_in else student.id


def _workbook(out_of: Q, final: Scores) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        # A fixed date, so that the same scores make the same file.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet("Scores")
        text, percent = (book.add_format({"num_format": code}) for code in ("@", "0.0%"))
        header = ("student", "name", "email", "score", "out_of", "percent")
        sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 0, 14)
        sheet.set_column(1, 2, 28)
        for row, (student, points) in enumerate(final, 1):
            for column, cell in enumerate((student.id, student.name, student.email)):
                sheet.write_string(row, column, cell, text)
            sheet.write_number(row, 3, float(score(points)))
            sheet.write_number(row, 4, float(score(out_of)))
            if out_of:
                sheet.write_number(row, 5, float(points / out_of), percent)
    return out.getvalue()


def import_steps(title: str, out_of: Q) -> list[str]:
    """How to bring the files into each system, a line for each."""
    return [
        f"Canvas: in Grades, choose Import and upload gradebook-canvas.csv ({worth(out_of)}).",
        "Moodle: in Grades, choose Import and upload gradebook-moodle.csv (percentages). Set Map "
        f'from and Map to alike, such as Email address, and map "{title}" to New grade item.',
    ]
