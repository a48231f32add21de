"""A roster given in Python, and one given again."""

import numpy as np
import pandas as pd
import pytest

from statdrill.errors import UserError
from statdrill.roster.enrolment import enrolled, with_issued_ids
from statdrill.student import Student


@pytest.mark.parametrize(
    ("roster", "students"),
    [
        (["ann", " bob "], [Student("ann"), Student("bob")]),
        (np.array([7, 8]), [Student("7"), Student("8")]),
        (iter([Student(1, "A"), "b"]), [Student("1", "A"), Student("b")]),
        ([Student("a", None, float("nan"))], [Student("a")]),
        (["Ann Lee <a@x.edu>"], [Student("a@x.edu", "Ann Lee", "a@x.edu")]),
    ],
)
def test_plain_values(roster, students):
    assert enrolled(roster, None) == students


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ([1, Student("1")], "item 2: the id '1' is repeated"),
        (["a@x.edu", "A@x.edu"], "item 2: the id 'A@x.edu' is repeated"),
        (["a", None], "item 2: the id is empty"),
        ([("a", "Ann")], r"item 1: the id must be text or a whole number, not \('a', 'Ann'\)"),
        ([1.5], "item 1: the id must be text"),
        ([Student("a", ["Ann"])], "item 1: the name must be text"),
        ({"a": "Ann"}, "give a file's name, or a list"),
        (pd.DataFrame({"id": ["a"]}), "give a file's name, or a list"),
        (Student("a"), "give a file's name, or a list"),
        (30, "give a file's name, or a list"),
        ([], "an assignment has 1 to"),
    ],
)
def test_anything_else_is_refused_clearly(roster, message):
    with pytest.raises(UserError, match=f"^roster: {message}"):
        enrolled(roster, None)


def test_a_paper_issued_to_a_name_with_its_address_stays_theirs():
    whole = "Ann Lee <a@x.edu>"
    (student,), _ = with_issued_ids(enrolled([whole], None), [Student(whole, email=whole)])
    assert student == Student(whole, "Ann Lee", "a@x.edu")
