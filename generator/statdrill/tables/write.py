"""Write files whole or not at all, and CSV that a spreadsheet will not take for formulas."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)")
_FORMULA = frozenset("=+-@\t\r")


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that it is never seen half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def guarded(cell: str) -> str:
    """Text that a spreadsheet would run gets an apostrophe in front. Numbers stay as they are."""
    return "'" + cell if cell[:1] in _FORMULA and not _NUMBER.fullmatch(cell) else cell


def csv_text(rows: Iterable[Sequence[str]], *, separator: str = ",") -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator)
    writer.writerows([guarded(cell) for cell in row] for row in rows)
    return out.getvalue()


def csv_bytes(text: str) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark, which plain ASCII can do without."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
