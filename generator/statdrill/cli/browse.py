"""The commands `list` and `show`."""

import sys

import click

from statdrill.cli.common import seed_option
from statdrill.errors import UserError


@click.command("list")
def list_() -> None:
    """List the shipped templates and banks.

    \b
    Example:
      statdrill list
    """
    from statdrill.authoring import library

    def section(title: str, folder: str, names: list[str]) -> None:
        with page.section(title):
            files = [library.read_toml(library.find(name, folder)) for name in names]
            page.write_dl([(n.ljust(23), f["about"]) for n, f in zip(names, files, strict=True)])

    page = click.HelpFormatter(max_width=110)
    for topic, names in sorted(library.topics().items()):
        section(f"Templates on the topic {topic}", "templates", names)
    section("Banks", "banks", library.shipped("banks"))
    click.echo(page.getvalue(), nl=False)


@click.command()
@click.argument("template")
@seed_option
@click.option("--set", "pins", metavar="NAME=VALUE", multiple=True, help="Pin a drawn value.")
@click.option("--solution", is_flag=True, help="Add the worked solution.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["md", "html", "json"], case_sensitive=False),
    default="md",
    help="JSON always has the answers. Default: md.",
)
def show(template: str, seed: str | None, pins: tuple[str, ...], solution: bool, form: str) -> None:
    """Print one problem.

    TEMPLATE is a shipped name or the path of your own file.

    \b
    Example:
      statdrill show additivity --set means=42,48,50,64 --solution
    """
    from msgspec.structs import replace

    from statdrill.drawing.single import draw
    from statdrill.errors import located
    from statdrill.render import html, json, markdown

    for pin in pins:
        if "=" not in pin:
            raise UserError(f"--set {pin}: write NAME=VALUE, such as --set at=2.")
    pairs = (pin.split("=", 1) for pin in pins)
    problem = draw(template, seed=seed, pins={name.strip(): value for name, value in pairs})
    with located(template):
        html.check(problem)
    if form == "md" and sys.stdout.isatty():
        # A terminal would print the picture as a screenful of base64.
        problem = replace(problem, plot=None)
    if form == "json":
        click.echo(json.problem(problem))
    elif form == "html":
        click.echo(html.page(problem, solution), nl=False)
    else:
        click.echo(markdown.problem(problem, solution), nl=False)
