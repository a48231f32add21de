"""Compare an answer file with what was read before, to tell what in it is really new."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from statdrill.intake.submission import Submission
from statdrill.record.submissions import ReadFile, ReadRow
from statdrill.roster.matching import same_name
from statdrill.tables.damage import same_cell

Relation: TypeAlias = Literal["same", "seen", "moved", "edited", "new"]
"""How a row stands to earlier ones.

- same: it is as in the file's last reading, but for resaving.
- seen: it is as in some other file, or some earlier reading.
- moved: the last reading had its answers under another student.
- edited: the last reading had other answers from this student at this time.
"""
MAX_SEARCHED = 200
"""With more rows than this gone at once, an id counts as corrected only within its own row."""
_COPY_MARK = re.compile(r"(?i)( ?\(\d+\)|[ _-]+(copy|fixed|corrected|v\d+))+(?=\.\w+(/|$))")
"""What a browser or a person adds to the name of a file's next version."""


class Compared(NamedTuple):
    row: Submission
    relation: Relation
    earlier: ReadRow | None = None


class Comparison(NamedTuple):
    rows: list[Compared]
    gone: list[ReadRow]
    """The rows of the last reading that nothing in this one continues."""


class Readings:
    """Every answer file that an assignment has read."""

    def __init__(self, files: Mapping[str, ReadFile]) -> None:
        self.files: dict[str, ReadFile] = {}
        self._everything = _ByStudent()
        self._path_of: dict[Hashable, str] = {}
        self._by_plain_name: dict[str, ReadFile] = {}
        for path, file in files.items():
            self.put(path, file)

    def put(self, path: str, file: ReadFile) -> None:
        self.files[path] = self._by_plain_name[_COPY_MARK.sub("", path)] = file
        self._everything.add([*file.rows, *file.earlier])
        self._path_of |= {_content(each.row): path for each in file.rows}

    def compare(self, path: str, rows: Sequence[Submission], known: bool) -> Comparison:
        """A file that is not `known` is compared with the one that it is mostly a copy of."""
        before = self.files.get(path, ReadFile()).rows if known else self._original(path, rows)
        last, found = _ByStudent(before), [Compared(row, "new") for row in rows]
        used: set[tuple[int, ...]] = set()

        def pair(
            relation: Relation,
            among: Callable[[Submission], Iterable[ReadRow]],
            fits: Callable[[Submission, Submission], bool],
        ) -> None:
            for index, (row, _, earlier) in enumerate(found):
                for old in () if earlier else among(row):
                    if old.numbers not in used and fits(old.row, row):
                        found[index] = Compared(row, relation, old)
                        used.add(old.numbers)
                        break

        def left() -> list[ReadRow]:
            return [old for old in before if old.numbers not in used]

        pair("same", last.of, _unchanged)
        # A row with no time that is new to its own file was put there, whatever it repeats.
        pair("seen", lambda row: self._everything.of(row) if row.at or not known else (), _repeats)
        pair("edited", last.of, lambda old, new: _continues(old, new) and bool(kept(old, new)))
        unmatched = left()
        in_row = {old.row.row: [old] for old in unmatched}
        few = len(unmatched) <= MAX_SEARCHED
        pair("moved", lambda row: unmatched if few else in_row.get(row.row, ()), _unchanged)
        pair("edited", last.of, _continues)
        # In the answer sheet a row may be edited name and all.
        pair("edited", last.of, lambda old, new: new.sheet)
        return Comparison(found, left())

    def _original(self, path: str, rows: Sequence[Submission]) -> list[ReadRow]:
        votes = Counter(filter(None, (self._path_of.get(_content(row)) for row in rows)))
        for other, shared in votes.most_common(1):
            if 2 * shared >= len(self.files[other].rows):
                return self.files[other].rows
        named_alike = self._by_plain_name.get(_COPY_MARK.sub("", path))
        return named_alike.rows if named_alike else []


class _ByStudent:
    """Rows under their student, and under the cells that name one, since a roster can grow."""

    def __init__(self, rows: Iterable[ReadRow] = ()) -> None:
        self._rows: dict[Hashable, list[ReadRow]] = defaultdict(list)
        self.add(rows)

    def add(self, rows: Iterable[ReadRow]) -> None:
        for each in rows:
            for key in _names(each.row):
                self._rows[key].append(each)

    def of(self, row: Submission) -> Iterator[ReadRow]:
        return (each for key in _names(row) for each in self._rows.get(key, ()))


def kept(old: Submission, new: Submission) -> list[str]:
    """The parts whose answer in `new` is that of `old`, perhaps as a spreadsheet resaved it."""
    found = [at for at, text in new.answers.items() if same_cell(old.answers.get(at, ""), text)]
    # A row from format 1 names no file, and lost the currency signs that its workbook showed.
    if old.number and not old.file and old.source.endswith((".xlsx", ".xls", ".ods")):
        bare = {at: re.sub("[$€£¥]", "", text) for at, text in new.answers.items()}
        found += [at for at in bare.keys() - found if same_cell(old.answers.get(at, ""), bare[at])]
    return found


def same_time(first: Submission, second: Submission) -> bool:
    """Whether both have no time, or one that is the same in some zone or spelling of dates."""
    if not (first.at and second.at):
        return first.at == second.at
    return any(
        _close(a, b) or _close(a.replace(tzinfo=None), b.replace(tzinfo=None))
        for a in filter(None, (first.at, first.at_otherwise))
        for b in filter(None, (second.at, second.at_otherwise))
    )


def _close(first: datetime, second: datetime) -> bool:
    """A workbook rounds to the second, and a resaved CSV may have lost its seconds."""
    apart = abs((first - second).total_seconds())
    return apart <= 1 or (apart < 60 and not (first.second and second.second))


def _names(row: Submission) -> list[Hashable]:
    written = tuple(sorted(filter(None, row.identity.values())))
    one = row.owners if len(row.owners) == 1 else ()
    return [*one, written] if written or not one else [*one]


def _content(row: Submission) -> Hashable:
    return _names(row)[0], frozenset(row.answers.items())


def _unchanged(old: Submission, new: Submission) -> bool:
    """Times that could not be read before may be read now."""
    timely = not old.at or same_time(old, new)
    return timely and old.answers.keys() == new.answers.keys() == set(kept(old, new))


def _repeats(old: Submission, new: Submission) -> bool:
    return old.version == new.version and same_time(old, new) and _unchanged(old, new)


def _continues(old: Submission, new: Submission) -> bool:
    return same_time(old, new) and (not new.version or same_name(old.name, new.name))
