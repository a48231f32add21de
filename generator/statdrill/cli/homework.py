"""The command `homework`."""

from pathlib import Path

import click

from statdrill.cli import common
from statdrill.errors import argument, count_of


@click.command()
@click.argument("bank")
@common.roster_option
@click.option("--students", type=int, metavar="N", help="Make N numbered papers, with no roster.")
@common.out_option
@common.seed_option
@click.option("--format", "formats", metavar="LIST", help="Any of md,html,pdf. Default: html.")
@common.paper_option
@common.encoding_option
def homework(
    bank: str,
    roster: Path | None,
    students: int | None,
    out: Path,
    seed: str | None,
    formats: str | None,
    paper: str | None,
    encoding: str | None,
) -> None:
    """Give each student homework with numbers of their own.

    BANK is a shipped name or the path of your own file. Run it again to add late students:
    nobody's problems change.

    \b
    Example:
      statdrill homework core --roster class.csv --out hw1
    """
    from statdrill import api
    from statdrill.assignment import printing

    with common.progress("Writing papers") as progress:
        issued = api.homework(
            bank,
            out,
            roster=roster,
            students=students,
            seed=seed,
            formats=formats or "",
            paper=paper,
            encoding=encoding,
            progress=progress,
        )
    common.print_notices(issued.notices)
    click.echo(
        f"{issued.title}: {count_of(issued.papers, 'paper')}, {issued.added} of them new.\n"
        f"  Give each student their own file from {out / printing.HANDOUTS}\n"
        f"  Keep to yourself the key and solutions in {out / 'instructor'}\n"
        f"  When answers come in: statdrill grade {argument(out)} ANSWERS"
    )
