"""However files are edited, sorted and graded again, the answer typed last counts."""

import random

import pytest

from results.classroom import write
from statdrill.assignment.assignment import Assignment
from statdrill.record.submissions import counted_answers

STUDENTS, LABELS = ("ann", "bob", "007", "dee"), ("1a", "1b", "1d")


@pytest.mark.parametrize("seed", range(12))
def test_the_last_edit_counts(hw, seed):
    rng = random.Random(seed)
    paths = [hw / "answer-sheet.csv", hw.parent / "a.csv", hw.parent / "b.csv"]
    tables = {path: {id: {} for id in STUDENTS} for path in paths}
    last, copies = {id: {} for id in STUDENTS}, []

    def saved(path, table):
        """In any order, and as typed or as a spreadsheet respells it."""
        zero = rng.choice(["", "0"])
        rows = [
            {"student": id} | dict.fromkeys(LABELS, "") | {k: zero + v for k, v in cells.items()}
            for id, cells in table.items()
        ]
        return write(path, rng.sample(rows, len(rows)))

    with Assignment(hw) as assignment:
        for step in range(30):
            path = rng.choice(paths)
            for id in rng.sample(STUDENTS, rng.randrange(3)):
                label = rng.choice(LABELS)
                tables[path][id][label] = last[id][label] = f".{step}{STUDENTS.index(id) + 1}"
            assignment.take([saved(path, tables[path])])
            copies.append(saved(hw.parent / f"copy {step}.csv", tables[path]))
            assignment.take([rng.choice(copies)])
            for id in STUDENTS:
                rows = assignment.store.submissions(id)
                assert {k: v.lstrip("0") for k, v in counted_answers(rows).items()} == last[id]
                assert not any(row.held for row in rows)
