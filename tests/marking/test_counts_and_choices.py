"""An error costs once, in counts and choices too, and a guess gains nothing by it."""

import pytest
from msgspec.structs import replace

import statdrill
from statdrill.algebra.numbers import Q
from statdrill.authoring.library import load_template
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer
from statdrill.drawing.multiple_choice import MultipleChoice
from statdrill.problem import Problem, decode, encode

OWN = """
title = "A test"
stem = "The estimate is {{ b }}, its standard error {{ s }}. There are {{ k }} groups of {{ n }}."
draw = { b = 3, s = 2, k = 4, n = 6 }
let = { ratio = "b / s", large = "abs(TESTED) > 1.96", all = "k * n" }
parts.z = { ask = "z?", answer = "ratio" }
parts.size = { ask = "How many?", kind = "count", answer = "all" }
parts.df = { ask = "Degrees of freedom?", kind = "count", answer = "all - k" }
[parts.verdict]
ask = "Is it significant?"
kind = "choice"
options = [
  { text = "Yes, above", right = "large and TESTED > 0", mistake = "evidence-misjudged" },
  { text = "Yes, below", right = "large and TESTED < 0", mistake = "evidence-misjudged" },
  { text = "No", right = "not large" },
]
"""


def own(tmp_path, tested="z", **pins):
    (path := tmp_path / "t.toml").write_text(OWN.replace("TESTED", tested))
    return statdrill.draw(path, pins=pins)


def carried_options(problem, choice, **answers):
    """The options, other than the key, that earn the mark after these answers."""
    (index,) = [i for i, part in enumerate(problem.parts) if part.name == choice]
    part, earning = problem.parts[index], []
    for letter, option in zip("ABCDEFGH", part.options, strict=False):
        mark = statdrill.mark_problem(problem, answers | {choice: letter})[index]
        if letter == part.answer:
            assert mark.verdict == "correct"
        elif mark.points:
            assert not mark.mistake
            earning.append(option)
    return earning


@pytest.mark.parametrize("tested", ["z", "ratio"])
@pytest.mark.parametrize(
    ("z", "earning"),
    [
        ("2.5", ["Yes, above"]),
        ("-6", ["Yes, below"]),
        ("0.67", []),
        ("1.5", []),
        ("", []),
        ("2 or 3", []),
        ("999999", []),
    ],
)
def test_only_the_option_that_the_own_number_implies(tmp_path, tested, z, earning):
    assert carried_options(own(tmp_path, tested), "verdict", z=z) == earning


def test_a_zero_is_carried_only_if_it_was_worked_for():
    problem = statdrill.draw("additivity", pins={"means": [76, 64, 71, 62]})
    assert carried_options(problem, "meaning", departure=0) == []
    (option,) = carried_options(problem, "meaning", prediction=62, departure=0)
    assert "simply add" in option


def test_rounding_as_asked_may_decide_a_choice(tmp_path):
    problem = own(tmp_path, b=3.921)
    assert statdrill.mark_problem(problem, {"z": 1.96, "verdict": "No"})[3].verdict == "correct"


@pytest.mark.parametrize(
    ("size", "df", "verdict"),
    [
        (10, 6, "follow-through"),
        (10, 20, "correct"),
        (10, 7, "incorrect"),
        (3, -1, "incorrect"),
        (10.5, 6.5, "incorrect"),
        (100004, 100000, "incorrect"),
    ],
)
def test_a_count(tmp_path, size, df, verdict):
    assert statdrill.mark_problem(own(tmp_path), {"size": size, "df": df})[2].verdict == verdict


def test_problems_from_format_1_keep_their_marks(tmp_path):
    problem = own(tmp_path)
    answers = [2.5, 10, 6, "Yes, above"]
    stored = decode(encode(problem), Problem)
    assert [bool(mark.points) for mark in statdrill.mark_problem(stored, answers)] == [0, 0, 1, 1]
    parts = tuple(replace(part, conditions=(), count_follows=False) for part in problem.parts)
    assert not any(m.points for m in statdrill.mark_problem(replace(problem, parts=parts), answers))


def test_none_in_a_multiple_choice_exam(tmp_path):
    problem = own(tmp_path)
    dealer = Dealer(Recipe(load_template(tmp_path / "t.toml")), "exam")
    exam = MultipleChoice(dealer.sampler).convert(problem)
    assert not any(carried_options(exam, "verdict", z=letter) for letter in "ABCDE")


def test_none_once_another_option_is_made_the_key(tmp_path):
    problem = own(tmp_path)
    *others, choice = problem.parts
    key = (Q(choice.options.index("Yes, below")),)
    corrected = replace(problem, parts=(*others, replace(choice, key=key, low=key, high=key)))
    assert carried_options(corrected, "verdict", z="0.67") == []


LINES = {"coefficients": [40, 2, -6, 2], "range": [0, 10], "at": 5, "withheld": "nothing"}
BEND = {"form": "quadratic", "coefficients": [48, 4, -0.1], "at": 5}


@pytest.mark.parametrize(
    ("template", "pins", "choice", "answers", "words"),
    [
        ("additivity", {"means": [76, 64, 71, 59]}, "meaning", {"departure": 4}, "interact"),
        ("crossing-lines", LINES, "meaning", {"meet": 12}, "throughout"),
        ("crossing-lines", LINES, "meaning", {"meet": -3}, "throughout"),
        ("crossing-lines", LINES, "meaning", {"gap_line": "6 - 2x"}, "low end"),
        ("crossing-lines", LINES | {"range": [4, 10]}, "meaning", {"meet": 6}, "low end"),
        ("parameter-count", {"levels": [4, 5], "M": 17}, "same", {"combined_count": 20}, "every"),
        ("transformed-predictors", BEND, "meaning", {"turning_point": -20}, "falls all the way"),
    ],
)
def test_families(template, pins, choice, answers, words):
    (option,) = carried_options(statdrill.draw(template, pins=pins, seed=1), choice, **answers)
    assert words in option


@pytest.mark.parametrize(
    ("template", "pins", "earlier", "choice", "wrong"),
    [
        ("coefficient-inference", {}, "statistic", "conclusion", lambda t: 0.3 if t * t > 2 else 9),
        ("model-comparison", {}, "statistic", "verdict", lambda _: 0.02),
        ("model-comparison", {}, "aic", "preferred", lambda aic: aic + 90),
        ("parallel-lines", {"levels": ["2"]}, "difference", "meaning", lambda gap: -gap),
        ("logistic-interaction", {}, "ratio_b", "meaning", lambda ratio: 1 / ratio),
        ("covariate-change", {"link": ["logit"]}, "change", "equal_changes", lambda d: -5 * d),
    ],
)
def test_a_choice_follows_an_earlier_number(template, pins, earlier, choice, wrong):
    counts = []
    dealer = Dealer(Recipe(load_template(template), pins), "1")
    for holder in range(20):
        problem = dealer.deal(str(holder)).problem
        answer = f"{wrong(float(problem.values[earlier])):.3f}"
        counts.append(len(carried_options(problem, choice, **{earlier: answer})))
    assert max(counts) == 1


def test_a_model_counted_without_its_intercept_costs_once():
    problem = statdrill.draw("additivity", seed=1)
    marks = statdrill.mark_problem(problem, {"additive_count": 2, "combined_count": 3})
    assert [(mark.verdict, mark.mistake) for mark in marks[2:4]] == [
        ("incorrect", "intercept-not-counted"),
        ("follow-through", ""),
    ]
