"""Model-labelled answers in words, read against the question that they answer."""

import tomllib
from pathlib import Path

import pytest

from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt


def cases():
    text = Path(__file__).with_name("wordy.toml").read_text(encoding="utf-8")
    for question in tomllib.loads(text)["question"]:
        prompt = Prompt(
            question.get("kind", "number"),
            question.get("unit"),
            tuple(question.get("variable", ())),
            tuple(question.get("options", ())),
            question.get("ask", ""),
            question.get("precision", ""),
        )
        for label in ("right", "wrong", "waits"):
            for typed in question.get(label, []):
                yield pytest.param(prompt, question["key"], typed, label, id=typed)


def outcome(prompt, key, typed):
    reading = read(typed, prompt)
    if reading.status == "unreadable":
        return "waits"
    return "right" if reading.read_as == key else "wrong"


@pytest.mark.parametrize(("prompt", "key", "typed", "label"), list(cases()))
def test_outcome(prompt, key, typed, label):
    assert outcome(prompt, key, typed) == label, read(typed, prompt)
