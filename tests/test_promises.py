"""The eight promises of docs/architecture.md, in order."""

import ast
import json
import os
import re
import sqlite3
from collections import Counter
from contextlib import closing
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from html import unescape
from pathlib import Path

import pytest

import statdrill
from drawn import problems
from helpers import contents, ok, refusal, rows, spawn, write
from statdrill.authoring.library import load_template, shipped
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer
from statdrill.record.store import Store

SUMS = """
title = "Sums"
stem = "Take {{ a }} and {{ b }}."
draw = { a = "1..4", b = "11..13" }
parts.total = { ask = "Add them.", answer = "a + b" }
"""


def shown(template, *pins):
    output = ok("show", template, "--format", "json", *(f"--set={pin}" for pin in pins)).stdout
    return {part["name"]: part for part in json.loads(output)["parts"]}


def as_asked(value, places):
    exact = Decimal(int(value.numerator)) / Decimal(int(value.denominator))
    return f"{exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP):f}"


def typed_as_asked(part, value):
    if part.kind == "choice":
        return part.typed(value)
    digits = [as_asked(number, part.places) for number in value]
    return f"{digits[0]} + ({digits[1]})*x" if part.kind == "line" else digits[0]


def verdicts(problem, answers):
    return [mark.verdict for mark in statdrill.mark_problem(problem, answers)]


def test_1_arithmetic_is_exact():
    parts = shown("additivity", "means=0.1,0.2,0.3,0.4")
    assert parts["departure"]["answer"] == "0"
    assert "simply add" in parts["meaning"]["options"]["ABC".index(parts["meaning"]["answer"])]


def test_1_a_key_cannot_rest_on_what_is_not_printed(tmp_path):
    hidden = SUMS.replace('b = "11..13"', 'b = { grid = "11..13", hidden = true }')
    assert "does not print" in refusal("show", write(tmp_path / "t.toml", hidden))
    endless = SUMS.replace('b = "11..13"', 'b = { formula = "(3 * a + 1) / 3" }')
    assert "never end" in refusal("show", write(tmp_path / "t.toml", endless))


@pytest.mark.parametrize("template", shipped("templates"))
def test_2_and_3_rounded_keys_are_correct_and_mistakes_are_named(template):
    for _, problem in problems(template, 60, most_shapes=4):
        parts = problem.parts
        for write_out in (typed_as_asked, lambda part, value: part.typed(value)):
            answers = [write_out(part, part.key) for part in parts]
            assert set(verdicts(problem, answers)) == {"correct"}, (problem.stem, answers)
            for index, part in enumerate(parts):
                assert part.kind == "choice" or part.precision
                for mistake in part.mistakes:
                    wrong = [
                        *answers[:index],
                        write_out(part, mistake.value),
                        *answers[index + 1 :],
                    ]
                    mark = statdrill.mark_problem(problem, wrong)[index]
                    assert (mark.points, mark.mistake) == (0, mistake.name), (problem.stem, wrong)


def test_2_carrying_a_rounded_answer_is_correct():
    problem = statdrill.draw("logistic-odds", pins={"probability": 0.3, "odds_ratios": [4, 3]})
    # The odds are 3/7, and 12 times that is 5.143; from 0.429 one reaches 5.148.
    assert verdicts(problem, ["0.429", "5.148", "0.837", "", "", ""])[:3] == ["correct"] * 3
    assert verdicts(problem, ["", "5.148", "", "", "", ""])[1] == "correct"
    assert verdicts(problem, ["0.429", "5.16", "", "", "", ""])[1] == "incorrect"


def test_2_precision_rises_for_tiny_keys_and_for_pins(tmp_path):
    tiny = write(tmp_path / "t.toml", SUMS.replace('"a + b"', '"0.0004"'))
    assert verdicts(statdrill.draw(tiny), ["0"]) == ["incorrect"]
    part = shown("simple-slopes", "coefficients=18.123,1.2345,-4,0.8", "at=2")["slope_b"]
    assert (part["answer"], part["places"], part["tolerance"]) == ("2.0345", 4, "0.00005")


def test_2_a_bank_sets_absolute_and_relative_tolerances(tmp_path):
    bank = """
    tolerance = 0.25
    [[problems]]
    template = "additivity"
    set = { means = [42, 48, 50, 64] }
    tolerance = { prediction = "5%" }
    """
    ok("homework", write(tmp_path / "b.toml", bank), "--students", 1, "--out", tmp_path / "hw")
    key = rows(tmp_path / "hw/instructor/key.csv")
    assert [row["tolerance"] for row in key] == ["2.8", "0.25", "0", "0", "0"]


def test_3_colliding_draws_are_rejected_unless_pinned(tmp_path):
    text = SUMS.replace('"11..13"', '"1..4"').replace('b" }', 'b", mistakes.reversed = "a * b" }')
    path = write(tmp_path / "t.toml", text)
    dealer = Dealer(Recipe(load_template(path)), "seed")
    assert "2 2" not in {dealer.deal(str(n)).fingerprint for n in range(40)}
    assert shown(path, "a=2", "b=2")["total"]["mistakes"] == []


def test_3_a_tolerance_that_would_pay_a_mistake_is_refused(tmp_path):
    bank = write(tmp_path / "b.toml", 'tolerance = 500\n[[problems]]\ntemplate = "additivity"')
    assert "within tolerance" in refusal("homework", bank, "--students", 1, "--out", tmp_path / "x")


def test_3_an_error_costs_once():
    pins = {"coefficients": [18, 1.2, -4, 0.8], "at": 2}
    problem = statdrill.draw("simple-slopes", pins=pins)
    found = verdicts(problem, ["1.2", "2.2", "14 + 2.2x", "-2", ""])
    assert found[:4] == ["correct", "incorrect", "follow-through", "follow-through"]


def test_4_one_shape_and_different_numbers(tmp_path):
    statdrill.homework("core", tmp_path, students=120, seed=3)
    with Store(tmp_path) as store:
        papers = [store.paper(student.id).problems for student in store.students()]
    for same_problem in zip(*papers, strict=True):
        assert len({tuple(part.name for part in each.parts) for each in same_problem}) == 1
        assert len({tuple(re.findall(r"−?[\d.]+|[-+]", each.stem)) for each in same_problem}) == 120
        assert len({each.story for each in same_problem}) >= 6


def test_4_too_few_versions_are_reused_evenly(tmp_path):
    path = write(tmp_path / "t.toml", SUMS)
    for students in (20, 30):
        issued = statdrill.homework(path, tmp_path / "hw", students=students, formats=["md"])
        pages = contents(tmp_path / "hw/handouts").values()
        uses = Counter(re.search(rb"Take .*", page)[0] for page in pages)
        assert len(uses) == 12 and max(uses.values()) - min(uses.values()) == 1
        assert "only 12 versions" in issued.notices[0]


def test_5_a_rerun_changes_no_problem_and_no_edited_file(tmp_path):
    out, template = tmp_path / "hw", write(tmp_path / "t.toml", SUMS)
    roster = write(tmp_path / "r.csv", "id,name\nb,Bo\nc,Cy\n")
    ok("homework", template, "--roster", roster, "--out", out)
    write(out / "handouts/b.html", "my own words")
    sheet = write(out / "answer-sheet.csv", "student,name,1a\nb,Bo,14\nc,Cy,")
    before, key = contents(out, "*.html"), rows(out / "instructor/key.csv")

    write(template, SUMS.replace("a + b", "a * b * 1000"))
    write(roster, "id,name\na,Al\nb,Bo\nc,Cy\n")
    said = ok("homework", template, "--roster", roster, "--out", out).stderr
    assert "has changed since it was issued" in said and "handouts/b.html" in said
    assert before.items() < contents(out, "*.html").items()
    *same, late = rows(out / "instructor/key.csv")
    assert same == key and int(late["answer"]) < 20
    assert [(row["student"], row["1a"]) for row in rows(sheet)] == [
        ("b", "14"),
        ("c", ""),
        ("a", ""),
    ]


def test_5_other_problems_or_another_seed_are_refused_but_a_title_may_change(tmp_path):
    out, entry = tmp_path / "hw", '\n[[problems]]\ntemplate = "additivity"'
    bank = write(tmp_path / "b.toml", 'title = "Old"' + entry)
    ok("homework", bank, "--students", 2, "--out", out, "--seed", 1)
    before = contents(out)
    assert "another seed" in refusal("homework", bank, "--students", 2, "--out", out, "--seed", 2)
    assert "other problems" in refusal("homework", "core", "--students", 2, "--out", out)
    assert contents(out) == before
    ok("homework", write(bank, 'title = "New"' + entry), "--students", 2, "--out", out)
    assert contents(out)["handouts/s001.html"] == before["handouts/s001.html"].replace(
        b"Old", b"New"
    )


def test_5_a_newer_format_is_refused(tmp_path):
    ok("homework", "additivity", "--students", 1, "--out", tmp_path)
    with closing(sqlite3.connect(tmp_path / "instructor/assignment.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = contents(tmp_path)
    assert "newer statdrill" in refusal(
        "homework", "additivity", "--students", 2, "--out", tmp_path
    )
    assert "newer statdrill" in refusal("grade", tmp_path)
    assert contents(tmp_path) == before


def test_6_the_default_seed_is_secret_and_handouts_hold_no_key(tmp_path):
    roster = write(tmp_path / "r.csv", "id,name\nann,Ann Arbor\nbob,Bob Cat\n")
    for name in "ab":
        ok("homework", "core", "--roster", roster, "--out", tmp_path / name, "--format", "md,html")
    assert contents(tmp_path / "a", "key.csv") != contents(tmp_path / "b", "key.csv")
    with Store(tmp_path / "a") as store:
        seed, paper = store.plan.seed, store.paper("ann")
    assert len(seed) >= 32
    parts = [part for problem in paper.problems for part in problem.parts]
    for extension in ("md", "html"):
        page = unescape((tmp_path / f"a/handouts/ann.{extension}").read_text("utf-8"))
        secrets = [seed, "Bob", *(part.method[:30] for part in parts)]
        secrets += [part.answer for part in parts if len(part.answer) > 5]
        assert not [secret for secret in secrets if secret in page]


def test_6_a_seed_gives_the_same_whatever_the_order_or_hash_seed(tmp_path):
    ids = [f"u{n}" for n in range(12)]
    for run, order in enumerate((ids, ids[::-1])):
        roster = write(tmp_path / "r.csv", "\n".join(["id", *order]))
        arguments = (
            "homework",
            "core",
            "--roster",
            roster,
            "--seed",
            7,
            "--out",
            tmp_path / str(run),
        )
        assert spawn(*arguments, env=os.environ | {"PYTHONHASHSEED": str(run)}).returncode == 0
    assert contents(tmp_path / "0", "*.html") == contents(tmp_path / "1", "*.html")


def test_6_an_exam_never_repeats_homework(tmp_path):
    recipe = Recipe(load_template(write(tmp_path / "t.toml", SUMS.replace("1..4", "1..200"))))
    drawn = []
    for purpose, count in (("homework", 300), ("exam", 100)):
        dealer = Dealer(recipe, "one seed", purpose)
        drawn.append({dealer.deal(str(n)).fingerprint for n in range(count)})
    assert [len(each) for each in drawn] == [300, 100] and not drawn[0] & drawn[1]


def test_7_reading_ignores_the_key_and_never_guesses():
    replies = [statdrill.check("1,200", key) for key in ("1200", "1.2", Fraction(50))]
    assert {(reply.verdict, reply.message) for reply in replies} == {
        ("unreadable", replies[0].message)
    }


def test_8_the_source_never_calls_an_evaluator():
    banned = {"eval", "exec", "sympify", "parse_expr", "lambdify", "S", "__import__"}
    for path in Path(statdrill.__file__).parent.rglob("*.py"):
        for item in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(item, ast.Call):
                assert getattr(item.func, "id", getattr(item.func, "attr", "")) not in banned, path


def test_8_names_stay_text(tmp_path):
    name = "=1+1 <script>alert(1)</script> [x](javascript:y) {{ 7*7 }}'; DROP TABLE students;--"
    students = [statdrill.Student("../up", name), statdrill.Student("CON", '"><img src=x>')]
    statdrill.homework("additivity", tmp_path / "hw", roster=students, formats=["html", "md"])
    assert [path.name for path in tmp_path.iterdir()] == ["hw"]
    pages = contents(tmp_path / "hw/handouts")
    assert len(pages) == 4 and not [name for name in pages if name.upper().startswith("CON.")]
    for page in pages.values():
        assert not re.search(rb"(?<!\\)<(script>alert|img)", page)
    assert rows(tmp_path / "hw/answer-sheet.csv")[0]["name"] == "'" + name
