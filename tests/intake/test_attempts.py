"""Quiz and survey exports, in which a student may have several attempts."""

from datetime import datetime

import pytest

from sample_class import JOSE, ZOE, answers, held, read, write
from statdrill.intake.moodle_gaps import CUT_OFF


@pytest.fixture
def table(tmp_path):
    return lambda *lines: read(write(tmp_path, "\n".join(lines)))


@pytest.mark.parametrize(
    ("header", "day", "gap"),
    [
        ("ID-Nummer,Begonnen am,Beendet,Antwort 1", "14. Dezember 2026 ", "Teil {}: "),
        ("Matricule,Commencé le,Terminé,Réponse 1", "14 décembre 2026 ", "partie {} : "),
        ("Matricule,Commencé,Terminé,Réponse 1", "lundi 14 déc. 2026,", "partie {}\xa0: "),
        (
            "Número de ID,Comenzado el,Finalizado,Respuesta 1",
            "14 de diciembre de 2026",
            "parte {}: ",
        ),
        ("Matricola,Iniziato,Completato,Risposta 1", "14 dicembre 2026 ", "parte {}: "),
        ("Matrícula,Iniciado em,Completo,Resposta 1", "14 dezembro 2026 às", "parte {}: "),
        ("Studentnummer,Gestart op,Voltooid,Antwoord 1", "14 december 2026", "deel {}: "),
    ],
)
def test_moodle_in_other_languages(table, header, day, gap):
    def row(clock, first):
        cell = "; ".join(gap.format(n) + text for n, text in enumerate([first, "2", "B"], 1))
        return f'{JOSE},"{day} 9:00","{day} {clock}","{cell}"'

    intake = table(header, row("13:05", "1,2"), row("11:30", "69"))
    assert [(work.student, work.at, work.answers) for work in intake.submissions] == [
        (JOSE, datetime(2026, 12, 14, 13, 5), {"1a": "1,2", "1b": "2", "1c": "B"}),
        (JOSE, datetime(2026, 12, 14, 11, 30), {"1a": "69", "1b": "2", "1c": "B"}),
    ]
    assert intake.notices == []


NOON, ONE = "2026-12-14 12:00", "2026-12-14 13:00"


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Timestamp", NOON, NOON),
        ("Timestamp", NOON, ""),
        ("Timestamp", "14 grudnia 2026 13:05", "14 grudnia 2026 11:30"),
        ("Finished", ONE, NOON),
        ("Zakończono", ONE, NOON),
    ],
)
def test_differing_attempts_that_cannot_be_ordered_are_held(table, header, first, second):
    intake = table(
        f"{header},student,1a,1b",
        *(f"{first},{JOSE},1,", f"{second},{JOSE},2,"),
        *(f"{first},{ZOE},1,", f"{second},{ZOE},1.0,5"),
    )
    assert [(w.student, w.candidates, w.row) for w in held(intake)] == [
        ("", (JOSE,), 2),
        ("", (JOSE,), 3),
    ]
    assert [student for student, _ in answers(intake)] == [ZOE, ZOE]


def test_a_tie_that_a_later_attempt_settles(table):
    intake = table("Timestamp,id,1a", f"{ONE},{JOSE},3", f"{NOON},{JOSE},1", f"{NOON},{JOSE},2")
    assert held(intake) == []


@pytest.mark.parametrize(
    ("sign", "later", "earlier"), [("attempt", 10, 9), ("Started", NOON, "2026-12-14 11:00")]
)
def test_another_sign_breaks_a_tie(table, sign, later, earlier):
    intake = table(
        f"{sign},Completed,id,1a", f"{later},{ONE},{JOSE},2", f"{earlier},{ONE},{JOSE},1"
    )
    assert answers(intake) == [(JOSE, {"1a": "1"}), (JOSE, {"1a": "2"})]


def test_an_unfinished_moodle_attempt(table):
    intake = table("id,Completed,Response 2", f"{JOSE},{NOON},1", f"{JOSE},-,2", f"{ZOE},-,3")
    assert answers(intake) == [(JOSE, {"2a": "1"})]
    assert [work.candidates for work in held(intake)] == [(ZOE,)]
    assert intake.notices == ["table.csv: unfinished attempts give way to finished ones: row 3."]


@pytest.mark.parametrize("codes", ["", ",".join(['"{""ImportId"":""x""}"'] * 8)])
@pytest.mark.parametrize(("yes", "no"), [("True", "False"), ("1", "0")])
@pytest.mark.parametrize(("name", "wording"), [("Q2", "1a. Slope"), ("Q1a", "The slope")])
def test_qualtrics(table, codes, yes, no, name, wording):
    intake = table(
        f"StartDate,EndDate,Status,Finished,ResponseId,DistributionChannel,Q1,{name}",
        "Start Date,End Date,Response Type,Finished,Response ID,Distribution Channel,"
        f"What is your student ID?,{wording}",
        codes,
        f"{NOON},{NOON},0,{yes},R_1,anonymous,{JOSE},1",
        f"{ONE},{ONE},0,{no},R_2,anonymous,{JOSE},2",
        f"{ONE},{ONE},1,{yes},R_3,preview,{JOSE},3",
        f"{ONE},{ONE},0,{no},R_4,anonymous,{ZOE},4",
    )
    assert answers(intake) == [(JOSE, {"1a": "1"})]
    assert [(work.candidates, work.row) for work in held(intake)] == [((ZOE,), 7)]
    assert [notice[-6:] for notice in intake.notices] == ["row 6.", "row 5."]


def test_gradescope(table):
    columns = ("Score", "Weight", "Graded?", "Response", "Submitted At")
    intake = table(
        "Student ID,Submission ID,Max Points,"
        + ",".join(f"Question {n} {column}" for n in ("1.1", "1.2", "2") for column in columns),
        f"{JOSE},501,3,,1,false,5,{NOON} -0800,,1,false,6,{ONE} -0800,,1,false,7,{NOON} -0800",
    )
    assert (answers(intake), intake.notices) == ([(JOSE, {"1a": "5", "1b": "6", "2a": "7"})], [])
    assert intake.submissions[0].at.isoformat() == "2026-12-14T13:00:00-08:00"


@pytest.mark.parametrize(
    ("cell", "texts", "damaged"),
    [
        ("part 1: 47; part 2: ", ["47", CUT_OFF, CUT_OFF], ["1b", "1c"]),
        ("part 1: 47; part 2: 0.5", ["47", "0.5", CUT_OFF], ["1b", "1c"]),
        ("part 1: 4; part 3: B", ["4", CUT_OFF, "B"], ["1a", "1b"]),
        ("part 1: 4; part 2: 5; part 3: 6; part 4: 7", ["4", "5", "6"], ["1a", "1b", "1c"]),
    ],
)
def test_a_cell_that_moodle_cut(table, cell, texts, damaged):
    whole = f"{ZOE},part 1: 1; part 2: 2; part 3: 3"
    work, _ = table("id,Response 1", f"{JOSE},{cell}", whole).submissions
    assert (work.student, list(work.answers.values())) == (JOSE, texts)
    assert (list(work.damaged), work.suspect) == (damaged, {})


def test_too_few_gaps_in_every_row_mark_nothing_wrong(table):
    (work,) = table("id,Response 1", f"{JOSE},part 1: 47; part 2: 5").submissions
    assert (list(work.suspect), list(work.damaged)) == (["1a"], ["1b", "1c"])
