"""Finding the one student on the roster whom a row or a file is from."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from statdrill.problem import Record
from statdrill.roster.identity import Identity, identity_of, name_and_address
from statdrill.student import Student
from statdrill.tables.headers import roles_of, squashed
from statdrill.tables.sheet import Row

MAX_CANDIDATES = 10
_WHOLE = re.compile(r"0*(\d+?)(?:[.,]0+)?")
_NOBODY: frozenset[str] = frozenset()


class Match(Record, frozen=True):
    students: tuple[str, ...]
    doubt: str = ""
    """Why a person must decide. Without it there is exactly one student."""


class FileClues(Record, frozen=True):
    """What the rest of a file says about how to take one row's cells."""

    zeros_kept: bool = True
    """Whether the file keeps leading zeros. If not, `123` may have been `00123`."""
    domain: str = ""
    """The domain of most addresses. Only there does `jdoe@...` stand for the login `jdoe`."""
    addresses_known: bool = False
    """Whether most addresses are on the roster, so that one which is not is somebody else's."""


class Directory:
    """The roster, indexed by everything that can name a student."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = {student.id: student for student in students}

    def clues(self, people: Sequence[Identity]) -> FileClues:
        keys = {key.casefold() for who in people for key in who.keys}
        addresses = sorted(key for key in keys if "@" in key)
        domains = Counter(map(_domain, addresses))
        return FileClues(
            zeros_kept=any(key.isdecimal() and key.startswith("0") for key in keys),
            domain=domains.most_common(1)[0][0] if domains else "",
            addresses_known=2 * sum(bool(self._find("key", a)) for a in addresses) > len(addresses),
        )

    def match(self, who: Identity, clues: FileClues) -> Match:
        known = {key: ids for key in who.keys if (ids := self._lookup(key, clues))}
        if ids := self._find("canvas", who.canvas):
            known[f"Canvas number {who.canvas}"] = ids
        named = self._find("name", _words(who.name))
        if not known:
            # A name stands alone only if the row or the roster has nothing better.
            if not named or (who.keys and any(self.students[id].name != id for id in named)):
                written = next(iter(who.keys), who.name or who.canvas)
                doubt = f"'{written}' is not on the roster." if written else "No student is named."
                return _doubt(named, doubt)
            known = {who.name: named}
        ids = frozenset.intersection(*known.values())
        if ids and named:
            known[who.name] = named
            ids &= named
        if not ids:
            cells = " and ".join(f"'{key}'" for key in known)
            return _doubt(_NOBODY.union(*known.values()), f"{cells} are different students.")
        if len(ids) > 1:
            return _doubt(ids, f"'{next(iter(known))}' fits {len(ids)} students.")
        (id,) = ids
        if clues.addresses_known and not named:
            domain = _domain(self.students[id].email)
            for key in who.keys:
                if key not in known and "@" in key and _domain(key) == domain:
                    return Match((id,), f"'{key}' is not the address of '{id}'.")
        return Match((id,))

    def match_written(self, cells: Mapping[str, str]) -> Match:
        """Match a row's identity cells, given by header, without the rest of its file."""
        who = identity_of(Row(0, tuple(cells.values())), roles_of(tuple(cells)))
        return self.match(who, FileClues())

    def uploaders(self, who: Identity) -> frozenset[str]:
        """The students whom an LMS may mean by what it put in a file's name."""
        return (
            self._find("canvas", who.canvas)
            or next(filter(None, (self._lookup(key, FileClues()) for key in who.keys)), _NOBODY)
            or self._find("name", _words(who.name))
            or self._find("run together", squashed(who.name))
        )

    def _lookup(self, key: str, clues: FileClues) -> frozenset[str]:
        if key in self.students and (clues.zeros_kept or not key.isdecimal()):
            return frozenset([key])
        folded = key.casefold()
        login, at, domain = folded.partition("@")
        if whole := _WHOLE.fullmatch(key[:100]):
            return self._find("key", whole[1])
        return (
            self._find("key", folded)
            or (self._find("without address", login) if at and domain == clues.domain else _NOBODY)
            or self._find("mailbox", folded)
            or self._find("name", _words(key))
        )

    def _find(self, index: str, key: str) -> frozenset[str]:
        return self._index.get((index, key), _NOBODY)

    @cached_property
    def _index(self) -> dict[tuple[str, str], frozenset[str]]:
        index = defaultdict(set)
        for student in self.students.values():
            written = student.id, student.login, student.email
            keys = [name_and_address(key)[1].casefold() for key in written]
            words = student.name.split()
            entries = [
                *(("key", whole[1] if (whole := _WHOLE.fullmatch(k)) else k) for k in keys),
                *(("without address", key) for key in keys if not student.email),
                ("mailbox", student.email.casefold().partition("@")[0]),
                ("canvas", dict(student.canvas).get("ID", "")),
                ("name", _words(student.name)),
                # Canvas writes "doejo", and the roster does not say where the surname starts.
                *(
                    ("run together", squashed("".join(words[turn:] + words[:turn])))
                    for turn in range(min(len(words), 4))
                ),
            ]
            for entry in entries:
                if entry[1]:
                    index[entry].add(student.id)
        return {entry: frozenset(ids) for entry, ids in index.items()}


def same_name(first: str, second: str) -> bool:
    """Whether two names could be one person's: the same words, or one of them missing."""
    return not first or not second or _words(first) == _words(second)


def _domain(address: str) -> str:
    return address.partition("@")[2].casefold()


def _words(name: str) -> str:
    """A name's words, sorted, so that "Doe, Jo" and "jo doe" are equal."""
    return " ".join(sorted(filter(None, map(squashed, name.replace(",", " ").split()))))


def _doubt(ids: frozenset[str], doubt: str) -> Match:
    return Match(tuple(sorted(ids)) if len(ids) <= MAX_CANDIDATES else (), doubt)
