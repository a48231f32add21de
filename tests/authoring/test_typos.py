"""Slips that TOML accepts are refused when the file is loaded."""

import msgspec
import pytest

from helpers import ok, refusal, write
from statdrill.authoring import library, typos
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer

COST = """
title = "Cost"
stem = "Each of {{ n }} items costs {{ c }} dollars."
shape = { form = ["table", "prose", "a:b"] }
draw = { n = "20..40", c = "30..90" }
[parts.cost]
ask = "Find it."
answer = "n * c"
"""


@pytest.mark.parametrize("command", ["times", "beta", "frac{1}{2}", "rho", "nu", "neq", "text{a}"])
def test_a_command_eaten_by_an_escape(tmp_path, command):
    path = write(tmp_path / "t.toml", COST.replace("it.", rf"\\(n \{command} c\\)."))
    message = refusal("show", path)
    assert "parts.cost.ask" in message
    assert "single quotes" in message
    assert "\\" + command.partition("{")[0] in message


def test_escapes_in_a_story_or_a_bank(tmp_path):
    write(tmp_path / "stories" / "s.toml", r'one = { y = "\\(\theta\\)" }')
    assert "s.toml: one.y" in refusal("show", write(tmp_path / "t.toml", 'stories = "s"' + COST))
    bank = 'instructions = "Use \\\\(\\beta\\\\)."\n[[problems]]\ntemplate = "additivity"'
    assert "instructions" in refusal("lint", write(tmp_path / "b.toml", bank))


@pytest.mark.parametrize(
    "ask", [r'"One.\nuse two."', "'''Find\tit.\n\\[ n \\times\nu \\]'''", r'"\\(n \\times c\\)"']
)
def test_real_spaces_and_line_breaks_pass(tmp_path, ask):
    ok("show", write(tmp_path / "t.toml", COST.replace('"Find it."', ask)))


def test_a_stored_template_with_a_tab_still_draws(tmp_path):
    source = library.load_template(write(tmp_path / "t.toml", COST))
    stored = msgspec.structs.replace(source, data=source.data | {"stem": "{{ n }} \times {{ c }}"})
    assert "\times" in Dealer(Recipe(stored), "1").deal("").problem.stem


@pytest.mark.parametrize(
    "test",
    [
        "when = \"form == 'tabel'\"",
        "when = \"'tabel' != form\"",
        "method = \"{% if form in ['prose', 'tabel'] %}Look.{% endif %}\"",
        "each = { k = ['table'] }\nwhen = \"k == 'tabel'\"",
    ],
)
def test_a_misspelt_word_in_a_condition(tmp_path, test):
    message = refusal("show", write(tmp_path / "t.toml", COST + test))
    assert "never 'tabel'" in message
    assert "Did you mean 'table'" in message


def test_a_shape_that_was_cut_down_still_draws(tmp_path):
    path = write(tmp_path / "t.toml", COST + "when = \"form != 'summary'\"")
    ok("show", path)
    assert "never 'summary'" in next(typos.stray_words(library.read_toml(path)))


@pytest.mark.parametrize("name", library.shipped("templates"))
def test_the_shipped_templates_have_no_typo(name):
    path = library.find(name, "templates")
    typos.refuse_control_characters(library.read_toml(path), path.read_text("utf-8"))
    assert not list(typos.stray_words(library.read_toml(path)))
