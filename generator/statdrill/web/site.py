"""What both sites share: pages, errors, the live reading of an answer, and the server."""

import logging
import socket
import sqlite3
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

import jinja2
import msgspec
from flask import Flask, abort, redirect, request, url_for
from markupsafe import Markup
from waitress.server import create_server
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from statdrill.database import failure
from statdrill.errors import UserError
from statdrill.marking.feedback import explain
from statdrill.problem import Part, Problem, decode, encode
from statdrill.reading.answer import Reading, read
from statdrill.reading.prompt import Prompt, scene_of
from statdrill.render import html
from statdrill.web import guards
from statdrill.web.address import Address

Clock: TypeAlias = Callable[[], datetime]

MAX_CONNECTIONS = 500
"""Any further connections wait."""
_SCRIPT = (files("statdrill.web") / "pages" / "site.js").read_text("utf-8")


def utc_now() -> datetime:
    return datetime.now(UTC)


def new_app(address: Address) -> Flask:
    app = Flask("statdrill.web", static_folder=None, template_folder=None)
    app.url_map.strict_slashes = False
    guards.guard(app, address, _SCRIPT)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[str, int]:
        return page("error.html", title=error.name, message=error.description), error.code or 500

    @app.errorhandler(UserError)
    @app.errorhandler(sqlite3.DatabaseError)
    def failed(error: Exception) -> tuple[str, int]:
        # The cause may name the instructor's files, so it goes to the terminal alone.
        cause = failure("the record", error) if isinstance(error, sqlite3.DatabaseError) else error
        app.logger.error("%s", cause)
        message = (
            "That was not done, and nothing was saved. Go back and try again. "
            "The terminal where statdrill runs shows the cause."
        )
        return page("error.html", title="Something went wrong", message=message), 503

    return app


def page(name: str, **context: Any) -> str:
    return _pages().get_template(name).render(context)


@cache
def _pages() -> jinja2.Environment:
    pages = html.environment("statdrill.web")
    pages.globals |= {
        "url_for": url_for,
        "explain": explain,
        "reading": reading,
        "prompt_json": lambda problem, part: encode(_prompt(problem, part)).decode(),
        "SCRIPT": Markup(_SCRIPT),
    }
    return pages


def redirect_to(endpoint: str, **values: Any) -> Response:
    """Redirect after a post, so that reloading the page repeats nothing."""
    return redirect(url_for(endpoint, **values), 303)


def live_reading() -> dict[str, str]:
    """Reply with how typed text is read. The page sends its own prompt, so no key is involved."""
    try:
        prompt = decode(request.form["prompt"], Prompt)
    except msgspec.DecodeError:
        abort(400)
    return _reading_status(read(request.form["typed"], prompt))


def reading(problem: Problem, part: Part, typed: str) -> dict[str, str]:
    return _reading_status(read(typed, _prompt(problem, part)))


def _prompt(problem: Problem, part: Part) -> Prompt:
    return Prompt.of(part, scene_of(problem))


def _reading_status(found: Reading) -> dict[str, str]:
    text = {"read": f"Read as {found.read_as}", "unreadable": found.message, "blank": ""}
    return {"status": found.status, "text": text[found.status]}


def run(app: Flask, listener: socket.socket, address: Address) -> None:
    """Serve until interrupted."""
    if sys.platform != "win32":
        import resource

        # macOS starts a program with room for only 256 open files and connections.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < (wanted := 2 * MAX_CONNECTIONS):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard)
            )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        url_prefix=address.prefix,
        ident="statdrill",
        connection_limit=MAX_CONNECTIONS,
        asyncore_use_poll=True,
        channel_timeout=10,
        cleanup_interval=2,
        max_request_body_size=guards.MAX_BODY_BYTES,
        max_request_header_size=guards.MAX_HEADER_BYTES,
    )
    server.run()
