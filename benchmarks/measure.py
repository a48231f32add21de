"""The measurements that run.py makes inside one process: the API, and the baselines."""

import json
import os
import random
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import statdrill


def rate(label, work, items):
    start = time.perf_counter()
    for item in items:
        work(*item)
    print(f"| {label} | {len(items) / (time.perf_counter() - start):,.0f} |", flush=True)


def typed_answers(count):
    """Decimals, fractions, percents and lines in equal shares, each with a key of its own."""
    rng = random.Random()
    for _ in range(count // 4):
        a, b, c = rng.randint(1, 999), rng.randint(2, 99), rng.randint(1, 999)
        yield f"{a / b:.2f}", f"{a}/{b}", "number"
        yield f"{c}/{b}", f"{c}/{b}", "number"
        yield f"{a / 10}%", f"{a}/1000", "probability"
        yield f"{a / 10} + {b / 10}x", f"{a}/10 + {b}/10*x", "line"


def api():
    import jinja2
    import sympy
    from sympy.parsing import sympy_parser

    from statdrill.authoring.bank import load_bank
    from statdrill.drawing.dealer import Dealer

    def check(typed, key, kind):
        assert statdrill.check(typed, key, kind=kind, tolerance="0.005").verdict == "correct"

    def by_sympy(typed, key, _):
        rules = (*sympy_parser.standard_transformations, sympy_parser.implicit_multiplication)
        gap = sympy.parse_expr(typed.replace("%", "/100"), transformations=rules)
        gap -= sympy.parse_expr(key)
        assert all(abs(each) <= 0.00501 for each in gap.as_coefficients_dict().values())

    rate("`statdrill.check`, answers", check, list(typed_answers(40_000)))
    rate("`sympy.parse_expr` and a comparison, answers", by_sympy, list(typed_answers(2000)))
    if find_spec("math_verify"):
        from math_verify import parse, verify

        def by_math_verify(typed, key, _):
            verify(parse(f"${key}$"), parse(f"${typed}$"))

        rate("math-verify, answers", by_math_verify, list(typed_answers(400)))

    dealer = Dealer(load_bank("simple-slopes").recipes("")[0], str(time.time()))
    problems = []
    seeds = [(str(n),) for n in range(1000)]
    rate("Dealing, whole problems", lambda n: problems.append(dealer.deal(n).problem), seeds)
    papers = [(each, [part.answer for part in each.parts]) for each in problems]
    rate("`statdrill.mark_problem`, problems", statdrill.mark_problem, papers)
    rate(
        "`statdrill.draw`, problems", lambda n: statdrill.draw("simple-slopes", seed=n), seeds[:200]
    )

    x, i, *b = sympy.symbols("x i b0:4")
    model = b[0] + b[1] * x + b[2] * i + b[3] * x * i
    page = jinja2.Template("{{ equation }} {% for key in keys %}{{ key }} {% endfor %}")

    def plain_loop(_):
        line = model.subs({name: sympy.Rational(random.randint(1, 400), 10) for name in b})
        first, second = line.subs(i, 0), line.subs(i, 1)
        keys = first.diff(x), second.diff(x), second, (second - first).subs(x, 3)
        page.render(equation=sympy.latex(line), keys=keys)

    rate("A plain sympy and jinja2 loop, bare problems", plain_loop, seeds[:300])


def families():
    """Dealing and both HTML pages, over a few shapes, once each shape is solved."""
    from statdrill.authoring.bank import load_bank
    from statdrill.drawing.dealer import Dealer
    from statdrill.render import html

    costs = {}
    for recipe in load_bank("all").recipes(""):
        dealers = [Dealer(recipe, str(random.random())) for _ in range(4)]
        start = time.process_time()
        for dealer in dealers:
            for holder in range(100):
                problem = dealer.deal(str(holder)).problem
                html.page(problem), html.page(problem, solution=True)
        costs[recipe.source.name] = (time.process_time() - start) / 400 * 1000
    ranked = sorted(costs, key=costs.get)
    print(f"| quickest: `{ranked[0]}` | {costs[ranked[0]]:.2f} |")
    print(f"| median | {statistics.median(costs.values()):.2f} |")
    for name in ranked[-2:]:
        print(f"| slowest: `{name}` | {costs[name]:.2f} |")


def typst():
    """The command, and Typst alone on the very sources that it compiled, on as many threads."""
    from statdrill.record.store import Store
    from statdrill.render.pdf import source

    def seconds(*command):
        start = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, capture_output=True)
        return time.perf_counter() - start

    command = "-m", "statdrill", "homework", "core", "--format=pdf"
    start_up = seconds(*command, "--students=1", "--out=one")
    whole = seconds(*command, "--students=300", "--out=out")
    with Store(Path("out")) as store:
        papers = [store.paper(student.id) for student in store.students()]
    sources = [source.of(paper, solution) for paper in papers for solution in (False, True)]
    Path("sources.json").write_text(json.dumps(sources), "utf-8")
    bare = seconds(__file__, "bare_typst")
    print(f"| the command | {whole:.1f} |\n| its start-up (one student) | {start_up:.1f} |")
    print(
        f"| Typst alone | {bare:.1f} |\n| ratio, start-up aside | {(whole - start_up) / bare:.2f} |"
    )


def bare_typst():
    import typst

    own, fonts = threading.local(), typst.Fonts(include_system_fonts=False)

    def compiled(source):
        if not hasattr(own, "compiler"):
            own.compiler = typst.Compiler(font_paths=fonts)
        return len(own.compiler.compile(source.encode(), pdf_tags=False))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sum(pool.map(compiled, json.loads(Path("sources.json").read_text("utf-8"))))


def answers(folder, out):
    from statdrill.demo.simulate import answer_rows
    from statdrill.tables.write import csv_text

    Path(out).write_text(csv_text(answer_rows(Path(folder), random.getrandbits(32))), "utf-8")


def huge():
    """The command and its workers together, with the pages that they share counted once."""
    import psutil

    def watched(name, *arguments):
        command, start = [sys.executable, "-m", "statdrill", name, *arguments], time.perf_counter()
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children()]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(0.1)
        assert process.returncode == 0, command
        print(f"| `{name}` | {time.perf_counter() - start:.0f} s, {peak / 2**20:.0f} MB |")

    watched("homework", "core", "--students=10000", "--out=out")
    answers("out", "answers.csv")
    watched("grade", "out", "answers.csv")


def most_versions(bank):
    from statdrill.authoring.bank import load_bank
    from statdrill.export.export import MAX_QUESTIONS

    print(MAX_QUESTIONS // len(load_bank(bank).recipes("")))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
