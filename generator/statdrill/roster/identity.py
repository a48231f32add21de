"""Who a row or a file says it is from."""

import re

from statdrill.problem import Record
from statdrill.tables.headers import IDENTITY, Role, Roles
from statdrill.tables.sheet import Row

_NAMES = ("name", "first", "last")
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
    cells: dict[Role, list[str]] = {role: [] for role in IDENTITY}
    beside_address = ""
    for role, found in cells.items():
        for column in roles.get(role, ()):
            text = " ".join(_CONTROL.sub("", row.cell(column)).split())
            name, rest = name_and_address(text)
            beside_address = beside_address or name
            if role == "name" and name:
                cells["email"] = cells["email"] or [rest]
            elif text.lower() not in _NOTHING:
                found.append(text if role in _NAMES else _WRAPPING.sub("", rest))
    name = " ".join(cells["name"][:1] or cells["first"][:1] + cells["last"][:1]) or beside_address
    ids, logins, emails = tuple(cells["id"]), tuple(cells["login"]), tuple(cells["email"])
    return Identity(ids, logins, emails, "".join(cells["canvas"][:1]), name)


def name_and_address(text: str) -> tuple[str, str]:
    """Split `Ann Lee <ann@example.edu>`. Any other text gives no name, and itself."""
    possible = "@" in text and (" " in text or "<" in text) and len(text) <= _LONGEST_MAILBOX
    found = possible and _MAILBOX.fullmatch(text)
    return (found["name"].strip("\"', "), found["address"]) if found else ("", text)


def comparable_id(id: str) -> str:
    """An id in the form in which to compare it. Case matters, except in an e-mail address."""
    return id.casefold() if "@" in id else id
