"""What the actions of `adjust` share."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from statdrill.cli import common
from statdrill.cli.grade import print_results
from statdrill.errors import UserError, argument, located, printable

if TYPE_CHECKING:
    from statdrill.assignment.assignment import Assignment
    from statdrill.assignment.changes import Change

part_argument = click.argument("label", metavar="PART", type=str.lower)
student_argument = click.argument("student")


class _Action(click.Command):
    """An answer such as -2.5 or -half is not an option, so only -h by itself asks for help."""

    ignore_unknown_options = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, ["--help"] if args == ["-h"] else args)


def action(name: str) -> Callable[[Callable[..., None]], click.Command]:
    """Make a function of the open, locked assignment into an action of `adjust`."""

    def command(work: Callable[..., None]) -> click.Command:
        @click.command(name, cls=_Action)
        @click.pass_obj
        @wraps(work)
        def run(folder: Path, /, **given: Any) -> None:
            from statdrill.assignment.assignment import Assignment

            with Assignment(folder) as assignment, assignment.locked(), located(folder):
                work(assignment, **given)

        return run

    return command


def apply(assignment: "Assignment", change: "Change") -> None:
    made = assignment.apply(change)
    regrade(assignment, f"Adjustment {made.number}: {made.description}.")
    common.print_notices(made.notices)


def regrade(assignment: "Assignment", done: str) -> None:
    """Say what has been committed, and then bring the results up to date."""
    click.echo(one_line(done))
    try:
        with common.progress("Regrading") as progress:
            graded = assignment.publish(progress)
    except OSError as error:
        raise UserError(
            f"the change is saved, but the results could not be written ({error.strerror}). Check"
            f" the disk and the folder, and then run: statdrill grade {argument(assignment.folder)}"
        ) from None
    changed = [each for each in graded.scores if each.score != (each.before or 0)]
    if not changed:
        click.echo("  No score changed.")
    print_results(graded, changed)


def print_table(rows: Iterable[Sequence[str]]) -> None:
    lines = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo(f"  {'  '.join(map(str.ljust, line, widths))}".rstrip())


def one_line(text: str, most: int = 2000) -> str:
    """Text that is safe to print on one line of a terminal, whatever a student typed."""
    text = printable(text[: most + 1])
    return text if len(text) <= most else f"{text[:most]}..."
