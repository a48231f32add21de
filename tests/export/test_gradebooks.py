"""The gradebook files are right when imported in the obvious way."""

import csv

import pytest

from statdrill.algebra.numbers import Q
from statdrill.results.gradebooks import gradebooks
from statdrill.student import Student


def files(*students):
    return dict(gradebooks("HW 1", Q(21), list(zip(students, (Q(21), Q(7)), strict=False))))


def moodle(*students):
    text = files(*students)["gradebook-moodle.csv"].decode("utf-8-sig")
    return list(csv.reader(text.splitlines()))


def test_moodle_gets_scores_out_of_100():
    assert moodle(Student("007"), Student("008")) == [
        ["ID number", "HW 1"],
        ["007", "100"],
        ["008", "33.33"],
    ]


@pytest.mark.parametrize(
    ("other", "columns"),
    [
        (Student("008", "Bo", "bo@example.edu", "bo"), ["Email address", "ID number", "Username"]),
        (Student("bo@example.edu", "Bo", "bo@example.edu"), ["Email address"]),
        (Student("bo", "Bo", "bo@example.edu", "bo"), ["Email address", "Username"]),
        (Student("Bo Li", email="bo@example.edu"), ["Email address"]),
        (Student("008", "Bo"), ["ID number"]),
    ],
)
def test_moodle_is_offered_only_columns_that_match_everyone(other, columns):
    assert moodle(Student("007", "Ann", "ann@example.edu", "ann"), other)[0] == [*columns, "HW 1"]


def test_names_alone_are_not_called_id_numbers():
    assert moodle(Student("Ann Lee", "Ann Lee")) == [["Name", "HW 1"], ["Ann Lee", "100"]]


def test_canvas_finds_its_first_heading_whatever_the_names():
    cells = (("LastName", "Núñez"), ("FirstName", "Zoë"), ("ID", "501"), ("Section", "1"))
    content = files(Student("501", canvas=cells))["gradebook-canvas.csv"]
    assert content.startswith(b"LastName,FirstName,ID,Section,HW 1")
    assert "Núñez,Zoë,501,1,21" in content.decode()
