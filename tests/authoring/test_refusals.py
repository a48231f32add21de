"""A faulty or hostile template, bank or command gets one message, and nothing is written."""

import pytest

from helpers import ok, refusal, write
from statdrill.drawing import watchdog

GOOD = """
title = "Lines"
stem = '''\\[ {{ equation }} \\] at {{ at }}'''
require = ["at > 0"]
model = { formula = "y ~ x + group", levels = { group = ["A", "B"] } }
coefficients = { intercept = "10..20", x = "2..5", group = "±6..9" }
draw = { at = "2..9" }
[parts.fit]
ask = "Predict."
answer = "mean(B, x=at)"
via = "mean(A, x=at) + coef(B)"
mistakes = { reversed = "-fit" }
"""
ANSWER = '"mean(B, x=at)"'
BOMB = "".join(f't{n} = "{f"<t{n + 1}>" * 9}"\n' for n in range(11))
SQUARES = "".join(f'a{n + 1} = "a{n} * a{n} + at"\n' for n in range(60))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("answer =", "anwser =", ["parts.fit", "'anwser'", "Did you mean 'answer'"]),
        (
            f'ask = "Predict."\nanswer = {ANSWER}',
            'answer = "at"',
            ["parts.fit", "'ask' is missing"],
        ),
        ('ask = "Predict."', 'ask = "P"\nkind = "numbr"', ["parts.fit.kind", "'number'"]),
        ('ask = "Predict."', 'ask = "P"\nplaces = "two"', ["parts.fit.places", "whole number"]),
        ('title = "Lines"', "title = Lines", ["line 2", "TOML"]),
        (ANSWER, '"mean(B, x=att)"', ["parts.fit.answer", "'att'", "Did you mean 'at'"]),
        (ANSWER, '"maen(B, x=at)"', ["parts.fit.answer", "Did you mean 'mean'"]),
        (ANSWER, '"mean(C, x=at)"', ["parts.fit.answer", "'C' is not a level"]),
        (ANSWER, '"mean(B)"', ["parts.fit.answer", "'x' has no value"]),
        (ANSWER, '"2 at"', ["parts.fit.answer", "cannot read"]),
        (ANSWER, '"fit + 1"', ["fit needs fit"]),
        (ANSWER, '"1 / (at - at)"', ["divides by zero"]),
        ("+ coef(B)", "- coef(B)", ["parts.fit.via", "must be equal"]),
        ("reversed =", "reverse =", ["parts.fit.mistakes", "Did you mean 'reversed'"]),
        ("{{ at }}", "{{ ta }}", ["stem", "unknown name 'ta'"]),
        ("{{ at }}", "{{ at", ["stem", "Close every"]),
        ("{{ at }}", "{{ at | cap }}", ["stem", "wrong kind of value"]),
        ("{{ equation }}", r"\fract{1}{2}", ["stem", "math", "fract"]),
        ("at > 0", "at > 100", ["require 'at > 100' fails"]),
        ('"2..9"', '"9..2"', ["grid of at", "low to high"]),
        ('x = "2..5", ', "", ["coefficients", '"x" has no grid']),
        ("y ~ x + group", "y = x", ["model", "as in R"]),
        # No code runs, and no file is read.
        (ANSWER, "\"__import__('os').system('touch ran')\"", ["cannot read"]),
        (ANSWER, "\"open('t.toml')\"", ["unknown function 'open'"]),
        (ANSWER, '"at.__class__"', ["unknown name"]),
        ("{{ at }}", "{{ at.__class__ }}", ["may hold only"]),
        ("{{ at }}", "{% include 't.toml' %}", ["may hold only"]),
        ("{{ at }}", "{{ at | attr('real') }}", ["unknown filter"]),
        ('title = "Lines"', 'title = "L"\nstories = "../t"', ["plain name"]),
        # Time and memory are bounded.
        ("{{ at }}", "{% for i in range(10**9) %}x{% endfor %}", ["may hold only"]),
        ("{{ at }}", "{{ 'x' * 10000000000 }}", ["may hold only"]),
        ('"2..9"', '"1..1000000000000"', ["over 20000 values"]),
        (ANSWER, '"9^9^9^9"', ["too large"]),
        (ANSWER, '"(mean(B, x=at) + at)^600"', ["too large"]),
        (ANSWER, '"coef(B) + 2^(at - at + 10^12)"', ["too large"]),
        (ANSWER, '"coef(B) + exp(10^12 * log(2 + at - at))"', ["too large"]),
        (ANSWER, '"' + "(" * 500 + "1" + ")" * 500 + '"', ["cannot read"]),
        ("[parts.fit]", f'[let]\na0 = "at"\n{SQUARES}[parts.fit]', ["too large"]),
        ("[parts.fit]", f'[text]\n{BOMB}[parts.fit]\nmethod = "<t0>"', ["too large"]),
        ("[parts.fit]", '[text]\nt = "<t>"\n[parts.fit]\nmethod = "<t>"', ["includes itself"]),
        (
            "[parts.fit]",
            "[shape]\n" + "".join(f"s{n} = [1, 2]\n" for n in range(40)) + "[parts.fit]",
            ["over 2000"],
        ),
        ("[parts.fit]", "deep = " + "[" * 5000 + "]" * 5000 + "\n[parts.fit]", ["TOML"]),
        ("[parts.fit]", "# padding\n" * 30_000 + "[parts.fit]", ["over 200 kB"]),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_faulty_template(tmp_path, monkeypatch, old, new, words):
    monkeypatch.chdir(tmp_path)
    assert old in GOOD
    write(tmp_path / "t.toml", GOOD.replace(old, new))
    for arguments in (["homework", "t.toml", "--students", 2, "--out", "a/b"], ["lint", "t.toml"]):
        message = refusal(*arguments)
        assert not [word for word in ["t.toml", *words] if word not in message], message
    assert [path.name for path in tmp_path.iterdir()] == ["t.toml"]


def test_slow_algebra_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 0.3)
    slow = " + ".join(f"exp(log(at + {n}) / 7)" for n in range(40))
    lets = "".join(f'a{n} = "{slow}"\n' for n in range(90))
    condition = " + ".join(f"a{n}" for n in range(90)) + " < 0"
    text = GOOD.replace("at > 0", condition).replace("[parts.fit]", f"[let]\n{lets}[parts.fit]")
    assert "still being worked out" in refusal("show", write(tmp_path / "t.toml", text))


@pytest.mark.parametrize(
    ("bank", "words"),
    [
        ('[[problems]]\ntemplate = "additivty"', ["problems no. 1", "Did you mean 'additivity'"]),
        ('[[problems]]\ntemplate = "additivity"\npionts = 2', ["problems no. 1", "'points'"]),
        ('[[problem]]\ntemplate = "additivity"', ["Did you mean 'problems'"]),
        ('title = "Empty"', ["[[problems]]"]),
        ('[[problems]]\ntopic = "interaction"', ["Did you mean 'interactions'"]),
        ('[[problems]]\ntemplate = "additivity"\ncount = 100000', ["count", "200"]),
        (
            '[[problems]]\ntemplate = "additivity"\nparts = ["predict"]',
            ["problem 1", "'prediction'"],
        ),
        ('[[problems]]\ntemplate = "additivity"\nset = { means = [1, 2] }', ["takes 4 values"]),
        ('[[problems]]\ntemplate = "additivity"\nset = { mean = 1 }', ["Did you mean 'means'"]),
        (
            'tolerance = "lots"\n[[problems]]\ntemplate = "additivity"',
            ["tolerance", "not a number"],
        ),
    ],
)
def test_a_faulty_bank(tmp_path, bank, words):
    path = write(tmp_path / "b.toml", bank)
    message = refusal("homework", path, "--students", 2, "--out", tmp_path / "hw")
    assert not [word for word in ["b.toml", *words] if word not in message], message
    assert not (tmp_path / "hw").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("show nothing-like-it", "no template 'nothing-like-it'"),
        ("show missing.toml", "missing.toml"),
        ("show simple-slopes --set at", "NAME=VALUE"),
        ("show simple-slopes --set at=two", "'two' is not a number"),
        ("show simple-slopes --set display=poem", "display cannot be pinned"),
        ("show simple-slopes --set coefficients=?,1,2,3", "cannot withhold"),
        ("show logistic-odds --set probability=1", "0 < probability < 1"),
        ("homework core --out hw", "--roster FILE or --students N"),
        ("homework core --students 0 --out hw", "1 to 20000"),
        ("homework core --students 2 --out hw --format doc", "no format 'doc'"),
        ("homework core --roster nobody.csv --out hw", "nobody.csv"),
        ("grade hw", "no assignment has been issued"),
    ],
)
def test_a_faulty_command(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    assert words in refusal(*arguments.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_template_as_windows_saves_it(tmp_path, encoding):
    text = GOOD.replace("Predict.", "Prédisez la durée.")
    (tmp_path / "saved.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    clean = ok("show", write(tmp_path / "clean.toml", text), "--seed", 1).stdout
    assert ok("show", tmp_path / "saved.toml", "--seed", 1).stdout == clean
