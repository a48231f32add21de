"""Migrate a record from format 1 to format 2.

It works on plain JSON, so that it stays right however the records change later.
"""

import json
import sqlite3
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

_TABLES = """
CREATE TABLE papers (id TEXT PRIMARY KEY, stem TEXT NOT NULL, student BLOB);
ALTER TABLE problems RENAME student TO paper;
CREATE TABLE accounts (student TEXT PRIMARY KEY, secret TEXT UNIQUE, json BLOB NOT NULL);
CREATE TABLE files (path TEXT PRIMARY KEY, json BLOB NOT NULL);
DROP TABLE students;
DROP TABLE seats;
DROP TABLE imported;
DROP TABLE submissions;
CREATE TABLE submissions (number INTEGER PRIMARY KEY, student TEXT NOT NULL, json BLOB NOT NULL);
CREATE INDEX submissions_by_student ON submissions (student);
DELETE FROM facts WHERE name != 'recipes'
"""
_SERVED = ("class server", "saved draft")


def migrate(db: sqlite3.Connection) -> None:
    def table(name: str) -> list[Any]:
        rows = db.execute(f"SELECT * FROM {name} ORDER BY rowid").fetchall()
        return [(*row[:-1], json.loads(row[-1])) for row in rows]

    def insert(name: str, *row: Any) -> None:
        packed = None if row[-1] is None else json.dumps(row[-1]).encode()
        db.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", (*row[:-1], packed))

    facts, students, seats = dict(table("facts")), table("students"), table("seats")
    submissions = _submissions(table("submissions"), table("adjustments"))
    for statement in _TABLES.split(";"):
        db.execute(statement)
    if not (plan := facts.get("assignment")):
        return
    for id, stem, student in students:
        insert("papers", id, stem, None if plan.get("versions") else student)
    for student, secret, seat in seats:
        draft = seat.pop("draft", {})
        edits = {label: {"text": text, "at": seat["saved"]} for label, text in draft.items()}
        # When they were opened was not kept. Work dated after this upgrade is certainly later.
        seat["saw_solutions"] = datetime.now(UTC).isoformat() if seat.get("saw_solutions") else None
        insert("accounts", student, secret, seat | {"edits": edits, "unsubmitted": list(draft)})
    for row in submissions:
        insert("submissions", row["number"], row.get("student", ""), row)
    for path, rows in _files(submissions, facts).items():
        insert("files", path, {"rows": rows})
    insert("facts", "terms", _terms(plan.pop("settings"), facts, [id for id, _, _ in students]))
    insert("facts", "plan", {"problems": plan.pop("plan")} | plan)
    insert("facts", "instructor_secret", facts.get("secret", ""))
    last_run = {
        "rules": 1,
        "scores": facts.get("scores", {}),
        "submissions": facts.get("graded", 0),
    }
    insert("facts", "last_run", last_run | {"stale_keys": facts.get("stale keys", False)})


def _terms(settings: dict[str, Any], facts: dict[str, Any], ids: list[str]) -> dict[str, Any]:
    # An option was stored with the bank's value that it replaced.
    overridden = {name: bank for name, (_, bank) in facts.get("overrides", {}).items()}
    return {
        "settings": settings | facts.get("terms", {}),
        "bank": settings | overridden,
        "released": facts.get("released", "nothing"),
        "zeros": ids if facts.get("zeros") else [],
    }


def _submissions(rows: list[Any], adjustments: list[Any]) -> list[dict[str, Any]]:
    """A row that no adjustment discarded was retyped in the answer sheet, and stays discarded."""
    by_hand = {number for _, (each,) in adjustments for number in each.get("submissions", ())}
    return [
        work | {"number": number, "discarded": state == "discarded" and number not in by_hand}
        for number, _, _, state, work in rows
    ]


def _files(submissions: list[dict[str, Any]], facts: dict[str, Any]) -> dict[str, list[Any]]:
    """What each answer file held when it was last read, as nearly as format 1 tells."""
    paths = {PurePath(path).name: path for path in facts.get("files", ())}
    latest: dict[str, dict[str, Any]] = defaultdict(dict)
    from_sheet: dict[str, list[int]] = defaultdict(list)
    for row in submissions:
        source, read = row.get("source", ""), {"row": row, "numbers": [row["number"]]}
        if row.get("sheet") and not row.get("reason"):
            from_sheet[row["student"]].append(row["number"])
        elif not row.get("sheet") and source not in _SERVED:
            place = json.dumps([row.get(key) for key in ("student", "identity", "row", "at")])
            own = latest[paths.get(source, source)]
            if place in own:
                latest[f"{source}, before submission {row['number']}"][place] = own[place]
            own[place] = read
    files = {path: list(rows.values()) for path, rows in latest.items()}
    sheet, by_number = facts.get("sheet", {}), {row["number"]: row for row in submissions}
    files["answer-sheet.csv"] = [
        *({"row": row, "numbers": from_sheet[id]} for id, row in sheet.get("rows", {}).items()),
        *({"row": by_number[each], "numbers": [each]} for each in sheet.get("held", {}).values()),
    ]
    return files
