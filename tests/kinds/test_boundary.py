"""Only the package `kinds` knows which kinds of answer there are."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import statdrill
from statdrill.kinds import KINDS

SOURCE = Path(statdrill.__file__).parent
NAME = "(?:{})".format("|".join(map(re.escape, KINDS)))
CLASS = "(?:{})".format("|".join(type(kind).__name__ for kind in KINDS.values()))
OPTIONS = r"\b(?:part|question|spec|old|new|p)\.options"
NAMES_A_KIND = re.compile(rf"""["']{NAME}["']|\b{CLASS}\b""")
STANDS_IN = re.compile(rf"(?:not )?(?:self\.)?{OPTIONS}|len\(\S*\.(?:key|slots)\) [=!<>]=? \d")
IN_A_PAGE = re.compile(rf"""kind\b[^%}}]*["']{NAME}["']|\b(?:if|and|or|not) {OPTIONS}\b""")


def conditions(node):
    """The expressions that this node takes as true or false."""
    if isinstance(node, ast.If | ast.IfExp | ast.While):
        return [node.test]
    if isinstance(node, ast.comprehension):
        return node.ifs
    return node.values if isinstance(node, ast.BoolOp) else []


def kind_tests(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Compare | ast.Match) or (
            isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
        ):
            text = ast.unparse(node)
            if "kind" in text.partition("\n")[0] and NAMES_A_KIND.search(text):
                yield text
        yield from filter(STANDS_IN.fullmatch, map(ast.unparse, conditions(node)))


@pytest.mark.parametrize(
    "code",
    [
        'part.kind == "line"',
        'kind not in ("count", "choice")',
        "kind_of(part).name == Line.name",
        "isinstance(kind_of(part), Choice)",
        'match part.kind:\n case "odds": pass',
        "[p for p in parts if not p.options]",
        "wrong and self.part.options",
        "1 if len(part.key) == 2 else 0",
    ],
)
def test_the_search_finds_a_test_of_kind(code):
    assert list(kind_tests(code))


def test_no_code_outside_the_package_tests_a_kind():
    found = {
        f"{path.relative_to(SOURCE)}: {test}"
        for path in SOURCE.rglob("*.py")
        if path.parent != SOURCE / "kinds"
        for test in kind_tests(path.read_text("utf-8"))
    }
    assert not found


def test_no_page_tests_a_kind():
    pages = list(SOURCE.rglob("*.html"))
    assert pages
    assert not [page.name for page in pages if IN_A_PAGE.search(page.read_text("utf-8"))]


def test_the_grammar_is_not_imported_until_an_answer_needs_it():
    code = (
        "import sys, statdrill.cli.commands, statdrill.api, statdrill.web.site;"
        "statdrill = sys.modules['statdrill']; statdrill.check('2.5', 2.5);"
        "print('statdrill.reading.grammar' in sys.modules); statdrill.check('5/2', 2.5);"
        "print('statdrill.reading.grammar' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "False",
        "True",
    ]
