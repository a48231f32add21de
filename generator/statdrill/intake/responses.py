"""The answers in a table: a row for each student, or a row for each answer."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import pairwise
from string import ascii_lowercase

from statdrill.errors import UserError, listed
from statdrill.intake.entry import Entry
from statdrill.intake.labels import label_of
from statdrill.intake.layout import Layout
from statdrill.roster.columns import identity_columns, squashed
from statdrill.roster.identity import identity_of
from statdrill.tables.damage import damage, suspicion
from statdrill.tables.sheet import Row
from statdrill.tables.timestamps import read_times

_GAP = re.compile(r"(?:^|; )(?:part|teil|partie|parte) (\d\d?): ?", re.IGNORECASE)
_SHIFTED = (
    "The row has more cells than the header, so its answers may be in the wrong columns. An answer"
    " with a comma in it needs quotation marks."
)


class Responses:
    """Reads one sheet. Rows without any answer are passed over."""

    def __init__(
        self,
        layout: Layout,
        labels: Collection[str],
        percent_labels: Collection[str],
        notify: Callable[[str], None],
    ) -> None:
        self.layout, self.labels, self.percent_labels = layout, labels, percent_labels
        self.notify = notify
        self.label_of = cache(lambda text: label_of(text, labels))
        self.identity = identity_columns(layout.roles)
        self.times = read_times(map(self._time, layout.rows))
        widths = Counter(len(row.cells) for row in layout.rows)
        self.usual_width = max(widths, key=lambda width: (widths[width], -width), default=0)
        self.unknown: dict[str, None] = {}
        keys = [squashed(cell) for cell in layout.header.cells]
        self.wording = {key.removeprefix("question"): at for at, key in enumerate(keys)}

    def entries(self) -> list[Entry]:
        entries = list(self._long() if self.layout.is_long else self._wide())
        entries = [entry for entry in entries if entry.answers]
        if self.unknown:
            problem = f"cannot tell which part is meant by {listed(self.unknown)}"
            fix = f"Use this assignment's labels: {listed(self.labels)}."
            if not entries:
                raise UserError(f"{problem}. {fix}")
            self.notify(f"{problem}, so those answers were not read. {fix}")
        if unknown := self.layout.unknown_columns():
            self.notify(f"these columns name no part and were not read: {listed(unknown)}.")
        if unread := [text for text, at in self.times.at.items() if at is None and text != "-"]:
            self.notify(
                f"cannot read the time {listed(unread[:3])}, so such rows count in the order read."
                " Write times like 2027-02-03 14:05."
            )
        return entries

    def _wide(self) -> Iterator[Entry]:
        for row in self.layout.rows:
            if self.layout.responses or any(map(row.cell, self.layout.parts)):
                entry = self._entry(row)
                for column, label in self.layout.parts.items():
                    self._take(entry, label, row, column)
                for column, number in self.layout.responses.items():
                    self._take_response(entry, number, row, column)
                yield entry

    def _long(self) -> Iterator[Entry]:
        roles = self.layout.roles
        part, answer = roles["part"][0], roles["answer"][0]
        shared = [*self.identity, *roles.get("version", ()), *roles.get("time", ())]
        latest: dict[tuple[str, ...], Entry] = {}
        for row in self.layout.rows:
            if not row.cell(answer):
                continue
            if not (label := self.label_of(row.cell(part))):
                self.unknown[row.cell(part) or f"row {row.number}"] = None
                continue
            key = tuple(map(row.cell, shared))
            entry = latest.get(key)
            if self._is_shifted(row):
                yield (entry := self._entry(row))
            elif entry is None or label in entry.answers:
                yield (entry := self._entry(row))
                latest[key] = entry
            self._take(entry, label, row, answer)

    def _entry(self, row: Row) -> Entry:
        roles, time = self.layout.roles, self._time(row)
        written: dict[str, str] = {}
        for column in filter(row.cell, self.identity):
            header = self.layout.header.cells[column]
            written[f"{header} ({column + 1})" if header in written else header] = row.cell(column)
        return Entry(
            identity_of(row, roles),
            written,
            row.number,
            version=row.cell(roles["version"][0]) if "version" in roles else None,
            at=self.times.at.get(time),
            at_otherwise=(self.times.otherwise or {}).get(time),
            doubt=_SHIFTED if self._is_shifted(row) else "",
        )

    def _time(self, row: Row) -> str:
        return next(filter(None, map(row.cell, self.layout.roles.get("time", ()))), "")

    def _is_shifted(self, row: Row) -> bool:
        """Whether a comma in an answer, as in 2,5, may have pushed the later ones along."""
        width = len(self.layout.header.cells)
        if len(row.cells) <= width:
            return False
        split = any(a[-1:].isdigit() and b[:1].isdigit() for a, b in pairwise(row.cells))
        return any(row.cells[width:]) or (split and len(row.cells) > self.usual_width)

    def _take(self, entry: Entry, label: str, row: Row, column: int) -> None:
        if not (text := row.cell(column)):
            return
        if entry.answers.setdefault(label, text) != text:
            entry.answers[label] += f" | {text}"
            entry.damaged[label] = "Two columns give different answers to this part."
        elif reason := damage(row, column):
            entry.damaged[label] = reason
        elif reason := suspicion(row, column, percent=label in self.percent_labels):
            entry.suspect[label] = reason

    def _take_response(self, entry: Entry, number: str, row: Row, column: int) -> None:
        """Moodle numbers its questions, and writes one with gaps as "part 1: 56; part 2: 8"."""
        text = row.cell(column)
        if text in ("", "-"):
            return
        before, *gaps = _GAP.split(text)
        if before:
            wording = row.cell(self.wording[number]) if number in self.wording else ""
            if label := self.label_of(wording) or self.label_of(f"Q{number}"):
                return self._take(entry, label, row, column)
        else:
            letters = [ascii_lowercase[index : index + 1] for index in range(len(gaps) // 2 + 1)]
            *labels, following = [number + letter for letter in letters]
            if following not in self.labels and all(label in self.labels for label in labels):
                for label, answer in zip(labels, gaps[1::2], strict=True):
                    self._take(entry, label, Row(row.number, (answer.strip(),)), 0)
                return None
        self.unknown[self.layout.header.cells[column]] = None
        return None
