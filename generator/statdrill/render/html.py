"""HTML: single files that work offline, with MathML and inline plots."""

from functools import cache, lru_cache
from html import escape
from typing import Any

import jinja2
from markupsafe import Markup

from statdrill.errors import located
from statdrill.kinds import kind_of
from statdrill.paper import Paper
from statdrill.problem import Problem, letter
from statdrill.render import phrases, plot_svg, unsupported, wrap_blocks, wrap_math
from statdrill.render.markup import Element, converter

_TAGS = {
    "Paragraph": "p",
    "Heading": "h3",
    "BlockQuote": "blockquote",
    "Item": "li",
    "CodeBlock": "pre",
    "Code": "code",
    "Strong": "strong",
    "Emphasis": "em",
    "HtmlBlock": "p",
}


def _write(element: Element | str) -> str:
    if isinstance(element, str):
        return escape(element, quote=False)
    if element.tag == "Table":
        return _table(element)
    inner = "".join(map(_write, element.children))
    if element.tag == "List":
        start = element.detail
        return f"<ul>{inner}</ul>" if start is None else f'<ol start="{start:d}">{inner}</ol>'
    if element.tag == "CodeBlock":
        return f'<pre tabindex="0">{inner}</pre>'
    if tag := _TAGS.get(element.tag):
        return f"<{tag}>{inner}</{tag}>"
    return {"HardBreak": "<br>", "Rule": "<hr>"}.get(element.tag, inner)


def _table(table: Element) -> str:
    rows = []
    for row in table.children:
        assert isinstance(row, Element)
        cells = []
        for align, cell in zip(table.detail, row.children, strict=False):
            inner = _write(cell)
            tag = "th" if row.tag == "TableHead" and inner else "td"
            side = "left" if align == "None" else align.lower()
            cells.append(f'<{tag} style="text-align:{side}">{inner}</{tag}>')
        rows.append(f"<tr>{''.join(cells)}</tr>")
    head, body = rows[0], "".join(rows[1:])
    return (
        '<div class="scroll" tabindex="0"><table class="ruled">'
        f"<thead>{head}</thead><tbody>{body}</tbody></table></div>"
    )


def _math(latex: str, display: bool) -> str:
    body = wrap_math.wrapped(latex, display)
    return f'<span class="display">{body}</span>' if display else body


_convert = converter(_write, _math, plain_numbers=True)
with_latex = converter(
    _write,
    lambda latex, display: (r"\[ %s \]" if display else r"\(%s\)") % escape(latex),
    plain_numbers=True,
)
"""The same HTML with its math left as LaTeX, for a site that has MathJax."""


@lru_cache(maxsize=1024)
def text(markdown: str) -> Markup:
    return Markup(wrap_blocks.wrapped(_convert(markdown)))


@lru_cache(maxsize=1024)
def inline(markdown: str) -> Markup:
    """Text of one paragraph, without the paragraph."""
    return Markup(without_paragraph(wrap_blocks.wrapped(_convert(markdown))))


def without_paragraph(block: str) -> str:
    """HTML without its paragraph tags, if it is one paragraph."""
    return block[3:-4] if block.startswith("<p>") and block.count("<p>") == 1 else block


@cache
def environment(package: str = "statdrill.render") -> jinja2.Environment:
    """The pages in `package`'s folder `pages`, which may extend and import the ones here."""
    packages = dict.fromkeys((package, "statdrill.render"))
    pages = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(each, "pages") for each in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )

    @cache
    def control(name: str) -> object:
        return pages.get_template(f"controls/{name}.html").module

    pages.filters |= {
        "control": lambda part: control(kind_of(part).control),
        "text": text,
        "inline": inline,
        "svg": lambda figure: Markup(plot_svg.svg(figure)),
        "letter": letter,
        "points": phrases.points,
        "score": phrases.score,
        "facts": phrases.facts,
        "prompt": phrases.prompt,
        "lettered": phrases.lettered,
        "worked": phrases.worked,
        "moment": phrases.moment,
    }
    pages.globals |= {"worth": phrases.worth, "ROUNDING": phrases.ROUNDING}
    return pages


def _page(name: str, **context: Any) -> str:
    return environment().get_template(name).render(context)


def problem(item: Problem, solution: bool = False) -> str:
    """One problem as a fragment, for a notebook."""
    return _page("fragment.html", problem=item, solution=solution)


def page(item: Problem, solution: bool = False) -> str:
    """One problem as a page of its own."""
    return _page("single.html", problem=item, solution=solution)


def paper(item: Paper, solution: bool = False) -> str:
    return _page("solutions.html" if solution else "handout.html", paper=item)


def check(item: Problem, issued: bool = False) -> None:
    """Raise if any of the problem's text cannot be shown as written, naming the text.

    Once a problem is `issued`, its wording stands, and only broken math is refused.
    """
    for place, markdown in phrases.texts(item):
        with located(place):
            if issued:
                _convert(markdown)
            else:
                check_text(markdown)


@lru_cache(maxsize=4096)
def check_text(markdown: str) -> None:
    """Raise if the math is broken, or if something would be left out, such as an image."""
    _convert(markdown)
    unsupported.refuse(markdown)
