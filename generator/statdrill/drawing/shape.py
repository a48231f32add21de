"""Draw a recipe's shape, and match its pins to the names that they fix."""

import random
from collections.abc import Iterator, Mapping

import msgspec

from statdrill.algebra.numbers import MAX_PLACES, Q, exact, places_of
from statdrill.authoring.expand import Shape, expand, shapes
from statdrill.authoring.recipe import Recipe
from statdrill.authoring.template import Template
from statdrill.errors import UserError, located, suggest
from statdrill.model.design import Model


class Misfit(UserError):
    """The pins or parts do not fit this shape; they may fit another."""


def with_shape(recipe: Recipe, seed: str) -> Recipe:
    """The recipe with a shape drawn from those that its pins and parts allow."""
    if recipe.shape is not None:
        return recipe
    shape = next(fitting_shapes(recipe, random.Random(f"{seed}/shape")))
    return msgspec.structs.replace(recipe, shape=shape)


def fitting_shapes(recipe: Recipe, rng: random.Random | None = None) -> Iterator[Shape]:
    """The shapes that the recipe's pins and parts fit: shuffled, if `rng` is given."""
    misfits = []
    with located(recipe.source.file):
        candidates = _allowed_shapes(recipe)
        for shape in sorted(candidates, key=lambda _: rng.random()) if rng else candidates:
            try:
                if recipe.pins or recipe.parts or recipe.tolerance or recipe.points:
                    template = expand(recipe.source.data, shape)
                    pinned(template, shape, recipe.pins)
                    _check_parts(template, recipe)
            except Misfit as misfit:
                misfits.append(str(misfit))
            else:
                yield shape
        if len(misfits) == len(candidates):
            raise UserError(min(misfits, key=lambda text: ("cannot pin" in text, text)))


def _allowed_shapes(recipe: Recipe) -> list[Shape]:
    """The template's shapes, less those that pins on shape names rule out."""
    left = shapes(recipe.source.data)
    for name in [name for name in left[0] if name in recipe.pins]:
        wanted = ",".join(recipe.pins[name])
        known = {str(shape[name]) for shape in left}
        if wanted not in known:
            raise UserError(f"{name} cannot be pinned to '{wanted}'. {suggest(wanted, known)}")
        left = [shape for shape in left if str(shape[name]) == wanted]
    return left


def pinned(template: Template, shape: Shape, pins: Mapping[str, list[str]]) -> dict[str, Q]:
    """The numbers that the pins fix, by name. A "?" stands where the shape withholds a value."""
    if not pins:
        return {}
    groups = {name: [name] for name in template.draw}
    withheld = set(template.model.withheld if template.model else ())
    if template.model and template.coefficients:
        with located("model"):
            coefficients = [column.name for column in Model(template.model).columns]
        groups |= {name: [name] for name in coefficients} | {"coefficients": coefficients}
    groups |= template.pins
    fixed: dict[str, Q] = {}
    for pin, texts in pins.items():
        if pin in shape or pin == "story":
            continue
        if pin not in groups:
            beside = " beside the other pins" if fixed else ""
            raise Misfit(f"cannot pin '{pin}'{beside}. {suggest(pin, [*groups, *shape, 'story'])}")
        if len(texts) != len(groups[pin]):
            raise Misfit(
                f"{pin} takes {len(groups[pin])} values ({', '.join(groups[pin])}), "
                f"with commas between them, and {len(texts)} were given."
            )
        for name, text in zip(groups[pin], texts, strict=True):
            if (text == "?") != (name in withheld or name == "?"):
                raise Misfit(f"{pin}: this template cannot withhold just the values marked '?'.")
            if text != "?":
                with located(pin):
                    fixed[name] = exact(text)
                    if places_of(fixed[name]) is None:
                        raise UserError(f"{text} has over {MAX_PLACES} decimals. Round it.")
    return fixed


def _check_parts(template: Template, recipe: Recipe) -> None:
    by_part = recipe.points if isinstance(recipe.points, dict) else {}
    tolerated = [name for name in recipe.tolerance if name != "*"]
    for name in (*recipe.parts, *by_part, *tolerated):
        if name not in template.parts:
            raise Misfit(f"there is no part '{name}'. {suggest(name, template.parts)}")
