"""xlsx, xls and ods workbooks as rows of text."""

import io
from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import Any

import python_calamine as calamine

from statdrill.errors import UserError
from statdrill.tables.number_formats import as_typed
from statdrill.tables.sheet import Row, Sheet, cleaned
from statdrill.tables.workbook_scan import Formats, cell_formats, check_extent
from statdrill.tables.xls_formats import xls_formats
from statdrill.tables.zips import ZIP, ZIP_ERRORS


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        scanned = cell_formats(data) if data.startswith(ZIP) else None
        with calamine.load_workbook(io.BytesIO(data)) as book:  # which knows of passwords
            formats = xls_formats(data) if scanned is None else scanned
            return [
                Sheet(
                    _rows(
                        book.get_sheet_by_name(about.name, load_merged_cells=False),
                        formats.get(about.name, {}),
                    ),
                    about.name,
                    hidden=about.visible != calamine.SheetVisibleEnum.Visible,
                )
                for about in book.sheets_metadata
                if about.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except calamine.PasswordError:
        raise UserError("the workbook has a password. Save a copy without one.") from None
    except (calamine.CalamineError, LookupError, *ZIP_ERRORS):
        raise UserError(
            "this is not a workbook that can be read. Open it and save it as xlsx or CSV."
        ) from None


def _rows(sheet: calamine.CalamineSheet, formats: Formats) -> list[Row]:
    if sheet.end is None:
        return []
    check_extent(sheet.name, *sheet.end)
    rows = []
    grid: Sequence[Sequence[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for index, values in enumerate(grid):
        if values.count("") == len(values):
            continue
        cells, dates = [], []
        for column, value in enumerate(values):
            if isinstance(value, str | bool):
                cells.append(str(value))
            elif isinstance(value, calamine.CellError):
                cells.append(value.value if value.value.startswith("#") else "#VALUE!")
            elif isinstance(value, date | time | timedelta):
                cells.append(str(value))
                dates.append(column)
            else:
                cells.append(as_typed(value, formats.get((index, column), "")))
        if any(kept := cleaned(cells)):
            rows.append(Row(index + 1, kept, frozenset(dates)))
    return rows
