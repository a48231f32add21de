"""A Moodle question with a gap for each part, which it reports as "part 1: 56; part 2: 8"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

CUT_OFF = "(cut off)"
"""Stands for an answer of which the report has kept nothing."""

_GAP = re.compile(r"(?:^|\s?;\s)(?:part|teil|partie|parte|deel)\s(\d\d?)\s?:\s?", re.IGNORECASE)
_CUT = "Moodle's report drops what follows a < sign. Look up this answer in the attempt itself."
_TOO_MANY = "The answer has more gaps than the problem has parts. Look up the attempt itself."


class Gap(NamedTuple):
    label: str
    text: str
    damage: str = ""


def gap_count(cell: str) -> int:
    """The number of the last gap, or 0 if the cell is a plain answer."""
    return max(map(int, _GAP.findall(cell))) if _GAP.match(cell) else 0


def gaps_in(cell: str, labels: Sequence[str]) -> Iterator[Gap]:
    """What the cell holds for each of one problem's parts."""
    _, *pieces = _GAP.split(cell)
    texts = dict(zip(map(int, pieces[::2]), map(str.strip, pieces[1::2]), strict=True))
    fits = len(texts) == len(pieces) // 2 and max(texts) <= len(labels)
    for number, label in enumerate(labels, 1):
        if not fits:
            yield Gap(label, texts.get(number) or cell, _TOO_MANY)
        elif number in texts and (number + 1 in texts or number == len(labels)):
            yield Gap(label, texts[number])
        else:
            yield Gap(label, texts.get(number) or CUT_OFF, _CUT)
