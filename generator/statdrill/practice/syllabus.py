"""The exercises and topics on offer, and fresh problems from them."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from statdrill.authoring import library
from statdrill.authoring.bank import load_bank
from statdrill.authoring.fields import as_list, checked
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer, Dealt
from statdrill.drawing.shape import fitting_shapes, with_shape
from statdrill.errors import UserError, located
from statdrill.practice.origin import Origin, origin_of, recipe_digest
from statdrill.problem import encode
from statdrill.render import html
from statdrill.settings import Settings

MOCK_PROBLEMS = 5
_MINUTES_A_PROBLEM = 8
_DEALERS_KEPT = 32

Recipes: TypeAlias = dict[str, list[Recipe]]
"""The recipes that each exercise may be dealt from, by its name."""


class Exercise(NamedTuple):
    """One template, as something to master. The pages call it a kind of problem."""

    title: str
    origin: Origin


class Topic(NamedTuple):
    title: str
    about: str
    recipes: Recipes


class Syllabus:
    """A bank's templates or, with none, every shipped one. Use it from one thread at a time."""

    def __init__(self, bank: str | Path | None = None, seed: str | None = None) -> None:
        self.bank = None if bank is None else load_bank(bank)
        self.name = str(Path(self.bank.file).resolve()) if self.bank else ""
        self.settings = self.bank.settings if self.bank else Settings("Reading regression models")
        self.exercises: dict[str, Exercise] = {}
        self.recipes: Recipes = {}
        self._rng = random.Random(seed)
        self._dealers: dict[bytes, Dealer] = {}
        offered = self.bank.possible_recipes() if self.bank else _shipped_recipes()
        for recipe in offered:
            origin = origin_of(recipe.source)
            name = self.exercise_of(origin.name, origin)
            if name is None:
                taken = origin.name in self.exercises
                name = f"{origin.name}/{len(self.exercises)}" if taken else origin.name
                title = str(recipe.source.data.get("title", origin.name))
                self.exercises[name] = Exercise(title, origin)
            self.recipes.setdefault(name, []).append(recipe)

    def exercise_of(self, template: str, origin: Origin | None) -> str | None:
        """The exercise that a stored problem belongs to. With no origin, go by its name."""
        for name, exercise in self.exercises.items():
            if origin and origin.same_template(exercise.origin):
                return name
            if not origin and template == exercise.origin.name:
                return name
        return None

    def offers(self, template: str, digest: str) -> bool:
        """Whether a stored problem's recipe is still on offer. With no digest, go by its name."""
        return any(
            digest in ("", recipe_digest(recipe), recipe_digest(_with_logit_link(recipe)))
            for recipes in self.recipes.values()
            for recipe in recipes
            if recipe.source.name == template
        )

    @cached_property
    def topics(self) -> dict[str, Topic]:
        """The shipped topics in teaching order, then any others that the templates name."""
        topics = {name: Topic(t.title, t.about, {}) for name, t in library.topic_words().items()}
        for exercise, recipes in self.recipes.items():
            for name, recipe in (pair for each in recipes for pair in _under_topics(each)):
                topic = topics.setdefault(name, Topic(topic_title(name), "", {}))
                topic.recipes.setdefault(exercise, []).append(recipe)
        return {name: topic for name, topic in topics.items() if topic.recipes}

    def topic(self, focus: str) -> Topic | None:
        kind, _, name = focus.partition(":")
        return self.topics.get(name) if kind == "topic" else None

    def within(self, focus: str) -> Recipes:
        """What is under `topic:NAME` or `family:NAME`. Any other focus gives everything."""
        if topic := self.topic(focus):
            return topic.recipes
        name = focus.removeprefix("family:")
        return {name: self.recipes[name]} if name in self.recipes else self.recipes

    def choose(self, recipes: Sequence[Recipe]) -> Recipe:
        return self._rng.choice(recipes)

    def mock_length(self, topic: Topic | None = None) -> tuple[int, int]:
        """A mock exam's number of problems, and the minutes offered for them."""
        if self.bank and not topic:
            problems, minutes = sum(each.count for each in self.bank.entries), self.settings.minutes
        else:
            problems, minutes = min(MOCK_PROBLEMS, len((topic or self).recipes)), None
        return problems, minutes or min(_MINUTES_A_PROBLEM * problems, 240)

    def mock_recipes(self, topic: Topic | None = None) -> list[Recipe]:
        """The bank's own paper, or else different exercises, spread over their main topics."""
        if self.bank and not topic:
            return self.bank.recipes(str(self._rng.random()))
        groups: dict[str, list[Recipe]] = {}
        for recipe in map(self.choose, (topic or self).recipes.values()):
            groups.setdefault(_topic_names(recipe)[0], []).append(recipe)
        turns = [
            (turn, self._rng.random(), recipe)
            for group in groups.values()
            for turn, recipe in enumerate(self._rng.sample(group, len(group)))
        ]
        return [recipe for _, _, recipe in sorted(turns)[:MOCK_PROBLEMS]]

    def deal(self, recipe: Recipe, used: Sequence[str]) -> Dealt:
        """A problem in a newly drawn shape, with numbers other than those in `used`."""
        seed = str(self._rng.random())
        recipe = with_shape(recipe, seed)
        key = encode(recipe)
        dealer = self._dealers.pop(key, None) or Dealer(recipe, seed)
        self._dealers[key] = dealer
        if len(self._dealers) > _DEALERS_KEPT:
            del self._dealers[next(iter(self._dealers))]
        dealer.used.update(set(used) - dealer.used.keys())
        dealt = dealer.deal(seed)
        with located(recipe.source.file):
            html.check(dealt.problem)
        return dealt


def topic_title(name: str) -> str:
    words = library.topic_words().get(name)
    return words.title if words else name.replace("-", " ").capitalize()


def _shipped_recipes() -> list[Recipe]:
    """The core bank's templates come first."""
    first = [entry.template for entry in load_bank("core").entries]
    names = dict.fromkeys([*first, *library.shipped("templates")])
    return [Recipe(library.load_template(name)) for name in names]


def _topic_names(recipe: Recipe) -> list[str]:
    with located(recipe.source.file), located("topic"):
        one_or_many: Any = str | list[str]
        return as_list(checked(recipe.source.data.get("topic") or "other", one_or_many))


def _under_topics(recipe: Recipe) -> Iterator[tuple[str, Recipe]]:
    """The recipe under each of its topics. With a choice of links, the logit is "logistic"."""
    names = _topic_names(recipe)
    yield from ((name, recipe) for name in names if name != "logistic")
    logit = _with_logit_link(recipe)
    # Numbers that a bank pins may suit only another link.
    if _has_link_choice(recipe) and (not recipe.pins or recipe.pins.get("link") == ["logit"]):
        with suppress(UserError):
            next(fitting_shapes(logit))
            yield "logistic", logit
    elif "logistic" in names:
        yield "logistic", recipe


def _with_logit_link(recipe: Recipe) -> Recipe:
    return replace(recipe, pins={"link": ["logit"]} | recipe.pins)


def _has_link_choice(recipe: Recipe) -> bool:
    shape = recipe.source.data.get("shape")
    return isinstance(shape, dict) and "link" in shape
