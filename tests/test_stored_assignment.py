"""An assignment stored by the first release opens, whole, in this one. Never remake the fixture."""

import shutil
from pathlib import Path

import pytest

from helpers import ok, rows, write
from statdrill.assignment import links
from statdrill.record.store import Store

STORED = Path(__file__).parent / "fixtures/format-1"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "hw/instructor").mkdir(parents=True)
    shutil.copy(STORED / "assignment.db", tmp_path / "hw/instructor")
    return tmp_path / "hw"


def scores(folder):
    return [(r["student"], r["score"], r["pending"]) for r in rows(folder / "results/scores.csv")]


def test_answers_adjustments_and_links_are_all_there(folder):
    ok("grade", folder)
    assert scores(folder) == [("007", "3.5", "1"), ("bob", "3", "0")]
    marks = [(row["verdict"], row["mistake"]) for row in rows(folder / "results/parts.csv")]
    assert marks[1:4] == [
        ("incorrect", "contrast-as-slope"),
        ("follow-through", ""),
        ("correct", ""),
    ]
    with Store(folder) as store:
        assert links.student_with(store, "9c03cac81d628d2ecb0939edf1f2cccb2d5b5159") == "bob"


def test_a_late_student_is_dealt_from_the_stored_templates(folder, tmp_path):
    roster = write(tmp_path / "r.csv", "id,name\n007,Ann Lée\nbob,Bob Roy\ncy,Cy\n")
    ok("homework", STORED / "bank.toml", "--roster", roster, "--out", folder, "--format", "pdf")
    key = {(row["student"], row["part"]): row for row in rows(folder / "instructor/key.csv")}
    assert (key["cy", "1d"]["answer"], key["cy", "1a"]["tolerance"]) == ("2.4", "0.1")
    # Cy's answers came in before Cy was on the roster.
    ok("grade", folder)
    assert scores(folder)[2] == ("cy", "2", "0")
