import os
import re

import pytest

from helpers import ok, refusal, spawn, write
from statdrill import UserError
from statdrill.authoring.bank import load_bank
from statdrill.drawing.dealer import Dealer
from statdrill.export.export import export

SYSTEMS = [("moodle", "quiz.xml"), ("canvas", "quiz.zip")]


def test_a_category_for_each_problem(moodle):
    questions = moodle("core", 12, "--no-plots")
    categories = [question.category for question in questions]
    assert [categories.count(each) for each in dict.fromkeys(categories)] == [12] * 4
    assert len({question.name for question in questions}) == 48
    assert len({question.text for question in questions}) == 48
    assert not any(question.files or "<img" in question.solution for question in questions)


def test_the_steps_give_each_maximum_mark(tmp_path, own):
    bank = own('[[problems]]\ntemplate = "simple-slopes"\npoints = 7.5')
    result = ok("export", "moodle", bank, "--versions", 2, "--out", tmp_path / "quiz.xml")
    assert "Moodle XML format" in result.stdout
    assert "Problem 1: Simple slopes: 7.5\n" in result.stdout
    assert "Maximum grade to 7.5." in result.stdout
    assert "Attempts allowed (under Grade) to 1." in result.stdout


def test_the_steps_give_the_banks_tries_and_minutes(tmp_path, own):
    bank = own('tries = 3\nminutes = 40\n[[problems]]\ntemplate = "additivity"')
    steps = " ".join(export("moodle", bank, tmp_path / "quiz.xml", versions=1).steps)
    assert "(under Grade) to 3, and Time limit (under Timing) to 40 minutes." in steps


@pytest.mark.parametrize(("lms", "name"), SYSTEMS)
def test_the_seed_is_random_and_gives_the_file_again(tmp_path, lms, name):
    out = tmp_path / name
    other = export(lms, "simple-slopes", out, versions=25)
    first = export(lms, "simple-slopes", out, versions=25)
    content = out.read_bytes()
    assert first.seed != other.seed
    assert first.seed.encode() not in content
    options = ("--versions", 25, "--out", out, "--seed", first.seed)
    done = spawn("export", lms, "simple-slopes", *options, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert done.returncode == 0, done.stderr
    assert out.read_bytes() == content
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_different_exports_share_no_identifier(canvas, moodle):
    exports = [("additivity", 2), ("additivity", 3), ("additivity", 2, "--quiz-per-version")]
    quizzes = [quiz for each in [*exports, ("simple-slopes", 2)] for quiz in canvas(*each)]
    idents = [each.ident for quiz in quizzes for each in (quiz, *quiz.items)]
    assert len(set(idents)) == len(idents)
    assert moodle("additivity", 2)[0].category != moodle("additivity", 3)[0].category


def test_an_export_never_repeats_an_exam(moodle, own):
    bank = own('stem = "<{{ n }}>"\n[draw]\nn = "1..90"\n[parts.a]\nask = "Twice?"\nanswer = "2*n"')
    exported = {re.search(r"&lt;(\d+)", question.text)[1] for question in moodle(bank, 40)}
    dealer = Dealer(load_bank(bank).recipes("any")[0], "any", "exam")
    examined = {str(dealer.deal(str(n)).problem.values["n"]) for n in range(20)}
    assert len(exported) == 40
    assert not exported & examined


def test_notices(tmp_path, own):
    few = 'stem = "{{ n }} LONG"\n[draw]\nn = "1..3"\n[parts.a]\nask = "Twice?"\nanswer = "2*n"'
    bank = own(few.replace("LONG", "R&D " * 1900))
    name, reused, size = export("moodle", bank, tmp_path / "quiz", versions=600).notices
    assert "ends in .xml" in name
    assert "only 3 versions" in reused
    assert " MB, more than many Moodle sites allow" in size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("core", "--versions", 0), "1 to 2500"),
        (("core", "--versions", 10**9), "1 to 2500"),
        (("cores", "--versions", 2), "Did you mean 'core'?"),
        (("core", "--versions", 2, "--quiz-per-version"), "is for Canvas"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, options, message):
    out = write(tmp_path / "quiz.xml", "old")
    assert message in refusal("export", "moodle", *options, "--out", out)
    assert out.read_text(encoding="utf-8") == "old"


def test_places_that_cannot_take_the_file(tmp_path):
    notes = write(tmp_path / "notes.txt", "mine")
    for out, message in ((tmp_path, "a folder"), (notes, "lost"), (notes / "a.zip", "can write")):
        assert message in refusal("export", "canvas", "additivity", "--versions", 1, "--out", out)
    assert notes.read_text(encoding="utf-8") == "mine"


def test_an_unknown_system(tmp_path):
    with pytest.raises(UserError, match="Choose from: canvas, moodle"):
        export("blackboard", "core", tmp_path / "quiz.zip", versions=1)
