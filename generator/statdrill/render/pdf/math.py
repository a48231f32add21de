"""LaTeX to Typst math, by way of the MathML that every other format checks and shows."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, fromstring

from statdrill.render.markup import INVISIBLE_OPERATORS, mathml

_LINE = 44
"""Characters of math that fit on a line of the narrowest layout."""
_ACCENTS = {
    "ˆ": "\u0302",
    "¯": "\u0304",
    "˜": "\u0303",
    "˙": "\u0307",
    "¨": "\u0308",
    "ˇ": "\u030c",
    "˘": "\u0306",
    "´": "\u0301",
    "`": "\u0300",
}
_SPANS = {
    ("mover", "\u0332"): "overline",
    ("munder", "\u0332"): "underline",
    ("mover", "⏞"): "overbrace",
    ("munder", "⏟"): "underbrace",
}
_SCRIPTS = {
    "msub": "b",
    "msup": "t",
    "msubsup": "bt",
    "munder": "b",
    "mover": "t",
    "munderover": "bt",
}
_TALL = ("mfrac", "mtable", "msqrt", "mroot", "munder", "munderover")
_FACES = {"b": "bold", "i": "italic", "code": "mono"}
_RELATIONS = frozenset("=≈<>≤≥≠⇒→⟹")
_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)[A-Za-z]+;")
_LENGTH = re.compile(r"-?[\d.]+(em|pt)")


def string(text: str) -> str:
    """A Typst string. Nothing inside one is markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def equation(latex: str, display: bool) -> str:
    """LaTeX as Typst. Typst breaks only inline equations, so a displayed one is built of those."""
    row = list(fromstring(_ENTITY.sub("", mathml(latex, display))))
    if not display:
        return f"${_row(row)}$" if row else ""
    tall = _is_tall(row)
    pieces = list(_sides(row))
    sides = [f"$display({_row(side)})$" if tall else f"${_row(side)}$" for side in pieces]
    if len(sides) > 1:
        kept = ["unbroken" if _width(*side) > 0.8 * _LINE else "box" for side in pieces]
        sides = [f"{how}({side})" for how, side in zip(kept, sides, strict=True)]
    return f"#shown({str(tall).lower()},{','.join(sides)});"


def _sides(row: Sequence[Element]) -> Iterator[Sequence[Element]]:
    """A long equation in pieces, each starting at a relation outside any brackets."""
    start = depth = 0
    if _width(*row) > _LINE:
        for index, node in enumerate(row):
            if node.tag == "mo":
                depth += (node.text in ("(", "[", "{")) - (node.text in (")", "]", "}"))
                if node.text in _RELATIONS and not depth and index:
                    yield row[start:index]
                    start = index
    if row:
        yield row[start:]


def _is_tall(row: Sequence[Element]) -> bool:
    return any(each.tag in _TALL or each.text in ("∑", "∏") for n in row for each in n.iter())


def _width(*nodes: Element) -> float:
    """Roughly, in digits."""
    total = 0.0
    for node in nodes:
        if node.tag == "mfrac":
            total += max(map(_width, node))
        elif node.tag == "mtable":
            total += max((_width(*row) + 2 * len(row) for row in node), default=0)
        elif node.tag in _SCRIPTS:
            total += _width(node[0]) + 0.75 * max(map(_width, node[1:]))
        elif node.tag == "mo":
            total += 2.5 if node.text in _RELATIONS or node.text in ("+", "−", "×") else 0.8
        else:
            total += len(node.text or "") + _width(*node)
    return total


def _row(nodes: Sequence[Element] | Element) -> str:
    # An empty comment separates the symbols, since a space beside text would be printed.
    return "/**/".join(filter(None, map(_node, nodes))) or '""'


def _node(node: Element) -> str:
    tag = node.tag
    if tag in ("mi", "mn", "mo", "mtext"):
        return _token(node)
    if tag == "mspace":
        length = _LENGTH.search(node.get("width") or node.get("style") or "")
        return f"#h({length[0]});" if length else ""
    if tag == "mrow":
        return _group(node)
    if tag == "mfrac":
        top, bottom = (_row([each]) for each in node)
        if node.get("linethickness") == "0":
            return f"vec(delim:#none,{top},{bottom})"
        if _width(node) > 1.5 * _LINE:
            return rf"\[ {top} \] \/ \[ {bottom} \]"
        style = {"true": "display", "false": "inline"}.get(node.get("displaystyle", ""))
        body = f"frac({top},{bottom})"
        body = f"{style}({body})" if style else body
    elif tag in _SCRIPTS:
        body = _scripted(node)
    elif tag == "mroot":
        body = f"root({_row(node[1:])},{_row(node[:1])})"
    elif tag == "mtable":
        body = _matrix(node)
    elif tag == "msqrt":
        body = f"sqrt({_row(node)})"
    elif tag == "mphantom":
        body = f"#hide(${_row(node)}$);"
    elif tag == "menclose":
        boxed = node.get("notation") == "box"
        body = f"#framed(${_row(node)}$);" if boxed else f"cancel({_row(node)})"
    else:
        return _row(node)
    return _fitted(node, body)


def _fitted(node: Element, body: str) -> str:
    """`body`, shrunk if it is too wide for a line."""
    return f"#fitted($display({body})$);" if _width(node) > _LINE else body


def _token(node: Element) -> str:
    text = "".join(node.itertext()).translate(INVISIBLE_OPERATORS)
    if not text:
        return ""
    if node.tag == "mo" and len(text) == 1:
        if text == "," and node.get("rspace") == "0":
            return '#",";'
        if text == "−" and node.get("rspace") == "0":
            return 'class("unary",−)'
        return _symbol(text)
    if node.tag == "mi" and len(text) == 1:
        return f"upright({_symbol(text)})" if node.get("mathvariant") else _symbol(text)
    if node.tag == "mn" and re.fullmatch(r"\d+(\.\d+)?", text):
        return text
    body = string(text.replace("\xa0", " ") if len(text) > _LINE else text)
    for inner in node.iter():
        body = f"{_FACES[inner.tag]}({body})" if inner.tag in _FACES else body
    return _fitted(node, body)


def _symbol(character: str) -> str:
    if character.isalnum() or character in "+−×≈":
        return character
    return f"\\{character}" if "!" <= character <= "~" else f"#symbol({string(character)});"


def _group(node: Element) -> str:
    """A bracketed group. Round a long body the brackets do not stretch, so that it can break."""
    ends = [node[0], node[-1]] if len(node) > 2 else []
    if not ends or not all(e.tag == "mo" and e.get("stretchy") != "false" for e in ends):
        return _row(node) if len(node) else ""
    if _width(node) > _LINE and node.find("mtable") is None:
        return _row(node)
    return _fitted(node, f"lr({_row(node)})")


def _scripted(node: Element) -> str:
    base, mark = _row(node[:1]), node[1].text or ""
    if span := _SPANS.get((node.tag, mark)):
        return f"{span}({base})"
    if node.get("accent") == "true" and len(mark) == 1:
        return f"accent({base},#{string(_ACCENTS.get(mark, mark))})"
    if node.tag == "msup" and mark and not mark.strip("′″‴"):
        return f"attach({base},tr:primes(#{sum('′″‴'.index(each) + 1 for each in mark)}))"
    scripts = [
        f"{side}:{_row([each])}" for side, each in zip(_SCRIPTS[node.tag], node[1:], strict=True)
    ]
    base = f"limits({base})" if node.tag.startswith(("munder", "mover")) else base
    return f"attach({base},{','.join(scripts)})"


def _matrix(table: Element) -> str:
    styles = [cell.get("style", "") for cell in table[0]] if len(table) else []
    if table.get("displaystyle") == "true":
        # Aligned equations: one column, with alignment points.
        rows = [f"display({' & '.join(map(_row, row))})" for row in table]
        return f"mat(delim:#none,row-gap:#0.5em,{';'.join(rows)})"
    side = "left" if styles and all("align: left" in style for style in styles) else "right"
    rules = [f"{n}," for n, style in enumerate(styles[:-1], 1) if "border-right" in style]
    bars = [
        f"{n},"
        for n, row in enumerate(table)
        if n and any("border-top" in cell.get("style", "") for cell in row)
    ]
    lines = f"augment:#(vline:({''.join(rules)}),hline:({''.join(bars)})),"
    cells = ";".join(",".join(map(_row, row)) for row in table)
    return f"mat(delim:#none,align:#{side},column-gap:#1em,{lines}{cells})"
