"""What a part is answered in on paper, as Typst. A kind's `control` names one of these."""

from collections.abc import Callable
from typing import NamedTuple

from statdrill.kinds import kind_of
from statdrill.problem import Part
from statdrill.render.pdf.from_markdown import markup


class Control(NamedTuple):
    space: Callable[[str, Part, int], str]
    """The place to answer, given the part's label and the height of room to work in."""
    printed: Callable[[Part], str]
    """What follows the question when there is no place to answer, as in solutions."""


def _box(label: str, part: Part, room: int) -> str:
    return f'#answer("{label}",{room}pt,{kind_of(part).box_width}pt)'


def _choice(label: str, part: Part, room: int) -> str:
    return f'#choice("{label}",{_options(part)},{16 * _side_by_side(part)}pt)'


def _options(part: Part) -> str:
    return f"options({str(_side_by_side(part)).lower()},{','.join(map(markup, part.options))})"


def _side_by_side(part: Part) -> bool:
    return all(len(each.replace("\\(", "").replace("\\)", "")) <= 16 for each in part.options)


CONTROLS = {"box": Control(_box, lambda part: "none"), "options": Control(_choice, _options)}
