"""The command `serve`."""

import sys
from pathlib import Path

import click

from statdrill.cli import common


@click.command()
@click.argument("folder", metavar="DIR", type=common.PATH)
@common.host_option
@common.port_option(8000)
@click.option("--public-url", metavar="URL", help="The address that students open, for the links.")
def serve(folder: Path, host: str, port: int, public_url: str | None) -> None:
    """Let students answer an issued assignment in their browsers.

    Each gets a private link, listed in DIR/instructor/links.csv. They see no mark or solution
    until the bank's terms say so, or you release it on your own page.

    \b
    Example:
      statdrill serve hw1 --public-url https://stats.example.edu
    """
    import threading

    from statdrill.web import address as addresses
    from statdrill.web import link_files

    link_files.check_servable(folder)
    listener, address = addresses.listen(host, port, addresses.public_url(public_url))
    with listener:
        own = link_files.write_links(folder, address.url)
        click.echo(
            f"Serving at {address.local}/{f' for {address.public}/' if address.public else ''}\n"
            f"  Send each student their link from {folder / link_files.STUDENTS}\n"
            f"  The link to your own page is in {folder / link_files.INSTRUCTOR}\n"
            # The secret link is shown only on a terminal, since other output may be logged.
            + (f"    {own}\n" if sys.stdout.isatty() else "")
            + "  Ctrl+C stops it."
        )
        if not (address.is_private or address.url.startswith("https:")):
            common.print_notices(
                ["Without HTTPS, others on the network can read links and answers."]
            )
        from statdrill.web import site
        from statdrill.web.class_site import class_app

        stop = threading.Event()
        threading.Thread(target=link_files.keep_current, args=(folder, address.url, stop)).start()
        try:
            site.run(class_app(folder, address), listener, address)
        finally:
            stop.set()
