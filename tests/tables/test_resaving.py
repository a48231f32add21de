"""Telling a cell that was only saved again from one that was edited."""

import pytest

from statdrill.tables.damage import same_cell


def pairs(text):
    return [tuple(pair.strip().split(" > ")) for pair in text.split(";")]


RESPELLED = pairs(""".12 > 0.12; +3 > 3; 2.50 > 2.5; 3e-2 > 0.03; 3e-2 > 3.00E-02; 007 > 7;
    0.03 > 3.00E-02; 60% > 60.00%; $800 > $800.00; (3) > -3; 1,200 > 1200; 2,5 > 2.5; 1,250 > 1,25;
    0,125 > 0.125; -$2900 > ($2,900.00); =64-56 > 8; -4+2 > -2; =1/3 > 0.333333333; true > TRUE;
    0.12345678901234 > 0.123456789; 123456789012 > 1.23457E+11; 60 % > 60%; 5. > 5; -0 > 0;
    12345678901234567 > 12345678901234500; 2,5 € > 2,50 €; 1800 > 1\xa0800""")
LOST = pairs("""3/4 > 4-Mar; 3/4 > 03-Apr; 3/4 > 2027-03-04; 3/4 > 3/4/2027; 3/4 > 46085;
    3/40 > Mar-40; 1.5 > 01. Mai; 3:2 > 3:02; 3:2 > 03:02:00; -4+0.8x > #NAME?; =1/0 > #DIV/0!;
    12.345% > 12.35%; 1.234e-5 > 1.23E-05""")
EDITED = pairs("""3 > -3; 0.333 > 0.33; 2.5 > 25; 60% > 0.6; 60% > 60; $800 > 800; $8 > €8; a > A;
    1,200 > 1.2; 1.200 > 1200; 3/4 > 0.75; 3/4 > 4/3; 3/4 > 5-Mar; 64-56 > 8; =64-56 > 9; 10 > 1;
    5 > #NAME?; -5 > #NAME?; 4+x > #NAME?; (3) > 3; 3:2 > 3:20; 1,000 > 1,; 12.3% > 12%; 5 > x;
    0.1234567891 > 0.1234567892; 1234567890 > 1234567891; =9^9^9 > 1; =2^ > 2; 1e999 > 1e-999""")


@pytest.mark.parametrize(("typed", "saved"), RESPELLED)
def test_a_respelled_number_is_the_same_both_ways(typed, saved):
    assert same_cell(typed, saved) and same_cell(saved, typed)


@pytest.mark.parametrize(("typed", "saved"), LOST)
def test_a_loss_is_no_edit_but_its_repair_is(typed, saved):
    assert same_cell(typed, saved) and not same_cell(saved, typed)


@pytest.mark.parametrize(("before", "now"), [*EDITED, ("", "0")])
def test_an_edit_is_never_the_same(before, now):
    assert not same_cell(before, now) and not same_cell(now, before)
