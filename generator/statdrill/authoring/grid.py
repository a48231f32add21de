"""Grids: the values that a draw may take, such as `"±0.5..2.5 by 0.5"` or `"0, 2..9"`."""

import re
from functools import lru_cache

from statdrill.algebra.numbers import ONE, Q, exact
from statdrill.authoring.fields import as_list
from statdrill.authoring.template import Grid, Story
from statdrill.errors import UserError, suggest

MAX_VALUES = 20_000
_RANGE = re.compile(r"(±|\+-)? ?([^ ]+?)(?: ?\.\. ?([^ ]+)(?: by ([^ ]+))?)?")


def values(grid: Grid, story: Story) -> tuple[Q, ...]:
    """Every value of the grid. A bare name stands for the grid that the story gives it."""
    if isinstance(grid, str) and grid.isidentifier():
        if grid not in story:
            raise UserError(f"the story has no grid '{grid}'. {suggest(grid, story)}")
        grid = story[grid]
    return _parse(", ".join(map(str, as_list(grid))))


@lru_cache(maxsize=512)
def _parse(text: str) -> tuple[Q, ...]:
    out: list[Q] = []
    for piece in text.split(","):
        found = _RANGE.fullmatch(" ".join(piece[:200].split()))
        if not found or ":" in piece:
            raise UserError(f"cannot read the grid '{text[:60]}'. Write, say, \"1..5 by 0.5\".")
        start = exact(found[2])
        stop = exact(found[3]) if found[3] else start
        step = exact(found[4]) if found[4] else ONE
        if step <= 0 or stop < start:
            raise UserError(f"the grid '{piece.strip()}' is empty. Go from low to high.")
        if not found[4] and (stop - start).denominator != 1:
            raise UserError(f"the grid '{piece.strip()}' needs a step. Add, say, \"by 0.1\".")
        count = (stop - start) // step + 1
        if len(out) + count > MAX_VALUES:
            raise UserError(f"a grid has over {MAX_VALUES} values. Take a larger step.")
        run = [start + step * index for index in range(count)]
        out += run + [-value for value in run if value and found[1]]
    return tuple(out)
