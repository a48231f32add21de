"""The site of `statdrill serve`. Every page is behind a secret link."""

from pathlib import Path
from typing import Any

from flask import Flask, abort, g, request

from statdrill.assignment import links
from statdrill.assignment.assignment import Assignment
from statdrill.web import guards, instructor_pages, student_pages
from statdrill.web.address import Address
from statdrill.web.site import Clock, new_app, page, utc_now

_UNKNOWN = "This link opens nothing. Check that you copied all of it, or ask your instructor."


def class_app(folder: Path, address: Address, clock: Clock = utc_now) -> Flask:
    """Views find `assignment`, `now` and, on a student's pages, `student` in Flask's `g`."""
    app, limiter = new_app(address), guards.Limiter()
    app.register_blueprint(student_pages.pages, url_prefix="/s/<secret>")
    app.register_blueprint(instructor_pages.pages, url_prefix="/instructor/<secret>")

    @app.before_request
    def admit() -> None:
        g.now = clock()
        g.secret = (request.view_args or {}).pop("secret", "")
        if links.SECRET.fullmatch(g.secret):
            g.assignment = Assignment(folder)
            if request.blueprint == "instructor":
                if links.is_instructor(g.assignment.store, g.secret):
                    return limiter.admit("instructor", guards.PAGES)
            elif found := links.student_with(g.assignment.store, g.secret):
                g.student = found
                # A burst of typing must never use up the allowance for submitting.
                typing = request.form.get("action") == "autosave"
                rate = guards.TYPING if typing or "typed" in request.form else guards.PAGES
                return limiter.admit((found, rate, typing), rate)
        limiter.admit("strangers", guards.STRANGERS)
        if request.endpoint != "front":
            abort(404, _UNKNOWN)
        return None

    @app.url_defaults
    def keep_secret(_: str, values: dict[str, Any]) -> None:
        values["secret"] = g.secret

    @app.teardown_request
    def close(_: BaseException | None) -> None:
        if "assignment" in g:
            g.assignment.close()

    @app.get("/")
    def front() -> str:
        message = "To reach your assignment, open the private link that your instructor sent you."
        return page("error.html", title="The class server is running", message=message)

    return app
