"""The one owner of an issued assignment: its lock, terms, hand-ins, changes and results.

Commands and pages call these methods, and change nothing themselves. Each method commits all of its
change or none. Those that write files also take the folder's lock, which the class server never
waits for.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from msgspec.structs import replace

from statdrill.assignment import changes, holding
from statdrill.assignment.descriptions import describe
from statdrill.assignment.served import ServedPaper, needs_collecting
from statdrill.errors import UserError, listed, suggest
from statdrill.parallel import Progress
from statdrill.record.adjustments import Adjustment, CorrectAnswer, NewTolerance, PartChange
from statdrill.record.staging import Staging, edited_notice, is_as_written, locked
from statdrill.record.store import Store
from statdrill.record.terms import Account, Released, Terms
from statdrill.results import publish, review
from statdrill.results.marked_papers import MarkedPaper, marked_paper

if TYPE_CHECKING:
    from statdrill.assignment.taking import Taken


class Applied(NamedTuple):
    """An adjustment that was just made or undone."""

    number: int
    """The number that `undo` takes."""
    description: str
    notices: list[str]


class Assignment:
    """Use one for each thread, in a `with` block. Read `store` freely, but write through this."""

    def __init__(self, folder: str | PathLike[str], create: bool = False) -> None:
        self.store = Store(Path(folder), create)
        self.folder = self.store.folder
        self._has_lock = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands out of the folder across several calls."""
        with nullcontext() if self._has_lock else locked(self.folder):
            before, self._has_lock = self._has_lock, True
            try:
                yield
            finally:
                self._has_lock = before

    # Hand-ins

    def take(self, paths: Sequence[Path], encoding: str | None = None) -> "Taken":
        """Store what is new in the answer sheet and in `paths`. If one fails, none is stored."""
        from statdrill.assignment.answer_files import read_files
        from statdrill.assignment.taking import take

        with self._grading():
            notices: list[str] = []
            files = read_files(self.store, paths, encoding, notices)
            with self.store.transaction():
                taken = take(self.store, files, datetime.now(UTC))
        return taken._replace(notices=notices + taken.notices)

    def served(self, student: str, now: datetime) -> ServedPaper:
        """One student's paper and draft on the class server."""
        return ServedPaper(self.store, student, now)

    def collect_drafts(self, now: datetime) -> list[str]:
        """Hand in the drafts whose time is up. Returns the students who still have a draft."""
        terms, accounts = self.store.terms, self.store.accounts()
        due = [id for id, account in accounts.items() if needs_collecting(account, terms, now)]
        if due:
            with self.store.transaction():
                accounts |= {student: self.served(student, now).account for student in due}
        return [student for student, account in accounts.items() if account.draft]

    # Changes

    def apply(self, change: changes.Change) -> Applied:
        """Check a change, and make it an adjustment. `publish` then rewrites the results."""
        store = self.store
        with self._grading():
            adjustment = changes.checked(store, change)
            in_force = [*store.adjustments().values(), adjustment]
            with self._adjusting(adjustment, in_force) as notices:
                number = store.add_adjustment(adjustment)
            if isinstance(adjustment, NewTolerance):
                notices += changes.earned_by_mistakes(store, adjustment.label)
        return Applied(number, describe(adjustment), notices)

    def undo(self, number: int) -> Applied:
        with self._grading():
            in_force = dict(self.store.adjustments())
            if not (adjustment := in_force.pop(number, None)):
                raise UserError(f"there is no adjustment {number}. `list` gives their numbers.")
            with self._adjusting(adjustment, list(in_force.values())) as notices:
                self.store.remove_adjustment(number)
        return Applied(number, describe(adjustment), notices)

    @contextmanager
    def _adjusting(self, changed: Adjustment, in_force: list[Adjustment]) -> Iterator[list[str]]:
        """A transaction for one adjustment, which also stores any new keys. Yields notices.

        `in_force` holds the adjustments that will be in force afterwards.
        """
        store, reworked, notices = self.store, None, []
        if isinstance(changed, CorrectAnswer):
            from statdrill.assignment import corrections

            # Slow, so it is done before the transaction that the class server would wait for.
            reworked = corrections.reworked(store, changed.label, in_force)
            if reworked.changed != [changed.label]:
                notices.append(f"The keys that changed: {', '.join(reworked.changed) or 'none'}.")
        with store.transaction():
            if reworked:
                reworked.save(store)
            yield notices
            stale_keys = store.last_run.stale_keys or isinstance(changed, PartChange)
            store.last_run = replace(store.last_run, stale_results=True, stale_keys=stale_keys)

    # Terms

    def set_terms(self, terms: Terms, now: datetime) -> None:
        if terms != self.store.terms:
            with self._changing_terms(now):
                self.store.terms = terms

    def release(self, what: Released, now: datetime) -> None:
        """Show students their marks, or the solutions too. Either closes the assignment."""
        with self._changing_terms(now):
            terms = self.store.terms
            since = None if what == "nothing" else terms.released_at or now
            self.store.terms = replace(terms, released=what, released_at=since)

    def extend(
        self, student: str, until: datetime | None, now: datetime, anyway: bool = False
    ) -> None:
        """Give a student until a later time, and a try if they have none. None removes it.

        A student who has seen the solutions is refused, unless `anyway` is set.
        """
        with self._changing_terms(now):
            account = self._account(student, anyway or not until, "an extension")
            if until and until > now and self.store.terms.tries_left(account) == 0:
                account = self._with_one_more_try(account)
            reopened = bool(account.saw_solutions and until)
            self.store.put_account(student, replace(account, extension=until, reopened=reopened))

    def add_try(self, student: str, now: datetime, anyway: bool = False) -> None:
        with self._changing_terms(now):
            if not self.store.terms.tries:
                raise UserError("the tries are not limited, so there is none to add.")
            account = self._with_one_more_try(self._account(student, anyway, "another try"))
            self.store.put_account(student, replace(account, reopened=bool(account.saw_solutions)))

    def give_zeros(self, wanted: bool) -> None:
        """Turn on or off zeros for handing in nothing. A student added later gets none."""
        with self.store.transaction():
            students = self.store.accounts() if wanted else ()
            self.store.terms = replace(self.store.terms, zeros=frozenset(students))

    def _account(self, student: str, anyway: bool, what: str) -> Account:
        """The student's account. Refused if they have seen the solutions, unless `anyway`."""
        if student not in (accounts := self.store.accounts()):
            raise UserError(f"'{student}' is not on the roster. {suggest(student, accounts)}")
        if accounts[student].saw_solutions and not anyway:
            raise SawSolutions(
                f"'{student}' has seen the solutions, so {what} has to be confirmed."
            )
        return accounts[student]

    def _with_one_more_try(self, account: Account) -> Account:
        terms = self.store.terms
        wanted = account.tries + (terms.tries_left(account) or 0) + 1
        return replace(account, finished=False, extra_tries=wanted - (terms.tries or wanted))

    @contextmanager
    def _changing_terms(self, now: datetime) -> Iterator[None]:
        """A transaction that then applies the new terms to drafts, late work and feedback."""
        store = self.store
        with store.transaction():
            self.collect_drafts(now)
            before = publish.still_open(store, now)
            yield
            self.collect_drafts(now)
            terms = store.terms
            for row in store.submissions():
                if row.late and row.held and (taken := store.submission(row.number)):
                    late = holding.lateness(row, terms, store.account(row.student), now)
                    store.put_submission(replace(taken, late=late))
            reopened = publish.still_open(store, now) - before
            store.last_run = replace(store.last_run, stale_results=True)
        stems = store.file_stems()
        # Their feedback holds the solutions, and must not go out with the next mail merge.
        for path in (publish.feedback_path(stems[student]) for student in reopened):
            with suppress(OSError):
                if is_as_written(store, path):
                    (self.folder / path).unlink()

    # Results

    def marked(self, student: str) -> MarkedPaper:
        return marked_paper(self.store, student)

    def review(self) -> list[review.ReviewItem]:
        """The pending answers and held submissions that wait for the instructor."""
        with self._grading():
            self.collect_drafts(datetime.now(UTC))
            return review.review_items(self.store)

    def publish(self, progress: Progress | None = None) -> publish.Graded:
        """Write `results/` from what is stored, and the keys too if a part has changed."""
        store, now, notices = self.store, datetime.now(UTC), []
        with self._grading():
            with_draft, terms = self.collect_drafts(now), store.terms
            drafts = [id for id in with_draft if not terms.has_late_draft(store.account(id))]
            if drafts:
                notices.append(
                    f"Answers from {listed(drafts)} are saved on the class server, but not handed"
                    " in and not counted. You can accept them on your page there."
                )
            if store.last_run.stale_keys:
                from statdrill.assignment import printing

                with Staging(store) as staging:
                    printing.stage(store, staging, progress, handouts=False)
                    notices += edited_notice(staging.publish()) + staging.busy_notice("grade again")
                store.last_run = replace(store.last_run, stale_keys=bool(staging.busy))
            graded = publish.write_results(store, now, progress)
        return graded._replace(notices=notices + graded.notices)

    @contextmanager
    def _grading(self) -> Iterator[None]:
        """Take the lock, unless this is a drill, which is never graded."""
        if self.store.plan.kind == "drill":
            raise UserError(
                f"{self.folder}: this is a drill, which has its answers at the back and is not"
                " graded. Give the folder of homework or of an exam."
            )
        with self.locked():
            yield


class SawSolutions(UserError):
    """The student has seen the solutions, so the instructor must confirm more time or tries."""
