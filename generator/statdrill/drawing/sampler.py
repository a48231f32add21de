"""Draw numbers until they meet the template's conditions and keep every mistake off the key."""

import random
import re
import time
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from statdrill.algebra.expression import Expr, Undefined, bounded, evaluate, names
from statdrill.algebra.numbers import Q, places_of
from statdrill.authoring import grid
from statdrill.authoring.template import CaseSpec
from statdrill.drawing import watchdog
from statdrill.drawing.family import Family
from statdrill.drawing.keys import Collision, Key, keys
from statdrill.drawing.question import Question
from statdrill.errors import UserError, located, suggest

MAX_TRIES = 5000
"""Tries at one problem before its conditions are called impossible."""
PLAIN_STORY = "plain"
"""A story with no range of its own, kept for pinned numbers that fit no other."""
_FIT = "the fit"
_DEFAULT_FAILS = (
    "That is a default condition, which keeps the problem realistic. Give grids that suit it "
    '(under a link, coefficients are logs or log-odds), or drop it with without = ["require"].'
)
_PROBES = 40
_TRIES_A_STORY = 200


class Numbers(NamedTuple):
    """A draw that meets the conditions, not yet screened."""

    story: str
    values: dict[str, Q]
    case: "Case"


class Case:
    """One of the template's `[[cases]]`, ready to draw from."""

    def __init__(self, family: Family, spec: CaseSpec, stories: list[str], waive: bool) -> None:
        """With `waive`, a `require` that rests on a pin or a story's number is left out."""
        self.spec, self.stories = spec, stories
        self.forced: set[Collision] = set()
        """Collisions that no draw escapes. They reject nothing."""
        for name in spec.set:
            if name not in family.grids:
                raise UserError(f"cases.set: '{name}' has no grid. {suggest(name, family.grids)}")
        self.grids: dict[str, list[tuple[str, tuple[Q, ...]]]] = {story: [] for story in stories}
        for story in stories:
            for name, written in (family.grids | spec.set).items():
                with located(f"the grid of {name}" + (f" in story '{story}'" if story else "")):
                    pin = family.pins.get(name)
                    values = grid.values(written, family.stories[story]) if pin is None else (pin,)
                self.grids[story].append((name, values))
        self.program: list[tuple[str, Expr | None, bool]] = []
        """Names to compute and conditions to test, each condition as early as it can be.

        None stands for fitting the model, which is slow, and so waits until it is needed.
        """
        done: set[str] = set()

        def compute(wanted: list[str], fit: bool) -> None:
            if fit and _FIT not in done:
                compute(family.before_fit, fit=False)
                self.program.append((_FIT, None, False))
                done.add(_FIT)
            self.program += [(n, family.formulas[n], False) for n in wanted if n not in done]
            done.update(wanted)

        conditions = [("possible", text) for text in family.template.possible]
        conditions += [("require", text) for text in (*spec.require, *family.template.require)]
        for field, text in conditions:
            with located(place := f"{field} '{text}'"):
                condition = family.number(text)
            needs = family.needs([condition])
            rests_on = {
                n for e in (condition, *map(family.formulas.get, needs)) for n in names(e or "")
            }
            if field == "require" and waive and rests_on & {*family.pins, *family.from_story}:
                continue
            compute(needs, fit=bool(rests_on & family.from_fit))
            self.program.append((place, condition, True))
        compute(family.order, fit=bool(family.from_fit))


class Sampler:
    def __init__(self, family: Family) -> None:
        self.family = family
        self.questions = [Question(family, name) for name in family.asked]
        self.printed = [name for name in family.givens if name not in family.hidden]
        self.rejected: Counter[str] = Counter()
        """Why draws were turned down, and how often."""
        specs = family.template.cases or [CaseSpec()]
        fixed = bool(family.pins) and set(self.printed) <= set(family.pins)
        self.cases = []
        if not fixed:
            cases = [Case(family, spec, self._stories(plain=False), False) for spec in specs]
            self.cases = [case for case in cases if self._probe(case)]
        if not self.cases:
            self.rejected.clear()
            self.cases = [Case(family, CaseSpec(), self._stories(plain=True), True)]
            if not self._probe(self.cases[0]):
                raise self.impossible()
        self.rejected.clear()

    def numbers(self, rng: random.Random, case: Case, story: str) -> Numbers | None:
        """One try: None if a condition fails or a value is undefined."""
        pick = rng.random
        values = dict(self.family.story_numbers[story])
        for name, choices in case.grids[story]:
            values[name] = choices[int(pick() * len(choices))]
        name = ""
        try:
            for name, expr, is_condition in case.program:
                if expr is None:
                    values |= self.family.printed_fit(story, values)
                elif not is_condition:
                    values[name] = bounded(evaluate(expr, values))
                elif not evaluate(expr, values):
                    self.rejected[f"{name} fails"] += 1
                    return None
        except Undefined as error:
            self.rejected[f"'{name}' has no value: {error}"] += 1
            return None
        return Numbers(story, values, case)

    def candidate(self, rng: random.Random, case: Case) -> Numbers | None:
        """Numbers that meet the conditions. A story keeps its turn, so all are equally common."""
        story, start = "", 0.0
        for attempt in range(MAX_TRIES):
            if attempt % _TRIES_A_STORY == 0:
                # The clock is slow to read, and most draws succeed long before it is needed.
                start = start or (attempt and time.thread_time())
                if start and time.thread_time() - start > watchdog.MAX_SECONDS:
                    raise watchdog.overdue()
                story = case.stories[int(rng.random() * len(case.stories))]
            if found := self.numbers(rng, case, story):
                return found
        return None

    def case(self, rng: random.Random) -> Case:
        point = rng.random() * sum(case.spec.weight for case in self.cases)
        for case in self.cases:
            if (point := point - case.spec.weight) < 0:
                break
        return case

    def screen(self, numbers: Numbers) -> list[Key | None] | None:
        """The keys, or None if a mistake comes too near a key or another mistake."""
        collisions: set[Collision] = set()
        found = self._keys(numbers.values, collisions)
        if found is not None and (avoidable := collisions - numbers.case.forced):
            first = min(avoidable)
            other = f"'{first.other}'" if first.other else "the key"
            self.rejected[
                f"parts.{first.part}: the mistake '{first.mistake}' is within tolerance of {other}"
            ] += 1
            return None
        return found

    def fingerprint(self, values: Mapping[str, Q]) -> str:
        """What makes two problems the same version: their printed numbers."""
        return " ".join([str(values[name]) for name in self.printed])

    def impossible(self) -> UserError:
        ((reason, _),) = self.rejected.most_common(1)
        if self.family.pins and (needed := re.fullmatch(r"possible ('.*') fails", reason, re.S)):
            return UserError(f"the template needs {needed[1]}.")
        fix = "Widen a grid, loosen a condition or narrow the tolerance."
        defaults = set(self.family.template.require) - set(self.family.written.require)
        if any(reason == f"require '{each}' fails" for each in defaults):
            fix = _DEFAULT_FAILS
        return UserError(
            f"no usable numbers were found in {MAX_TRIES} tries. Most often, {reason}. {fix}"
        )

    def _keys(self, values: Mapping[str, Q], collisions: set[Collision]) -> list[Key | None] | None:
        try:
            return keys(self.questions, values, collisions)
        except Undefined as error:
            self.rejected[f"a route to an answer has no value: {error}"] += 1
            return None

    def _stories(self, plain: bool) -> list[str]:
        stories = self.family.stories
        if "story" in self.family.recipe.pins:
            name = ",".join(self.family.recipe.pins["story"])
            if name not in stories:
                raise UserError(f"there is no story '{name}'. {suggest(name, stories)}")
            return [name]
        return [name for name in stories if (name == PLAIN_STORY) == plain] or list(stories)

    def _probe(self, case: Case) -> bool:
        """Find the case's forced collisions. False if pins leave it without a draw."""
        rng = random.Random(0)
        always: set[Collision] | None = None
        for _ in range(_PROBES):
            if not (found := self.candidate(rng, case)):
                break
            for name in self.printed:
                if places_of(found.values[name]) is None:
                    raise UserError(f"draw.{name}: its decimals never end. Put it in round().")
            collisions: set[Collision] = set()
            if self._keys(found.values, collisions) is not None:
                always = collisions if always is None else always & collisions
                if not always:
                    break
        if always is None:
            if self.family.pins:
                return False
            raise self.impossible()
        # Without pins, a mistake that is near the key but not on it must never earn the mark.
        pins = self.family.pins
        case.forced = {c for c in always if c.equal or c.other or pins or self._is_dispensable(c)}
        return True

    def _is_dispensable(self, collision: Collision) -> bool:
        """Nobody asked for a query's usual mistake. But a tolerance must not be what hides it."""
        family, part = self.family, collision.part
        if collision.mistake not in family.template.parts[part].usual:
            return False
        by_bank = family.recipe.tolerance.keys() & {part, "*"}
        return not by_bank and family.written.parts[part].tolerance is None
