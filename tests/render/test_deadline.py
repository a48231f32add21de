from datetime import datetime

import pytest

import statdrill
from exams.pages import paper, squeezed, texts
from statdrill.render import html, markdown
from statdrill.render.pdf import engine, source
from statdrill.student import Student


@pytest.mark.parametrize(("zone", "shown"), [("", ""), ("Z", " UTC"), ("-05:00", " UTC-05:00")])
def test_every_format_prints_a_deadline_with_its_year_and_zone(zone, shown):
    deadline = datetime.fromisoformat(f"2030-09-30T23:59{zone}")
    own = paper([statdrill.draw("additivity")], "homework", Student("ann"), deadline=deadline)
    due = f"Due Monday 30 September 2030, 23:59{shown}"
    assert f"{due}<" in html.paper(own) and f"{due}\n" in markdown.paper(own)
    assert squeezed(due) in texts(engine.compiled(source.of(own)))[0]
