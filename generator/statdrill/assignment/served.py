"""One student's paper on the class server. What they type is kept, even if it does not count."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, TypeAlias

from msgspec.structs import replace

from statdrill.edits import Edit, merged
from statdrill.errors import UserError
from statdrill.intake.submission import Submission
from statdrill.record.store import Store
from statdrill.record.submissions import counted_answers
from statdrill.record.terms import Access, Account, Terms

Receipt: TypeAlias = Literal["saved", "submitted", "unchanged", "empty", "held"]


def needs_collecting(account: Account, terms: Terms, now: datetime) -> bool:
    """Whether a draft's time has just run out, or a held draft's paper is open again."""
    if not account.draft:
        return False
    is_open = terms.access(account, now).open
    return is_open if account.held else not is_open


class ServedPaper:
    """The paper and draft at `now`. Making one hands in a draft whose time is up."""

    def __init__(self, store: Store, student: str, now: datetime) -> None:
        self.store, self.student, self.now = store, student, now
        self._load()
        if needs_collecting(self.account, self.terms, now):
            with store.transaction():
                self._collect()

    @property
    def access(self) -> Access:
        return self.terms.access(self.account, self.now)

    @property
    def boxes(self) -> dict[str, str]:
        """The text in each box that has had any."""
        edits = self.account.edits
        return self.counted | {label: edits[label].text for label in self.account.unsubmitted}

    def save(self, edits: Mapping[str, Edit], submit: bool = False) -> Receipt:
        """Put the edits in the draft, and perhaps hand it in. It is on disk when this returns."""
        with self.store.transaction():
            self._collect()
            before = self.account
            latest = merged(before.edits, edits)
            fresh = [label for label in latest if latest[label] != before.edits.get(label)]
            unsubmitted = tuple(
                label
                for label in dict.fromkeys([*before.unsubmitted, *fresh])
                if latest[label].text != self.counted.get(label, "")
            )
            account = replace(before, edits=latest, unsubmitted=unsubmitted)
            held = bool(account.draft) and not self.access.open
            saved = self.now if account.draft != before.draft else before.saved
            self._put(replace(account, saved=saved, held=held))
            if held or not submit:
                return "held" if held else "saved"
            # Pressing Submit twice costs no try.
            receipt: Receipt = "unchanged" if self.counted else "empty"
            if account.draft:
                self._put(replace(self.account, tries=account.tries + 1, saved=self.now))
                receipt = "submitted"
            self._hand_in(account.draft, "class server")
            return receipt

    def finish(self) -> None:
        """Give up the remaining tries, if the terms then show the solutions."""
        with self.store.transaction():
            self._load()
            if self.account.submitted and self.terms.settings.solutions == "submit":
                self._put(replace(self.account, finished=True))

    def open_solutions(self) -> bool:
        """Whether the student may see them. If so, their work is closed from now on."""
        with self.store.transaction():
            self._load()
            if self.access.solutions and not self.account.barred:
                self._put(replace(self.account, saw_solutions=self.now, reopened=False))
        return self.access.solutions

    def settle_draft(self, shown: datetime | None, accept: bool) -> None:
        """Count or discard a draft for the instructor, using no try.

        `shown` is the time of the draft that they saw. If it has changed since, this is refused.
        """
        with self.store.transaction():
            self._load()
            if not self.account.draft or self.account.saved != shown:
                raise UserError(
                    "this draft has changed since it was shown, so it is left as it is."
                )
            self._hand_in(self.account.draft, "saved draft", discarded=not accept)

    def _collect(self) -> None:
        """Once time is up, hand in the draft's answers to the parts that have none.

        A draft never replaces an answer that the student submitted. Such a change is held for the
        instructor, or until the paper opens again.
        """
        self._load()
        if not needs_collecting(self.account, self.terms, self.now):
            return
        if self.access.open:
            self._put(replace(self.account, held=False))
            return
        draft = self.account.draft
        changes = tuple(label for label in draft if label in self.counted)
        self._hand_in({at: text for at, text in draft.items() if at not in changes}, "saved draft")
        self._put(replace(self.account, unsubmitted=changes, held=bool(changes)))

    def _hand_in(self, answers: dict[str, str], source: str, discarded: bool = False) -> None:
        """Record `answers` as of when they were saved, and empty the draft."""
        account = replace(self.account, unsubmitted=(), held=False)
        if answers:
            row = Submission(student=self.student, answers=answers, at=account.saved, source=source)
            self.store.put_submission(replace(row, discarded=discarded))
            account = account if discarded else replace(account, submitted=account.saved)
        self._put(account)
        self._load()

    def _load(self) -> None:
        self.terms, self.account = self.store.terms, self.store.account(self.student)
        self.counted = counted_answers(self.store.submissions(self.student))

    def _put(self, account: Account) -> None:
        if account != self.account:
            self.store.put_account(self.student, account)
            self.account = account
