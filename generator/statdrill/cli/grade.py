"""The command `grade`, and the summary of results that `adjust` prints too."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from statdrill.cli import common
from statdrill.errors import abridged, argument, count_of

if TYPE_CHECKING:
    from statdrill.results.publish import Graded, Score

_MOST_NAMED = 20


@click.command()
@click.argument("folder", metavar="DIR", type=common.PATH)
@click.argument("answers", nargs=-1, type=common.PATH)
@click.option(
    "--zeros/--no-zeros",
    default=None,
    help="Give 0 in the gradebook files to those who handed in nothing. Later runs keep to it.",
)
@common.encoding_option
def grade(
    folder: Path, answers: tuple[Path, ...], zeros: bool | None, encoding: str | None
) -> None:
    """Mark answers; write scores, feedback, a report and gradebooks.

    ANSWERS are tables, the files that handouts save, or folders and zips of those. Whatever is
    typed into DIR/answer-sheet.csv is always read. Run it again as more come in: every submission
    is kept, and for each part the latest answer counts.

    \b
    Example:
      statdrill grade hw1 submissions.zip late.csv
    """
    from statdrill import api
    from statdrill.results.gradebooks import import_steps

    with common.progress("Marking") as progress:
        graded = api.grade(folder, answers, zeros=zeros, encoding=encoding, progress=progress)
    repeated = f", and {graded.repeated} read before" if graded.repeated else ""
    click.echo(f"{graded.title}: {count_of(graded.new, 'new submission')}{repeated}.")
    print_results(graded, graded.changed)
    if final := [each for each in graded.scores if each.in_gradebook]:
        steps = import_steps(graded.title, final[0].out_of)
        click.echo("\n  ".join(["To import the scores:", *steps]))


def print_results(graded: "Graded", changed: Sequence["Score"]) -> None:
    from statdrill.algebra.numbers import ZERO
    from statdrill.render.phrases import score

    results = graded.folder / "results"
    final, pending, absent = (
        [each for each in graded.scores if each.status == status]
        for status in ("graded", "pending", "nothing handed in")
    )
    lines = []
    if changed:
        lines.append(f"{count_of(len(changed), 'score')} changed:")
        lines += [f"  {s.student}: {score(s.before or ZERO)} -> {score(s.score)}" for s in changed]
    if final:
        mean = sum((each.score for each in final), ZERO) / len(final)
        lines.append(
            f"Graded: {len(final)}, with a mean of {score(mean)} out of {score(final[0].out_of)}."
        )
    if pending:
        lines.append(f"Pending, and left out of the gradebook files: {_named(pending)}.")
    nothing: dict[str, list[Score]] = {}
    for each in absent:
        nothing.setdefault(_without_work(each), []).append(each)
    lines += [f"Nothing handed in, and {fate}: {_named(who)}." for fate, who in nothing.items()]
    if graded.awaits_release:
        lines.append(
            "To close it and add the solutions to the feedback:"
            f" statdrill adjust {argument(graded.folder)} release solutions"
        )
    if graded.to_review:
        lines.append(
            f"To review: {graded.to_review}, listed in {results / 'review.csv'}."
            f" Settle them with: statdrill adjust {argument(graded.folder)}"
        )
    if graded.possible_copies:
        lines.append(
            f"The report notes {count_of(graded.possible_copies, 'student')} who gave another"
            " paper's keys."
        )
    lines.append(f"Results are in {results}. Start with {results / 'report.html'}")
    click.echo("\n".join(f"  {line}" for line in lines))
    common.print_notices(graded.notices)


def _without_work(score: "Score") -> str:
    """What becomes of a student who handed in nothing."""
    if score.in_gradebook:
        return "given 0"
    if score.has_time_left:
        return "still open"
    return "left out of the gradebook files unless you grade with --zeros"


def _named(scores: Sequence["Score"]) -> str:
    ids = abridged([each.student for each in scores], _MOST_NAMED)
    return f"{ids} in scores.csv" if len(scores) > _MOST_NAMED else ids
