"""The command `adjust`, whose actions are on answers, on parts and on the terms."""

from pathlib import Path

import click

from statdrill.cli import common
from statdrill.cli.adjust import answer_actions, part_actions, term_actions


@click.group(
    cls=common.InOrder,
    commands=[*answer_actions.ACTIONS, *part_actions.ACTIONS, *term_actions.ACTIONS],
    invoke_without_command=True,
    subcommand_metavar="[ACTION ...]",
)
@click.argument("folder", metavar="DIR", type=common.PATH)
@click.pass_context
def adjust(ctx: click.Context, folder: Path) -> None:
    """Settle pending answers, correct a part or give more time, and regrade.

    With no ACTION, it lists what is pending. Adjustments hold in later runs and for late students,
    and each can be undone.

    \b
    Examples:
      statdrill adjust hw1 read s007 2a 3/4
      statdrill adjust hw1 tolerance 4c 0.005
    """
    ctx.obj = folder
    if not ctx.invoked_subcommand:
        ctx.invoke(answer_actions.list_)
