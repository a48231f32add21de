"""Answers in short, as Typst: for the marker's key and the back of a drill."""

from statdrill.algebra.numbers import MINUS, Q, decimal
from statdrill.kinds import kind_of
from statdrill.problem import Part
from statdrill.render.markup import escape_markdown
from statdrill.render.pdf.from_markdown import literal, markup


def answer(part: Part) -> str:
    """The key as the part asks for it, with its unit or its option's text."""
    kind = kind_of(part)
    return markup(f"**{kind.printed(part, part.key)}**{kind.after_key(part)}")


def key_row(label: str, part: Part) -> str:
    """Five cells: the part, its key, what is accepted, its points and the common wrong values."""
    if part.dropped:
        return f'bold("{label}"),"dropped",[],"0",[],'
    kind = kind_of(part)
    wrong = [
        f"**{kind.printed(part, m.value)}**\xa0{escape_markdown(m.title)}." for m in part.mistakes
    ]
    if kind.fits_key_table(part):
        key = answer(part)
    else:
        key = f"bold({literal(kind.printed(part, part.key))})"
    cells = [
        f'bold("{label}")',
        f"capped({key})",
        _accepted(part),
        literal(decimal(part.points, 2)),
    ]
    return ",".join([*cells, markup("\u2002 ".join(wrong)), ""])


def _accepted(part: Part) -> str:
    if part.low == part.high:
        return '"exactly"'
    ranges = [f"{_end(low)} to {_end(high)}" for low, high in zip(part.low, part.high, strict=True)]
    if pieces := kind_of(part).pieces:
        ranges = [f"{name} {each}" for name, each in zip(pieces, ranges, strict=True)]
    return markup("\\\n".join(ranges))


def _end(value: Q) -> str:
    return decimal(value).replace("-", MINUS)
