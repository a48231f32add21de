"""How each part fared, and which mistakes were made."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import correlation, fmean
from typing import NamedTuple

from statdrill.problem import Part, Problem
from statdrill.results.paper_summary import PaperSummary

LEAST_FOR_DISCRIMINATION = 5


class PartStatistics(NamedTuple):
    label: str
    problem: Problem
    part: Part
    difficulty: float | None
    """The mean share of the part's points earned, so that a high value is an easy part."""
    discrimination: float | None
    """The correlation of that share with the score on all the other parts."""
    commonest: tuple[str, int] | None
    """A mistake's title, and how many made it here."""

    @property
    def question(self) -> str:
        """The question's first paragraph, as the first paper words it."""
        return self.part.ask.partition("\n\n")[0]


class CommonMistake(NamedTuple):
    """A mistake, across all the parts where it was made."""

    name: str
    title: str
    advice: str
    students: int
    labels: list[str]


def part_statistics(
    summaries: Sequence[PaperSummary], parts: Mapping[str, tuple[Problem, Part]]
) -> list[PartStatistics]:
    """Statistics over those who handed in. A blank earns nothing; a pending answer is left out."""
    sat = [(each, float(each.score)) for each in summaries if each.handed_in]
    found = []
    for index, (label, (problem, part)) in enumerate(parts.items()):
        worth = 0.0 if part.dropped else float(part.points)
        known = [(c, score) for each, score in sat if (c := each.credits[index]) is not None]
        credits = [credit for credit, _ in known]
        rest = [round(score - credit * worth, 9) for credit, score in known]
        varies = len(set(credits)) > 1 and len(set(rest)) > 1
        enough = varies and len(known) >= LEAST_FOR_DISCRIMINATION
        made = Counter(each.mistakes[index][1] for each, _ in sat if index in each.mistakes)
        found.append(
            PartStatistics(
                label,
                problem,
                part,
                difficulty=fmean(credits) if credits else None,
                discrimination=correlation(credits, rest) if enough else None,
                commonest=made.most_common(1)[0] if made else None,
            )
        )
    return found


def common_mistakes(
    summaries: Sequence[PaperSummary], labels: Sequence[str]
) -> list[CommonMistake]:
    """The mistakes, commonest first. A student who repeats one is counted once."""
    students: Counter[tuple[str, str, str]] = Counter()
    places: dict[tuple[str, str, str], set[int]] = {}
    for each in summaries:
        students.update(set(each.mistakes.values()))
        for index, mistake in each.mistakes.items():
            places.setdefault(mistake, set()).add(index)
    return [
        CommonMistake(
            *mistake, students[mistake], [labels[index] for index in sorted(places[mistake])]
        )
        for mistake in sorted(students, key=lambda mistake: (-students[mistake], mistake))
    ]
