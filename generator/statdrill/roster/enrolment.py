"""Who gets a paper: a roster's students, and which of them have one already."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from io import IOBase
from math import isnan
from numbers import Integral
from os import PathLike

from msgspec.structs import asdict, replace

from statdrill.errors import UserError, abridged, located
from statdrill.student import MAX_STUDENTS, Student


def checked_count(count: int, what: object) -> int:
    if not 0 < count <= MAX_STUDENTS:
        raise UserError(f"{what}: an assignment has 1 to {MAX_STUDENTS} papers, not {count}.")
    return count


def enrolled(
    roster: str | PathLike[str] | Iterable[Student | str | int],
    encoding: str | None,
    notify: Callable[[str], None] = lambda _: None,
) -> list[Student]:
    """The students in a roster file, or in a list of students or of ids."""
    if isinstance(roster, str | PathLike):
        from statdrill.roster.read import read_roster

        people = read_roster(roster, encoding, notify)
    else:
        with located("roster"):
            people, roster = _given(roster), "roster"
    checked_count(len(people), roster)
    return people


def _given(roster: object) -> list[Student]:
    from statdrill.roster.identity import comparable_id

    # Going through a dict or a data frame would give its keys or its headers.
    is_table = isinstance(roster, Mapping) or hasattr(roster, "columns")
    if is_table or isinstance(roster, bytes | IOBase) or not isinstance(roster, Iterable):
        raise UserError(
            f"give a file's name, or a list of ids or of Student, not {type(roster).__name__}."
        )
    people: dict[str, Student] = {}
    for number, each in enumerate(roster, 1):
        with located(f"item {number}"):
            student = _student(each)
            if people.setdefault(comparable_id(student.id), student) is not student:
                raise UserError(f"the id '{student.id}' is repeated. Give each student their own.")
    return list(people.values())


def _student(given: object) -> Student:
    from statdrill.roster.identity import name_and_address

    if not isinstance(given, Student):
        name, id = name_and_address(_text(given, "id"))
        given = Student(id, name, email=id if "@" in id else "")
    fields = ("id", "name", "email", "login")
    student = replace(given, **{field: _text(getattr(given, field), field) for field in fields})
    if not student.id:
        raise UserError("the id is empty. Give each student their own.")
    return student


def _text(value: object, field: str) -> str:
    if value is None or (isinstance(value, float) and isnan(value)):  # a gap in a data frame
        return ""
    if isinstance(value, str | Integral) and not isinstance(value, bool):
        return str(value).strip()
    raise UserError(
        f"the {field} must be text or a whole number, not {value!r}. Write a student as 'u1' or"
        " Student('u1', 'Ada')."
    )


def with_issued_ids(
    roster: Sequence[Student], issued: Sequence[Student]
) -> tuple[list[Student], list[str]]:
    """The roster with each student under the id that they were issued, and notices.

    A spreadsheet saves 00123 as 123, and another export may go by e-mail. Taking those rows for
    late students would give everyone a second paper.
    """
    known, present = {each.id for each in issued}, {each.id for each in roster}
    gone = {each.id: each for each in issued if each.id not in present}
    if not gone:
        return list(roster), []
    from statdrill.roster.identity import Identity
    from statdrill.roster.matching import Directory, FileClues, same_name

    directory, students, renamed = Directory(list(gone.values())), [], []
    for student in roster:
        if student.id not in known:
            keys = tuple(filter(None, (student.id, student.login, student.email)))
            match = directory.match(Identity(keys), FileClues())
            old = None if match.doubt else gone.get(match.students[0])
            if old and (_same_address(old, student) or same_name(old.name, student.name)):
                renamed.append(f"{student.id} as {old.id}")
                filled = {field: value for field, value in asdict(student).items() if value}
                student = replace(gone.pop(old.id), **filled | {"id": old.id})
        students.append(student)
    notices = [f"Recognised under the id issued: {abridged(renamed, 5)}"] if renamed else []
    if gone:
        some = abridged(sorted(gone), 5)
        notices.append(f"{len(gone)} issued earlier and not listed now keep their papers: {some}")
    return students, notices


def _same_address(first: Student, second: Student) -> bool:
    return bool(first.email) and first.email.casefold() == second.email.casefold()
