"""Moodle XML: a category for each problem, and in it a cloze question for each version."""

import math
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache

from statdrill.algebra.numbers import MAX_PLACES, ZERO, Q, decimal
from statdrill.errors import UserError, located
from statdrill.export import wording
from statdrill.export.boxes import Box, boxes
from statdrill.export.quiz import Package, Quiz, Version, place
from statdrill.problem import Part, letter
from statdrill.render import phrases
from statdrill.settings import Settings

MAX_WEIGHT = 99_999
"""The largest mark that Moodle's database holds."""
_WIDENER = "%0%-999999999999#Not correct."
"""A box is as wide as its longest answer, so this one keeps the width from telling the key's."""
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
            path = wording.plain("/".join(each.replace("/", "//") for each in (top, name)))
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
    """Left alone, Moodle allows any number of attempts, and counts the best."""
    step = f"In the quiz's settings, set Attempts allowed (under Grade) to {settings.tries or 1}"
    if settings.minutes:
        step += f", and Time limit (under Timing) to {settings.minutes} minutes"
    return step + "."


def _question(version: Version, name: str) -> str:
    problem = version.problem
    solution = [wording.text(problem.setup)]
    for index, part in enumerate(problem.parts):
        solution.append(wording.led(f"({letter(index)})", wording.text(phrases.worked(part))))
    file = ""
    if version.png and problem.plot:
        solution.append(wording.figure(problem.plot, "@@PLUGINFILE@@/plot.png"))
        picture = b64encode(version.png).decode()
        file = f'<file name="plot.png" path="/" encoding="base64">{picture}</file>'
    return (
        f'<question type="cloze">\n<name><text>{wording.plain(name)}</text></name>\n'
        f'<questiontext format="html">{_field("".join(_asked(version)))}</questiontext>\n'
        f'<generalfeedback format="html">{_field("".join(solution))}{file}</generalfeedback>\n'
        "</question>\n"
    )


def _asked(version: Version) -> Iterator[str]:
    parts = version.problem.parts
    fields = [boxes(part) for part in parts]
    points = [
        each
        for part, own in zip(parts, fields, strict=True)
        for each in [box.points for box in own] or [part.points]
    ]
    whole = _weights(tuple(points))
    weights = iter(whole)
    yield _outside(wording.text(version.problem.stem))
    if any(fields):
        yield wording.HOW_TO_TYPE
    if any(points) and whole != points:
        yield (
            f"<p><em>This problem is worth {phrases.points(sum(points, ZERO))}. Moodle divides "
            f"that into {sum(whole)} equal shares, and shows each answer's mark in shares.</em></p>"
        )
    for index, (part, own) in enumerate(zip(parts, fields, strict=True)):
        yield _outside(wording.led(f"({letter(index)})", wording.prompt(part)))
        if not own:
            yield f"<div>{_choice(part, next(weights))}</div>"
        for box in own:
            before = f"{wording.inline(box.coefficient).capitalize()}: " if box.coefficient else ""
            after = f" {wording.inline(part.unit)}" if part.unit and not before else ""
            yield f"<p>{before}{_number(box, next(weights))}{_outside(after)}</p>"


@lru_cache(maxsize=256)
def _weights(points: Sequence[Q]) -> list[int]:
    """Whole numbers in proportion: Moodle prints a part with any other weight, key and all."""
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
        f"%0%{_within(value, margin)}#{_inside(wording.untypeset(wording.feedback(mistake)))}"
        for value, margin, mistake in box.wrongs
    ]
    return f"{{{weight}:NUMERICAL:{'~'.join(answers)}~{_WIDENER}}}"


def _within(value: Q, margin: Q) -> str:
    return f"{decimal(value, MAX_PLACES + 1)}:{decimal(margin, MAX_PLACES + 1)}"


def _choice(part: Part, weight: int) -> str:
    """Radio buttons, since a drop-down shows no math; not shuffled, since each version is."""
    answers = [
        ("=" if index == part.key[0] else "%0%")
        + _inside(option)
        + (f"#{_inside(feedback)}" if feedback else "")
        for index, (option, feedback) in enumerate(wording.options(part))
    ]
    return f"{{{weight}:MULTICHOICE_V:{'~'.join(answers)}}}"


def _outside(html: str) -> str:
    return _LOOKS_LIKE_CLOZE.sub("&#123;", html)


@lru_cache(maxsize=2048)
def _inside(html: str) -> str:
    """HTML within a part. The importer decodes entities once, then drops the backslashes."""
    html = html.replace("&", "&amp;").replace("}", r"\}").replace("#", r"\#")
    # Some releases take the # of "&#126;" for the start of feedback. The browser decodes this.
    html = html.replace("~", r"&amp;\#126;")
    return html + " " if html.endswith("\\") else html


def _field(html: str) -> str:
    return f"<text><![CDATA[{html.replace(']]>', ']]]]><![CDATA[>')}]]></text>"
