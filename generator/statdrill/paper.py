"""A paper: the problems that one student, or one lettered version, was given."""

from typing import Literal, NamedTuple

from statdrill.problem import Problem
from statdrill.settings import Settings
from statdrill.student import Student


class Paper(NamedTuple):
    assignment: str
    """The assignment's public id. It tells nothing of the seed."""
    settings: Settings
    id: str
    """The id of the student it was drawn for, or the letter of its version."""
    student: Student | None
    """None for a lettered version, on which whoever sits it writes their name."""
    stem: str
    """The name of this paper's files, less the extension."""
    problems: list[Problem]
    kind: Literal["homework", "exam", "drill"] = "homework"
