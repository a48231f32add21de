"""The instructor's pages: who has submitted, the terms, extensions, release and the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import get_args

import msgspec
from flask import Blueprint, abort, g, request
from msgspec.structs import replace
from werkzeug import Response

from statdrill.assignment.assignment import Assignment, SawSolutions
from statdrill.errors import UserError
from statdrill.record.terms import Account, Released, Terms
from statdrill.results.report import current_report
from statdrill.settings import MAX_TRIES, Settings, read_moment
from statdrill.web.site import page, redirect_to

pages = Blueprint("instructor", __name__)


@pages.get("")
def overview() -> str:
    return _overview(request.args.get("did", ""))


@pages.get("/report")
def report() -> str:
    _assignment().collect_drafts(g.now)
    return current_report(_assignment().store)


@pages.post("/terms")
def change() -> Response | str:
    form, before = request.form, _assignment().store.terms
    asked = {"deadline": _moment("deadline"), "tries": form["tries"] or None}
    asked |= {name: form[name] for name in ("verdicts", "solutions")}
    try:
        settings = msgspec.to_builtins(before.settings) | asked
        terms = replace(before, settings=msgspec.convert(settings, Settings, strict=False))
    except msgspec.ValidationError:
        abort(400, f"Go back and give 1 to {MAX_TRIES} tries or none, and say when results appear.")
    effects = _immediate_effects(before, terms)
    if any(effects.values()) and "confirmed" not in form:
        return page("confirm-terms.html", terms=terms, effects=effects, form=form, now=g.now)
    _assignment().set_terms(terms, g.now)
    return redirect_to(".overview", did="terms")


@pages.post("/release")
def release() -> Response:
    choices: dict[str, Released] = {each: each for each in get_args(Released)}
    _assignment().release(choices.get(request.form["what"]) or abort(400), g.now)
    return redirect_to(".overview", did="release")


@pages.post("/extend")
def extend() -> Response:
    student, anyway = request.form["student"], "anyway" in request.form
    with _refusing():
        if "try" in request.form:
            _assignment().add_try(student, g.now, anyway)
        else:
            _assignment().extend(student, _moment("until"), g.now, anyway)
    return redirect_to(".overview", did="extend", student=student)


@pages.post("/accept")
def accept() -> Response | tuple[str, int]:
    form, shown = request.form, _moment("saved")
    student, accepted = form.get("discard") or form["student"], "discard" not in form
    try:
        _assignment().served(student, g.now).settle_draft(shown, accepted)
    except UserError:
        return _overview("stale"), 409
    return redirect_to(".overview", did="accept" if accepted else "discard")


def _assignment() -> Assignment:
    assignment: Assignment = g.assignment
    return assignment


def _overview(did: str) -> str:
    _assignment().collect_drafts(g.now)
    store = _assignment().store
    terms, accounts, rows = store.terms, store.accounts(), store.submissions()
    return page(
        "instructor.html",
        terms=terms,
        students=[each for each in store.students() if each.id in accounts],
        accounts=accounts,
        access={id: terms.access(account, g.now) for id, account in accounts.items()},
        handed_in={row.student for row in rows if row.counts},
        held={row.student for row in rows if row.held},
        class_access=terms.access(Account(), g.now),
        now=g.now,
        most=MAX_TRIES,
        did=did,
        extended=request.args.get("student", ""),
    )


def _immediate_effects(before: Terms, after: Terms) -> dict[str, int]:
    """For how many students the new terms would at once do something that cannot be undone."""
    accounts = _assignment().store.accounts().values()
    pairs = [(before.access(each, g.now), after.access(each, g.now)) for each in accounts]
    return {
        "closed": sum(old.open and not new.open for old, new in pairs),
        "verdicts": sum(new.verdicts and not old.verdicts for old, new in pairs),
        "solutions": sum(new.solutions and not old.solutions for old, new in pairs),
    }


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except SawSolutions:
        abort(400, "This student has seen the solutions. To go ahead, go back and tick the box.")
    except UserError as error:
        abort(400, f"Nothing was changed: {error}")


def _moment(field: str) -> datetime | None:
    with _refusing():
        text = request.form[field]
        return read_moment(text, _assignment().store.terms.zone) if text else None
