"""What a bank says about an assignment besides its problems. All of it may change after issue."""

from datetime import datetime, tzinfo
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from statdrill.errors import UserError
from statdrill.problem import Record

MAX_MINUTES = 1440
MAX_TRIES = 1000

Release: TypeAlias = Literal["release", "deadline", "submit"]
"""When a student sees something: once the instructor releases it, at the deadline, or at once."""


class Settings(Record, frozen=True):
    title: Annotated[str, Meta(min_length=1, max_length=200)]
    course: Annotated[str, Meta(max_length=200)] = ""
    instructions: Annotated[str, Meta(max_length=10_000)] = ""
    follow_through: Annotated[float, Meta(ge=0, le=1)] = 1.0
    """The share of a part's points for right work from one's own wrong answer."""
    minutes: Annotated[int, Meta(ge=1, le=MAX_MINUTES)] | None = None
    paper: Literal["letter", "a4"] = "letter"
    deadline: datetime | None = None
    """Without a zone, it is in the time of the computer that serves or grades the assignment."""
    tries: Annotated[int, Meta(ge=1, le=MAX_TRIES)] | None = None
    verdicts: Release = "release"
    solutions: Release = "release"


def read_moment(text: str, zone: tzinfo | None) -> datetime:
    """A deadline as typed. One with no zone is in `zone`, and a bare date lasts all day."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = datetime.min
    if not 2000 <= moment.year < 3000:
        raise UserError("give a date and time, such as 2030-01-31T17:00.")
    if len(text.strip()) <= len("2030-01-31"):
        moment = moment.replace(hour=23, minute=59, second=59)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone).astimezone(zone)


def with_zone(moment: datetime | None) -> datetime | None:
    """A time with no zone is in this computer's. It keeps the hour that was written."""
    return moment.astimezone() if moment and not moment.tzinfo else moment
