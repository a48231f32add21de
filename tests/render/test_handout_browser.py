"""The offline handout, opened from a file in Chromium."""

import json
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from helpers import ok, rows, write
from statdrill.problem import labelled
from statdrill.record.store import Store

expect.set_options(timeout=20_000)

BANK = """
[[problems]]
template = "simple-slopes"
set = { coefficients = "18,1.27,-4,0.86", at = 2 }

[[problems]]
template = "additivity"
"""
FULL = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
BLOCKED = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('') } })"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("handout")
    bank = write(root / "bank.toml", BANK)
    ok("homework", bank, "--students", 2, "--out", root / "hw", "--seed", "hush-hush")
    return root / "hw"


@pytest.fixture
def handout(folder):
    return folder / "handouts/s001.html"


@pytest.fixture
def tab(new_page, handout):
    return opened(new_page(), handout)


def opened(page, file):
    page.goto(file.as_uri())
    expect(status(page)).to_contain_text("answered")
    return page


def status(page):
    return page.locator("#status")


def box(page, label):
    return page.locator(f"[name='{label}']")


def option(page, letter):
    return page.locator(f"[type=radio][value={letter}]").first


def download(page):
    with page.expect_download() as started:
        page.click("#save")
    return started.value


def saved(page):
    return json.loads(download(page).path().read_text())


def clear(page, agree):
    asked = []

    def answer(dialog):
        asked.append(dialog.message)
        dialog.accept() if agree else dialog.dismiss()

    page.once("dialog", answer)
    page.click("#clear")
    return asked[0]


def test_it_keeps_a_draft_and_saves_a_file_that_is_graded(page, tmp_path, accessible):
    folder = tmp_path / "hw"
    ok("homework", "core", "--students", 2, "--out", folder, "--seed", "a-secret-seed")
    with Store(folder) as store:
        parts = {label: part for label, _, part in labelled(store.paper("s001").problems)}
    accessible(opened(page, folder / "handouts/s001.html"))
    expect(status(page)).to_have_text(f"0 of {len(parts)} answered.")
    for label, part in parts.items():
        if part.options:
            page.check(f"[name='{label}'][value={part.answer}]")
        else:
            box(page, label).fill(part.answer)
    page.reload()
    expect(status(page)).to_contain_text(f"{len(parts)} of {len(parts)} answered. A draft is kept")
    file = download(page)
    file.save_as(tmp_path / file.suggested_filename)
    ok("grade", folder, tmp_path / file.suggested_filename)
    score = rows(folder / "results/scores.csv")[0]["score"]
    assert score == str(sum(part.points for part in parts.values()))
    opened(page, folder / "handouts/s002.html")
    expect(status(page)).to_have_text(f"0 of {len(parts)} answered.")
    expect(box(page, "1a")).to_have_value("")


def test_it_holds_no_key(handout):
    source = handout.read_text("utf-8")
    assert "0.86" in source
    # The slope for B, the gap at 2, and the seed.
    assert not [each for each in ("2.13", "2.28", "hush-hush", 'class="worked"') if each in source]


def test_two_tabs_share_one_draft(tab, handout):
    newer = opened(tab.context.new_page(), handout)
    box(newer, "1a").fill("1.2")
    expect(box(tab, "1a")).to_have_value("1.2")
    box(tab, "1b").fill("2")
    expect(box(newer, "1b")).to_have_value("2")
    box(tab, "1a").fill("")
    expect(box(newer, "1a")).to_have_value("")
    newer.reload()
    expect(status(newer)).to_contain_text("1 of")


@pytest.mark.parametrize("refills", [False, True], ids=["as issued", "browser refills the form"])
def test_back_in_an_older_tab_leaves_the_newer_edits(new_page, handout, tmp_path, refills):
    if refills:
        source = handout.read_text("utf-8").replace(' autocomplete="off"', "")
        handout = write(tmp_path / "refilled.html", source)
    older = opened(new_page(), handout)
    option(older, "A").check()
    box(older, "1a").fill("5")
    box(older, "1b").fill("6")
    older.goto(write(tmp_path / "elsewhere.html", "<p>Notes").as_uri())
    newer = opened(older.context.new_page(), handout)
    option(newer, "B").check()
    box(newer, "1a").fill("1.27")
    box(newer, "1b").fill("")
    older.go_back()
    expect(status(older)).to_contain_text("2 of")
    box(older, "1c").fill("14")
    for page in (older, newer):
        expect(box(page, "1c")).to_have_value("14")
        expect(option(page, "B")).to_be_checked()
        expect(box(page, "1a")).to_have_value("1.27")
        assert sorted(saved(page)["answers"].values()) == ["1.27", "14", "B"]


def test_a_choice_made_by_keyboard_is_kept(tab):
    option(tab, "A").focus()
    tab.keyboard.press("ArrowDown")
    tab.reload()
    expect(option(tab, "B")).to_be_checked()


def test_it_warns_of_a_subtraction_that_looks_like_a_range(tab):
    for typed, warnings in (("18.5-23", 1), ("-4.5", 0), ("3 – 4", 1), ("1e-3", 0), ("2*3-4", 0)):
        box(tab, "1a").fill(typed)
        expect(tab.get_by_role("alert")).to_have_count(warnings)


def test_it_saves_no_empty_file(tab):
    files = []
    tab.on("download", lambda file: files.append(file))
    box(tab, "1a").fill("  ")
    tab.click("#save")
    expect(status(tab)).to_contain_text("nothing to save")
    box(tab, "1a").fill("1")
    assert saved(tab)["answers"] == {"1a": "1"} and len(files) == 1


def test_it_says_when_the_saved_file_is_out_of_date(tab, accessible):
    box(tab, "1a").fill("1")
    download(tab)
    tab.reload()
    expect(status(tab)).to_contain_text("Look in your downloads for s001.answers.json")
    box(tab, "1a").fill("2")
    expect(status(tab)).to_contain_text("out of date")
    tab.reload()
    expect(status(tab)).to_contain_text("out of date")
    accessible(tab)
    box(tab, "1a").fill("1")
    expect(status(tab)).not_to_contain_text("out of date")


def test_clearing_asks_first_and_leaves_no_answer_in_the_browser(tab, handout):
    other = opened(tab.context.new_page(), handout)
    box(tab, "1a").fill("1.27")
    option(tab, "A").check()
    assert "not all in a saved file" in clear(tab, agree=False)
    expect(box(tab, "1a")).to_have_value("1.27")
    download(tab)
    assert "not all in a saved file" not in clear(tab, agree=True)
    expect(status(tab)).to_contain_text("The draft is cleared")
    expect(box(other, "1a")).to_have_value("")
    expect(option(other, "A")).not_to_be_checked()
    tab.reload()
    expect(status(tab)).to_contain_text("0 of")
    stored = tab.evaluate("JSON.stringify(localStorage)")
    assert "1.27" not in stored and "s001" not in stored


def test_a_later_file_has_a_later_time_though_the_clock_is_put_back(tab):
    times = []
    for hour in (12, 9, 9):
        tab.clock.set_fixed_time(datetime(2030, 5, 1, hour, tzinfo=UTC))
        tab.reload()
        expect(status(tab)).to_contain_text("answered")
        box(tab, "1a").fill(str(len(times)))
        times.append(saved(tab)["saved"])
        clear(tab, agree=True)
    assert times[0] == "2030-05-01T12:00:00.000Z" and times[0] < times[1] < times[2]


@pytest.mark.parametrize("fault", [FULL, BLOCKED], ids=["full", "blocked"])
def test_without_storage_it_says_so_and_still_saves(new_page, handout, fault):
    page = new_page()
    page.add_init_script(fault)
    box(opened(page, handout), "1a").fill("1")
    box(page, "1b").fill("2")
    expect(status(page)).to_contain_text("keeps no draft")
    expect(status(page)).not_to_contain_text("is kept")
    with page.expect_event("dialog") as leaving:
        page.evaluate("setTimeout(() => location.reload())")
    leaving.value.dismiss()
    assert saved(page)["answers"] == {"1a": "1", "1b": "2"}


def test_a_draft_in_format_1_is_read(tab, folder):
    with Store(folder) as store:
        key = f"statdrill/{store.plan.id}/s001"
    tab.evaluate("""key => localStorage.setItem(key, '{"1a":"6/5"}')""", key)
    tab.reload()
    expect(box(tab, "1a")).to_have_value("6/5")


def test_what_is_typed_before_the_store_is_ready_joins_the_draft(tab):
    box(tab, "1a").fill("1")
    tab.add_init_script("navigator.storage.persisted = () => new Promise(go => window.go = go)")
    tab.reload()
    box(tab, "1b").fill("2")
    expect(box(tab, "1a")).to_have_value("")
    expect(status(tab)).not_to_contain_text("is kept")
    tab.evaluate("go()")
    expect(status(tab)).to_contain_text("is kept")
    assert saved(tab)["answers"] == {"1a": "1", "1b": "2"}
