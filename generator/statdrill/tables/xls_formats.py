"""The number formats in an old xls file, which calamine does not give."""

import io

from statdrill.tables.number_formats import changes_text
from statdrill.tables.workbook_scan import Formats


def xls_formats(data: bytes) -> dict[str, Formats]:
    """By sheet. Raises `ValueError` if the file is damaged."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # xlrd lets through whatever a damaged record causes
        raise ValueError("xls") from error
    codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
    return {
        sheet.name: {
            (row, column): code
            for row in range(sheet.nrows)
            for column, cell in enumerate(sheet.row(row))
            if cell.ctype == xlrd.XL_CELL_NUMBER and changes_text(code := codes[cell.xf_index])
        }
        for sheet in book.sheets()
    }
