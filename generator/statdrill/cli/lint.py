"""The command `lint`."""

import click

from statdrill.errors import UserError


@click.command()
@click.argument("names", metavar="[TEMPLATE|BANK]...", nargs=-1)
@click.option("--every-shape", is_flag=True, help="Try every shape, not just each choice once.")
def lint(names: tuple[str, ...], every_shape: bool) -> None:
    """Draw templates a thousand times each, and report what is wrong.

    With no name, it checks every shipped template.

    \b
    Example:
      statdrill lint simple-slopes
    """
    from statdrill.authoring.library import shipped
    from statdrill.linting import lint

    failures = []
    for name in names or shipped("templates"):
        try:
            reports = lint.lint(name, every_shape=every_shape)
        except UserError as error:
            failures.append(str(error))
            continue
        for report in reports:
            failures += [f"{report.file}: {fault}" for fault in report.faults]
            click.echo(f"{report.file}: {'FAILED' if report.faults else 'ok'}")
            for line in (*report.facts, *(f"Warning: {each}" for each in report.warnings)):
                click.echo(f"  {line}")
    if failures:
        raise UserError("\n".join(failures))
