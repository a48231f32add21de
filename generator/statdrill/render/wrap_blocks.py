"""Tables and program output, marked up so that style.css can fit them to a phone.

Each is told how many ems it needs. Its type shrinks to fit, down to a size that is still legible.
Below that a table lists its rows one under another, and a row of output takes a second line.
"""

import re
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise

_TABLE = re.compile(r'<div class="scroll" tabindex="0">(<table.*?</table>)</div>', re.S)
_CELL = re.compile(r"(<t[hd] [^>]*>)(.*?)</t[hd]>", re.S)
_WORD = re.compile(r"(?:<math.*?</math>|<[^>]*>|[^ <])+", re.S)
_TAG = re.compile(r"<[^>]*>")
_LETTERS = {**dict.fromkeys("fijlrtI.,:;'()/-", 0.42), **dict.fromkeys("mwMW%", 0.98)}
"""The widths in ems of bold letters that are far from the usual."""
_PADDING = 0.6
_ALWAYS_FITS = 19
"""A table of this many ems fits the narrowest screen."""

_OUTPUT = re.compile(r'<pre tabindex="0">([^<]*)</pre>')
_COLUMNS = re.compile(r"(?:^(?:(?!.*\w: ).*  .*|[-=+|]{8,})\n){2,}", re.M)
"""Lines that spaces align, or that rule them off. A line such as `Label:  value` is prose."""
_INK = b"1" * 32 + b"0" + b"1" * 223
"""A translation table that turns a line into binary digits: 0 for a space, and else 1."""
_MOST_CHARACTERS = 44
_CHARACTER_WIDTH = 0.61


def wrapped(page: str) -> str:
    """Mark up the tables and program output in HTML that was written from Markdown."""
    if 'tabindex="0"><table' in page:
        page = _TABLE.sub(lambda found: _table(found[1]), page)
    if '<pre tabindex="0">' in page:
        page = _OUTPUT.sub(lambda found: _output(unescape(found[1])), page)
    return page


def _table(table: str) -> str:
    head, _, body = table.partition("</thead>")
    headings = [inner for _, inner in _CELL.findall(head)]
    widths = [_longest_word(inner) for _, inner in _CELL.findall(table)]
    count = len(headings)
    need = sum([max(widths[column::count]) + _PADDING for column in range(count)])
    if need > _ALWAYS_FITS and body.count("<td"):
        labels = iter(headings * body.count("<tr>"))
        body = _CELL.sub(
            lambda cell: f"{cell[1]}<span hidden>{next(labels)}</span><span>{cell[2]}</span></td>",
            body,
        )
        table = f"{head}</thead>{body}"
    return _fitted(table, need, f";--columns:{count}")


@lru_cache(maxsize=4096)
def _longest_word(cell: str) -> float:
    words = [unescape(_TAG.sub("", word)) for word in _WORD.findall(cell)]
    return max([sum(map(_letter_width, word)) for word in words], default=0)


def _letter_width(letter: str) -> float:
    return _LETTERS.get(letter, 0.76 if letter.isupper() else 0.62)


def _output(text: str) -> str:
    pieces, done, widest = [], 0, 1
    for block in _COLUMNS.finditer(text):
        lines = block[0].expandtabs().split("\n")[:-1]
        groups = list(pairwise(_column_groups(lines)))
        widest = max([widest, *[end - start for start, end in groups]])
        pieces.append(escape(text[done : block.start()], quote=False))
        pieces += [_row(line, groups) for line in lines]
        done = block.end()
    pieces.append(escape(text[done:], quote=False))
    return _fitted(f"<pre>{''.join(pieces)}</pre>", _CHARACTER_WIDTH * widest + 1)


def _row(line: str, groups: list[tuple[int, int]]) -> str:
    """Every row's groups are equally wide, so every row wraps at the same place."""
    if " " not in line:
        return f'<span class="rule">{line}</span>\n'
    line = line.ljust(groups[-1][1])
    spans = "".join([f"<span>{escape(line[a:b], quote=False)}</span>" for a, b in groups])
    return spans.replace("<span>", '<span class="name">', len(groups) > 1) + "\n"


def _column_groups(lines: list[str]) -> list[int]:
    """Where to cut aligned lines, from 0 to their width, so that each group fits a phone.

    The names of the rows are cut off first, so the numbers stay together under their headings.
    """
    width = max(map(len, lines))
    inked = 0
    for line in lines:
        if " " in line:
            inked |= int(line.ljust(width).encode("ascii", "replace").translate(_INK), 2)
    column_ends = [column.end() for column in re.finditer("1+", f"{inked:0{width}b}")]
    ends = [0]
    for end, following in pairwise([*column_ends[:-1], width]):
        if (width if len(ends) == 1 else following) - ends[-1] > _MOST_CHARACTERS:
            ends.append(end)
    return [*ends, width]


def _fitted(block: str, need: float, more: str = "") -> str:
    return f'<div class="scroll fit" tabindex="0" style="--need:{need:.1f}{more}">{block}</div>'
