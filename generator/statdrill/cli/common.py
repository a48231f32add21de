"""Options and output that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from statdrill.parallel import Progress

_Command = TypeVar("_Command", bound=Callable[..., None])

PATH = click.Path(path_type=Path, readable=False)

seed_option = click.option(
    "--seed", metavar="S", help="Any text; the same seed draws the same. Default: a secret one."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The encoding of text files, if names come out garbled."
)
roster_option = click.option(
    "--roster", type=PATH, metavar="FILE", help="The class list: CSV, TSV, xlsx, xls or ods."
)
paper_option = click.option(
    "--paper",
    type=click.Choice(["letter", "a4"], case_sensitive=False),
    help="The size of PDF pages. Default: the bank's, or letter.",
)
out_option = click.option(
    "--out", type=PATH, metavar="DIR", required=True, help="The assignment's folder."
)


host_option = click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Where to listen; 0.0.0.0 opens it to your network. Default: this computer alone.",
)


def port_option(default: int) -> Callable[[_Command], _Command]:
    return click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=default,
        metavar="N",
        help=f"The port to listen on; 0 is any free one. Default: {default}.",
    )


class InOrder(click.Group):
    """A group whose help lists the commands in the order of use, not alphabetically."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def print_notices(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(f"Note: {line}", err=True)


@contextmanager
def progress(doing: str) -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line at each quarter of a run that takes a while."""
    if not sys.stderr.isatty():
        yield _progress_lines(doing)
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    # No refreshing thread: workers can be forked only from a process that has none.
    with Bar(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def _progress_lines(doing: str) -> Progress:
    from time import monotonic

    start, shown = monotonic(), 0

    def report(done: int, total: int) -> None:
        nonlocal shown
        if (quarter := 4 * done // total) > shown and monotonic() - start > 2:
            shown = quarter
            click.echo(f"{doing}: {done} of {total}", err=True)

    return report
