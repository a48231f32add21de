"""Find what a template has that no draw ever uses: a mistake, an option, a series or a story."""

import random
from collections.abc import Mapping

from statdrill.algebra.expression import Expr, Undefined, evaluate
from statdrill.algebra.numbers import Q
from statdrill.drawing.sampler import MAX_TRIES, Sampler
from statdrill.problem import Problem

_FURTHER_DRAWS = 200


class Coverage:
    """What the draws of one shape use. Each thing is named by the complaint if it goes unused."""

    def __init__(self, sampler: Sampler) -> None:
        self.sampler, family = sampler, sampler.family
        self.conditions: list[tuple[str, Expr]] = []
        self.complaints = {_unused_story(story) for case in sampler.cases for story in case.stories}
        for question in sampler.questions:
            own = {each.name for each in question.mistakes} - set(question.spec.usual)
            self.complaints |= {_unused_mistake(question.name, name) for name in own}
            for spec, option in zip(question.spec.options, question.options, strict=True):
                # A right option may be kept for numbers that only a pin gives.
                if spec.right is not True:
                    self._expect(f"parts.{question.name}.options", spec.show, option.show)
        if family.template.plot:
            for series in family.template.plot.series:
                self._expect("plot.series", series.show, family.number(series.show))
        # A mistake that always falls on another one is at least not on the key.
        forced = [each for case in sampler.cases for each in case.forced if each.other]
        self.used = {_unused_mistake(each.part, each.mistake) for each in forced}

    def note(self, problem: Problem) -> None:
        self._note(problem.story, problem.values)
        for part in problem.parts:
            self.used.update([_unused_mistake(part.name, each.name) for each in part.mistakes])

    def search(self, rng: random.Random) -> None:
        """Draw more to find what is rare. This draws only numbers, which is much quicker."""
        sampler = self.sampler
        for story in sorted({story for case in sampler.cases for story in case.stories}):
            for _ in range(MAX_TRIES):
                if _unused_story(story) in self.used:
                    break
                if found := sampler.numbers(rng, sampler.case(rng), story):
                    self._note(story, found.values)
        for _ in range(_FURTHER_DRAWS):
            if self.conditions and (found := sampler.candidate(rng, sampler.case(rng))):
                self._note(found.story, found.values)

    def _expect(self, place: str, written: str | bool, condition: Expr) -> None:
        if isinstance(written, str):
            complaint = f'{place}: show = "{written}" holds in no draw. Correct it, or remove it.'
            self.complaints.add(complaint)
            self.conditions.append((complaint, condition))

    def _note(self, story: str, values: Mapping[str, Q]) -> None:
        self.used.add(_unused_story(story))
        self.used.update([each for each, test in self.conditions if _holds(test, values)])
        self.conditions = [each for each in self.conditions if each[0] not in self.used]


def _holds(condition: Expr, values: Mapping[str, Q]) -> bool:
    try:
        return bool(evaluate(condition, values))
    except Undefined:
        return False


def _unused_mistake(part: str, name: str) -> str:
    return (
        f"parts.{part}.mistakes.{name}: no draw can tell it from the key. "
        "Correct its expression, or remove it."
    )


def _unused_story(name: str) -> str:
    return f"story.{name}: no draw in it meets the conditions. Widen its grids, or remove it."
