"""Banks: which templates make an assignment, and on what terms."""

import random
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from statdrill.authoring import library
from statdrill.authoring.fields import Table, as_list, checked
from statdrill.authoring.recipe import Recipe, pin
from statdrill.authoring.template import Formula, Points
from statdrill.errors import UserError, located, suggest
from statdrill.problem import read_tolerance
from statdrill.settings import Settings

MAX_PROBLEMS = 200


class Entry(Table, frozen=True):
    """One `[[problems]]` table of a bank."""

    template: str = ""
    pool: list[str] = []
    topic: str | list[str] = []
    count: Annotated[int, Meta(ge=1, le=MAX_PROBLEMS)] = 1
    parts: list[str] = []
    points: Points | dict[str, Points] | None = None
    tolerance: Formula | dict[str, Formula] | None = None
    set: dict[str, str | int | float | list[str | int | float]] = {}


class _File(Settings, frozen=True, forbid_unknown_fields=True):
    problems: list[Entry] = []
    about: str = ""
    tolerance: Formula | None = None


class Bank(Table, frozen=True):
    name: str
    file: str
    about: str
    settings: Settings
    entries: list[Entry]
    choices: list[list[library.Source]]
    """For each entry, the templates that it may use."""

    def recipes(self, seed: str) -> list[Recipe]:
        """One recipe a problem. A pool gives every template a turn before any has a second."""
        rng = random.Random(f"{seed}/pools")
        used = [entry.template for entry in self.entries]
        recipes = []
        for entry, sources in zip(self.entries, self.choices, strict=True):
            for _ in range(entry.count):
                source = min(sources, key=lambda each: (used.count(each.name), rng.random()))
                used.append(source.name)
                recipes.append(self._recipe(entry, source))
        return recipes

    def possible_recipes(self) -> list[Recipe]:
        """Each entry with each template that it may use."""
        pairs = zip(self.entries, self.choices, strict=True)
        return [self._recipe(entry, source) for entry, sources in pairs for source in sources]

    def _recipe(self, entry: Entry, source: library.Source) -> Recipe:
        pins = {name: pin(value) for name, value in entry.set.items()}
        return Recipe(source, pins, entry.parts, entry.points, _tolerances(entry.tolerance))


def load_bank(name: str | Path) -> Bank:
    """A shipped bank or the user's file. A template serves as a bank of one problem."""
    path = _find(name)
    data = library.read_toml(path)
    if "problems" not in data and data.keys() & {"parts", "stem", "draw", "model"}:
        source, title = library.load_template(path), data.get("title")
        settings = Settings(title if isinstance(title, str) and "{" not in title else path.stem)
        return Bank(path.stem, source.file, "", settings, [Entry(path.stem)], [[source]])
    with located(path):
        file = checked({"title": path.stem} | data, _File)
        if not 0 < sum(entry.count for entry in file.problems) <= MAX_PROBLEMS:
            raise UserError(
                f"a bank has 1 to {MAX_PROBLEMS} problems. Start each with a line [[problems]], "
                'then say, for instance, template = "additivity".'
            )
        with located("tolerance"):
            default = _tolerances(file.tolerance)
        entries, choices = [], []
        for number, entry in enumerate(file.problems, 1):
            with located(f"problems no. {number}"):
                own: dict[str, Any] = default | _tolerances(entry.tolerance)
                entries.append(msgspec.structs.replace(entry, tolerance=own))
                choices.append([library.load_template(n, path.parent) for n in _pool(entry)])
    settings = Settings(**{field: getattr(file, field) for field in Settings.__struct_fields__})
    return Bank(path.stem, str(path), file.about, settings, entries, choices)


def _find(name: str | Path) -> Path:
    is_template = str(name) in library.shipped("templates")
    folder = "templates" if is_template and str(name) not in library.shipped("banks") else "banks"
    return library.find(name, folder)


def _pool(entry: Entry) -> list[str]:
    if sum(map(bool, (entry.template, entry.pool, entry.topic))) != 1:
        raise UserError("give exactly one of `template`, `pool` and `topic`.")
    names = [entry.template] if entry.template else list(entry.pool)
    for topic in as_list(entry.topic):
        if topic not in library.topics():
            raise UserError(f"there is no topic '{topic}'. {suggest(topic, library.topics())}")
        names += library.topics()[topic]
    return names


def _tolerances(written: Formula | dict[str, Formula] | None) -> dict[str, str]:
    by_part = written if isinstance(written, dict) else {} if written is None else {"*": written}
    for each in by_part.values():
        read_tolerance(each)
    return {part: str(each) for part, each in by_part.items()}
