"""A row that was taken from a file earlier, and what a correction to the file does to it."""

from collections.abc import Collection

from msgspec.structs import replace

from statdrill.assignment.holding import only_parts
from statdrill.assignment.rereading import unchanged_answers
from statdrill.intake.submission import Submission
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt
from statdrill.record.store import Store
from statdrill.record.submissions import ReadRow, counting_submissions, with_decisions


class TakenRow:
    def __init__(self, store: Store, read: ReadRow) -> None:
        self.store, self.row, self.numbers = store, read.row, read.numbers

    @property
    def submissions(self) -> list[Submission]:
        """The submissions made from the row and its edits, without the instructor's decisions."""
        return list(filter(None, map(self.store.submission, self.numbers)))

    @property
    def as_decided(self) -> Submission:
        """The row's first submission, with the instructor's decisions applied."""
        first = self.submissions[0]
        rivals = filter(None, map(self.store.submission, first.rivals))
        return with_decisions([first, *rivals], self.store.placements())[0]

    @property
    def is_decided(self) -> bool:
        """Whether the instructor has accepted, assigned or discarded it."""
        return not self.store.placements().keys().isdisjoint(self.numbers)

    def replaces_others(self) -> bool:
        """Whether its student gave other answers to the same parts elsewhere."""
        history = self.store.submissions(self.as_decided.student)
        others = counting_submissions([each for each in history if each.number not in self.numbers])
        return not others.keys().isdisjoint(self.row.answers)

    def withdraw(self) -> None:
        """Discard every submission made from the row."""
        for each in self.submissions:
            self.store.put_submission(replace(each, discarded=True))

    def hold(self, labels: Collection[str], reason: str) -> None:
        """Its answers to these parts wait for the instructor. The others go on counting."""
        student = self.as_decided.student
        for each in self.submissions:
            rest = [label for label in each.answers if label not in labels]
            held = only_parts(each, each.answers.keys() - rest)
            held = replace(held, student=student, reason=reason, awaits_roster=False)
            if held.answers and rest:
                self.store.put_submission(only_parts(each, rest))
                self.store.put_submission(replace(held, number=0))
            elif held.answers:
                self.store.put_submission(held)

    def repairs(self, row: Submission) -> list[str]:
        """The labels of the answers that `row` spells better, such as `1200` for `1,200`.

        Resaving a file can do the same. So this takes only answers that count now, and that the
        instructor has not ruled on.
        """
        old, new = self.row.answers, row.answers
        better = [
            label
            for label in unchanged_answers(self.row, row)
            if old[label] != new[label]
            and label not in (*row.suspect, *row.damaged)
            and _says_more(new[label], old[label])
        ]
        if not better:
            return []
        counted = counting_submissions(self.store.submissions(row.student))
        settled = {each.label for each in self.store.rulings(row.student)}
        own = {label for label, each in counted.items() if each.number in self.numbers}
        return [label for label in better if label in own - settled]


def _says_more(now: str, before: str) -> bool:
    """Whether `now` can be read and `before` cannot, or has a $ that `before` lost."""
    readable = [read(text, Prompt("number")).status == "read" for text in (now, before)]
    return readable == [True, False] or ("$" in now and "$" not in before)
