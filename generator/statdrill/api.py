"""The functions that the commands `homework`, `exam` and `grade` call."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from statdrill.errors import UserError
from statdrill.parallel import Progress
from statdrill.student import Student

if TYPE_CHECKING:
    from statdrill.assignment.issuing import Issued
    from statdrill.paper import AssignmentKind
    from statdrill.results.publish import Graded

Roster: TypeAlias = str | Path | Sequence[Student | str | int]
File: TypeAlias = str | PathLike[str]


def homework(
    bank: str | Path,
    out: str | Path,
    *,
    roster: Roster | None = None,
    students: int | None = None,
    seed: str | int | None = None,
    formats: str | Sequence[str] = (),
    paper: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> "Issued":
    """Give each student on the roster, or each of a number of students, their own homework."""
    if (roster is None) == (students is None):
        raise UserError("give either --roster FILE or --students N.")
    if roster is None:
        roster = [Student(f"s{n:03}") for n in range(1, _count(students, "--students") + 1)]
    options = {"seed": seed, "formats": _formats(formats), "settings": {"paper": paper}}
    return _issue(bank, out, "homework", roster, encoding, progress, **options)


def exam(
    bank: str | Path,
    out: str | Path,
    *,
    roster: Roster | None = None,
    versions: int | None = None,
    seed: str | int | None = None,
    multiple_choice: bool = False,
    formats: str | Sequence[str] = (),
    drill: bool = False,
    paper: str | None = None,
    minutes: int | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> "Issued":
    """Make a paper for each student on the roster, or a number of lettered versions.

    `paper` and `minutes` override the bank's. With `drill`, papers are booklets that hold their
    answers, and never an exam's numbers.
    """
    from statdrill.tables.sheet import column_name

    if (roster is None) == (versions is None):
        raise UserError("give either --roster FILE or --versions N.")
    if drill and set(_formats(formats)) - {"pdf"}:
        raise UserError("a drill booklet is a PDF. Leave out --format.")
    count = _count(versions, "--versions") if roster is None else 0
    return _issue(
        bank,
        out,
        "drill" if drill else "exam",
        roster,
        encoding,
        progress,
        versions=[column_name(index) for index in range(count)],
        seed=seed,
        formats=_formats(formats),
        multiple_choice=multiple_choice,
        settings={"paper": paper, "minutes": minutes},
    )


def grade(
    folder: File,
    answers: Iterable[File] | File = (),
    *,
    zeros: bool | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> "Graded":
    """Read the answer sheet and `answers`, mark everyone, and write the results.

    With `zeros`, the gradebook files give 0 to those who handed in nothing. That holds in later
    runs, until one gives `zeros=False`.
    """
    from statdrill.assignment.assignment import Assignment

    files = [answers] if isinstance(answers, str | PathLike) else list(answers)
    if not all(isinstance(each, str | PathLike) for each in files):
        raise UserError("answers: give the paths of files, folders or zips.")
    with Assignment(folder) as assignment, assignment.locked():
        taken = assignment.take([Path(each) for each in files], encoding)
        if zeros is not None:
            assignment.give_zeros(zeros)
        graded = assignment.publish(progress)
    return graded._replace(notices=taken.notices + graded.notices, repeated=taken.repeated)


def _issue(
    bank: str | Path,
    out: str | Path,
    kind: "AssignmentKind",
    roster: Roster | None,
    encoding: str | None,
    progress: Progress | None,
    **options: Any,
) -> "Issued":
    from statdrill.assignment.issuing import IssueRequest, issue
    from statdrill.authoring.bank import load_bank
    from statdrill.roster.enrolment import enrolled

    loaded, notices = load_bank(bank), list[str]()
    students = [] if roster is None else enrolled(roster, encoding, notices.append)
    issued = issue(IssueRequest(loaded, kind, students, **options), Path(out), progress)
    return issued._replace(notices=notices + issued.notices)


def _count(number: object, option: str) -> int:
    from statdrill.roster.enrolment import checked_count

    if isinstance(number, bool) or not isinstance(number, int):
        raise UserError(f"{option}: give a whole number. A list of students goes in `roster`.")
    return checked_count(number, option)


def _formats(formats: str | Sequence[str] | None) -> list[str]:
    """From a list, or from text such as "html,md"."""
    names = formats.split(",") if isinstance(formats, str) else map(str, formats or ())
    return [name.strip().lower() for name in names if name.strip()]
