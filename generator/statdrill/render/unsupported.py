"""Refuse Markdown that a student would not see as its author meant it."""

import re
from collections import Counter
from collections.abc import Iterator

from statdrill.errors import UserError
from statdrill.render.markup import CODE_OR_MATH, Element, parse

_MATH = "…"
_PAIRED = "a|[bipu]|em|strong|su[bp]|span|div|h[1-6]|[ou]l|table|code|pre|svg|iframe|video|math"
_HTML = re.compile(rf"(?<!\\)(?:</(?:{_PAIRED})>|<(?:img|br|hr)\b[^<>]*>|<!--)", re.I)
"""Only tags that are surely meant as HTML. Other text, such as `a<b and c>d`, prints as it is."""
_FOOTNOTE = re.compile(r"^ *(\[\^[^\]]+\]):", re.M)
_SYNTAX = re.compile(r"^[ >*+-]*(?:\d+[.)](?:\s|$))+|~~~.*|&#?\w+;", re.M)
"""A list's numbers, a block's language and entities are not printed as they are written."""
_WORD = re.compile(rf"[^\W_]+|{_MATH}")


def refuse(markdown: str) -> None:
    """Raise if the text has an image, HTML, a footnote, or words that would be left out."""
    text = CODE_OR_MATH.sub(lambda found: _MATH if found.lastindex else "code", markdown)
    if found := _HTML.search(text):
        raise UserError(
            f"HTML such as '{found[0][:40]}' would be printed as it stands. Write it in Markdown "
            "or LaTeX, or between backticks if students are meant to see it."
        )
    if found := _FOOTNOTE.search(text):
        raise UserError(f"the footnote {found[1]} cannot be shown. Move it into the text.")
    shown = Counter(_WORD.findall(" ".join(_shown(parse(text)))))
    if lost := Counter(_WORD.findall(_SYNTAX.sub(" ", text))) - shown:
        raise UserError(
            f"'{' '.join(lost)[:60]}' would not be shown. Look for a table row with more cells "
            "than its header, or a line that starts like a link's definition, `[name]: ...`."
        )


def _shown(element: Element | str) -> Iterator[str]:
    """The pieces of text that a page would show."""
    if isinstance(element, str):
        yield element
    elif element.tag == "Image":
        raise UserError(
            f"the image '{element.detail['dest_url'][:60]}' cannot be shown. Give what it says "
            "in words or in a table."
        )
    else:
        if element.tag == "Link":
            # A link by reference is named twice, and shown by its address instead.
            yield from [element.detail["id"]] * 2
        for child in element.children:
            yield from _shown(child)
