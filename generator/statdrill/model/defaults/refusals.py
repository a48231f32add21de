"""Slips in a short template that would otherwise give a baffling message, or a senseless page."""

import re
from collections.abc import Mapping
from typing import Any

from statdrill.algebra.expression import names
from statdrill.authoring.template import ModelSpec, Story, Template
from statdrill.errors import UserError, located
from statdrill.model.design import Model, spelled


def misplaced_keys(tables: Mapping[str, Any]) -> None:
    for key in ModelSpec.__struct_fields__:
        if key in tables:
            raise UserError(f"unknown key '{key}'. Put it inside `model`, beside `formula`.")


def unquoted_levels(model: ModelSpec, answer: str) -> None:
    for level in (level for levels in model.levels.values() for level in levels):
        if spelled(level) != level and re.search(rf"[(,=] *{re.escape(level)} *[,)]", answer):
            raise UserError(f"put quotes round the level, as in {spelled(level)}.")


def unprintable_names(template: Template, model: Model) -> None:
    """The default texts print the model's words by name, so each must be a name for one thing."""
    for name in (*model.variables, *model.levels):
        if "." in name:
            raise UserError(f"model: write '{name}' with _ in place of the dot.")
    pieces = [piece for column in model.columns for piece in column.pieces]
    words = {*model.variables, *model.levels, *model.factor_of, "y", "event", "setting"}
    for name in (*template.draw, *template.let, *template.parts):
        if name in words or name in pieces:
            raise UserError(
                f"the name '{name}' is used for a number, but also for a word of the model. "
                f"Call the number something else, such as {name}_value."
            )


def unfitting_stories(stories: Mapping[str, Story], model: Model) -> None:
    """A story told of x and group, or A and B, makes no sense round a model with other names."""
    kinds = (
        ("covariate", [x for x in model.variables if x not in names(model.offset)], "x"),
        ("factor", model.factors, "group|a|b"),
        ("level", list(model.factor_of), r"[A-H]\d?|L\d"),
    )
    for name, story in stories.items():
        for kind, own, usual in kinds:
            lacking = [each for each in own if not isinstance(story.get(each), str)]
            offered = [key for key in story if re.fullmatch(usual, key)] if lacking else []
            if offered and (kind == "level" or not set(offered) <= set(own)):
                with located(f"story '{name}'"):
                    raise UserError(
                        f"there is no word for the {kind} '{lacking[0]}', only for "
                        f"{', '.join(offered)}. Use those names in the model, or write a story of "
                        "your own, or use none."
                    )
