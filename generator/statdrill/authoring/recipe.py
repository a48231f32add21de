"""A recipe: one problem of a bank, with everything needed to draw it again."""

from statdrill.authoring.expand import Shape
from statdrill.authoring.library import Source
from statdrill.authoring.query_files import Query
from statdrill.authoring.template import Story, Template
from statdrill.problem import Record


class Completed(Record, frozen=True):
    """A template in one shape with its defaults filled in, so that it needs no other file."""

    template: Template
    stories: dict[str, Story]
    queries: dict[str, Query]
    """What each query that the template names stands for."""


class Recipe(Record, frozen=True):
    source: Source
    pins: dict[str, list[str]] = {}
    parts: list[str] = []
    """The parts to ask; empty for all of them."""
    points: float | dict[str, float] | None = None
    """For the whole problem, or by part."""
    tolerance: dict[str, str] = {}
    """By part; "*" stands for the parts not named."""
    answers: dict[str, str] = {}
    """Answer expressions that an instructor corrected after issue, by part."""
    shape: Shape | None = None
    """None until the shape is drawn."""
    completed: Completed | None = None
    """Kept at issue, since the defaults and queries of a later release may differ."""


def pin(value: object) -> list[str]:
    """A pinned value as a list of texts, from `[42, 48]`, `"42,48"` or `2`."""
    items = value if isinstance(value, list | tuple) else str(value).split(",")
    return [str(item).strip() for item in items]
