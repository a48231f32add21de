"""A row that was taken from a file earlier, and what a correction to the file does to it."""

from collections.abc import Collection

from msgspec.structs import replace

from statdrill.assignment.holding import only
from statdrill.assignment.rereading import kept
from statdrill.intake.submission import Submission
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt
from statdrill.record.store import Store
from statdrill.record.submissions import ReadRow, counting, in_force


class TakenRow:
    def __init__(self, store: Store, read: ReadRow) -> None:
        self.store, self.row, self.numbers = store, read.row, read.numbers

    @property
    def submissions(self) -> list[Submission]:
        """What the row and its edits became, before any decision on them."""
        return list(filter(None, map(self.store.submission, self.numbers)))

    @property
    def standing(self) -> Submission:
        """The first of them, as it stands now."""
        first = self.submissions[0]
        rivals = filter(None, map(self.store.submission, first.rivals))
        return in_force([first, *rivals], self.store.placements())[0]

    @property
    def is_decided(self) -> bool:
        """Whether the instructor has accepted, assigned or discarded it."""
        return not self.store.placements().keys().isdisjoint(self.numbers)

    def replaces_others(self) -> bool:
        """Whether its student gave other answers to the same parts elsewhere."""
        history = self.store.submissions(self.standing.student)
        others = counting([each for each in history if each.number not in self.numbers])
        return not others.keys().isdisjoint(self.row.answers)

    def withdraw(self) -> None:
        for each in self.submissions:
            self.store.put_submission(replace(each, discarded=True))

    def hold(self, labels: Collection[str], reason: str) -> None:
        """Its answers to these parts wait for the instructor. The others go on counting."""
        student = self.standing.student
        for each in self.submissions:
            rest = [label for label in each.answers if label not in labels]
            held = only(each, each.answers.keys() - rest)
            held = replace(held, student=student, reason=reason, awaits_roster=False)
            if held.answers and rest:
                self.store.put_submission(only(each, rest))
                self.store.put_submission(replace(held, number=0))
            elif held.answers:
                self.store.put_submission(held)

    def repairs(self, row: Submission) -> list[str]:
        """The cells of `row` that are respelled for the better, as from `1,200` to `1200`.

        Resaving does that too, so it goes only for an answer that counts and is not yet settled.
        """
        old, sound = self.row.answers, row.answers.keys() - {*row.suspect, *row.damaged}
        respelled = [at for at in kept(self.row, row) if old[at] != row.answers[at] and at in sound]
        if not (better := [at for at in respelled if _says_more(row.answers[at], old[at])]):
            return []
        counted = counting(self.store.submissions(row.student))
        settled = {each.label for each in self.store.rulings(row.student)}
        own = {label for label, each in counted.items() if each.number in self.numbers}
        return [label for label in better if label in own - settled]


def _says_more(now: str, before: str) -> bool:
    """It can be read where the other cannot, or has a currency sign that the other lost."""
    readable = [read(text, Prompt("number")).status == "read" for text in (now, before)]
    return readable == [True, False] or ("$" in now and "$" not in before)
