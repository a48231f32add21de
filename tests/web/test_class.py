"""The class server's rules: what counts, and who sees what when."""

import re

import pytest

from helpers import ok, rows, write
from statdrill.student import Student

DUE = "deadline = 2020-03-02T09:00:00Z\n"
TERMS = {"deadline": "", "tries": "", "verdicts": "release", "solutions": "release"}


def shows_marks(reply):
    return 'class="verdict' in reply.text or " out of " in reply.text


def shown_draft(hw):
    return re.search(r'name="saved" value="([^"]+)"', hw.client.get(hw.instructor).text)[1]


def score(hw, student):
    ok("grade", hw.folder)
    return {r["student"]: r["score"] for r in rows(hw.folder / "results/scores.csv")}[student]


def test_a_student_sees_their_own_name_as_text_and_no_other(course):
    page = course().page("ann").text
    assert "Ann &lt;b&gt;Ames" in page
    assert "Berg" not in page
    assert "-2.4" not in page.replace("−", "-")


def test_a_draft_is_kept_and_only_a_submission_counts(course):
    hw = course()
    assert "saved, but not submitted" in hw.send("ann", "save", a="1.2").text
    assert 'value="1.2"' in hw.page("ann").text
    assert hw.counted("ann") == {}
    assert "ann" in ok("grade", hw.folder).stderr
    assert "Submitted." in hw.send("ann", "submit", b="2").text
    assert hw.counted("ann") == {"1a": "1.2", "1b": "2"}
    assert hw.counted("bo") == {}
    assert score(hw, "ann") == "2"


def test_by_default_nothing_is_shown_even_after_the_deadline(course, clock):
    hw = course(DUE)
    assert not shows_marks(hw.send("ann", "submit", a="1.2", b="0.8"))
    clock.wait(days=2)
    assert not shows_marks(hw.page("ann"))
    assert hw.page("ann", "/solutions").status_code == 403


def test_releasing_marks_closes_the_assignment_and_keeps_the_solutions_back(course):
    hw = course()
    hw.send("ann", "submit", a="1.2", b="0.8")
    hw.instruct("release", what="verdicts")
    assert "1 out of 5" in hw.page("ann").text
    assert "taken as the slope" in hw.page("ann").text
    assert hw.page("ann", "/solutions").status_code == 403
    assert hw.send("ann", "submit", b="2").status_code == 409
    hw.instruct("release", what="solutions")
    assert "<svg" in hw.page("ann", "/solutions").text
    assert "Has seen the solutions" in hw.client.get(hw.instructor).text
    hw.instruct("release", what="nothing")
    assert not shows_marks(hw.page("ann"))


def test_a_draft_counts_at_the_deadline_though_the_server_never_hears_of_it(course):
    hw = course(DUE)
    hw.send("ann", "autosave", a="1.2", b="2")
    assert score(hw, "ann") == "2"


def test_a_draft_fills_gaps_but_replaces_no_submitted_answer(course, clock):
    hw = course(DUE)
    hw.send("ann", "submit", a="1.2")
    hw.send("ann", "save", a="7", b="2")
    clock.wait(days=2)
    assert "Kept, but not counted: <bdi>7" in hw.page("ann").text
    assert hw.counted("ann") == {"1a": "1.2", "1b": "2"}


def test_a_late_submission_is_kept_and_counts_only_if_accepted(course, clock):
    hw = course(DUE)
    hw.send("ann", "save", a="1.2")
    clock.wait(days=2)
    reply = hw.send("ann", "submit", a="1.3", b="2")
    assert reply.status_code == 409
    assert "The assignment is closed" in reply.text
    assert score(hw, "ann") == "1"
    assert hw.counted("ann") == {"1a": "1.2"}
    hw.instruct("accept", student="ann", saved=shown_draft(hw))
    assert hw.counted("ann") == {"1a": "1.3", "1b": "2"}


def test_only_a_submission_with_something_new_uses_a_try(course):
    hw = course("tries = 2\n")
    assert "every box is empty" in hw.send("ann", "submit", a=" ").text
    hw.send("ann", "submit", a="1")
    assert "1 try left" in hw.send("ann", "submit", a="1").text
    hw.send("ann", "submit", a="2")
    reply = hw.send("ann", "submit", a="1.2")
    assert (reply.status_code, hw.counted("ann")) == (409, {"1a": "2"})
    assert "no tries left" in reply.text
    assert "<bdi>1.2</bdi>" in reply.text


def test_an_unreadable_answer_is_pointed_out_on_submitting(course):
    assert "1a could not be read" in course().send("ann", "submit", a="1 or 2").text


def test_without_a_script_an_old_tab_sends_only_what_was_edited_in_it(course):
    hw = course()
    hw.send("ann", "autosave", a="1.2")
    old_tab = {"was.1a": "", "1a": "", "was.1b": "", "1b": "2", "action": "save"}
    hw.client.post(hw.link["ann"], data=old_tab)
    assert 'name="1a" value="1.2"' in hw.page("ann").text
    hw.client.post(hw.link["ann"], data={"was.1a": "1.2", "1a": "", "action": "submit"})
    assert hw.counted("ann") == {"1b": "2"}


@pytest.mark.parametrize("by_hand", [False, True], ids=["at the deadline", "released"])
def test_solutions_wait_for_a_students_own_deadline(course, clock, by_hand):
    hw = course(DUE if by_hand else DUE + 'solutions = "deadline"\n')
    hw.instruct("extend", student="bo", until="2020-03-05T09:00")
    assert hw.page("ann", "/solutions").status_code == 403
    clock.wait(days=2)
    if by_hand:
        hw.instruct("release", what="solutions")
    assert hw.page("ann", "/solutions").status_code == 200
    assert hw.page("bo", "/solutions").status_code == 403
    reply = hw.send("bo", "submit", a="1.2")
    assert reply.status_code == 200
    assert "5 March 2020" in reply.text
    assert not shows_marks(reply)
    clock.wait(days=3)
    assert hw.page("bo", "/solutions").status_code == 200


@pytest.mark.parametrize("how", ["release", "terms"])
def test_one_who_has_seen_the_solutions_is_not_let_back_in_by_accident(course, clock, how):
    hw = course(DUE + 'solutions = "deadline"\n' if how == "terms" else "")
    clock.wait(days=2)
    hw.instruct("release", what="solutions" if how == "release" else "nothing")
    assert hw.page("ann", "/solutions").status_code == 200
    hw.instruct(how, what="nothing", **TERMS)
    assert hw.send("bo", "submit", a="1.2").status_code == 200
    assert "stays closed" in hw.send("ann", "submit", a="1.2").text
    assert score(hw, "ann") == "0"


def test_an_extension_after_the_solutions_has_to_be_meant(course):
    hw = course()
    hw.instruct("release", what="solutions")
    hw.page("ann", "/solutions")
    extension = {"student": "ann", "until": "2020-03-05T09:00"}
    assert hw.client.post(f"{hw.instructor}/extend", data=extension).status_code == 400
    hw.instruct("extend", anyway="on", **extension)
    assert hw.send("ann", "submit", a="1.2").status_code == 200
    assert "was let back in" in hw.client.get(hw.instructor).text


def test_grade_counts_what_came_through_the_server_as_new_once(course):
    hw = course()
    hw.send("ann", "submit", a="1.2")
    assert "1 new submission." in ok("grade", hw.folder).output
    assert "0 new submissions." in ok("grade", hw.folder).output


def test_an_extension_gives_back_a_late_draft_and_the_try(course, clock):
    hw = course(DUE + "tries = 1\n")
    hw.send("ann", "save", a="1.2")
    clock.wait(days=2)
    hw.send("ann", "submit", b="2")
    hw.instruct("extend", student="ann", until="2020-03-05T09:00")
    assert "1 try left" in hw.page("ann").text
    assert score(hw, "ann") == "2"


def test_solutions_after_submitting_wait_until_no_try_is_left(course):
    hw = course('tries = 3\nverdicts = "submit"\nsolutions = "submit"\n')
    assert not shows_marks(hw.send("ann", "save", a="1"))
    hw.send("bo", "finish")
    assert hw.page("bo", "/solutions").status_code == 403
    assert shows_marks(hw.send("ann", "submit"))
    assert hw.page("ann", "/solutions").status_code == 403
    hw.send("ann", "finish")
    assert hw.page("ann", "/solutions").status_code == 200
    assert hw.send("ann", "submit", a="1.2").status_code == 409


def test_solutions_after_submitting_make_one_try_of_endless_ones(course):
    hw = course('solutions = "submit"\n')
    hw.send("ann", "submit", a="1")
    assert hw.page("ann", "/solutions").status_code == 200
    assert hw.send("ann", "submit", a="1.2").status_code == 409


def test_the_later_change_to_a_term_wins(course):
    hw = course("tries = 2\n")
    hw.instruct("terms", **TERMS | {"tries": "5", "deadline": "2020-04-01T12:00+00:00"})
    hw.issue("tries = 2\n")
    assert "5 tries left" in hw.page("ann").text
    hw.issue("tries = 3\n")
    assert "3 tries left" in hw.page("ann").text
    assert "1 April 2020" in hw.page("ann").text
    hw.issue("tries = 2\n")
    assert "2 tries left" in hw.page("ann").text


@pytest.mark.parametrize(
    "wrong", [{"tries": "0"}, {"tries": "x"}, {"deadline": "soon"}, {"verdicts": "now"}]
)
def test_terms_that_make_no_sense_change_nothing(course, wrong):
    hw = course("tries = 2\n")
    assert hw.client.post(f"{hw.instructor}/terms", data=TERMS | wrong).status_code == 400
    assert "2 tries left" in hw.page("ann").text


def test_a_late_student_gets_a_link_and_nobody_elses_changes(course):
    hw = course()
    before = hw.link | {"instructor": hw.instructor}
    hw.issue("", [Student("cy", "Cy Cole")])
    assert before.items() < (hw.link | {"instructor": hw.instructor}).items()
    assert "Cy Cole" in hw.page("cy").text


def test_the_instructor_sees_who_has_submitted_and_the_report(course):
    hw = course()
    hw.send("ann", "submit", a="1.2", b="0.8")
    hw.send("bo", "save", a="<script>")
    page = hw.client.get(hw.instructor).text
    assert "1 <small>of 2" in page
    assert "<bdi>&lt;script&gt;" in page
    assert "taken as the slope" in hw.client.get(f"{hw.instructor}/report").text


def edit(hw, clock, seconds_ago, action, **answers):
    """As the page's script posts it."""
    at = int(1000 * (clock.now.timestamp() - seconds_ago))
    form = {f"1{k}": text for k, text in answers.items()} | {f"at.1{k}": at for k in answers}
    return hw.client.post(hw.link["ann"], data=form | {"action": action})


@pytest.mark.parametrize("newer", ["autosave", "submit"])
def test_an_older_edit_that_arrives_later_replaces_nothing(course, clock, newer):
    hw = course()
    edit(hw, clock, 10, newer, a="1.2")
    assert edit(hw, clock, 60, "autosave", a="5", b="2").json["boxes"]["1a"] == "1.2"
    edit(hw, clock, 60, "submit", a="5")
    assert hw.counted("ann") == {"1a": "1.2", "1b": "2"}


def test_an_edit_is_late_by_when_it_arrives(course, clock):
    hw = course(DUE)
    clock.wait(days=2)
    assert edit(hw, clock, 2 * 86_400, "submit", a="1.2").status_code == 409
    assert hw.counted("ann") == {}


def test_the_page_follows_the_instructor_s_rulings(course):
    hw = course('verdicts = "submit"\ntries = 1\n')
    assert "will be looked at" in hw.send("ann", "submit", a="1 or 2").text
    ok("adjust", hw.folder, "mark", "ann", "1a", "0.5")
    page = hw.page("ann").text
    assert "Partly right" in page
    assert "look" not in page.partition("<main")[2].partition("<script")[0]
    assert "Not correct" not in page


@pytest.mark.parametrize("how", [{"until": "2020-03-05T09:00"}, {"try": "1"}])
@pytest.mark.parametrize("action", ["submit", "finish"])
def test_a_student_with_no_tries_left_can_be_given_one(course, how, action):
    hw = course(f'solutions = "submit"\ntries = {1 if action == "submit" else 3}\n')
    hw.send("ann", action, a="5")
    hw.page("ann", "/solutions")
    hw.instruct("extend", student="ann", anyway="on", **how)
    assert "1 try left" in hw.page("ann").text
    assert hw.page("ann", "/solutions").status_code == 403
    hw.send("ann", "submit", a="1.2")
    assert hw.counted("ann") == {"1a": "1.2"}
    assert "let back in" not in hw.client.get(hw.instructor).text


def test_an_extension_that_has_passed_is_said_to_open_nothing(course, clock):
    hw = course(DUE)
    clock.wait(days=9)
    form = {"student": "ann", "until": "2020-03-05T09:00"}
    reply = hw.client.post(f"{hw.instructor}/extend", data=form, follow_redirects=True)
    assert "is still closed" in reply.text


def test_only_the_draft_that_was_shown_is_counted(course):
    hw = course()
    hw.send("ann", "save", a="1.2")
    shown = shown_draft(hw)
    hw.send("ann", "save", a="5")
    reply = hw.client.post(f"{hw.instructor}/accept", data={"student": "ann", "saved": shown})
    assert (reply.status_code, hw.counted("ann")) == (409, {})
    assert "has changed since it was shown" in reply.text


@pytest.mark.parametrize(
    ("terms", "warning"),
    [
        ({"deadline": "2002-03-09T09:00", "solutions": "deadline"}, "9 March 2002"),
        ({"solutions": "submit"}, "1 student can see the solutions"),
    ],
)
def test_terms_that_close_the_class_or_show_solutions_have_to_be_confirmed(course, terms, warning):
    hw = course()
    hw.send("ann", "submit", a="1.2")
    assert warning in hw.client.post(f"{hw.instructor}/terms", data=TERMS | terms).text
    assert hw.page("ann", "/solutions").status_code == 403
    hw.instruct("terms", confirmed="yes", **TERMS | terms)
    assert hw.page("ann", "/solutions").status_code == 200


def test_an_extension_takes_away_a_feedback_file_that_holds_the_solutions(course):
    hw = course(DUE)
    ok("grade", hw.folder, "--zeros")
    hw.instruct("release", what="verdicts")
    hw.instruct("extend", student="ann", until="2999-01-01T09:00")
    assert [path.stem for path in (hw.folder / "results/feedback").iterdir()] == ["bo"]


def status(hw, student):
    return {r["student"]: r["status"] for r in rows(hw.folder / "results/scores.csv")}[student]


@pytest.mark.parametrize(("verb", "points"), [("accept", "1"), ("discard", "0")])
def test_a_late_draft_waits_as_a_late_row_does(course, clock, verb, points):
    hw = course(DUE)
    clock.wait(days=2)
    hw.send("ann", "submit", a="1.2")
    ok("grade", hw.folder, "--zeros")
    assert status(hw, "ann") == "pending"
    assert "draft ann accept" in ok("adjust", hw.folder).output
    ok("adjust", hw.folder, "draft", "ann", verb)
    assert (score(hw, "ann"), status(hw, "ann") == "pending") == (points, False)


def test_a_row_dated_after_its_student_opened_the_solutions_waits(course, tmp_path):
    hw = course('solutions = "submit"\n')
    hw.send("ann", "submit", a="5")
    hw.page("ann", "/solutions")
    form = write(tmp_path / "form.csv", "Timestamp,student,1a\n2020-03-03 10:00,ann,1.2\n")
    ok("grade", hw.folder, form)
    assert (score(hw, "ann"), status(hw, "ann")) == ("0", "pending")


def test_both_pages_know_of_a_late_row(course, clock, tmp_path):
    hw = course(DUE)
    clock.wait(days=9)
    form = write(tmp_path / "form.csv", "Timestamp,student,1a\n2020-03-05 10:00,ann,1.2\n")
    ok("grade", hw.folder, form)
    assert "waiting for your instructor" in hw.page("ann").text
    assert "Waits for you" in hw.client.get(hw.instructor).text
