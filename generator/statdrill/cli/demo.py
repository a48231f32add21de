"""The command `demo`."""

from pathlib import Path

import click

from statdrill.cli import common


@click.command()
@click.option(
    "--out",
    type=common.PATH,
    metavar="DIR",
    default="statdrill-demo",
    help="The folder to write. Default: statdrill-demo.",
)
def demo(out: Path) -> None:
    """See it all on a simulated class: homework, grading and an exam.

    \b
    Example:
      statdrill demo
    """
    from statdrill.demo import run

    graded = run.demo(out)
    student = graded.scores[0].student
    tour = {
        f"handouts/{student}.html": "what a student gets, and types answers into",
        f"results/feedback/{student}.html": "what they get back, with each mistake explained",
        "results/report.html": "the class report",
        "results/scores.csv": "the scores",
        "results/review.csv": "an answer that needs a person",
        "exam/handouts/A.pdf": "an exam paper",
    }
    click.echo(f"Issued homework to {len(graded.scores)} simulated students, and graded it. Open:")
    width = max(len(str(out / path)) for path in tour)
    for path, what in tour.items():
        click.echo(f"  {out / path!s:{width}}  {what}")
    click.echo("Then, for your own class: statdrill homework core --roster FILE --out DIR")
