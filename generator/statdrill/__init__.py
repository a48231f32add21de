"""Generate and grade practice problems on reading regression models."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from statdrill.api import exam as exam
    from statdrill.api import grade as grade
    from statdrill.api import homework as homework
    from statdrill.drawing.single import draw as draw
    from statdrill.errors import UserError as UserError
    from statdrill.linting.lint import lint as lint
    from statdrill.marking.check import check as check
    from statdrill.marking.marker import mark_problem as mark_problem
    from statdrill.problem import Part as Part
    from statdrill.problem import Problem as Problem
    from statdrill.student import Student as Student

# Each name is imported when it is first used, so that checking an answer never loads sympy.
_HOMES = {
    "Part": "problem",
    "Problem": "problem",
    "Student": "student",
    "UserError": "errors",
    "check": "marking.check",
    "draw": "drawing.single",
    "exam": "api",
    "grade": "api",
    "homework": "api",
    "lint": "linting.lint",
    "mark_problem": "marking.marker",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'statdrill' has no attribute '{name}'")
    globals()[name] = found = getattr(import_module(f"statdrill.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
