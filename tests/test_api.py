"""The API takes what is unambiguous, and explains the rest."""

import sqlite3

import pytest

import statdrill
from statdrill.database import connect


def test_plain_ids_and_one_format_as_text(tmp_path):
    statdrill.homework("additivity", tmp_path, roster=["ann", "bob"], formats="md")
    assert sorted(path.name for path in (tmp_path / "handouts").iterdir()) == ["ann.md", "bob.md"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"students": ["ann"]}, "goes in `roster`"),
        ({"students": "3"}, "whole number"),
        ({"students": 1, "formats": "word"}, "no format 'word'"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(tmp_path, options, message):
    with pytest.raises(statdrill.UserError, match=message):
        statdrill.homework("additivity", tmp_path / "hw", **options)
    assert not (tmp_path / "hw").exists()


def test_answers_are_paths(tmp_path):
    with pytest.raises(statdrill.UserError, match="paths of files"):
        statdrill.grade(tmp_path, [{"student": "ann"}])


def test_a_commit_is_flushed_and_a_failed_migration_changes_nothing(tmp_path):
    path = tmp_path / "a.db"
    db = connect(path, "CREATE TABLE kept (x)", 1)
    assert db.execute("PRAGMA fullfsync").fetchone() == (1,)
    db.close()
    before = path.read_bytes()

    def failing(db):
        db.execute("DROP TABLE kept")
        raise sqlite3.OperationalError("database or disk is full")

    with pytest.raises(statdrill.UserError, match="disk is full"):
        connect(path, "", 2, {1: failing})
    assert path.read_bytes() == before
