"""A paper: the problems that one student, or one lettered version, was given."""

from typing import Literal, NamedTuple, TypeAlias

from statdrill.problem import Problem
from statdrill.settings import Settings
from statdrill.student import Student

AssignmentKind: TypeAlias = Literal["homework", "exam", "drill"]


class Paper(NamedTuple):
    assignment: str
    """The assignment's public id, which does not reveal the seed."""
    settings: Settings
    id: str
    """The id of the student it was drawn for, or the letter of its version."""
    student: Student | None
    """None for a lettered version, which any student may sit."""
    file_stem: str
    """The name of this paper's files, without the extension."""
    problems: list[Problem]
    kind: AssignmentKind = "homework"
