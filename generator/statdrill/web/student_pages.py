"""A student's pages: their own paper and, once they may see them, marks and solutions."""

from flask import Blueprint, abort, g, request
from msgspec.structs import replace
from werkzeug import Response

from statdrill.assignment.served import ServedPaper
from statdrill.edits import posted
from statdrill.problem import labels
from statdrill.results.marked_papers import MarkedPaper
from statdrill.results.report import feedback
from statdrill.web import autosave
from statdrill.web.site import live_reading, page, redirect_to

pages = Blueprint("student", __name__)
pages.post("/read")(live_reading)


@pages.get("")
def paper() -> str:
    return _page(_served(), request.args.get("did", ""))


@pages.post("")
def answer() -> Response | dict[str, object] | tuple[str, int]:
    served, action = _served(), request.form.get("action", "submit")
    asked = labels(g.assignment.store.paper(g.student).problems)
    receipt = served.save(posted(request.form, asked, g.now), action in ("submit", "finish"))
    if action == "finish":
        served.finish()
    if action == "autosave":
        return autosave.reply(_status(served), _boxes(served, asked), g.now)
    if receipt == "held":
        return _page(served, receipt), 409
    return redirect_to(".paper", did=receipt)


@pages.get("/solutions")
def solutions() -> str:
    if not _served().open_solutions():
        abort(403, "The solutions are not open to you yet.")
    return feedback(g.assignment.marked(g.student), solutions=True)


def _served() -> ServedPaper:
    served: ServedPaper = g.assignment.served(g.student, g.now)
    return served


def _boxes(served: ServedPaper, asked: list[str]) -> dict[str, str]:
    return dict.fromkeys(asked, "") | served.boxes if served.access.open else {}


def _status(served: ServedPaper) -> str:
    if served.account.held:
        return "Closed. This is kept for your instructor, and does not count."
    if not served.access.open:
        return "Closed."
    if served.account.draft:
        return "Draft saved, not submitted."
    return "Submitted." if served.counted else ""


def _page(served: ServedPaper, did: str) -> str:
    marked: MarkedPaper = g.assignment.marked(g.student)
    own, access = marked.paper, served.access
    return page(
        "paper.html",
        paper=own._replace(settings=replace(own.settings, deadline=access.deadline)),
        account=served.account,
        access=access,
        counted=served.counted,
        boxes=_boxes(served, list(marked.parts)),
        status=_status(served),
        page_id=autosave.page_id(g.secret),
        now=g.now,
        parts=marked.parts,
        # A suspect cell waits only if it is wrong, so naming it would give away a verdict.
        unreadable=[
            label
            for label, each in marked.parts.items()
            if each.pending and each.submission and label not in each.submission.suspect
        ],
        held=marked.work.held,
        marked=marked if access.verdicts else None,
        did=did,
    )
