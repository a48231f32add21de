import pytest

from sample_class import (
    CANVAS_CLASS,
    CLASS,
    JORG,
    JOSE,
    LABELS,
    SAMPLES,
    ZOE,
    answers,
    counted,
    held,
    read,
    write,
)
from statdrill.errors import UserError
from statdrill.intake.part_headers import label_of
from statdrill.roster.read import read_roster
from statdrill.student import Student


@pytest.fixture
def table(tmp_path):
    return lambda content, **options: read(write(tmp_path, content), **options)


@pytest.mark.parametrize(
    "roster", ["canvas-gradebook", "excel-europe-roster", "moodle-participants"]
)
def test_google_form_against_each_roster(roster):
    students = read_roster(SAMPLES / f"{roster}.csv")
    intake = read(SAMPLES / "form-responses.csv", students=students)
    assert answers(intake) == [
        (students[0].id, {"1a": "56", "1b": "8", "1c": "three"}),
        (students[1].id, {"1a": "48+50-42 = 56", "1b": "−8", "1c": "3"}),
        (students[0].id, {"1a": "56.0", "1b": "8", "1c": "3"}),
    ]
    last = counted(intake)[2]
    assert (last.source, last.row) == ("form-responses.csv", 4)
    assert last.at.isoformat() == "2027-02-03T13:15:00-05:00"
    (work,) = held(intake)
    assert work.identity == {"Email Address": "stranger@example.edu", "Student ID": "99"}
    assert (work.row, work.answers) == (5, {"1a": "1", "1b": "2", "1c": "3"})
    assert intake.notices == []


@pytest.mark.parametrize(
    ("header", "label"),
    [
        *((h, "1b") for h in ["1B", "1(b) Departure", "Q1 b", "1.b.", "Problem 1, part b", "q1_b"]),
        *((h, "1b") for h in ["1\xa0b: Slope", "(1b)", "01b", "8812: 1b What is it?", "１ｂ"]),
        ("1a Points scored by the team", "1a"),
        ("Q2", "2a"),
        *((h, None) for h in ["Q1", "2", "11a", "1d", "1. A study found", "1b [Score]", "1ab"]),
        *((h, None) for h in ["1b Slope [Feedback]", "Points - 1b", "1b points", "HW 1a", "1 and"]),
    ],
)
def test_headers(header, label):
    assert label_of(header, LABELS) == label


def test_the_blank_sheet_gives_nothing(table):
    intake = table(f"student,name,1a,1b\n{JOSE},José,,\n99,Stranger, ,\n")
    assert (intake.submissions, held(intake), intake.notices) == ([], [], [])


def test_decimal_commas_under_a_title(table):
    intake = table("Homework 3, group 2\n\nstudent;1a;1b\n12345;2,5;1,25\n12346;-0,5;3,0\n")
    assert answers(intake) == [
        (JOSE, {"1a": "2,5", "1b": "1,25"}),
        (ZOE, {"1a": "-0,5", "1b": "3,0"}),
    ]


def test_guards_come_off(table):
    intake = table(f'student,1a,1b,1c\n="{JOSE}",\'-4+0.8x,"=""3/4""",\'=8\n')
    assert answers(intake) == [(JOSE, {"1a": "-4+0.8x", "1b": "3/4", "1c": "=8"})]


def test_an_unquoted_comma_is_held(table):
    intake = table(f"student,1a,1b\n{JOSE},2,5,8\n{ZOE},2,5,\n{JORG},1,2\n{JORG},3,4\n")
    assert [(work.row, work.candidates) for work in held(intake)] == [(2, (JOSE,)), (3, (ZOE,))]
    assert len(counted(intake)) == 2


def test_unknown_columns_are_reported(table):
    intake = table(f"student,1a,1a working,9z,,Unused\n{JOSE},5,2+3,7,8,\n")
    assert answers(intake) == [(JOSE, {"1a": "5"})]
    assert intake.notices == [
        "table.csv: these columns name no part and were not read: '1a working', '9z', 'column E'."
    ]


def test_repeated_columns(table):
    first, second = table(f"student,1a,1a\n{JOSE},,5\n{ZOE},4,5\n").submissions
    assert (first.answers, first.damaged) == ({"1a": "5"}, {})
    assert (second.answers, list(second.damaged)) == ({"1a": "4 | 5"}, ["1a"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,first,second\n1,2,3\n", "no column names a part; row 1 has 'student'.*'1a'"),
        ("who,1a\n1,2\n", "no column says who the student is"),
        ("student,part,answer\n1,9z,3\n", "cannot tell which part is meant by '9z'"),
        (
            "Email address,Response 1\na@x.edu,3\n",
            "cannot tell which part is meant by 'Response 1'",
        ),
    ],
)
def test_a_named_file_that_cannot_be_used(table, text, message):
    with pytest.raises(UserError, match=rf"table\.csv: {message}"):
        table(text)


def test_a_row_for_each_answer(table):
    intake = table(
        f"student,part,answer\n{JOSE},1a,5\n{ZOE},1(a),6\n{JOSE},1b,7\n{JOSE},1a,8\n{ZOE},7q,9\n"
    )
    assert answers(intake) == [
        (JOSE, {"1a": "5", "1b": "7"}),
        (ZOE, {"1a": "6"}),
        (JOSE, {"1a": "8"}),
    ]
    assert "'7q'" in intake.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "student,part,template,kind,answer,tolerance,mistakes\n"
        f"{JOSE},1a,additivity,line,-4 + 2*x,0.05,a=1; b=2; c=3; d=4; e=5; f=6; g=7; h=8\n",
        f"student,part,typed,read_as,verdict,mistake,points\n{JOSE},1a,'-4 + 2*x,2x-4,correct,,1\n",
    ],
)
def test_our_own_key_and_results(table, text):
    intake = table(text)
    assert (answers(intake), intake.notices) == ([(JOSE, {"1a": "-4 + 2*x"})], [])


def test_microsoft_forms(table):
    intake = table(
        "ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,1a Slope,"
        "Points - 1a Slope,Feedback - 1a Slope\n"
        "1,7/27/26 19:00:00,7/27/26 19:06:23,al@x.edu,Al Roe,0,,2.5,0,Hm\n"
        "2,7/27/26 19:00:00,7/27/26 19:07:00,anonymous,,0,,3,0,\n",
        students=[Student("1", email="jo@x.edu"), Student("2", email="al@x.edu")],
    )
    assert (answers(intake), intake.notices) == ([("2", {"1a": "2.5"})], [])
    assert f"{intake.submissions[0].at:%F %T}" == "2026-07-27 19:06:23"
    assert [work.reason for work in held(intake)] == ["No student is named."]


def test_google_quiz(table):
    intake = table(
        "Timestamp,Username,Total score,1a,1a [Score],1a [Feedback]\n"
        "2027/02/03 9:40:22 AM EST,jmuster@example.edu,1 / 2,7,1 / 1,Good\n"
    )
    assert (answers(intake), intake.notices) == ([(JORG, {"1a": "7"})], [])


def test_canvas_quiz_report(table):
    intake = table(
        "name,id,sis_id,section,section_id,section_sis_id,submitted,attempt,"
        "8812: 1a Slope?,1.0,8813: 1(b) Gap?,2.0,n correct,n incorrect,score\n"
        "Zoë O'Sample,502,,A,5,,2027-02-03 23:30:00 UTC,1,2.5,0.0,-8,2.0,1,1,2.0\n",
        students=CANVAS_CLASS,
    )
    assert (answers(intake), intake.notices) == ([(ZOE, {"1a": "2.5", "1b": "-8"})], [])


def test_moodle_quiz_report(table):
    intake = table(
        "Last name,First name,Email address,State,Started on,Completed,Time taken,Grade/10.00,"
        "Response 1,Question 2,Response 2,Right answer 2,Question 3,Response 3\n"
        "Muster,Jörg,jmuster@example.edu,Finished,x,3 February 2027  9:40 AM,5 mins,3,"
        "part 1: 56; part 2: ; part 3: -3,Odds?,0.25,0.2,(1b) Gap?,8\n"
        "Ejemplo,José,jejemplo@example.edu,In progress,x,-,-,-,-,Odds?,-,0.2,(1b) Gap?,-\n"
    )
    assert answers(intake) == [(JORG, {"1a": "56", "1c": "-3", "2a": "0.25", "1b": "8"})]
    assert intake.notices == []


@pytest.mark.parametrize(
    ("cells", "student"),
    [
        ("12345,,", JOSE),
        ("12345.0,,", JOSE),
        ("jmuster,,", JORG),
        (",JMuster@Example.edu,", JORG),
        ("typo,jmuster@example.edu,", JORG),
        ("12347,home@elsewhere.org,", JORG),
        (",,jorg muster", JORG),
        ("12347,,Jo", JORG),
    ],
)
def test_matching(table, cells, student):
    assert answers(table(f"id,email,name,1a\n{cells},5\n")) == [(student, {"1a": "5"})]


@pytest.mark.parametrize(
    ("cells", "candidates", "reason"),
    [
        ("12345,jmuster@example.edu,", (JOSE, JORG), "are different students"),
        ("12345,,Jörg Muster", (JOSE, JORG), "are different students"),
        ("99,,Jörg Muster", (JORG,), "'99' is not on the roster"),
        (",jmuster@elsewhere.org,", (), "is not on the roster"),
        ("12345,stranger@example.edu,", (JOSE,), "is not the address of"),
        (",,", (), "No student is named"),
    ],
)
def test_held(table, cells, candidates, reason):
    others = "".join(f",{student.email},,1\n" for student in CLASS[:2])
    (work,) = held(table(f"id,email,name,1a\n{others}{cells},5\n"))
    assert (work.candidates, work.answers) == (candidates, {"1a": "5"})
    assert reason in work.reason


def test_lost_zeros_that_fit_two(table):
    students = [Student("123", "Jo Doe"), Student("00123", "Al Roe")]
    assert held(table("student,1a\n123,5\n", students=students))[0].candidates == ("00123", "123")
    named = table("student,name,1a\n123,Al Roe,5\n", students=students)
    assert answers(named) == [("00123", {"1a": "5"})]
    intact = table("student,1a\n123,5\n00123,6\n", students=students)
    assert answers(intact) == [("123", {"1a": "5"}), ("00123", {"1a": "6"})]


def test_ids_that_differ_in_case(table):
    students = [Student("ann"), Student("Ann"), Student("bob")]
    intake = table("student,1a\nAnn,1\nANN,2\nBOB,3\n", students=students)
    assert answers(intake) == [("Ann", {"1a": "1"}), ("bob", {"1a": "3"})]
    assert held(intake)[0].candidates == ("Ann", "ann")


def test_a_roster_of_names_matches_by_name(table):
    intake = table("Email,Name,1a\njo@x.edu,Jo Doe,5\n", students=[Student("Doe, Jo", "Doe, Jo")])
    assert answers(intake) == [("Doe, Jo", {"1a": "5"})]


def test_exam_versions(table):
    intake = table(
        "student,name,VERSION,1a\n7,Jo,b,1\n8,Al,Version A,2\nA,Bo,,3\n9,Cy,Q,4\n,,A,5\n",
        students=[],
        versions=["A", "B"],
    )
    assert [(s.student, s.name, s.version) for s in counted(intake)] == [
        ("7", "Jo", "B"),
        ("8", "Al", "A"),
    ]
    assert [(work.candidates, work.version, work.reason) for work in held(intake)] == [
        (("A",), "", "No version is given."),
        (("9",), "", "There is no version 'Q'."),
        ((), "A", "No student is named."),
    ]


def test_an_exam_key_has_the_version_under_student(table):
    (submission,) = table(
        "student,part,answer\nB,1a,5\n", students=[], versions=["A", "B"]
    ).submissions
    assert (submission.student, submission.version) == ("B", "B")
