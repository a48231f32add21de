"""Which answer counts, however and however often it comes in."""

from results.classroom import (
    enrol,
    hand_in,
    keys,
    parts,
    read,
    run,
    scores,
    serve,
    snapshot,
    type_in,
    typed,
    write,
)
from statdrill.record.store import Store


def ann(at=None, **answers):
    row = {"student": "ann"} | {label[1:]: text for label, text in answers.items()}
    return row | ({"Timestamp": f"2026-03-{at} 10:00"} if at else {})


def stored(folder):
    with Store(folder) as store:
        return len(store.submissions())


def test_the_latest_answer_that_is_not_blank_counts_and_all_are_kept(hw):
    hand_in(hw, ann(22, _1a="3"), ann(20, _1a="1", _1b="1"), ann(21, _1a="2", _1b=""))
    assert typed(hw, "ann") == {"1a": "3", "1b": "1"}
    assert stored(hw) == 3


def test_without_a_time_the_order_of_import_decides(hw):
    hand_in(hw, ann(22, _1a="1"), name="form.csv")
    hand_in(hw, ann(_1a="2"), name="email.csv")
    hand_in(hw, ann(20, _1a="3"), name="older-form.csv")
    assert typed(hw, "ann") == {"1a": "2"}
    hand_in(hw, ann(23, _1a="4"), name="newer-form.csv")
    assert typed(hw, "ann") == {"1a": "4"}


def test_an_old_file_graded_again_changes_nothing(hw):
    hand_in(hw, ann(_1a="1"), {"student": "nobody", "1a": "1"}, name="old.csv")
    hand_in(hw, ann(_1a="2"), name="new.csv")
    before = snapshot(hw / "results")
    assert "0 new submissions, and 2 read before" in run("grade", hw, hw.parent / "old.csv")
    assert snapshot(hw / "results") == before
    assert stored(hw) == 3


def test_an_export_downloaded_again_adds_only_its_new_rows(hw):
    hand_in(hw, ann(_1a="1"), ann(_1a="2"), name="form.csv")
    hand_in(hw, ann(_1a="1"), ann(_1a="2"), ann(_1a="1"), name="form (1).csv")
    assert (typed(hw, "ann"), stored(hw)) == ({"1a": "1"}, 3)


def test_a_file_or_the_sheet_can_be_edited_back(hw):
    for text in "1", "2", "1":
        hand_in(hw, ann(_1a=text))
        type_in(hw, ann(_1b=text))
        assert typed(hw, "ann") == {"1a": text, "1b": text}


def test_an_untouched_cell_does_not_override_a_later_response(hw):
    type_in(hw, ann(_1a="1.00", _1b="1"))
    hand_in(hw, ann(20, _1a="2"))
    type_in(hw, ann(_1a="1", _1b="3"))
    run("grade", hw, hw / "answer-sheet.csv")
    assert typed(hw, "ann") == {"1a": "2", "1b": "3"}


def test_a_cleared_cell_takes_back_only_what_the_sheet_said(hw):
    hand_in(hw, ann(20, _1a="1"))
    type_in(hw, ann(_1a="2", _1b="2", _1d="2"))
    assert "cleared" in type_in(hw, ann(_1a="", _1b="", _1d="2"))
    assert typed(hw, "ann") == {"1a": "1", "1d": "2"}


def test_a_row_moved_to_the_right_student_leaves_the_wrong_one(hw):
    type_in(hw, ann(_1a="1.2"))
    type_in(hw, ann(_1a=""), {"student": "bob", "1a": "1.2"})
    assert (typed(hw, "ann"), typed(hw, "bob")) == ({}, {"1a": "1.2"})
    assert scores(hw)["ann"]["status"] == "nothing handed in"


def test_a_fresh_sheet_loses_nothing(hw):
    type_in(hw, ann(_1a="1", _1b="2"))
    (hw / "answer-sheet.csv").unlink()
    enrol(hw, "eve,Eve,eve@example.edu")
    assert "still counts" in run("grade", hw)
    type_in(hw, ann(_1a="3"))
    assert typed(hw, "ann") == {"1a": "3", "1b": "2"}


def test_a_mistyped_id_in_the_sheet_is_held_until_it_is_retyped(hw):
    for student, text, held in ("anne", "1", 1), ("anne", "2", 1), ("ann", "2", 0):
        type_in(hw, {"student": student, "1a": text})
        assert len(read(hw / "results/review.csv")) == held
    assert typed(hw, "ann") == {"1a": "2"}


def test_a_bad_file_among_several_imports_nothing(hw):
    write(hw / "answer-sheet.csv", [ann(_1b="2")])
    good = write(hw.parent / "good.csv", [ann(_1a="1.2")])
    bad = write(hw.parent / "bad.csv", [{"colour": "red"}])
    assert "bad.csv" in run("grade", hw, good, bad, code=2)
    assert stored(hw) == 0
    assert not (hw / "results").exists()


def test_a_held_row_counts_once_its_student_is_on_the_roster(hw):
    hand_in(hw, {"email": "eve@example.edu", "1a": "1.2"}, name="old.csv")
    assert "not on the roster" in read(hw / "results/review.csv")[0]["reason"]
    enrol(hw, "eve,Eve,eve@example.edu")
    run("grade", hw)
    assert (scores(hw)["eve"]["score"], read(hw / "results/review.csv")) == ("1", [])
    hand_in(hw, {"student": "eve", "1a": "5"}, name="new.csv")
    run("grade", hw, hw.parent / "old.csv")
    assert typed(hw, "eve") == {"1a": "5"}


def test_an_assigned_row_keeps_its_place_in_its_file(hw):
    hand_in(hw, ann(_1a="1", _1b="1"), ann(_1a="2", _1b="2") | {"student": "an"}, ann(_1a="3"))
    run("adjust", hw, "assign", 2, "ann")
    assert typed(hw, "ann") == {"1a": "3", "1b": "2"}


def test_a_row_that_names_two_students_makes_both_pending(hw):
    hand_in(hw, {"student": "ann", "email": "bob@example.edu", "1a": "1.2"})
    run("grade", hw)
    assert [scores(hw)[id]["status"] for id in ("ann", "bob")] == ["pending"] * 2
    run("adjust", hw, "assign", 1, "bob")
    assert [scores(hw)[id]["status"] for id in ("ann", "bob")] == ["nothing handed in", "graded"]
    run("adjust", hw, "undo", 1)
    assert scores(hw)["ann"]["status"] == "pending"
    run("adjust", hw, "discard", 1)
    run("grade", hw, hw.parent / "answers.csv")
    assert read(hw / "results/review.csv") == []


def test_spreadsheet_damage_is_pending_and_a_suspect_cell_unless_right(hw):
    hand_in(hw, ann(_1a="46085", _1c="#NAME?", _2a="4-Jan"))
    assert scores(hw)["ann"]["pending"] == "3"
    run("adjust", hw, "answer", "1a", "46085")
    verdicts = [parts(hw)["ann", label]["verdict"] for label in ("1a", "1c", "2a")]
    assert verdicts == ["correct", "unreadable", "unreadable"]


def test_recorded_answers_are_graded_with_the_rest(hw):
    hand_in(hw, ann(20, _1a="5", _1b="2"))
    serve(hw, "ann", {"1a": "1.2", "1b": ""})
    assert "ann: 1 -> 2" in run("grade", hw)


def test_an_exam_is_marked_against_each_student_s_version(exam):
    key = keys(exam)
    rows = [
        {"student": "x/1", "name": "Xi", "version": "b"} | key["B"],
        {"student": "y", "name": "Yu", "version": ""} | key["A"],
        {"student": "z", "name": "Zo", "version": "B"} | key["A"],
    ]
    type_in(exam, *rows)
    x, y, z = scores(exam).values()
    assert (x["student"], x["name"], x["version"], x["score"]) == ("x/1", "Xi", "B", x["out_of"])
    assert (y["status"], z["status"]) == ("pending", "graded")
    assert "keys of version A, not B" in (exam / "results/report.html").read_text("utf-8")
    assert "--version" in run("adjust", exam, "assign", 2, code=2)
    run("adjust", exam, "assign", 2, "--version", "a")
    rows[2]["version"] = "A"
    type_in(exam, *rows)
    assert [row["score"] for row in scores(exam).values()] == [x["out_of"]] * 3
    assert len(list((exam / "results/feedback").iterdir())) == 3


def test_answers_to_two_versions_are_not_mixed(exam):
    key = keys(exam)
    hand_in(
        exam,
        {"student": "x", "version": "A", "1a": key["A"]["1a"]},
        {"student": "x", "version": "B", "2a": key["B"]["2a"]},
    )
    assert (scores(exam)["x"]["score"], scores(exam)["x"]["pending"]) == ("1", "1")


def test_a_copy_of_the_sheet_does_not_bring_back_replaced_answers(hw):
    type_in(hw, ann(_1a="1"))
    hand_in(hw, ann(_1a="2"))
    hand_in(hw, ann(_1a="1"), name="copy.csv")
    run("grade", hw, hw)
    assert typed(hw, "ann") == {"1a": "2"}


def test_two_people_under_one_id_in_the_sheet_wait_until_it_is_retyped(exam):
    key = keys(exam)
    ivy = {"student": "s7", "name": "Ivy", "version": "A"} | key["A"]
    jo = {"student": "s7", "name": "Jo", "version": "A", "1a": "12345"}
    type_in(exam, ivy, jo)
    assert scores(exam)["s7"]["status"] == "pending"
    assert "with the name 'Ivy'" in read(exam / "results/review.csv")[0]["reason"]
    type_in(exam, ivy | {"name": "Ivy Ames"}, jo | {"student": "s8"})
    found = scores(exam)
    assert (found["s7"]["score"], found["s8"]["score"]) == (found["s7"]["out_of"], "0")
    assert not read(exam / "results/review.csv")


def test_two_versions_under_one_id_in_the_sheet_are_not_merged(exam):
    key = keys(exam)
    type_in(exam, *({"student": "s7", "version": each} | key[each] for each in "AB"))
    assert (scores(exam)["s7"]["version"], scores(exam)["s7"]["status"]) == ("A", "pending")


def test_a_later_file_does_not_replace_somebody_else_s_exam(exam):
    key = keys(exam)
    hand_in(exam, {"student": "s7", "name": "Ivy", "version": "A"} | key["A"])
    jo = {"student": "s7", "name": "Jo", "version": "B"} | key["B"]
    hand_in(exam, jo, name="late.csv")
    assert scores(exam)["s7"]["status"] == "pending"
    run("adjust", exam, "assign", 2, "s8")
    hand_in(exam, jo, name="late.csv")
    found = [(row["name"], row["score"] == row["out_of"]) for row in scores(exam).values()]
    assert (found, stored(exam)) == ([("Ivy", True), ("Jo", True)], 2)
