"""Issue an assignment, or bring an issued one up to date without changing anyone's problems."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from statdrill.assignment import key_tables, printing
from statdrill.assignment.assignment import Assignment
from statdrill.authoring import library
from statdrill.authoring.bank import Bank
from statdrill.authoring.fields import checked
from statdrill.authoring.recipe import Recipe
from statdrill.errors import UserError, abridged, located, suggest
from statdrill.paper import AssignmentKind
from statdrill.parallel import Progress
from statdrill.problem import encode
from statdrill.record.packing import pack
from statdrill.record.plan import MARKING_RULES, LastRun, Plan
from statdrill.record.staging import Staging, edited_notice
from statdrill.record.store import DATABASE, Store
from statdrill.record.terms import Terms
from statdrill.render import html
from statdrill.render.phrases import moment
from statdrill.roster.enrolment import with_issued_ids
from statdrill.roster.file_names import file_stems
from statdrill.settings import Settings
from statdrill.student import Student

_DEFAULT_FORMAT = {"homework": "html", "exam": "pdf", "drill": "pdf"}
_HOLDS = {"homework": "homework", "exam": "an exam", "drill": "drill booklets"}


class IssueRequest(NamedTuple):
    """What to issue: a paper for each of `students`, or else the lettered `versions`."""

    bank: Bank
    kind: AssignmentKind
    students: Sequence[Student] = ()
    versions: Sequence[str] = ()
    seed: str | int | None = None
    formats: Sequence[str] = ()
    multiple_choice: bool = False
    settings: Mapping[str, object] = {}
    """Settings that override the bank's. None means not given."""


class Issued(NamedTuple):
    folder: Path
    title: str
    papers: int
    added: int
    """How many of the papers this run drew."""
    notices: list[str]


def issue(request: IssueRequest, folder: Path, progress: Progress | None = None) -> Issued:
    for each in request.formats:
        if each not in printing.FORMATS:
            raise UserError(f"there is no format '{each}'. {suggest(each, printing.FORMATS)}")
    with _prepared(folder), Assignment(folder, create=True) as assignment, assignment.locked():
        store = assignment.store
        first = not store.is_issued
        plan = _new_plan(request, folder) if first else _updated_plan(request, store)
        with Staging(store) as staging:
            # A first run is all or nothing. A later one must not keep the class server waiting.
            with store.transaction() if first else nullcontext():
                with store.transaction():
                    store.plan = plan
                    notices = _set_terms(assignment, request, first)
                    added = _add_papers(store, request, notices)
                    printing.check_fonts(store)
                printing.stage(store, staging, progress)
            edited = staging.publish()
        if key_tables.ANSWER_SHEET in edited:
            edited.remove(key_tables.ANSWER_SHEET)
            notices += key_tables.add_rows(folder, [s for s in store.students() if s.id in added])
        notices += edited_notice(edited) + staging.busy_notice("run this again")
        settings, papers = store.terms.settings, len(store.file_stems())
    if plan.kind == "exam" and "pdf" in plan.formats and not settings.minutes:
        notices.append("The time allowed is left blank. To print it, give the minutes and rerun.")
    return Issued(folder, settings.title, papers, len(added), list(dict.fromkeys(notices)))


def _new_plan(request: IssueRequest, folder: Path) -> Plan:
    seed = secrets.token_hex(16) if request.seed is None else str(request.seed)
    for earlier in (printing.HANDOUTS, printing.DRILLS, "results/feedback"):
        if any((folder / earlier).glob("[!.]*")):
            raise _record_missing(folder, f"the files in {earlier}/")
    problems = _digest(request.bank.entries)
    return Plan(
        id=_digest([request.kind, seed, problems]),
        kind=request.kind,
        seed=seed,
        formats=list(dict.fromkeys(request.formats)) or [_DEFAULT_FORMAT[request.kind]],
        problems=problems,
        versions=bool(request.versions),
        multiple_choice=request.multiple_choice,
    )


def _updated_plan(request: IssueRequest, store: Store) -> Plan:
    """The stored plan with any new formats. A request for different work is refused."""
    plan, bank = store.plan, request.bank
    # A shipped bank changes between releases, which its user cannot undo.
    shipped = Path(bank.file).is_relative_to(library.SHIPPED / "banks")
    same_bank = plan.problems == _digest(bank.entries) or (
        shipped and bank.settings.title == store.terms.bank.title
    )

    def refusal(complaint: str, other_fix: str = "") -> UserError:
        return UserError(
            f"{store.folder}: this folder {complaint}, and issued work never changes. "
            f"To go on, {other_fix}issue to a new folder."
        )

    if plan.kind != request.kind:
        raise refusal(f"holds {_HOLDS[plan.kind]}")
    if not same_bank:
        raise refusal("was issued with other problems", "use the bank as it was, or ")
    if request.seed is not None and str(request.seed) != plan.seed:
        raise refusal("was issued with another seed", "leave out the seed, or ")
    if plan.versions != bool(request.versions):
        raise refusal("was issued in versions" if plan.versions else "was issued to a roster")
    if plan.multiple_choice != request.multiple_choice:
        how = "with" if plan.multiple_choice else "without"
        raise refusal(f"was issued {how} multiple choice")
    return replace(plan, formats=list(dict.fromkeys([*plan.formats, *request.formats])))


def _set_terms(assignment: Assignment, request: IssueRequest, first: bool) -> list[str]:
    store, bank, now = assignment.store, request.bank.settings, datetime.now(UTC)
    if first:
        with located(f"{request.bank.file}: instructions"):
            html.check_text(bank.instructions)
        store.terms = Terms(bank, bank)
        store.last_run, store.instructor_secret = LastRun(MARKING_RULES), ""
    before = store.terms
    terms = before.with_bank(bank)
    given = {name: value for name, value in request.settings.items() if value is not None}
    settings = checked(msgspec.to_builtins(terms.settings) | given, Settings)
    assignment.set_terms(replace(terms, settings=settings), now)
    due = terms.deadline
    if due and due < now and (first or due != before.deadline) and request.students:
        return [f"The deadline, {moment(due)}, has passed, so work handed in now is late."]
    return []


def _add_papers(store: Store, request: IssueRequest, notices: list[str]) -> set[str]:
    """Add a paper for each student or version that has none yet. Returns their ids."""
    plan, stems = store.plan, store.file_stems()
    students, renamed = with_issued_ids(request.students, store.students())
    notices += renamed
    papers: dict[str, Student | None] = dict.fromkeys(request.versions)
    papers |= {student.id: student for student in students}
    added = file_stems([id for id in papers if id not in stems], stems.values())
    handouts = store.folder / printing.handout_folder(plan.kind)
    names = (f"{stem}.{extension}" for stem in added.values() for extension in printing.FORMATS)
    found = [name for name in names if (handouts / name).exists()] if stems else []
    if found:
        raise _record_missing(store.folder, f"{abridged(found, 5)} in {handouts.name}/")
    store.put_papers(papers, stems | added)
    current = request.bank.recipes(plan.seed)
    recipes = store.recipes or current
    contents = [_content(each) for each in current]
    if changed := [old.source.name for old in recipes if _content(old) not in contents]:
        which = abridged(list(dict.fromkeys(changed)), 5)
        text = "Where a template has changed since it was issued, the copy stored then is used"
        notices.append(f"{text}: {which}.")
    if added:
        with located(request.bank.file):
            notices += _deal(store, recipes, list(added))
    return set(added)


def _deal(store: Store, recipes: list[Recipe], papers: list[str]) -> list[str]:
    """Draw and store the problems of these papers. Returns notices."""
    from statdrill.drawing.class_set import class_sets

    plan = store.plan
    sets = class_sets(
        recipes,
        # A drill shows its answers, so even under one seed it shares no draws with other work.
        f"{plan.seed}/drill" if plan.kind == "drill" else plan.seed,
        papers,
        pack,
        purpose="exam" if plan.kind == "exam" else "homework",
        multiple_choice=plan.multiple_choice,
        used=[store.fingerprints(number + 1) for number in range(len(recipes))],
    )
    shaped, notices = [], []
    for dealt in sets:
        store.put_problems(dealt.versions)
        shaped.append(dealt.recipe)
        if dealt.notice:
            notices.append(dealt.notice)
    store.recipes = shaped
    return notices


def _record_missing(folder: Path, files: str) -> UserError:
    return UserError(
        f"{folder}: {DATABASE.as_posix()} has no record of {files}, so new keys would not fit what "
        "was handed out. Put back the latest instructor folder, or issue to a new folder."
    )


@contextmanager
def _prepared(folder: Path) -> Iterator[None]:
    """Make the folder, and take it away again if the first run in it is refused."""
    record = folder / DATABASE
    made = [path for path in record.parents if not path.exists()]
    try:
        record.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}. Choose a folder you can write.") from None
    try:
        yield
    except BaseException:
        with suppress(OSError, UserError):
            if made and _is_unused(folder):
                for leftover in record.parent.iterdir():
                    leftover.unlink()
                for path in made:
                    path.rmdir()
        raise


def _is_unused(folder: Path) -> bool:
    if not (folder / DATABASE).exists() or not (folder / DATABASE).stat().st_size:
        return True
    with Store(folder) as store:
        return not store.is_issued


def _content(recipe: Recipe) -> object:
    """A recipe's template, without the path that it was read from."""
    return replace(recipe.source, file="")


def _digest(value: object) -> str:
    return sha256(encode(msgspec.to_builtins(value, order="sorted"))).hexdigest()[:12]
