"""Markdown to Typst. Every piece of text goes in as a string, so none is ever taken for markup."""

import re

from statdrill.render.markup import HOLE, Element, converter
from statdrill.render.pdf.math import equation, string

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_LONG_WORD = re.compile(r"[!-~]{28}(?=[!-~])")
_WORDY = 14
"""A table's cell with more letters than this may wrap, if the table is too wide."""
_WRAPPERS = {
    "Heading": "#block(sticky:true,strong[%s]);",
    "BlockQuote": "#pad(left:1.5em)[%s];",
    "Strong": "#bold[%s];",
    "Emphasis": "#slanted[%s];",
    "Paragraph": "%s\n\n",
    "HtmlBlock": "%s\n\n",
}


def literal(words: str) -> str:
    """A name or a title as a Typst string, on one line and able to wrap."""
    return _string(" ".join(words.split()))


def _string(words: str) -> str:
    return string(_LONG_WORD.sub("\\g<0>\u200b", _CONTROL.sub(" ", words)))


def _write(element: Element | str) -> str:
    if isinstance(element, str):
        return HOLE.join(map(_words, element.split(HOLE)))
    if element.tag == "Table":
        return _table(element)
    if element.tag in ("Code", "CodeBlock"):
        return _code(element)
    if element.tag == "List":
        items = "".join(f"[{_write(item)}]," for item in element.children)
        start = element.detail
        return f"#list({items});" if start is None else f"#enum(start:{start:d},{items});"
    inner = "".join(map(_write, _joined(element.children)))
    if wrapper := _WRAPPERS.get(element.tag):
        return wrapper % inner
    return {"HardBreak": "#linebreak();", "Rule": "#line(length:100%);"}.get(element.tag, inner)


def _words(text: str) -> str:
    """Spaces at the ends stay outside the string, where Typst drops them beside displayed math."""
    if not (words := text.strip(" ")):
        return text[:1]
    before = " " if text.startswith(" ") else ""
    after = " " if text.endswith(" ") else ""
    return f"{before}#{_string(words)};{after}"


def _joined(children: list[Element | str]) -> list[Element | str]:
    """Neighbouring texts as one."""
    out: list[Element | str] = []
    for child in children:
        if isinstance(child, str) and out and isinstance(out[-1], str):
            out[-1] += child
        else:
            out.append(child)
    return out


def _plain(element: Element | str) -> str:
    return element if isinstance(element, str) else "".join(map(_plain, element.children))


def _code(element: Element) -> str:
    pieces = _CONTROL.sub(" ", _plain(element)).expandtabs().rstrip("\n").split(HOLE)
    if element.tag == "Code":
        return HOLE.join([f"#mono({_string(each)});" for each in pieces])
    # Only lines that are aligned by spaces must not wrap.
    lines = "".join(pieces).split("\n")
    longest = max([len(line) for line in lines if "  " in line.lstrip()], default=1)
    return HOLE.join([f"#listing({longest},{_string(each)});" for each in pieces])


def _table(table: Element) -> str:
    rows = [row.children for row in table.children if isinstance(row, Element)]
    sides = "".join("left," if each == "None" else f"{each.lower()}," for each in table.detail)
    columns = [[_plain(cell) for cell in cells] for cells in zip(*rows, strict=True)]
    most = sum(1.4 + max(map(_most_ems, column)) for column in columns)
    narrow = "".join(map(_narrow, columns))
    cells = "".join(f"[{_write(cell)}]," for row in rows for cell in row)
    return f"#ruled({most:.0f},({sides}),({narrow}),{cells});"


def _most_ems(cell: str) -> float:
    """A bound on a cell's width. Math may be any width."""
    return 0.7 * len(cell) + (99 if HOLE in cell else 0)


def _narrow(cells: list[str]) -> str:
    """A column's width when its table is too wide: words may wrap, but numbers and math never."""
    longest = max(map(len, cells))
    word = min(28, max((len(word) for cell in cells for word in cell.split()), default=0))
    if longest <= max(_WORDY, word) or any(HOLE in cell for cell in cells):
        return "auto,"
    return f"{0.6 * max(word, min(longest / 3, 30)) + 1.2:.1f}em,"


_convert = converter(_write, equation)


def markup(markdown: str) -> str:
    """A block of Typst content."""
    return f"[{_convert(markdown).strip()}]"
