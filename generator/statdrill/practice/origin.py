"""Which template a problem came from. The name is not enough, since two files may share one."""

from hashlib import sha256
from pathlib import Path

from statdrill.authoring import library
from statdrill.authoring.recipe import Recipe
from statdrill.problem import Record, encode


class Origin(Record, frozen=True):
    """A shipped template has only a name, so that it is the same one in every release."""

    name: str
    path: str = ""
    contents: str = ""
    """A digest of the file."""

    def same_template(self, other: "Origin") -> bool:
        """A file is still the same template after it is edited, or after it is moved."""
        return self.name == other.name and (
            self.path == other.path or self.contents == other.contents
        )


def origin_of(source: library.Source) -> Origin:
    if source.name in library.shipped("templates"):
        shipped = library.read_toml(library.find(source.name, "templates"))
        if source.data == shipped:
            return Origin(source.name)
    return Origin(source.name, str(Path(source.file).resolve()), _digest(source.data))


def recipe_digest(recipe: Recipe) -> str:
    """It changes when the template does, or what the bank asks of it."""
    template = (recipe.source.name, origin_of(recipe.source).contents)
    return _digest((template, recipe.pins, recipe.parts, recipe.points, recipe.tolerance))


def _digest(data: object) -> str:
    return sha256(encode(data)).hexdigest()[:16]
