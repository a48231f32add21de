"""Practice and mock exams, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from keyboard import close_offline, enter, type_in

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
    page.once("dialog", lambda dialog: dialog.accept())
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


@pytest.fixture
def mock(new_page, practice):
    """A page with a mock exam on it."""
    page = new_page()
    page.goto(f"{practice}mock")
    page.click("main button")
    page.wait_for_url("**/mock/1")
    return page


def box(page, label):
    return page.locator(f"[name='{label}']")


def save(page, label, text):
    box(page, label).fill(text)
    expect(page.locator("#status")).to_have_text("Saved.")


def opened(page, url):
    page.goto(url)
    return page


def finish(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#finish")


def test_typing_in_practice_outlives_a_reload_and_uses_no_try(new_page, practice):
    page = opened(new_page(), practice)
    box(page, "a").fill("77")
    page.check("[name=e][value=B]")
    page.reload()
    expect(box(page, "a")).to_have_value("77")
    expect(page.locator("[name=e][value=B]")).to_be_checked()
    save(page, "b", "2")
    elsewhere = opened(new_page(), practice)
    expect(box(elsewhere, "a")).to_have_value("77")
    expect(elsewhere.locator(".verdict")).to_have_count(0)


def test_an_old_page_neither_overwrites_nor_hides_a_newer_answer(mock, new_page):
    save(mock, "1a", "5")
    other = opened(new_page(), mock.url)
    save(other, "1a", "1.2")
    mock.evaluate("dispatchEvent(new Event('focus'))")
    expect(box(mock, "1a")).to_have_value("1.2")
    expect(mock.locator("#reading-1a")).to_have_text("Read as 1.2")
    save(other, "1b", "2")
    finish(mock)
    expect(mock.locator(".score")).to_have_text("2 out of 5")


def test_offline_edits_outlive_their_tab_and_lose_to_later_ones(mock, new_page):
    context, url = mock.context, mock.url
    # This computer's clock is a day fast, which must not make its edits the newest.
    context.add_init_script("{ const now = Date.now; Date.now = () => now() + 864e5; }")
    mock.reload()
    context.set_offline(True)
    box(mock, "1a").fill("5")
    box(mock, "1b").fill("2")
    expect(mock.locator("#status")).to_contain_text("Not saved yet")
    close_offline(mock)
    other = opened(new_page(), url)
    save(other, "1a", "1.2")
    context.set_offline(False)
    again = opened(context.new_page(), url)
    expect(again.locator("#status")).to_have_text("Saved.")
    expect(box(again, "1a")).to_have_value("1.2")
    assert again.evaluate("localStorage.length") == 0
    finish(other)
    expect(other.locator(".score")).to_have_text("2 out of 5")


def test_the_status_is_true_while_requests_hang(mock):
    mock.clock.install()
    mock.reload()
    save(mock, "1a", "1.2")
    hanging = []
    mock.route("**/mock/1", lambda route: hanging.append(route))
    box(mock, "1b").fill("2")
    assert mock.locator("#status").inner_text() == "Saving…"
    mock.clock.run_for(9000)
    expect(mock.locator("#status")).to_contain_text("Not saved yet")
    finish(mock)
    expect(mock.locator("#status")).to_have_text("Sending…")
    mock.clock.run_for(9000)
    expect(mock.locator("#status")).to_contain_text("Press Finish and mark again")
    for route in hanging:
        route.abort()
    mock.unroute("**/mock/1")
    finish(mock)
    expect(mock.locator(".score")).to_have_text("2 out of 5")


def test_a_browser_with_no_storage_still_saves(mock):
    mock.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 1 } })")
    mock.reload()
    save(mock, "1a", "1.2")
    mock.reload()
    expect(box(mock, "1a")).to_have_value("1.2")


def test_an_edit_that_missed_the_end_is_shown_and_earns_nothing(mock, new_page):
    context, url = mock.context, mock.url
    context.set_offline(True)
    box(mock, "1a").fill("1.2")
    expect(mock.locator("#status")).to_contain_text("Not saved yet")
    close_offline(mock)
    finish(other := opened(new_page(), url))
    expect(other.locator(".score")).to_be_visible()
    context.set_offline(False)
    again = opened(context.new_page(), url)
    expect(again.locator("main")).to_contain_text("After you had finished: 1.2")
    expect(again.locator(".score")).to_have_text("0 out of 5")


def test_finishing_and_showing_the_solution_ask_first(mock, practice):
    asked = []
    mock.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    mock.click("#finish")
    save(mock, "1a", "1.2")
    mock.goto(practice)
    mock.click("[value=solution]")
    save(mock, "a", "1.2")
    assert len(asked) == 2


def test_a_double_click_skips_one_problem(new_page, practice):
    page = opened(new_page(), practice)
    page.get_by_role("button", name="Skip").dblclick(delay=150)
    page.wait_for_url("**/problem/2")
    assert opened(page, practice).url.endswith("/problem/2")


def test_back_and_next_returns_to_the_problem_in_hand(new_page, practice):
    page = opened(new_page(), practice)
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("[value=solution]")
    page.click(".notice button")
    box(page, "a").fill("1.2")
    page.click(".bar [value=check]")
    expect(page.locator("#verdict-a")).to_contain_text("Correct")
    page.go_back()
    page.click(".notice button")
    expect(page.locator("#verdict-a")).to_contain_text("Correct")
    page.goto(f"{practice}progress")
    expect(page.locator(".tiles dd").first).to_have_text("1")


def test_a_long_answer_is_shown_whole_with_its_reading(page, practice, accessible):
    typed = "(18+1.2*1000000)/1000000-(18+1.2*0)/1000000+0.00000000000000"
    page.goto(practice)
    box(page, "a").fill(typed)
    page.click(".bar [value=check]")
    given = page.locator("#given-a")
    expect(given).to_have_text(typed)
    assert given.evaluate("box => box.scrollWidth <= box.clientWidth")
    expect(page.locator("#reading-a")).to_have_text("Read as 1.2")
    accessible(page)


def test_a_proxys_page_in_answer_to_a_press_loses_nothing(mock):
    url = mock.url
    mock.route(url, lambda route: route.fulfill(content_type="text/html", body="<h1>Log in</h1>"))
    box(mock, "1a").fill("1.2")
    mock.click(".bar [value=save]")
    expect(mock.locator("h1")).to_have_text("Log in")
    mock.unroute(url)
    expect(box(opened(mock, url), "1a")).to_have_value("1.2")


def test_choosing_a_topic_for_practice_or_a_mock(page, start, tmp_path, accessible):
    url = start("practice", "--no-browser", "--data", tmp_path).url
    page.goto(f"{url}progress")
    page.get_by_role("button", name="Practise Logistic regression").click()
    expect(page.locator("h1")).to_have_text("Logistic regression")
    page.goto(f"{url}mock")
    accessible(page)
    page.select_option("select", "coding")
    page.get_by_role("button", name="Start on this topic").click()
    expect(page.locator("h1")).to_have_text("Mock exam: Coding factors")
