"""Options are fair: the key is among them, and no way of guessing finds it."""

from collections import Counter
from itertools import combinations
from statistics import correlation, mean

import pytest

import drawn
from exams.guessing import STRATEGIES, chances, numbers
from statdrill import draw, mark_problem
from statdrill.algebra.numbers import Q
from statdrill.authoring.library import shipped
from statdrill.drawing.multiple_choice import multiple_choice

CORE = ("additivity", "simple-slopes", "non-reference", "logistic-odds")


def paired(template, count, shapes):
    return [(p, multiple_choice(p)) for _, p in drawn.problems(template, count, shapes)]


def converted(pairs):
    for before, after in pairs:
        for old, new in zip(before.parts, after.parts, strict=True):
            if old.kind != "choice":
                yield old, new


def rank(part):
    values = list(map(numbers, part.options))
    return sorted(values).index(values[int(part.key[0])])


@pytest.fixture(scope="module")
def draws():
    return {template: paired(template, 1000, 4) for template in CORE}


@pytest.mark.parametrize("template", shipped("templates"))
def test_the_open_part_marks_each_option_as_the_choice_does(template):
    for before, after in paired(template, 24, 4):
        assert multiple_choice(before) == after
        for index, (old, new) in enumerate(zip(before.parts, after.parts, strict=True)):
            if old.kind == "choice":
                assert new == old
                continue
            assert len(set(map(numbers, new.options))) == 5
            assert len({len(each.partition(".")[2]) for each in new.options}) == 1 or old.variable
            assert new.solution.startswith(f"**{new.answer}.**")
            for letter, option in zip("ABCDE", new.options, strict=True):
                answers = [""] * len(before.parts)
                answers[index] = option
                typed = mark_problem(before, answers)[index]
                assert (typed.verdict == "correct") == (letter == new.answer)
                answers[index] = letter
                chosen = mark_problem(after, answers)[index]
                assert chosen.verdict == typed.verdict
                assert chosen.mistake in ("", typed.mistake)
                if letter != new.answer and old.kind in ("probability", "odds", "count"):
                    assert typed.value[0] > 0
                    assert old.kind != "probability" or typed.value[0] < 1


def test_letters_and_ranks_are_uniform(draws):
    for pairs in draws.values():
        letters, ranks = {}, {}
        for old, new in converted(pairs):
            letters.setdefault(old.name, []).append(new.answer)
            if old.kind != "count":
                ranks.setdefault(old.name, []).append(rank(new))
        for seen in (*letters.values(), *ranks.values()):
            counts, expected = Counter(seen), len(seen) / 5
            assert len(counts) == 5
            # Chi-squared on 4 degrees of freedom passes 28 about once in 100,000 tries.
            assert sum((n - expected) ** 2 / expected for n in counts.values()) < 28


def test_parts_are_independent(draws):
    for pairs in draws.values():
        problems = [{old.name: (old, new) for old, new in converted([each])} for each in pairs]
        for one, other in combinations(problems[0], 2):
            both = [(each[one], each[other]) for each in problems if {one, other} <= each.keys()]
            # A line may hold the other part's key, and a small count has no free rank.
            tied = {"count", "line"} & {both[0][0][0].kind, both[0][1][0].kind}
            for feature in (lambda part: int(part.key[0]), *([] if tied else [rank])):
                columns = [[feature(pair[side][1]) for pair in both] for side in (0, 1)]
                assert abs(correlation(*columns)) < 4 / len(both) ** 0.5


def test_guessing_does_not_pay(draws):
    found = chances([pair for pairs in draws.values() for pair in pairs])
    for name in STRATEGIES:
        won = mean(chance for part, chance in found[name] if part.kind != "count")
        assert won < (0.235 if name in ("repeated", "one of a pair") else 0.27), name
    assert mean(chance for _, chance in found["repeated"]) < 0.235


def test_named_mistakes_are_used(draws):
    for pairs in draws.values():
        assert mean(len(new.mistakes) for _, new in converted(pairs)) > 1
    offered = {m.name for _, new in converted(draws["simple-slopes"]) for m in new.mistakes}
    assert {"reference-slope", "contrast-as-slope", "reversed"} <= offered


@pytest.mark.parametrize(
    ("template", "pins"),
    [
        ("additivity", {"means": "0.1,0.2,0.3,0.4"}),
        ("additivity", {"means": "0,0,0,0"}),
        ("simple-slopes", {"coefficients": "1,1,0,0", "at": 1}),
        ("simple-slopes", {"coefficients": "1000000,0.0001,-4,0.0008", "at": 2}),
        ("logistic-odds", {"probability": "0.999", "odds_ratios": "50,90"}),
        ("logistic-odds", {"probability": "0.001", "odds_ratios": "1,1"}),
    ],
)
def test_keys_at_the_edge(template, pins):
    for seed in range(15):
        problem = draw(template, seed=seed, pins=pins)
        for old, new in converted([(problem, multiple_choice(problem))]):
            values = [tuple(Q(f"{n:.12f}") for n in numbers(each)) for each in new.options]
            assert len(set(values)) == 5
            assert [n for n, value in enumerate(values) if old.accepts(value)] == [new.key[0]]


def test_no_option_is_a_fall_of_more_than_everything():
    percents = [
        new for old, new in converted(paired("log-link-effects", 300, 4)) if old.unit == "%"
    ]
    assert min(numbers(each)[0] for part in percents for each in part.options) > -100
