"""The default statement of a problem, the opening of its solution, and its story's words."""

from collections.abc import Collection, Mapping
from typing import Any

from statdrill.algebra import latex
from statdrill.algebra.expression import Node, names
from statdrill.algebra.syntax import unparse
from statdrill.authoring import queries
from statdrill.authoring.expand import Shape
from statdrill.authoring.queries import phrase
from statdrill.authoring.template import Story
from statdrill.model.defaults import facts
from statdrill.model.defaults.phrases import listing, word
from statdrill.model.design import Contrast, Model


def with_words(story: Story, model: Model) -> Story:
    """The story, with each name of the model standing for itself where it has no word."""
    response = next(iter(names(model.response)), "y")
    words: Story = {name: name for name in (*model.variables, *model.levels, *model.factor_of)}
    words |= {f"{name}_unit": "" for name in model.variables}
    words |= {"setting": "", "y": story.get(response, response)}
    words["y_unit"] = story.get(f"{response}_unit", "")
    if model.link == "logit":
        words["event"] = phrase("event" if response == "y" else "named_event", y=response)
    return words | story


def words(
    models: Mapping[str, Model], stories: Collection[Story], context: Shape
) -> dict[str, Any]:
    """The tables of `shared/page.toml`, as they stand for these models."""
    model = models[""]
    renamed = [x for x in model.variables if any(story[x] != x for story in stories)]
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
    return queries.page(found | _refit(models))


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


def _refit(models: Mapping[str, Model]) -> Shape:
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
