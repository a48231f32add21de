"""What `grade` writes."""

import csv
import subprocess
import sys
import time

import pytest

from results.classroom import (
    enrol,
    hand_in,
    parts,
    read,
    run,
    scores,
    serve,
    simulated,
    snapshot,
    type_in,
    write,
)
from statdrill import grade
from statdrill.record.store import Store
from statdrill.results.marked_papers import marked_paper
from statdrill.results.report import current_report, feedback
from statdrill.tables.read import read_sheets

CLASS = (
    {"student": "ann", "1a": "1.2", "1b": "0.8", "2a": "0.2", "2b": "1.2"},
    {"student": "bob", "1a": "<script>1 or 2</script>", "1b": "2"},
    {"student": "007", "1a": "=1+1", "1b": "6/3"},
)


def command(*arguments):
    return subprocess.Popen([sys.executable, "-m", "statdrill", *map(str, arguments)])


@pytest.mark.parametrize("kind", ["core", "exam"])
def test_the_key_scores_full_marks(kind, request):
    folder = request.getfixturevalue(kind)
    graded = grade(folder, folder / "instructor/key.csv")
    assert len(graded.scores) > 1
    assert all(each.score == each.out_of > 0 for each in graded.scores)


def test_scores_and_parts(hw):
    said = hand_in(hw, *CLASS)
    assert [list(row.values()) for row in scores(hw).values()] == [
        ["ann", "Ann Lee", "2", "8", "0", "graded"],
        ["bob", "Bob <b>Roy</b>", "1", "8", "1", "pending"],
        ["007", "'=Cy()", "1", "8", "0", "graded"],
        ["dee", "Dée Ñu", "0", "8", "0", "nothing handed in"],
    ]
    found = parts(hw)
    assert found["ann", "1b"]["mistake"] == "contrast-as-slope"
    assert found["ann", "2b"]["verdict"] == "follow-through"
    assert (found["007", "1a"]["typed"], found["007", "1b"]["read_as"]) == ("'=1+1", "2")
    assert [(row["student"], row["part"]) for row in read(hw / "results/review.csv")] == [
        ("bob", "1a")
    ]
    assert "left out of the gradebook files: bob" in said
    assert "--zeros: dee" in said


def test_gradebooks_hold_only_final_scores(hw):
    def moodle():
        return {
            r["Email address"][:3]: r["Week 3"] for r in read(hw / "results/gradebook-moodle.csv")
        }

    hand_in(hw, *CLASS)
    assert moodle() == {"ann": "25", "cy@": "12.5"}
    (sheet,) = read_sheets((hw / "results/gradebook.xlsx").read_bytes(), None)
    assert sheet.rows[2].cells == ("007", "=Cy()", "cy@example.edu", "1", "8", "12.5%")
    run("grade", hw, "--zeros")
    run("adjust", hw, "rest", "wrong")
    assert moodle() == {"ann": "25", "bob": "12.5", "cy@": "12.5", "dee": "0"}
    unknown = write(hw.parent / "late.csv", [{"student": "de", "1a": "1.2"}])
    assert "No zeros" in run("grade", hw, unknown, "--zeros")
    assert "dee" not in moodle()


def test_canvas_gets_its_own_cells_back(hw):
    bank, roster, out = hw.parent / "bank.toml", hw.parent / "canvas.csv", hw.parent / "canvas"
    bank.write_text(bank.read_text().replace("Week 3", "Final Score (2027)"))
    roster.write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Current Score\n    Points Possible,,,,,1\n"
        '"Doe, Jo",501,0012345,jdoe,Sec 1,85\n'
    )
    run("homework", bank, "--roster", roster, "--out", out)
    hand_in(out, {"student": "jdoe", "1a": "1.2"})
    assert list(csv.reader((out / "results/gradebook-canvas.csv").read_text().splitlines())) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Score [2027]"],
        ["    Points Possible", "", "", "", "", "8"],
        ["Doe, Jo", "501", "0012345", "jdoe", "Sec 1", "1"],
    ]


def test_feedback_is_one_student_s_own(hw):
    hand_in(hw, *CLASS)
    pages = {p.stem: p.read_text("utf-8") for p in (hw / "results/feedback").iterdir()}
    assert "taken as the slope" in pages["ann"]
    assert "With your numbers" in pages["ann"]
    assert "<svg" in pages["ann"]
    assert "<script" not in pages["bob"] and "&lt;script&gt;1 or 2" in pages["bob"]
    assert "Ann Lee" not in pages["bob"]
    assert 'class="worked"' not in pages["dee"]
    with Store(hw) as store:
        assert feedback(marked_paper(store, "ann"), solutions=True) == pages["ann"]
        assert 'class="worked"' not in feedback(marked_paper(store, "ann"), solutions=False)
        assert current_report(store) == (hw / "results/report.html").read_text("utf-8")
    for row in read(hw / "results/mail-merge.csv"):
        for column, folder in ("handout", "handouts"), ("feedback", "results/feedback"):
            assert (hw / folder / f"{row['student']}.html").samefile(row[column])


def test_an_edited_result_is_set_aside_and_written_afresh(hw):
    hand_in(hw, *CLASS)
    for number in 1, 2:
        (hw / "results/scores.csv").write_text(f"mine {number}")
        assert f"scores.edited-{number}.csv" in run("grade", hw)
    assert (hw / "results/scores.edited-1.csv").read_text() == "mine 1"
    assert scores(hw)["ann"]["score"] == "2"


def test_stale_results_go(exam):
    type_in(exam, {"student": "typo", "version": "A", "1a": "1"})
    (exam / "results/notes.txt").write_text("mine")
    assert (exam / "results/gradebook.xlsx").exists()
    type_in(exam, {"student": "right", "version": "A", "1a": "1"})
    type_in(exam, {"student": "right", "version": "A", "1a": "1 or 2"})
    assert sorted(snapshot(exam / "results")) == [
        *("feedback/right.html", "mail-merge.csv", "notes.txt", "parts.csv"),
        *("report.html", "review.csv", "scores.csv"),
    ]


def test_grading_before_any_answers(hw, exam):
    assert [each.status for each in grade(hw).scores] == ["nothing handed in"] * 4
    assert grade(exam).scores == []
    assert "no assignment" in run("grade", hw.parent, code=2)


def test_grading_reads_the_stored_problems_without_sympy_or_numpy(hw):
    run("adjust", hw, "answer", "1a", "slope(x, B)")
    enrol(hw, "eve,Eve,eve@example.edu")
    (hw.parent / "bank.toml").unlink()
    script = (
        "import sys; from statdrill.cli.commands import statdrill;"
        "statdrill(sys.argv[1:], standalone_mode=False);"
        "assert not {'sympy', 'numpy'} & sys.modules.keys()"
    )
    answers = write(hw.parent / "answers.csv", [{"student": "eve", "1a": "2"}])
    subprocess.run([sys.executable, "-c", script, "grade", hw, answers], check=True)
    assert scores(hw)["eve"]["score"] == "1"


def test_a_killed_run_and_two_at_once_end_like_one_clean_run(core, tmp_path):
    answers = write(tmp_path / "answers.csv", list(simulated(core)))
    killed = command("grade", core, answers)
    while killed.poll() is None and not (core / "instructor/.partial").exists():
        time.sleep(0.002)
    killed.kill()
    killed.wait()
    both = [command("grade", core, answers) for _ in range(2)]
    with Store(core) as store:
        served = 0
        while any(each.poll() is None for each in both):
            serve(core, "s001", {"1a": str(served)})
            served += 1
            time.sleep(0.02)
        assert len(store.submissions()) == 40 + served
    assert [each.returncode for each in both] == [0, 0]
    assert len(scores(core)) == 40
    assert not [name for name in snapshot(core) if "edited" in name or "partial" in name]
