"""Each guard, tried with the test client: nothing here opens a socket."""

import pytest
from werkzeug.exceptions import TooManyRequests

from statdrill.errors import UserError
from statdrill.web import guards, student_pages
from statdrill.web.address import Address, public_url

SUBMIT = {"1a": "1.2", "action": "submit"}


def test_a_link_opens_only_its_own_pages(course):
    hw = course()
    ann, own = hw.link["ann"].rpartition("/")[2], hw.instructor.rpartition("/")[2]
    near = ann[:-1] + ("0" if ann[-1] != "0" else "1")
    for path in (
        *(f"/instructor/{ann}", f"/instructor/{ann}/report", f"/s/{own}", f"/s/{near}"),
        *(f"/s/{ann[:8]}", "/s/ann", "/s/é", "/instructor/", f"/s/{ann}/../bo"),
    ):
        assert hw.client.get(path).status_code == 404, path
    release = hw.client.post(f"/instructor/{ann}/release", data={"what": "solutions"})
    assert release.status_code == 404
    hw.client.post(hw.link["ann"], data=SUBMIT | {"student": "bo"})
    assert hw.counted("bo") == {}
    assert "Ann" not in hw.client.get("/").text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 303),
        ({"Host": "other.example", "Origin": "http://other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_only_the_site_itself_can_post(course, headers, status):
    hw = course()
    assert hw.client.post(hw.link["ann"], data=SUBMIT, headers=headers).status_code == status
    assert bool(hw.counted("ann")) == (status == 303)


def test_another_site_can_link_to_a_page_but_not_embed_it(course):
    hw = course()
    for use, status in (("document", 200), ("iframe", 403), ("script", 403), ("empty", 403)):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
        assert hw.client.get(hw.link["ann"], headers=headers).status_code == status


@pytest.mark.parametrize("host", ["stats.example.edu", "127.0.0.1:8000"])
def test_a_proxy_may_pass_either_host(course, host):
    hw = course(public="https://stats.example.edu")
    headers = {"Host": host, "Origin": "https://stats.example.edu"}
    reply = hw.client.post(hw.link["ann"], data=SUBMIT, headers=headers)
    assert reply.location.startswith(hw.link["ann"])


def test_numeric_hosts_are_taken_only_where_the_site_listens():
    assert Address("127.0.0.1", 8000).answers_to("[::1]:8000")
    assert not Address("127.0.0.1", 8000).answers_to("192.0.2.7:8000")
    assert Address("0.0.0.0", 8000).answers_to("192.0.2.7:8000")
    assert not Address("0.0.0.0", 8000).answers_to("other.example:8000")


def test_a_public_url_is_written_as_a_browser_would():
    assert public_url("HTTPS://Stats.Example.edu:443/HW1/") == "https://stats.example.edu/HW1"
    for text in ("stats.example.edu", "ftp://example.edu", "https://example.edu/?a=1", ""):
        with pytest.raises(UserError, match="--public-url"):
            public_url(text)


def test_every_reply_keeps_the_link_out_of_caches_and_referrers(course):
    hw = course()
    for path in (hw.link["ann"], f"{hw.instructor}/report", "/missing"):
        headers = hw.client.get(path).headers
        assert headers["Cache-Control"] == "no-store"
        assert headers["Referrer-Policy"] == "strict-origin"
        assert "default-src 'none'; script-src 'sha256-" in headers["Content-Security-Policy"]


def test_a_fault_is_logged_without_the_secret(course, caplog, monkeypatch):
    hw = course()
    monkeypatch.setattr(student_pages, "_page", lambda *_: int(hw.link["ann"]))
    assert hw.page("ann").status_code == 500
    assert "ValueError" in caplog.text
    assert hw.link["ann"][3:] not in caplog.text


@pytest.mark.parametrize("size", [guards.MAX_ANSWER + 1, guards.MAX_BODY_BYTES])
def test_an_oversized_answer_is_refused(course, size):
    hw = course()
    assert hw.send("ann", "submit", a="1" * size).status_code == 413
    assert hw.counted("ann") == {}


def test_nobody_can_use_up_anothers_allowance(course, monkeypatch):
    monkeypatch.setattr(guards, "STRANGERS", guards.Rate(3, 0))
    monkeypatch.setattr(guards, "TYPING", guards.Rate(3, 0))
    hw = course()
    assert [hw.client.get(f"/s/{n:040}").status_code for n in range(4)] == [404, 404, 404, 429]
    assert [hw.send("ann", "autosave", a="1").status_code for _ in range(4)][-2:] == [200, 429]
    assert hw.send("bo", "autosave", a="1").status_code == 200
    assert hw.send("ann", "submit", a="1.2").status_code == 200


def test_an_allowance_comes_back_with_time():
    now = 0
    limiter, rate = guards.Limiter(lambda: now), guards.Rate(1, 2)
    limiter.admit("key", rate)
    with pytest.raises(TooManyRequests):
        limiter.admit("key", rate)
    now = 0.5
    limiter.admit("key", rate)
