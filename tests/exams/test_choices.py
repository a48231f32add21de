"""Options are fair: the key is among them, and no way of guessing finds it."""

from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from statistics import mean

import pytest

import drawn
from exams.guessing import chances, numbers
from statdrill import mark_problem
from statdrill.algebra.numbers import Q
from statdrill.authoring.bank import load_bank
from statdrill.authoring.library import load_template, shipped
from statdrill.authoring.recipe import Recipe, pin
from statdrill.drawing.dealer import Dealer

FAMILIES = shipped("templates")


@cache
def paired(template):
    dealers = drawn.dealers(template, 4)
    return [pair for each in dealers for pair in drawn.with_options(each, 160 // len(dealers))]


def converted(pairs):
    for before, after in pairs:
        for old, new in zip(before.parts, after.parts, strict=True):
            if old.kind != "choice":
                yield old, new


@pytest.mark.parametrize("template", FAMILIES)
def test_the_open_part_marks_each_option_as_the_choice_does(template):
    for before, after in paired(template)[::10]:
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


def test_the_right_letter_is_uniform():
    counts = Counter(new.answer for name in FAMILIES for _, new in converted(paired(name)))
    expected = counts.total() / 5
    # Chi-squared on 4 degrees of freedom passes 28 about once in 100,000 tries.
    assert sum((counts[each] - expected) ** 2 / expected for each in "ABCDE") < 28


@pytest.mark.parametrize("template", FAMILIES)
def test_no_rule_finds_the_key_of_any_part(template):
    pairs = paired(template)
    keys = defaultdict(list)
    for old, _ in converted(pairs):
        keys[old.name].append(old.key)
    for rule, seen in chances(pairs).items():
        for name, own in keys.items():
            gain = sum(chance - 1 / 5 for part, chance in seen if part.name == name) / len(own)
            # Some rule or other describes a key that is often the same, as "3" is.
            commonest = max(Counter(own).values()) / len(own)
            noise = 4 * 0.4 / len(own) ** 0.5
            assert gain < noise + max(0, commonest - 0.1), (name, rule)


@pytest.mark.parametrize("template", FAMILIES)
def test_options_are_further_apart_than_rounding(template):
    for old, new in converted(paired(template)):
        if old.kind != "line":
            for a, b in pairwise(sorted(numbers(each)[0] for each in new.options)):
                assert b - a > float(old.high[0] - old.low[0]) * 0.99
                assert old.places < 2 or b - a > min(4.5 * 10**-old.places, abs(a) / 40)


@pytest.mark.parametrize(
    ("template", "name", "low", "high"),
    [
        ("logistic-interaction", "probability_change", -1, 1),
        ("logistic-interaction", "ratio_levels", 0, 50),
        ("log-link-effects", "percent", -100, 500),
        ("log-link-effects", "percent_between", -100, 500),
        ("log-link-effects", "factor", 0, 6),
        ("coefficient-inference", "ratio_lower", 0, 50),
        ("model-comparison", "residual_df", 0, 5000),
    ],
)
def test_options_are_possible(template, name, low, high):
    parts = [new for _, new in converted(paired(template)) if new.name == name]
    values = [numbers(each)[0] for part in parts for each in part.options]
    assert low < min(values) and max(values) < high


def test_named_mistakes_are_used():
    assert mean(bool(new.mistakes) for name in FAMILIES for _, new in converted(paired(name))) > 0.4
    offered = {m.name for _, new in converted(paired("simple-slopes")) for m in new.mistakes}
    assert "reversed" in offered


def test_the_same_seed_gives_the_same_options():
    first, second = (drawn.with_options(drawn.dealers("simple-slopes", 1)[0], 5) for _ in "12")
    assert first == second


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
    recipe = Recipe(load_template(template), {name: pin(value) for name, value in pins.items()})
    for seed in "abc":
        for old, new in converted(drawn.with_options(Dealer(recipe, seed), 5)):
            values = [tuple(Q(f"{n:.12f}") for n in numbers(each)) for each in new.options]
            assert len(set(values)) == 5
            assert [n for n, value in enumerate(values) if old.accepts(value)] == [new.key[0]]


def test_pinned_numbers_still_get_mistakes_and_hide_a_round_key():
    recipes = load_bank("worked-examples").recipes("test")
    pairs = [pair for each in recipes for pair in drawn.with_options(Dealer(each, "test"), 3)]
    assert mean(bool(new.mistakes) for _, new in converted(pairs)) > 0.3
    for rule, seen in chances(pairs).items():
        assert not seen or mean(chance for _, chance in seen) < 1 / 3, rule
