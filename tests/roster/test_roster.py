import csv
import io

import pytest

from sample_class import CANVAS_CLASS, CLASS, JORG, JOSE, SAMPLES, ZOE, write, xlsx
from statdrill.errors import UserError
from statdrill.roster.read import read_roster
from statdrill.student import Student

CANVAS = (SAMPLES / "canvas-gradebook.csv").read_text(encoding="utf-8-sig")


@pytest.fixture
def roster(tmp_path):
    return lambda content: read_roster(write(tmp_path, content, "class.csv"))


def test_canvas():
    assert [student.id for student in CANVAS_CLASS] == [JOSE, ZOE, JORG]
    assert CANVAS_CLASS[0] == Student(
        JOSE,
        "Ejemplo, José",
        login="jejemplo",
        canvas=(
            ("Student", "Ejemplo, José"),
            ("ID", "501"),
            ("SIS User ID", JOSE),
            ("SIS Login ID", "jejemplo"),
            ("Section", "Section 1"),
        ),
    )


def test_excel_in_europe():
    assert len(CLASS) == 3
    assert CLASS[1] == Student(ZOE, "O'Sample, Zoë", "zosample@example.edu")


def test_moodle_participants():
    students = read_roster(SAMPLES / "moodle-participants.csv")
    assert len(students) == 3
    assert students[2] == Student("jmuster@example.edu", "Jörg Muster", "jmuster@example.edu")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("top", ["", "Statistics, spring; final list\r\n\r\n", "sep={}\r\n"])
def test_however_it_is_saved(roster, separator, encoding, top):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(csv.reader(io.StringIO(CANVAS)))
    assert roster((top.format(separator) + text.getvalue()).encode(encoding)) == CANVAS_CLASS


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("001\n002\n", [("001", ""), ("002", "")]),
        ("a@x.edu\n\nb@x.edu", [("a@x.edu", ""), ("b@x.edu", "")]),
        ("Jo Doe\nSid\n", [("Jo Doe", "Jo Doe"), ("Sid", "")]),
        ("Doe, Jo\nRoe, Al\n", [("Doe, Jo", "Doe, Jo"), ("Roe, Al", "Roe, Al")]),
        ("Name\nDoe, Jo\n", [("Doe, Jo", "Doe, Jo")]),
        ("id,name\n7,Doe, Jo\n", [("7", "Doe, Jo")]),
        ("student,name\nann,Ann A\nAnn,Ann B\n", [("ann", "Ann A"), ("Ann", "Ann B")]),
        ("Student,ID,Section\nJo Doe,7,A\n", [("7", "Jo Doe")]),
        ("Student,Email\nJo Doe,jo@x.edu\n", [("jo@x.edu", "Jo Doe")]),
        ("Banner ID,Name\nB7,Jo Doe\n", [("B7", "Jo Doe")]),
        (
            'id,name\n="0012",Jo\n\'0013,Al\n14.0,Bo\n',
            [("0012", "Jo"), ("0013", "Al"), ("14", "Bo")],
        ),
        ("id,name\n1,Jo\nid,name\n2,Al\nTotal,2\n", [("1", "Jo"), ("2", "Al")]),
        ("id;name;remark\n1;Doe, Jo\0;\n;;second lab\n", [("1", "Doe, Jo")]),
        ("Matrikelnummer;Vorname;Name\n7;Jörg;Muster\n", [("7", "Jörg Muster")]),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#007,#jo,#\n", [("007", "")]),
        ("Last Name\tFirst Name\tUsername\tStudent ID\nDoe\tJo\tjd\t\n", [("jd", "Jo Doe")]),
        (
            "First name,Last name,ID number,Email address,Course total (Real)\n"
            "Jo,Doe,7,jo@x.edu,-\nAl,Roe,,al@x.edu,-\n",
            [("7", "Jo Doe"), ("al@x.edu", "Al Roe")],
        ),
        (
            "LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\n"
            f"Doe,Jo,5,jd,A\nStudent,Test,8,x,A\nPrueba,Estudiante,9,{'3f' * 20},A\n",
            [("jd", "Jo Doe")],
        ),
    ],
)
def test_lists(roster, text, people):
    assert [(student.id, student.name) for student in roster(text)] == people


def test_a_campus_id_is_not_taken_for_canvas_number(roster):
    assert roster("Student,ID,Section\nJo Doe,7,A\n")[0].canvas == ()


def test_workbook(roster):
    rows = [["Spring"], [], ["ID", "Name"], [123, "Jo"], [202700012345678, "Al"]]
    book = xlsx(Notes=[["Bring pens"]], Class=rows, Old=rows, hidden=["Old"])
    assert roster(book) == [Student("123", "Jo"), Student("202700012345678", "Al")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,Jo\n\n1,Al\n", "row 4: '1' is also in row 2. Give each"),
        ("email\nJo@x.edu\njo@X.edu\n", "row 3: 'jo@X.edu' is also in row 2"),
        ("id,name,email\n1,Jo,j@x.edu\n,Al,a@x.edu\n", "row 3: 'Al' has no id. Fill it in"),
        ("id,name\n,Jo\n", "row 2: 'Jo' has no id"),
        ("id,name\n1.23457E+11,Jo\n", "row 2: a spreadsheet has turned the id"),
        ("id,name\n#N/A,Jo\n", "row 2: a spreadsheet has turned the id"),
        ("name,id\nDoe, Jo,7\n", "row 2 has more cells than the header"),
        ('id,name\n1,"Jo\n2,Al\n', "row 2 cannot be split"),
        ("7,Jo Doe\n8,Al Roe\n", "row 1: no header says which cell is the id"),
        ("Spring term\n7\n8\n", "row 1: is 'Spring term' a student or a heading"),
        ("id,name\n", "there are no students"),
        ("\n,\n", "the file is empty"),
        (xlsx(A=[["id"], [1]], B=[["id"], [2]]), "sheets 'A', 'B' could each be the roster"),
    ],
    ids=lambda value: value if isinstance(value, str) else "workbook",
)
def test_one_message_names_the_place(roster, content, message):
    with pytest.raises(UserError, match=rf"class\.csv: {message}"):
        roster(content)
