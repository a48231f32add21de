"""An assignment stored by the first release opens, whole, in this one. Never remake the fixture."""

import shutil
from pathlib import Path

import pytest

from helpers import ok, refusal, rows, write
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


@pytest.fixture
def served(tmp_path):
    """Graded from a sheet, a table and a form, with a discarded row, a draft and an extension."""
    return shutil.copytree(STORED / "served", tmp_path / "served")


def test_old_files_add_nothing_and_the_run_says_whose_marks_the_new_rules_change(served):
    said = ok("grade", served, served / "table.csv", served / "form.csv").output
    assert "0 new submissions, and 4 read before" in said
    # Ann's row came after the deadline, and was counted then. Dee's was discarded.
    assert scores(served) == [
        ("ann", "2", "0"),
        ("bob", "2", "1"),
        ("cy", "1", "0"),
        ("dee", "0", "0"),
    ]
    assert "marks bob differently: 1b, 'intercept = 2', was correct" in said
    assert "'11.6-14', was unreadable (0) and is now correct (1)" in said
    assert "differently" not in ok("grade", served).output


def test_a_sheet_and_a_table_from_format_1_are_still_compared_cell_by_cell(served):
    write(served / "answer-sheet.csv", "student,1a,1b,1c\nann,0.5,2,14+2x\ndee,7,,\n")
    write(served / "table.csv", "student,1a,1d,1c\nbob,5,11.6-14,14+2x\n")
    ok("grade", served, served / "table.csv")
    typed = {(r["student"], r["part"]): r["typed"] for r in rows(served / "results/parts.csv")}
    assert [typed[id, "1a"] for id in ("ann", "bob", "dee")] == ["1.2", "1.2", "7"]
    assert typed["ann", "1c"] == typed["bob", "1c"] == "14+2x"


def test_terms_drafts_and_zeros_are_kept(served):
    ok("homework", served / "bank.toml", "--students", 1, "--out", served)
    with Store(served) as store:
        terms, cy = store.terms, store.account("cy")
    assert (terms.settings.tries, terms.settings.paper, "dee" in terms.zeros) == (3, "a4", True)
    assert (cy.draft, cy.tries, cy.extension.year) == ({"1b": "2"}, 1, 2999)


def test_an_exam_from_a_shipped_bank_that_has_since_changed_takes_another_version(tmp_path):
    exam = shutil.copytree(STORED / "exam", tmp_path / "exam")
    assert "1 of them new" in ok("exam", "midterm", "--versions", 3, "--out", exam).output
    parts = {}
    for row in rows(exam / "instructor/key.csv"):
        parts.setdefault(row["student"], []).append((row["part"], row["template"], row["points"]))
    assert parts["C"] == parts["A"]
    assert "50 minutes" in (exam / "handouts/C.md").read_text("utf-8")
    ok("grade", exam)
    assert scores(exam) == [("007", "5", "0")]
    assert "other problems" in refusal("exam", "core", "--versions", 3, "--out", exam)
