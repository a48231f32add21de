"""A kind that only this file knows works everywhere, once it is in the registry."""

import pytest

import statdrill
from statdrill.algebra.numbers import ONE, Q, decimal
from statdrill.assignment.key_tables import KEY_COLUMNS, key_rows
from statdrill.export.boxes import boxes
from statdrill.kinds import KINDS
from statdrill.kinds.base import Kind, Unreadable
from statdrill.paper import Paper
from statdrill.problem import Mistake, Part, Problem, Tolerance
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt
from statdrill.render import html
from statdrill.render.pdf import source
from statdrill.settings import Settings


class Span(Kind):
    name = "span"
    pieces = ("start", "end")
    box_width = 222

    def read(self, text, reader):
        ends = text.split(" to ")
        if len(ends) != 2:
            raise Unreadable("Write it as 1 to 2.")
        value = tuple(reader.amount(end)[0][0] for end in ends)
        return value, self.typed(value, 4), None

    def typed(self, value, places):
        return " to ".join(decimal(end, places) for end in value)

    def cell(self, typed):
        return f"from {typed}"

    def lms_boxes(self):
        return self.pieces


def numbers(text):
    return tuple(map(Q, text.split()))


SPAN = Part(
    "span",
    "span",
    "From when to when?",
    *map(numbers, ("1.5 4", "1.4 3.9", "1.6 4.1")),
    ONE,
    Tolerance(Q("0.1")),
    places=1,
    unit="hours",
    mistakes=(Mistake("late", numbers("2.5 5"), "An hour late", "Start from 0."),),
)
LENGTH = Part(
    "length",
    "number",
    "How long is that?",
    *[numbers("2.5")] * 3,
    ONE,
    places=1,
    routes=("span.end - span.start",),
)
VALUES = {"span.start": Q("1.5"), "span.end": Q(4), "length": Q("2.5")}
PROBLEM = Problem("toy", "A toy", "", "A shop opens.", (SPAN, LENGTH), VALUES, {})
PAPER = Paper("id", Settings("Toys"), "A", None, "A", [PROBLEM])


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(KINDS, Span.name, Span())


def test_it_is_read_with_the_shared_grammar_and_units():
    found = read("3/2 to four hours", Prompt.of(SPAN))
    assert (found.value, found.read_as) == (numbers("1.5 4"), "1.5 to 4")
    assert read("1.5", Prompt.of(SPAN)).message == "Write it as 1 to 2."


@pytest.mark.parametrize(
    ("answers", "outcomes"),
    [
        (["1.55 to 4", "2.5"], ["correct", "correct"]),
        (["2.5 to 5", ""], ["late", "blank"]),
        (["2 to 7", "5"], ["incorrect", "follow-through"]),
        (["7", "5"], ["unreadable", "incorrect"]),
    ],
)
def test_it_is_marked_and_carried_into_later_parts(answers, outcomes):
    marks = statdrill.mark_problem(PROBLEM, answers)
    assert [mark.mistake or mark.verdict for mark in marks] == outcomes


def test_check_takes_it():
    assert statdrill.check("1 to 2.05", "1 to 2", kind="span", tolerance=0.1).verdict == "correct"


def test_it_is_asked_on_a_page_and_on_paper():
    page = html.paper(PAPER)
    assert '<input type="text" name="1a"' in page
    assert "1.5 to 4" not in page
    assert "222pt" in source.handout(PAPER)
    assert "start 1.4 to 1.6" in source.key(PAPER)


def test_it_has_a_row_in_the_key_and_boxes_in_an_lms():
    row = dict(zip(KEY_COLUMNS, next(key_rows(PAPER)), strict=True))
    assert (row["kind"], row["answer"]) == ("span", "from 1.5 to 4")
    assert (row["lowest"], row["mistakes"]) == ("from 1.4 to 3.9", "late=2.5 to 5")
    assert [(box.coefficient, box.key) for box in boxes(SPAN)] == [("start", 1.5), ("end", 4)]
