"""What an LMS says in the path that it gives to a student's upload: whose it is, and when."""

import re
from collections import defaultdict
from datetime import datetime

from statdrill.problem import Record
from statdrill.roster.identity import Identity
from statdrill.tables.timestamps import read_times

_MOODLE = re.compile(r"(?P<name>.+?)_\d+_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>[^\d_A-Z]+)_(?P<late>LATE_|late_)?(?!20\d\d_\d\d_\d\d)(?P<canvas>\d+)_\d+_."
)
_BLACKBOARD = re.compile(
    r".+_(?P<login>[^_]+)_attempt_(?P<day>\d{4}-\d\d-\d\d)"
    r"-(?P<hour>\d\d)-(?P<minute>\d\d)-(?P<second>\d\d)"
)
_BRIGHTSPACE = re.compile(
    r"\d+-\d+ - (?P<name>.+?) ?- "
    r"((?P<day>[\w .,]+? \d{4}) (?P<hour>\d\d?)(?P<minute>\d\d)\b\s?(?P<half>[AP]M)?)?"
)


class Upload(Record, frozen=True):
    who: Identity
    at: datetime | None = None
    late: bool = False


def upload_of(path: str) -> Upload | None:
    """What the path says. Its outermost match counts, since the student names what is inside."""
    for step in path.split("/"):
        for pattern in (_MOODLE, _CANVAS, _BLACKBOARD, _BRIGHTSPACE):
            if found := pattern.match(step[:300]):
                parts = defaultdict(str, found.groupdict(""))
                who = Identity(
                    logins=(parts["login"],) if parts["login"] else (),
                    canvas=parts["canvas"],
                    name=parts["name"],
                )
                time = "{day} {hour}:{minute}:{second:0>2} {half}".format_map(parts)
                at = read_times([time]).at[time] if parts["day"] else None
                return Upload(who, at, late=bool(parts["late"]))
    return None


def filed_under(path: str) -> Identity:
    """Whom a saved file's name points to, and its folder's unless that is just a number."""
    *folders, file = path.split("/")
    stem, answers, _ = file.rpartition(".answers")
    names = [folder for folder in folders[1:] if not folder.isdigit()][-1:]
    return Identity(logins=(*names, stem) if answers else tuple(names))
