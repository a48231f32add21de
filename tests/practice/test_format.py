"""A history stored in format 1, which every later release must open. Never write it afresh."""

import shutil
from pathlib import Path

from statdrill.practice.syllabus import Syllabus
from statdrill.web.address import Address
from statdrill.web.practice_site import practice_app

STORED = Path(__file__).parents[1] / "fixtures/format-1/practice.db"


def test_a_learner_goes_on_where_they_stopped(tmp_path):
    shutil.copy(STORED, tmp_path)
    client = practice_app(Syllabus(), tmp_path, Address("127.0.0.1", 8642)).test_client()
    page = client.get("/", follow_redirects=True).text
    assert "2 tries left" in page
    assert 'id="hint-c"' in page
    assert "2 of 5 right" in client.post("/problem/1", data={"b": "2"}, follow_redirects=True).text
    assert "1 out of 5" in client.get("/mock/1").text
    progress = client.get("/progress").text
    assert "taken as the slope" in progress
    assert "Needs work" in progress
