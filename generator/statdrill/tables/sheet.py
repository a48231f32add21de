"""A table as rows of text, whatever file it came from."""

from collections.abc import Iterable

from statdrill.problem import Record

MAX_ROWS = 1_000_000
MAX_CELLS = 5_000_000

_INVISIBLE = " \t\n\xa0\u202f\u2009\u3000\u200b\u200e\u200f\ufeff"


class Row(Record, frozen=True):
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: tuple[str, ...]
    dates: frozenset[int] = frozenset()
    """The columns where a workbook holds a date or a time."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(Record, frozen=True):
    rows: list[Row]
    """Those that are not empty."""
    name: str = ""
    hidden: bool = False
    code_page_assumed: bool = False
    """Whether it is text that is not Unicode, so that its encoding was guessed."""


def cleaned(cells: Iterable[str]) -> tuple[str, ...]:
    """Cells without outer spaces, or the guards that keep a spreadsheet from changing them."""
    texts = [cell.strip(_INVISIBLE) for cell in cells]
    return tuple([_unguarded(text) if text.startswith(("'", '="')) else text for text in texts])


def _unguarded(text: str) -> str:
    if text[0] == "=":
        return text[2:-1].replace('""', '"').strip() if text.endswith('"') else text
    if text[1:2].isdigit() or text.startswith(("=", "+", "-", "@", "\t", "\n"), 1):
        return text[1:].lstrip()
    return text


def column_name(column: int) -> str:
    """A, B, ..., Z, AA."""
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
