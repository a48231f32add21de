"""Who gets a paper: a roster's students, and which of them have one already."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from statdrill.errors import UserError, abridged
from statdrill.student import MAX_STUDENTS, Student


def counted(count: int, what: object) -> int:
    if not 0 < count <= MAX_STUDENTS:
        raise UserError(f"{what}: an assignment has 1 to {MAX_STUDENTS} papers, not {count}.")
    return count


def enrolled(
    roster: str | Path | Sequence[Student],
    encoding: str | None,
    notify: Callable[[str], None] = lambda _: None,
) -> list[Student]:
    if isinstance(roster, str | Path):
        from statdrill.roster.read import read_roster

        people = read_roster(Path(roster), encoding)
    else:
        people, roster = list(roster), "roster"
        if len({student.id for student in people if student.id.strip()}) != len(people):
            raise UserError("roster: an id is empty or repeated. Give each student their own.")
    counted(len(people), roster)
    return people


def recognised(
    listed: Sequence[Student], issued: Sequence[Student]
) -> tuple[list[Student], list[str]]:
    """The roster under the ids that were issued, and notices.

    A spreadsheet saves 00123 as 123, and another export may go by e-mail. Taking those rows for
    late students would give everyone a second paper.
    """
    known, present = {each.id for each in issued}, {each.id for each in listed}
    gone = {each.id: each for each in issued if each.id not in present}
    if not gone:
        return list(listed), []
    from statdrill.roster.identity import Identity
    from statdrill.roster.matching import Directory, Habits, same_name

    directory, students, renamed = Directory(list(gone.values())), [], []
    for student in listed:
        if student.id not in known:
            keys = tuple(filter(None, (student.id, student.login, student.email)))
            match = directory.match(Identity(keys), Habits())
            old = None if match.doubt else gone.get(match.students[0])
            if old and (_same_address(old, student) or same_name(old.name, student.name)):
                renamed.append(f"{student.id} as {old.id}")
                news = {field: value for field, value in asdict(student).items() if value}
                student = replace(gone.pop(old.id), **news | {"id": old.id})
        students.append(student)
    notices = [f"Recognised under the id issued: {abridged(renamed, 5)}"] if renamed else []
    if gone:
        some = abridged(sorted(gone), 5)
        notices.append(f"{len(gone)} issued earlier and not listed now keep their papers: {some}")
    return students, notices


def _same_address(first: Student, second: Student) -> bool:
    return bool(first.email) and first.email.casefold() == second.email.casefold()
