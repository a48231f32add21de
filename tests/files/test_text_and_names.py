import re
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from files.cases import write
from statdrill.errors import UserError
from statdrill.roster.file_names import file_stems
from statdrill.tables.text import decode, read_text

TEXT = 'title = "José’s café – ±2"\nname = "Inês Muñoz Weiß"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_as_windows_saves_it(tmp_path, encoding):
    assert read_text(write(tmp_path, TEXT.replace("\n", "\r\n").encode(encoding))) == TEXT


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(exclude_categories=["C"])))
def test_utf8_is_never_misread(text):
    for start in ("id,name\n", "# coding: cp1252\n"):
        assert decode((start + text).encode()) == start + text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_comes_late(encoding):
    text = "12345,Jo Doe\n" * 30_000 + "9,Zoë\n"
    assert decode(text.encode(encoding)) == text


def test_a_named_encoding(tmp_path):
    path = write(tmp_path, "id\nИванов".encode("cp1251"))
    assert read_text(path, "cp1251") == "id\nИванов"
    with pytest.raises(UserError, match=r"table\.csv: line 2 is not utf-8"):
        read_text(path, "utf-8")
    with pytest.raises(UserError, match="'klingon' is not an encoding"):
        read_text(path, "klingon")


def test_files_that_are_not_text(tmp_path):
    with pytest.raises(UserError, match=r"absent\.toml: there is no such file"):
        read_text(tmp_path / "absent.toml")
    with pytest.raises(UserError, match="is a folder"):
        read_text(tmp_path)
    with pytest.raises(UserError, match="not a text file"):
        read_text(write(tmp_path, b"\x89PNG\r\n\x1a\n" + bytes(range(256))))
    with pytest.raises(UserError, match="limit of 1 MB"):
        read_text(write(tmp_path, "a" * (2**20 + 1)), limit=2**20)


def test_ordinary_ids_are_their_own_stems():
    ids = ["0012345", "jdoe", "Jo.Doe+hw@example.edu", "O'Sample, Zoë", "王芳", "console"]
    assert file_stems(ids) == {id: id for id in ids}


AWKWARD = [
    "a/b", "a\\b", "a_b", "CON", "con.lee@example.edu", "LPT1", "..", ".", "", "a.", "a ", "-rf",
    "x" * 300, "x" * 301, "王" * 100, "Ann", "ann", "é", "e\u0301", "i", "ı",
    "a:b", "a\n", "\ud800",
]  # fmt: skip


def check_stems(ids):
    stems = file_stems(ids)
    assert stems == file_stems(reversed(ids))
    for fold in (str.upper, str.casefold):
        assert len({fold(normalize("NFD", stem)) for stem in stems.values()}) == len(set(ids))
    for stem in stems.values():
        assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^[.-]|[. ]$', stem)
        assert stem.partition(".")[0].upper() not in ("", "CON", "LPT1")
        assert len(stem.encode()) <= 80


def test_awkward_ids():
    check_stems(AWKWARD)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text("aA./ "), max_size=8))
def test_any_ids(ids):
    check_stems(ids)


def test_stems_in_use_are_avoided():
    first = file_stems(["ann"], taken=["Ann"])["ann"]
    second = file_stems(["ann"], taken=["Ann", first.upper()])["ann"]
    assert len({"ann", first, second}) == 3
    assert file_stems(["Ann", "ann", first])[first] == first
