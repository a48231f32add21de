"""The practice site as a browser without JavaScript uses it."""

import json
import re
from html import unescape

import pytest

from statdrill.algebra.numbers import HALF
from statdrill.drawing.single import draw
from statdrill.marking.marker import Mark
from statdrill.practice.syllabus import Syllabus
from statdrill.web import site as site_pages
from statdrill.web.address import Address
from statdrill.web.practice_site import practice_app


@pytest.fixture
def site(tmp_path, pinned_bank, clock):
    def restart(bank=pinned_bank):
        app = practice_app(Syllabus(bank), tmp_path / "data", Address("127.0.0.1", 8642), clock)
        return app.test_client()

    return restart


def post(client, path, **form):
    reply = client.post(path, data=form, follow_redirects=True)
    assert reply.status_code == 200
    return reply.text


def test_the_mistake_then_the_hint_then_the_solution(site):
    client = site()
    page = post(client, "/problem/1", a="1.2", b="0.8")
    assert "taken as the slope" in page
    assert 'class="hint"' not in page
    assert 'id="hint-b"' in post(client, "/problem/1", b="5")
    page = post(client, "/problem/1", b="6")
    assert "No tries left" in page
    assert 'class="worked"' not in page
    page = post(client, "/problem/1", action="solution")
    assert 'class="worked"' in page
    assert "<figure>" in page
    assert "taken as the slope" in client.get("/progress").text


def test_a_restart_loses_neither_the_problem_nor_the_tries(site):
    before = post(site("core"), "/problem/1", a="123456")
    assert "2 tries left" in before
    after = site("core").get("/", follow_redirects=True).text
    assert re.sub('data-now=".*?"', "", after) == re.sub('data-now=".*?"', "", before)


def test_a_form_sent_twice_is_counted_once(site):
    client = site()
    for _ in range(2):
        post(client, "/problem/1", b="0.8", action="solution")
    assert "1×" in client.get("/progress").text


def live_reading(client, typed, **prompt):
    return client.post("/read", data={"typed": typed, "prompt": json.dumps(prompt)})


def test_the_live_reading_needs_no_problem(site):
    client = site()
    found = live_reading(client, "3/4", kind="number", ask="A long question. " * 200)
    assert found.json == {"status": "read", "text": "Read as 0.75"}
    assert live_reading(client, "((", kind="line").json["status"] == "unreadable"
    assert live_reading(client, "1", kind="key").status_code == 400
    assert client.post("/read", data={"typed": "1", "prompt": "{"}).status_code == 400


def test_the_page_gives_the_live_reading_the_whole_problem(site):
    client = site()
    page = client.get("/", follow_redirects=True).text
    prompts = [json.loads(unescape(each)) for each in re.findall('data-prompt="(.*?)"', page)]
    assert len(prompts) > 1
    assert all(other["ask"] in prompt["scene"] for prompt in prompts for other in prompts)
    assert live_reading(client, "I get 3/4", **prompts[0]).json["status"] == "read"


def test_the_live_reading_knows_every_spelling_of_the_predictor(site):
    found = live_reading(site(), "3 + 2*age", kind="line", variable=["x", "vehicle age", "age"])
    assert found.json["text"] == "Read as 3 + 2*x"


def test_a_chosen_topic_is_kept_until_it_is_left(site):
    client = site("core")
    page = post(client, "/next", focus="family:logistic-odds")
    post(client, "/problem/2", action="solution")
    title = re.compile("<title>.*</title>")
    assert title.search(client.get("/", follow_redirects=True).text)[0] == title.search(page)[0]
    assert title.search(post(client, "/next"))[0] != title.search(page)[0]


def test_a_mock_exam_is_marked_on_what_was_saved_in_time(site, clock):
    client = site()
    post(client, "/mock", minutes="10")
    page = post(client, "/mock/1", action="save", **{"1a": "1.2"})
    assert 'class="verdict' not in page
    clock.wait(minutes=11)
    page = post(client, "/mock/1", action="finish", **{"1a": "1.2", "1b": "2"})
    assert "1 out of 5" in page
    assert "After the time was up: <bdi>2" in page
    assert "1 / 5" in client.get("/mock").text


def test_a_blank_mock_that_expires_unseen_is_in_progress_and_comes_back(site, clock):
    client = site()
    post(client, "/mock", minutes="10")
    assert "Needs work" not in client.get("/progress").text
    clock.wait(minutes=11)
    page = site().get("/progress").text
    assert "Needs work" in page
    assert "0 / 5" in page
    assert "Problems done</dt><dd>1<" in client.get("/progress").text


def test_one_mock_runs_at_a_time(site):
    client = site()
    assert [client.post("/mock").location for _ in range(2)] == ["/mock/1"] * 2
    assert "Start the exam" not in client.get("/mock").text
    post(client, "/mock/1", action="finish")
    assert client.post("/mock").location == "/mock/2"


def test_a_mock_on_one_topic(site):
    client = site("core")
    assert "Logistic regression (1 problem, 8 min)" in client.get("/mock").text
    assert client.post("/mock", data={"topic": "astrology"}).status_code == 400
    page = post(client, "/mock", topic="logistic", minutes="")
    assert "Mock exam: Logistic regression" in page
    assert page.count('<section class="problem">') == 1


def test_the_banks_instructions_are_shown(site, pinned_bank):
    pinned_bank.write_text('instructions = "Use *no* notes."\n' + pinned_bank.read_text())
    client = site()
    for page in (client.get("/problem/1").text, client.get("/mock").text, post(client, "/mock")):
        assert "Use <em>no</em> notes." in page


def test_an_old_page_without_the_script_changes_only_what_was_edited_on_it(site):
    client = site()
    post(client, "/mock", minutes="10")
    post(client, "/mock/1", action="save", **{"1a": "1.2"})
    old = {"1a": "5", "was.1a": "5", "1b": "2", "was.1b": ""}
    assert "2 out of 5" in post(client, "/mock/1", action="finish", **old)
    assert "After you had finished: <bdi>7" in post(client, "/mock/1", **{"1d": "7"})


def test_bad_requests_get_a_page_that_says_so(site):
    client = site()
    assert client.post("/mock", data={"minutes": "0"}).status_code == 400
    assert client.get("/problem/99").status_code == 404
    assert client.get(f"/mock/{10**30}").status_code == 404
    assert client.post("/next", headers={"Origin": "http://other.example"}).status_code == 403
    assert client.get("/progress", headers={"Host": "other.example"}).status_code == 400


def test_part_of_the_points_is_not_called_incorrect():
    problem = draw("simple-slopes", seed=1)
    mark = Mark("5", "5", "incorrect", message="Not correct.", credit=HALF, points=HALF)
    macros = site_pages._pages().get_template("answers.html").module
    shown = macros.verdict(problem, problem.parts[0], "1a", mark)
    assert "Partly right" in shown
    assert "Not correct" not in shown
