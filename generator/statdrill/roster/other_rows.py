"""The rows of a roster that are not students: totals, headings, notes and an LMS's own."""

import re
from collections.abc import Callable, Iterable, Sequence

from statdrill.errors import UserError, abridged, quoted
from statdrill.roster.identity import identity_of, name_and_address
from statdrill.tables.headers import Roles, identity_columns, squashed
from statdrill.tables.sheet import Row

_SUMMARY = re.compile(
    r"((grand|sub|class|course|section|overall)[ -]?)?"
    r"(totals?|totale|totaal|sum|summe|gesamt|count|anzahl|average|avg|mean|median|moyenne|promedio"
    r"|durchschnitt|mittelwert|std\.? ?dev|maximum|minimum|(due )?date|(max )?points( possible)?)"
    r"( (of |number of )?(students|enrol+ed|enrol+ment|count|score))?(\W+[\d.,]*)?"
    r"|\d+ (students?|records?|rows?|participants?|enrol+ed|teilnehmer|studierende|étudiants?"
    r"|estudiantes|alumnos)\b.*|(number of students|students|n) ?[:=].*|page \d.*|end of .*"
    r"|(generated|exported|printed|downloaded|total) .*|(note|source|instructor|term|course)s?:.*"
    r"|# .*|```.*|[-=_*. ]{3,}",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"(section|sec\.?|group|lab|team|tutorial|class|cohort|gruppe|groupe|grupo|sección)"
    r"[ :#]+\w{1,4}(\W.*)?|(wait ?list(ed)?|dropped|withdrawn|auditors):?",
    re.IGNORECASE,
)
_TALLY = re.compile(r"\d{1,3}|\d+[.,]\d+%?")


def student_rows(rows: Sequence[Row], roles: Roles, notify: Callable[[str], None]) -> list[Row]:
    """Leave out, with a note, what is plainly no student. Refuse a row that may be either."""
    columns = identity_columns(roles)
    filled = {row: cells for row in rows if (cells := _identity_cells(row, columns))}
    if "canvas" in roles:
        filled = {row: filled[row] for row in filled if not _is_canvas_extra(row, roles)}
    ordinary = {row for row, cells in filled.items() if not _is_label(cells[0])}
    key_columns = [*roles.get("id", ()), *roles.get("login", ()), *roles.get("email", ())]
    key_of = {row: name_and_address(_first(map(row.cell, key_columns)))[1] for row in filled}
    keys = [key for row in ordinary if (key := key_of[row])]
    usual = [trait for trait in (_is_code, _is_one_word) if _most([trait(key) for key in keys])]
    several_cells = _most([len(filled[row]) > 1 for row in ordinary])
    students, left_out = [], []
    for row, (first, *rest) in filled.items():
        if rest and row in ordinary:
            students.append(row)
            continue
        oddities = sum(not trait(key_of[row]) for trait in usual if key_of[row])
        # With no other kind of row, "Team 1" and "Team 2" are who gets the papers.
        labelled = row not in ordinary and (ordinary or not _HEADING.fullmatch(first))
        in_place_of_id = oddities and key_of[row] == first and "@" not in "".join(rest)
        if labelled and (all(map(_is_tally, rest)) or in_place_of_id):
            left_out.append(f"{quoted(first)} (row {row.number})")
        elif oddities and not rest and (several_cells or oddities > 1):
            raise UserError(
                f"row {row.number}: is {quoted(first)} a student? Delete the row, or fill it in"
                " like the others."
            )
        else:
            students.append(row)
    if left_out:
        notify(f"left out, as not students: {abridged(left_out)}.")
    return students


def _identity_cells(row: Row, columns: Sequence[int]) -> list[str]:
    """A row's filled identity cells, after its "Total" or the like if they are only sums."""
    cells = list(filter(None, map(row.cell, columns)))
    first = _first(row.cells)
    is_sum = cells and all(map(_TALLY.fullmatch, cells)) and _SUMMARY.fullmatch(first[:200])
    return [first, *cells] if is_sum else cells


def _first(cells: Iterable[str]) -> str:
    return next(filter(None, cells), "")


def _most(truths: Sequence[bool]) -> bool:
    return 2 * sum(truths) > len(truths)


def _is_label(text: str) -> bool:
    return bool(_SUMMARY.fullmatch(text[:200]) or _HEADING.fullmatch(text[:200]))


def _is_tally(text: str) -> bool:
    return bool(_TALLY.fullmatch(text)) or _is_label(text)


def _is_code(key: str) -> bool:
    return _is_one_word(key) and ("@" in key or any(map(str.isdigit, key)))


def _is_one_word(key: str) -> bool:
    return " " not in key


def _is_canvas_extra(row: Row, roles: Roles) -> bool:
    """The posting and points rows, and the test student, whose login is a long hash."""
    who = identity_of(row, roles)
    if who.ids:
        return False
    if not who.canvas and not who.logins:
        return squashed(who.name) in ("", "pointspossible", "muted")
    return squashed(who.name) in ("studenttest", "teststudent") or any(
        re.fullmatch("[0-9a-f]{40}", login) for login in who.logins
    )
