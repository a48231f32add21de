"""The site of `statdrill practice`."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Flask, abort, request
from werkzeug import Response

from statdrill import edits
from statdrill.practice import attempt as attempts
from statdrill.practice import schedule
from statdrill.practice.history import History
from statdrill.practice.syllabus import Syllabus, topic_title
from statdrill.practice.tutor import Tutor
from statdrill.settings import MAX_MINUTES
from statdrill.web import autosave, guards
from statdrill.web.address import Address
from statdrill.web.site import Clock, live_reading, new_app, page, redirect_to, utc_now

_NUMBER = "<int(max=999999999):number>"
_GONE = "There is no such page in your history."
_LISTED = 6


def practice_app(
    syllabus: Syllabus, folder: Path, address: Address, clock: Clock = utc_now
) -> Flask:
    """`folder` holds the learner's history."""
    app, site = new_app(address), _Practice(syllabus, folder, clock)
    with site.tutor() as tutor:
        # A damaged history or a broken template is reported before the browser opens.
        tutor.current()
    app.before_request(site.admit)
    app.get("/")(site.home)
    app.get(f"/problem/{_NUMBER}")(site.problem)
    app.post(f"/problem/{_NUMBER}")(site.answer)
    app.post("/next")(site.start)
    app.post("/read")(live_reading)
    app.get("/progress")(site.progress)
    app.get("/mock")(site.mocks)
    app.post("/mock")(site.start_mock)
    app.get(f"/mock/{_NUMBER}")(site.mock)
    app.post(f"/mock/{_NUMBER}")(site.answer_mock)
    return app


class _Practice:
    """The site's views."""

    def __init__(self, syllabus: Syllabus, folder: Path, clock: Clock) -> None:
        self.syllabus, self.folder, self.clock = syllabus, folder, clock
        self.lock, self.limiter = threading.Lock(), guards.Limiter()

    @contextmanager
    def tutor(self) -> Iterator[Tutor]:
        now = self.clock()
        with self.lock, History(self.folder) as history, history.transaction():
            yield Tutor(self.syllabus, history, now)

    def page(self, name: str, **context: Any) -> str:
        return page(name, syllabus=self.syllabus, **context)

    def admit(self) -> None:
        self.limiter.admit(request.endpoint, guards.TYPING)

    def home(self) -> Response:
        with self.tutor() as tutor:
            return redirect_to("problem", number=tutor.current())

    def start(self) -> Response:
        focus, after = request.form.get("focus", ""), request.form.get("after", type=int)
        with self.tutor() as tutor:
            return redirect_to("problem", number=tutor.start(focus, after))

    def problem(self, number: int) -> str:
        with self.tutor() as tutor:
            attempt = tutor.history.attempt(number) or abort(404, _GONE)
        parts = attempts.progress_of(attempt)
        unsettled = [index for index, each in enumerate(parts) if not each.settled]
        # Focus goes to the first open part that has an answer, or else to the first open part.
        wanted = [index for index in unsettled if parts[index].mark or attempt.typed[index]]
        at = request.args.get("at", type=int)
        if at not in unsettled:
            under_way = attempt.checks and not attempt.over
            at = (wanted or unsettled)[0] if under_way else None
        topic = self.syllabus.topic(attempt.focus)
        return self.page(
            "practice.html",
            number=number,
            attempt=attempt,
            parts=parts,
            at=at,
            topic=topic.title if topic else topic_title(attempt.problem.topic),
            page_id=autosave.page_id(str(self.folder.resolve()), number, attempt.problem.stem),
            now=tutor.now,
        )

    def answer(self, number: int) -> Response | dict[str, object]:
        action, index = request.form.get("action"), request.form.get("hint", type=int)

        def step(attempt: attempts.Attempt) -> attempts.Attempt:
            attempt = attempts.edited(attempt, edits.posted(request.form, attempt.boxes, tutor.now))
            if action == "autosave":
                return attempt
            if index is not None and 0 <= index < len(attempt.typed):
                return attempts.hint(attempt, index)
            return attempts.give_up(attempt) if action == "solution" else attempts.check(attempt)

        with self.tutor() as tutor:
            attempt = tutor.work(number, step) or abort(404, _GONE)
        if action == "autosave":
            return autosave.reply(_status(attempt.over, attempt.boxes), attempt.boxes, tutor.now)
        return redirect_to("problem", number=number, at=index)

    def progress(self) -> str:
        with self.tutor() as tutor:
            results, skills, mocks = tutor.results(), tutor.skills(), tutor.mocks(_LISTED)
        return self.page(
            "progress.html",
            results=results,
            skills=skills,
            mocks=mocks,
            mistakes=schedule.commonest(results, _LISTED),
            now=tutor.now,
        )

    def mocks(self) -> str:
        with self.tutor() as tutor:
            mocks = tutor.mocks(_LISTED)
        running = next((number for number, mock in mocks.items() if not mock.over), None)
        return self.page("mocks.html", mocks=mocks, running=running, most=MAX_MINUTES)

    def start_mock(self) -> Response:
        form = request.form
        topic = self.syllabus.topics.get(form.get("topic", ""))
        if form.get("topic") and not topic:
            abort(400, "There is no such topic here. Go back, reload the page and choose again.")
        _, offered = self.syllabus.mock_length(topic)
        minutes = form.get("minutes", 0, int) if form.get("minutes") else offered
        if not 1 <= minutes <= MAX_MINUTES:
            abort(400, f"Go back and give the time as 1 to {MAX_MINUTES} minutes.")
        with self.tutor() as tutor:
            return redirect_to("mock", number=tutor.start_mock(minutes, topic))

    def mock(self, number: int) -> str:
        with self.tutor() as tutor:
            mock = tutor.sit(number, {}) or abort(404, _GONE)
        return self.page(
            "mock-marked.html" if mock.over else "mock.html",
            number=number,
            mock=mock,
            page_id=autosave.page_id(number, mock.ends),
            now=tutor.now,
        )

    def answer_mock(self, number: int) -> Response | dict[str, object]:
        action = request.form.get("action")
        with self.tutor() as tutor:
            mock = tutor.history.mock(number) or abort(404, _GONE)
            posted = edits.posted(request.form, mock.boxes, tutor.now)
            mock = tutor.sit(number, posted, action == "finish") or mock
        if action == "autosave":
            boxes = mock.boxes | mock.late
            return autosave.reply(_status(mock.over, boxes), boxes, tutor.now)
        return redirect_to("mock", number=number)


def _status(over: bool, boxes: Mapping[str, str]) -> str:
    if over:
        return "This is over, so changes do not count. Reload the page to see how it went."
    return "Saved." if any(boxes.values()) else ""
