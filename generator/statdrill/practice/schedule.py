"""Which exercise comes next, and how well each is known."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from fsrs import Card, Rating, Scheduler

from statdrill.practice.history import MistakeMade, Result

MASTERED = 3
"""Mastery is the mean credit over this many of an exercise's latest problems."""
_LONGEST_WAIT = 4
_MISSED, _DUE, _NEW, _OTHER = range(4)
_SCHEDULER = Scheduler(
    learning_steps=[timedelta(minutes=1), timedelta(minutes=20)],
    maximum_interval=365,
    enable_fuzzing=False,
)


@dataclass
class Skill:
    """A learner's record in one exercise."""

    credits: list[float] = field(default_factory=list)
    misses: int = 0
    """How many of the latest problems in a row earned less than full credit."""
    since: int = 0
    """How many other problems have been done since the latest of this exercise."""
    card: Card = field(default_factory=lambda: Card(card_id=0))

    @property
    def mastery(self) -> float:
        return sum(self.credits[-MASTERED:]) / MASTERED

    @property
    def level(self) -> str:
        if not self.credits:
            return "new"
        if self.misses:
            return "needs work"
        return "mastered" if self.mastery == 1 else "learning"


def skills(
    results: Sequence[tuple[str | None, Result]], exercises: Iterable[str]
) -> dict[str, Skill]:
    """The skill in each exercise. Each result comes with its exercise, or None if that is gone."""
    found = {exercise: Skill() for exercise in exercises}
    for index, (exercise, result) in enumerate(results, 1):
        if exercise and (skill := found.get(exercise)):
            skill.credits.append(result.credit)
            skill.misses = 0 if result.clean else skill.misses + 1
            skill.since = len(results) - index
            at = result.at.astimezone(UTC)
            at = max(at, skill.card.last_review or at)
            rating = Rating.Good if result.clean else Rating.Again
            skill.card, _ = _SCHEDULER.review_card(skill.card, rating, at)
    return found


def next_exercise(known: Mapping[str, Skill], shown: Mapping[str, int], now: datetime) -> str:
    """A recent miss; else what is due; else the first new one; else the least well known.

    `shown` ranks exercises by when they were last on screen, so that a skipped one waits its turn.
    """
    last = max(shown, key=shown.__getitem__, default=None)

    def urgency(exercise: str) -> tuple[bool, int, float, int]:
        skill = known[exercise]
        if skill.misses:
            # Each miss in a row waits one more problem, or a hard exercise would block the rest.
            rank = _MISSED if skill.since >= min(skill.misses, _LONGEST_WAIT) else _OTHER
        elif skill.credits:
            rank = _DUE if skill.card.due <= now else _OTHER
        else:
            rank = _NEW
        mastery = skill.mastery if rank == _OTHER else 0.0
        return exercise == last, rank, mastery, shown.get(exercise, 0)

    return min(known, key=urgency)


def commonest(results: Sequence[Result], most: int) -> list[tuple[MistakeMade, int]]:
    """The mistakes made most often, each in its latest words and with its count."""
    latest = {made.name: made for result in results for made in result.mistakes}
    counts = Counter(made.name for result in results for made in result.mistakes)
    return [(latest[name], count) for name, count in counts.most_common(most)]
