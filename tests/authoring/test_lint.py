import pytest

from helpers import ok, refusal, write
from statdrill.authoring.library import shipped
from statdrill.display.figures import Figures
from statdrill.display.styles import STYLES
from statdrill.linting.lint import lint

TEMPLATE = """
title = "Sums"
stem = 'Take {{ a }} and {{ b }}.'
draw = { a = "±1..10", b = "21..25" }
[parts.total]
ask = "Add them."
unit = "hours"
answer = "a + b"
via = "b + a"
mistakes = { reversed = "a - b" }
"""


@pytest.mark.parametrize("name", shipped("templates"))
def test_every_shipped_template_passes_in_every_shape(name):
    (report,) = lint(name, every_shape=True)
    assert (report.faults, report.warnings) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"b + a"', '"b + abs(a)"', "parts.total.via"),
        ("{{ b }}.", "{b}.", "rests on 'b', which no question prints"),
        ("Add them.", "Show that they make {{ total }}.", "prints the answer to 'total'"),
        ('unit = "hours"', 'kind = "probability"', "impossible as probability"),
        ("{{ b }}.", "{{ b }}, with $x^2$.", "dollar signs make no math"),
        ("Add them.", "Add them to {a}.", "braces show through"),
        ("{{ b }}.", "{{ b }}. ![A plot](plot.png)", "image"),
        ("Add them.", r"Find \\(a \times b\\).", "read as a control character"),
        ("Add them.", " ", "this is empty"),
        ("{{ b }}.'", "{{ b }}: {{ t }}.'\nlet.t = 'total'", "prints the answer to 'total'"),
        (
            "[parts.total]",
            "parts.a2 = { ask = 'Add them.', answer = 'a' }\n[parts.total]",
            "same as",
        ),
        ('"21..25"', '"0.1..0.9"', "needs a step"),
        ('"a - b"', '"b + a"', "no draw can tell it from the key"),
        ("{{ a }} and {{ b }}", "{{ b }} + {{ a }}", "two signs meet"),
        ("{{ a }} and", r"\({{ a }}x\) and", "a coefficient of 0 or 1"),
        ("{{ a }} and", "{{ a }} hours and", "plural after 1"),
        ("{{ a }} and", r"\(\frac{ {{ a }} \) and", "math is broken"),
        ("{{ a }} and", r"\( {{ a }} and", "outside math"),
        (
            'answer = "a + b"\nvia = "b + a"',
            'answer = "a / b"\ntolerance = 0.0001',
            "own tolerance",
        ),
    ],
)
def test_faults(tmp_path, old, new, words):
    assert words in refusal("lint", write(tmp_path / "t.toml", TEMPLATE.replace(old, new)))


def faults(tmp_path, text):
    (report,) = lint(write(tmp_path / "t.toml", text), draws=60)
    return "\n".join(report.faults)


def asking(stem, answer, rest):
    return (
        f"title = 'T'\nstem = '{stem}'\nparts.p = {{ ask = 'What?', answer = '{answer}' }}\n{rest}"
    )


NUMBERS = """
draw = { a = "±1.01..9.99 by 0.01", b = "21..25", k = "1..2" }
let = { sum = "a + b", third = "a / 3", share = "b / 100" }
story.only = { limit = 77 }
"""


@pytest.mark.parametrize(
    ("stem", "answer", "needs"),
    [
        ("{{ a }} and {{ b }}", "a * b", None),
        ("{{ a | places(1) }} and {{ b }}", "a * b", "a"),
        ("{{ a | places(3) }} and {{ b }}", "a * b", None),
        ("{{ a | abs }} and {{ b }}", "a * b", "a"),
        ('{{ a | sign("up", "down") }} by {{ a | abs }}', "2 * a", None),
        ("{{ sum }}", "a * b", "a"),
        ("{{ sum }} and {{ b }}", "a * b", None),
        ("{{ third }}", "300 * third", "third"),
        ("{{ share | percent }}", "7 * share", None),
        ("{{ b }}", "b + limit", "limit"),
        ("{{ b }} and {{ limit }}", "b + limit", None),
        ("{{ b }}{% if b > 22 %} and {{ a }}{% endif %}", "a * b", "a"),
        ("{{ b }} {% if k == 1 %}once{% else %}twice{% endif %}", "k * b", None),
    ],
)
def test_a_key_must_follow_from_the_printed_digits(tmp_path, stem, answer, needs):
    said = faults(tmp_path, asking(stem, answer, NUMBERS))
    assert f"the key rests on '{needs}'" in said if needs else not said


ROWS = zip((120, 250, 310, 480, 530, 690), (31.2, 27.9, 28.4, 22.1, 23.5, 17.2), strict=True)
DATA = "model.data = [" + ", ".join(f"{{ x = {x}, y = {y} }}" for x, y in ROWS) + "]"
DRAWN = 'coefficients = { intercept = "20..30", x = "0.1234567, 0.7654321" }'
SOURCES = {
    "drawn": ("", DRAWN),
    "data": ("", DATA),
    "given": ("", 'model.given = ["mean(x=1) == 20", "mean(x=8) == 31"]'),
    "refit": (
        "new",
        DRAWN + '\n[models.new]\nformula = "y ~ I(x / 7 - 1 / 3)"\nrefit = true\ndisplay = "STYLE"',
    ),
}


def modelled(source, style, shown="model", answer="mean(x=9000)"):
    name, rest = SOURCES[source]
    rest = f'model.formula = "y ~ x"\nmodel.display = "STYLE"\n{rest}'.replace("STYLE", style)
    stem = "{{ " + (f"{name}_{shown}" if name else shown) + " }}"
    return asking(stem, f"{name}.{answer}" if name else answer, rest)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("source", SOURCES)
def test_every_display_prints_the_digits_that_the_key_uses(tmp_path, source, style):
    assert not faults(tmp_path, modelled(source, style))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("source", ["data", "given", "refit"])
def test_a_key_from_unrounded_coefficients_is_caught(tmp_path, monkeypatch, source, style):
    def unrounded(figures, values):
        names = [column.name for column in figures.model.columns]
        return dict(zip(names, figures.fit(values).estimates, strict=True))

    monkeypatch.setattr(Figures, "estimates", unrounded)
    assert "is not printed so" in faults(tmp_path, modelled(source, style))


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        (modelled("drawn", "table", shown="formula"), "b1"),
        (modelled("drawn", "table", shown="legend"), "b1"),
        (modelled("drawn", "table", answer="coef(x) / se(x)"), "se.b1"),
        (modelled("drawn", "errors", answer="coef(x) / se(x)"), None),
        (modelled("drawn", "summary", answer="coef(x) / se(x)"), None),
    ],
)
def test_a_model_must_be_shown_with_what_the_key_needs(tmp_path, text, needs):
    said = faults(tmp_path, text)
    assert f"the key rests on '{needs}'" in said if needs else not said


SHAPED = TEMPLATE.replace("draw =", 'shape = { form = ["table", "a:b"], n = [2, 3] }\ndraw =')
PICK = """[parts.pick]
ask = "Which?"
kind = "choice"
options = [{ text = "Up", right = "a > 0" }, { text = "Down", right = "a < 0" }, OPTION]
"""


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("[[variants]]\nwhen = \"form == 'tabel'\"", "never 'tabel'"),
        ("[[variants]]\nwhen = \"form == 'prose'\"", "never 'prose'"),
        ("[[variants]]\nwhen = \"form == 'a:b'\"\nparts.total.places = 1", ""),
        ("[[variants]]\nwhen = \"form == 'a:b'\"\nparts.total.via = 'a'", "(Shape: form=a:b"),
        ('[[variants]]\nwhen = "n == 4"', 'variants no. 1: when = "n == 4" holds in no shape'),
        ('[[variants]]\nwhen = "n == 2"\nlet.c = { when = "n == 3", formula = 1 }', "no shape"),
        ('[let."c<i>"]\neach.i = [1, 2]\nwhen = "i > n"\nformula = 1', "no shape"),
        ('[let."c<i>"]\neach.i = [1, 3]\nwhen = "i > n"\nformula = 1', ""),
        ('[let."c<i>"]\neach.i = ["<n>", 9]\nwhen = "i == n"\nformula = 1', ""),
        ('[let.c]\neach.i = ["<form>"]\nwhen = "i == \'a:b\'"\nformula = 1', ""),
        ('[[cases]]\n[[cases]]\nwhen = "n > 3"', "cases no. 2"),
        ('[[cases]]\n[[cases]]\nrequire = ["a > b"]', "require 'a > b' fails"),
        (PICK.replace("OPTION", '{ text = "No", show = "a > b" }'), "holds in no draw"),
        (PICK.replace("OPTION", '{ text = "No", show = "a + b == 35" }'), ""),
        (
            '[[cases]]\nrequire = ["b > low"]\n[story]\nfits.low = 1\nnever.low = 30',
            "story.never: no draw",
        ),
    ],
)
def test_what_nothing_reaches_is_a_fault(tmp_path, more, words):
    if "'tabel'" in more:
        assert words in refusal("lint", write(tmp_path / "t.toml", SHAPED + more))
    else:
        said = faults(tmp_path, SHAPED + more)
        assert words in said if words else not said


def test_a_choice_of_shape_that_is_ruled_out_is_a_fault(tmp_path):
    text = SHAPED.replace("draw =", 'require = ["n < 3"]\ndraw =')
    assert "shape.n: `require` rules out every shape with '3'" in faults(tmp_path, text)


def test_a_choice_must_follow_from_what_is_printed(tmp_path):
    text = TEMPLATE.replace('b = "21', 'c = "±1", b = "21') + PICK.replace(", OPTION", "")
    said = faults(tmp_path, text.replace('right = "a', 'right = "c'))
    assert "parts.pick: the key rests on 'c'" in said


def test_least_squares_is_not_passed_off_as_a_glm(tmp_path):
    text = modelled("data", "table") + '\nmodel.link = "log"'
    assert "least squares" in faults(tmp_path, text)


def test_a_small_p_value_may_keep_its_digits(tmp_path):
    rest = 'draw.t = "5..7 by 0.1"\nlet.long = "round(t / 7, 11)"'
    assert not faults(tmp_path, asking("{{ t }}", "2 * pt(-t, 40)", rest))
    assert "too many digits" in faults(tmp_path, asking("{{ long }}", "2 * long", rest))


def test_the_report(tmp_path):
    path = write(tmp_path / "t.toml", TEMPLATE.replace("draw =", 'require = ["a > 0"]\ndraw ='))
    (report,) = lint(path)
    assert report.versions == 50 and "total: 22 to 35" in report.facts
    assert 45 <= int(report.facts[0].split("; ")[1][:2]) <= 55


def test_a_route_that_is_no_identity_and_a_guessable_choice_are_warned_of(tmp_path):
    choice = """
    [parts.pick]
    ask = "Which?"
    kind = "choice"
    options = [{ text = "The long and careful one", right = true }, { text = "No" }]
    """
    path = write(tmp_path / "t.toml", TEMPLATE.replace('"b + a"', '"abs(b) + a"') + choice)
    said = ok("lint", path).stdout
    assert "could not prove" in said and "the longest option is right 100%" in said


def test_what_new_writes_works_as_it_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ok("new", "mine")
    ok("new", "week", "--bank")
    assert "Warning" not in ok("lint", "mine.toml").stdout
    ok("homework", "week.toml", "--students", 2, "--out", "hw")
    assert "exists already" in refusal("new", "mine")
