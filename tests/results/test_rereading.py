"""A file that is graded again brings no replaced answer back, and its corrections take effect."""

import json
import os
from datetime import datetime

import pytest
import xlsxwriter

from helpers import spawn
from results.classroom import hand_in, keys, read, run, scores, type_in, typed, write
from statdrill.intake.submission import Submission
from statdrill.record.store import Store
from statdrill.record.submissions import ReadFile, ReadRow

FORM = {"Timestamp": "2026-03-20 10:00:07", "student": "ann"}


def review(folder):
    return read(folder / "results/review.csv")


def status(folder, student):
    return scores(folder)[student]["status"]


def saved_file(folder, name, saved, **answers):
    with Store(folder) as store:
        file = {"statdrill": 1, "assignment": store.plan.id, "student": "ann", "saved": saved}
    file["answers"] = {label[1:]: text for label, text in answers.items()}
    (path := folder.parent / name).write_text(json.dumps(file))
    return path


@pytest.mark.parametrize("time", [{}, {"Timestamp": "2026-03-19 09:00"}], ids=["untimed", "timed"])
def test_only_a_changed_cell_of_a_file_is_new(hw, time):
    row = time | {"student": "ann", "1a": "5"}
    hand_in(hw, row | {"1c": ""})
    hand_in(hw, FORM | {"1a": "1.2"}, name="form.csv")
    hand_in(hw, row | {"1c": "14+2x"})
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2", "1c": "14+2x"}, "graded")


def test_a_renamed_copy_is_known_by_its_other_rows(hw):
    bob = {"student": "bob", "1a": "7"}
    hand_in(hw, {"student": "ann", "1a": "5"}, bob)
    hand_in(hw, FORM | {"1a": "1.2"}, name="form.csv")
    hand_in(hw, {"student": "ann", "1a": "5", "1b": "2"}, bob, name="answers (1).csv")
    assert (typed(hw, "ann"), review(hw)) == ({"1a": "1.2", "1b": "2"}, [])


@pytest.mark.parametrize(("action", "counts"), [("accept", "5"), ("discard", "1.2")])
def test_a_replaced_answer_in_an_unknown_file_waits(hw, action, counts):
    hand_in(hw, {"student": "ann", "1a": "5"})
    hand_in(hw, FORM | {"1a": "1.2"}, name="form.csv")
    hand_in(hw, {"student": "ann", "1a": "5", "1b": "2"}, name="other.csv")
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2", "1b": "2"}, "pending")
    assert review(hw)[0]["adjust"] == "accept 4, or discard 4"
    run("adjust", hw, action, 4)
    assert (typed(hw, "ann")["1a"], status(hw, "ann")) == (counts, "graded")


def test_a_corrected_id_takes_the_answer_back(hw):
    hand_in(hw, {"student": "bob", "1a": "1.2"}, name="own.csv")
    dee = {"student": "dee", "1a": "9"}
    hand_in(hw, {"student": "bob", "1a": "-3"}, dee)
    assert "bob to ann" in hand_in(hw, {"student": "ann", "1a": "-3"}, dee)
    assert (typed(hw, "ann"), typed(hw, "bob"), review(hw)) == ({"1a": "-3"}, {"1a": "1.2"}, [])


def test_a_file_s_only_row_may_be_another_student_s_so_the_first_is_held(hw):
    hand_in(hw, {"student": "bob", "1a": "1.2"}, name="own.csv")
    hand_in(hw, {"student": "bob", "1a": "-3"})
    hand_in(hw, {"student": "ann", "1a": "-3"})
    assert (typed(hw, "ann"), typed(hw, "bob")) == ({"1a": "-3"}, {"1a": "1.2"})
    assert (status(hw, "ann"), status(hw, "bob")) == ("graded", "pending")


def test_a_corrected_row_keeps_its_age(hw):
    dee = {"student": "dee", "1a": "9"}
    hand_in(hw, {"student": "anne", "1a": "5", "1b": "2"}, dee)
    hand_in(hw, FORM | {"1a": "1.2"}, name="form.csv")
    hand_in(hw, {"student": "ann", "1a": "5", "1b": "2"}, dee)
    assert (typed(hw, "ann"), review(hw)) == ({"1a": "1.2", "1b": "2"}, [])


def test_swapped_ids_are_swapped_back(hw):
    first, second = {"1a": "1", "1b": "2"}, {"1a": "3", "1d": "4"}
    dee = {"student": "dee", "1a": "9"}
    hand_in(hw, {"student": "ann"} | first, {"student": "bob"} | second, dee)
    hand_in(hw, {"student": "bob"} | first, {"student": "ann"} | second, dee)
    assert (typed(hw, "ann"), typed(hw, "bob")) == (second, first)


def test_an_id_and_a_cell_corrected_at_once(hw):
    row, dee = {"1a": "1", "1b": "2", "1d": "3"}, {"student": "dee", "1a": "9"}
    hand_in(hw, {"student": "bob"} | row, dee)
    hand_in(hw, {"student": "ann"} | row | {"1d": "-3"}, dee)
    assert (typed(hw, "bob"), status(hw, "bob"), len(typed(hw, "ann"))) == ({}, "pending", 3)


def test_an_edit_follows_its_row_to_the_student_it_was_assigned(hw):
    hand_in(hw, {"student": "bobb", "1a": "1.2"})
    run("adjust", hw, "assign", 1, "bob")
    hand_in(hw, {"student": "bobb", "1a": "1.2", "1b": "2"})
    hand_in(hw, {"student": "bob", "1a": "1.2", "1b": "2"})
    assert (typed(hw, "bob"), review(hw)) == ({"1a": "1.2", "1b": "2"}, [])


@pytest.mark.parametrize("bring", [type_in, hand_in])
@pytest.mark.parametrize(
    ("before", "after"),
    [(".12", "0.12"), ("+3", "3"), ("3e-2", "3.00E-02"), ("3/4", "4-Mar"), ("(3)", "-3")],
)
def test_resaving_changes_nothing(hw, bring, before, after):
    bring(hw, {"student": "ann", "1a": before})
    hand_in(hw, FORM | {"1a": "1.2"}, name="form.csv")
    assert "0 new submissions" in bring(hw, {"student": "ann", "1a": after})
    assert typed(hw, "ann") == {"1a": "1.2"}


@pytest.mark.parametrize(("before", "after"), [("1,200", "1200"), ("#NAME?", "2+0.8")])
def test_retyping_a_pending_cell_is_no_resaving(hw, before, after):
    type_in(hw, {"student": "ann", "1a": before})
    type_in(hw, {"student": "ann", "1a": after})
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": after}, "graded")


@pytest.mark.parametrize("again", ["zone", "xlsx", "no seconds", "with a zone"])
def test_a_discarded_row_stays_discarded(hw, again):
    hand_in(hw, FORM | {"1a": ".5"}, name="form.csv")
    run("adjust", hw, "discard", 1)
    path = hw.parent / "form.csv"
    if again == "xlsx":
        with xlsxwriter.Workbook(path := path.with_suffix(".xlsx")) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["Timestamp", "student", "1a"])
            dated = book.add_format({"num_format": "m/d/yyyy h:mm:ss"})
            sheet.write(1, 0, datetime(2026, 3, 20, 10, 0, 7, 600_000), dated)
            sheet.write_row(1, 1, ["ann", 0.5])
    elif again != "zone":
        stamp = "3/20/2026 10:00" if again == "no seconds" else "2026/03/20 10:00:07 AM EDT"
        write(path, [FORM | {"Timestamp": stamp, "1a": "0.5"}])
    assert spawn("grade", hw, path, env=os.environ | {"TZ": "JST-9"}).returncode == 0
    assert status(hw, "ann") == "nothing handed in"


def test_a_saved_file_that_would_count_for_nothing_is_held(hw):
    run("grade", hw, saved_file(hw, "first.json", "2026-03-20T10:00:00Z", _1a="5"))
    slow = saved_file(hw, "second.json", "2026-03-19T10:00:00Z", _1a="1.2")
    run("grade", hw, slow)
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "5"}, "pending")
    run("adjust", hw, "accept", 2)
    run("grade", hw, slow, hw.parent / "first.json")
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2"}, "graded")


def test_a_file_from_a_fast_clock_is_not_new_each_time_it_is_downloaded(hw):
    fast = saved_file(hw, "fast.json", "2999-01-01T00:00:00Z", _1a="5")
    assert "runs ahead" in run("grade", hw, fast)
    hand_in(hw, {"student": "ann", "1a": "1.2"})
    run("grade", hw, saved_file(hw, "fast (1).json", "2999-01-01T00:00:00Z", _1a="5"))
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2"}, "graded")


@pytest.mark.parametrize("bring", [type_in, hand_in])
def test_two_exam_rows_with_one_id_and_no_names_wait(exam, bring):
    first = {"student": "s7", "version": "A"} | keys(exam)["A"]
    second = {"student": "s7", "version": "A", "1a": "12345"}
    bring(exam, first, second)
    found = scores(exam)["s7"]
    assert (found["status"], found["score"]) == ("pending", found["out_of"])
    bring(exam, first | {"student": "s8"}, second)
    assert {id: row["score"] for id, row in scores(exam).items()} == {"s7": "0", "s8": "19"}
    assert review(exam) == []


@pytest.mark.parametrize("bring", [type_in, hand_in])
@pytest.mark.parametrize(("id", "known_as"), [("7", "007"), ("070", "070")])
def test_a_hand_mark_survives_an_id_that_is_resaved_or_corrected(exam, bring, id, known_as):
    other = {"student": "9", "version": "B", "1a": "1"}
    bring(exam, {"student": "007", "version": "A", "1a": "12345"}, other)
    run("adjust", exam, "mark", "007", "1a", "0.5")
    bring(exam, {"student": id, "version": "A", "1a": "12345"}, other)
    assert {id: row["score"] for id, row in scores(exam).items()} == {known_as: "0.5", "9": "0"}


@pytest.mark.parametrize(
    "name",
    [
        "answer-sheet (1).csv",
        "answer-sheet (Jo's conflicted copy).csv",
        "Copy of answer-sheet.xlsx",
    ],
)
def test_a_copy_beside_the_answer_sheet_is_named(hw, name):
    write(hw / name, [{"student": "ann", "1a": "1.2"}])
    assert name in run("grade", hw)
    assert "looks like a copy" not in run("grade", hw, hw / name)
    assert scores(hw)["ann"]["score"] == "1"


def test_overlapping_files_erase_nobody(hw, exam):
    perfect, bob = {"1a": "1.2", "1b": "2"}, {"student": "bob", "1a": "5"}
    hand_in(hw, {"student": "ann"} | perfect, bob, name="mon.csv")
    hand_in(hw, bob, {"student": "dee"} | perfect, name="tue.csv")
    assert (status(hw, "ann"), status(hw, "dee")) == ("pending", "graded")
    people = [{"student": n, "name": n * 3, "version": "A"} | keys(exam)["A"] for n in "xyz"]
    hand_in(exam, *people[:2], name="mon.csv")
    hand_in(exam, *people[1:], name="tue.csv")
    assert [row["status"] for row in scores(exam).values()] == ["graded"] * 3


@pytest.mark.parametrize("how", ["some rows of a long table", "a renamed copy", "with a cell"])
def test_other_ways_to_correct_an_id_leave_nobody_with_another_s_answers(hw, how):
    hand_in(hw, {"student": "bob", "1a": "1.2", "1b": "2"}, name="own.csv")
    cells = {"1a": "-3", "1b": "7", "1d": "-2.4"}
    if "long" in how:
        rows = [{"student": "bob", "part": at, "answer": text} for at, text in cells.items()]
        hand_in(hw, *rows)
        hand_in(hw, *(row | {"student": "ann"} for row in rows[:2]), rows[2])
    else:
        hand_in(hw, {"student": "bob"} | cells)
        edits, name = ({"1b": "8", "1d": "4"}, "") if "cell" in how else ({}, " (1)")
        hand_in(hw, {"student": "ann"} | cells | edits, name=f"answers{name}.csv")
    own = {"1a": "1.2", "1b": "2"} | ({"1d": "-2.4"} if "long" in how else {})
    assert (typed(hw, "bob"), status(hw, "bob"), typed(hw, "ann")["1a"]) == (own, "pending", "-3")


def test_a_date_is_read_again_once_its_column_settles_day_and_month(hw):
    first = FORM | {"Timestamp": "11/12/2026 10:00", "1a": "5"}
    hand_in(hw, first)
    hand_in(hw, first, FORM | {"Timestamp": "11/20/2026 10:00", "1a": "1.2"})
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2"}, "graded")


def test_a_date_whose_reading_decides_between_two_files_waits(hw):
    hand_in(hw, FORM | {"Timestamp": "2026-11-20 10:00", "1a": "1.2"}, name="first.csv")
    hand_in(hw, FORM | {"Timestamp": "11/12/2026 10:00", "1a": "5"})
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2"}, "pending")


def test_names_in_a_folder_do_not_decide_which_table_is_newer(hw):
    (folder := hw.parent / "downloads").mkdir()
    write(folder / "monday.csv", [{"student": "ann", "1a": "5"}])
    write(folder / "friday.csv", [{"student": "ann", "1a": "1.2"}])
    run("grade", hw, folder)
    assert status(hw, "ann") == "pending"


@pytest.mark.parametrize(
    ("second", "expected"),
    [("2026-03-21", "graded"), ("2026-03-19", "pending"), ("2999-01-01", "pending")],
)
def test_two_saved_files_in_one_run_are_checked_against_when_they_came(hw, second, expected):
    first = saved_file(hw, "z.json", "2026-03-20T10:00:00Z", _1a="5")
    os.utime(first, (1e9, 1e9))
    run("grade", hw, saved_file(hw, "a.json", f"{second}T10:00:00Z", _1a="1.2"), first)
    assert status(hw, "ann") == expected


def test_a_handout_saved_again_does_not_undo_a_correction_made_elsewhere(hw):
    run("grade", hw, saved_file(hw, "first.json", "2026-03-19T10:00:00Z", _1a="5"))
    hand_in(hw, FORM | {"1a": "1.2"})
    run("grade", hw, saved_file(hw, "second.json", "2026-03-21T10:00:00Z", _1a="5", _1b="2"))
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2", "1b": "2"}, "pending")


def test_a_student_may_change_back_from_one_saved_file_to_the_next(hw):
    for day, text in enumerate(["5", "1.2", "5"], 11):
        run("grade", hw, saved_file(hw, f"{day}.json", f"2026-03-{day}T10:00:00Z", _1a=text))
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "5"}, "graded")


def test_losing_the_seconds_puts_no_counted_row_in_doubt(hw):
    rows = [FORM | {"1a": "5"}, FORM | {"Timestamp": "2026-03-20 10:00:40", "1a": "1.2"}]
    hand_in(hw, *rows)
    hand_in(hw, *(row | {"Timestamp": "3/20/2026 10:00"} for row in rows))
    assert (typed(hw, "ann"), status(hw, "ann")) == ({"1a": "1.2"}, "graded")


@pytest.mark.parametrize("replaced", [False, True])
def test_a_currency_sign_that_format_1_lost_mends_an_answer_but_brings_none_back(hw, replaced):
    with Store(hw) as store, store.transaction():
        old = Submission(student="ann", answers={"1a": "5"}, source="answers.xlsx", row=2)
        old = store.put_submission(old)
        store.put_file(str(path := hw.parent / old.source), ReadFile([ReadRow(old, (1,))]))
    if replaced:
        hand_in(hw, {"student": "ann", "1a": "1.2"})
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["student", "ann"])
        sheet.write(0, 1, "1a")
        sheet.write(1, 1, 5, book.add_format({"num_format": "$#,##0"}))
    run("grade", hw, path)
    assert typed(hw, "ann") == {"1a": "1.2" if replaced else "$5"}
