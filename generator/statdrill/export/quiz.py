"""What every LMS writer is given, and what it hands back."""

from collections.abc import Iterable
from typing import NamedTuple

from statdrill.problem import Problem
from statdrill.settings import Settings


class ProblemVersion(NamedTuple):
    """One problem with one set of numbers."""

    number: int
    """The problem's place in the bank, from 1."""
    name: str
    """The version's number, padded so that names sort."""
    problem: Problem
    png: bytes | None


class Quiz(NamedTuple):
    id: str
    """Hexadecimal, and the same only for the same export."""
    settings: Settings
    versions: Iterable[ProblemVersion]
    """Every version of the first problem, then of the second, and so on. It can be read once."""


class Package(NamedTuple):
    content: bytes
    steps: list[str]
    """What the instructor does next, in the LMS."""


def place(version: ProblemVersion) -> str:
    """The problem, as an error message names it."""
    return f"problem {version.number} ({version.problem.template})"
