"""What spreadsheets do to answers, and workbooks that are too large or broken."""

from datetime import date, datetime, time

import pytest

from sample_class import JOSE, SAMPLES, ZOE, answers, ods, ods_text, read, write, xlsx, zipped
from statdrill.errors import UserError
from statdrill.tables import read as table
from statdrill.tables.read import read_sheets

HEADER = ["student", "1a", "1b", "1c", "2a"]


def only(tmp_path, content, **options):
    (submission,) = read(write(tmp_path, content), **options).submissions
    return submission


@pytest.mark.parametrize(
    ("text", "state"),
    [
        *((t, "damaged") for t in ["4-Mar", "Mar-40", "01. Mai", "3/4/2027", "04.03.2027"]),
        *((t, "damaged") for t in ["2027-03-04", "3:02:00 AM", "#NAME?", "#¿NOMBRE?", "Err:509"]),
        *((t, "damaged") for t in ["#DIV/0!", "#N/A", "#####", "3月4日"]),
        *((t, "suspect") for t in ["46085", "3:02", "3/4/27"]),
        *((t, "fine") for t in ["3/4", "3:2", "20:80", "1-2", "12000", "46085.5", "3 days", "#2"]),
    ],
)
def test_damage_in_text(tmp_path, text, state):
    submission = only(tmp_path, f"student,1a\n{JOSE},{text}\n")
    assert submission.answers == {"1a": text}
    assert bool(submission.damaged) == (state == "damaged")
    assert bool(submission.suspect) == (state == "suspect")


def test_numbers_arrive_as_typed(tmp_path):
    submission = only(tmp_path, xlsx(A=[HEADER, [12345, 56, 0.1 + 0.2, 0.00004, 0]]))
    assert submission.student == JOSE
    assert submission.answers == {"1a": "56", "1b": "0.3", "1c": "0.00004", "2a": "0"}


def test_a_percent_cell_keeps_its_sign(tmp_path):
    row = [JOSE, (0.6, "0%"), (1.575, "0.0%"), 0.6, (60, '0"%"')]
    submission = only(tmp_path, xlsx(A=[[], HEADER, row]))
    assert submission.answers == {"1a": "60%", "1b": "157.5%", "1c": "0.6", "2a": "60"}
    assert (submission.suspect, submission.row) == ({}, 3)


@pytest.mark.parametrize(
    ("value", "code", "typed"),
    [
        (2900, '"$"#,##0_);[Red]\\("$"#,##0\\)', "$2900"),
        (2900, 6, "$2900"),
        (-2900.125, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$2900.125"),
        (2900, "[$£-809]#,##0", "£2900"),
        (2.5, "#,##0.00\\ [$€-407]", "2.5 €"),
        (2.5, '#,##0.00\\ "€";[Red]-#,##0.00\\ "€"', "2.5 €"),
        (29, "[$CHF-807] 0", "CHF 29"),
        (29, '"R$" 0.00', "R$29"),
        (29, "[$-409]0.00", "29"),
        (-3, "0_);(0)", "-3"),
        (1350, "#,##0", "1350"),
        (1 / 3, "# ?/?", "1/3"),
        (-1.5, 13, "-3/2"),
        (0.123456789, "# ?/?", "0.123456789"),
        (12345, "0000000", "0012345"),
        (12345678, "000\\-00\\-0000", "012-34-5678"),
        (12345, "000", "12345"),
        (0.126, "0.00", "0.126"),
    ],
)
def test_a_format_gives_back_what_was_typed(value, code, typed):
    (sheet,) = read_sheets(xlsx(A=[[(value, code)]]))
    assert sheet.rows[0].cells == (typed,)


@pytest.mark.parametrize(
    ("kind", "value", "shown", "typed"),
    [
        ('currency" office:currency="USD', -2900, "($2,900.00)", "-$2900"),
        ('currency" office:currency="EUR', 2.5, "2,50 €", "2.5 €"),
        ('currency" office:currency="GBP', 2, "", "GBP 2"),
        ("float", 0.75, "3/4", "3/4"),
        ("float", 12345, "0012345", "0012345"),
        ("float", 0.126, "0.13", "0.126"),
        ("percentage", 0.126, "13%", "12.6%"),
    ],
)
def test_formats_in_ods(kind, value, shown, typed):
    cell = f'office:value-type="{kind}" office:value="{value}"><text:p>{shown}</text:p>'
    row = f"<table:table-row><table:table-cell {cell}</table:table-cell></table:table-row>"
    assert read_sheets(ods(row))[0].rows[0].cells == (typed,)


def test_dates_times_and_errors(tmp_path):
    row = [JOSE, (date(2027, 3, 4), "d-mmm"), (time(3, 2), "h:mm"), (2.5, "[h]:mm:ss")]
    book = xlsx(A=[HEADER, row], edit=lambda s: s.write_formula(1, 4, "=-4+x", None, "#NAME?"))
    submission = only(tmp_path, book)
    assert list(submission.damaged) == list(submission.answers) == HEADER[1:]
    assert submission.answers["2a"] == "#NAME?"


def test_xls():
    (submission,) = read(SAMPLES / "answers.xls").submissions
    assert submission.answers == {"1a": "60%", "1b": "2027-03-04", "1c": "#NAME?"}
    assert (list(submission.suspect), list(submission.damaged)) == ([], ["1b", "1c"])


def test_formats_in_xls():
    (sheet,) = read_sheets((SAMPLES / "formats.xls").read_bytes())
    assert sheet.rows[0].cells == ("0012345", "$2900", "-$2900", "2.5 €", "3/4", "0.6")


def test_ods(tmp_path):
    error = 'table:formula="of:=-4+x" office:string-value="" xmlns:calcext="urn:x"'
    book = ods(
        '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
        f"<table:table-row>{''.join(map(ods_text, HEADER))}</table:table-row>"
        f"<table:table-row>{ods_text(JOSE)}"
        '<table:table-cell office:value-type="percentage" office:value="0.6"'
        ' table:number-columns-repeated="2"/>'
        '<table:table-cell office:value-type="float" office:value="0.6"/>'
        + ods_text("#NAME?", error + ' calcext:value-type="error"')
        + '</table:table-row><table:table-row table:number-rows-repeated="1048572">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )
    submission = only(tmp_path, book)
    assert submission.answers == {"1a": "60%", "1b": "60%", "1c": "0.6", "2a": "#NAME?"}
    assert (list(submission.damaged), submission.row) == (["2a"], 4)


def test_a_date_cell_as_timestamp(tmp_path):
    when = datetime(2027, 2, 3, 9, 40)
    book = xlsx(A=[["Timestamp", "student", "1a"], [(when, "d/m/yy h:mm"), JOSE, 1]])
    assert only(tmp_path, book).at == when


def test_text_named_xls(tmp_path):
    path = write(tmp_path, f"student\t1a\r\n{JOSE}\t−2,5\r\n".encode("utf-16"), "export.xls")
    assert answers(read(path)) == [(JOSE, {"1a": "−2,5"})]


def test_several_sheets(tmp_path):
    jose, zoe = [HEADER, [JOSE, 1]], [HEADER, [ZOE, 2]]
    intake = read(write(tmp_path, xlsx(Notes=[["Hi"]], A=jose, B=zoe, Old=zoe, hidden=["Old"])))
    assert answers(intake) == [(JOSE, {"1a": "1"}), (ZOE, {"1a": "2"})]
    assert "'Notes', 'Old'" in intake.notices[0]
    with pytest.raises(UserError, match="sheets 'HW2', 'HW3' both have answers from"):
        read(write(tmp_path, xlsx(HW2=jose, HW3=jose)))


def far_corner():
    return xlsx(A=[HEADER], edit=lambda sheet: sheet.write(1_048_575, 16_383, "x"))


def one_long_text_everywhere():
    return xlsx(A=[["x" * 30_000] * 100] * 40)


def repeated(text, rows, columns):
    cell = ods_text(text, f'table:number-columns-repeated="{columns}"')
    return ods(f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>')


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (far_corner, "sheet 'A' reaches row 1,048,576 and column XFD"),
        (one_long_text_everywhere, "unpacks to more than"),
        (lambda: repeated("x", 900_000, 16_000), "reaches row 900,000"),
        (lambda: repeated("x" * 1000, 1000, 1000), "unpacks to more than"),
        (lambda: repeated('<text:s text:c="2000000000"/>', 1, 1), "unpacks to more than"),
        (lambda: xlsx(A=[HEADER])[:900], "not a workbook that can be read"),
        (lambda: zipped({"word/document.xml": "<a/>"}), "not a workbook that can be read"),
        (lambda: (SAMPLES / "answers.xls").read_bytes()[:2000], "not a workbook that can be read"),
        (lambda: b"," * (table.MAX_CELLS + 1), "more than the limit"),
    ],
)
def test_refused(make, message):
    with pytest.raises(UserError, match=message):
        read_sheets(make(), "utf-8")
