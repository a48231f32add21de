"""Long MathML, set so that it wraps on a phone.

A browser never breaks a `<math>` element. So a long one is cut into several, at equals signs if
that is enough and then at ever tighter operators, and a wide fraction, root or power is rebuilt
in HTML around its pieces. Widths are estimates, in ems.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from statdrill.errors import UserError
from statdrill.render.markup import mathml

_WIDEST = 13
"""The ems that fit in a worked solution on a screen of 320 pixels."""
_DIGITS = 6
"""Every number is taken to be at least this long, so that most students share one layout."""
_LETTER, _SCRIPT = 0.55, 0.75
_BINDING = {
    **dict.fromkeys(["&lt;", "&gt;", *"=≈≠≤≥∼→⇒⟹"], 0),
    **dict.fromkeys("+−±", 1),
    **dict.fromkeys("×⋅÷/", 2),
}
"""How tightly each operator holds its neighbours together."""
_EQUALS = (0, 0)
"""A cut outside all brackets, at a relation."""
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_NUMBER = re.compile(r"([0-9](?<![\w.^][0-9])(?<![_^]\{[0-9])[0-9]*(?:\.[0-9]+)?)")
_TAG = re.compile(r"<[^>]*>")
_TOKEN = re.compile(r"<(\w+)[^>]*?(?:/>|>([^<]*)</\1>)|<(/?)(\w+)[^>]*>")


class _MathElement(NamedTuple):
    tag: str
    markup: str
    width: float
    text: str = ""
    children: Sequence["_MathElement"] = ()


def wrapped(latex: str, display: bool) -> str:
    """HTML for some LaTeX, which may break across lines.

    Students' formulas differ mostly in their numbers, so the rest is laid out only once.
    """
    pieces = _NUMBER.split(latex)
    numbers = pieces[1::2]
    around = _around_numbers(tuple(pieces[::2]), max([_DIGITS, *map(len, numbers)]), display)
    if not around:
        return _html(latex, display)
    pieces[::2] = around
    return "".join(pieces)


@lru_cache(maxsize=4096)
def _around_numbers(pieces: tuple[str, ...], digits: int, display: bool) -> list[str] | None:
    """The HTML between a formula's numbers, or None if they do not come out as they went in."""
    stand_ins = [f"987{index:0{digits - 3}}" for index in range(len(pieces) - 1)]
    try:
        page = _html("".join(map(str.__add__, pieces, [*stand_ins, ""])), display)
    except UserError:
        return None
    found = re.split(rf"(987\d{{{digits - 3}}})", page)
    return found[::2] if found[1::2] == stand_ins else None


def _html(latex: str, display: bool) -> str:
    page = mathml(latex)
    # Most math is short, and a rough count is enough to show that it fits.
    if _LETTER * len(_TAG.sub("", page)) + page.count("<mo>") + page.count("em") > _WIDEST:
        page = _laid_out(_parse(page, display).children)
    return page.replace("<math>", '<math displaystyle="true">') if display else page


def _parse(markup: str, display: bool) -> _MathElement:
    siblings: list[_MathElement] = []
    parents: list[tuple[int, list[_MathElement]]] = []
    for token in _TOKEN.finditer(markup):
        leaf, text, closes, tag = token.groups("")
        if leaf:
            siblings.append(_leaf(leaf, token[0], text))
        elif not closes:
            parents.append((token.start(), siblings))
            siblings = []
        else:
            children, (start, siblings) = siblings, parents.pop()
            width = _width(tag, [child.width for child in children], display)
            siblings.append(_MathElement(tag, markup[start : token.end()], width, "", children))
    return siblings[0]


@lru_cache(maxsize=1024)
def _leaf(tag: str, markup: str, text: str) -> _MathElement:
    if tag == "mo":
        operator_width = 0.8 if 'lspace="0"' in markup else 1.3
        width = operator_width if text in _BINDING else 0.4
    elif tag == "mspace":
        found = re.search(r'"([\d.]+)em', markup)
        width = float(found[1]) if found else 0
    else:
        width = (0.5 if tag == "mn" else _LETTER) * len(text)
    return _MathElement(tag, markup, width, text)


def _width(tag: str, widths: list[float], display: bool) -> float:
    if tag in ("msub", "msup", "msubsup"):
        return widths[0] + _SCRIPT * max(widths[1:])
    if tag == "mfrac":
        return max(widths) * (1 if display else _SCRIPT) + 0.3
    if tag in ("mover", "munder", "munderover", "mtable"):
        return max(widths)
    return sum(widths) + (1 if tag in ("msqrt", "mtd") else 0)


def _laid_out(nodes: Sequence[_MathElement]) -> str:
    """HTML for a row of nodes, cut at its loosest operators until each piece fits."""
    if sum([node.width for node in nodes]) <= _WIDEST:
        return _math(nodes)
    if cuts := list(_cuts(nodes)):
        loosest = min(cuts)[0]
        ends = [0, *[index for hold, index in cuts if hold == loosest], len(nodes)]
        pieces = [_laid_out(nodes[start:end]) for start, end in pairwise(ends)]
        if loosest == _EQUALS and len(pieces) > 2:
            # A long side starts its own line, or a line could end `= 3` for `= 3 + 4`.
            pieces[:2] = ["<wbr>".join(pieces[:2])]
            pieces = [_kept_together(each) if "<wbr>" in each else each for each in pieces]
        return "<wbr>".join(pieces)
    index = max(range(len(nodes)), key=lambda each: nodes[each].width)
    before, widest, after = nodes[:index], nodes[index], nodes[index + 1 :]
    # A matrix scrolls whole, with its brackets.
    if widest.markup.startswith("<mrow>") and "<mtable" not in widest.markup:
        return _laid_out([*before, *widest.children, *after])
    return _laid_out(before) + _wrapped_node(widest) + _laid_out(after)


def _kept_together(*pieces: str) -> str:
    return f'<span class="together">{"".join([f"<span>{each}</span>" for each in pieces])}</span>'


def _cuts(nodes: Sequence[_MathElement]) -> Iterator[tuple[tuple[int, int], int]]:
    """Where a line may start: ((depth in brackets, binding), the index of its first node)."""
    depth = 0
    for index, (last, node) in enumerate(pairwise(nodes), 1):
        # A closing bracket may carry a power.
        bracket = last.children[0].text if last.tag == "msup" else last.text
        depth += (bracket in _OPENING) - (bracket in _CLOSING)
        if node.text in _BINDING and last.text not in _BINDING and last.text not in _OPENING:
            yield (depth, _BINDING[node.text]), index
        elif last.markup == "<mo>,</mo>":
            yield (depth, -1), index


def _math(nodes: Sequence[_MathElement]) -> str:
    if not nodes:
        return ""
    body = "".join([node.markup for node in nodes])
    # An operator that comes first would otherwise be spaced as a sign.
    if nodes[0].text in _BINDING:
        body = body.replace("<mo", '<mo form="infix"', 1)
    return f"<math>{body}</math>"


def _wrapped_node(node: _MathElement) -> str:
    """One node, with its insides free to wrap if it is too wide."""
    if node.width <= _WIDEST:
        return _math([node])
    if node.tag == "mtext":
        return node.text.replace("\xa0", " ")
    if node.tag == "msqrt":
        return _kept_together("√", f'<span class="root">{_laid_out(node.children)}</span>')
    if node.tag == "mfrac" and "linethickness" not in node.markup.partition(">")[0]:
        top, bottom = (_laid_out([child]) for child in node.children)
        return (
            f'<span class="fraction"><span>{top}</span>'
            f'<span class="over"> divided by </span><span>{bottom}</span></span>'
        )
    if node.tag in ("msub", "msup"):
        base, script = (_laid_out([child]) for child in node.children)
        return _kept_together(base, f"<{node.tag[1:]}>{script}</{node.tag[1:]}>")
    return f'<span class="scroll" tabindex="0">{_math([node])}</span>'
