"""The `statdrill` command. Each command imports its work only when it runs, to start quickly."""

import gc
import io
import sys
from typing import Any

import click

from statdrill.cli import (
    adjust,
    browse,
    common,
    demo,
    exam,
    export,
    grade,
    homework,
    lint,
    new,
    practice,
    serve,
)
from statdrill.errors import UserError


class _Commands(common.InOrder):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            message = str(error)
        except BrokenPipeError:
            raise
        except OSError as error:
            message = f"{error.filename or 'statdrill'}: {error.strerror}. Check the path and disk."
        click.echo(f"Error: {message}", err=True)
        ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[
        demo.demo,
        browse.list_,
        browse.show,
        homework.homework,
        exam.exam,
        grade.grade,
        adjust.adjust,
        export.export,
        practice.practice,
        serve.serve,
        new.new,
        lint.lint,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="statdrill")
def statdrill() -> None:
    """Make, grade and practise problems on reading regression models.

    \b
    Example:
      statdrill demo
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Commands make many objects and almost no cycles; looking for them less often saves a tenth.
    gc.set_threshold(200_000, 20, 100)
    try:
        statdrill(prog_name="statdrill")
    finally:
        gc.freeze()
