import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sample_class import write
from statdrill.errors import UserError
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
