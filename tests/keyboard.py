"""Using a page with the keyboard alone."""

import pytest


def tab_to(page, selector):
    for _ in range(120):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the keyboard does not reach {selector}")


def enter(page, selector=None):
    if selector:
        tab_to(page, selector)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def type_in(page, name, text):
    tab_to(page, f"[name='{name}']")
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type(text)


def close_offline(page):
    """A closing tab's last request escapes the browser's offline mode, so it is stopped here."""
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('offline')) }")
    page.close()
