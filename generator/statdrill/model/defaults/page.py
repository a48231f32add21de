"""The default statement of a problem, the opening of its solution, and its story's words."""

from collections.abc import Collection, Mapping
from typing import Any

from statdrill.algebra import latex
from statdrill.algebra.expression import Node, names
from statdrill.algebra.syntax import unparse
from statdrill.authoring import query_files
from statdrill.authoring.query_files import Facts, phrase
from statdrill.authoring.template import Story
from statdrill.model.defaults import facts
from statdrill.model.defaults.phrases import listing, plain_word, word
from statdrill.model.design import Contrast, Model


def with_words(story: Story, model: Model) -> Story:
    """The story with its grids for the model's link. A name with no word stands for itself."""
    response = next(iter(names(model.response)), "y")
    named = (*model.variables, *model.levels, *model.factor_of)
    words: Story = {name: plain_word(name) for name in named}
    words |= {f"{name}_unit": "" for name in model.variables}
    words |= {"setting": "", "y": story.get(response, plain_word(response))}
    words["y_unit"] = story.get(f"{response}_unit", "")
    if model.link == "logit":
        words["event"] = phrase("event" if response == "y" else "named_event", y=response)
    for_link = {key: story.get(f"{model.link}_{key}", story[key]) for key in story}
    return words | for_link


def words(
    models: Mapping[str, Model], stories: Collection[Story], context: Facts
) -> dict[str, Any]:
    """The tables of `shared/page.toml`, as they stand for these models."""
    model = models[""]
    renamed = [x for x in model.variables if any(story[x] != plain_word(x) for story in stories)]
    symbols = [phrase("symbol", symbol=latex.symbol(x, {}), x=x) for x in renamed]
    levels = [
        phrase("levels", factor=word(factor), items=listing(map(word, model.levels[factor])))
        for factor in model.factors
    ]
    found = context | facts.about_model(model)
    found["level_list"] = " ".join(levels)
    found["symbols"] = listing([*symbols, *(_columns(model, factor) for factor in model.factors)])
    found["coded"] = int(any(scheme != "dummy" for scheme in model.spec.coding.values()))
    found["withheld"] = int(bool(model.spec.withheld) and model.spec.display != "prose")
    return query_files.page(found | _refit(models))


def _columns(model: Model, factor: str) -> str:
    """What stands for a factor in the equation."""
    pieces = [p for column in model.columns for p in column.pieces if isinstance(p, Contrast)]
    labels = {piece.label for piece in pieces if piece.factor == factor}
    if model.spec.coding.get(factor, "dummy") != "dummy":
        kind = "codes"
    elif len(labels) == len(model.levels[factor]):
        kind = "all_indicators"
    else:
        kind = "indicators" if len(labels) > 1 else "one_indicator"
    reference = word(model.reference[factor])
    return phrase(kind, factor=word(factor), level=word(min(labels)), other=reference)


def _refit(models: Mapping[str, Model]) -> Facts:
    """How the first refit, if there is one, differs from the main model."""
    for prefix, other in models.items():
        if other.spec.refit:
            moved = [v for f, v in other.reference.items() if v != models[""].reference.get(f)]
            centres = [(x, c) for x, c in other.centres().items() if not isinstance(c, Node)]
            return {
                "refit": prefix[:-1],
                "new_reference": listing(map(word, moved)),
                "centring": listing(phrase("less", x=x, value=unparse(c)) for x, c in centres),
            }
    return {"refit": "", "new_reference": "", "centring": ""}
