"""A paper's Typst source, in each of its layouts."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from statdrill.errors import count_of
from statdrill.kinds import kind_of
from statdrill.paper import Paper
from statdrill.problem import Part, Problem, labelled, part_labels
from statdrill.render import phrases, plot_svg
from statdrill.render.pdf.controls import CONTROLS
from statdrill.render.pdf.from_markdown import literal, markup
from statdrill.render.pdf.math import string
from statdrill.render.pdf.short_answers import answer, key_row

_PAGE_SIZES = {"letter": ("us-letter", 612), "a4": ("a4", 595)}
_SURELY_SHORT = 32
"""Text of up to this many lines fits a page, with no need to measure it."""
_GAP = "#v(1.6*part-gap,weak:true)"
_ROOM = {"homework": 30, "exam": 84}
"""The height of the space to work in under each part, in points."""


class _Page(NamedTuple):
    size: float
    margin: int
    columns: int = 1


_LAYOUTS = {
    "handout": _Page(11, 58),
    "solutions": _Page(10, 58),
    "key": _Page(10, 46),
    "drill": _Page(9, 38, 2),
}


def of(paper: Paper, solution: bool = False) -> str:
    """What the student is given, or its worked solutions."""
    if solution:
        return solutions(paper)
    return drill(paper) if paper.kind == "drill" else handout(paper)


def handout(paper: Paper) -> str:
    """Homework or an exam, to write on. Nothing in it depends on a key."""
    exam = paper.kind == "exam"
    rules = "Write each answer in its box. " + phrases.ROUNDING
    parts = [(label, part) for label, _, part in labelled(paper.problems)]
    circles = {label: kind_of(part).bubbles(part) for label, part in parts}
    bubbles = exam and all(circles.values())
    if bubbles:
        rules = "Choose one option for each part, and mark it on the answer sheet at the back."
    body = [
        _masthead(paper, "", _terms(paper), named=not exam),
        _identity(paper) if exam else "",
        f"#{markup(paper.settings.instructions)}",
        f"#{literal(rules)}",
    ]
    for number, problem in enumerate(paper.problems, 1):
        asked = [
            _part(label, part, _space(label, part, _ROOM[paper.kind], bubbles))
            for label, part in _labelled(number, problem)
        ]
        body += _problem(number, problem, asked)
    if bubbles:
        rows = "".join(f'("{label}",{count}),' for label, count in circles.items())
        most = max(circles.values())
        about = [literal("Fill in one circle for each part.")]
        head = _masthead(paper, ": answer sheet", about, False) + _identity(paper)
        body.append(f"#bubbles([{head}],{max(1, 470 // (19 * most + 40))},{rows})")
    return document(paper, "handout", "", body)


def solutions(paper: Paper) -> str:
    body = [_masthead(paper, ": solutions", [])]
    for number, problem in enumerate(paper.problems, 1):
        body += [_GAP, _together(problem.stem, _opening(number, problem), _SURELY_SHORT)]
        body += [f"#worked(0em,{markup(problem.setup)})"] if problem.setup else []
        for label, part in _labelled(number, problem):
            body.append(f'#hanging("{label}",sticky:true)[#{_prompt(part)}\n\n#{_printed(part)}]')
            body.append(f"#worked(2.2em,{markup(phrases.worked(part))})")
        if figure := problem.plot:
            body.append(f"#plotted({string(plot_svg.svg(figure))},{literal(figure.caption)})")
    return document(paper, "solutions", ": solutions", body)


def key(paper: Paper) -> str:
    """What a marker needs, on one page."""
    head = _masthead(paper, ": key", [literal(phrases.points(phrases.worth(*paper.problems)))])
    parts = [(label, part) for label, _, part in labelled(paper.problems)]
    foot = "Ranges include their ends. " if any(p.low != p.high for _, p in parts) else ""
    if any(part.routes for _, part in parts):
        foot += "Enter what each student wrote in answer-sheet.csv, and statdrill grade will "
        foot += "also find right work that follows from a wrong earlier answer."
    rows = "".join(key_row(label, part) for label, part in parts)
    return document(paper, "key", ": key", [f"#marking([{head}],{literal(foot)},{rows})"])


def drill(paper: Paper) -> str:
    """A booklet for self-study, with the answers at the back."""
    about = [literal("For self-study: the answers are at the back.")]
    body = [f"#across[{_masthead(paper, ': practice drill', about)}]"]
    back = ["#pagebreak()", f"#across[{_masthead(paper, ': answers', [])}]"]
    for number, problem in enumerate(paper.problems, 1):
        parts = list(_labelled(number, problem))
        asked = [f'#hanging("{n}")[#{_prompt(p, False)}\n\n#{_printed(p)}]' for n, p in parts]
        body += _problem(number, problem, asked, 0)
        back.append(_banner(number, problem))
        back += [f'#hanging("{label}",{answer(part)})' for label, part in parts]
    return document(paper, "drill", ": practice drill", body + back)


def document(paper: Paper, layout: str, suffix: str, body: list[str]) -> str:
    name, width = _PAGE_SIZES[paper.settings.paper]
    who = _owner(paper)
    footer = " · ".join(each if len(each) < 40 else each[:38] + "…" for each in who)
    if layout == "drill":
        footer += " · Practice drill, with answers"
    title = literal(paper.settings.title + suffix)
    start = f'#show: sheet.with({title},"{name}",{literal(footer)})'
    # Evaluated text has no positions, so Typst sees that a paragraph is one it has set before.
    whole = "\n\n".join([_preamble(layout, width), start, *body])
    return f'#eval({string(whole)},mode:"markup")'


def _owner(paper: Paper) -> list[str]:
    """Whose paper it is: the student's name and id, or the version."""
    student = paper.student
    if not student:
        return [f"{'Booklet' if paper.kind == 'drill' else 'Version'} {paper.id}"]
    return [student.name, student.id] if student.name else [student.id]


@cache
def _preamble(layout: str, width: int) -> str:
    size, margin, columns = _LAYOUTS[layout]
    column = (width - 2 * margin) * (1 if columns == 1 else 0.48)
    folder = files("statdrill.render.pdf")
    return "\n".join(
        [
            f"#let (type-size, margin) = ({size}pt, {margin}pt)",
            f"#let (columns, column) = ({columns}, {column:.0f}pt)",
            *((folder / f"{name}.typ").read_text("utf-8") for name in ("common", layout)),
        ]
    )


def _masthead(paper: Paper, suffix: str, facts: list[str], named: bool = True) -> str:
    who = [f"box(bold({literal(each)}))" for each in _owner(paper)] if named else []
    listed = "".join(f"{each}," for each in who + facts)
    settings = paper.settings
    return f"#masthead({literal(settings.course)},{literal(settings.title + suffix)},({listed}))"


def _terms(paper: Paper) -> list[str]:
    settings, count = paper.settings, len(paper.problems)
    terms = [count_of(count, "problem"), phrases.points(phrases.worth(*paper.problems))]
    if paper.kind == "exam":
        terms.append(f"Time allowed: {settings.minutes or '_' * 6} minutes")
    elif settings.deadline:
        terms.append(f"Due {phrases.moment(settings.deadline)}")
    return list(map(literal, terms))


def _identity(paper: Paper) -> str:
    if not paper.student:
        return f'#identity("","",{literal(_owner(paper)[0])})'
    return f"#identity(box({literal(paper.student.name)}),{literal(paper.student.id)},none)"


def _labelled(number: int, problem: Problem) -> Iterator[tuple[str, Part]]:
    return zip(part_labels(number, problem), problem.parts, strict=True)


def _banner(number: int, problem: Problem) -> str:
    return (
        f'#banner("{number}",{literal(problem.title)},"{phrases.points(phrases.worth(problem))}")'
    )


def _problem(
    number: int, problem: Problem, asked: list[str], short: int = _SURELY_SHORT
) -> Iterator[str]:
    """The stem stays with the first part, and no part is split."""
    yield _GAP
    for index, (part, body) in enumerate(zip(problem.parts, asked, strict=True)):
        text = "\n".join([part.ask, *part.options, "" if index else problem.stem])
        yield _together(text, body if index else _opening(number, problem) + body, short)


def _opening(number: int, problem: Problem) -> str:
    return f"{_banner(number, problem)}#{markup(problem.stem)}\n\n"


def _together(text: str, body: str, short: int) -> str:
    """`body` as a block that is kept on one page. It is measured first if `text` is long."""
    long = text.count("\n") + len(text) / 80 > short
    return f"#together({str(long).lower()})[{body}]"


def _prompt(part: Part, points: bool = True) -> str:
    worth = f' #box(small("[{phrases.points(part.points)}]"))' if points else ""
    return markup(phrases.prompt(part))[:-1] + worth + "]"


def _part(label: str, part: Part, space: str) -> str:
    return f'#hanging("{label}")[#{_prompt(part)}\n\n{space}]'


def _space(label: str, part: Part, room: int, bubbles: bool) -> str:
    if bubbles:
        return f"#{_printed(part)}#v(30pt)"
    return CONTROLS[kind_of(part).control].space(label, part, room)


def _printed(part: Part) -> str:
    return CONTROLS[kind_of(part).control].printed(part)
