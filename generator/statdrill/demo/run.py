"""The demo's roster, homework, simulated answers, grades and exam."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from statdrill.api import exam, grade, homework
from statdrill.demo.simulate import answer_rows
from statdrill.errors import UserError
from statdrill.parallel import spread
from statdrill.results.publish import Graded
from statdrill.tables.write import csv_bytes, csv_text, write_whole

_NAMES = """Amara Okafor, Ben Lindqvist, Chloé Martin, Dev Raman, Elif Aydin, Farid Haddad,
Grace Whitlock, Hiro Tanabe, Inés Robledo, Jonas Brandt, Kavya Iyer, Liam O'Dowd, Mei Zhong,
Nikolai Sorin, Olivia Marsh, Pablo Quiroga, Quinn Avery, Rosa Bellini, Samir Nasser, Tess Holloway,
Uma Desai, Viktor Halas, Wanjiru Kamau, Zoë Verhoef"""
_SEED = "demo"


def demo(folder: Path) -> Graded:
    """`folder` becomes a graded homework folder, with an exam in `exam` inside it."""
    roster = folder / "sample-roster.csv"
    if folder.is_dir() and any(folder.iterdir()) and not roster.exists():
        raise UserError(f"{folder}: this folder holds other files. Give --out a new folder.")
    names = [name.strip() for name in _NAMES.split(",")]
    people = [(f"u{n}", name, f"u{n}@example.edu") for n, name in enumerate(names, 101)]
    _write_once(roster, [["student", "name", "email"], *map(list, people)])
    # Both need sympy, so it is imported once, and then each has a core.
    import_module("statdrill.model.symbolic")
    jobs: list[Callable[[], object]] = [
        partial(_graded_homework, folder, roster),
        partial(exam, "midterm", folder / "exam", versions=2, seed=_SEED),
    ]
    graded, _ = spread(lambda job: job(), jobs)
    assert isinstance(graded, Graded)
    return graded


def _graded_homework(folder: Path, roster: Path) -> Graded:
    homework("core", folder, roster=roster, seed=_SEED)
    rows = list(answer_rows(folder))
    # One answer for a person to settle, and one student who hands in nothing.
    rows[3][1] = "48 or 56"
    _write_once(answers := folder / "simulated-answers.csv", rows[:-1])
    return grade(folder, answers)


def _write_once(path: Path, rows: list[list[str]]) -> None:
    """A user who is trying things out may have edited the file."""
    if not path.exists():
        write_whole(path, csv_bytes(csv_text(rows)))
