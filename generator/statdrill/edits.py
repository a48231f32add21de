"""Edits to answer boxes. Each has a time, so the later one wins whichever arrives first."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from statdrill.problem import Record


class Edit(Record, frozen=True):
    text: str
    """Empty if the box was cleared."""
    at: datetime
    """When it was typed, on the server's clock. The page says so: do not judge lateness by it."""


def posted(form: Mapping[str, str], labels: Iterable[str], now: datetime) -> dict[str, Edit]:
    """The boxes that were edited on the page that posted `form`.

    The page's script sends only those, with each one's time in `at.1a`. Without the script every
    box is sent, with what it first held in `was.1a`. An edit with no time was made now.
    """
    edits = {}
    for label in labels:
        text, was = form.get(label), form.get(f"was.{label}")
        if text is not None and (was is None or _shown(text) != _shown(was)):
            edits[label] = Edit(text.strip(), _time(form.get(f"at.{label}", ""), now))
    return edits


def merged(kept: Mapping[str, Edit], new: Mapping[str, Edit]) -> dict[str, Edit]:
    """The later edit of each box. In a tie, the new one."""
    return {**kept} | {
        label: edit for label, edit in new.items() if label not in kept or edit.at >= kept[label].at
    }


def texts(edits: Mapping[str, Edit]) -> dict[str, str]:
    return {label: edit.text for label, edit in edits.items()}


def _shown(text: str) -> str:
    """A browser drops line breaks from a text box."""
    return text.replace("\r", "").replace("\n", "").strip()


def _time(milliseconds: str, now: datetime) -> datetime:
    if not milliseconds.isdecimal() or int(milliseconds) >= 1000 * now.timestamp():
        return now
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC)
