"""Tries at one problem, whose slopes are 1.2 and 2, line 14 + 2x and gap -2.4."""

from datetime import UTC, datetime
from string import ascii_uppercase

import pytest

from statdrill.drawing.single import draw
from statdrill.edits import Edit
from statdrill.practice.attempt import Attempt, check, edited, give_up, hint, progress_of
from statdrill.problem import letter


@pytest.fixture(scope="module")
def problem():
    return draw("simple-slopes", seed=1, pins={"coefficients": "18,1.2,-4,0.8", "at": 2})


def typed(attempt, boxes):
    now = datetime(2020, 3, 1, tzinfo=UTC)
    return edited(attempt, {letter: Edit(text, now) for letter, text in boxes.items()})


def play(problem, *turns, attempt=None):
    attempt = attempt or Attempt(problem, [""] * len(problem.parts))
    for turn in turns:
        attempt = check(typed(attempt, turn))
    return attempt


def test_blank_unreadable_and_repeated_answers_cost_no_try(problem):
    turns = [{}, {"a": "1 or 2"}, {"a": "5"}, {"a": "10/2"}, {"a": ""}, {"a": "5"}]
    assert progress_of(play(problem, *turns))[0].tries_left == 2
    assert progress_of(play(problem, {"a": "1 or 2"}, {"a": "1.2"}))[0].credit == 1


def test_a_settled_part_cannot_be_changed(problem):
    first = progress_of(play(problem, *[{"a": text} for text in ("5", "6", "7", "1.2")]))[0]
    assert (first.settled, first.credit, first.mark.typed) == (True, 0, "7")


def test_a_second_try_or_a_hint_earns_half(problem):
    assert progress_of(play(problem, {"a": "5"}, {"a": "1.2"}))[0].credit == 0.5
    hinted = hint(play(problem), 0)
    assert progress_of(play(problem, {"a": "1.2"}, attempt=hinted))[0].credit == 0.5


def test_follow_through_costs_nothing_and_can_be_redone(problem):
    turns = [{"a": "5", "b": "5.8"}, {"a": "1.2"}, {"b": "2"}]
    followed, stale, redone = (progress_of(play(problem, *turns[:n]))[1] for n in (1, 2, 3))
    assert (followed.mark.verdict, followed.settled) == ("follow-through", False)
    assert (stale.stale, stale.settled, stale.tries_left) == (True, False, 3)
    assert (redone.settled, redone.credit) == (True, 1)


def test_a_new_error_after_follow_through_costs_like_any_other(problem):
    turns = [{"a": "5", "b": "5.8"}, {"a": "1.2", "b": "77"}, {"b": "2"}]
    assert [progress_of(play(problem, *turns[:n]))[1].credit for n in (1, 2, 3)] == [1, 0, 0.5]


def test_follow_through_is_final_once_the_earlier_part_is(problem):
    turns = [{"a": "3"}, {"a": "4"}, {"a": "5"}, {"b": "5.8"}]
    second = progress_of(play(problem, *turns))[1]
    assert (second.settled, second.credit) == (True, 1)


def test_elimination_earns_nothing(problem):
    choice = problem.parts[4]
    wrong = [{"e": x} for x in ascii_uppercase[: len(choice.options)] if x != choice.answer]
    second = progress_of(play(problem, wrong[0], {"e": choice.answer}))[4]
    assert (second.mark.verdict, second.credit) == ("correct", 0)
    assert progress_of(play(problem, *wrong))[4].settled


def test_it_is_over_when_every_part_is_or_the_learner_says_so(problem):
    right = {"a": "1.2", "b": "2", "c": "14+2x", "d": "-2.4"}
    assert not play(problem, right).over
    assert play(problem, right, {"e": problem.parts[4].answer}).over
    ended = give_up(typed(play(problem), {"a": "1.2"}))
    assert (ended.over, progress_of(ended)[0].credit) == (True, 1)


def test_a_count_and_a_choice_that_follow_from_an_error_cost_no_try_and_no_credit():
    counts = draw("parameter-count", seed=1)
    additive, full = (int(part.answer) for part in counts.parts[:2])
    carried = progress_of(play(counts, {"a": str(additive - 1), "b": str(full - 1)}))[1]
    assert (carried.mark.verdict, carried.tries_left, carried.credit) == ("follow-through", 3, 1)

    tests = (draw("coefficient-inference", seed=seed) for seed in range(30))
    test = next(each for each in tests if abs(float(each.parts[0].answer)) > 3)
    statistic, verdict = test.parts[0], test.parts[-1]
    box, too_little = letter(len(test.parts) - 1), "too little evidence"
    (weak,) = [ascii_uppercase[i] for i, text in enumerate(verdict.options) if too_little in text]
    turns = [{"a": "0.73", box: weak}, {"a": statistic.answer}, {box: verdict.answer}]
    followed, stale, redone = (progress_of(play(test, *turns[:n]))[-1] for n in (1, 2, 3))
    assert (followed.mark.verdict, followed.settled, stale.stale) == ("follow-through", False, True)
    assert (redone.mark.verdict, redone.wrong, redone.credit) == ("correct", [], 1)
