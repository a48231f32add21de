"""The answers in a table: a row for each student, or a row for each answer."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise

from statdrill.errors import UserError, abridged, listed
from statdrill.intake.layout import Layout
from statdrill.intake.moodle_gaps import Gap, gap_count, gaps_in
from statdrill.intake.part_headers import QUESTION, label_of
from statdrill.intake.row_order import AnswerRow
from statdrill.intake.submission import Submission
from statdrill.roster.identity import identity_of
from statdrill.tables.damage import damage, suspicion
from statdrill.tables.headers import Role, identity_columns
from statdrill.tables.sheet import Row
from statdrill.tables.timestamps import read_times

_PLAIN_NUMBER = re.compile(r"-?\d{1,4}(\.\d+)?")
_NO = ("false", "0", "no", "falsch", "faux", "falso", "onwaar")
_TEST_CHANNELS = ("preview", "test")
"""Qualtrics' channels for the author's own responses."""
_WORDING = re.compile(rf"(?:{QUESTION})\s?(\d+)", re.IGNORECASE)
_OTHER_GAPS = "The question does not have one gap for each part, so this may answer another part."
_SHIFTED = (
    "The row has more cells than the header, so its answers may be in the wrong columns. An answer"
    " with a comma in it needs quotation marks."
)


class AnswerTable:
    """Reads one sheet. Rows without any answer are passed over."""

    def __init__(
        self,
        layout: Layout,
        labels: Collection[str],
        notify: Callable[[str], None],
    ) -> None:
        self.layout, self.labels = layout, labels
        self.notify = notify
        self.label_of = cache(lambda text: label_of(text, labels))
        self.identity = identity_columns(layout.roles)
        self.test_rows = [
            row.number for row in layout.rows if self._cell(row, "channel") in _TEST_CHANNELS
        ]
        self.rows = [row for row in layout.rows if self._cell(row, "channel") not in _TEST_CHANNELS]
        self.answer_times = layout.answer_times
        self.end_times = [time for row in self.rows for time in self._time_cells(row)]
        self.times = read_times(
            [*self.end_times, *(self._cell(row, "started") for row in self.rows)]
        )
        widths = Counter(len(row.cells) for row in layout.rows)
        self.usual_width = max(widths, key=lambda width: (widths[width], -width), default=0)
        self.unknown: dict[str, None] = {}
        headers = map(_WORDING.fullmatch, layout.header.cells)
        self.wording = {found[1]: column for column, found in enumerate(headers) if found}
        self.most_gaps = {
            column: max((gap_count(row.cell(column)) for row in self.rows), default=0)
            for column in layout.responses
        }

    def attempts(self) -> list[AnswerRow]:
        attempts = list(self._long() if self.layout.is_long else self._wide())
        attempts = [attempt for attempt in attempts if attempt.work.answers]
        if self.unknown:
            problem = f"cannot tell which part is meant by {listed(self.unknown)}"
            fix = f"Use this assignment's labels: {listed(self.labels)}."
            if not attempts:
                raise UserError(f"{problem}. {fix}")
            self.notify(f"{problem}, so those answers were not read. {fix}")
        if unknown := self.layout.unread_headers():
            self.notify(f"these columns name no part and were not read: {listed(unknown)}.")
        if unread := [text for text in self.end_times if not self.times.at[text] and text != "-"]:
            self.notify(
                f"cannot read the time {listed(unread[:3])}, so such rows have none."
                " Write times like 2027-02-03 14:05."
            )
        if self.test_rows:
            rows = abridged([str(number) for number in self.test_rows])
            self.notify(f"previews and test responses were not read: row {rows}.")
        return attempts

    def _wide(self) -> Iterator[AnswerRow]:
        """Read a table that has a row for each student."""
        for row in self.rows:
            if self.layout.responses or any(map(row.cell, self.layout.parts)):
                attempt = self._attempt(row)
                for column, label in self.layout.parts.items():
                    self._take(attempt.work, label, row, column)
                for column, number in self.layout.responses.items():
                    self._take_response(attempt.work, number, row, column)
                yield attempt

    def _long(self) -> Iterator[AnswerRow]:
        """Read a table that has a row for each answer."""
        roles = self.layout.roles
        part, answer = roles["part"][0], roles["answer"][0]
        shared = [*self.identity, *roles.get("version", ()), *roles.get("time", ())]
        latest: dict[tuple[str, ...], AnswerRow] = {}
        for row in self.rows:
            if not row.cell(answer):
                continue
            if not (label := self.label_of(row.cell(part))):
                self.unknown[row.cell(part) or f"row {row.number}"] = None
                continue
            key = tuple(map(row.cell, shared))
            attempt = latest.get(key)
            shifted = self._is_shifted(row)
            if shifted or attempt is None or label in attempt.work.answers:
                attempt = self._attempt(row)
                yield attempt
                if not shifted:
                    latest[key] = attempt
            self._take(attempt.work, label, row, answer)

    def _attempt(self, row: Row) -> AnswerRow:
        """The row without its answers."""
        written: dict[str, str] = {}
        for column in filter(row.cell, self.identity):
            header = self.layout.header.cells[column]
            written[f"{header} ({column + 1})" if header in written else header] = row.cell(column)
        time = max(self._time_cells(row), key=self._seconds, default="")
        at, otherwise = self.times.at.get(time), (self.times.otherwise or {}).get(time)
        work = Submission(
            version=self._cell(row, "version"),
            identity=written,
            at=at,
            at_otherwise=otherwise if otherwise != at else None,
            unread_time="" if at or time == "-" else time,
            row=row.number,
            reason=_SHIFTED if self._is_shifted(row) else "",
        )
        # Moodle has a dash for the end of an attempt that has none.
        unfinished = self._cell(row, "finished").lower() in _NO or (
            time == "-" and bool(self.layout.responses)
        )
        number, started = self._cell(row, "attempt")[:9], self._cell(row, "started")
        tie_break = int(number) if number.isdecimal() else 0, self._seconds(started)
        return AnswerRow(work, identity_of(row, self.layout.roles), not unfinished, tie_break)

    def _cell(self, row: Row, role: Role) -> str:
        return next(filter(None, map(row.cell, self.layout.roles.get(role, ()))), "")

    def _time_cells(self, row: Row) -> list[str]:
        return list(filter(None, [self._cell(row, "time"), *map(row.cell, self.answer_times)]))

    def _seconds(self, time: str) -> float:
        moment = self.times.at.get(time)
        return moment.timestamp() if moment else 0

    def _is_shifted(self, row: Row) -> bool:
        """Whether a comma in an answer, as in 2,5, may have pushed the later ones along."""
        width = len(self.layout.header.cells)
        if len(row.cells) <= width:
            return False
        split = any(a[-1:].isdigit() and b[:1].isdigit() for a, b in pairwise(row.cells))
        return any(row.cells[width:]) or (split and len(row.cells) > self.usual_width)

    def _take(self, work: Submission, label: str, row: Row, column: int) -> None:
        """Put a cell's answer into `work`, noting any damage."""
        if not (text := row.cell(column)):
            return
        if work.answers.setdefault(label, text) != text:
            work.answers[label] += f" | {text}"
            work.damaged[label] = "Two columns give different answers to this part."
        elif _PLAIN_NUMBER.fullmatch(text):  # most answers, and never damaged
            return
        elif reason := damage(row, column):
            work.damaged[label] = reason
        elif reason := suspicion(row, column):
            work.suspect[label] = reason

    def _take_response(self, work: Submission, number: str, row: Row, column: int) -> None:
        """Moodle numbers its questions, so the label is in the wording or follows from the gaps."""
        text = row.cell(column)
        if text in ("", "-"):
            return
        if gap_count(text):
            if labels := [label for label in self.labels if label[:-1] == number]:
                sure = self.most_gaps[column] == len(labels)
                return self._take_gaps(work, gaps_in(text, labels), sure)
        else:
            wording = row.cell(self.wording[number]) if number in self.wording else ""
            if label := self.label_of(wording) or self.label_of(f"Q{number}"):
                return self._take(work, label, row, column)
        self.unknown[self.layout.header.cells[column]] = None
        return None

    def _take_gaps(self, work: Submission, gaps: Iterable[Gap], sure: bool) -> None:
        """`sure` is whether the table shows that the question has one gap for each part."""
        for gap in gaps:
            self._take(work, gap.label, Row(0, (gap.text,)), 0)
            if gap.damage:
                work.damaged[gap.label] = gap.damage
            elif gap.text and not sure:
                work.suspect[gap.label] = _OTHER_GAPS
