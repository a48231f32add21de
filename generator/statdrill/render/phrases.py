"""Small phrases that every format words alike."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from string import ascii_uppercase

from statdrill.algebra.numbers import ZERO, Q, decimal, rounded
from statdrill.paper import Paper
from statdrill.problem import Part, Problem

ROUNDING = "Keep full precision in your working, and round only the final answer."


@lru_cache(maxsize=256)
def score(value: Q) -> str:
    """Points to at most two decimals."""
    return decimal(rounded(value, 2))


@lru_cache(maxsize=256)
def points(value: Q) -> str:
    return "1 point" if value == 1 else f"{score(value)} points"


def worth(*problems: Problem) -> Q:
    """The total points of the problems."""
    return sum((part.points for problem in problems for part in problem.parts), ZERO)


def facts(paper: Paper) -> list[str]:
    """What the top of a paper says, after the student's name."""
    settings, student = paper.settings, paper.student
    found = [student.id if student else f"Version {paper.id}", points(worth(*paper.problems))]
    if paper.kind == "exam" and settings.minutes:
        found.append(f"Time allowed: {settings.minutes} minutes")
    if paper.kind == "homework" and settings.deadline:
        found.append(f"Due {moment(settings.deadline)}")
    return found


def prompt(part: Part) -> str:
    """The question and the form of its answer, as Markdown."""
    if not part.precision:
        return part.ask
    # After a table or a block of code, the sentence needs a paragraph of its own.
    return part.ask + ("\n\n" if part.ask.endswith(("|", "```")) else " ") + part.precision


def lettered(part: Part) -> list[tuple[str, str]]:
    """Each option with its letter."""
    return list(zip(ascii_uppercase, part.options, strict=False))


def worked(part: Part) -> str:
    """The whole worked solution of a part, as Markdown."""
    return f"{part.method}\n\n{part.solution}".strip()


def texts(problem: Problem) -> Iterator[tuple[str, str]]:
    """All of a problem's Markdown, with the place in the template that each piece comes from."""
    yield "stem", problem.stem
    yield "setup", problem.setup
    for part in problem.parts:
        for text in (
            prompt(part),
            *part.options,
            worked(part),
            *(m.feedback for m in part.mistakes),
        ):
            yield f"parts.{part.name}", text


def moment(when: datetime) -> str:
    """A date and time in full, with its zone if it has one."""
    return f"{when:%A} {when.day} {when:%B %Y, %H:%M %Z}".strip()
