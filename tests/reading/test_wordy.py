"""Model-labelled answers in words, read against the question that they answer."""

import re
import tomllib
from pathlib import Path

import pytest

import statdrill
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt, scene_of

FAMILIES = sorted(path.stem for path in (Path(__file__).parents[2] / "templates").glob("*.toml"))
ALLOWED = {"right": {"right"}, "missed": {"right", "waits"}, "wrong": {"wrong"}, "waits": {"waits"}}


def cases():
    files = sorted(Path(__file__).parent.glob("wordy*.toml"))
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    for question in tomllib.loads(text)["question"]:
        prompt = Prompt(
            question.get("kind", "number"),
            question.get("unit"),
            tuple(question.get("variable", ())),
            tuple(question.get("options", ())),
            question.get("ask", ""),
            question.get("precision", ""),
            f"{question.get('ask', '')} {question.get('stem', '')}".strip(),
        )
        for label in ALLOWED:
            for typed in question.get(label, []):
                yield pytest.param(prompt, question["key"], typed, label, id=typed)


def outcome(prompt, key, typed):
    reading = read(typed, prompt)
    if reading.status == "unreadable":
        return "waits"
    return "right" if reading.read_as == key else "wrong"


@pytest.mark.parametrize(("prompt", "key", "typed", "label"), list(cases()))
def test_outcome(prompt, key, typed, label):
    assert outcome(prompt, key, typed) in ALLOWED[label], read(typed, prompt)


@pytest.mark.parametrize("family", FAMILIES)
def test_shipped_parts_take_their_own_units_and_no_rival_label(family):
    problem = statdrill.draw(family, seed=1)
    for part in problem.parts:
        prompt, unit = Prompt.of(part, scene_of(problem)), part.unit or ""
        bare = read(part.answer, prompt).value
        if part.options:
            assert read(f"{part.answer} ({part.options[int(bare[0])]})", prompt).value == bare
            continue
        if part.kind == "line":
            assert read("a = {}, b = {}".format(*map(float, bare)), prompt).value == bare
        for typed in (
            f"I get {part.answer} {unit}.",
            f"{part.answer} {unit.replace(' per ', '/')}",
        ):
            assert read(typed, prompt).value == bare, typed
        for rival in ("upper limit", "intercept", "odds", "slope"):
            if not re.search(rival, part.ask) and not (rival == "slope" and "coeff" in part.ask):
                assert not read(f"{rival} = {part.answer}", prompt).value, (rival, part.ask)
