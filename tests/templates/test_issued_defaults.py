"""An issued short template keeps the defaults and queries of the day that it was issued."""

from pathlib import Path

import pytest

from helpers import ok, write
from statdrill.authoring import query_files
from statdrill.drawing import dealer
from statdrill.record.packing import unpack
from statdrill.record.store import Store

TEMPLATE = Path(__file__).parent / "short" / "two-slopes.toml"


def forget():
    for cached in (*vars(query_files).values(), dealer._solved):
        getattr(cached, "cache_clear", lambda: None)()


@pytest.fixture
def upgrade(monkeypatch):
    """Call it to install a `difference` with another answer, question and mistakes."""
    installed = query_files.library.read_toml

    def read(path):
        data = installed(path)
        if path.name != "difference.toml":
            return data
        query = data["query"] | {"answer": "mean(<second>) - mean(<first>)"}
        part = data["part"] | {"ask": "Something else?", "work": "-<eta>"}
        return {"query": query, "part": part, "text": data["text"]}

    def install():
        monkeypatch.setattr(query_files.library, "read_toml", read)
        forget()

    yield install
    forget()


def issue(folder, *students):
    roster = write(folder.parent / "roster.csv", "\n".join(["id", *students]))
    ok("homework", TEMPLATE, "--roster", roster, "--seed", 1, "--out", folder)


def problem_of(folder, student):
    with Store(folder) as store:
        return unpack(store.packed(student).problems[0])


def gaps(folder, student):
    """The key of the third part, and B minus A from the numbers that the student was given."""
    problem = problem_of(folder, student)
    values = problem.values
    return problem.parts[2].key[0], values["b2"] + values["b3"] * values["at"]


def test_a_late_student_gets_what_the_class_got(tmp_path, upgrade):
    issue(tmp_path / "on-time", "ann", "zoe")
    issue(tmp_path / "late", "ann")
    upgrade()
    issue(tmp_path / "late", "ann", "zoe")
    assert problem_of(tmp_path / "late", "zoe") == problem_of(tmp_path / "on-time", "zoe")
    issue(tmp_path / "new", "zoe")
    key, gap = gaps(tmp_path / "new", "zoe")
    assert (key, problem_of(tmp_path / "new", "zoe").parts[2].ask) == (-gap, "Something else?")


def test_a_correction_reads_queries_as_they_were_issued(tmp_path, upgrade):
    issue(folder := tmp_path / "hw", "ann")
    upgrade()
    ok("adjust", folder, "answer", "1c", "2 * difference(B, A, x=at)")
    key, gap = gaps(folder, "ann")
    assert key == 2 * gap


def test_a_correction_may_use_a_query_that_the_template_did_not(tmp_path):
    issue(folder := tmp_path / "hw", "ann")
    ok("adjust", folder, "answer", "1a", "slope_difference(x, B, A)")
    problem = problem_of(folder, "ann")
    assert problem.parts[0].key == (problem.values["b3"],)


def test_the_names_listed_are_the_authors(tmp_path):
    issue(folder := tmp_path / "hw", "ann")
    listed = ok("adjust", folder, "parts", "1c").output
    assert "difference(B, A, x=at)" in listed
    assert "__" not in listed
