"""CSV, TSV and workbooks, told apart by their content and never by their name."""

import csv
import io
import re
from itertools import islice

from statdrill.errors import UserError
from statdrill.tables.sheet import MAX_CELLS, MAX_ROWS, Row, Sheet, cleaned
from statdrill.tables.text import decode, encoding_of

SEPARATORS = ",;\t|"
SAMPLE_LINES = 40
SAMPLE_CHARACTERS = 20_000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_DOCUMENT = re.compile(
    r"\s*(<[!?]|<(html|head|meta|body|style|div|table)[\s>]|MIME-Version:|\{\\rtf|%PDF-)"
    r"|[^\n,;\t]{0,2000}?<table[\s>]",
    re.IGNORECASE,
)
_RECIPIENT = re.compile(
    r'[\s,;]*+((?:"[^"\n]*" ?|[^"<>@;|\t\n\d]{0,100})<[^\s<>@]+@[^\s<>]+>)[,;]?'
)


def read_sheets(data: bytes, encoding: str | None = None) -> list[Sheet]:
    """The sheets that hold anything. A text file is one sheet without a name."""
    if data.startswith(_WORKBOOKS):
        from statdrill.tables.workbook import read_workbook

        sheets = read_workbook(data)
    else:
        used = encoding or encoding_of(data)
        rows = _rows(decode(data, used).replace("\0", ""))
        sheets = [Sheet(rows, code_page_assumed=not encoding and "utf" not in used.lower())]
    if sheets := [sheet for sheet in sheets if sheet.rows]:
        return sheets
    raise UserError("the file is empty. Check that it was saved.")


def _rows(text: str) -> list[Row]:
    if _DOCUMENT.match(text):
        raise UserError(
            "whatever its name, this is a web page or a document, and not a table. Open it in a"
            " spreadsheet and save it as xlsx or CSV."
        )
    if recipients := _recipients(text):
        return recipients
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    if text.count("\n") > MAX_ROWS or text.count(separator) > MAX_CELLS:
        raise UserError(
            f"more than the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split the file."
        )
    rows = []
    number = 0
    # Strict, or one stray quotation mark would swallow the students below it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells) and any(kept := cleaned(cells)):
                rows.append(Row(number, kept))
    except csv.Error as error:
        raise UserError(
            f"row {number + 1} cannot be split into cells ({error}). Look for a stray quotation"
            " mark there."
        ) from None
    return rows


def _recipients(text: str) -> list[Row]:
    """A row for each `"Lee, Ann" <ann@example.edu>`, if the text is a mail program's list."""
    rows: list[Row] = []
    end = 0
    while found := _RECIPIENT.match(text, end):
        rows.append(Row(len(rows) + 1, (found[1],)))
        end = found.end()
    return [] if text[end:].strip() else rows


def _separator(text: str) -> str:
    lines = io.StringIO(text.lstrip("\n")[:SAMPLE_CHARACTERS])
    sample = "".join(islice(lines, SAMPLE_LINES))
    unquoted = _QUOTED.sub("", sample)
    present = [separator for separator in SEPARATORS if separator in unquoted]
    if len(present) < 2:  # nothing to detect, and the detector takes 0.1 s to import
        return present[0] if present else ","
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else present[0]
