"""Several rows from one student in a dated table: which are finished, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from statdrill.errors import abridged, listed
from statdrill.intake.submission import Submission
from statdrill.roster.identity import Identity
from statdrill.tables.damage import same_cell


class AnswerRow(NamedTuple):
    """A row's submission, with what else the row says about it."""

    work: Submission
    who: Identity
    finished: bool = True
    tie_break: tuple[float, ...] = ()
    """Orders attempts that ended in the same minute: the attempt's number, and when it began."""


def in_order(attempts: Sequence[AnswerRow], notify: Callable[[str], None]) -> list[Submission]:
    """The submissions in the file's order, with ties broken. Doubtful ones are held."""
    result: list[Submission | None] = [attempt.work for attempt in attempts]
    places = defaultdict(list)
    for place, attempt in enumerate(attempts):
        if attempt.work.student:
            places[attempt.work.student, attempt.work.version].append(place)
    for own in places.values():
        finished = {place: attempts[place] for place in own if attempts[place].finished}
        for place in set(own) - set(finished):
            held = _held(attempts[place].work, "This attempt was never finished and handed in.")
            result[place] = None if finished else held
        if len(finished) > 1:
            for place, work in _ordered(finished):
                result[place] = work
    if rows := [str(a.work.row) for a, work in zip(attempts, result, strict=True) if work is None]:
        notify(f"unfinished attempts give way to finished ones: row {abridged(rows)}.")
    return [work for work in result if work]


def _held(work: Submission, reason: str) -> Submission:
    return replace(work, student="", reason=reason, candidates=(work.student,))


def _ordered(own: dict[int, AnswerRow]) -> Iterator[tuple[int, Submission]]:
    """Each attempt with its place. Of two with one time, the later takes the later place."""
    open_parts = _disputed_parts(own)
    ties = defaultdict(list)
    for place, attempt in own.items():
        ties[attempt.work.at].append(place)
    for tie in ties.values():
        for place, old in zip(tie, sorted(tie, key=lambda at: own[at].tie_break), strict=True):
            work = own[old].work
            if old in open_parts:
                work = _held(
                    work,
                    f"Another attempt by '{work.student}' answers {listed(open_parts[old])}"
                    " differently, and the times do not tell which is the later.",
                )
            yield place, work


def _disputed_parts(own: dict[int, AnswerRow]) -> dict[int, list[str]]:
    """For each attempt that may be the latest, the parts in which a rival for that differs."""
    when = {
        place: (attempt.work.at.timestamp(), *attempt.tie_break)
        for place, attempt in own.items()
        if attempt.work.at
    }
    answers: dict[str, dict[int, str]] = defaultdict(dict)
    for place, attempt in own.items():
        for label, text in attempt.work.answers.items():
            answers[label][place] = text
    found = defaultdict(list)
    for label, texts in answers.items():
        latest = max(when.get(place, (-inf,)) for place in texts)
        rivals = [place for place in texts if when.get(place, latest) == latest]
        if not all(same_cell(texts[rivals[0]], texts[place]) for place in rivals):
            for place in rivals:
                found[place].append(label)
    return found
