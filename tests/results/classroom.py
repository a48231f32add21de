"""A small issued class, and simulated students, for the tests of results."""

import csv
import random
from datetime import UTC, datetime

from click.testing import CliRunner

from statdrill.algebra.numbers import Q, fixed
from statdrill.assignment.assignment import Assignment
from statdrill.cli.commands import statdrill
from statdrill.edits import Edit
from statdrill.problem import labelled
from statdrill.record.store import Store


def run(*arguments, code=0):
    result = CliRunner().invoke(
        statdrill, [str(each) for each in arguments], catch_exceptions=False
    )
    assert result.exit_code == code, result.output
    return result.output


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
    return path


def keys(folder):
    """By student and label, from key.csv."""
    found = {}
    for row in read(folder / "instructor/key.csv"):
        found.setdefault(row["student"], {})[row["part"]] = row["answer"]
    return found


def scores(folder):
    return {row["student"]: row for row in read(folder / "results/scores.csv")}


def parts(folder):
    return {(row["student"], row["part"]): row for row in read(folder / "results/parts.csv")}


def simulated(folder, seed=0):
    """Honest answers: right, a known mistake, a slip of arithmetic, a plausible guess or none."""
    rng = random.Random(seed)
    with Store(folder) as store:
        for student in store.students():
            skill, row = rng.betavariate(3, 1.5), {"student": student.id}
            for label, _, part in labelled(store.paper(student.id).problems):
                value, luck = part.key, rng.random()
                if rng.random() > skill:
                    if luck < 0.5 and part.mistakes:
                        value = rng.choice(part.mistakes).value
                    elif luck < 0.9 and part.kind != "choice":
                        steps = [Q(1, 100), Q(1, 10)] if part.places == 3 else [Q(1, 10), Q(1)]
                        step = Q(1) if part.kind == "count" else rng.choice(steps)
                        value = tuple(v + step * rng.choice([-3, -2, -1, 1, 2, 3]) for v in value)
                    else:
                        value = None
                if value and part.kind not in ("line", "choice"):
                    row[label] = fixed(value[0], part.places)
                else:
                    row[label] = part.typed(value) if value else ""
            yield row


def hand_in(folder, *rows, name="answers.csv"):
    return run("grade", folder, write(folder.parent / name, rows))


def type_in(folder, *rows):
    write(folder / "answer-sheet.csv", rows)
    return run("grade", folder)


def typed(folder, student):
    found = parts(folder).items()
    return {label: row["typed"] for (who, label), row in found if who == student and row["typed"]}


def enrol(folder, line):
    with (folder.parent / "roster.csv").open("a", encoding="utf-8") as roster:
        roster.write(line + "\n")
    run("homework", folder.parent / "bank.toml", "--roster", roster.name, "--out", folder)


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def serve(folder, student, answers):
    """Submit as the class server does."""
    with Assignment(folder) as assignment:
        now = datetime.now(UTC)
        edits = {label: Edit(text, now) for label, text in answers.items()}
        return assignment.served(student, now).save(edits, submit=True)
