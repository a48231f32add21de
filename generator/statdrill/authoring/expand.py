"""Fit a template to one shape: merge its variants, settle `when` and `each`, fill in `<name>`."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, product
from typing import Annotated, Any, TypeAlias

from msgspec import Meta

from statdrill.algebra.expression import evaluate, names
from statdrill.algebra.numbers import Q, exact
from statdrill.algebra.syntax import parse, word
from statdrill.authoring.fields import Table, checked
from statdrill.authoring.template import Template, Text
from statdrill.errors import UserError, located, suggest

Shape: TypeAlias = dict[str, str | int]
"""Whatever changes the parts or the difficulty. One is drawn for a whole assignment."""

MAX_SHAPES = 2000
MAX_SIZE = 400_000
"""Characters and items in an expanded template; the shipped ones are under a tenth of it."""
MAX_NESTING = 12
_PLACEHOLDER = re.compile(r"<([A-Za-z_]\w*)>")
_Choices: TypeAlias = Annotated[
    list[Annotated[str, Meta(max_length=100)] | int], Meta(min_length=1)
]


class _Header(Table, frozen=True):
    shape: dict[str, _Choices] = {}
    text: dict[str, Text] = {}
    variants: list[dict[str, Any]] = []


class _Repeat(Table, frozen=True):
    each: dict[str, str | _Choices] = {}
    when: str = "1"


def shapes(data: Mapping[str, Any]) -> list[Shape]:
    """Every shape that the template allows, once for each way of drawing it."""
    choices = _header(data).shape
    every = list(islice(product(*choices.values()), MAX_SHAPES + 1))
    if len(every) > MAX_SHAPES:
        raise UserError(f"shape: there are over {MAX_SHAPES} combinations. List fewer choices.")
    with located("require"):
        rules = [
            rule
            for rule in checked(data.get("require", []), list[Any])
            if isinstance(rule, str)
            and not _PLACEHOLDER.search(rule)
            and set(names(parse(rule))) <= set(choices)
        ]
        combinations = [dict(zip(choices, each, strict=True)) for each in every]
        allowed = [each for each in combinations if all(holds(rule, each) for rule in rules)]
        if not allowed:
            raise UserError("no shape meets these conditions. Loosen one.")
    return allowed


def numbers(shape: Shape) -> dict[str, Q]:
    """The shape as values that expressions can test."""
    return {name: word(v) if isinstance(v, str) else exact(v) for name, v in shape.items()}


def holds(condition: str, shape: Shape) -> bool:
    try:
        return _holds(condition, *[shape.get(name) for name in _tested(condition)])
    except KeyError as error:
        name = error.args[0]
        raise UserError(
            f"'{condition}' uses '{name}', which is not in [shape] or in `each`. "
            f"Put words in single quotes. {suggest(name, shape)}"
        ) from None


@lru_cache(maxsize=4096)
def _tested(condition: str) -> list[str]:
    return names(parse(condition))


@lru_cache(maxsize=4096)
def _holds(condition: str, *values: str | int | None) -> bool:
    pairs = zip(_tested(condition), values, strict=True)
    return bool(evaluate(parse(condition), numbers({k: v for k, v in pairs if v is not None})))


def expand(data: Mapping[str, Any], shape: Shape) -> Template:
    """The template as its author wrote it for this shape, without any defaults."""
    return checked(tables(data, shape), Template)


def tables(data: Mapping[str, Any], shape: Shape) -> dict[str, Any]:
    return _with_long_parts(filled(with_variants(data, shape), shape))


def with_variants(data: Mapping[str, Any], shape: Shape) -> dict[str, Any]:
    merged = _with_long_parts({key: data[key] for key in data if key != "variants"})
    for number, variant in enumerate(_header(data).variants, 1):
        with located(f"variants no. {number}"):
            if holds(checked(variant.get("when", "1"), str), shape):
                body = {key: variant[key] for key in variant if key != "when"}
                merged = merge(merged, _with_long_parts(body))
    return merged


def filled(data: Mapping[str, Any], shape: Shape) -> dict[str, Any]:
    """The tables with `when` and `each` settled and every `<name>` replaced."""
    body = {key: item for key, item in data.items() if key not in _Header.__struct_fields__}
    expander = _Expander(_header(data).text)
    model = expander.item(body.get("model"), shape, ("model",))
    if isinstance(model, dict) and isinstance(model.get("levels"), dict):
        expander.levels = model["levels"]
    return dict(expander.item(body, shape, ()))


def fill(text: str, slots: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: slots.get(found[1], found[0]), text)


def merge(base: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in extra if isinstance(base.get(key), dict) and type(extra[key]) is dict}
    return base | extra | {key: merge(base[key], extra[key]) for key in both}


def _with_long_parts(data: dict[str, Any]) -> dict[str, Any]:
    """A part that is only text is a table with that answer."""
    if not isinstance(parts := data.get("parts"), dict):
        return data
    return data | {"parts": {k: {"answer": v} if type(v) is str else v for k, v in parts.items()}}


def _header(data: Mapping[str, Any]) -> _Header:
    return checked({key: data[key] for key in _Header.__struct_fields__ if key in data}, _Header)


class _Expander:
    def __init__(self, text: Mapping[str, str]) -> None:
        self.text = text
        self.levels: dict[str, Any] = {}
        self.size = 0

    def item(self, item: Any, scope: Shape, path: tuple[str, ...]) -> Any:
        self._grow(1, len(path))
        if isinstance(item, str):
            whole = _PLACEHOLDER.fullmatch(item)
            return scope[whole[1]] if whole and whole[1] in scope else self._fill(item, scope, 0)
        if isinstance(item, list):
            return [copy for each in item for _, copy in self._copies(each, scope, path)]
        if isinstance(item, dict):
            return {
                self._fill(key, inner, 0): copy
                for key, each in item.items()
                for inner, copy in self._copies(each, scope, (*path, key))
            }
        return item

    def _copies(
        self, item: Any, scope: Shape, path: tuple[str, ...]
    ) -> Iterator[tuple[Shape, Any]]:
        """A table once for each combination in its `each` for which its `when` holds."""
        if not isinstance(item, dict) or not ("each" in item or "when" in item):
            yield scope, self.item(item, scope, path)
            return
        body = {key: each for key, each in item.items() if key not in ("each", "when")}
        control = self.item({key: item[key] for key in item.keys() - body.keys()}, scope, path)
        with located(".".join(path)):
            repeat = checked(control, _Repeat)
            ranges = [self._range(each) for each in repeat.each.values()]
        for combination in product(*ranges):
            self._grow(20, len(path))
            inner = scope | dict(zip(repeat.each, combination, strict=True))
            with located(".".join(path)):
                wanted = holds(self._fill(repeat.when, inner, 0), inner)
            if wanted:
                yield (
                    inner,
                    self.item(body["item"] if list(body) == ["item"] else body, inner, path),
                )

    def _range(self, over: str | list[str | int]) -> list[str | int]:
        if isinstance(over, list):
            return over
        if over not in self.levels:
            raise UserError(f"each: '{over}' is not a factor. {suggest(over, self.levels)}")
        return checked(self.levels[over], list[str | int])

    def _fill(self, text: str, scope: Shape, depth: int) -> str:
        self._grow(len(text), depth)

        def replacement(found: re.Match[str]) -> str:
            if found[1] in self.text and found[1] not in scope:
                return self._fill(self.text[found[1]], scope, depth + 1)
            return str(scope.get(found[1], found[0]))

        return _PLACEHOLDER.sub(replacement, text) if "<" in text else text

    def _grow(self, size: int, depth: int) -> None:
        self.size += size
        if self.size > MAX_SIZE or depth > MAX_NESTING:
            raise UserError(
                "the template is too large or too deeply nested once `each` and [text] are "
                "filled in. Look for a text that includes itself, or split the template."
            )
