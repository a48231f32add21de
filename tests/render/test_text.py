import json
import re
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

import statdrill
from drawn import problems
from helpers import ok
from statdrill.authoring.library import shipped
from statdrill.render import html, markdown, plot_svg


def test_markup_in_text_stays_text():
    page = html.text("R&D <script>x</script> [a](javascript:b) ![c](http://d/e) `Pr(>|t|)` <2e-16")
    assert page == (
        "<p>R&amp;D &lt;script&gt;x&lt;/script&gt; a (javascript:b) c "
        "<code>Pr(&gt;|t|)</code> &lt;2e-16</p>"
    )
    assert "<b>" not in html.text(r"\(\text{<b>x</b>}\)")


def test_a_number_that_starts_a_line_is_a_list_only_with_its_stop():
    assert html.text("up by\n4.1 kg") == "<p>up by 4.1 kg</p>"
    assert html.text("a\n\n2. b\n3. c") == '<p>a</p><ol start="2"><li>b</li><li>c</li></ol>'


def test_every_text_of_a_problem_stays_text_on_its_page():
    tag, problem = "<script>x</script>", statdrill.draw("additivity")
    parts = [replace(part, ask=tag, unit=tag, solution=tag) for part in problem.parts]
    page = html.page(replace(problem, title=tag, stem=tag, parts=parts), solution=True)
    assert "<script" not in page and "&lt;script" in page and "&lt;div" not in page


def test_dollars_are_money_and_percent_signs_eat_nothing():
    assert html.text("$42 and $8") == "<p>$42 and $8</p>"
    assert "<mn>7</mn>" in html.text(r"\(5% + 7\)")
    assert markdown.text(r"$42 or \( x_1 \)") == r"\$42 or $x_1$"
    assert markdown.text("a\n\\[ y \\]\nb") == "a\n\n$$y$$\n\nb"


def test_a_bar_in_math_does_not_split_a_table_cell():
    page = html.text("| a | b |\n|--|--:|\n| \\(|x|\\) | 0.20 |")
    assert page.count("<td") == 2 and '"text-align:right">0.20<' in page


@pytest.mark.parametrize("template", shipped("templates"))
def test_pages_stand_alone_and_plots_stay_in_their_frame(template):
    for _, problem in problems(template, 12, most_shapes=3):
        page = html.page(problem, solution=True)
        assert not re.search(r"src=|href=|@import|url\(|\\\(|\\\[", page)
        if problem.plot:
            drawing = ElementTree.fromstring(plot_svg.svg(problem.plot))
            _, _, width, height = map(float, drawing.get("viewBox").split())
            for path in drawing.iter("{http://www.w3.org/2000/svg}path"):
                for x, y in re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path.get("d")):
                    assert 0 <= float(x) <= width and 0 <= float(y) <= height


def test_a_line_of_one_point_is_named_in_the_legend_alone():
    pins = {"J": 3, "K": 2, "i": 2, "j": 2}
    drawing = statdrill.draw("missing-cell", seed="1", pins=pins).plot
    rows = [series.label for series in drawing.series[:3]]
    texts = [each for each in ElementTree.fromstring(plot_svg.svg(drawing)) if each.text in rows]
    assert [each.text for each in texts] == rows and len({each.get("y") for each in texts}) == 1


def test_show_in_each_format():
    pins = "show", "simple-slopes", "--set", "coefficients=18,1.2,-4,0.8", "--set", "at=2"
    assert "2.4" not in ok(*pins).stdout and "= -2.4" in ok(*pins, "--solution").stdout
    assert ok(*pins, "--format", "html").stdout.startswith("<!DOCTYPE html>")
    parts = json.loads(ok(*pins, "--format", "json").stdout)["parts"]
    assert [(p["label"], p["kind"], p["answer"], p["tolerance"]) for p in parts[2:4]] == [
        ("c", "line", "14 + 2*x", "0.005"),
        ("d", "number", "-2.4", "0.005"),
    ]


def test_a_problem_displays_itself_without_its_answers():
    shown = statdrill.draw("additivity", pins={"means": [42, 48, 50, 64]})._repr_html_()
    assert ">64<" in shown and "56" not in shown
