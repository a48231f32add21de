"""On a phone, everything on a page is in sight without scrolling sideways."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from drawn import problems
from helpers import command, ok, rows, write
from statdrill.authoring.library import shipped
from statdrill.marking.feedback import explain
from statdrill.marking.marker import mark_problem
from statdrill.render import html

WIDTHS = (320, 360, 390)
OUT_OF_SIGHT = """() => {
  const faults = [];
  const fault = (what, each) => faults.push(`${what}: ${each.textContent.slice(0, 90)}`);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls");
  for (const each of document.querySelectorAll("main :is(.scroll, pre, p, .display, .body, .stem)"))
    if (each.scrollWidth > each.clientWidth + 1 && !each.querySelector(".fit"))
      fault("too wide", each);
  for (const each of document.querySelectorAll("main :is(math, table, pre)")) {
    const { left, right, width } = each.getBoundingClientRect();
    if (width && (left < 0 || right > innerWidth)) fault("off the screen", each);
    if (parseFloat(getComputedStyle(each).fontSize) < 10.5) fault("too small", each);
  }
  return faults;
}"""
ALL_PARTS = """
{% extends "base.html" %}
{% from "problem.html" import section %}
{% block style %}{% if site %}{% include "site.css" %}{% endif %}{% endblock %}
{% block main %}{% for problem in problems %}
{% call(part, label) section(problem, loop.index, true) %}{{ (part | control).field(part, label) }}
{% for told in feedback(problem, part) %}<div class="verdict">{{ told | text }}</div>{% endfor %}
{% endcall %}{% endfor %}{% endblock %}
"""
WIDE = r"""
title = "A wide problem"
stem = '''
| Hospital | Admissions | Readmissions | Mean stay (days) | \(\hat\beta_1\) | Rate | Region |
|:--|--:|--:|--:|--:|--:|:--|
| Northumberland General | 12,480 | 1,932 | 5.25 | −0.125 | 15.48% | North-east |
| St Bartholomew | 9,115 | 1,207 | 4.75 | 0.375 | 13.24% | London |

```
------------------------------------------------------------------------------
        stay | Coefficient  Std. err.      t    P>|t|     [95% conf. interval]
-------------+----------------------------------------------------------------
         age |   .0412345   .0101234     4.07   0.000     .0213456    .0611234
       _cons |   2.123456   .7654321     2.77   0.006     .6212345    3.625678
------------------------------------------------------------------------------
```

\[ \hat y=12.5+0.25\,\text{age}-1.75\,\text{weight}+0.125\,\text{age}\times\text{weight} \]
\[ s=\sqrt{\frac{(12.5-10.25)^2+(8.75-10.25)^2+(9.5-10.25)^2+(10.25-10.25)^2}{4-1}} \]
\[ p=\frac{1}{1+e^{-(1.125+0.375\times 12.5-0.625\times 3.25+0.125\times 12.5\times 3.25)}} \]
Here \(\text{the rate of readmission within thirty days of leaving hospital}=r\).
'''
draw = { n = "2..90" }

[parts.twice]
ask = "What is twice {{ n }}?"
answer = "2 * n"
"""


def faults(page):
    found = []
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 740})
        found += [f"{width} px, {fault}" for fault in page.evaluate(OUT_OF_SIGHT)]
    return found


def feedback(problem, part):
    for mistake in part.mistakes:
        typed = [each.typed(mistake.value) if each is part else "" for each in problem.parts]
        yield explain(problem, part, mark_problem(problem, typed)[problem.parts.index(part)])


def widest(template):
    """Of many shapes, those with the longest table row, line of output and piece of math."""
    drawn = [problem for _, problem in problems(template, 8, most_shapes=8)]
    found = [
        max(drawn, key=lambda p: max(map(len, re.findall(pattern, str(p))), default=0))
        for pattern in (r"\\n\|.*?\\n", r"```.*?```", r"\\\\\[.*?\\\\\]", r"\\\\\(.*?\\\\\)")
    ]
    return list({id(problem): problem for problem in found}.values())


def shown(page, text):
    base = '{% extends "base.html" %}{% block main %}{{ body | text }}{% endblock %}'
    page.set_content(html.environment().from_string(base).render(body=text))
    return page


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 320, "height": 740})


@pytest.fixture
def wide_bank(tmp_path):
    write(tmp_path / "wide.toml", WIDE)
    names = ("wide.toml", "missing-cell", "non-reference", "logistic-interaction")
    return write(tmp_path / "b.toml", "".join(f'[[problems]]\ntemplate = "{n}"\n' for n in names))


@pytest.fixture
def serving():
    servers = []

    def start(*arguments):
        started = command(*arguments, "--port", 0)
        servers.append(subprocess.Popen(started, stdout=subprocess.PIPE, encoding="utf-8"))
        return re.search(r"http://\S+/", servers[-1].stdout.readline())[0]

    yield start
    for server in servers:
        server.kill()
        server.communicate()


@pytest.mark.parametrize("template", shipped("templates"))
def test_every_family_fits_with_its_solution_and_feedback(phone, template):
    source, drawn = html.environment("statdrill.web").from_string(ALL_PARTS), widest(template)
    for site in (False, True):
        phone.set_content(source.render(problems=drawn, site=site, feedback=feedback))
        assert not faults(phone)


def test_an_instructors_wide_problem_fits_every_page_of_a_class(
    phone, wide_bank, tmp_path, serving, accessible
):
    folder = tmp_path / "hw"
    ok("homework", wide_bank, "--students", 1, "--out", folder, "--seed", "a-phone-seed")
    key = rows(folder / "instructor/key.csv")
    wrong = {row["part"]: row["mistakes"].split(";")[0].partition("=")[2] or "1" for row in key}
    table = f"student,{','.join(wrong)}\ns001,{','.join(wrong.values())}\n"
    ok("grade", folder, write(tmp_path / "answers.csv", table))
    serving("serve", folder)
    files = ("handouts", "instructor/solutions", "results/feedback")
    addresses = [(folder / each / "s001.html").as_uri() for each in files]
    for address in (*addresses, rows(folder / "instructor/links.csv")[0]["link"]):
        phone.goto(address)
        expect(phone.get_by_text("North-east")).to_be_visible()
        assert not faults(phone), address
    accessible(phone)


def test_an_instructors_wide_problem_fits_in_practice(phone, tmp_path, serving):
    write(tmp_path / "wide.toml", WIDE)
    bank = write(tmp_path / "bank.toml", '[[problems]]\ntemplate = "wide.toml"\n')
    phone.goto(serving("practice", bank, "--no-browser", "--data", tmp_path / "data"))
    expect(phone.get_by_text("North-east")).to_be_visible()
    assert not faults(phone)


def test_a_table_too_wide_for_the_screen_puts_each_heading_beside_its_cell(phone):
    shown(phone, re.search(r"^\|.*\|$", WIDE, re.M)[0] + "\n" + "|--" * 7 + "|\n" + "| 7 " * 7)
    assert phone.locator("tbody td").nth(2).inner_text().split() == ["Readmissions", "7"]
    phone.set_viewport_size({"width": 1280, "height": 860})
    assert phone.locator("tbody td").nth(2).inner_text() == "7"


def test_wrapped_output_keeps_its_text_and_its_numbers_under_their_headings(phone):
    output = (
        "                          Estimate Std. Error t value Pr(>|t|)    \n"
        "(Intercept)                10.0000     0.9200  10.875  < 2e-16 ***\n"
        "distance:vehicleMotorbike   1.0000     0.1790   2.588   0.0113 *  \n"
    )
    assert shown(phone, f"```\n{output}```").locator("pre").text_content() == output
    boxes = [phone.get_by_text(text).bounding_box() for text in ("Estimate", "10.875", "0.0113")]
    assert len({(box["x"], box["width"], box["height"]) for box in boxes}) == 1


def test_what_cannot_wrap_says_that_there_is_more(phone):
    shown(phone, r"\[ \begin{pmatrix}" + " & ".join(["1.25"] * 12) + r"\end{pmatrix} \]")
    cue = "getComputedStyle(document.querySelector('.scroll'), '::before').content"
    phone.wait_for_function(f"{cue}.includes('Scroll sideways')")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    phone.set_viewport_size({"width": 1280, "height": 860})
    phone.wait_for_function(f"{cue} === 'none'")
