"""Practice and mock exams, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from keyboard import enter, type_in

expect.set_options(timeout=20_000)


@pytest.fixture
def practice(start, pinned_bank, tmp_path):
    return start("practice", pinned_bank, "--no-browser", "--data", tmp_path / "data").url


def test_practice_by_keyboard(page, practice, accessible):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(practice)
    accessible(page)
    type_in(page, "a", "6/5")
    expect(page.locator("#reading-a")).to_have_text("Read as 1.2")
    enter(page)
    expect(page.locator("#verdict-a")).to_contain_text("Correct")
    expect(page.locator("[name=b]")).to_be_focused()
    for typed, said in (("2 or 3", "No try used"), ("0.8", "taken as the slope"), ("5", "1 try")):
        type_in(page, "b", typed)
        enter(page)
        expect(page.locator("#verdict-b")).to_contain_text(said)
        expect(page.locator("#verdict-b .said")).to_be_in_viewport()
        expect(page.locator("[name=b]")).to_be_focused()
    expect(page.locator("#hint-b")).to_be_visible()
    accessible(page)
    enter(page, "[value=solution]")
    expect(page.locator("figure svg")).to_be_visible()
    expect(page.locator(".notice [role=status]")).to_be_focused()
    accessible(page)
    page.keyboard.press("Tab")
    enter(page)
    expect(page.locator("[name=a]")).to_have_value("")
    enter(page, "nav a[href$=progress]")
    expect(page.locator(".mistakes")).to_contain_text("taken as the slope")
    accessible(page)
    assert all(url.startswith(practice) for url in requests)


def test_a_mock_exam_hands_itself_in_when_the_clock_runs_out(page, practice, accessible):
    page.goto(f"{practice}mock")
    accessible(page)
    enter(page, "main button")
    accessible(page)
    page.clock.install()
    page.reload()
    type_in(page, "1a", "1.2")
    expect(page.locator("#status")).to_have_text("Saved.")
    type_in(page, "1b", "2")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"[78]:\d\d"))
    with page.expect_navigation():
        page.clock.fast_forward("09:00")
    expect(page.locator(".score")).to_have_text("2 out of 5")
    accessible(page)
