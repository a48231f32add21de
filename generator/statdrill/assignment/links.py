"""The secrets in the class server's links. Whoever has one is that student, or the instructor."""

import re
import secrets

from statdrill.record.store import Store

SECRET = re.compile(r"[0-9a-f]{40}")
"""Hexadecimal, since mail programs cut a link short at some punctuation."""
_LOOKUP = 8
"""A student is found by this much of their secret, and the rest is compared in constant time."""


def give_secrets(store: Store) -> None:
    """Make a secret for the instructor, and for each student, who has none yet."""
    lacking = store.file_stems().keys() - store.secrets().keys()
    if lacking or not store.instructor_secret:
        with store.transaction():
            store.instructor_secret = store.instructor_secret or secrets.token_hex(20)
            store.put_secrets({student: secrets.token_hex(20) for student in lacking})


def is_instructor(store: Store, secret: str) -> bool:
    return secrets.compare_digest(secret, store.instructor_secret)


def student_with(store: Store, secret: str) -> str | None:
    alike = store.secrets(secret[:_LOOKUP]).items()
    return next((student for student, own in alike if secrets.compare_digest(own, secret)), None)
