"""The files that hold the private links."""

import logging
import sqlite3
import threading
from pathlib import Path

from statdrill.assignment.links import give_secrets
from statdrill.errors import UserError
from statdrill.record.store import Store
from statdrill.tables.write import csv_bytes, csv_text, write_whole

STUDENTS = Path("instructor", "links.csv")
INSTRUCTOR = Path("instructor", "instructor-link.txt")
_POLL_SECONDS = 2


def check_servable(folder: Path) -> None:
    with Store(folder) as store:
        plan = store.plan
    if plan.versions or plan.kind not in ("homework", "exam"):
        raise UserError(
            f"{folder}: these papers are {'lettered versions' if plan.versions else 'drills'}"
            ", which belong to no student, so nobody can be given a link. Issue the bank to a new "
            "folder with `statdrill homework` or `statdrill exam` and --roster."
        )


def write_links(folder: Path, url: str) -> str:
    """Give everyone a link, bring both files up to date, and return the instructor's link."""
    with Store(folder) as store:
        students = store.students()
        give_secrets(store)
        secrets = store.secrets()
        own = f"{url}/instructor/{store.instructor_secret}"
    rows = [(s.id, s.name, s.email, f"{url}/s/{secrets[s.id]}") for s in students]
    table = csv_bytes(csv_text([("student", "name", "email", "link"), *rows]))
    for path, content in ((folder / STUDENTS, table), (folder / INSTRUCTOR, f"{own}\n".encode())):
        if not path.is_file() or path.read_bytes() != content:
            write_whole(path, content)
    return own


def keep_current(folder: Path, url: str, stop: threading.Event) -> None:
    """Rewrite the files until `stop`, so that students who are added meanwhile get a link."""
    complaint = ""
    while not stop.wait(_POLL_SECONDS):
        try:
            write_links(folder, url)
            complaint = ""
        except (OSError, sqlite3.DatabaseError, UserError) as error:
            if str(error) != complaint:
                complaint = str(error)
                logging.getLogger("statdrill.web").warning(
                    "%s cannot be brought up to date: %s", folder / STUDENTS, complaint
                )
