"""Every family, and awkward text and math, in every layout."""

from collections import Counter

import pytest
from msgspec.structs import replace

import drawn
from exams.pages import astray, paper, reader, squeezed, texts
from statdrill import draw
from statdrill.algebra.numbers import Q
from statdrill.authoring.library import shipped
from statdrill.render.pdf import source
from statdrill.render.pdf.engine import compiled
from statdrill.student import Student

MARGINS = {source.handout: 58, source.solutions: 58, source.key: 46, source.drill: 38}
AWKWARD = (
    'Pr(>|t|) <2e-16 R&D #panic() $5 and $6 @ref // not /* a */ comment "a" it\'s -- ~ ] <x> = +'
)


def with_stem(stem):
    return replace(draw("additivity", seed=1), stem=stem)


def every_layout(problems, **settings):
    for layout, margin in MARGINS.items():
        kind = "drill" if layout is source.drill else "exam"
        pdf = compiled(layout(paper(problems, kind, **settings)))
        assert astray(pdf, margin) == [], layout.__name__
        yield layout, pdf


@pytest.mark.parametrize("template", shipped("templates"))
def test_every_family_stays_on_the_page(template):
    problems = [problem for _, problem in drawn.problems(template, 3, 3)]
    problems.append(drawn.with_options(drawn.dealers(template, 1)[0])[0][1])
    for _, pdf in every_layout(problems, paper="a4"):
        whole = "".join(texts(pdf))
        for number, problem in enumerate(problems, 1):
            assert all(f"{number}{chr(97 + n)}" in whole for n in range(len(problem.parts)))
        assert "\\" not in whole


@pytest.mark.parametrize("template", shipped("templates"))
def test_a_handout_does_not_depend_on_the_keys(template):
    problem = draw(template, seed=1)
    other = (Q(123456), Q(7))
    parts = [
        replace(part, key=other, low=other, high=other, mistakes=(), method="?", solution="?")
        for part in problem.parts
    ]
    blind = replace(problem, parts=tuple(parts), values={}, setup="?", plot=None, shuffle=0)
    for kind in ("exam", "homework"):
        assert source.handout(paper([problem], kind)) == source.handout(paper([blind], kind))


def test_a_stem_stays_with_its_table_and_first_part():
    problems = [draw("additivity", seed=seed) for seed in range(9)]
    pages = texts(compiled(source.handout(paper(problems))))
    for number, problem in enumerate(problems, 1):
        (page,) = [page for page in pages if squeezed(f"{number}. {problem.title}") in page]
        assert squeezed("".join(drawn.table(problem.stem)[-1])) in page
        assert f"{number}a" in page


def test_text_stays_text():
    problem = with_stem(f"{AWKWARD}\n\n```\n{AWKWARD}\n```\n\n| a |\n|---|\n| #x $ @y |")
    choice = replace(problem.parts[-1], options=(AWKWARD, "b", "c", "d"))
    problem = replace(problem, title=AWKWARD, parts=(choice,))
    student = Student("#id\\", AWKWARD)
    pdf = compiled(source.handout(paper([problem], "exam", student, title=AWKWARD, course=AWKWARD)))
    page = texts(pdf)[0]
    assert page.count(squeezed(AWKWARD)) == 7
    assert "#x$@y" in page
    assert "#id\\" in page
    assert reader(pdf).metadata.title == AWKWARD
    assert not any("Date" in name for name in reader(pdf).metadata)


@pytest.mark.parametrize(
    ("latex", "printed"),
    [
        (r"1{,}200 + 5\% - 0.20", "1,200+5%−0.20"),
        (r"\operatorname{logit}(p) \approx \beta_0", "logit(p)≈β0"),
        (r'\text{a \# \$ // c} / d; e, f "', "a#$//c/d;e,f"),
        (r"\begin{pmatrix} 1 & -2 \\ 3 & 4 \end{pmatrix}", "1−234"),
        (r"\begin{aligned} a &= 12 \\ &= 34 \end{aligned}", "a=12=34"),
        (r"\begin{cases} 1 & \text{if so} \\ 0 & \text{if not} \end{cases}", "1ifso0ifnot"),
        (r"\begin{array}{l|r} 5 & 6 \\ \hline 7 & 8 \end{array}", "5678"),
        (r"\bar x \hat y \widehat{\text{odds}} \overline{ab} \tilde z \vec v x''", "oddab"),
        (r"\sqrt{17} \sqrt[3]{x} \binom{n}{k} \sum_{i=1}^n \underbrace{a}_{b} \boxed{9}", "17"),
        (r"\left. \frac{41}{2} \right| \{ [0, 1) \mathbf{X} \phantom{x} \! \cancel{y} {}^2", "41"),
    ],
)
def test_math(latex, printed):
    pdf = compiled(source.handout(paper([with_stem(rf"Start \({latex}\) \[{latex}\] End")])))
    between = texts(pdf)[0].split("Start")[1].split("End")[0]
    assert Counter(between) >= Counter(printed * 2)
    assert "\\" not in between


TERMS = " + ".join(rf"{n}.25 x_{{{n}}}" for n in range(30))
WIDE = {
    "sum": rf"\[ y = {TERMS} = 7 \] and \( {TERMS} \)",
    "brackets": rf"\[ y = \left( \frac12 + {TERMS} \right) \]",
    "fraction": rf"\[ y = \frac{{{TERMS}}}{{2}} \]",
    "root": rf"\[ \sqrt{{{TERMS[:198]} 1}} + e^{{{TERMS[:198]} 1}} \]",
    "matrix": rf"\[ \begin{{pmatrix}} {' & '.join(['-10.25'] * 16)} \end{{pmatrix}} \]",
    "words": rf"\[ \text{{{'many words ' * 14}}} \]",
    "table": "|" + " Heading |" * 18 + "\n|" + "--:|" * 18 + "\n|" + " 1234.5 |" * 18,
    "wordy table": "| a | b |\n|---|---|\n" + f"| {'long words ' * 20} " * 2 + "|",
    "long table": "| a | b |\n|---|---|\n" + "| left | right |\n" * 120,
    "code": "```\n" + "column  " * 16 + "\n" + "x" * 300 + "\n```",
    "long word": "w" * 200,
}


@pytest.mark.parametrize("name", WIDE)
def test_what_is_too_wide_wraps_or_shrinks(name):
    for layout, pdf in every_layout([with_stem(WIDE[name] + "\n\nThe end.")]):
        assert layout is source.key or "Theend." in "".join(texts(pdf))


def test_a_wrapped_equation_keeps_its_order():
    page = texts(compiled(source.drill(paper([with_stem(WIDE["sum"])], "drill"))))[0]
    assert "29.25x29=7" in page


def test_long_titles_and_names_wrap():
    student = Student("i" * 60, "Wolfeschlegelstein " * 8)
    problem = replace(draw("additivity", seed=1), title="A long title " * 15)
    assert list(every_layout([problem], student=student, title="Title " * 33, course="c" * 200))
