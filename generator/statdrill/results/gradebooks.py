"""Final scores in the shapes that Canvas, Moodle and Excel take."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from statdrill.algebra.numbers import Q
from statdrill.render.phrases import score
from statdrill.results.outcome import Outcome
from statdrill.tables.write import csv_bytes, csv_text

# Canvas takes a column with such a heading for one of its own totals, and drops it.
_CANVAS_TOTAL = re.compile(r"\b(Current|Final) (?=Score|Points|Grade)")
# It takes a number in brackets for the id of an assignment.
_CANVAS_ID = re.compile(r"\((\d+)\)")
_CANVAS_OWN = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def gradebooks(title: str, out_of: Q, final: Sequence[Outcome]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    yield "gradebook-canvas.csv", csv_bytes(csv_text(_canvas(title, out_of, final)))
    yield "gradebook-moodle.csv", csv_bytes(csv_text(_moodle(title, final)))
    yield "gradebook.xlsx", _workbook(final)


def _canvas(title: str, out_of: Q, final: Sequence[Outcome]) -> Iterator[list[str]]:
    """Canvas wants its own identity cells back. `ID` is its own number, never a campus id."""
    exported = [each.student.canvas for each in final if each.student.canvas]
    columns = [name for name, _ in exported[0]] if exported else list(_CANVAS_OWN)
    if "SIS User ID" in columns and "SIS Login ID" not in columns:
        columns.insert(columns.index("SIS User ID") + 1, "SIS Login ID")
    columns += ["Section"] * ("Section" not in columns)
    yield [*columns, _CANVAS_ID.sub(r"[\1]", _CANVAS_TOTAL.sub(r"\1-", title))]
    yield ["    Points Possible", *[""] * (len(columns) - 1), score(out_of)]
    for each in final:
        student = each.student
        cells = dict(student.canvas) or {
            columns[0]: student.name or student.id,
            "SIS User ID": student.id,
            "SIS Login ID": student.login or student.email,
        }
        yield [*(cells.get(name, "") for name in columns), score(each.score)]


def _moodle(title: str, final: Sequence[Outcome]) -> Iterator[list[str]]:
    """The instructor tells Moodle which column to match on. An empty one is not offered."""
    keys = {
        "Email address": [each.student.email for each in final],
        "ID number": [each.student.id for each in final],
        "Username": [each.student.login for each in final],
    }
    keys = {name: cells for name, cells in keys.items() if any(cells)}
    yield [*keys, title]
    for index, each in enumerate(final):
        yield [*(cells[index] for cells in keys.values()), score(each.score)]


def _workbook(final: Sequence[Outcome]) -> bytes:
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
        for row, each in enumerate(final, 1):
            for column, cell in enumerate((each.student.id, each.student.name, each.student.email)):
                sheet.write_string(row, column, cell, text)
            sheet.write_number(row, 3, float(score(each.score)))
            sheet.write_number(row, 4, float(score(each.out_of)))
            if each.out_of:
                sheet.write_number(row, 5, float(each.score / each.out_of), percent)
    return out.getvalue()
