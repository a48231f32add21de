"""The manual's commands and examples run as written, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ok, rows, run, write
from statdrill.cli.commands import statdrill

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?([\w./-]*)\n(.*?)^```", re.S | re.M)
SERVERS = {"practice", "serve"}


def follow(page, folder):
    """Do what the page says. A block with a file's name is added to that file."""
    for language, name, body in BLOCK.findall(page.read_text("utf-8")):
        if name:
            before = (folder / name).read_text("utf-8") if (folder / name).exists() else ""
            write(folder / name, f"{before}\n{body}".lstrip())
        elif language == "toml" and re.search(r"^\[(\[problems|parts)", body, re.M):
            ok("lint", write(folder / "example.toml", body))
        elif language == "python":
            subprocess.run([sys.executable, "-c", body], check=True)
        elif language == "sh":
            for line in body.replace("\\\n", " ").splitlines():
                program, *arguments = shlex.split(line, comments=True) or [""]
                if program == "statdrill" and arguments[0] in SERVERS:
                    # They never return, and have tests of their own: check the options only.
                    statdrill.commands[arguments[0]].make_context("", arguments[1:])
                elif program == "statdrill":
                    ok(*arguments)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The files that the manual takes an instructor to have."""
    monkeypatch.chdir(tmp_path)
    people = "".join(f"s00{n},Student {n},s{n}@example.edu\n" for n in range(1, 5))
    write(tmp_path / "class.csv", "id,name,email\n" + people)
    write(tmp_path / "responses.csv", "student,1a,1b\ns001,56,8\ns002,3 or 4,2\nnobody,1,1\n")
    return tmp_path


@pytest.mark.parametrize("page", [p for p in PAGES if p.stem != "tutorial"], ids=lambda p: p.stem)
def test_examples_run(page, desk):
    follow(page, desk)


def test_the_tutorial_ends_as_it_says(desk):
    follow(ROOT / "docs/tutorial.md", desk)
    marks = [row for row in rows(desk / "week1/results/parts.csv") if row["part"][0] == "1"]
    assert [(row["verdict"], row["mistake"]) for row in marks] == [
        *[("correct", "")] * 3,
        ("incorrect", "group-term-omitted"),
        ("follow-through", ""),
        ("incorrect", "district-added"),
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", statdrill.commands)
def test_each_commands_help_has_an_example(name):
    assert re.search(rf"Examples?:\n\s+statdrill {name}\b", run(name, "--help").stdout)


def test_help_loads_nothing_heavy():
    probe = "import sys, statdrill.cli.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"sympy", "numpy", "jinja2", "flask", "gmpy2", "msgspec"} & set(loaded)
