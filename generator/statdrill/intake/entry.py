"""Work as a file gives it, before it is matched to a student."""

from datetime import datetime

import msgspec

from statdrill.roster.identity import Identity


class Entry(msgspec.Struct, gc=False):
    who: Identity
    written: dict[str, str]
    """The cells that `who` was read from, by header."""
    row: int | None = None
    version: str | None = None
    """None if the file has no place for one."""
    answers: dict[str, str] = {}
    damaged: dict[str, str] = {}
    suspect: dict[str, str] = {}
    at: datetime | None = None
    at_otherwise: datetime | None = None
    """The time if day and month are the other way round, where the file leaves that open."""
    doubt: str = ""
    """Why a person must look at it, whoever it is from."""
