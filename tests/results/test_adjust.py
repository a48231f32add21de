"""Settling answers, and changing how parts are marked."""

import pytest
from msgspec.structs import replace

from results.classroom import enrol, hand_in, keys, parts, read, run, scores, snapshot
from statdrill.algebra.numbers import Q
from statdrill.problem import Tolerance, labelled
from statdrill.record.amendments import with_tolerance
from statdrill.record.packing import pack
from statdrill.record.store import Store


def verdict(folder, student, label):
    return parts(folder)[student, label]["verdict"]


def test_a_reading_is_marked_and_carried_forward(hw):
    hand_in(hw, {"student": "ann", "1d": "minus 2.4, or 3", "2a": "0.2 or so, 1", "2b": "1.2"})
    assert "read ann 1d ANSWER" in run("adjust", hw)
    assert "ann: 0 -> 1" in run("adjust", hw, "read", "ann", "1D", "-2.4")
    run("adjust", hw, "read", "ann", "2a", "0.2")
    run("grade", hw)
    assert [verdict(hw, "ann", label) for label in ("2a", "2b")] == ["incorrect", "follow-through"]
    assert parts(hw)["ann", "1d"]["typed"] == "minus 2.4, or 3"
    assert (scores(hw)["ann"]["score"], scores(hw)["ann"]["status"]) == ("2", "graded")


def test_a_settlement_belongs_to_the_answer_that_it_settled(hw):
    row = {"student": "ann", "1a": "1 or 2", "1b": "2 or 3", "1c": "#NAME?"}
    hand_in(hw, row)
    run("adjust", hw, "rest", "right")
    assert scores(hw)["ann"]["score"] == "3"
    assert "no longer apply" in hand_in(hw, row | {"1b": "7"}, name="again.csv")
    found = [verdict(hw, "ann", label) for label in ("1a", "1b", "1c")]
    assert found == ["correct", "incorrect", "unreadable"]


def test_a_mark_by_hand(hw):
    hand_in(hw, {"student": "ann", "1a": "1.2", "1b": "0.8"})
    for student, label, points in ("ann", "1a", 0), ("ann", "1b", 0.5), ("bob", "1a", 1):
        run("adjust", hw, "mark", student, label, points)
    found = [(row["score"], row["status"]) for row in scores(hw).values()]
    assert found[:2] == [("0.5", "graded"), ("1", "graded")]
    assert "ann: 0.5 -> 1.5" in run("adjust", hw, "undo", 1)


def test_a_wider_tolerance_covers_late_students_and_the_key(hw):
    hand_in(hw, {"student": "ann", "1a": "2.1"}, {"student": "bob", "1a": "2.21"})
    handouts = snapshot(hw / "handouts")
    said = run("adjust", hw, "tolerance", "1a", "1")
    assert "1 score changed:\n    ann: 0 -> 1" in said
    assert "known mistake now earns" in said
    assert snapshot(hw / "handouts") == handouts
    enrol(hw, "eve,Eve,eve@example.edu")
    hand_in(hw, {"student": "eve", "1a": "0.2"}, name="late.csv")
    assert verdict(hw, "eve", "1a") == "correct"
    rows = [row for row in read(hw / "instructor/key.csv") if row["part"] == "1a"]
    assert {(r["tolerance"], r["lowest"], r["highest"]) for r in rows} == {("1", "0.2", "2.2")}


def test_no_tolerance_makes_honest_rounding_wrong(core):
    with Store(core) as store:
        every = [p for s in store.students() for _, _, p in labelled(store.paper(s.id).problems)]
    for part in every:
        if part.kind in ("odds", "probability"):
            narrow = with_tolerance(part, Tolerance())
            assert narrow.accepts(part.key)
            assert narrow.accepts((Q(f"{float(part.key[0]):.{part.places}f}"),))
            assert part.low <= narrow.low and narrow.high <= part.high


def test_a_corrected_answer_changes_keys_but_not_questions(core):
    before, files = keys(core), snapshot(core)
    run("adjust", core, "answer", "2d", "mean(A, x=at) - mean(B, x=at)")
    run("homework", "core", "--students", 41, "--out", core)
    after = keys(core)
    assert all(float(after[id]["2d"]) == -float(key["2d"]) for id, key in before.items())
    name = "instructor/solutions/s001.html"
    assert snapshot(core)[name] != files[name]
    run("adjust", core, "undo", 1)
    assert float(keys(core)["s041"]["2d"]) == -float(after["s041"]["2d"])
    now = snapshot(core)
    for name in (name for name in files if name.endswith(".html")):
        assert now[name].decode().split(">") == files[name].decode().split(">"), name


def test_a_corrected_key_is_accepted_at_the_places_that_were_asked(hw):
    hand_in(hw, {"student": "ann", "1a": "0.15"}, {"student": "bob", "1a": "0.16"})
    handouts = snapshot(hw / "handouts")
    run("adjust", hw, "answer", "1a", "0.1549")
    assert [verdict(hw, id, "1a") for id in ("ann", "bob")] == ["correct", "incorrect"]
    assert snapshot(hw / "handouts") == handouts


def test_another_option_is_made_right_on_every_paper(hw):
    rows = [row for row in read(hw / "instructor/key.csv") if row["part"] == "1e"]
    picked = {row["student"]: row["mistakes"].split("reversed=")[1][0] for row in rows}
    hand_in(hw, *({"student": id, "1e": letter} for id, letter in picked.items()))
    assert "interaction-reversed" in run("adjust", hw, "parts", "1e")
    assert "4 scores changed" in run("adjust", hw, "option", "1e", "interaction-reversed")
    assert {id: key["1e"] for id, key in keys(hw).items()} == picked
    assert "ann: 1 -> 0" in run("adjust", hw, "option", "1e", rows[0]["answer"], "--paper", "ann")


def test_frozen_options_take_a_corrected_answer_only_if_it_is_one_of_them(hw):
    options = (r"\(-4\)", r"\(-2.4\)", r"\(2.4\)")
    with Store(hw) as store:
        problem, key = store.paper("ann").problems[0], (Q(1),)
        changed = list(problem.parts)
        changed[3] = replace(
            changed[3], kind="choice", options=options, key=key, low=key, high=key, mistakes=()
        )
        packed = pack(replace(problem, parts=tuple(changed)))
        store.replace_problems(1, {"ann": packed})
    hand_in(hw, {"student": "ann", "1d": "C"})
    assert "not among its options" in run("adjust", hw, "answer", "1d", "7", code=2)
    assert "ann: 0 -> 1" in run("adjust", hw, "answer", "1d", "mean(A, x=at) - mean(B, x=at)")
    run("adjust", hw, "undo", 1)
    assert (keys(hw)["ann"]["1d"], parts(hw)["ann", "1d"]["mistake"]) == ("B", "reversed")


def test_a_dropped_part(hw):
    hand_in(hw, {"student": "ann", "1a": "1.2", "1b": "2"}, {"student": "bob", "1a": "1 or 2"})
    handouts = snapshot(hw / "handouts")
    run("adjust", hw, "drop", "1a")
    assert snapshot(hw / "handouts") == handouts
    enrol(hw, "eve,Eve,eve@example.edu")
    run("grade", hw)
    assert {(row["out_of"], row["pending"]) for row in scores(hw).values()} == {("7", "0")}
    assert scores(hw)["ann"]["score"] == "1"
    assert "Dropped" in (hw / "instructor/solutions/eve.html").read_text("utf-8")
    assert "Dropped" in (hw / "results/feedback/ann.html").read_text("utf-8")
    assert read(hw / "instructor/key.csv")[0]["points"] == "0"
    run("adjust", hw, "undo", 1)
    assert (scores(hw)["ann"]["out_of"], scores(hw)["bob"]["pending"]) == ("8", "1")


def test_labels_names_and_submissions_can_be_looked_up(hw):
    hand_in(hw, {"student": "ann", "1a": "5"}, {"student": "ann", "1a": "6"})
    assert "joint_probability" in run("adjust", hw, "parts")
    assert "difference(B, A, x=at)" in run("adjust", hw, "parts", "1d")
    history = run("adjust", hw, "history", "ann")
    assert "Counts for: nothing" in history and "Counts for: 1a" in history


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("read anne 1a 1", "Did you mean 'ann'"),
        ("read ann 9z 1", "no part '9z'"),
        ("read ann 1a ???", "cannot be read"),
        ("read ann 1b 2", "gave no answer"),
        ("mark ann 1a 2", "from 0 to 1"),
        ("mark ann 1a half", "not a number"),
        ("rest wrong", "no answer is pending"),
        ("assign 9 ann", "no submission 9"),
        ("assign 1 zed", "on the roster"),
        ("tolerance 1a -1", "negative"),
        ("tolerance 1e 1", "exact. Use `option`"),
        ("answer 1a slop_b", "slope_b"),
        ("answer 1a 1/0", "1a"),
        ("answer 1a 1/(at-2)", "1a"),
        ("answer 1a __import__('os')", "1a"),
        ("answer 1a difference", "1a"),
        ("answer 1e 1", "`option`"),
        ("option 1e B", "--paper"),
        ("option 1e nonsense", "not exactly one option"),
        ("option 1a reversed", "not a choice"),
        ("undo 4", "no adjustment 4"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(hw, action, message):
    hand_in(hw, {"student": "ann", "1a": "1.2"})
    before = snapshot(hw)
    assert message in run("adjust", hw, *action.split(), code=2)
    assert snapshot(hw) == before


def test_an_action_has_short_help_and_still_takes_a_negative_answer(hw):
    assert "Example" in run("adjust", hw, "option", "-h")
    hand_in(hw, {"student": "ann", "1d": "??"})
    assert "ann: 0 -> 1" in run("adjust", hw, "read", "ann", "1d", "-2.4")
