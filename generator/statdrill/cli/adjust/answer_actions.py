"""The actions of `adjust` on answers and submissions."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from statdrill.cli.adjust.action import (
    action,
    apply,
    one_line,
    part_argument,
    print_table,
    regrade,
    student_argument,
)
from statdrill.errors import UserError, argument

if TYPE_CHECKING:
    from statdrill.assignment.assignment import Assignment

_submissions = click.argument("submissions", nargs=-1, required=True, type=click.IntRange(1))


@action("list")
def list_(assignment: "Assignment") -> None:
    """List what is pending, and the adjustments made.

    \b
    Example:
      statdrill adjust hw1 list
    """
    from statdrill.assignment.descriptions import describe
    from statdrill.results.csv_rows import actions

    store, waiting = assignment.store, assignment.review()
    click.echo("To review:" if waiting else "Nothing is waiting for review.")
    for item in waiting:
        whose = f"{item.student} {item.label}".strip()
        how = ", or ".join(actions(item, store.plan.versions))
        click.echo(one_line(f"  {whose} ({item.submission.place}): {item.typed}", 200))
        click.echo(f"    {one_line(item.reason)}")
        click.echo(f"    statdrill adjust {argument(store.folder)} {one_line(how)}")
    made = store.adjustments()
    click.echo("Adjustments:" if made else "No adjustments have been made.")
    print_table((str(number), describe(each)) for number, each in made.items())
    if store.last_run.stale_results:
        regrade(assignment, "The results were out of date.")


@action("read")
@student_argument
@part_argument
@click.argument("answer")
def read(assignment: "Assignment", student: str, label: str, answer: str) -> None:
    """Say what a student's answer should be read as.

    \b
    Example:
      statdrill adjust hw1 read s007 2a 3/4
    """
    from statdrill.assignment.changes import ReadAs

    apply(assignment, ReadAs(student, label, answer))


@action("mark")
@student_argument
@part_argument
@click.argument("points")
def mark(assignment: "Assignment", student: str, label: str, points: str) -> None:
    """Give a student's answer a mark by hand.

    \b
    Example:
      statdrill adjust hw1 mark s007 2a 0.5
    """
    from statdrill.assignment.changes import MarkByHand

    apply(assignment, MarkByHand(student, label, points))


@action("rest")
@click.argument("verdict", type=click.Choice(["wrong", "right"], case_sensitive=False))
def rest(assignment: "Assignment", verdict: str) -> None:
    """Mark every pending answer wrong, or right.

    \b
    Example:
      statdrill adjust hw1 rest wrong
    """
    from statdrill.assignment.changes import MarkRest

    apply(assignment, MarkRest(verdict == "right"))


@action("accept")
@_submissions
def accept(assignment: "Assignment", submissions: tuple[int, ...]) -> None:
    """Count held submissions, such as late ones, for the students they name.

    \b
    Example:
      statdrill adjust hw1 accept 12 13
    """
    from statdrill.assignment.changes import AcceptHeld

    apply(assignment, AcceptHeld(list(submissions)))


@action("assign")
@click.argument("submission", type=click.IntRange(1))
@click.argument("student", required=False)
@click.option("--version", metavar="LETTER", help="The version of the exam that was sat.")
def assign(
    assignment: "Assignment", submission: int, student: str | None, version: str | None
) -> None:
    """Give a held row, or any submission, to a student.

    \b
    Example:
      statdrill adjust hw1 assign 12 s007
    """
    from statdrill.record.adjustments import Assign

    apply(assignment, Assign(submission, student or "", version or ""))


@action("discard")
@_submissions
def discard(assignment: "Assignment", submissions: tuple[int, ...]) -> None:
    """Stop counting held rows, or any submissions.

    \b
    Example:
      statdrill adjust hw1 discard 12 13
    """
    from statdrill.record.adjustments import Discard

    apply(assignment, Discard(list(submissions)))


@action("draft")
@student_argument
@click.argument("verb", type=click.Choice(["accept", "discard"], case_sensitive=False))
def draft(assignment: "Assignment", student: str, verb: str) -> None:
    """Count or discard what a student saved on the class server and did not hand in.

    \b
    Example:
      statdrill adjust hw1 draft s007 accept
    """
    served = assignment.served(student, datetime.now(UTC))
    if not served.account.draft:
        raise UserError(f"'{student}' has no draft. `list` shows those that are late.")
    served.settle_draft(served.account.saved, verb == "accept")
    regrade(assignment, f"The draft of {student} is {verb}ed.")


@action("history")
@student_argument
def history(assignment: "Assignment", student: str) -> None:
    """List a student's submissions, and which answers count.

    \b
    Example:
      statdrill adjust hw1 history s007
    """
    from statdrill.results.review import answers_on_a_line

    counted = assignment.marked(student).work.answers
    rows = assignment.store.submissions(student)
    for row in rows:
        at = f", {row.at.astimezone():%Y-%m-%d %H:%M}" if row.at else ""
        labels = ", ".join(label for label, each in counted.items() if each.number == row.number)
        fate = f"Counts for: {labels or 'nothing'}" if row.counts else f"Held. {row.held}"
        click.echo(one_line(f"Submission {row.number} ({row.place}{at})"))
        click.echo(f"  {one_line(answers_on_a_line(row))}")
        click.echo("  Discarded" if row.discarded else f"  {one_line(fate)}")
    if not rows:
        click.echo("Nothing has been handed in.")


@action("undo")
@click.argument("number", type=int)
def undo(assignment: "Assignment", number: int) -> None:
    """Take back an adjustment, by its number in `list`.

    \b
    Example:
      statdrill adjust hw1 undo 2
    """
    regrade(assignment, f"Undone: {assignment.undo(number).description}.")


ACTIONS = [list_, read, mark, rest, accept, assign, discard, draft, history, undo]
