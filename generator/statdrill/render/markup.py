"""The one path from a problem's Markdown to every format.

Math is lifted out, the rest is parsed to a small tree, and a format writes the tree. Nothing active
passes: raw HTML stays text, a link is followed by its address, and an image leaves its description.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, NamedTuple

import math_core
import pyromark

from statdrill.errors import UserError

HOLE = "\ue003"
"""Stands in the tree's text for a piece of math."""
CODE_OR_MATH = re.compile(
    r"```.*?```|`[^`\n]+`|\\\(((?:[^\\]++|\\[^()])++)\\\)|\\\[((?:[^\\]++|\\[^\[\]])++)\\\]", re.S
)
# After a word or a bar and a space, after **, or as a line's first word. Elsewhere digits may be
# Markdown's own, as in a numbered list.
_BEFORE_NUMBER = r"(?<=[\w,:|] )|(?<=\*\*)|(?<=\n)(?=[−\d.]*\d )"
_WITH_NUMBERS = re.compile(
    rf"(?=[`\\−\d])(?:{CODE_OR_MATH.pattern}|(?:{_BEFORE_NUMBER})(−?\d+(?:\.\d+)?))", re.S
)
INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
"""For `str.translate`: removes MathML's invisible times, plus, comma and function signs."""
_PERCENT = re.compile(r"(?<!\\)%")
_MAX_DEPTH = 20
_MATHML = math_core.LatexToMathML(fancy_error=False, max_expansions=20)


class Element(NamedTuple):
    tag: str
    """Document, Paragraph, Heading, BlockQuote, List, Item, CodeBlock, Code, Strong, Emphasis,
    Table, TableHead, TableRow, TableCell, HardBreak, Rule; any other is just its children."""
    children: list["Element | str"]
    detail: Any = None
    """A list's first number (None for bullets); a table's alignments; a link's address."""


def tidy_math(latex: str) -> str:
    """A bare % would start a comment, and numbers in text come with a true minus sign."""
    latex = latex.strip().replace("−", "-")
    return _PERCENT.sub(r"\\%", latex) if "%" in latex else latex


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> str:
    try:
        return _MATHML.convert_with_local_state(latex, displaystyle=display)
    except math_core.LatexError as error:
        raise UserError(f"broken math in '{latex[:80]}': {error} Correct the LaTeX.") from None


def converter(
    write: Callable[[Element], str], math: Callable[[str, bool], str], plain_numbers: bool = False
) -> Callable[[str], str]:
    """Make a function from Markdown to one format.

    `write` writes a tree, and `math` writes LaTeX, given whether it is displayed. Students' texts
    differ mostly in their math, so the text around it is cached. With `plain_numbers`, the format
    needs no escaping of numbers, so they are kept out of the cached text too.
    """
    lifted = _WITH_NUMBERS if plain_numbers else CODE_OR_MATH

    @lru_cache(maxsize=4096)
    def around(skeleton: str) -> list[str]:
        return write(parse(skeleton)).split(HOLE)

    cached_math = lru_cache(maxsize=4096)(lambda latex, display: math(tidy_math(latex), display))

    @lru_cache(maxsize=2048)
    def convert(text: str) -> str:
        maths: list[str] = []

        def lift(found: re.Match[str]) -> str:
            if not found.lastindex:
                return found[0]
            body = found[found.lastindex]
            maths.append(body if found.lastindex == 3 else cached_math(body, found.lastindex == 2))
            return HOLE

        pieces = around(lifted.sub(lift, text.replace(HOLE, "")))
        fillings = chain(maths, repeat(""))
        return pieces[0] + "".join(map(str.__add__, fillings, pieces[1:]))

    return convert


def parse(text: str) -> Element:
    stack = [Element("Document", [])]
    for event in pyromark.events(text, options=pyromark.Options.ENABLE_TABLES):
        kind, body = _tagged(event)
        children = stack[-1].children
        if kind == "Start":
            tag, detail = _tagged(body)
            children.append(element := Element(tag, [], detail))
            stack.append(element)
            if len(stack) > _MAX_DEPTH:
                raise UserError(f"the text is nested over {_MAX_DEPTH} deep. Flatten it.")
        elif kind == "End":
            ended = stack.pop()
            if ended.tag == "Link" and ended.detail["link_type"] not in ("Autolink", "Email"):
                where = " ".join(filter(None, [ended.detail["dest_url"], ended.detail["title"]]))
                ended.children.append(f" ({where})")
        elif kind in ("Code", "HardBreak", "Rule"):
            children.append(Element(kind, [body] if body else []))
        else:
            children.append(" " if kind == "SoftBreak" else str(body))
    return stack[0]


def _tagged(item: Any) -> tuple[str, Any]:
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


def escape_markdown(text: str) -> str:
    """Escape a name or a title, so that Markdown shows it as it is."""
    return re.sub(r"[\\`*_\[\]<>#|$&~]", r"\\\g<0>", " ".join(text.split()))
