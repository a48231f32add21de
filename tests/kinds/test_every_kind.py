"""What must hold for each kind of answer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import statdrill
from statdrill.kinds import KINDS
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt

DECIMAL = r"[0-9]{1,5}(\.[0-9]{1,14})?"


@pytest.mark.parametrize("name", KINDS)
@settings(derandomize=True, deadline=None, database=None)
@given(typed=st.from_regex(rf"-?{DECIMAL}( [-+] {DECIMAL}\*?x)?", fullmatch=True))
def test_the_quick_reading_is_the_grammars(name, typed):
    # A space in front leaves the answer to the grammar.
    quick, full = read(typed, Prompt(name)), read(f" {typed}", Prompt(name))
    assert (quick.status, quick.value, quick.step) == (full.status, full.value, full.step)


def test_every_spelling_of_a_key_is_marked_correct():
    seen = set()
    for family in ("simple-slopes", "logistic-odds"):
        problem = statdrill.draw(family, seed=1)
        for index, part in enumerate(problem.parts):
            seen.add(part.kind)
            for typed in KINDS[part.kind].spellings(part, part.key):
                marks = statdrill.mark_problem(problem, {part.name: typed})
                assert marks[index].verdict == "correct", typed
    assert seen == set(KINDS)
