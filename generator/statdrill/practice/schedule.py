"""Which exercise comes next, and how well each is known."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from fsrs import Card, Rating, Scheduler

from statdrill.practice.history import MistakeMade, Result

MASTERED = 3
"""Mastery is the mean credit for an exercise's last so many problems."""
_LONGEST_WAIT = 4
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
    """How many problems running, up to the latest, were not clean."""
    since: int = 0
    """How many other problems have been done since."""
    card: Card = field(default_factory=lambda: Card(card_id=0))

    @property
    def mastery(self) -> float:
        return sum(self.credits[-MASTERED:]) / MASTERED

    @property
    def level(self) -> str:
        if not self.credits:
            return "new"
        return "needs work" if self.misses else "mastered" if self.mastery == 1 else "learning"


def skills(
    results: Sequence[tuple[str | None, Result]], exercises: Iterable[str]
) -> dict[str, Skill]:
    """`results` has each one's exercise, or None where that is not on offer."""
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
        weakness = 0.0
        if skill.misses:
            # Each miss in a row waits one more problem, or a hard exercise would block the rest.
            rank = 0 if skill.since >= min(skill.misses, _LONGEST_WAIT) else 3
        elif skill.credits:
            rank = 1 if skill.card.due <= now else 3
        else:
            rank = 2
        if rank == 3:
            weakness = skill.mastery
        return exercise == last, rank, weakness, shown.get(exercise, 0)

    return min(known, key=urgency)


def commonest(results: Sequence[Result], most: int) -> list[tuple[MistakeMade, int]]:
    """The mistakes made most often, each in its latest words and with its count."""
    latest = {made.name: made for result in results for made in result.mistakes}
    counts = Counter(made.name for result in results for made in result.mistakes)
    return [(latest[name], count) for name, count in counts.most_common(most)]
