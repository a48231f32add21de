"""Deal a recipe's problems: each different from the rest, for as long as there are new ones."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal, NamedTuple
from zlib import crc32

from statdrill.algebra.expression import bounded, evaluate
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.composer import Composer
from statdrill.drawing.family import Family
from statdrill.drawing.keys import Key, keys
from statdrill.drawing.sampler import MAX_TRIES, Numbers, Sampler
from statdrill.drawing.shape import with_shape
from statdrill.drawing.watchdog import within_limit
from statdrill.errors import UserError, located
from statdrill.problem import Problem, decode, encode

Purpose = Literal["homework", "exam"]
_EXTRA_TRIES = 1000


class Dealt(NamedTuple):
    problem: Problem
    fingerprint: str


@contextmanager
def _explained(recipe: Recipe) -> Iterator[None]:
    """An error names the template, and any pinned numbers, which are the likelier cause."""
    try:
        yield
    except UserError as error:
        file, shape = recipe.source.file, recipe.shape or {}
        pins = [f"{k}={','.join(v)}" for k, v in recipe.pins.items() if k not in (*shape, "story")]
        if not pins:
            raise UserError(f"{file}: {error}") from None
        raise UserError(
            f"{file}: no problem can be made with {' and '.join(pins)}. Check that the pinned "
            f"numbers are possible, and agree with each other. The cause: {error}"
        ) from None


@lru_cache(maxsize=64)
def _solved(recipe_json: bytes) -> tuple[Sampler, Composer]:
    """A shape is solved once, however many dealers use it."""
    recipe = decode(recipe_json, Recipe)

    def solve() -> tuple[Sampler, Composer]:
        sampler = Sampler(Family(recipe))
        return sampler, Composer(sampler.family, sampler.questions)

    with _explained(recipe):
        return within_limit(solve)


class Dealer:
    def __init__(
        self, recipe: Recipe, seed: str, purpose: Purpose = "homework", used: Iterable[str] = ()
    ) -> None:
        """`used` holds the fingerprints of problems dealt before, from this same recipe."""
        self.seed, self.purpose = f"{seed}/{purpose}", purpose
        self.recipe = with_shape(recipe, self.seed)
        self.used = Counter(used)
        self._cost_allowed = 0
        self.sampler, self.composer = _solved(encode(self.recipe))
        self.family = self.sampler.family

    def deal(self, holder: str) -> Dealt:
        """A problem for a student or version. The same calls in the same order give the same."""
        rng = random.Random(f"{self.seed}/{holder}")
        with _explained(self.recipe):
            numbers, found, fingerprint = self._draw(rng)
            self.used[fingerprint] += 1
            shuffle = int(rng.random() * 2**31)
            problem = self.composer.problem(numbers.story, numbers.values, found, shuffle)
        return Dealt(problem, fingerprint)

    def rework(self, problem: Problem) -> Problem:
        """An issued problem's numbers under this recipe, which may have corrections in it."""
        family = self.family
        givens = {name: problem.values[name] for name in family.givens}
        values = family.story_numbers[problem.story] | givens
        with located(self.recipe.source.file):
            # An issued problem keeps the fit that it printed.
            fit = family.printed_fit(problem.story, values)
            values |= {name: problem.values.get(name, number) for name, number in fit.items()}
            for name in family.order:
                if name not in givens:
                    values[name] = bounded(evaluate(family.formulas[name], values))
            found = keys(self.sampler.questions, values, set())
            return self.composer.problem(problem.story, values, found, problem.shuffle)

    def notice(self) -> str | None:
        """Says so if versions had to be reused."""
        if max(self.used.values(), default=0) < 2 or (self.family.pins and len(self.used) == 1):
            return None
        return (
            f"{self.recipe.source.name} has only {len(self.used)} versions for "
            f"{self.used.total()} papers, so they are reused evenly."
        )

    def _draw(self, rng: random.Random) -> tuple[Numbers, list[Key | None], str]:
        """Draw numbers, preferring a version that nobody has yet.

        A third of all versions are set aside for exams, whatever the seed, so an exam never
        repeats homework. A version costs 2 for each time that it was dealt, and 1 if it is set
        aside for the other purpose. The cost allowed rises only when nothing cheaper is found.
        """
        sampler = self.sampler
        case = sampler.case(rng)
        misses: list[int] = []
        screened_out = 0
        while screened_out < MAX_TRIES and (numbers := sampler.candidate(rng, case)):
            fingerprint = sampler.fingerprint(numbers.values)
            for_exams = crc32(fingerprint.encode()) % 3 == 0
            cost = 2 * self.used[fingerprint] + (for_exams != (self.purpose == "exam"))
            if cost <= self._cost_allowed:
                if (found := sampler.screen(numbers)) is not None:
                    return numbers, found, fingerprint
                screened_out += 1
                continue
            misses.append(cost)
            if cost > 1:
                case = sampler.case(rng)
            # Long enough to find the last unused version; longer while the total is unknown.
            if len(misses) > 12 * len(self.used) + _EXTRA_TRIES * (self._cost_allowed < 2):
                self._cost_allowed, misses, screened_out = min(misses), [], 0
        raise sampler.impossible()
