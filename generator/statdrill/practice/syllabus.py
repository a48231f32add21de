"""The families of problems on offer, and fresh problems from them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from statdrill.authoring import library
from statdrill.authoring.bank import load_bank
from statdrill.authoring.fields import listed
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer, Dealt
from statdrill.drawing.shape import with_shape
from statdrill.errors import located
from statdrill.problem import encode
from statdrill.render import html

MOCK_PROBLEMS = 5
_MINUTES_A_PROBLEM = 8
_DEALERS = 32


class Family(NamedTuple):
    title: str
    topic: str
    about: str
    recipes: list[Recipe]


class Syllabus:
    """A bank's templates or, with none, every shipped one. Use it from one thread at a time."""

    def __init__(self, bank: str | Path | None = None, seed: str | None = None) -> None:
        self.bank = None if bank is None else load_bank(bank)
        self.name = str(Path(self.bank.file).resolve()) if self.bank else ""
        self.title = self.bank.settings.title if self.bank else "Reading regression models"
        self.follow_through = self.bank.settings.follow_through if self.bank else 1.0
        self.families: dict[str, Family] = {}
        self._rng = random.Random(seed)
        self._dealers: dict[bytes, Dealer] = {}
        for recipe in self._recipes():
            name, data = recipe.source.name, recipe.source.data
            words = (
                data.get("title", name),
                listed(data.get("topic", "other"))[0],
                data.get("about", ""),
            )
            title, topic, about = map(str, words)
            self.families.setdefault(name, Family(title, topic, about, [])).recipes.append(recipe)
        self.topics: dict[str, list[str]] = {}
        for name, family in self.families.items():
            self.topics.setdefault(family.topic, []).append(name)
        if self.bank:
            self.mock_problems = sum(entry.count for entry in self.bank.entries)
        else:
            self.mock_problems = min(MOCK_PROBLEMS, len(self.families))
        minutes = self.bank.settings.minutes if self.bank else None
        self.mock_minutes = minutes or min(_MINUTES_A_PROBLEM * self.mock_problems, 240)

    def within(self, focus: str) -> list[str]:
        """The families under `topic:NAME` or `family:NAME`; under anything else, all of them."""
        kind, _, name = focus.partition(":")
        if kind == "family" and name in self.families:
            return [name]
        return self.topics[name] if kind == "topic" and name in self.topics else [*self.families]

    def recipe(self, family: str) -> Recipe:
        return self._rng.choice(self.families[family].recipes)

    def mock_recipes(self) -> list[Recipe]:
        """The bank's own paper or, with no bank, problems from as many topics as there can be."""
        if self.bank:
            return self.bank.recipes(str(self._rng.random()))
        turns = [
            (turn, self._rng.random(), name)
            for names in self.topics.values()
            for turn, name in enumerate(self._rng.sample(names, len(names)))
        ]
        return [self.recipe(name) for _, _, name in sorted(turns)[: self.mock_problems]]

    def deal(self, recipe: Recipe, used: Sequence[str]) -> Dealt:
        """A problem in a newly drawn shape, with numbers other than those in `used`."""
        seed = str(self._rng.random())
        recipe = with_shape(recipe, seed)
        key = encode(recipe)
        dealer = self._dealers.pop(key, None) or Dealer(recipe, seed)
        self._dealers[key] = dealer
        if len(self._dealers) > _DEALERS:
            del self._dealers[next(iter(self._dealers))]
        dealer.used.update(set(used) - dealer.used.keys())
        dealt = dealer.deal(seed)
        with located(recipe.source.file):
            html.check(dealt.problem)
        return dealt

    def _recipes(self) -> list[Recipe]:
        if self.bank:
            return self.bank.possible_recipes()
        first = [entry.template for entry in load_bank("core").entries]
        names = dict.fromkeys([*first, *library.shipped("templates")])
        return [Recipe(library.load_template(name)) for name in names]
