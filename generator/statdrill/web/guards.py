"""The checks on every request: who may ask, how much and how often."""

import logging
import threading
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from time import monotonic
from typing import NamedTuple

from flask import Flask, Response, abort, request

from statdrill.assignment.links import SECRET
from statdrill.web.address import Address

MAX_BODY_BYTES = 500_000
MAX_HEADER_BYTES = 32_000
MAX_ANSWER = 1000
"""Characters in a posted answer. A page's own boxes stop at 200."""
MAX_PROMPT = 20_000
"""Characters in the question that a page sends with an answer to be read."""


class Rate(NamedTuple):
    burst: int
    per_second: float


PAGES = Rate(200, 5)
"""The rate for each link. Autosaving and live reading are counted apart, under `TYPING`."""
TYPING = Rate(200, 10)
STRANGERS = Rate(100, 5)
"""The rate for all requests with no valid link together, so guessing shuts nobody out."""


class Limiter:
    """Token buckets. Key them by what has been authenticated, so that their number is bounded."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._buckets: dict[object, tuple[float, float]] = {}

    def admit(self, key: object, rate: Rate) -> None:
        with self._lock:
            now = self._clock()
            tokens, then = self._buckets.get(key, (rate.burst, now))
            tokens = min(tokens + (now - then) * rate.per_second, rate.burst)
            self._buckets[key] = (tokens - 1 if tokens >= 1 else tokens), now
        if tokens < 1:
            abort(429, "Too many requests. Wait a few seconds, go back and try again.")


def guard(app: Flask, address: Address, script: str) -> None:
    """Add the checks and security headers. `script` is the only JavaScript that a page may run."""
    digest = b64encode(sha256(script.encode()).digest()).decode()
    headers = {
        # Tables, MathML and plots carry style attributes. No style can fetch anything.
        "Content-Security-Policy": (
            f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
            "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
            "frame-ancestors 'none'"
        ),
        # This hides the path, where the secret is. `no-referrer` would blank a form's Origin too.
        "Referrer-Policy": "strict-origin",
        "Cache-Control": "no-store",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "X-Robots-Tag": "noindex",
    }
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES)
    for logger in (app.logger, logging.getLogger("waitress")):
        logger.addFilter(_without_secrets)

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host", "")
        if not address.answers_to(host):
            abort(400, "This server does not go by that name. To use it, give it as --public-url.")
        read_only = request.method in ("GET", "HEAD")
        # A link from a mail or a course page is the one thing that another site may do.
        linked = read_only and request.headers.get("Sec-Fetch-Dest") == "document"
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        origin = request.headers.get("Origin")
        if (foreign and not linked) or (origin and not address.is_own_origin(origin, host)):
            abort(403, "This request came from another site, so it was refused.")
        for name, text in request.form.items():
            if len(text) > (MAX_PROMPT if name == "prompt" else MAX_ANSWER):
                abort(413, f"An answer is over {MAX_ANSWER} characters. Go back and shorten it.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(headers)
        return response


def _without_secrets(record: logging.LogRecord) -> bool:
    text = record.getMessage()
    if record.exc_info:
        text += "\n" + logging.Formatter().formatException(record.exc_info)
    record.msg, record.args, record.exc_info = SECRET.sub("(secret)", text), None, None
    return True
