"""The actions of `adjust` on who may still hand in."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from statdrill.cli.adjust.action import action, regrade, student_argument
from statdrill.errors import UserError

if TYPE_CHECKING:
    from statdrill.assignment.assignment import Assignment
    from statdrill.record.terms import Released


_RELEASES: "dict[str, Released]" = {
    "solutions": "solutions",
    "marks": "verdicts",
    "nothing": "nothing",
}


@action("extend")
@student_argument
@click.argument("until")
@click.option("--anyway", is_flag=True, help="Even if they have seen the solutions.")
def extend(assignment: "Assignment", student: str, until: str, anyway: bool) -> None:
    """Give a student until a later time, or with `none` take that away.

    Work that was held as late, and is in time now, counts.

    \b
    Example:
      statdrill adjust hw1 extend s007 2030-03-08T17:00
    """
    from statdrill.assignment.assignment import SawSolutions
    from statdrill.render.phrases import moment
    from statdrill.settings import read_moment

    end = None if until.lower() == "none" else read_moment(until, assignment.store.terms.zone)
    try:
        assignment.extend(student, end, datetime.now(UTC), anyway)
    except SawSolutions as error:
        raise UserError(f"{error} Add --anyway.") from None
    regrade(assignment, f"{student} has {f'until {moment(end)}' if end else 'no extension'}.")


@action("release")
@click.argument("what", type=click.Choice(list(_RELEASES), case_sensitive=False))
def release(assignment: "Assignment", what: str) -> None:
    """Close the assignment and release its results, or take that back.

    It is the same as on your page of the class server.

    \b
    Example:
      statdrill adjust hw1 release solutions
    """
    assignment.release(_RELEASES[what], datetime.now(UTC))
    regrade(assignment, f"Released: {what}.")


ACTIONS = [extend, release]
