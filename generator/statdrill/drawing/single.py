"""One problem from one template."""

import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path

from statdrill.authoring.library import load_template
from statdrill.authoring.recipe import Recipe, pin
from statdrill.drawing.dealer import Dealer
from statdrill.errors import UserError
from statdrill.problem import Problem


def draw(
    template: str | Path, *, seed: str | int | None = None, pins: Mapping[str, object] | None = None
) -> Problem:
    """A problem from a shipped template or a file. `pins` fix drawn values, as `--set` does."""
    if not isinstance(template, str | Path):
        raise UserError(
            f'the template must be a name, such as "additivity", or a path, not {template!r:.60}.'
        )
    if not isinstance(pins, Mapping | None):
        raise UserError(f'pins must be a dict, such as {{"at": 2}}, not {pins!r:.60}.')
    texts = {
        str(name): pin(list(v) if isinstance(v, Iterable) and not isinstance(v, str) else v)
        for name, v in (pins or {}).items()
    }
    recipe = Recipe(load_template(template), texts)
    return Dealer(recipe, secrets.token_hex(16) if seed is None else str(seed)).deal("").problem
