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
        ("No,id,name\n1,7,Jo\nTotal,1,\n", [("7", "Jo")]),
        ("id;name;remark\n1;Doe, Jo\0;\n;;second lab\n", [("1", "Doe, Jo")]),
        ("Matrikelnummer;Vorname;Name\n7;Jörg;Muster\n", [("7", "Jörg Muster")]),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#007,#jo,#\n", [("007", "")]),
        ("Username,Student ID\njd,7\nar,\n", [("7", ""), ("ar", "")]),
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


def noted(tmp_path, content, encoding=None):
    notes = []
    return read_roster(write(tmp_path, content, "class.csv"), encoding, notes.append), notes


@pytest.mark.parametrize("ids", [("1001", "1002"), ("alee", "broy")])
@pytest.mark.parametrize(
    "row",
    [
        "Total,,,15.5", "2 students,", "Section 01,", "Section 01,Dr Roe,,", "Class average,,,7.5",
        ",Mean,,7.5", "Total,2 students", "Total: 2", "Page 1 of 1", "-----", "Lab B", "Waitlist",
        "Points Possible,,,10", "Exported 3 Feb 2027", "Summe,,,15",
    ],
)  # fmt: skip
def test_a_row_that_is_no_student_is_left_out_with_a_note(tmp_path, ids, row):
    text = "id,name,email,HW\n{},Ann Lee,a@x.edu,8\n{}\n{},Bob Roy,b@x.edu,7\n"
    students, (note,) = noted(tmp_path, text.format(ids[0], row, ids[1]))
    assert tuple(student.id for student in students) == ids
    assert f"'{row.strip(',').split(',')[0]}' (row 3)" in note


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n1001,Total\n1002,Mean\n",
        "name,id\nMean,1001\nAnn Lee,1002\n",
        "id,name\ndate,Kimiko Date\nalee,Ann Lee\n",
        "Last name,First name\nDate,Kimiko\nPage,Jo\n",
        "id,name\nTeam 1,Ann and Bob\nTeam 2,\n",
        "id,name\n1001,Ann Lee\n1002,\n",
        "Last name,First name,login\nDate,Kimiko,kdate\nLee,Ann,al42\n",
        "section,id\nSection 1,7\nSection 2,8\n",
        "id,name\nsumner,\ncount1,\n",
    ],
)
def test_students_who_only_look_like_such_rows(tmp_path, text):
    students, notes = noted(tmp_path, text)
    assert (len(students), notes) == (2, [])


def test_google_classroom(tmp_path):
    students, (note,) = noted(
        tmp_path,
        "Last Name,First Name,Email Address,HW\nDate,,,1-Dec-26\nPoints,,,5\nDoe,Jo,jo@x.edu,4\n",
    )
    assert students == [Student("jo@x.edu", "Jo Doe", "jo@x.edu")]
    assert "'Date' (row 2), 'Points' (row 3)" in note


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ann Lee <ann@x.edu>\nBob Roy <bob@x.edu>\n", "Ann Lee"),
        ("email\nAnn Lee <ann@x.edu>\nbob@x.edu\n", "Ann Lee"),
        ("name\nAnn Lee (ann@x.edu)\nBob Roy (bob@x.edu)\n", "Ann Lee"),
        ("Lee, Ann <ann@x.edu>\nbob@x.edu\n", "Lee, Ann"),
        ('"Lee, Ann" <ann@x.edu>, Bob Roy <bob@x.edu>', "Lee, Ann"),
        ("Lee, Ann <ann@x.edu>; Roy, Bob <bob@x.edu>;\n", "Lee, Ann"),
        ("<ann@x.edu>\n<bob@x.edu>\n", ""),
    ],
)
def test_a_name_with_its_address(roster, text, name):
    ann, bob = roster(text)
    assert (ann, bob.id) == (Student("ann@x.edu", name, "ann@x.edu"), "bob@x.edu")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("José Muñoz", "mac-roman"), ("Jiří Dvořák", "cp1250"), ("Иван Петров", "cp1251")],
)
def test_a_code_page_is_never_assumed_in_silence(tmp_path, name, encoding):
    text = f"id,name\n1,{name}\n"
    (student,), (note,) = noted(tmp_path, text.encode(encoding))
    assert student.name in note and encoding in note
    right = ([Student("1", name)], [])
    assert noted(tmp_path, text.encode(encoding), encoding) == noted(tmp_path, text) == right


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
        ("id,name\n1,Jo\n2,Al\nEvening,\n", "row 4: is 'Evening' a student"),
        ("7\n8\nlate adds\n9\n", "row 3: is 'late adds' a student"),
        ("<html><table><tr><td>ID</td></tr></table>", "whatever its name.*save it as xlsx"),
        ("\n<TABLE border=1>\n<tr><td>7</td></tr>", "whatever its name"),
        ('<?xml version="1.0"?>\n<Workbook>', "whatever its name"),
        ("{\\rtf1\\ansi\nann\\\nbob}", "whatever its name"),
        ("id,name\n", "there are no students"),
        ("\n,\n", "the file is empty"),
        (xlsx(A=[["id"], [1]], B=[["id"], [2]]), "sheets 'A', 'B' could each be the roster"),
    ],
    ids=lambda value: value if isinstance(value, str) else "workbook",
)
def test_one_message_names_the_place(roster, content, message):
    with pytest.raises(UserError, match=rf"class\.csv: {message}"):
        roster(content)
