"""Files saved from the handout: loose, in folders and in zips."""

import zipfile
from datetime import UTC, datetime

import pytest

from sample_class import (
    CANVAS_CLASS,
    CLASS,
    JORG,
    JOSE,
    SAMPLES,
    ZOE,
    answers,
    counted,
    held,
    read,
    saved,
    write,
    xlsx,
    zipped,
)
from statdrill.errors import UserError
from statdrill.intake import found_files
from statdrill.tables import zips


@pytest.fixture
def download(tmp_path):
    return lambda members, **options: read(write(tmp_path, zipped(members), "all.zip"), **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["0012345.answers.json", "hw.answers (1).json.txt", "mine"])
def test_loose(tmp_path, name, encoding):
    text = saved(answers={"1a": " −2 ", "1b": "", "1c": "46085", "2a": None})
    intake = read(write(tmp_path, text.encode(encoding), name))
    (work,) = intake.submissions
    assert (work.student, work.answers, work.suspect) == (JOSE, {"1a": "−2", "1c": "46085"}, {})
    assert (work.at, work.source, work.row) == (datetime(2025, 2, 3, 14, tzinfo=UTC), name, None)
    assert intake.notices == []


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (saved()[:-9], "is damaged"),
        ("", "is damaged"),
        ('{"a":' * 100_000, "is damaged"),
        (saved(answers=["56"]), "is damaged"),
        ("[1]", "not an answer file"),
        (saved(statdrill=2), "newer statdrill"),
        (saved(assignment="hw2"), "for another assignment"),
        (saved(name="x" * 2**20), "limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_one_broken_file_does_not_stop_the_class(tmp_path, content, notice):
    intake = read(write(tmp_path, content, "a.json"), write(tmp_path, saved(ZOE), "b.json"))
    assert answers(intake) == [(ZOE, {"1a": "56"})]
    (message,) = intake.notices
    assert message.startswith("a.json was not read: ") and notice in message


def test_a_file_with_every_answer_blank_is_only_a_notice(tmp_path):
    intake = read(write(tmp_path, saved(answers={"1a": " "}), "a.json"))
    assert intake.submissions == []
    assert intake.notices == [f"a.json: '{JOSE}' saved it with every answer blank."]


def test_edited_by_hand(tmp_path):
    text = saved(answers={"1a": "@", "1b": "\ud800", "9z": "1"}).replace('"@"', "0.50")
    intake = read(write(tmp_path, text))
    assert answers(intake) == [(JOSE, {"1a": "0.50", "1b": "?"})]
    assert "'9z'" in intake.notices[0]


def test_a_clock_that_runs_ahead(tmp_path):
    path = write(tmp_path, saved(saved="2999-01-01T00:00:00Z"))
    (work,) = read(path).submissions
    assert work.at == datetime(2999, 1, 1, tzinfo=UTC)
    assert work.received == datetime.fromtimestamp(path.stat().st_mtime, UTC)


def test_folder(tmp_path):
    write(tmp_path, saved(), "in/a.answers.json")
    write(tmp_path, zipped({"x.json": saved(ZOE)}), "in/late/more.zip")
    write(tmp_path, "id,name\n1,Jo\n", "in/roster.csv")
    write(tmp_path, f"student,part,answer,tolerance\n{JORG},1a,5,0\n", "in/instructor/key.csv")
    write(tmp_path, "%PDF-", "in/scan.pdf")
    write(tmp_path, "x", "in/.DS_Store")
    intake = read(tmp_path / "in")
    assert [(s.student, s.source) for s in counted(intake)] == [
        (JOSE, "in/a.answers.json"),
        (ZOE, "in/late/more.zip/x.json"),
    ]
    key, roster, others = intake.notices
    assert key.startswith("in/instructor/key.csv was not read: it is a key")
    assert roster.startswith("in/roster.csv was not read: no column names a part")
    assert others == "in: these are not answer files and were not read: 'scan.pdf'."


def test_nothing_inside(tmp_path, download):
    (tmp_path / "in").mkdir()
    assert read(tmp_path / "in").notices == ["in: the folder is empty."]
    assert download({}).notices == ["all.zip: the zip is empty."]


@pytest.mark.parametrize("students", [CLASS, CANVAS_CLASS], ids=["plain", "canvas"])
@pytest.mark.parametrize(
    "name",
    [
        "musterjörg_503_88123_hw.answers-1.json",
        "musterjorg_LATE_503_88123_hw.answers.json",
        "Jörg Muster_4411_assignsubmission_file_/hw.answers.json",
        "Jörg Muster_4411_assignsubmission_file_hw.answers.json",
        "HW 3_jmuster_attempt_2027-02-03-09-40-22_hw.answers.json",
        "123-456 - Jörg Muster - Feb 3, 2027 940 AM/hw.answers.json",
        "jmuster\\hw.answers.json",
        f"{JORG}.answers.json",
    ],
)
def test_the_name_that_an_lms_gives(download, students, name):
    own = download({name: saved(JORG), f"__MACOSX/._{name}": "\0"}, students=students)
    assert (answers(own), own.notices) == ([(JORG, {"1a": "56"})], [])
    (work,) = held(download({name: saved(JOSE)}, students=students))
    assert (work.candidates, work.answers) == ((JOSE, JORG), {"1a": "56"})


@pytest.mark.parametrize(
    ("name", "uploaded", "late"),
    [
        ("musterjorg_503_88123_hw.json", None, False),
        ("musterjorg_LATE_503_88123_hw.json", None, True),
        ("musterjorg_503_88123_LATE_hw.json", None, False),
        ("HW_jmuster_attempt_2027-02-03-09-40-22_hw.json", datetime(2027, 2, 3, 9, 40, 22), False),
        ("1-2 - Jörg Muster - Feb 3, 2027 940 PM/hw.json", datetime(2027, 2, 3, 21, 40), False),
        ("1-2 - Jörg Muster - 3 February 2027 1205 AM/a.json", datetime(2027, 2, 3, 0, 5), False),
    ],
)
def test_what_an_lms_says_of_the_time(download, name, uploaded, late):
    (work,) = download({name: saved(JORG)}).submissions
    assert (work.student, work.uploaded, work.marked_late) == (JORG, uploaded, late)


def test_anonymous_uploads(download):
    intake = download({"Participant_77_assignsubmission_file/a.json": saved()})
    assert answers(intake) == [(JOSE, {"1a": "56"})]


def test_a_student_cannot_answer_for_a_classmate(download):
    table = f"Timestamp,student,1a\n2999-01-01 9:00,{JORG},1\n2999-01-01 9:00,{JOSE},2\n"
    intake = download({"musterjorg_503_1_mine.csv": table})
    assert [(s.student, s.at) for s in counted(intake)] == [(JORG, None)]
    assert held(intake)[0].candidates == (JOSE, JORG)


def test_zipped_tables(download):
    form = (SAMPLES / "form-responses.csv").read_bytes()
    intake = download({"HW 3.csv": form, "late.xlsx": xlsx(A=[["student", "1a"], [JORG, 4]])})
    assert [submission.student for submission in counted(intake)] == [JOSE, ZOE, JOSE, JORG]


@pytest.mark.parametrize(
    ("make", "notice"),
    [
        (lambda: zipped({"b.zip": zipped({"c.json": saved()})}), "nested more than 2 deep"),
        (lambda: zipped({"b.json": " " * (found_files.MAX_INNER_BYTES + 1)}), "a zip within a zip"),
        (lambda: zipped({f"{n}.json": "" for n in range(1001)}), "a zip within a zip"),
        (lambda: zipped({"b.json": saved()}, zipfile.ZIP_BZIP2), "packed in an unusual way"),
        (lambda: zipped({"b.json": saved()})[:60], "damaged or cut short"),
        (lambda: zipped({"b.json": saved()}, 0).replace(b"hw3", b"hw4"), "damaged inside the zip"),
    ],
)
def test_one_students_zip(download, make, notice):
    intake = download({"a.zip": make(), "z.json": saved(ZOE)})
    assert answers(intake) == [(ZOE, {"1a": "56"})]
    (message,) = intake.notices
    assert notice in message


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (found_files, "MAX_FILES"),
        (found_files, "MAX_UNPACKED_BYTES"),
        (zips, "MAX_DIRECTORY_BYTES"),
    ],
)
def test_limits_on_the_whole_zip(download, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(UserError, match=r"all\.zip: .*(more than the limit|too many files)"):
        download({f"{n}.json": saved() for n in range(3)})


def test_named_files_that_cannot_be_opened(tmp_path):
    with pytest.raises(UserError, match=r"absent\.json: there is no such file"):
        read(tmp_path / "absent.json")
    with pytest.raises(UserError, match=r"all\.zip: the file is damaged"):
        read(write(tmp_path, zipped({"a.json": saved()})[:60], "all.zip"))
