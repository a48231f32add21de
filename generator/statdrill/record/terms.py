"""An assignment's terms, and what they let one student do and see at one moment."""

from datetime import datetime, tzinfo
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import asdict, replace

from statdrill.edits import Edit
from statdrill.problem import Record
from statdrill.settings import Settings, with_zone

Released: TypeAlias = Literal["nothing", "verdicts", "solutions"]


class Account(Record, frozen=True):
    """One student's draft on the class server, their tries, and their extension."""

    edits: dict[str, Edit] = {}
    """The latest edit of each box. It is kept after Submit, so that an older one is ignored."""
    unsubmitted: tuple[str, ...] = ()
    """The boxes whose latest edit has not been handed in."""
    saved: datetime | None = None
    held: bool = False
    """Whether the draft counts only if the instructor accepts it."""
    tries: int = 0
    extra_tries: int = 0
    submitted: datetime | None = None
    finished: bool = False
    """Whether the student gave up their remaining tries to see the solutions."""
    extension: datetime | None = None
    saw_solutions: datetime | None = None
    """When they opened the solutions."""
    reopened: bool = False
    """Whether the instructor lets them work on, though they have seen the solutions."""

    @property
    def draft(self) -> dict[str, str]:
        """What Submit would hand in. An emptied box withdraws nothing."""
        return {at: self.edits[at].text for at in self.unsubmitted if self.edits[at].text}

    @property
    def barred(self) -> bool:
        """Whether their work is closed because they have seen the solutions."""
        return bool(self.saw_solutions) and not self.reopened


class Access(NamedTuple):
    """What one student may do and see at one moment."""

    deadline: datetime | None
    closed: bool
    tries_left: int | None
    verdicts: bool
    solutions: bool

    @property
    def open(self) -> bool:
        return not self.closed and self.tries_left != 0


class Terms(Record, frozen=True):
    settings: Settings
    """The settings in force: the bank's, with any later changes by the instructor."""
    bank: Settings
    """The bank's settings when it was last read, to tell which ones are edited later."""
    released: Released = "nothing"
    released_at: datetime | None = None
    zeros: frozenset[str] = frozenset()
    """The students who get 0 for handing in nothing, once their time is up."""

    def with_bank(self, bank: Settings) -> "Terms":
        """A line that was edited in the bank replaces any earlier change to that term."""
        before = asdict(self.bank)
        edited = {name: value for name, value in asdict(bank).items() if value != before[name]}
        return replace(self, settings=replace(self.settings, **edited), bank=bank)

    @property
    def deadline(self) -> datetime | None:
        """The deadline for the class. One with no zone is in this computer's."""
        return with_zone(self.settings.deadline)

    @property
    def zone(self) -> tzinfo | None:
        """Times are typed and shown in the zone of the bank's deadline, or else this computer's."""
        return self.bank.deadline.tzinfo if self.bank.deadline else None

    def closes(self, account: Account) -> datetime | None:
        """The moment after which this student's work is late."""
        end = min(filter(None, (self.deadline, self.released_at)), default=None)
        if end and account.extension:
            end = max(end, account.extension)
        seen = account.saw_solutions if account.barred else None
        return min(filter(None, (end, seen)), default=None)

    def has_late_draft(self, account: Account) -> bool:
        """Whether the draft was saved after the student's time was up."""
        closes = self.closes(account) if account.held else None
        return bool(closes and account.saved and account.saved > closes)

    def access(self, account: Account, now: datetime) -> Access:
        """What the student may do and see. Release closes all work but a running extension."""
        settings, deadline, released = self.settings, self.deadline, self.released
        if account.extension and now <= account.extension and released != "nothing":
            deadline, released = account.extension, "nothing"
        elif account.extension and deadline:
            deadline = max(deadline, account.extension)
        due = deadline is not None and now > deadline
        left = self.tries_left(account)
        submitted = account.submitted is not None
        solutions = (
            released == "solutions"
            or (settings.solutions == "deadline" and due)
            or (settings.solutions == "submit" and submitted and (due or not left))
        )
        verdicts = (
            released != "nothing"
            or (settings.verdicts == "deadline" and due)
            or (settings.verdicts == "submit" and submitted)
        )
        closed = due or released != "nothing" or account.barred
        return Access(deadline, closed, left, verdicts or solutions, solutions)

    @property
    def tries(self) -> int | None:
        # Solutions end the work, so where they follow a submission the tries cannot be endless.
        return self.settings.tries or (1 if self.settings.solutions == "submit" else None)

    def tries_left(self, account: Account) -> int | None:
        if account.finished:
            return 0
        if self.tries is None:
            return None
        return max(self.tries + account.extra_tries - account.tries, 0)

    def has_time_left(self, account: Account, now: datetime) -> bool:
        """Whether the student can still hand in, and has a deadline that has not come."""
        access = self.access(account, now)
        until = access.deadline or account.extension
        return access.open and until is not None and now <= until
