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
