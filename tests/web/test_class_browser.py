"""The class server and the offline handout, in Chromium."""

import pytest
from playwright.sync_api import expect

from helpers import ok, rows
from keyboard import enter, type_in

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


def test_the_offline_handout_keeps_a_draft_and_saves_a_file_that_is_graded(
    page, tmp_path, keys, accessible
):
    folder = tmp_path / "hw"
    ok("homework", "core", "--students", 2, "--out", folder, "--seed", "a-secret-seed")
    parts, handout = keys(folder, "s001"), folder / "handouts/s001.html"
    page.goto(handout.as_uri())
    accessible(page)
    assert page.evaluate("[...new FormData(document.forms[0]).values()].join('')") == ""
    for label, part in parts.items():
        if part.options:
            page.check(f"[name='{label}'][value={part.answer}]")
        else:
            page.fill(f"[name='{label}']", part.answer)
    answered = f"{len(parts)} of {len(parts)} answered"
    expect(page.locator("#status")).to_contain_text(answered)
    page.reload()
    expect(page.locator("#status")).to_contain_text(answered)
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    assert scores(folder, saved)["s001"] == str(sum(part.points for part in parts.values()))
    page.goto((folder / "handouts/s002.html").as_uri())
    expect(page.locator("#status")).to_contain_text(f"0 of {len(parts)} answered")
    expect(page.locator("[name='1a']")).to_have_value("")


def test_two_tabs_of_an_offline_handout_share_one_draft(new_page, pinned_bank, tmp_path):
    ok("homework", pinned_bank, "--students", 1, "--out", tmp_path / "hw")
    older = new_page()
    newer = older.context.new_page()
    for tab in (older, newer):
        tab.goto((tmp_path / "hw/handouts/s001.html").as_uri())
        expect(tab.locator("#status")).to_contain_text("0 of")
    newer.fill("[name='1a']", "1.2")
    expect(older.locator("[name='1a']")).to_have_value("1.2")
    older.fill("[name='1b']", "2")
    expect(newer.locator("[name='1b']")).to_have_value("2")
    newer.reload()
    expect(newer.locator("#status")).to_contain_text("2 of")


def test_the_offline_handout_holds_no_key(new_page, pinned_bank, tmp_path):
    pinned_bank.write_text(pinned_bank.read_text().replace("1.2,-4,0.8", "1.27,-4,0.86"))
    ok("homework", pinned_bank, "--students", 1, "--out", tmp_path / "hw", "--seed", "hush-hush")
    page = new_page()
    page.goto((tmp_path / "hw/handouts/s001.html").as_uri())
    source = page.content()
    assert "0.86" in source
    # The slope for B, the gap at 2, and the seed.
    assert not [each for each in ("2.13", "2.28", "hush-hush", 'class="worked"') if each in source]
