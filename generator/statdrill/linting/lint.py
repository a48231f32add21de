"""Lint templates and banks."""

from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import msgspec

from statdrill.algebra.numbers import decimal, rounded
from statdrill.authoring.bank import load_bank
from statdrill.authoring.expand import Shape
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.shape import fitting_shapes
from statdrill.errors import UserError
from statdrill.linting import guessing, unused_in_shapes
from statdrill.linting.trial import Trial, run
from statdrill.parallel import spread

DRAWS = 1000
_LEAST_DRAWS_A_SHAPE = 20


class LintReport(NamedTuple):
    file: str
    faults: list[str]
    """What must be mended. The template passes if there are none."""
    warnings: list[str]
    facts: list[str]
    versions: int


def lint(name: str | Path, *, draws: int = DRAWS, every_shape: bool = False) -> list[LintReport]:
    """A report on a template, or on each template that a bank can use, with the bank's pins."""
    return [_report(recipe, draws, every_shape) for recipe in load_bank(name).possible_recipes()]


def _report(recipe: Recipe, draws: int, every_shape: bool) -> LintReport:
    file = recipe.source.file
    try:
        shapes = list({str(shape): shape for shape in fitting_shapes(recipe)}.values())
    except UserError as error:
        return LintReport(file, [str(error).removeprefix(f"{file}: ")], [], [], 0)
    if faults := list(unused_in_shapes.faults(recipe.source.data)):
        return LintReport(file, faults, [], [], 0)
    chosen = shapes if every_shape else _covering(shapes)
    trial = _draw_shapes(recipe, chosen, draws)
    # Pins, or a choice of parts, leave much of a template unused.
    whole = not recipe.pins and not recipe.parts
    # What some shapes never use, others may.
    unused = trial.complaints - trial.used
    if whole and unused and not trial.faults and len(chosen) < len(shapes):
        trial.add(_draw_shapes(recipe, [shape for shape in shapes if shape not in chosen][:50], 0))
    faults = list(trial.faults.values())
    if whole and not faults:
        faults = sorted(trial.complaints - trial.used)
    if faults:
        return LintReport(file, faults, [], [], 0)
    warnings = [
        f"{place}: equal to the answer in every draw, but sympy could not prove that it always is."
        for place in sorted(trial.unproved)
    ]
    facts = list(_facts(trial, len(chosen), len(shapes)))
    for part, scores in trial.guesses.items():
        strategy, share, chance, guessable = guessing.best(scores)
        odds = f"{strategy} is right {share:.0%} of the time, against {chance:.0%} by chance"
        facts.append(f"{part}: {'guessable' if guessable else 'not guessable'}; at best, {odds}")
        if guessable and not recipe.pins:
            warnings.append(f"parts.{part}: the right option can be guessed. Even out the options.")
    return LintReport(file, [], warnings, facts, trial.versions or 0)


def _draw_shapes(recipe: Recipe, shapes: Sequence[Shape], draws: int) -> Trial:
    each = max(ceil(draws / len(shapes)), _LEAST_DRAWS_A_SHAPE)

    def one(index: int) -> Trial:
        trial = run(msgspec.structs.replace(recipe, shape=shapes[index]), each, index == 0)
        if len(shapes) > 1:
            shape = ", ".join(f"{name}={value}" for name, value in shapes[index].items())
            trial.faults = {key: f"{text} (Shape: {shape}.)" for key, text in trial.faults.items()}
        return trial

    total = Trial()
    for trial in spread(one, range(len(shapes)), len(shapes) > 1):
        total.add(trial)
    return total


def _covering(shapes: Sequence[Shape]) -> list[Shape]:
    """A few shapes that between them have every value of every shape name."""
    unseen = {pair for shape in shapes for pair in shape.items()}
    chosen: list[Shape] = []
    while unseen or not chosen:
        chosen.append(max(shapes, key=lambda shape: len(unseen & shape.items())))
        unseen -= chosen[-1].items()
    return chosen


def _facts(trial: Trial, tried: int, shapes: int) -> Iterator[str]:
    share = trial.accepted / (trial.accepted + trial.rejected)
    versions = trial.versions or 0
    count = f"{versions}" if versions < 200 else f"about {int(float(f'{versions:.2g}')):,} or more"
    yield f"{trial.accepted} draws in {tried} of {shapes} shapes; {share:.0%} of tries accepted"
    yield f"distinct versions: {count}"
    for name, ends in trial.answers.items():
        low, high = (decimal(rounded(end, 4)) for end in ends)
        yield f"{name}: {f'always {low}' if low == high else f'{low} to {high}'}"
