"""Which boxes a post has edited, and which edit of a box wins."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from statdrill.edits import Edit, merged, posted, texts

NOW = datetime(2020, 1, 1, tzinfo=UTC)
NOW_MS = 1_577_836_800_000


def test_without_the_script_a_box_is_edited_if_it_differs_from_what_the_page_showed():
    form = {"1a": "5", "was.1a": "5", "1b": "", "was.1b": "7", "1c": "12", "was.1c": "1\r\n2"}
    form |= {"was.1d": "B", "1e": " 3 ", "9z": "1"}
    found = posted(form, ["1a", "1b", "1c", "1d", "1e"], NOW)
    assert found == {"1b": Edit("", NOW), "1e": Edit("3", NOW)}


def test_an_edit_keeps_its_own_time():
    form = {"1a": "5", "at.1a": str(NOW_MS - 1500)}
    assert posted(form, ["1a"], NOW)["1a"].at == NOW - timedelta(seconds=1.5)


@pytest.mark.parametrize("time", [str(NOW_MS + 1), "9" * 900, "", "NaN", "-1", "²"])
def test_a_time_in_the_future_or_no_time_is_now(time):
    assert posted({"1a": "5", "at.1a": time}, ["1a"], NOW)["1a"].at == NOW


def test_the_latest_edit_wins_in_whatever_order_they_arrive():
    edits = [Edit(text, NOW + timedelta(seconds=n)) for n, text in enumerate(["1", "2", ""])]
    for order in permutations(edits):
        kept = {"1b": Edit("9", NOW)}
        for edit in order:
            kept = merged(kept, {"1a": edit})
        assert texts(kept) == {"1a": "", "1b": "9"}
