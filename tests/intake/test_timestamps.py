from datetime import UTC, datetime

import pytest

from sample_class import JOSE, ZOE, read, write
from statdrill.errors import UserError
from statdrill.tables.timestamps import read_times

NOON = datetime(2027, 2, 13, 12, 0)


@pytest.mark.parametrize(
    "text",
    [
        "2027/02/13 7:00:00 AM GMT-5",
        "2027/02/13 5:30:00\u202fPM GMT+5:30",
        "2027/02/13 7:00:00 AM EST",
        "2027-02-13 12:00:00 UTC",
        "2027-02-13T13:00:00+01:00",
        "1802520000",
    ],
)
def test_with_a_zone(text):
    assert read_times([text]).at[text] == NOON.replace(tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2/13/2027 12:00:00",
        "13/2/27 12:00",
        "13.02.2027 12:00",
        "Saturday, 13 February 2027, 12:00 PM",
        "2027/02/13 12:00:00 PM AST",
        "46431.5",
        "Samstag, 13. Februar 2027 um 12:00 Uhr",
        "samedi 13 février 2027 à 12h00",
        "sáb, 13 de feb de 2027, 12:00 p.\xa0m.",
        "13/02/2027 12.00.00",
    ],
)
def test_without_a_zone_it_has_none(text):
    assert read_times([text]).at[text] == NOON


def test_the_wall_clock_is_kept():
    (at,) = read_times(["2027/02/13 7:00:00 AM GMT-5"]).at.values()
    assert at.isoformat() == "2027-02-13T07:00:00-05:00"


@pytest.mark.parametrize(("other", "month"), [("13/4/2027 9:00", 4), ("3/14/2027 9:00", 3)])
def test_the_column_decides_day_and_month(other, month):
    times = read_times(["3/4/2027 12:00", other, "2027-03-04 12:00"])
    assert (times.at["3/4/2027 12:00"].month, times.otherwise) == (month, None)
    assert times.at["2027-03-04 12:00"].month == 3


def form(tmp_path, *rows):
    return read(write(tmp_path, "Timestamp,student,1a\n" + "\n".join(rows)))


def test_an_open_order_that_decides_an_answer(tmp_path):
    with pytest.raises(UserError, match=f"row 2: the date may be .* from '{JOSE}' are the latest"):
        form(tmp_path, f"3/4/2027 9:00,{JOSE},1", f"4/3/2027 9:00,{JOSE},2")


def test_an_open_order_that_decides_nothing(tmp_path):
    intake = form(
        tmp_path, f"3/4/2027 12:00,{JOSE},1", f"5/4/2027 12:00,{JOSE},2", f"4/4/2027 12:00,{ZOE},2"
    )
    assert [submission.at.month for submission in intake.submissions] == [4, 4, 4]
    others = [work.at_otherwise and work.at_otherwise.month for work in intake.submissions]
    assert others == [3, 5, None]
    (notice,) = intake.notices
    assert "read as 3 April 2027, not 4 March 2027" in notice


@pytest.mark.parametrize("text", ["soon", "9:40", "7", "31/31/2027", "9" * 400])
def test_an_unreadable_time_keeps_the_answer(tmp_path, text):
    intake = form(tmp_path, f"{text},{JOSE},1")
    assert [(s.at, s.answers) for s in intake.submissions] == [(None, {"1a": "1"})]
    assert "cannot read the time" in intake.notices[0]
