import shutil

import pytest

from statdrill import exam as issue_exam
from statdrill import homework

ROSTER = """id,name,email
ann,Ann Lee,ann@example.edu
bob,Bob <b>Roy</b>,bob@example.edu
007,=Cy(),cy@example.edu
dee,Dée Ñu,dee@example.edu
"""
# Pinned, so that the keys can be worked by hand. 1a is 1.2, 1b is 2, 1c is 14 + 2x, 1d is -2.4,
# 1e is a choice, 2a is 0.25, 2b is 1.5 and 2c is 0.6.
BANK = """title = "Week 3"
[[problems]]
template = "simple-slopes"
set = { coefficients = [18, 1.2, -4, 0.8], at = 2 }
[[problems]]
template = "logistic-odds"
parts = ["reference_odds", "joint_odds", "joint_probability"]
set = { probability = 0.2, odds_ratios = [2, 3] }
"""


@pytest.fixture(scope="session")
def issued(tmp_path_factory):
    home = tmp_path_factory.mktemp("issued")
    (home / "roster.csv").write_text(ROSTER, encoding="utf-8")
    (home / "bank.toml").write_text(BANK, encoding="utf-8")
    homework(home / "bank.toml", home / "hw", roster=home / "roster.csv", seed=1)
    homework("core", home / "core", students=40, seed=1)
    issue_exam("core", home / "exam", versions=2, seed=1, formats="html")
    return home


@pytest.fixture
def hw(issued, tmp_path):
    for name in ("roster.csv", "bank.toml"):
        shutil.copy(issued / name, tmp_path)
    return shutil.copytree(issued / "hw", tmp_path / "hw")


@pytest.fixture
def core(issued, tmp_path):
    return shutil.copytree(issued / "core", tmp_path / "core")


@pytest.fixture
def exam(issued, tmp_path):
    return shutil.copytree(issued / "exam", tmp_path / "exam")
