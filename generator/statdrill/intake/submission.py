"""The one record of handed-in work, whatever its source."""

from datetime import datetime

import msgspec

from statdrill.problem import Record


class Submission(Record, frozen=True, kw_only=True):
    """One row of a table, one student's rows of a long table, a saved file, or a served page."""

    student: str = ""
    """The roster's id. Empty if it cannot be told whose work this is."""
    name: str = ""
    version: str = ""
    identity: dict[str, str] = msgspec.field(default_factory=dict)
    """The cells that say whose it is, as written, by header."""
    answers: dict[str, str] = msgspec.field(default_factory=dict)
    """The text as typed, by label. Blank answers are left out; damaged ones are not."""
    damaged: dict[str, str] = msgspec.field(default_factory=dict)
    """Why an answer must go to review, whatever it now reads as."""
    suspect: dict[str, str] = msgspec.field(default_factory=dict)
    """Why an answer must go to review unless it is right."""
    at: datetime | None = None
    """When it was handed in, as its file gives it. It may have no zone."""
    at_otherwise: datetime | None = None
    """The same with day and month exchanged, if its file leaves open which is which."""
    received: datetime | None = None
    """When a saved file, or the zip that it is in, was last written on this computer."""
    unread_time: str = ""
    """Its time as written, if that cannot be read."""
    uploaded: datetime | None = None
    """When the LMS got the file, if its path says so. It has no zone."""
    marked_late: bool = False
    """Whether the LMS says that it came after the LMS's own deadline."""
    source: str = ""
    """The file's name; for one in a folder or a zip, its path from there."""
    file: str = ""
    """`source` with the whole path, which tells two files of one name apart."""
    row: int | None = None
    """None for a saved file."""
    reason: str = ""
    """Why it is held for the instructor. Empty if it counts."""
    candidates: tuple[str, ...] = ()
    """The ids of the students that held work may belong to."""

    # The rest is filled in once an assignment takes it.
    number: int = 0
    """Its place in the order in which submissions were taken, from 1."""
    sheet: bool = False
    """Whether it is from the answer sheet, where clearing a cell takes its answer back."""
    cleared: tuple[str, ...] = ()
    """The parts whose answers in the answer sheet are taken back."""
    awaits_roster: bool = False
    """Whether `reason` is only that the roster does not tell whose it is."""
    late: str = ""
    """Why it is held as late."""
    clash: str = ""
    """Why it is held. This lapses when none of `rivals` counts any more."""
    rivals: tuple[int, ...] = ()
    """The submissions whose answers it replaces if the instructor accepts it."""
    former_id: str = ""
    """The id that an exam's row had before it was corrected."""
    discarded: bool = False

    @property
    def place(self) -> str:
        return self.source if self.row is None else f"{self.source}, row {self.row}"

    @property
    def held(self) -> str:
        """Every reason for which it waits for the instructor, or ""."""
        reasons = () if self.discarded else (self.reason, self.late, self.clash)
        return " ".join(filter(None, reasons))

    @property
    def counts(self) -> bool:
        return not (self.discarded or self.reason or self.late or self.clash)

    @property
    def owners(self) -> tuple[str, ...]:
        """The students whose work it is, or may be."""
        return (self.student,) if self.student else self.candidates


class Intake(msgspec.Struct):
    """The submissions and notices from reading some answer files."""

    submissions: list[Submission] = []
    """In the order read."""
    notices: list[str] = []
    """Everything that was not used, and why. Each names its file."""
