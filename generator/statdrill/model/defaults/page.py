"""The default statement of a problem, the opening of its solution, and its story's words."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from statdrill.algebra import latex
from statdrill.algebra.expression import Node, names
from statdrill.algebra.syntax import unparse
from statdrill.authoring import queries
from statdrill.authoring.expand import Shape
from statdrill.authoring.queries import phrase
from statdrill.authoring.template import Story
from statdrill.errors import UserError
from statdrill.model.defaults import facts
from statdrill.model.defaults.phrases import listing, plain_word, word
from statdrill.model.design import Contrast, Model


def with_words(story: Story, model: Model) -> Story:
    """The story with its grids for the model's link. A name with no word stands for itself."""
    response = next(iter(names(model.response)), "y")
    words: Story = {name: plain_word(name) for name in _names(model)}
    words |= {f"{name}_unit": "" for name in model.variables}
    words |= {"setting": "", "y": story.get(response, plain_word(response))}
    words["y_unit"] = story.get(f"{response}_unit", "")
    if model.link == "logit":
        words["event"] = phrase("event" if response == "y" else "named_event", y=response)
    for_link = {key: story.get(f"{model.link}_{key}", story[key]) for key in story}
    return words | for_link


def refuse_other_names(story: Story, model: Model) -> None:
    """A story told of x and group, or A and B, makes no sense round a model with other names."""
    for kind, own, usual in (
        ("covariate", [x for x in model.variables if x not in names(model.offset)], "x"),
        ("factor", model.factors, "group|a|b"),
        ("level", list(model.factor_of), r"[A-H]\d?|L\d"),
    ):
        offered = [key for key in story if re.fullmatch(usual, key)]
        lacking = [name for name in own if name not in story]
        if lacking and offered and (kind == "level" or not set(offered) <= set(own)):
            raise UserError(
                f"there is no word for the {kind} '{lacking[0]}', only for {', '.join(offered)}. "
                "Use those names in the model, or write a story of your own, or use none."
            )


def _names(model: Model) -> list[str]:
    return [*model.variables, *model.levels, *model.factor_of]


def words(
    models: Mapping[str, Model], stories: Collection[Story], context: Shape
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
