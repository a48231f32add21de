"""Choose a learner's next problem from their history, and record how it went."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from statdrill.algebra.numbers import Q
from statdrill.authoring.recipe import Recipe
from statdrill.edits import Edit
from statdrill.marking.marker import Mark
from statdrill.practice import schedule
from statdrill.practice.attempt import Attempt, progress_of
from statdrill.practice.history import History, MistakeMade, Result
from statdrill.practice.mock import Mock, with_edits
from statdrill.practice.origin import Origin, origin_of, recipe_digest
from statdrill.practice.syllabus import Syllabus, Topic
from statdrill.problem import Problem

_REMEMBERED = 200
"""How many of a template's latest versions are not dealt again."""


class Tutor:
    """Call its methods inside a transaction on the history."""

    def __init__(self, syllabus: Syllabus, history: History, now: datetime) -> None:
        self.syllabus, self.history, self.now = syllabus, history, now

    def current(self) -> int:
        """The number of the problem under way. If there is none, a new one is dealt."""
        number, attempt = self._latest()
        return (
            number if self._is_under_way(attempt) else self.start(attempt.focus if attempt else "")
        )

    def start(self, focus: str, after: int | None = None) -> int:
        """Leave a problem and deal a new one. `after` is the number of the one being left."""
        number, latest = self._latest()
        if after and 0 < after < number:
            # They went Back, or pressed twice, so the next problem has been dealt already.
            self._leave(after)
            if self._is_under_way(latest):
                return number
        self._leave(number)
        offered, skills = self.syllabus.within(focus), self.skills()
        known = {name: skills[name] for name in offered}
        exercise = schedule.next_exercise(known, self.history.shown(), self.now)
        recipe = self.syllabus.choose(offered[exercise])
        problem = self._deal(recipe)
        attempt = Attempt(
            problem,
            [""] * len(problem.parts),
            focus,
            origin=origin_of(recipe.source),
            recipe=recipe_digest(recipe),
        )
        return self.history.add_attempt(self.syllabus.name, exercise, attempt)

    def work(self, number: int, step: Callable[[Attempt], Attempt]) -> Attempt | None:
        """Take a step in a problem that is not over, and record the result if that ends it."""
        before = self.history.attempt(number)
        if not before or before.over or (attempt := step(before)) == before:
            return before
        self.history.put_attempt(number, attempt)
        if attempt.over:
            parts = progress_of(attempt)
            wrong = [mark for each in parts for mark in each.wrong]
            credits = [each.credit for each in parts]
            self._record(attempt.problem, attempt.origin, credits, wrong, self.now)
        return attempt

    def results(self) -> list[Result]:
        """Every result, including those of mock exams that ran out while nobody was looking."""
        for number in self.history.unmarked_mocks():
            self.sit(number, {})
        return self.history.results()

    def skills(self) -> dict[str, schedule.Skill]:
        done = [(self.syllabus.exercise_of(r.template, r.origin), r) for r in self.results()]
        return schedule.skills(done, self.syllabus.exercises)

    def mocks(self, most: int) -> dict[int, Mock]:
        """This bank's mock exams by number, the latest first."""
        numbers = self.history.mocks(self.syllabus.name, most)
        return {number: mock for number in numbers if (mock := self.sit(number, {}))}

    def start_mock(self, minutes: int, topic: Topic | None = None) -> int:
        """The number of a new mock exam, or of the one that is still running."""
        for number, mock in self.mocks(1).items():
            if not mock.over:
                return number
        recipes, settings = self.syllabus.mock_recipes(topic), self.syllabus.settings
        mock = Mock(
            [self._deal(recipe) for recipe in recipes],
            self.now + timedelta(minutes=minutes),
            settings.follow_through,
            origins=[origin_of(recipe.source) for recipe in recipes],
            topic=topic.title if topic else "",
        )
        return self.history.add_mock(self.syllabus.name, mock)

    def sit(self, number: int, edits: Mapping[str, Edit], finish: bool = False) -> Mock | None:
        """Write edits, or none, into a mock exam. It is marked once finished or out of time."""
        if not (before := self.history.mock(number)):
            return None
        mock = with_edits(before, edits, self.now, finish)
        if mock != before:
            self.history.put_mock(number, mock)
        if mock.over and not before.over:
            unknown: list[Origin | None] = [None] * len(mock.problems)
            origins = mock.origins or unknown
            for problem, origin, marks in zip(mock.problems, origins, mock.marks(), strict=True):
                credits = [mark.credit for mark in marks]
                self._record(problem, origin, credits, marks, min(self.now, mock.ends))
        return mock

    def _latest(self) -> tuple[int, Attempt | None]:
        number = self.history.latest_attempt(self.syllabus.name) or 0
        return number, self.history.attempt(number)

    def _is_under_way(self, attempt: Attempt | None) -> bool:
        """Whether the attempt is unfinished, and its problem is still in the bank."""
        if not attempt or attempt.over:
            return False
        return self.syllabus.offers(attempt.problem.template, attempt.recipe)

    def _leave(self, number: int) -> None:
        """Record an abandoned problem as it stands, if it has a wrong answer. Else ignore it."""
        attempt = self.history.attempt(number)
        if (
            attempt
            and self._is_under_way(attempt)
            and any(each.wrong for each in progress_of(attempt))
        ):
            self.work(number, lambda left: replace(left, over=True))

    def _deal(self, recipe: Recipe) -> Problem:
        template = recipe.source.name
        dealt = self.syllabus.deal(recipe, self.history.fingerprints(template, _REMEMBERED))
        self.history.add_dealt(template, dealt.fingerprint)
        return dealt.problem

    def _record(
        self,
        problem: Problem,
        origin: Origin | None,
        credits: Sequence[Q],
        marks: Iterable[Mark],
        at: datetime,
    ) -> None:
        matched = [mark.matched for mark in marks if mark.matched]
        mistakes = [MistakeMade(each.name, each.title, each.feedback) for each in matched]
        credit = float(sum(credits) / len(credits))
        self.history.add_result(Result(problem.template, at, credit, mistakes, origin))
