"""The command `practice`."""

from pathlib import Path

import click

from statdrill.cli import common


@click.command()
@click.argument("bank", required=False)
@common.host_option
@common.port_option(8642)
@click.option(
    "--data",
    type=common.PATH,
    metavar="DIR",
    help="Where progress is kept. Default: $STATDRILL_DATA, or else your user data folder.",
)
@click.option("--browser/--no-browser", default=True, help="Whether to open the page for you.")
def practice(bank: str | None, host: str, port: int, data: Path | None, browser: bool) -> None:
    """Practise in your browser, with feedback on every answer.

    BANK is a shipped name or the path of your own file. Without one, every topic is covered.

    \b
    Example:
      statdrill practice
    """
    import threading
    import webbrowser

    from statdrill.practice.history import data_folder
    from statdrill.practice.syllabus import Syllabus
    from statdrill.web import site
    from statdrill.web.address import listen
    from statdrill.web.practice_site import practice_app

    syllabus, folder = Syllabus(bank), data or data_folder()
    listener, address = listen(host, port)
    with listener:
        app = practice_app(syllabus, folder, address)
        click.echo(
            f"Practise at {address.url}/\n  Progress is kept in {folder}\n  Ctrl+C stops it."
        )
        if not address.is_private:
            common.print_notices(
                ["Anyone who can reach this address can see and add to your progress."]
            )
        if browser:
            # Opening waits for the browser to close, on some systems.
            threading.Thread(target=webbrowser.open, args=[f"{address.url}/"], daemon=True).start()
        site.run(app, listener, address)
