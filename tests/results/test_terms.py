"""Deadlines, extensions and zeros mean the same in `grade` as on the class server."""

import shutil
from pathlib import Path

import pytest

from results.classroom import enrol, hand_in, read, run, scores, snapshot, typed
from statdrill.errors import argument
from statdrill.web.link_files import write_links

ON_TIME = {"Timestamp": "2026-12-09 10:00", "student": "ann", "1a": "18", "1b": "2"}
LATE = (
    {"Timestamp": "2026-12-20 10:00", "student": "ann", "1a": "1.2", "1b": "2"},
    {"Timestamp": "2026-12-21 10:00", "student": "bob", "1a": "1.2", "1b": "2"},
)


def due(hw, deadline):
    bank = hw.parent / "bank.toml"
    rest = bank.read_text().partition("title")[2]
    bank.write_text(f"deadline = {deadline}\ntitle{rest}")
    return run("homework", bank, "--roster", hw.parent / "roster.csv", "--out", hw)


def standing(hw, *students):
    return [(scores(hw)[id]["score"], scores(hw)[id]["status"]) for id in students]


def has_solutions(hw, student):
    return 'class="worked"' in (hw / f"results/feedback/{student}.html").read_text("utf-8")


def in_gradebook(hw):
    path = hw / "results/gradebook-canvas.csv"
    return {row["SIS User ID"] for row in read(path)[1:]} if path.exists() else set()


@pytest.fixture
def late(hw):
    assert "has passed" in due(hw, "2026-12-10T23:59:00")
    hand_in(hw, ON_TIME, *LATE)
    return hw


def test_late_work_is_kept_and_waits(late):
    assert standing(late, "ann", "bob") == [("1", "pending"), ("0", "pending")]
    assert "10 December 2026" in read(late / "results/review.csv")[0]["reason"]
    run("adjust", late, "discard", 2)
    run("adjust", late, "accept", 3)
    hand_in(late, ON_TIME, *LATE)
    assert standing(late, "ann", "bob") == [("1", "graded"), ("2", "graded")]


def test_an_extension_or_a_later_deadline_counts_what_is_then_in_time(late):
    assert "ann: 1 -> 2" in run("adjust", late, "extend", "ann", "2026-12-20")
    run("adjust", late, "extend", "bob", "2026-12-21T09:59")
    assert standing(late, "ann", "bob") == [("2", "graded"), ("0", "pending")]
    due(late, "2026-12-22T00:00:00")
    run("grade", late)
    assert standing(late, "bob") == [("2", "graded")]


def test_scores_already_given_stay_when_a_deadline_is_set(hw):
    hand_in(hw, ON_TIME, *LATE)
    due(hw, "2026-12-10T23:59:00")
    hand_in(hw, ON_TIME, *LATE)
    assert standing(hw, "ann", "bob") == [("2", "graded")] * 2


def test_a_late_row_that_changes_nothing_and_a_row_with_no_time_do_not_wait(late):
    hand_in(late, {"student": "dee", "1a": "1.2"}, name="on paper.csv")
    hand_in(late, LATE[0] | {"student": "dee", "1b": ""}, name="form.csv")
    assert standing(late, "dee") == [("1", "graded")]


def test_a_late_student_s_late_row_waits_too(late):
    hand_in(late, LATE[0] | {"student": "eve"}, name="eve.csv")
    enrol(late, "eve,Eve,eve@example.edu")
    run("grade", late)
    assert (typed(late, "eve"), standing(late, "eve")) == ({}, [("0", "pending")])


def test_zeros_stay_until_taken_back_and_spare_a_late_student(hw):
    run("grade", hw, "--zeros")
    enrol(hw, "eve,Eve,eve@example.edu")
    run("grade", hw)
    assert in_gradebook(hw) == {"ann", "bob", "007", "dee"}
    assert has_solutions(hw, "ann") and not has_solutions(hw, "eve")
    run("grade", hw, "--no-zeros")
    assert in_gradebook(hw) == set()


def test_a_student_whose_extension_runs_gets_no_zero_and_no_solutions(hw):
    due(hw, "2026-12-10T23:59:00")
    hand_in(hw, ON_TIME)
    for student in ("ann", "bob"):
        run("adjust", hw, "extend", student, "2999-01-01")
    assert "still open: bob" in run("grade", hw, "--zeros")
    assert in_gradebook(hw) == {"ann", "007", "dee"}
    assert [has_solutions(hw, id) for id in ("ann", "bob", "dee")] == [False, False, True]
    run("adjust", hw, "extend", "bob", "none")
    assert "bob" in in_gradebook(hw) and has_solutions(hw, "bob")


@pytest.mark.parametrize("why", ["deadline", "served"])
def test_feedback_has_no_solutions_while_the_class_can_hand_in(hw, why):
    due(hw, "2999-01-01T00:00:00") if why == "deadline" else write_links(hw, "http://localhost")
    said = hand_in(hw, ON_TIME)
    assert "can still hand in" in said and "release solutions" in said
    assert not has_solutions(hw, "ann")
    run("adjust", hw, "release", "solutions")
    assert has_solutions(hw, "ann")


@pytest.mark.parametrize("how", ["moved", "emptied", "an old backup"])
def test_new_keys_are_never_drawn_under_old_handouts(hw, how):
    record = hw / "instructor/assignment.db"
    if how == "an old backup":
        backup = record.read_bytes()
        enrol(hw, "eve,Eve,eve@example.edu")
        record.write_bytes(backup)
    elif how == "moved":
        shutil.move(record.parent, hw.parent / "away")
    else:
        record.write_bytes(b"")
    before = snapshot(hw / "handouts")
    arguments = hw.parent / "bank.toml", "--roster", hw.parent / "roster.csv", "--out", hw
    assert "no record of" in run("homework", *arguments, code=2)
    assert snapshot(hw / "handouts") == before


def test_a_result_that_is_open_in_excel_holds_up_nothing_else(hw, monkeypatch):
    hand_in(hw, {"student": "ann", "1a": "1 or 2"})
    replace = Path.replace

    def locked(source, target):
        if target.name == "review.csv":
            raise PermissionError(13, "Access is denied", str(target))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        assert "has it open: results/review.csv" in run("adjust", hw, "rest", "right")
    assert standing(hw, "ann") == [("1", "graded")]
    run("adjust", hw)
    assert read(hw / "results/review.csv") == []
    assert not list(hw.rglob("*edited*"))


def test_printed_commands_can_be_pasted(hw, monkeypatch):
    folder = hw.rename(hw.with_name("Week 1"))
    assert f"adjust '{folder}'" in hand_in(folder, {"student": "ann", "1a": "1 or 2"})
    monkeypatch.setattr("sys.platform", "win32")
    assert [argument(text) for text in ("Week 1", r"C:\hw1")] == ['"Week 1"', r"C:\hw1"]


def test_a_late_row_whose_time_is_corrected_no_longer_waits(late):
    hand_in(late, ON_TIME, LATE[0], LATE[1] | {"Timestamp": "2026-12-01 10:00"})
    assert standing(late, "bob") == [("2", "graded")]


def test_a_row_whose_time_cannot_be_read_waits_until_it_can(late):
    row = {"student": "dee", "1a": "1.2"}
    hand_in(late, row | {"Timestamp": "last night"}, name="form.csv")
    assert standing(late, "dee") == [("0", "pending")]
    hand_in(late, row | {"Timestamp": "2026-12-09 22:00"}, name="form.csv")
    assert standing(late, "dee") == [("1", "graded")]
