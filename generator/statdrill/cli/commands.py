"""The group of all the commands, and how their errors are shown."""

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
