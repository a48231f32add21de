"""What a column's header says that it holds: who, when, or nothing that matters here."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypeAlias
from unicodedata import normalize

Role: TypeAlias = Literal[
    "id", "login", "email", "canvas", "name", "first", "last",
    "version", "time", "started", "attempt", "finished", "channel", "part", "answer", "other",
]  # fmt: skip
Roles: TypeAlias = dict[Role, list[int]]
"""The columns in each role, the most reliable first."""

IDENTITY: tuple[Role, ...] = ("id", "login", "email", "canvas", "name", "first", "last")
MAX_TITLE_ROWS = 50

MOODLE_IDS = "id number, id-nummer, numéro d'identification, número de id, codice identificativo"
# Each list starts with the header to prefer. Moodle and the forms translate theirs.
_HEADERS: dict[Role, str] = {
    "id": f"""student id, sis user id, sis id, student number, student no, student nr, student #,
        student id number, student code, {MOODLE_IDS}, org defined id, matriculation number,
        matric no, matrikelnummer, matrikelnr, matrikel, matricule, matrícula, matricola,
        numéro étudiant, numéro d'étudiant, studentnummer, candidate number, registration number,
        roll number, roll no, university id, campus id, sid, uid, emplid, id no, id, user id,
        student, students, identifier, external reference""",
    "login": """sis login id, login id, login, username, netid, user, anmeldename, benutzername,
        nutzername, nom d'utilisateur, nombre de usuario, gebruikersnaam, nome utente,
        nome de usuário""",
    "email": """email address, email, emails, mail, student email, student email address,
        university email, school email, e-mail-adresse, adresse de courriel, adresse e-mail,
        adresse mail, courriel, dirección de correo, dirección de correo electrónico, correo,
        correo electrónico, indirizzo email, endereço de e-mail, e-mailadres, recipient email""",
    "name": """name, names, full name, student name, display name, sortable name, first and last
        name, nom complet, nombre completo, vollständiger name, naam""",
    "first": """first name, given name, given names, forename, first, vorname, prénom, nombre,
        nome, voornaam, recipient first name""",
    "last": """last name, surname, family name, last, nachname, nom de famille, nom, apellidos,
        apellido, apellido(s), cognome, sobrenome, achternaam, apelido,
        recipient last name""",
    "version": "version, exam version, test version, paper version",
    "time": """last modified time, completion time, timestamp, submitted, submitted at,
        submitted on, submission time, submission date, completed, date submitted, zeitstempel,
        horodateur, horodatage, marca temporal, carimbo de data/hora, informazioni cronologiche,
        tijdstempel, fertigstellungszeit, heure de fin, hora de finalización, date time, saved,
        end date, recorded date, beendet, abgeschlossen, terminé, terminé le, finalizado,
        completado, completato, terminato, completo, concluído, concluída, voltooid, afgerond,
        beëindigd, ora di completamento, hora de conclusão, tijd van voltooien""",
    "started": """start time, startzeit, heure de début, hora de inicio, ora di inizio, begintijd,
        start date, started, started on, begonnen, begonnen am, commencé, commencé le, comenzado,
        comenzado el, iniziato, iniciado, iniciado em, gestart, gestart op""",
    "attempt": "attempt, attempt number, attempt #, versuch, tentative, intento, tentativo, poging",
    "finished": "finished",
    "channel": "distribution channel",
    "part": "part, label, question, item",
    "answer": "typed, answer, response, student answer",
    "other": """section, section id, section sis id, groups, group, integration id, root account,
        institution, department, suspended, state, status, état, statut, estado, stato, situação,
        time taken, duration, verbrauchte zeit, dauer, temps utilisé, durée, tiempo requerido,
        duración, tempo impiegato, durata, tempo utilizado, duração, gebruikte tijd, duur,
        sections, submission id, max points, ip address, progress, response id, user language,
        location latitude, location longitude, score, total score,
        total points, quiz feedback, grade posted time, n correct, n incorrect, points,
        end-of-line indicator""",
}
_POLITE = re.compile(r"^\W*(please )?(what is |what's |enter |type )?your |\s*\(\D*\)\W*$", re.I)
# For a table with no header above in that role: "Banner ID", "Campus e-mail".
_LOOSE: dict[Role, re.Pattern[str]] = {
    "id": re.compile(
        r"(?!course|class|group|team|term|response|submission|attempt|question|login|canvas)"
        r"[a-z ]{1,25}[ _-]id",
        re.IGNORECASE,
    ),
    "email": re.compile(r"(?!parent|advis|instructor)[a-z ]{1,25}[ _]e-?mail( address)?", re.I),
}
_CANVAS_IDS = ("sisuserid", "sisloginid", "sisid")
_CANVAS_TOTALS = ("currentscore", "unpostedfinalscore", "ncorrect")
_FORM_TIMES = (
    "starttime", "startzeit", "heurededebut", "horadeinicio", "oradiinizio", "begintijd",
    "completiontime",
)  # fmt: skip


@lru_cache(maxsize=4096)
def squashed(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, normalize("NFKD", text.replace("#", "no")).casefold()))


_KNOWN = {
    squashed(header): (role, rank)
    for role, headers in _HEADERS.items()
    for rank, header in enumerate(headers.split(","))
}


def roles_of(header: Sequence[str]) -> Roles:
    cells = [_POLITE.sub("", cell[:100]) for cell in header]
    keys = ["" if cell == "Sid" else squashed(cell) for cell in cells]  # SID is a header
    ranked = sorted((_KNOWN[key][1], column) for column, key in enumerate(keys) if key in _KNOWN)
    roles: Roles = defaultdict(list)
    for _, column in ranked:
        roles[_KNOWN[keys[column]][0]].append(column)

    def move(key: str, to: Role) -> None:
        source = roles[_KNOWN[key][0]]
        roles[to] += [column for column in source if keys[column] == key]
        source[:] = [column for column in source if keys[column] != key]

    if any(key in keys for key in _FORM_TIMES):
        move("id", "other")  # Microsoft Forms counts its responses there
    elif _is_canvas(keys):
        move("id", "canvas")
        move("student", "name")
    for role, pattern in _LOOSE.items():
        if all(keys[column] == "student" for column in roles[role]):
            loose = [at for at, cell in enumerate(cells) if pattern.fullmatch(cell)]
            roles[role] += [column for column in loose if keys[column] not in _KNOWN][:1]
    if len(roles["id"]) > 1 and not (roles["name"] or roles["last"]):
        move("student", "name")
    if roles["first"] and not roles["last"]:
        move("name", "last")  # Vorname and Name
    return {role: columns for role, columns in roles.items() if columns}


def _is_canvas(keys: Sequence[str]) -> bool:
    """An instructor's own "Student,ID,Section" is not Canvas's, and its ID is the campus's."""
    return "id" in keys and any(key in keys for key in _CANVAS_IDS + _CANVAS_TOTALS)


def identity_columns(roles: Roles) -> list[int]:
    return sorted(column for role in IDENTITY for column in roles.get(role, ()))
