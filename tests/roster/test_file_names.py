import re
from unicodedata import normalize

from hypothesis import given, settings
from hypothesis import strategies as st

from statdrill.roster.file_names import file_stems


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
