"""The handouts' HTML, made fit for a site with MathJax and no style sheet of ours."""

import re
from functools import lru_cache
from html import escape, unescape

import msgspec

from statdrill.export.plain_math import plain_math
from statdrill.kinds import kind_of
from statdrill.problem import Mistake, Part, Plot
from statdrill.render import html, phrases
from statdrill.render.plot_svg import WIDTH

HOW_TO_TYPE = (
    "<p><em>Type each number as a plain decimal, with no fraction, percent sign, unit or "
    f"thousands separator. {phrases.ROUNDING}</em></p>"
)

_LONG = 80
_DISPLAY = "display:block;margin:0.5em 0;text-align:center;overflow-x:auto;overflow-y:hidden"
_RULE = "2px solid #555"
_STYLED = {
    '<div class="scroll" tabindex="0"><table class="ruled">': (
        '<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:0.8em auto;'
        f'border-top:{_RULE};border-bottom:{_RULE}">'
    ),
    "<thead><tr>": '<thead><tr style="border-bottom:1px solid #555">',
    '<th style="': '<th scope="col" style="padding:0.25em 0.8em;',
    '<td style="': '<td style="padding:0.25em 0.8em;',
    '<pre tabindex="0">': '<pre style="overflow-x:auto;white-space:pre">',
}
_MATH_OR_DOLLARS = re.compile(
    r"<pre.*?</pre>|<code>.*?</code>|\\\((.+?)\\\)|\\\[ (.+?) \\\]|(\$)(?=\$)", re.S
)
_WORDS = re.compile(r"\\text\{(?:[^{}\\]|\\[a-z]+\{\}|\\.)*\}")
_ESCAPED = re.compile(r"\\(?:&amp;|[%$#_{}])")
_RELATION = re.compile(r" (?== |\\approx )")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=4096)
def text(markdown: str) -> str:
    page = html.with_latex(_NOT_XML.sub("", markdown))
    if "<table" in page or "<pre" in page:
        for bare, styled in _STYLED.items():
            page = page.replace(bare, styled)
    # Markdown can spell a control character as an entity.
    return _MATH_OR_DOLLARS.sub(_for_mathjax, _NOT_XML.sub("", page))


def inline(markdown: str) -> str:
    """Text of one paragraph, without the paragraph."""
    return html.without_paragraph(text(markdown))


def escaped(words: str) -> str:
    """A title or a caption, safe in HTML and in XML."""
    return escape(_NOT_XML.sub("", " ".join(words.split())))


def with_lead(lead: str, block: str) -> str:
    """HTML with a few bold words put at its start."""
    lead = f"<strong>{lead}</strong>"
    return f"<p>{lead} {block[3:]}" if block.startswith("<p>") else f"<p>{lead}</p>{block}"


def prompt(part: Part, coefficient: str = "") -> str:
    """The question. `coefficient` names the one number of a line that is asked for, if not both."""
    form = kind_of(part).lms_precision(part, coefficient)
    return text(phrases.prompt(msgspec.structs.replace(part, precision=form)))


def options(part: Part) -> list[tuple[str, str]]:
    """Each option, with the letter that the solution calls it by, and its feedback."""
    mistakes = {int(mistake.value[0]): mistake for mistake in part.mistakes}
    return [
        (
            f"<strong>{letter}.</strong> {inline(option)}",
            inline(feedback(mistakes[index])) if index in mistakes else "",
        )
        for index, (letter, option) in enumerate(phrases.lettered(part))
    ]


def feedback(mistake: Mistake) -> str:
    """A mistake's title and feedback, as Markdown."""
    return f"**{mistake.title}.** {mistake.feedback}"


@lru_cache(maxsize=1024)
def untypeset(markdown: str) -> str:
    """Text of one paragraph, for a place where MathJax does not run."""

    def without_latex(found: re.Match[str]) -> str:
        latex = found[1] or found[2]
        return plain_math(unescape(latex)) if latex else found[0]

    page = html.with_latex(_NOT_XML.sub("", markdown))
    return html.without_paragraph(_MATH_OR_DOLLARS.sub(without_latex, _NOT_XML.sub("", page)))


def figure(plot: Plot, source: str) -> str:
    caption = escaped(plot.caption)
    return (
        f'<p><img src="{source}" alt="{caption}" width="{WIDTH}" '
        f'style="max-width:100%;height:auto"><br><small>{caption}</small></p>'
    )


def _for_mathjax(found: re.Match[str]) -> str:
    if not found.lastindex:
        return found[0]
    if found.lastindex == 3:
        # Two dollars in one run of text would start math.
        return "<span>$</span>"
    latex = _portable(found[found.lastindex])
    if found.lastindex == 1:
        return rf"\({latex}\)"
    # MathJax never wraps, so a long line is set in pieces. Canvas loads it for \( but not for \[.
    pieces = _sides(latex) if len(latex) > _LONG else [latex]
    body = "<wbr>".join([rf"\(\displaystyle {piece}\)" for piece in pieces])
    return f'<span style="{_DISPLAY}">{body}</span>'


def _sides(latex: str) -> list[str]:
    """An equation cut at its equals signs, into pieces that can each be set alone."""
    first, *rest = _split(latex) or [""]
    return [first, *["{}" + side for side in rest]]


def _split(latex: str) -> list[str]:
    """Split only outside braces and brackets."""
    if r"\begin" in latex:
        return [latex]
    pieces, held = [], ""
    for piece in _RELATION.split(latex):
        held = f"{held} {piece}" if held else piece
        if _is_closed(held):
            pieces.append(held)
            held = ""
    return [*pieces, held] if held else pieces


def _is_closed(latex: str) -> bool:
    count = latex.count
    return (
        count("{") == count("}")
        and count("(") == count(")")
        and count(r"\left") == count(r"\right")
    )


def _portable(latex: str) -> str:
    r"""MathJax 2 prints the backslash of `\text{R\&D}`, so such signs step out of the text."""
    if not _ESCAPED.search(latex):
        return latex
    return _WORDS.sub(lambda words: _ESCAPED.sub(r"}\g<0>\\text{", words[0]), latex)
