"""The sites, and commands where forking is not safe, render many pages at once."""

import sys
from concurrent.futures import ThreadPoolExecutor

import statdrill
from statdrill.render import html


def test_a_page_is_the_same_whatever_other_threads_are_rendering():
    problem = statdrill.draw("simple-slopes", seed=1)
    alone = html.page(problem, solution=True)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            pages = set(pool.map(lambda _: html.page(problem, solution=True), range(600)))
    finally:
        sys.setswitchinterval(usual)
    assert pages == {alone}
