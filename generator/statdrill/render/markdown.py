"""Markdown as GitHub, Jupyter and VS Code read it: math in dollars, and money escaped."""

import re
from collections.abc import Iterator
from textwrap import indent

from statdrill.paper import Paper
from statdrill.problem import Problem, letter
from statdrill.render import phrases, plot_svg
from statdrill.render.markup import CODE_OR_MATH, escape_markdown, mathml, tidy_math

_WRAP = r"(?<=[^\n|`])\n(?![\n|`#>]|[-*] |\d+\. )"
_PIECE = re.compile(rf"{CODE_OR_MATH.pattern}|(?<!\\)[$<]|\](?=[(:])|{_WRAP}", re.S)


def text(markdown: str) -> str:
    """A problem's Markdown with its math in dollars, and its wrapped lines joined."""

    def piece(found: re.Match[str]) -> str:
        if found[0] == "\n":
            return " "
        if not found.lastindex:
            return found[0] if found[0][0] == "`" else "\\" + found[0]
        latex = " ".join(tidy_math(found[found.lastindex]).split())
        mathml(latex)
        return f"${latex}$" if found.lastindex == 1 else f"\n\n$${latex}$$\n\n"

    return re.sub(r" *\n\s*\n(?: (?=\S))?", "\n\n", _PIECE.sub(piece, markdown)).strip()


def problem(item: Problem, solution: bool = False, number: int | None = None) -> str:
    return "\n\n".join(filter(None, _problem(item, solution, number))) + "\n"


def paper(item: Paper, solution: bool = False) -> str:
    settings, student = item.settings, item.student
    facts = [settings.course, student.name if student else "", *phrases.facts(item)]
    if not student and not solution:
        facts += ["Name: " + "." * 30, "ID: " + "." * 15]
    head = [
        f"# {escape_markdown(settings.title)}{': solutions' if solution else ''}",
        " · ".join(escape_markdown(fact) for fact in facts if fact),
        *(() if solution else (text(settings.instructions), phrases.ROUNDING)),
    ]
    body = [problem(each, solution, number) for number, each in enumerate(item.problems, 1)]
    return "\n\n".join(filter(None, head)) + "\n\n" + "\n".join(body)


def _problem(item: Problem, solution: bool, number: int | None) -> Iterator[str]:
    yield f"## {f'{number}. ' if number else ''}{escape_markdown(item.title)}"
    yield text(item.stem)
    if solution:
        yield text(item.setup)
    for index, part in enumerate(item.parts):
        label = f"{number}{letter(index)}." if number else f"({letter(index)})"
        yield f"**{label}** {text(phrases.prompt(part))} *({phrases.points(part.points)})*"
        yield "\n".join(f"- **{key}.** {text(option)}" for key, option in phrases.lettered(part))
        if solution:
            yield indent(text(phrases.worked(part)), "> ", lambda _: True).replace("> \n", ">\n")
    if solution and item.plot:
        yield f"![{escape_markdown(item.plot.caption)}]({plot_svg.data_url(item.plot)})"
        yield f"*{escape_markdown(item.plot.caption)}*"
