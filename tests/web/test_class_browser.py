"""The class server, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from helpers import ok, rows
from keyboard import close_offline, enter, type_in

expect.set_options(timeout=20_000)


def scores(folder, *answers):
    ok("grade", folder, *answers)
    return {row["student"]: row["score"] for row in rows(folder / "results/scores.csv")}


@pytest.fixture
def practice(start, pinned_bank, tmp_path):
    return start("practice", pinned_bank, "--no-browser", "--data", tmp_path / "data").url


@pytest.fixture
def served(start, pinned_bank, tmp_path):
    folder = tmp_path / "hw"
    ok("homework", pinned_bank, "--students", 2, "--out", folder)
    start("serve", folder)
    link = rows(folder / "instructor/links.csv")[0]["link"]
    return folder, link, (folder / "instructor/instructor-link.txt").read_text().strip()


def test_the_class_journey_by_keyboard(page, served, accessible):
    folder, link, instructor = served
    referrers = set()
    page.on("request", lambda request: referrers.add(request.headers.get("referer", "")))
    page.goto(link)
    accessible(page)
    type_in(page, "1a", "6/5")
    page.keyboard.press("Enter")
    expect(page.locator("[name='1b']")).to_be_focused()
    expect(page.locator("#reading-1a")).to_have_text("Read as 1.2")
    expect(page.locator("#status")).to_contain_text("Draft saved")
    page.reload()
    expect(page.locator("[name='1a']")).to_have_value("6/5")
    type_in(page, "1b", "0.8")
    enter(page, "[value=submit]")
    expect(page.locator(".notice")).to_contain_text("2 of 5 answers were handed in")
    expect(page.locator(".verdict")).to_have_count(0)
    assert scores(folder)["s001"] == "1"

    page.goto(instructor)
    expect(page.locator(".roll tbody tr").first).to_contain_text("Submitted")
    accessible(page)
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.click("button[value=solutions]")
    page.reload()
    expect(page.locator(".pill").first).to_have_text("Not released")
    page.once("dialog", lambda dialog: dialog.accept())
    enter(page, "button[value=solutions]")
    enter(page, "nav a[href$=report]")
    expect(page.locator("main")).to_contain_text("taken as the slope")
    accessible(page)

    page.goto(link)
    expect(page.locator(".score")).to_have_text("1 out of 5")
    accessible(page)
    enter(page, "a[href$=solutions]")
    expect(page.locator("figure svg")).to_be_visible()
    accessible(page)
    assert not [each for each in referrers if link[-40:] in each or instructor[-40:] in each]


def test_submitting_while_the_server_is_away_keeps_what_was_typed(page, served):
    folder, link, _ = served
    page.goto(link)
    page.route("**/*", lambda route: route.abort())
    page.fill("[name='1a']", "6/5")
    page.click("[value=submit]")
    expect(page.locator("#status")).to_contain_text("Not saved yet")
    expect(page.locator("[name='1a']")).to_have_value("6/5")
    page.unroute("**/*")
    page.click("[value=submit]")
    expect(page.locator(".notice")).to_contain_text("1 of 5 answers were handed in")
    assert scores(folder)["s001"] == "1"


def test_both_sites_work_without_javascript(new_page, practice, served):
    page = new_page(java_script_enabled=False)
    page.goto(practice)
    type_in(page, "a", "1.2")
    enter(page)
    expect(page.locator("#verdict-a")).to_contain_text("Correct")
    folder, link, _ = served
    page.goto(link)
    type_in(page, "1a", "1.2")
    enter(page)
    expect(page.locator(".notice")).to_contain_text("saved, but not submitted")
    enter(page, "[value=submit]")
    assert scores(folder)["s001"] == "1"


def box(page, label):
    return page.locator(f"input[name='{label}']")


def submit(page):
    page.click("[value=submit]")
    expect(page.locator(".notice")).to_contain_text("handed in")


@pytest.mark.parametrize("then", ["submit", "save", "come back online"])
def test_an_older_page_on_another_device_replaces_nothing(new_page, served, then):
    folder, link, _ = served
    phone, laptop = new_page(), new_page()
    phone.goto(link)
    phone.context.set_offline(then == "come back online")
    box(phone, "1a").fill("5")
    expect(phone.locator("#status")).to_contain_text("Not" if "online" in then else "Draft saved")
    laptop.goto(link)
    box(laptop, "1a").fill("1.2")
    submit(laptop)
    box(phone, "1b").fill("2")
    phone.context.set_offline(False)
    if then == "save":
        phone.click(".bar [value=save]")
    if then != "submit":
        expect(box(phone, "1a")).to_have_value("1.2")
    phone.click("[value=submit]")
    expect(phone.locator(".notice")).to_contain_text("2 of 5")
    assert scores(folder)["s001"] == "2"


def test_what_is_typed_offline_outlives_its_tab(new_page, served):
    folder, link, _ = served
    page = new_page()
    page.goto(link)
    page.context.set_offline(True)
    box(page, "1a").fill("1.2")
    close_offline(page)
    page.context.set_offline(False)
    page = page.context.new_page()
    page.goto(link)
    expect(box(page, "1a")).to_have_value("1.2")
    submit(page)
    assert scores(folder)["s001"] == "1"


def test_the_status_is_true_while_requests_hang(new_page, served):
    folder, link, _ = served
    page = new_page()
    page.goto(link)
    box(page, "1a").fill("5")
    submit(page)
    page.route("**/*", lambda route: None)
    box(page, "1a").fill("1.2")
    expect(page.locator("main")).not_to_contain_text(re.compile("Draft saved|Submitted\\."))
    page.click("[value=submit]")
    expect(page.locator("#status")).to_contain_text("again")
    page.unroute_all(behavior="ignoreErrors")
    submit(page)
    assert scores(folder)["s001"] == "1"


def test_steps_that_cannot_be_undone_ask_first(new_page, start, pinned_bank, tmp_path):
    pinned_bank.write_text('solutions = "submit"\ntries = 3\n' + pinned_bank.read_text())
    ok("homework", pinned_bank, "--students", 1, "--out", tmp_path / "hw")
    start("serve", tmp_path / "hw")
    page, asked = new_page(), []
    page.on("dialog", lambda dialog: asked.append(dialog.message) or dialog.dismiss())
    page.goto((tmp_path / "hw/instructor/instructor-link.txt").read_text().strip())
    page.click("button[value=verdicts]")
    page.goto(rows(tmp_path / "hw/instructor/links.csv")[0]["link"])
    box(page, "1a").fill("5")
    submit(page)
    page.click("[value=finish]")
    page.reload()
    expect(page.locator(".instructions")).to_contain_text("2 tries left")
    assert len(asked) == 2
