"""Which names a template's questions print, once its shape is known."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import nodes

from statdrill.authoring.template import Template

# LaTeX has `{#` and Markdown has no use for comments, so they get delimiters nobody types.
_JINJA = jinja2.Environment(comment_start_string="\ue001", comment_end_string="\ue002")
TESTS: dict[str, Any] = {
    "eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "lteq": operator.le,
    "gt": operator.gt, "gteq": operator.ge,
    "in": lambda a, b: a in b, "notin": lambda a, b: a not in b,
}  # fmt: skip


@lru_cache(maxsize=2048)
def parsed(text: str) -> nodes.Template:
    """Jinja's syntax tree. Nothing is compiled from it."""
    return _JINJA.parse(text)


def in_questions(template: Template, shape: Mapping[str, str | int]) -> set[str]:
    """The names in the stem, the questions and their options."""
    texts = [template.stem]
    for part in template.parts.values():
        texts += [part.ask, *(option.text for option in part.options)]
    return in_texts(texts, template, shape)


def in_texts(texts: Iterable[str], template: Template, shape: Mapping[str, str | int]) -> set[str]:
    """The names in these texts, and the responses that a `{{ two_way_table }}` in them prints."""
    found = {name for text in texts for name in names_in(text, shape)}
    if "two_way_table" in found and (model := template.model):
        found |= {str(row[key]) for row in model.data for key in row if key not in model.levels}
    return found


def names_in(text: str, shape: Mapping[str, str | int]) -> set[str]:
    """The names in `{{ }}`, but for those in a branch that this shape never takes."""
    try:
        return set(_names(parsed(text.strip()), shape)) if "{{" in text else set()
    except (jinja2.TemplateSyntaxError, RecursionError):
        # The fault is reported, with its place, when the text is prepared.
        return set()


def _names(item: nodes.Node, shape: Mapping[str, str | int]) -> Iterator[str]:
    if isinstance(item, nodes.Name):
        yield item.name
    for child in _reachable(item, shape):
        yield from _names(child, shape)


def _reachable(item: nodes.Node, shape: Mapping[str, str | int]) -> Iterator[nodes.Node]:
    branches: list[tuple[nodes.Node, list[Any]]]
    if isinstance(item, nodes.If):
        branches, otherwise = [(b.test, b.body) for b in (item, *item.elif_)], item.else_
    elif isinstance(item, nodes.CondExpr):
        branches, otherwise = [(item.test, [item.expr1])], [item.expr2] if item.expr2 else []
    else:
        branches, otherwise = [], list(item.iter_child_nodes())
    for test, body in branches:
        holds = _value(test, shape)
        if holds or holds is None:
            yield from body
        if holds:
            return
    yield from otherwise


def _value(item: nodes.Node, shape: Mapping[str, str | int]) -> Any:
    """What a test comes to, or None if the shape does not settle it."""
    parts = [_value(child, shape) for child in item.iter_child_nodes()]
    match item:
        case nodes.Name(name=name):
            return shape.get(name)
        case nodes.Const(value=value):
            return value
        case nodes.And() if any(part is not None and not part for part in parts):
            return False
        case nodes.Or() if any(parts):
            return True
        case _ if None in parts:
            return None
        case nodes.And() | nodes.Or() | nodes.Operand():
            return parts[-1]
        case nodes.Not():
            return not parts[0]
        case nodes.List() | nodes.Tuple():
            return parts
        case nodes.Compare(ops=operands):
            try:
                return all(TESTS[each.op](*parts[i : i + 2]) for i, each in enumerate(operands))
            except TypeError:
                return None
    return None
