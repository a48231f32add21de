"""Who a row or a file says it is from."""

import re

from statdrill.problem import Record
from statdrill.roster.columns import Role, Roles
from statdrill.tables.sheet import Row

_NOTHING = ("", "-", "#", "anonymous", "anonym", "anonyme", "anónimo", "n/a")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f]")
# Brightspace puts # before ids, and a data frame with a gap in it writes them as 123.0.
_WRAPPING = re.compile(r"^#|^mailto:|(?<=\d\d)\.0$")
_MAILBOX = re.compile(
    r"(?P<name>[^@<]*?)(?:[<(\[]|(?<= ))(?:mailto:)?"
    r"(?P<address>[^\s<>()\[]+@[^\s<>()\]]+)[>)\]]?[;,]?"
)
_LONGEST_MAILBOX = 300


class Identity(Record, frozen=True):
    ids: tuple[str, ...] = ()
    logins: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    canvas: str = ""
    """Canvas's internal number, which is not a student id."""
    name: str = ""

    @property
    def keys(self) -> tuple[str, ...]:
        return self.ids + self.logins + self.emails


def identity_of(row: Row, roles: Roles) -> Identity:
    beside_addresses = []

    def cells(role: Role) -> tuple[str, ...]:
        found = [" ".join(_CONTROL.sub("", row.cell(at)).split()) for at in roles.get(role, ())]
        return tuple([cell for cell in found if cell.lower() not in _NOTHING])

    def keys(role: Role) -> tuple[str, ...]:
        found = []
        for name, key in map(name_and_address, cells(role)):
            beside_addresses.append(name)
            found.append(_WRAPPING.sub("", key))
        return tuple(found)

    ids, logins, emails = keys("id"), keys("login"), keys("email")
    name = " ".join(cells("name")[:1] or cells("first")[:1] + cells("last")[:1])
    if (mailbox := name_and_address(name))[0]:
        name, emails = mailbox[0], emails or mailbox[1:]
    name = name or next(filter(None, beside_addresses), "")
    return Identity(ids, logins, emails, "".join(keys("canvas")[:1]), name)


def name_and_address(text: str) -> tuple[str, str]:
    """The two halves of `Ann Lee <ann@example.edu>`. Any other text is all second half."""
    found = "@" in text and len(text) <= _LONGEST_MAILBOX and _MAILBOX.fullmatch(text)
    return (found["name"].strip("\"', "), found["address"]) if found else ("", text)


def same_id(id: str) -> str:
    """Equal for ids that are one student's. Letter case matters, except in an e-mail address."""
    return id.casefold() if "@" in id else id
