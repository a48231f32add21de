"""What calamine cannot tell about an xlsx or ods file: its extent, and its number formats.

Calamine lays a sheet out as a full grid, so one stray cell in the far corner would take all the
memory there is. And it gives a typed `60%` as 0.6 and `$2,900` as 2900.
"""

import io
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import PurePosixPath
from typing import TypeAlias
from xml.parsers import expat
from zipfile import ZipFile

from statdrill.errors import UserError
from statdrill.tables.number_formats import BUILT_IN_FORMATS, changes_text, format_showing
from statdrill.tables.sheet import MAX_CELLS, MAX_ROWS, column_name
from statdrill.tables.text import MAX_FILE_BYTES, MEGABYTE
from statdrill.tables.zips import open_zip, read_member

Place: TypeAlias = tuple[int, int]
"""Row and column, from 0."""
Attributes: TypeAlias = dict[str, str]
Formats: TypeAlias = dict[Place, str]
"""The format codes of the cells where that changes the text."""


def cell_formats(data: bytes) -> dict[str, Formats]:
    """By sheet. Refuses a workbook that is too large to load."""
    with open_zip(io.BytesIO(data)) as book:
        extent = _Extent()
        extent.add_text(sum(member.file_size for member in book.infolist()))
        return _ods(book, extent) if "content.xml" in book.namelist() else _xlsx(book, extent)


class _Extent:
    """How much the workbook will take up, with repeated and shared text written out."""

    def __init__(self) -> None:
        self.text = self.earlier_cells = self.rows = self.columns = 0
        self.sheet = ""

    def next_sheet(self, name: str) -> None:
        self.earlier_cells += self.rows * self.columns
        self.sheet, self.rows, self.columns = name, 0, 0

    def reach(self, row: int, column: int) -> None:
        if row >= self.rows or column >= self.columns:
            self.rows, self.columns = max(self.rows, row + 1), max(self.columns, column + 1)
            check_extent(self.sheet, self.rows - 1, self.columns - 1, self.earlier_cells)

    def add_text(self, size: int) -> None:
        self.text += size
        if self.text > MAX_FILE_BYTES:
            raise UserError(
                f"the workbook unpacks to more than the limit of {MAX_FILE_BYTES // MEGABYTE} MB."
                " Save the sheet as CSV."
            )


def check_extent(sheet: str, row: int, column: int, earlier_cells: int = 0) -> None:
    if row >= MAX_ROWS or earlier_cells + (row + 1) * (column + 1) > MAX_CELLS:
        raise UserError(
            f"sheet '{sheet}' reaches row {row + 1:,} and column {column_name(column)}, past the"
            f" limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Delete stray cells far from the"
            " table."
        )


def _xlsx(book: ZipFile, extent: _Extent) -> dict[str, Formats]:
    parts = {
        link["Id"]: str(PurePosixPath("/xl", link["Target"]))[1:]
        for tag, link in _elements(book, "xl/_rels/workbook.xml.rels")
        if tag == "Relationship"
    }
    styles = _styles(book) if "xl/styles.xml" in book.namelist() else {}
    shared = _shared_sizes(book) if "xl/sharedStrings.xml" in book.namelist() else []
    found = {}
    for tag, sheet in _elements(book, "xl/workbook.xml"):
        if tag == "sheet":
            link = {_local(name): value for name, value in sheet.items()}["id"]
            extent.next_sheet(sheet["name"])
            found[sheet["name"]] = _xlsx_sheet(book, parts[link], styles, shared, extent)
    return found


def _shared_sizes(book: ZipFile) -> list[int]:
    sizes = [0]

    def start(tag: str, _: Attributes) -> None:
        if _local(tag) == "si":
            sizes.append(0)

    def text(data: str) -> None:
        sizes[-1] += len(data)

    _walk(book, "xl/sharedStrings.xml", start, text)
    return sizes[1:]


def _styles(book: ZipFile) -> dict[str, str]:
    formats = dict(BUILT_IN_FORMATS)
    styles: list[str] = []
    for tag, attributes in _elements(book, "xl/styles.xml"):
        if tag == "numFmt":
            formats[attributes["numFmtId"]] = attributes["formatCode"]
        elif tag == "cellXfs":  # cells count styles from here; those before are named styles
            styles.clear()
        elif tag == "xf":
            styles.append(formats.get(attributes.get("numFmtId", ""), ""))
    return {str(index): code for index, code in enumerate(styles) if changes_text(code)}


def _xlsx_sheet(
    book: ZipFile, part: str, styles: dict[str, str], shared: list[int], extent: _Extent
) -> Formats:
    found = {}
    row = column = -1
    cell: Attributes = {}
    at_shared_text = False

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal row, column, cell, at_shared_text
        tag = _local(tag)
        at_shared_text = tag == "v" and cell.get("t") == "s"
        if tag == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1
        elif tag == "c":
            cell, column = attributes, column + 1
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                row, column = int(place[len(letters) :]) - 1, _column_number(letters)
        elif tag in ("v", "is"):
            extent.reach(row, column)
            if code := styles.get(cell.get("s", "0")):
                found[row, column] = code

    def text(data: str) -> None:
        if at_shared_text and data.strip():
            extent.add_text(shared[int(data)])

    _walk(book, part, start, text)
    return found


def _ods(book: ZipFile, extent: _Extent) -> dict[str, Formats]:
    found: dict[str, Formats] = defaultdict(dict)
    rows = columns = range(0)
    copies = 0
    number: Attributes = {}

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal rows, columns, copies, number
        if tag == "table:table":
            extent.next_sheet(attributes.get("table:name", ""))
            rows = range(0)
        elif tag == "table:table-row":
            repeats = int(attributes.get("table:number-rows-repeated", 1))
            rows, columns = range(rows.stop, rows.stop + repeats), range(0)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = int(attributes.get("table:number-columns-repeated", 1))
            columns, copies = range(columns.stop, columns.stop + repeats), 0
            number = attributes if "office:value" in attributes else {}
            if kind := attributes.get("office:value-type"):
                extent.reach(rows.stop - 1, columns.stop - 1)
                copies = len(rows) * len(columns)
                text(attributes.get("office:string-value", ""))
                if kind in ("percentage", "currency"):
                    keep("0%" if kind == "percentage" else format_of(""))
        elif tag == "text:s":  # a run of spaces
            extent.add_text(copies * abs(int(attributes.get("text:c", 1))))

    def text(data: str) -> None:
        extent.add_text(copies * len(data))
        if number and data.strip() and number.get("office:value-type") != "percentage":
            keep(format_of(data.strip()))

    def format_of(shown: str) -> str:
        return format_showing(shown, number.get("office:currency", ""))

    def keep(code: str) -> None:
        if code and copies:
            found[extent.sheet].update({(row, at): code for row in rows for at in columns})

    _walk(book, "content.xml", start, text)
    return found


def _elements(book: ZipFile, part: str) -> list[tuple[str, Attributes]]:
    found: list[tuple[str, Attributes]] = []
    _walk(book, part, lambda tag, attributes: found.append((_local(tag), attributes)))
    return found


def _walk(
    book: ZipFile,
    part: str,
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, text
    try:
        parser.Parse(read_member(book, book.getinfo(part), MAX_FILE_BYTES), True)
    except expat.ExpatError as error:
        raise ValueError(part) from error


def _local(name: str) -> str:
    return name.rpartition(":")[2]


@cache
def _column_number(letters: str) -> int:
    if len(letters) > 3:
        raise ValueError(letters)
    return sum(26**power * (ord(c) - 64) for power, c in enumerate(reversed(letters.upper()))) - 1
