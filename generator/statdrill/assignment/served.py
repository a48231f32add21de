"""One student's paper on the class server. Whatever the outcome, what was typed is kept."""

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
    """Whether a draft's time has run out, or has been given back."""
    return bool(account.draft) and account.held == terms.access(account, now).open


class ServedPaper:
    """As it stands at `now`, once any draft whose time is up has been handed in."""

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
        """Give up the remaining tries, where that brings the solutions."""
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
        """Count or discard the draft saved at `shown`, on the instructor's word. It uses no try."""
        with self.store.transaction():
            self._load()
            if not self.account.draft or self.account.saved != shown:
                raise UserError(
                    "this draft has changed since it was shown, so it is left as it is."
                )
            self._hand_in(self.account.draft, "saved draft", discarded=not accept)

    def _collect(self) -> None:
        """A draft fills the parts that have no answer once time is up.

        It never replaces one that the student chose to submit. Such a change is held for the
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
