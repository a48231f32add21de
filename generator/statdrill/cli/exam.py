"""The command `exam`."""

from pathlib import Path

import click

from statdrill.cli import common
from statdrill.errors import argument, count_of


@click.command()
@click.argument("bank")
@common.roster_option
@click.option("--versions", type=int, metavar="N", help="Make N lettered versions, with no roster.")
@common.out_option
@common.seed_option
@click.option("--multiple-choice", is_flag=True, help="Give options A to E, and an answer sheet.")
@click.option("--drill", is_flag=True, help="Make self-study booklets, with answers at the back.")
@click.option("--minutes", type=int, metavar="N", help="The time allowed. Default: the bank's.")
@common.paper_option
@click.option("--format", "formats", metavar="LIST", help="Any of md,html,pdf. Default: pdf.")
@common.encoding_option
def exam(
    bank: str,
    roster: Path | None,
    versions: int | None,
    out: Path,
    seed: str | None,
    multiple_choice: bool,
    drill: bool,
    minutes: int | None,
    paper: str | None,
    formats: str | None,
    encoding: str | None,
) -> None:
    """Make an exam to print, with a key and worked solutions.

    BANK is a shipped name or the path of your own file. Run it again to add versions or
    students: no paper's problems change.

    \b
    Example:
      statdrill exam core --versions 4 --minutes 50 --out midterm
    """
    from statdrill import api
    from statdrill.assignment import key_tables, printing

    with common.progress("Writing papers") as progress:
        issued = api.exam(
            bank,
            out,
            roster=roster,
            versions=versions,
            seed=seed,
            multiple_choice=multiple_choice,
            formats=formats or "",
            drill=drill,
            paper=paper,
            minutes=minutes,
            encoding=encoding,
            progress=progress,
        )
    common.print_notices(issued.notices)
    noun = "paper" if roster else "version"
    if drill:
        noun = "drill booklet"
    click.echo(f"{issued.title}: {count_of(issued.papers, noun)}, {issued.added} of them new.")
    if drill:
        click.echo(f"  The booklets, with answers at the back, are in {out / printing.DRILLS}")
        return
    if (out / printing.PRINT_RUN).exists():
        click.echo(f"  Print {out / printing.PRINT_RUN}, on one side or both")
        click.echo(f"  Mark with {out / printing.MARKING_KEY}")
    click.echo(
        f"  Each {noun} by itself is in {out / printing.HANDOUTS}\n"
        f"  Type the answers into {out / key_tables.ANSWER_SHEET}"
        f", then: statdrill grade {argument(out)}"
    )
