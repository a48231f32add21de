"""The answer file that an HTML handout saves."""

import json
from collections.abc import Callable, Collection
from datetime import UTC, datetime

import msgspec

from statdrill.errors import UserError, listed, quoted
from statdrill.intake.submission import Submission
from statdrill.tables.text import MEGABYTE, check_size

FORMAT = 1
MAX_SAVED_BYTES = MEGABYTE


class _Saved(msgspec.Struct):
    assignment: str
    student: str
    answers: dict[str, str | None]
    name: str | None = None
    saved: str | None = None


def looks_saved(data: bytes) -> bool:
    return data[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"{")


def read_saved(
    data: bytes,
    *,
    assignment: str,
    labels: Collection[str],
    received: datetime,
    notify: Callable[[str], None],
) -> Submission | None:
    """The work, not yet matched to a student. None if it holds no answer."""
    saved = _decoded(data)
    if saved.assignment != assignment:
        raise UserError(
            f"these answers, from {quoted(saved.student)}, are for another assignment. Ask for"
            " the file saved from this assignment's handout."
        )
    typed = {label: text.strip() for label, text in saved.answers.items() if text and text.strip()}
    if unknown := [label for label in typed if label not in labels]:
        notify(f"the assignment has no part {listed(unknown)}, so that was not read.")
    if not (answers := {label: text for label, text in typed.items() if label in labels}):
        notify(f"{quoted(saved.student)} saved it with every answer blank.")
        return None
    at = _moment(saved.saved or "")
    if at is None:
        notify("it does not say when it was saved, so it counts in the order read.")
    identity = {"student": saved.student, "name": saved.name or ""}
    return Submission(identity=identity, answers=answers, at=at, received=received)


def _decoded(data: bytes) -> _Saved:
    check_size(len(data), MAX_SAVED_BYTES)
    try:
        # Numbers stay as written, should an editor have taken their quotation marks away.
        fields = json.loads(data, parse_int=str, parse_float=str, parse_constant=str)
        if not isinstance(fields, dict) or "statdrill" not in fields:
            raise UserError("this is not an answer file saved from a handout.")
        if float(str(fields["statdrill"])) > FORMAT:
            raise UserError("it was saved by a newer statdrill's handout. Upgrade statdrill.")
        # Half of a surrogate pair is valid in JSON, but in no file or database.
        text = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
        return msgspec.json.decode(text, type=_Saved)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UserError(
            f"the answer file is damaged ({error}). Ask the student to save it again."
        ) from None


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
        moment.astimezone(UTC)  # fails for a year that no clock shows
        return moment
    except (ValueError, OverflowError, OSError):
        return None
