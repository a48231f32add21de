"""Whom an LMS names in the path that it gives to a student's upload."""

import re

from statdrill.roster.identity import Identity

_MOODLE = re.compile(r"(?P<name>.+?)_\d+_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>[^\d_A-Z]+)_(?:(?:LATE|late)_)?(?!20\d\d_\d\d_\d\d)(?P<canvas>\d+)_\d+_."
)
_BLACKBOARD = re.compile(r".+_(?P<login>[^_]+)_attempt_\d{4}-\d\d-\d\d-")
_BRIGHTSPACE = re.compile(r"\d+-\d+ - (?P<name>.+?) ?- ")


def uploader(path: str) -> Identity | None:
    """The outermost name counts, since the student chooses the ones inside it."""
    for step in path.split("/"):
        for pattern in (_MOODLE, _CANVAS, _BLACKBOARD, _BRIGHTSPACE):
            if found := pattern.match(step[:300]):
                parts = found.groupdict()
                return Identity(
                    logins=(parts["login"],) if "login" in parts else (),
                    canvas=parts.get("canvas", ""),
                    name=parts.get("name", ""),
                )
    return None


def filed_under(path: str) -> Identity:
    """What a saved file's own name says, and its folder's, unless that is just a number."""
    *folders, file = path.split("/")
    stem, answers, _ = file.rpartition(".answers")
    names = [folder for folder in folders[1:] if not folder.isdigit()][-1:]
    return Identity(logins=(*names, stem) if answers else tuple(names))
