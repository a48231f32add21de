"""Issue an assignment, or bring an issued one up to date without changing anyone's problems."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from statdrill.assignment import publish, seats, sheets
from statdrill.assignment.folder import Staging, kept_notice, locked
from statdrill.assignment.store import RECORD, Assignment, Store, pack
from statdrill.authoring.bank import Bank, load_bank
from statdrill.authoring.fields import checked
from statdrill.authoring.recipe import Recipe
from statdrill.errors import UserError, located, suggest
from statdrill.problem import encode
from statdrill.roster.enrolment import counted, enrolled, recognised
from statdrill.roster.file_names import file_stems
from statdrill.settings import Settings
from statdrill.student import Student

_DEFAULT_FORMAT = {"homework": "html", "exam": "pdf", "drill": "pdf"}
_HOLDS = {"homework": "homework", "exam": "an exam", "drill": "drill booklets"}


class Issued(NamedTuple):
    folder: Path
    title: str
    papers: int
    added: int
    """How many of the papers this run drew."""
    notices: list[str]


def homework(
    bank: str | Path,
    out: str | Path,
    *,
    roster: str | Path | Sequence[Student] | None = None,
    students: int | None = None,
    seed: str | int | None = None,
    formats: Sequence[str] = (),
    paper: str | None = None,
    encoding: str | None = None,
    progress: publish.Progress | None = None,
) -> Issued:
    """Give each student on the roster, or each of a number of students, their own homework."""
    if (roster is None) == (students is None):
        raise UserError("give either --roster FILE or --students N.")
    loaded = load_bank(bank)
    if roster is None:
        people = [Student(f"s{n:03}") for n in range(1, counted(students or 0, "--students") + 1)]
    else:
        people = enrolled(roster, encoding)
    return issue(
        loaded, Path(out), people, "homework", seed, formats, progress, given={"paper": paper}
    )


def issue(
    bank: Bank,
    folder: Path,
    students: Sequence[Student],
    kind: Literal["homework", "exam", "drill"],
    seed: str | int | None,
    formats: Sequence[str],
    progress: publish.Progress | None,
    versions: bool = False,
    multiple_choice: bool = False,
    given: Mapping[str, object] | None = None,
) -> Issued:
    """`given` holds the settings that options override; those that are None were not given."""
    for each in formats:
        if each not in publish.FORMATS:
            raise UserError(f"there is no format '{each}'. {suggest(each, publish.FORMATS)}")
    with _prepared(folder), locked(folder), Store(folder, create=True) as store:
        before = store.fact("assignment", Assignment)
        if seed is None:
            seed = before.seed if before else secrets.token_hex(16)
        plan = _digest(bank.entries)
        formats = [*(before.formats if before else ()), *formats] or [_DEFAULT_FORMAT[kind]]
        overrides = _overrides(store, bank.settings, given or {})
        assignment = Assignment(
            id=_digest([kind, str(seed), plan]),
            kind=kind,
            seed=str(seed),
            settings=_overridden(bank.settings, overrides),
            formats=list(dict.fromkeys(formats)),
            plan=plan,
            versions=versions,
            multiple_choice=multiple_choice,
        )
        if before:
            _check_same(folder, before, assignment)
        with Staging(store) as staging:
            # A first run is all or nothing. A later one must not keep the class server waiting.
            with nullcontext() if before else store.transaction():
                with store.transaction():
                    if before:
                        seats.yield_to_bank(store, before.settings, assignment.settings)
                    store.set_fact("assignment", assignment)
                    store.set_fact("overrides", overrides)
                    added, notices = _add_students(store, assignment, bank, students)
                    publish.check(store)
                publish.stage(store, staging, progress)
            edited = staging.publish()
        if sheets.ANSWER_SHEET in edited:
            edited.remove(sheets.ANSWER_SHEET)
            if added and not versions and not sheets.add_rows(folder / sheets.ANSWER_SHEET, added):
                ids = ", ".join(student.id for student in added)
                notices.append(
                    f"{sheets.ANSWER_SHEET} is left as you saved it. Add rows for: {ids}"
                )
        papers = len(store.stems())
    if kind == "exam" and "pdf" in formats and not assignment.settings.minutes:
        notices.append(
            "The time allowed is left blank. To print it, run this again with --minutes."
        )
    return Issued(folder, bank.settings.title, papers, len(added), notices + kept_notice(edited))


def _overrides(store: Store, bank: Settings, given: Mapping[str, object]) -> dict[str, Any]:
    """Each option's value and the bank's at the time. It holds until the bank's is edited."""
    earlier = store.fact("overrides", dict[str, Any]) or {}
    kept = {name: pair for name, pair in earlier.items() if pair[1] == getattr(bank, name)}
    return kept | {n: (value, getattr(bank, n)) for n, value in given.items() if value is not None}


def _overridden(settings: Settings, overrides: Mapping[str, Any]) -> Settings:
    changed = {name: value for name, (value, _) in overrides.items()}
    return checked(msgspec.to_builtins(settings) | changed, Settings)


def _add_students(
    store: Store, assignment: Assignment, bank: Bank, students: Sequence[Student]
) -> tuple[list[Student], list[str]]:
    stems = store.stems()
    students, notices = recognised(students, store.students())
    added = [student for student in students if student.id not in stems]
    store.put_students(students, stems | file_stems([s.id for s in added], stems.values()))
    current = bank.recipes(assignment.seed)
    recipes = store.fact("recipes", list[Recipe]) or current
    for name in dict.fromkeys(
        old.source.name
        for old, new in zip(recipes, current, strict=True)
        if _content(old) != _content(new)
    ):
        notices.append(f"{name} has changed since it was issued; the copy stored then is used.")
    if added:
        from statdrill.drawing.class_set import class_sets

        sets = class_sets(
            recipes,
            # A drill shows its answers, so even under one seed it shares no draws with other work.
            assignment.seed + "/drill" * (assignment.kind == "drill"),
            [student.id for student in added],
            pack,
            purpose="exam" if assignment.kind == "exam" else "homework",
            multiple_choice=assignment.multiple_choice,
            used=[store.fingerprints(number + 1) for number in range(len(recipes))],
        )
        shaped = []
        with located(bank.file):
            for dealt in sets:
                store.put_problems(dealt.versions)
                shaped.append(dealt.recipe)
                notices += [dealt.notice] if dealt.notice else []
        store.set_fact("recipes", shaped)
    return added, list(dict.fromkeys(notices))


def _check_same(folder: Path, before: Assignment, now: Assignment) -> None:
    for field, complaint, fix in (
        ("kind", f"holds {_HOLDS[before.kind]}", ""),
        ("plan", "was issued with other problems", "use the bank as it was, or "),
        ("seed", "was issued with another seed", "leave out --seed, or "),
        ("versions", f"was issued {'in versions' if before.versions else 'to a roster'}", ""),
        (
            "multiple_choice",
            f"was issued with{'' if before.multiple_choice else 'out'} --multiple-choice",
            "",
        ),
    ):
        if getattr(before, field) != getattr(now, field):
            raise UserError(
                f"{folder}: this folder {complaint}, and issued work never changes. "
                f"To go on, {fix}give --out a new folder."
            )


@contextmanager
def _prepared(folder: Path) -> Iterator[None]:
    """Make the folder, and take it away again if the first run in it is refused."""
    record = folder / RECORD
    made = [path for path in record.parents if not path.exists()]
    try:
        record.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}. Give --out a folder you can write.") from None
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
    if not (folder / RECORD).exists() or not (folder / RECORD).stat().st_size:
        return True
    with Store(folder) as store:
        return store.fact("assignment", Assignment) is None


def _content(recipe: Recipe) -> object:
    return msgspec.structs.replace(recipe.source, file="")


def _digest(value: object) -> str:
    return sha256(encode(msgspec.to_builtins(value, order="sorted"))).hexdigest()[:12]
