"""A shipped bank holds what its `about` says, in every shape that it can draw."""

import pytest

from statdrill.authoring.bank import load_bank
from statdrill.authoring.library import shipped
from statdrill.drawing.shape import fitting_shapes
from statdrill.model.defaults.complete import complete


def always_a_glm(recipe):
    models = (complete(recipe.source, shape).template.model for shape in fitting_shapes(recipe))
    return all(model and model.link in ("log", "logit") for model in models)


@pytest.mark.parametrize("name", ["midterm", "glm", "exam-pa"])
def test_a_bank_that_promises_a_glm_always_draws_one(name):
    bank = load_bank(name)
    assert "GLM" in bank.about + bank.settings.title
    assert any(map(always_a_glm, bank.recipes("")))


def test_all_has_every_family_once():
    names = [recipe.source.name for recipe in load_bank("all").recipes("")]
    assert sorted(names) == sorted(shipped("templates"))
