"""The command `new`."""

from pathlib import Path

import click

from statdrill.errors import UserError, argument


@click.command()
@click.argument("name")
@click.option("--bank", is_flag=True, help="Write a bank, not a template.")
def new(name: str, bank: bool) -> None:
    """Write a short template or bank, NAME.toml, to make your own.

    \b
    Example:
      statdrill new rent
    """
    from importlib.resources import files

    from statdrill.tables.write import write_whole

    path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
    if path.exists():
        raise UserError(f"{path}: the file exists already. Give another name.")
    starter = files("statdrill.authoring") / "starters" / f"{'bank' if bank else 'template'}.toml"
    write_whole(path, starter.read_text("utf-8").replace("NAME.toml", " ".join(path.name.split())))
    file = argument(path)
    trial = f"homework {file} --students 3 --out trial" if bank else f"show {file} --solution"
    click.echo(f"Wrote {path}. Try it:\n  statdrill {trial}")
