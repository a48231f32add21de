"""Answers in words, read against a whole problem."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from msgspec.structs import replace

import statdrill
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt, scene_of

ALLOWED = {"right": {"right"}, "missed": {"right", "waits"}, "wrong": {"wrong"}, "waits": {"waits"}}
FILES = sorted(Path(__file__).parent.glob("problems*.toml"))
PROBLEMS = tomllib.loads("".join(path.read_text(encoding="utf-8") for path in FILES))


def outcome(typed, part, scene):
    prompt = Prompt(
        part.get("kind", "number"),
        part.get("unit"),
        tuple(part.get("variable", ())),
        tuple(part.get("options", ())),
        part["ask"],
        part.get("precision", ""),
        scene,
    )
    if not (value := read(typed, prompt).value):
        return "waits"
    ranges = zip(part["low"], map(float, value), part["high"], strict=True)
    return "right" if all(low <= number <= high for low, number, high in ranges) else "wrong"


@pytest.mark.parametrize("problem", PROBLEMS["problem"], ids=lambda problem: problem["stem"][:40])
def test_outcomes(problem):
    scene = "\n".join([part["ask"] for part in problem["part"]] + [problem["stem"]])
    misread = [
        (typed, label, found)
        for part in problem["part"]
        for label in ALLOWED
        for typed in part.get(label, [])
        if (found := outcome(typed, part, scene)) not in ALLOWED[label]
    ]
    assert not misread


def test_a_prompt_holds_nothing_that_the_student_did_not_see():
    problem = statdrill.draw("simple-slopes", seed=1)
    parts = [
        replace(part, key=(), low=(), high=(), mistakes=(), routes=(), method="", solution="")
        for part in problem.parts
    ]
    printed = replace(problem, parts=tuple(parts), values={}, setup="")
    assert [Prompt.of(part, scene_of(printed)) for part in parts] == [
        Prompt.of(part, scene_of(problem)) for part in problem.parts
    ]


def test_the_marker_knows_a_group_that_only_the_stem_names():
    problem = statdrill.draw("simple-slopes", seed=1)
    part = replace(problem.parts[0], ask="For Clay, what is the slope?")
    problem = replace(problem, stem="The levels of soil are Loam and Clay.", parts=(part,))
    verdicts = [
        statdrill.mark_problem(problem, [f"{label} slope = {part.answer}"])[0].verdict
        for label in ("Clay", "seedling", "Loam")
    ]
    assert verdicts == ["correct", "correct", "unreadable"]


def test_a_bare_letter_needs_no_grammar():
    code = (
        "import sys, statdrill; print(statdrill.check('b', 'B', kind='choice').verdict,"
        "'statdrill.reading.grammar' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["correct", "False"]


@pytest.mark.parametrize(
    ("stem", "left", "status"),
    [
        ("A logistic model.", "log(p/(1-p))", "read"),
        ("A logistic model.", "ln(p̂ / (1 − p̂))", "read"),
        ("A logistic model.", "log(odds)", "read"),
        ("A logistic model.", "logit(p)", "read"),
        ("A logistic model.", "odds", "unreadable"),
        ("A GLM with a log link.", "log(μ)", "read"),
        ("A linear model.", "log(odds)", "unreadable"),
    ],
)
def test_a_line_may_be_given_on_the_scale_of_its_link(stem, left, status):
    prompt = Prompt("line", ask="What is the linear predictor for B?", scene=stem)
    assert read(f"{left} = -2.1+0.27x", prompt).status == status


@pytest.mark.parametrize(
    ("kind", "unit", "typed"),
    [
        ("number", "Wh per year", "−2.40 Wh per year"),
        ("number", "hundreds of dollars", "8 hundreds of dollars"),
        ("number", "%", "20.5%"),
        ("probability", None, "28.9%"),
        ("line", None, "y = 14 + 2x"),
        ("choice", None, "b"),
    ],
)
def test_the_short_path_agrees_with_the_grammar(kind, unit, typed):
    prompt = Prompt(kind, unit)
    assert read(typed, prompt) == read(f"answer: {typed}", prompt)
