"""Coding matrices, against patsy's and against what each scheme's coefficients should mean."""

import numpy as np
import patsy
import pytest

from statdrill.errors import UserError
from statdrill.model.codings import matrix

LEVELS = range(2, 9)


def ours(scheme, k):
    return np.array(matrix(scheme, k), dtype=float)


def theirs(scheme, k):
    return scheme.code_without_intercept(list(range(k))).matrix


@pytest.mark.parametrize("k", LEVELS)
def test_the_same_matrices_as_patsy(k):
    assert (ours("dummy", k) == theirs(patsy.Treatment(), k)).all()
    assert (ours("deviation", k) == theirs(patsy.Sum(), k)).all()
    assert (ours("deviation-first", k) == theirs(patsy.Sum(omit=0), k)).all()


@pytest.mark.parametrize("k", LEVELS)
def test_patsy_differs_only_in_the_scale_of_each_column(k):
    # patsy's Helmert, like R's, is difference coding in whole numbers.
    helmert = theirs(patsy.Helmert(), k)
    assert np.allclose(ours("difference", k), helmert / np.arange(2, k + 1))
    assert np.allclose(ours("helmert", k), (helmert / np.arange(2, k + 1))[::-1, ::-1])
    # Its Diff takes each level from the next, and its polynomials have length 1.
    assert np.allclose(ours("repeated", k), -theirs(patsy.Diff(), k))
    codes = ours("polynomial", k)
    assert np.allclose(codes / np.linalg.norm(codes, axis=0), theirs(patsy.Poly(), k))


@pytest.mark.parametrize("k", LEVELS)
def test_polynomial_codes_are_the_smallest_whole_numbers(k):
    codes = ours("polynomial", k)
    assert (codes % 1 == 0).all()
    assert (np.gcd.reduce(codes.astype(int)) == 1).all()


MEANINGS = {
    "dummy": lambda m, j: m[j + 1] - m[0],
    "simple": lambda m, j: m[j + 1] - m[0],
    "deviation": lambda m, j: m[j] - m.mean(),
    "deviation-first": lambda m, j: m[j + 1] - m.mean(),
    "difference": lambda m, j: m[j + 1] - m[: j + 1].mean(),
    "helmert": lambda m, j: m[j] - m[j + 1 :].mean(),
    "repeated": lambda m, j: m[j] - m[j + 1],
}


@pytest.mark.parametrize("k", LEVELS)
@pytest.mark.parametrize("scheme", MEANINGS)
def test_each_coefficient_is_the_comparison_that_its_scheme_names(scheme, k):
    means = np.random.default_rng(k).normal(size=k)
    intercept, *rest = np.linalg.solve(np.column_stack([np.ones(k), ours(scheme, k)]), means)
    assert np.isclose(intercept, means[0] if scheme == "dummy" else means.mean())
    assert np.allclose(rest, [MEANINGS[scheme](means, j) for j in range(k - 1)])


def test_an_unknown_scheme_is_refused_with_a_suggestion():
    with pytest.raises(UserError, match=r"no coding 'helmet'.*helmert"):
        matrix("helmet", 3)
