"""Canvas quizzes. A question there takes one number, and each group draws its question alone."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from statdrill.algebra.expression import names
from statdrill.algebra.numbers import HALF, ZERO, Q, rounded, unit
from statdrill.algebra.syntax import parse
from statdrill.errors import UserError, located
from statdrill.export import lms_html, qti
from statdrill.export.boxes import Box, boxes
from statdrill.export.quiz import Package, ProblemVersion, Quiz, place
from statdrill.kinds import kind_of
from statdrill.problem import Part, Problem, letter
from statdrill.render import phrases
from statdrill.settings import Settings

ENTRY_PLACES = 4
"""The browser rounds what a student types to this many decimals."""
MAX_TEXT = 16_384
"""Canvas replaces a longer question with an apology."""
_SCALES = (0, 3, 6)
_IMPORT = "In the course's Settings, choose Import Course Content, then QTI .zip file; upload it."


class _QuizItem(NamedTuple):
    label: str
    """1a; or 1c_1 and 1c_2 for the two numbers of a line."""
    title: str
    points: Q
    xml: str


def write(quiz: Quiz) -> Package:
    """One quiz, which draws each of its questions from a group of its own."""
    ident, pictures = f"q{quiz.id}", dict[str, bytes]()
    groups: dict[str, list[_QuizItem]] = defaultdict(list)
    for version in quiz.versions:
        with located(place(version)):
            for item in _items(ident, version, _figure(version, pictures), alone=True):
                groups[item.label].append(item)
    sections = [
        qti.pick_one(f"{ident}_{label}", own[0].title, own[0].points, (item.xml for item in own))
        for label, own in groups.items()
    ]
    total = sum((own[0].points for own in groups.values()), ZERO)
    notice = "<p>Each question stands alone: read its own setting and numbers.</p>"
    meta = _meta(quiz.settings, total, notice)
    files = qti.assessment(ident, quiz.settings.title, chain.from_iterable(sections), meta)
    steps = [_IMPORT, f'Under Quizzes, open "{quiz.settings.title}", set its dates and publish it.']
    return Package(_zip(ident, [ident], files, pictures), steps + _release_steps(quiz.settings))


def write_versions(quiz: Quiz) -> Package:
    """A quiz for each version, in which a problem's parts share its numbers."""
    ident, pictures = f"q{quiz.id}", dict[str, bytes]()
    papers: dict[str, list[_QuizItem]] = defaultdict(list)
    for version in quiz.versions:
        with located(place(version)):
            papers[version.name] += _items(ident, version, _figure(version, pictures), alone=False)
    files: dict[str, list[str]] = {}
    for name, items in papers.items():
        meta = _meta(quiz.settings, sum((item.points for item in items), ZERO), "")
        title = f"{quiz.settings.title}, version {name}"
        files |= qti.assessment(f"{ident}_v{name}", title, (item.xml for item in items), meta)
    steps = [
        _IMPORT,
        "Under Quizzes, edit each version: in Assign To, replace Everyone with its own students "
        "or section. Then set its dates and publish it.",
    ]
    content = _zip(ident, [f"{ident}_v{name}" for name in papers], files, pictures)
    return Package(content, steps + _release_steps(quiz.settings))


def _items(quiz: str, version: ProblemVersion, figure: str, alone: bool) -> Iterator[_QuizItem]:
    """A problem's questions. If `alone`, each is drawn by itself, so it repeats the stem."""
    problem, number = version.problem, version.number
    ident = f"{quiz}_v{version.name}_"
    stem, setup = lms_html.text(problem.stem), lms_html.text(problem.setup)
    if not alone:
        title = f"Problem {number}"
        html = f"<h3>{title}: {lms_html.escaped(problem.title)}</h3>{stem}"
        yield _QuizItem(
            str(number), title, ZERO, qti.passage(f"{ident}{number}", title, _within_limit(html))
        )
    for index, part in enumerate(problem.parts):
        label = f"{number}{letter(index)}"
        solution = lms_html.text(phrases.worked(part))
        if alone:
            solution = setup + _earlier_answers(problem, part) + solution + figure
        else:
            solution = setup + solution if index == 0 else solution
            solution += figure if part is problem.parts[-1] else ""
        own: list[Box | None] = [*boxes(part)] or [None]
        for position, box in enumerate(own, 1):
            name, title = label, f"Problem {label}"
            if box and box.coefficient:
                name, title = f"{label}_{position}", f"{title}, {box.coefficient.split()[0]}"
            ask = lms_html.prompt(part, box.coefficient if box else "")
            if alone:
                html = (
                    stem + _earlier_questions(problem, index) + lms_html.with_lead("Question.", ask)
                )
            else:
                html = lms_html.with_lead(f"({letter(index)})", ask)
            worth = box.points if box else part.points
            head = (ident + name, f"{title}, version {version.name}", worth)
            with located(f"parts.{part.name}"):
                if box:
                    scale, low, high = _range(part, box)
                    html = _within_limit(html + _how_to_type(scale))
                    xml = qti.number(*head, html, solution, low, high)
                else:
                    options = lms_html.options(part)
                    xml = qti.choice(
                        *head, _within_limit(html), solution, options, int(part.key[0])
                    )
            yield _QuizItem(name, title, worth, xml)


def _range(part: Part, box: Box) -> tuple[int, Q, Q]:
    """What to multiply the answer by so that Canvas can mark it, and the range then accepted."""
    step = unit(ENTRY_PLACES)
    for digits in _SCALES:
        scale = 10**digits
        # Where the ends round to. An end half way goes inwards, or a whole wrong step would pass.
        low = (box.low * scale / step + HALF) // 1 * step
        high = -((HALF - box.high * scale / step) // 1) * step
        mistakes = [rounded(wrong.value * scale, ENTRY_PLACES) for wrong in box.mistakes]
        if (
            part.places <= ENTRY_PLACES + digits
            and low <= rounded(box.key * scale, ENTRY_PLACES) <= high
            and not any(low <= mistake <= high for mistake in mistakes)
        ):
            return scale, low, high
    raise UserError(
        f"Canvas keeps {ENTRY_PLACES} decimals, too few to mark this answer. Ask for fewer "
        "places, or leave the part out with `parts`."
    )


def _how_to_type(scale: int) -> str:
    if scale == 1:
        return lms_html.HOW_TO_TYPE
    return (
        f"<p><strong>Multiply that answer by {scale:,} and type the result,</strong> because "
        f"Canvas keeps only {ENTRY_PLACES} decimals.</p>{lms_html.HOW_TO_TYPE}"
    )


def _earlier_questions(problem: Problem, index: int) -> str:
    """The parts before this one, since it may speak of "that cell" or "part (a)"."""
    if not index:
        return ""
    asks = "".join(
        lms_html.with_lead(f"({letter(each)})", lms_html.text(problem.parts[each].ask))
        for each in range(index)
    )
    summary = "<summary>What led up to this question (not to be answered here)</summary>"
    return f'<details style="margin-bottom:1em">{summary}{asks}</details>'


def _earlier_answers(problem: Problem, part: Part) -> str:
    """The answers to other parts that this part's working starts from."""
    used = _names(part.routes)
    found = [
        lms_html.text(each.ask) + lms_html.text(rf"Answer: \({_key_in_latex(each)}\)")
        for each in problem.parts
        if not used.isdisjoint(each.slots)
    ]
    if not found:
        return ""
    return f"<p>The working uses these results.</p><blockquote>{''.join(found)}</blockquote>"


def _key_in_latex(part: Part) -> str:
    return kind_of(part).in_latex(part.key, part.places, part.variable)


@lru_cache(maxsize=1024)
def _names(routes: tuple[str, ...]) -> frozenset[str]:
    return frozenset(name for route in routes for name in names(parse(route)))


def _within_limit(html: str) -> str:
    """The HTML, refused if it is too long for Canvas."""
    if len(html) > MAX_TEXT:
        raise UserError(
            f"Canvas takes {MAX_TEXT} characters of HTML in a question, and this has {len(html)}. "
            "Shorten the stem or its tables."
        )
    return html


def _figure(version: ProblemVersion, pictures: dict[str, bytes]) -> str:
    if not (version.png and version.problem.plot):
        return ""
    # A plot gives answers away, so its name must not be guessable.
    path = f"plots/{sha256(version.png).hexdigest()[:20]}.png"
    pictures[path] = version.png
    return lms_html.figure(version.problem.plot, f"%24IMS-CC-FILEBASE%24/{path}")


def _meta(settings: Settings, total: Q, notice: str) -> dict[str, str]:
    meta = {
        "description": lms_html.text(settings.instructions) + notice,
        "shuffle_answers": "false",
        "scoring_policy": "keep_highest",
        "hide_results": "always" if settings.solutions != "submit" else "until_after_last_attempt",
        "quiz_type": "assignment",
        "points_possible": qti.points(total),
        "show_correct_answers": "true",
        "allowed_attempts": str(settings.tries or 1),
        "available": "false",
    }
    return meta | ({"time_limit": str(settings.minutes)} if settings.minutes else {})


def _release_steps(settings: Settings) -> list[str]:
    if settings.solutions == "submit":
        return []
    return [
        'When all have finished, tick "Let Students See Their Quiz Responses" in the quiz\'s '
        "details to show the worked solutions."
    ]


def _zip(
    ident: str, quizzes: list[str], files: Mapping[str, list[str]], pictures: Mapping[str, bytes]
) -> bytes:
    out = io.BytesIO()
    texts = {"imsmanifest.xml": [qti.manifest(ident, quizzes, pictures)], **files}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as package:
        # Neither way of adding a file dates it, so the same export gives the same bytes.
        for path, pieces in texts.items():
            with package.open(path, "w") as file:
                file.writelines(piece.encode() for piece in pieces)
        for path, picture in pictures.items():
            package.writestr(zipfile.ZipInfo(path), picture)
    return out.getvalue()
