"""Answers that a spreadsheet has changed. They need a person, and are never simply wrong."""

import re
from datetime import date, timedelta

from statdrill.tables.sheet import Row

DAY_ZERO = date(1899, 12, 30)
"""Spreadsheets count days from here."""
EARLIEST_YEAR = 2020

ERROR = re.compile(r"#(¿?[^\W\d][\w/ ]*[!?]|N/[AVDB]|NV|#+)|Err:\d{3}")
_MONTH = (
    "(jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec|mrz|mär|mai|okt|dez|janv|févr|mars|avr"
    r"|juin|juil|août|déc|ene|abr|ago|dic|gen|mag|giu|lug|set|ott|fev|out|mrt|mei|maj)\.?"
)
_CLOCK = r"\d{1,4}:\d\d(:\d\d(\s?[ap]m)?|\s?[ap]m)"
_DATE = re.compile(
    rf"\d\d?([-/]|\. ?){_MONTH}([-/ ]\d{{2,4}})?|{_MONTH}[-/. ]\d{{1,4}}|\d\d?月\d\d?日"
    rf"|(\d\d?([-/.])\d\d?[-/.](19|20)\d\d|(19|20)\d\d[-/.]\d\d?[-/.]\d\d?)([ T][\d:]+( [ap]m)?)?"
    rf"|{_CLOCK}",
    re.IGNORECASE,
)
# These can also be read as arithmetic or as odds.
_DATE_OR_ANSWER = re.compile(r"\d\d?/\d\d?/\d\d|\d\d?:0\d|0\d:\d\d")


def damage(row: Row, column: int) -> str | None:
    """Why the cell cannot be what the student typed."""
    text = row.cells[column]
    if column in row.dates or _DATE.fullmatch(text):
        return "A spreadsheet turned this answer into a date or a time, as it does with 3/4 or 3:2."
    if ERROR.fullmatch(text):
        return "A spreadsheet took this answer for a formula, as it does with -4+0.8x, and lost it."
    return None


def suspicion(row: Row, column: int, *, percent: bool) -> str | None:
    """Why the cell may not be what the student typed."""
    text = row.cells[column]
    if len(text) == 5 and text.isdecimal():
        day = DAY_ZERO + timedelta(int(text))
        if EARLIEST_YEAR <= day.year <= date.today().year + 1:
            return f"This may be a spreadsheet's number for the date {day}, made from a fraction."
    if _DATE_OR_ANSWER.fullmatch(text):
        return "A spreadsheet may have turned this answer into a date or a time."
    if percent and column in row.unscaled:
        return "An xls file holds 60% as 0.6, so this may have been typed as a percent."
    return None
