"""missing-cell and parameter-count against patsy and numpy, from the numbers as printed."""

import re
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import patsy
import pytest
from numpy.linalg import matrix_rank

from drawn import keys, number, problems, table
from helpers import write
from statdrill import draw
from statdrill.authoring.library import load_template
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer
from statdrill.errors import UserError

DRAWS = 360


@cache
def design(formula, cells):
    data = {"a": [f"r{i:02}" for i, _ in cells], "b": [f"c{j:02}" for _, j in cells]}
    return np.asarray(patsy.dmatrix(formula, data | {"pair": list(map(str, cells))}))


def test_missing_cell():
    for _, problem in problems("missing-cell", DRAWS):
        rows = table(problem.stem)
        printed = {(i, j): text for i, row in enumerate(rows) for j, text in enumerate(row[1:])}
        (empty,) = [cell for cell, text in printed.items() if text == "no data"]
        seen = tuple(cell for cell in printed if cell != empty)
        additive, combined = design("a + b", (*seen, empty)), design("pair", seen)
        means = np.array([number(printed[cell]) for cell in seen])
        b = np.linalg.lstsq(additive[:-1], means, rcond=None)[0]
        assert additive[:-1] @ b == pytest.approx(means)
        assert min(*means, additive[-1] @ b) > 0

        found = keys(problem)
        meaning = found.pop("meaning")
        assert found == pytest.approx(
            {
                "effect": b[empty[0]],
                "prediction": additive[-1] @ b,
                "additive_count": matrix_rank(additive[:-1]),
                "combined_count": matrix_rank(combined),
            }
        )
        assert f"for {rows[empty[0]][0]} minus that for {rows[0][0]}," in problem.parts[0].ask
        columns = re.search(r"\| +\| (.*) \|", problem.stem)[1].split(" | ")
        assert f"for {rows[empty[0]][0]} with {columns[empty[1]]}?" in problem.parts[1].ask
        larger = design("a * b", seen) if "interaction" in problem.parts[-1].ask else combined
        assert ("no column" if larger.any(axis=0).all() else "column of zeros") in meaning


def test_pinned_means_that_are_not_additive_are_refused():
    recipe = Recipe(
        load_template("missing-cell"), pins={"rows": ["10", "14", "13", "19", "16", "?"]}
    )
    with pytest.raises(UserError, match="must be equal"):
        Dealer(recipe, "test").deal("")


TABLE = """
title = "A table"
stem = "{{ two_way_table }}"
draw = { m = -4 }
parts.cell = "mean(A2, B2)"

[model]
formula = "y ~ a + b"
levels = { a = ["A1", "A2"], b = ["B1", "B2"] }
data = [%s{ a = "A1", b = "B1", y = 1.5 }, { a = "A1", b = "B2", y = "m" },
  { a = "A2", b = "B1", y = 9 }]
"""


def test_a_two_way_table_prints_one_row_of_data_in_each_cell(tmp_path):
    problem = draw(write(tmp_path / "one.toml", TABLE % ""))
    assert table(problem.stem) == [["A1", "1.5", "−4"], ["A2", "9", "no data"]]
    with pytest.raises(UserError, match="at most one row"):
        draw(write(tmp_path / "two.toml", TABLE % '{ a = "A1", b = "B1", y = 2 }, '))


def test_parameter_count():
    rng, full = np.random.default_rng(0), Counter()
    for _, problem in problems("parameter-count", DRAWS):
        rows, columns = map(int, re.findall(r"which has (\d+)", problem.stem))
        if observed := re.search(r"cover (\d+) different", problem.stem):
            gaps = rows * columns - int(observed[1])
        else:
            gaps = (
                int(stated[1]) if (stated := re.search(r"(\d+) ha(ve|s) no", problem.stem)) else 0
            )
        # Any pattern of gaps will do that keeps the levels linked, as the first row and column do.
        inner = list(product(range(1, rows), range(1, columns)))
        empty = {inner[index] for index in rng.choice(len(inner), gaps, replace=False)}
        seen = tuple(cell for cell in product(range(rows), range(columns)) if cell not in empty)
        interaction = design("a * b", seen)
        rank = matrix_rank(interaction)

        found = keys(problem)
        same, chosen = found.pop("same"), found.pop("representation")
        assert found == {
            "additive_count": matrix_rank(design("a + b", seen)),
            "interaction_count": interaction.shape[1],
            "combined_count": len(set(seen)),
        }
        # A rank of one for each observed cell is what gives both models the same fitted values.
        assert rank == len(seen)
        assert "values agree" in same
        assert ("every coefficient of both" in same) == (rank == interaction.shape[1])
        aim = problem.parts[-1].ask
        wanted = {"changes from": "full-interaction", "reference combination": "combined-category"}
        assert next((name for words, name in wanted.items() if words in aim), "additive") in chosen
        full[gaps == 0] += 1
    assert 0.2 < full[True] / full.total() < 0.45
