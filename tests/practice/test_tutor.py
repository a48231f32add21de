"""What a simulated learner is given next."""

import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from helpers import write
from statdrill.authoring import library
from statdrill.edits import Edit
from statdrill.errors import UserError
from statdrill.practice.attempt import check, edited, give_up
from statdrill.practice.history import History, Result
from statdrill.practice.schedule import next_exercise, skills
from statdrill.practice.syllabus import Syllabus
from statdrill.practice.tutor import Tutor
from statdrill.problem import letter

NOW = datetime(2020, 3, 1, 9, tzinfo=UTC)
CORE = ["additivity", "simple-slopes", "non-reference", "logistic-odds"]


@pytest.fixture
def history(tmp_path):
    with History(tmp_path) as opened:
        yield opened


def answer(tutor, number, boxes, step=check):
    edits = {label: Edit(text, NOW) for label, text in boxes.items()}
    tutor.work(number, lambda attempt: step(edited(attempt, edits)))


def solve(tutor, right=True):
    number = tutor.current()
    problem = tutor.history.attempt(number).problem
    keys = {letter(index): part.answer for index, part in enumerate(problem.parts)}
    answer(tutor, number, keys if right else {}, give_up)
    return problem


def test_a_newcomer_starts_on_the_core_and_meets_every_template(history):
    tutor = Tutor(Syllabus(seed="1"), history, NOW)
    met = [solve(tutor).template for _ in library.shipped("templates")]
    assert met[:4] == CORE
    assert sorted(met) == library.shipped("templates")
    assert all(result.clean for result in history.results())
    exam = history.mock(tutor.start_mock(30))
    assert len({each.topic for each in exam.problems}) == 5


def test_a_missed_family_comes_back_soon_with_new_numbers(history):
    tutor = Tutor(Syllabus("core", seed="1"), history, NOW)
    missed, _, again = solve(tutor, right=False), solve(tutor), solve(tutor)
    assert again.template == missed.template
    assert again.values != missed.values


def test_skipping_moves_on_and_records_nothing(history):
    tutor = Tutor(Syllabus("core", seed="1"), history, NOW)
    assert [history.attempt(tutor.start("")).problem.template for _ in CORE] == CORE
    assert history.results() == []


@pytest.mark.parametrize(("typed", "recorded"), [(None, []), ("9876", [0])])
def test_a_problem_that_is_left_counts_only_if_something_was_wrong(history, typed, recorded):
    tutor = Tutor(Syllabus("core", seed="1"), history, NOW)
    number = tutor.current()
    answer(tutor, number, {"a": typed or history.attempt(number).problem.parts[0].answer})
    assert tutor.start("topic:interactions") != number
    assert [result.credit for result in history.results()] == recorded


def test_next_from_an_earlier_problem_returns_to_the_one_in_hand(history):
    tutor = Tutor(Syllabus("core", seed="1"), history, NOW)
    solve(tutor)
    second = tutor.start("", after=1)
    answer(tutor, second, {"a": "9876"})
    assert tutor.start("", after=1) == second
    assert len(history.results()) == 1


OWN = """
title = "Doubling"
stem = "The number is {{ n }}."
draw = { n = "%s" }
parts.twice = { ask = "Double it.", answer = "2 * n" }
"""


def own_template(folder, numbers="11..49", name="own"):
    folder.mkdir(exist_ok=True)
    return write(folder / f"{name}.toml", OWN % numbers)


def credits(history, bank):
    return [skill.credits for skill in Tutor(Syllabus(bank), history, NOW).skills().values()]


@pytest.mark.parametrize("name", ["own", "additivity"])
def test_two_templates_with_one_file_name_are_mastered_apart(history, tmp_path, name):
    first = own_template(tmp_path / "a", name=name)
    second = own_template(tmp_path / "b", "51..99", name)
    solve(Tutor(Syllabus(first), history, NOW))
    both = "".join(f'[[problems]]\ntemplate = "{each}/{name}.toml"\n' for each in "ab")
    assert credits(history, second) == credits(history, "additivity") == [[]]
    assert credits(history, write(tmp_path / "both.toml", both)) == [[1], []]


def test_a_template_keeps_its_mastery_when_it_is_edited_or_moved(history, tmp_path):
    solve(Tutor(Syllabus(own_template(tmp_path / "a")), history, NOW))
    assert credits(history, own_template(tmp_path / "moved")) == [[1]]
    assert credits(history, own_template(tmp_path / "a", "51..99")) == [[1]]


@pytest.mark.parametrize(
    ("entry", "resumed"),
    [
        ('template = "simple-slopes"\n[[problems]]\ntemplate = "additivity"', True),
        ('template = "additivity"', False),
        ('template = "simple-slopes"\nparts = ["slope_b"]', False),
        ('template = "simple-slopes"\nset = { at = 2 }', False),
    ],
)
def test_an_edited_bank_resumes_only_a_problem_that_it_still_has(history, tmp_path, entry, resumed):
    bank = write(tmp_path / "bank.toml", '[[problems]]\ntemplate = "simple-slopes"')
    tutor = Tutor(Syllabus(bank), history, NOW)
    answer(tutor, tutor.current(), {"a": "9876"})
    write(bank, f"[[problems]]\n{entry}")
    assert (Tutor(Syllabus(bank), history, NOW).current() == 1) == resumed
    assert history.results() == []


def test_logistic_regression_is_a_topic_of_logit_models_alone(history):
    tutor = Tutor(Syllabus(seed="1"), history, NOW)
    topic = tutor.syllabus.topics["logistic"]
    assert {"logistic-odds", "confusion-matrix", "linear-predictor"} <= topic.recipes.keys()
    assert "logistic-odds" in tutor.syllabus.topics["two-factors"].recipes
    for _ in topic.recipes:
        number = tutor.start("topic:logistic")
        assert tutor.current() == number
        assert re.search("logi[st]|odds|binomial", history.attempt(number).problem.stem)
    exam = history.mock(tutor.start_mock(30, topic))
    assert len({each.template for each in exam.problems} & topic.recipes.keys()) == 5


def test_every_shipped_topic_is_described_and_has_exercises():
    assert library.topics().keys() == library.topic_words().keys()


def test_a_family_is_dealt_in_several_shapes(history):
    tutor = Tutor(Syllabus("simple-slopes", seed="1"), history, NOW)
    assert {"|" in solve(tutor).stem for _ in range(10)} == {True, False}


def test_a_banks_pins_parts_and_tolerances_hold(history, tmp_path):
    bank = """
    [[problems]]
    template = "simple-slopes"
    parts = ["slope_b"]
    tolerance = 0.1
    set = { coefficients = "18,1.2,-4,0.8", at = 2 }
    """
    tutor = Tutor(Syllabus(write(tmp_path / "bank.toml", bank)), history, NOW)
    for _ in range(3):
        (part,) = solve(tutor).parts
        assert (part.answer, part.typed_tolerance) == ("2", "0.1")


def test_a_mastered_family_returns_at_growing_intervals():
    results, times = [], [NOW]
    for _ in range(5):
        results.append(("a", Result("a", times[-1], 1)))
        times.append(skills(results, ["a"])["a"].card.due)
    gaps = [later - sooner for sooner, later in pairwise(times)]
    assert all(short < long for short, long in pairwise(gaps))
    assert gaps[-1] > timedelta(days=30)
    known, shown = skills(results, ["a", "b", "c"]), {"a": 1, "c": 2}
    assert known["a"].level == "mastered"
    assert next_exercise(known, shown, times[-1] - timedelta(days=1)) == "b"
    assert next_exercise(known, shown, times[-1]) == "a"


def test_a_learner_who_misses_everything_still_meets_new_families():
    results, shown = [], {}
    for turn in range(20):
        family = next_exercise(skills(results, "abcde"), shown, NOW)
        results.append((family, Result(family, NOW, 0)))
        shown[family] = turn + 1
    assert len(shown) == 5
    assert all(one[0] != other[0] for one, other in pairwise(results))


def test_a_history_from_a_newer_release_is_refused(history, tmp_path):
    with closing(sqlite3.connect(tmp_path / "practice.db")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match="Upgrade statdrill"):
        History(tmp_path)
