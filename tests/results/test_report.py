"""The class report's statistics, and its note on answers that are a classmate's keys."""

from collections import Counter

import numpy as np
import pytest

from results.classroom import hand_in, keys, parts, run, simulated
from statdrill.record.store import Store
from statdrill.results import report
from statdrill.results.item_analysis import common_mistakes, part_statistics
from statdrill.results.marked_papers import class_work, mark_class, parts_of
from statdrill.results.paper_summary import summarise


def summaries(store):
    batches = mark_class(store, class_work(store), lambda papers: list(map(summarise, papers)))
    return [each for batch in batches for each in batch]


def test_statistics_agree_with_numpy(core):
    rows = list(simulated(core))[:36]
    rows[0]["1a"] = "1 or 2"
    hand_in(core, *rows)
    with Store(core) as store:
        found, labels = summaries(store), parts_of(store)
    table = parts(core)
    points = np.array([[float(table[r["student"], at]["points"]) for at in labels] for r in rows])
    for column, item in enumerate(part_statistics(found, labels)):
        known = points[1:] if item.label == "1a" else points
        own = known[:, column]
        assert item.difficulty == pytest.approx(own.mean())
        assert item.discrimination == pytest.approx(np.corrcoef(own, known.sum(1) - own)[0, 1])
    heights, _ = np.histogram(points[1:].sum(1), 10, (0, len(labels)))
    final = [each for each in found if each.status == "graded"]
    assert [each.students for each in report.histogram(final)] == list(heights)
    made = {(id, row["mistake"]) for (id, _), row in table.items() if row["mistake"]}
    taught = {each.name: each.students for each in common_mistakes(found, list(labels))}
    assert taught == Counter(name for _, name in made)


def test_only_the_student_with_a_classmate_s_keys_is_noted(core):
    rows, key = list(simulated(core)), keys(core)
    rows[0] |= {label: key["s009"][label] for label in ("1a", "2a", "2c", "4a")}
    rows[1] |= {label: text for label, text in key["s009"].items() if text.isalpha()}
    assert "notes 1 student" in hand_in(core, *rows)
    with Store(core) as store:
        (noted,) = report.possible_copies(store, summaries(store))
    assert (noted.summary.student.id, noted.paper) == ("s001", "s009")


def test_the_report_shows_who_is_struggling_and_what_waits(hw):
    ann, dee = {"student": "ann", "1a": "1.2", "1b": "2"}, {"student": "dee", "1b": "0.8"}
    hand_in(hw, ann, {"student": "bob", "1a": "1.2", "1d": "1 or 2"}, dee)
    page = (hw / "results/report.html").read_text("utf-8")
    waiting, students = page.partition("<h2>Pending review")[2].split("<h2>Each student")
    assert "1 so far" in waiting and "1d could not be read" in waiting
    assert students.index("Dée Ñu") < students.index("1a, 1b, 1c") < students.index("Ann")
    assert "what is the slope" in page and "slope a" not in page


def test_a_dropped_part_is_not_retaught(hw):
    hand_in(hw, {"student": "ann", "1b": "0.8"})
    run("adjust", hw, "drop", "1b")
    assert "What to reteach" not in (hw / "results/report.html").read_text("utf-8")
