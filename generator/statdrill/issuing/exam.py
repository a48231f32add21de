"""Issue an exam, in lettered versions or by name, or drill booklets for self-study."""

from collections.abc import Sequence
from pathlib import Path

from statdrill.assignment.publish import Progress
from statdrill.authoring.bank import load_bank
from statdrill.errors import UserError
from statdrill.issuing.issue import Issued, issue
from statdrill.roster.enrolment import counted, enrolled
from statdrill.student import Student
from statdrill.tables.sheet import column_name


def exam(
    bank: str | Path,
    out: str | Path,
    *,
    roster: str | Path | Sequence[Student] | None = None,
    versions: int | None = None,
    seed: str | int | None = None,
    multiple_choice: bool = False,
    formats: Sequence[str] = (),
    drill: bool = False,
    paper: str | None = None,
    minutes: int | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Issued:
    """Make a paper for each student on the roster, or a number of lettered versions.

    `paper` and `minutes` override the bank's. With `drill`, papers are booklets that hold their
    answers, and never an exam's numbers.
    """
    if (roster is None) == (versions is None):
        raise UserError("give either --roster FILE or --versions N.")
    if drill and set(formats) - {"pdf"}:
        raise UserError("a drill booklet is a PDF. Leave out --format.")
    loaded = load_bank(bank)
    if roster is None:
        people = [Student(column_name(n)) for n in range(counted(versions or 0, "--versions"))]
    else:
        people = enrolled(roster, encoding)
    return issue(
        loaded,
        Path(out),
        people,
        "drill" if drill else "exam",
        seed,
        formats,
        progress,
        versions=roster is None,
        multiple_choice=multiple_choice,
        given={"paper": paper, "minutes": minutes},
    )
