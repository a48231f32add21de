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
"""How a row compares with rows that were read earlier.

- same: it is as in the file's last reading, apart from what resaving does.
- seen: it is as in another file, or in an older reading of this one.
- moved: the last reading had these answers under another student.
- edited: the last reading had other answers from this student with this time.
"""
MAX_SEARCHED = 200
"""If more rows than this vanish at once, a corrected id is looked for only in the same row."""
_COPY_MARK = re.compile(r"(?i)( ?\(\d+\)|[ _-]+(copy|fixed|corrected|v\d+))+(?=\.\w+(/|$))")
"""What a browser or a person adds to the name of a file's next version."""


class PairedRow(NamedTuple):
    """A row, and the earlier row that it was paired with."""

    row: Submission
    relation: Relation
    earlier: ReadRow | None = None


class Comparison(NamedTuple):
    rows: list[PairedRow]
    gone: list[ReadRow]
    """The rows of the last reading that were paired with none in this one."""


class FileHistory:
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
        """Pair each row with an earlier one.

        `known` says that this path has been read before. Any other file is compared with the one
        that it seems to be a copy of.
        """
        before = self.files.get(path, ReadFile()).rows if known else self._original(path, rows)
        last, found = _ByStudent(before), [PairedRow(row, "new") for row in rows]
        used: set[tuple[int, ...]] = set()

        def pair(
            relation: Relation,
            among: Callable[[Submission], Iterable[ReadRow]],
            fits: Callable[[Submission, Submission], bool],
        ) -> None:
            """Pair each row that is still new with the first unused old one that fits."""
            for index, (row, _, earlier) in enumerate(found):
                if earlier:
                    continue
                for old in among(row):
                    if old.numbers not in used and fits(old.row, row):
                        found[index] = PairedRow(row, relation, old)
                        used.add(old.numbers)
                        break

        def left() -> list[ReadRow]:
            return [old for old in before if old.numbers not in used]

        pair("same", last.of, _unchanged)
        # An undated row that appears in a known file is new, even if it repeats an older one.
        pair("seen", lambda row: self._everything.of(row) if row.at or not known else (), _repeats)
        pair(
            "edited",
            last.of,
            lambda old, new: _may_be_edit(old, new) and bool(unchanged_answers(old, new)),
        )
        unmatched = left()
        in_row = {old.row.row: [old] for old in unmatched}
        few = len(unmatched) <= MAX_SEARCHED
        pair("moved", lambda row: unmatched if few else in_row.get(row.row, ()), _unchanged)
        pair("edited", last.of, _may_be_edit)
        # In the answer sheet, an edit may change the name too.
        pair("edited", last.of, lambda old, new: new.sheet)
        return Comparison(found, left())

    def _original(self, path: str, rows: Sequence[Submission]) -> list[ReadRow]:
        """The rows of the earlier file that shares most rows, or else a name, with this one."""
        votes = Counter(filter(None, (self._path_of.get(_content(row)) for row in rows)))
        for other, shared in votes.most_common(1):
            if 2 * shared >= len(self.files[other].rows):
                return self.files[other].rows
        named_alike = self._by_plain_name.get(_COPY_MARK.sub("", path))
        return named_alike.rows if named_alike else []


class _ByStudent:
    """Rows indexed by student, and also by their identity cells, since the roster can grow."""

    def __init__(self, rows: Iterable[ReadRow] = ()) -> None:
        self._rows: dict[Hashable, list[ReadRow]] = defaultdict(list)
        self.add(rows)

    def add(self, rows: Iterable[ReadRow]) -> None:
        for each in rows:
            for key in _index_keys(each.row):
                self._rows[key].append(each)

    def of(self, row: Submission) -> Iterator[ReadRow]:
        return (each for key in _index_keys(row) for each in self._rows.get(key, ()))


def unchanged_answers(old: Submission, new: Submission) -> list[str]:
    """The labels of the answers that are the same in both, apart from what resaving does."""

    def matching(answers: Mapping[str, str]) -> list[str]:
        return [key for key, text in answers.items() if same_cell(old.answers.get(key, ""), text)]

    found = matching(new.answers)
    # A row from format 1 names no file, and lost the currency signs that its workbook showed.
    if old.number and not old.file and old.source.endswith((".xlsx", ".xls", ".ods")):
        others = new.answers.keys() - found
        found += matching({label: re.sub("[$€£¥]", "", new.answers[label]) for label in others})
    return found


def same_time(first: Submission, second: Submission) -> bool:
    """Whether neither has a time, or their times agree in some zone or order of day and month."""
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


def _index_keys(row: Submission) -> list[Hashable]:
    """The keys to index a row by: its student if that is certain, and its identity cells."""
    written = tuple(sorted(filter(None, row.identity.values())))
    if len(row.owners) != 1:
        return [written]
    return [row.owners[0], written] if written else [row.owners[0]]


def _content(row: Submission) -> Hashable:
    return _index_keys(row)[0], frozenset(row.answers.items())


def _unchanged(old: Submission, new: Submission) -> bool:
    """Whether the answers and the time are the same. A row may gain a time that it lacked."""
    timely = not old.at or same_time(old, new)
    return timely and old.answers.keys() == new.answers.keys() == set(unchanged_answers(old, new))


def _repeats(old: Submission, new: Submission) -> bool:
    return old.version == new.version and same_time(old, new) and _unchanged(old, new)


def _may_be_edit(old: Submission, new: Submission) -> bool:
    """Whether `new` can be an edit of `old`: the same time and, on an exam, the same name."""
    return same_time(old, new) and (not new.version or same_name(old.name, new.name))
