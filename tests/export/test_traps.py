"""What each system gets wrong unless the file steers round it."""

import html
import re
from decimal import Decimal

import pytest

from helpers import refusal

SLOPES = """
[[problems]]
template = "simple-slopes"
set = { coefficients = [18, 1.2, -4, 0.8], at = 2, story = "repairs", display = "table" }
"""
AWKWARD = r"""
title = "R&D / <b> ]]>"
stem = '''
It costs $$5 or $$$6, R&D {1:NM:=7} {:MC:=a~b} { #1} ]]> &#7; <script>x</script>
\(\text{R\&D} + x_{1:NM:2}\) \[ a < b \]

```
            Pr(>|t|)
(Intercept)   <2e-16 *** $$ {2:SA:=x}
```
'''
[draw]
n = "2..9"
[parts.twice]
ask = 'Twice {{ n }}? {1:NM:=1}'
unit = "{3:NM:=1}"
answer = "2 * n"
mistakes = { odd = "2 * n + 1" }
[parts.pick]
ask = "Which?"
kind = "choice"
options = [
  { text = '= \(\frac{a}{b}\) ~ #1 & \(\{x\}\)', right = true },
  { text = '%50% y ~ x \\', mistake = "odd" },
]
[mistakes.odd]
title = "p < 0.05 & more"
feedback = 'Use \(\frac{a}{b}\), `y ~ x`, #2 and `Pr(>|t|)`, not {1:NM:=3} or \\'
""".replace("{ #1}", "&#123;#1}")


def arithmetic(answer, extra=""):
    return f'stem = "Work it out."\n[parts.a]\nask = "What?"\nanswer = "{answer}"\n{extra}\n'


def seen(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_moodle_grades_the_worked_example(moodle, own):
    (question,) = moodle(own(SLOPES))
    answers = ["1.2", "2", "14", "2", "-2.4"]
    assert [gap.credit(a) for gap, a in zip(question.gaps, answers, strict=False)] == [1] * 5
    difference = question.gaps[4]
    assert [difference.credit(a) for a in ("-2.405", "-2.395", "-2.4051", "2.4")] == [1, 1, 0, 0]
    assert "wrong way round" in difference.match("2.4").feedback
    assert "plain decimal" in question.text


def test_a_line_is_two_boxes_that_share_its_points(moodle, own):
    (question,) = moodle(own(SLOPES))
    assert [gap.weight for gap in question.gaps] == [2, 2, 1, 1, 2, 2]
    assert "worth 5 points. Moodle divides that into 10 equal shares" in question.text
    assert "Write it as" not in question.text
    assert "Intercept \\(a\\)" in question.text
    intercept, slope = question.gaps[2:4]
    # 18 + 2x and 14 + 1.2x are mistakes, but their 2 and their 14 are right.
    assert [each.answer for each in intercept.alternatives[:-1]] == [
        "14:0.005",
        "18:0.005",
        "-4:0.005",
    ]
    assert [each.answer for each in slope.alternatives[:-1]] == [
        "2:0.005",
        "1.2:0.005",
        "0.8:0.005",
    ]


def test_a_coefficient_near_the_key_is_never_listed_as_a_mistake(moodle, own):
    extra = 'kind = "line"\nmistakes = { reversed = "1.007 - 2 * x" }'
    (question,) = moodle(own(arithmetic("1 + 2 * x", extra)))
    assert not question.gaps[0].match("1.007").feedback
    assert question.gaps[1].match("-2").feedback


@pytest.mark.parametrize(
    ("points", "weights"),
    [
        ("7", [2, 2, 1, 1, 2, 2]),
        ("10", [2, 2, 1, 1, 2, 2]),
        ("0", [1] * 6),
        ("{ slope_a = 0.3, meaning = 0 }", [3, 10, 5, 5, 10, 0]),
    ],
)
def test_weights_are_whole(moodle, own, points, weights):
    (question,) = moodle(own(f"{SLOPES}points = {points}"))
    assert [gap.weight for gap in question.gaps] == weights


def test_an_interval_that_is_off_centre(moodle, own):
    # Odds of 1/3 are written 0.33, and 30 times that is 9.9: all of 9.9 to 10.01 is right.
    later = '[parts.b]\nask = "Then?"\nanswer = "10"\nvia = "30 * a"'
    (question,) = moodle(own(arithmetic("1 / 3", later)))
    gap = question.gaps[1]
    assert [gap.credit(a) for a in ("9.89", "9.9", "10", "10.1")] == [0, 1, 1, 0]
    assert gap.alternatives[0].answer.startswith("10:")


def test_boxes_are_all_as_wide(moodle):
    gaps = [gap for each in moodle("core", 9, "--no-plots") for gap in each.gaps]
    assert len({gap.width for gap in gaps if gap.kind == "NUMERICAL"}) == 1


def test_counts_are_exact_and_percents_are_bare(moodle, canvas, own):
    bank = own(
        arithmetic("4", 'kind = "count"\n[parts.b]\nask = "Share?"\nanswer = "20"\nunit = "%"')
    )
    (question,), (quiz,) = moodle(bank), canvas(bank)
    for count, percent in (question.gaps, quiz.items):
        assert [count.credit(a) for a in ("4", "4.01", "3.99")] == [1, 0, 0]
        assert [percent.credit(a) for a in ("20", "0.2")] == [1, 0]
    assert "Leave out the percent sign" in question.text


def test_text_stays_text_in_moodle(moodle, own):
    (question,) = moodle(own(AWKWARD))
    assert question.category[1] == "Problem 1: R&D / <b> ]]>"
    number, choice = question.gaps
    for words in ("{1:NM:=7} {:MC:=a~b} {#1} ]]>", "<2e-16 *** $$ {2:SA:=x}", "x_{1:NM:2}"):
        assert words in seen(question.text)
    assert [seen(each.answer).strip() for each in choice.alternatives if each.credit] in (
        [rf"{letter}. = \(\frac{{a}}{{b}}\) ~ #1 & \(\{{x\}}\)"] for letter in "AB"
    )
    assert len(choice.alternatives) == 2
    assert seen(number.alternatives[1].feedback).strip() == (
        r"p < 0.05 & more. Use a/b, y ~ x, #2 and Pr(>|t|), not {1:NM:=3} or " + "\\"
    )


def test_text_is_ready_for_mathjax(moodle, canvas, own):
    bank = own(AWKWARD)
    for page in (moodle(bank)[0].text, canvas(bank)[0].items[0].text):
        prose = re.sub(r"<pre.*</pre>", "", page, flags=re.S)
        assert "$$" not in prose
        assert "<script" not in page
        assert "It costs $$5 or $$$6, R&D" in seen(page)
        assert "Pr(>|t|)\n(Intercept)   <2e-16" in seen(page)
        assert r"\(\displaystyle a &lt; b\)" in page
        assert r"\text{R}\&amp;\text{D}" in page


def test_long_working_can_wrap(moodle, own):
    assert r"\)<wbr>\(\displaystyle {}= " in moodle(own(SLOPES))[0].solution


def test_tables_carry_their_own_rules(moodle, own):
    text = moodle(own(SLOPES))[0].text
    assert re.search(r'<table style="[^"]*border-top', text)
    assert "class=" not in text
    assert all("padding" in cell for cell in re.findall(r"<t[dh] [^>]*>", text))


def test_a_canvas_item_stands_alone(canvas, own):
    bank = '[[problems]]\ntemplate = "additivity"\nset = { means = [42, 48, 50, 64] }\npoints = 7'
    (quiz,) = canvas(own(bank))
    assert [points for points, _ in quiz.groups] == [Decimal("1.4")] * 5
    assert all(">64</td>" in item.text for item in quiz.items)
    departure = quiz.items[1]
    assert departure.ranges == [(Decimal("7.95"), Decimal("8.05"))]
    # The question before it says which cell is meant; only the solution gives that one's answer.
    assert "what mean does an additive model predict" in departure.text
    assert "56" not in seen(departure.text)
    assert r"Answer: \(56\)" in departure.feedback["general_fb"]
    assert "is the reference cell" in departure.feedback["general_fb"]


def test_canvas_options_have_their_letters_and_feedback(canvas, own):
    (quiz,) = canvas(own(SLOPES))
    item = quiz.items[-1]
    (right,) = item.right
    assert "0.8 above the slope" in item.options[right]
    assert seen(item.options[right]) in seen(item.feedback["general_fb"])
    assert set(item.feedback) == {"general_fb"} | {f"{c}_fb" for c in item.options if c != right}
    assert quiz.meta["shuffle_answers"] == "false"


def test_a_quiz_for_each_version(canvas):
    quizzes = canvas("simple-slopes", 3, "--quiz-per-version")
    assert [quiz.meta["title"][-9:] for quiz in quizzes] == [f"version {n}" for n in (1, 2, 3)]
    assert len({quiz.items[0].text for quiz in quizzes}) == 3
    for quiz in quizzes:
        kinds = [item.kind.split("_")[0] for item in quiz.items]
        assert kinds == ["text", *["numerical"] * 5, "multiple"]
        assert sum(item.points for item in quiz.items) == Decimal(quiz.meta["points_possible"]) == 5
        assert sum("<img" in item.feedback.get("general_fb", "") for item in quiz.items) == 1
        assert not quiz.groups


def test_canvas_keeps_solutions_back_unless_the_bank_says(canvas, own):
    meta = canvas(own(SLOPES))[0].meta
    assert (meta["hide_results"], meta["available"]) == ("always", "false")
    meta = canvas(own(f'solutions = "submit"\ntries = 3\nminutes = 20\n{SLOPES}'))[0].meta
    assert meta["hide_results"] == "until_after_last_attempt"
    assert (meta["allowed_attempts"], meta["time_limit"]) == ("3", "20")


@pytest.mark.parametrize(
    ("answer", "extra", "scale", "right", "wrong"),
    [
        ("0.1234", "places = 4", "", ["0.1234", "0.12344"], ["0.1233", "0.1235"]),
        ("-0.12345", "places = 4", "", ["-0.1234", "-0.1235", "-0.12345"], ["-0.1236"]),
        ("0.123449", "places = 4", "", ["0.1234", "0.12345"], ["0.1236", "0.1233"]),
        ("0.00003", "", "1,000", ["0.00003"], ["0", "0.00004"]),
        ("0.00000002", "", "1,000,000", ["0.00000002"], ["0", "0.00000003"]),
        # Both 0.12346, which is right, and the mistake would reach Canvas as 0.1235.
        (
            "0.12341",
            'places = 4\nmistakes = { reversed = "0.12352" }',
            "1,000",
            ["0.1234"],
            ["0.12352"],
        ),
    ],
)
def test_canvas_rounds_entries(canvas, own, answer, extra, scale, right, wrong):
    (item,) = canvas(own(arithmetic(answer, extra)))[0].items
    assert re.findall(r"Multiply that answer by (\S+)", item.text) == [scale] * bool(scale)
    assert [item.credit(a) for a in right + wrong] == [1] * len(right) + [0] * len(wrong)


@pytest.mark.parametrize(
    ("lms", "template", "message"),
    [
        ("moodle", arithmetic("10^12 + 0.25"), "parts.a: the answer has over 13 digits"),
        ("canvas", arithmetic("10^12 + 0.25"), "parts.a: the answer has over 13 digits"),
        ("canvas", arithmetic("1").replace("Work", "R&D " * 2400), "parts.a: Canvas takes 16384"),
        (
            "moodle",
            arithmetic("1", 'points = 0.333333\n[parts.b]\nask = "And?"\nanswer = "2"'),
            "points: Moodle needs whole weights",
        ),
    ],
    ids=["moodle digits", "canvas digits", "length", "weights"],
)
def test_what_cannot_be_exported_is_refused_by_name(tmp_path, own, lms, template, message):
    out = tmp_path / "out" / "quiz"
    error = refusal("export", lms, own(template), "--versions", 1, "--out", out)
    assert f"own.toml: problem 1 (own): {message}" in error
    assert not out.parent.exists()
