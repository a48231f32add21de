"""The sample class, and ways to write its files."""

import io
import json
import zipfile
from pathlib import Path

import xlsxwriter

from statdrill.intake.read import read_answers
from statdrill.roster.read import read_roster

SAMPLES = Path(__file__).parent / "fixtures" / "class"
LABELS = ["1a", "1b", "1c", "2a"]
JOSE, ZOE, JORG = "0012345", "0012346", "0012347"
CLASS = read_roster(SAMPLES / "excel-europe-roster.csv")
CANVAS_CLASS = read_roster(SAMPLES / "canvas-gradebook.csv")


def read(*paths, students=CLASS, labels=LABELS, **options):
    return read_answers(paths, assignment="hw3", students=students, labels=labels, **options)


def answers(intake):
    return [(work.student, work.answers) for work in counted(intake)]


def counted(intake):
    return [work for work in intake.submissions if not work.reason]


def held(intake):
    return [work for work in intake.submissions if work.reason]


def write(folder, content, name="table.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def saved(student=JOSE, **fields):
    usual = {"statdrill": 1, "assignment": "hw3", "student": student, "name": ""}
    return json.dumps(
        usual | {"saved": "2025-02-03T14:00:00.000Z", "answers": {"1a": "56"}} | fields
    )


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(hidden=(), edit=None, **sheets):
    """A cell is a value, or a value and its number format."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"strings_to_urls": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write(r, c, cell[0], book.add_format({"num_format": cell[1]}))
                    else:
                        sheet.write(r, c, cell)
            if name in hidden:
                sheet.hide()
            if edit:
                edit(sheet)
    return data.getvalue()


def ods(rows):
    """`rows` is the XML of one sheet's rows."""
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    return zipped(
        {
            "mimetype": kind,
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Answers">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_text(text, attributes=""):
    return (
        f'<table:table-cell office:value-type="string" {attributes}><text:p>{text}</text:p>'
        "</table:table-cell>"
    )
