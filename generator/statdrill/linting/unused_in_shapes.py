"""Find what a template has that no shape ever uses."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from statdrill.authoring import typos
from statdrill.authoring.expand import Shape, fill, holds, shapes
from statdrill.errors import UserError


def faults(data: Mapping[str, Any]) -> Iterator[str]:
    """An unknown word, a choice that `require` rules out, or a `when` that never holds."""
    yield from typos.stray_words(data)
    allowed = shapes(data)
    for name, choices in data.get("shape", {}).items():
        for choice in dict.fromkeys(choices):
            if all(shape[name] != choice for shape in allowed):
                yield f"shape.{name}: `require` rules out every shape with '{choice}'. Remove it."
    levels = sorted({text for place, text in typos.texts(data) if "levels." in place})
    yield from _conditions(data, "", [], allowed, levels)


def _conditions(
    item: Any,
    place: str,
    around: list[Mapping[str, Any]],
    allowed: Sequence[Shape],
    levels: list[str],
) -> Iterator[str]:
    """`around` holds the tables that `item` lies in, if they have a `when` or an `each`."""
    inside = []
    if isinstance(item, list):
        inside = [(f"{place} no. {number}", each) for number, each in enumerate(item, 1)]
    elif isinstance(item, dict):
        if "when" in item or "each" in item:
            around = [*around, item]
        if "when" in item and not any(_reaches(shape, around, levels) for shape in allowed):
            yield f'{place}: when = "{item["when"]}" holds in no shape. Correct it, or remove it.'
            return
        inside = [(f"{place}.{key}".lstrip("."), each) for key, each in item.items()]
    for inner, each in inside:
        yield from _conditions(each, inner, around, allowed, levels)


def _filled(text: str, scope: Shape) -> str | int:
    if "<" not in text:
        return text
    placeholders = {f"<{name}>": value for name, value in scope.items()}
    return placeholders.get(text, fill(text, {name: str(value) for name, value in scope.items()}))


def _reaches(scope: Shape, tables: Sequence[Mapping[str, Any]], levels: list[str]) -> bool:
    """Whether every `when` in the tables can hold. In doubt, it says yes."""
    if not tables:
        return True
    each = tables[0].get("each", {})
    try:
        ranges = [over if isinstance(over, list) else levels for over in each.values()]
        for combination in product(*ranges):
            values = [_filled(v, scope) if isinstance(v, str) else v for v in combination]
            inner = scope | dict(zip(each, values, strict=True))
            condition = str(_filled(tables[0].get("when", "1"), inner))
            if holds(condition, inner) and _reaches(inner, tables[1:], levels):
                return True
    except (UserError, AttributeError, TypeError):
        # Drawing reports a condition that cannot be read.
        return True
    return False
