"""Moodle XML: a category for each problem, and in it a cloze question for each version."""

import math
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache

from statdrill.algebra.numbers import MAX_PLACES, ZERO, Q, decimal
from statdrill.errors import UserError, located
from statdrill.export import lms_html
from statdrill.export.boxes import Box, boxes
from statdrill.export.quiz import Package, ProblemVersion, Quiz, place
from statdrill.problem import Part, letter
from statdrill.render import phrases
from statdrill.settings import Settings

MAX_WEIGHT = 99_999
"""The largest mark that Moodle's database holds."""
_WIDENER = "%0%-999999999999#Not correct."
"""A long wrong answer. A box is as wide as its longest answer, which must not be the key."""
_LOOKS_LIKE_CLOZE = re.compile(r"\{(?=#|\d*:)")
_NAME_LENGTH = 200


def write(quiz: Quiz) -> Package:
    # With the id, a second export of the same bank never mixes with the first.
    top = f"{quiz.settings.title} ({quiz.id[:6]})"
    out = [b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n']
    marks: dict[int, str] = {}
    total = ZERO
    for version in quiz.versions:
        problem = version.problem
        name = f"Problem {version.number}: {problem.title[:_NAME_LENGTH]}"
        if version.number not in marks:
            marks[version.number] = f"{name}: {phrases.score(phrases.worth(problem))}"
            total += phrases.worth(problem)
            path = lms_html.escaped("/".join(each.replace("/", "//") for each in (top, name)))
            category = f"<category><text>{path}</text></category>"
            out.append(f'<question type="category">{category}</question>\n'.encode())
        with located(place(version)):
            out.append(_question(version, f"{name}, version {version.name}").encode())
    out.append(b"</quiz>\n")
    steps = [
        "In the course's question bank, choose Import, then Moodle XML format, and upload it.",
        f'In a quiz, add one random question from each category under "{top}".',
        "Set each question's maximum mark:\n" + "\n".join(marks.values()),
        f"Above the questions, set the quiz's Maximum grade to {phrases.score(total)}.",
        _terms(quiz.settings),
        "In the quiz's review options, show General feedback (the worked solution) and Right "
        "answer only after the quiz is closed.",
    ]
    return Package(b"".join(out), steps)


def _terms(settings: Settings) -> str:
    """The step that sets attempts and time. By default Moodle allows any number of attempts."""
    step = f"In the quiz's settings, set Attempts allowed (under Grade) to {settings.tries or 1}"
    if settings.minutes:
        step += f", and Time limit (under Timing) to {settings.minutes} minutes"
    return step + "."


def _question(version: ProblemVersion, name: str) -> str:
    problem = version.problem
    solution = [lms_html.text(problem.setup)]
    for index, part in enumerate(problem.parts):
        solution.append(
            lms_html.with_lead(f"({letter(index)})", lms_html.text(phrases.worked(part)))
        )
    file = ""
    if version.png and problem.plot:
        solution.append(lms_html.figure(problem.plot, "@@PLUGINFILE@@/plot.png"))
        picture = b64encode(version.png).decode()
        file = f'<file name="plot.png" path="/" encoding="base64">{picture}</file>'
    return (
        f'<question type="cloze">\n<name><text>{lms_html.escaped(name)}</text></name>\n'
        f'<questiontext format="html">{_field("".join(_asked(version)))}</questiontext>\n'
        f'<generalfeedback format="html">{_field("".join(solution))}{file}</generalfeedback>\n'
        "</question>\n"
    )


def _asked(version: ProblemVersion) -> Iterator[str]:
    parts = version.problem.parts
    fields = [boxes(part) for part in parts]
    points = [
        each
        for part, own in zip(parts, fields, strict=True)
        for each in [box.points for box in own] or [part.points]
    ]
    whole = _weights(tuple(points))
    weights = iter(whole)
    yield _outside(lms_html.text(version.problem.stem))
    if any(fields):
        yield lms_html.HOW_TO_TYPE
    if any(points) and whole != points:
        yield (
            f"<p><em>This problem is worth {phrases.points(sum(points, ZERO))}. Moodle divides "
            f"that into {sum(whole)} equal shares, and shows each answer's mark in shares.</em></p>"
        )
    for index, (part, own) in enumerate(zip(parts, fields, strict=True)):
        yield _outside(lms_html.with_lead(f"({letter(index)})", lms_html.prompt(part)))
        if not own:
            yield f"<div>{_choice(part, next(weights))}</div>"
        for box in own:
            before = f"{lms_html.inline(box.coefficient).capitalize()}: " if box.coefficient else ""
            after = f" {lms_html.inline(part.unit)}" if part.unit and not before else ""
            yield f"<p>{before}{_number(box, next(weights))}{_outside(after)}</p>"


@lru_cache(maxsize=256)
def _weights(points: Sequence[Q]) -> list[int]:
    """Whole numbers in proportion to the points. With any other weight, Moodle shows the key."""
    if not any(points):
        return [1] * len(points)
    scale = math.lcm(*[int(each.denominator) for each in points])
    weights = [int(each * scale) for each in points]
    if scale > 1 or sum(weights) > MAX_WEIGHT:
        common = math.gcd(*weights)
        weights = [weight // common for weight in weights]
    if sum(weights) > MAX_WEIGHT:
        raise UserError(
            f"points: Moodle needs whole weights that total {MAX_WEIGHT} or less, and these "
            "points have none. Give them fewer decimals."
        )
    return weights


def _number(box: Box, weight: int) -> str:
    # Moodle shows the first answer as the right one, and takes the first that matches.
    near = min(box.key - box.low, box.high - box.key)
    answers = [f"={_within(box.key, near)}"]
    if box.high - box.low > 2 * near:
        answers.append(f"={_within((box.low + box.high) / 2, (box.high - box.low) / 2)}")
    # This feedback is shown in a pop-up, which MathJax does not reach.
    answers += [
        f"%0%{_within(value, margin)}#{_inside(lms_html.untypeset(lms_html.feedback(mistake)))}"
        for value, margin, mistake in box.mistakes
    ]
    return f"{{{weight}:NUMERICAL:{'~'.join(answers)}~{_WIDENER}}}"


def _within(value: Q, margin: Q) -> str:
    return f"{decimal(value, MAX_PLACES + 1)}:{decimal(margin, MAX_PLACES + 1)}"


def _choice(part: Part, weight: int) -> str:
    """A choice as radio buttons, since a drop-down shows no math. It is shuffled already."""
    answers = [
        ("=" if index == part.key[0] else "%0%")
        + _inside(option)
        + (f"#{_inside(feedback)}" if feedback else "")
        for index, (option, feedback) in enumerate(lms_html.options(part))
    ]
    return f"{{{weight}:MULTICHOICE_V:{'~'.join(answers)}}}"


def _outside(html: str) -> str:
    """HTML outside an answer field, escaped so that none of it starts one."""
    return _LOOKS_LIKE_CLOZE.sub("&#123;", html)


@lru_cache(maxsize=2048)
def _inside(html: str) -> str:
    """HTML inside an answer field. The importer decodes entities once, then drops backslashes."""
    html = html.replace("&", "&amp;").replace("}", r"\}").replace("#", r"\#")
    # Some releases take the # of "&#126;" for the start of feedback. The browser decodes this.
    html = html.replace("~", r"&amp;\#126;")
    return html + " " if html.endswith("\\") else html


def _field(html: str) -> str:
    return f"<text><![CDATA[{html.replace(']]>', ']]]]><![CDATA[>')}]]></text>"
