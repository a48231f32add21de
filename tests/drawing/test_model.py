"""Designs from formulas: their columns and ranks against patsy's, and their refusals."""

import random
import re
from itertools import product

import numpy as np
import patsy
import pytest

from statdrill.algebra.expression import evaluate
from statdrill.algebra.numbers import Q
from statdrill.authoring.template import ModelSpec
from statdrill.errors import UserError
from statdrill.model.basic_queries import BasicQueries
from statdrill.model.design import Contrast, Model
from statdrill.model.writer import Writer

LEVELS = {"a": ["A1", "A2", "A3"], "b": ["B1", "B2", "B3", "B4"], "c": ["C1", "C2"]}
FORMULAS = [
    *("a", "0 + a", "a - 1", "0 + a + b", "0 + a * b", "0 + a:b", "a + b", "a * b"),
    *("a + a:b", "a * b * c", "(a + b) * c", "x * a", "a + x:a", "x:a", "x:a + x:b", "0 + x + a"),
    *("0 + a + x:a", "x * z", "x * z * c", "x + I(x ^ 2) + a", "log(x) * a", "I(x - 3) * z"),
    *("c * x:z", "(c * x):z", "c * x:z:a"),
]


def model(formula, **more):
    return Model(ModelSpec(f"y ~ {formula}", LEVELS, **more))


def designs(design, formula):
    """Our design matrix and patsy's, over the observed cells and a grid of x and z."""
    rows = list(product(design.cells(), (1, 2, 7), (3, 5)))
    ours = [
        [evaluate(design.entry(c, cell, {}), {"x": Q(x), "z": Q(z)}) for c in design.columns]
        for cell, x, z in rows
    ]
    data = {factor: [cell[factor] for cell, _, _ in rows] for factor in LEVELS}
    data |= {"x": np.array([r[1] for r in rows]), "z": np.array([r[2] for r in rows])}
    theirs = patsy.dmatrix(formula.replace("^", "**").replace("log", "np.log"), data)
    return np.array(ours, dtype=float), np.asarray(theirs)


def unordered(columns):
    """patsy puts terms with covariates last, where R goes by the order of interaction."""
    return sorted(columns.T.round(9).tolist())


def labels(design):
    return [
        ":".join(p.label if isinstance(p, Contrast) else p for p in column.pieces)
        for column in design.columns
    ]


def rank(design):
    return BasicQueries(design, "", Writer([], []), lambda expr: expr).parameters()


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_columns_are_patsys(formula):
    ours, theirs = designs(model(formula), formula)
    assert unordered(ours) == unordered(theirs)


def test_codings_and_reference_levels_reach_the_interactions():
    design = model("a * b * x", coding={"a": "deviation"}, reference={"b": "B3"})
    ours, theirs = designs(design, "C(a, Sum) * C(b, Treatment('B3')) * x")
    assert unordered(ours) == unordered(theirs)


@pytest.mark.parametrize("formula", ["a + b", "a * b", "a:b", "a:b + a:c", "x * a * b"])
def test_ranks_with_unobserved_cells_are_patsys(formula):
    rng = random.Random(formula)
    pairs = [list(pair) for pair in product(LEVELS["a"], LEVELS["b"])]
    for count in range(9):
        design = model(formula, missing=rng.sample(pairs, count))
        assert rank(design) == np.linalg.matrix_rank(designs(design, formula)[1])


@pytest.mark.parametrize(
    ("formula", "printed"),
    [
        ("x * a", ["", "x", "A2", "A3", "x:A2", "x:A3"]),
        ("a:x + x + a", ["", "x", "A2", "A3", "A2:x", "A3:x"]),
        ("a * c", ["", "A2", "A3", "C2", "A2:C2", "A3:C2"]),
        ("0 + c + a", ["C1", "C2", "A2", "A3"]),
        # Here R keeps a redundant column, and patsy does not.
        ("c:a", ["", "C1:A1", "C2:A1", "C1:A2", "C2:A2", "C1:A3", "C2:A3"]),
    ],
)
def test_the_order_is_the_one_that_r_prints(formula, printed):
    assert labels(model(formula)) == printed


def test_coefficients_are_numbered_from_1_without_an_intercept():
    assert [column.name for column in model("0 + a").columns] == ["b1", "b2", "b3"]
    assert [column.name for column in model("a", letter="c").columns] == ["c0", "c1", "c2"]


def test_an_offset_has_no_column():
    design = model("c + offset(log(x))")
    assert labels(design) == ["", "C2"]
    assert evaluate(design.offset, {"x": Q(10)}) == pytest.approx(np.log(10))


@pytest.mark.parametrize(
    ("formula", "more", "message"),
    [
        ("x ^ 2", {}, "inside I()"),
        ("a * b * c * x", {}, "over 40 columns"),
        ("a", {"coding": {"aa": "simple"}}, "'aa' is not a factor"),
        ("a", {"missing": [["A9"]]}, "'A9' is not a level"),
        ("a + b", {"reference": {"a": "B2"}}, "'B2' is no level of a"),
        ("a", {"reference": {"a": "A2"}, "coding": {"a": "polynomial"}}, "has no reference level"),
    ],
)
def test_refusals_name_the_cause(formula, more, message):
    with pytest.raises(UserError, match=re.escape(message)):
        model(formula, **more)
