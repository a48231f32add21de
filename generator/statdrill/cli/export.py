"""The command `export`."""

from pathlib import Path

import click

from statdrill.cli import common
from statdrill.errors import count_of


@click.command()
@click.argument("lms", type=click.Choice(["moodle", "canvas"], case_sensitive=False))
@click.argument("bank")
@click.option("--versions", type=int, metavar="N", required=True, help="Versions of each problem.")
@click.option(
    "--out", type=common.PATH, metavar="FILE", required=True, help="Moodle: .xml. Canvas: .zip."
)
@common.seed_option
@click.option(
    "--quiz-per-version",
    is_flag=True,
    help="Canvas: a quiz for each version, so that a problem's parts share their numbers.",
)
@click.option("--no-plots", is_flag=True, help="Leave out the solutions' plots: a smaller file.")
def export(
    lms: str,
    bank: str,
    versions: int,
    out: Path,
    seed: str | None,
    quiz_per_version: bool,
    no_plots: bool,
) -> None:
    """Write questions for Moodle or Canvas to grade.

    BANK is a shipped name or the path of your own file. The file holds the keys.

    \b
    Example:
      statdrill export moodle core --versions 30 --out hw1.xml
    """
    from statdrill.export.export import export as write

    with common.progress("Writing questions") as progress:
        done = write(
            lms,
            bank,
            out,
            versions=versions,
            seed=seed,
            quiz_per_version=quiz_per_version,
            plots=not no_plots,
            progress=progress,
        )
    common.print_notices(done.notices)
    click.echo(
        f"{done.title}: {count_of(done.problems, 'problem')} in "
        f"{count_of(done.versions, 'version')}, written to {done.file}. It holds the keys."
    )
    if seed is None:
        click.echo(f"To make the same file again, add --seed {done.seed} (keep it secret).")
    click.echo(f"Next, in {lms.title()}:")
    for number, step in enumerate(done.steps, 1):
        click.echo(f"  {number}. " + step.replace("\n", "\n       "))
