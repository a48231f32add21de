"""The actions of `adjust` that change a part for everyone."""

from typing import TYPE_CHECKING

import click

from statdrill.cli.adjust.action import action, apply, one_line, part_argument, print_table

if TYPE_CHECKING:
    from statdrill.assignment.assignment import Assignment


@action("parts")
@click.argument("label", metavar="[PART]", type=str.lower, required=False)
def parts(assignment: "Assignment", label: str | None) -> None:
    """List the parts, or the names that one's answer may use.

    \b
    Example:
      statdrill adjust hw1 parts 2d
    """
    from statdrill.assignment.changes import part_of
    from statdrill.kinds import kind_of
    from statdrill.render.phrases import lettered, points
    from statdrill.results.marked_papers import parts_of

    store = assignment.store
    every = parts_of(store)
    if label is None:
        print_table(
            (at, problem.template, p.name, p.kind, "dropped" if p.dropped else points(p.points))
            for at, (problem, p) in every.items()
        )
        return
    part = part_of(store, label)
    click.echo(f"{label}, as on the paper of {store.first_paper().id}: {one_line(part.ask)}")
    names = {part.typed(each.value): each.name for each in part.mistakes} | {part.answer: "(right)"}
    print_table((key, names.get(key, ""), text) for key, text in lettered(part))
    if kind_of(part).has_formula or store.plan.multiple_choice:
        from statdrill.assignment.corrections import usable_names

        click.echo(f"Tolerance {part.typed_tolerance}. Its answer may use the names above its own:")
        print_table([("name", "value", "expression"), *usable_names(store, label, every[label][0])])


@action("tolerance")
@part_argument
@click.argument("tolerance")
def tolerance(assignment: "Assignment", label: str, tolerance: str) -> None:
    """Change a part's tolerance, as in 0.05 or 2%.

    \b
    Example:
      statdrill adjust hw1 tolerance 4c 0.005
    """
    from statdrill.assignment.changes import SetTolerance

    apply(assignment, SetTolerance(label, tolerance))


@action("answer")
@part_argument
@click.argument("expression")
def answer(assignment: "Assignment", label: str, expression: str) -> None:
    """Correct a part's answer for everyone.

    EXPRESSION is written as in a template. `parts PART` shows the present one, and the names that
    it may use. Questions stay as they were shown.

    \b
    Example:
      statdrill adjust hw1 answer 2d "mean(A, x=at) - mean(B, x=at)"
    """
    from statdrill.record.adjustments import CorrectAnswer

    apply(assignment, CorrectAnswer(label, expression))


@action("option")
@part_argument
@click.argument("option")
@click.option("--paper", metavar="ID", help="Only on this student's paper, or this version.")
def option(assignment: "Assignment", label: str, option: str, paper: str | None) -> None:
    """Make another option of a choice the right one.

    OPTION is the name that `parts PART` gives it, or a letter with --paper.

    \b
    Example:
      statdrill adjust hw1 option 1c B --paper s007
    """
    from statdrill.record.adjustments import ChooseOption

    apply(assignment, ChooseOption(label, option, paper or ""))


@action("drop")
@part_argument
def drop(assignment: "Assignment", label: str) -> None:
    """Take a part out of everyone's score.

    \b
    Example:
      statdrill adjust hw1 drop 3b
    """
    from statdrill.record.adjustments import Drop

    apply(assignment, Drop(label))


ACTIONS = [parts, tolerance, answer, option, drop]
