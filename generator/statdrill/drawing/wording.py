"""A template's text: Jinja with names, conditions and a few filters, and nothing that computes."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import jinja2
from jinja2 import nodes

from statdrill.algebra.numbers import exact
from statdrill.authoring import printed
from statdrill.drawing.filters import FILTERS, shown
from statdrill.errors import UserError, located, suggest

MAX_OUTPUTS = 1500
"""How many `{{ }}` and filters one template may have."""
MAX_TEXT = 100_000
Filler: TypeAlias = Callable[[dict[str, Any]], Any]
"""Gives a piece of text, or a value in it, from the values of its names."""


class Wording:
    """All the texts of one template."""

    def __init__(self, texts: Mapping[str, str], known: set[str]) -> None:
        """`texts` are keyed by their place in the file."""
        self.fixed = {place: text.strip() for place, text in texts.items() if not _varies(text)}
        self.varying: dict[str, Filler] = {}
        self.names: set[str] = set()
        size = 0
        for place in [place for place in texts if place not in self.fixed]:
            with located(place):
                text = _prepared(texts[place].strip())
                for name in text.names:
                    if name not in known:
                        raise UserError(f"unknown name '{name}'. {suggest(name, known)}")
                if (size := size + len(text.names) + text.filters) > MAX_OUTPUTS:
                    raise UserError(
                        f"the text has over {MAX_OUTPUTS} names and filters. Shorten it."
                    )
            self.varying[place] = text.fill
            self.names.update(text.names)

    def render(self, values: Mapping[str, Any]) -> dict[str, str]:
        context, filled, size = _Context(values), dict(self.fixed), 0
        for place, fill in self.varying.items():
            try:
                filled[place] = text = fill(context).strip()
            except jinja2.UndefinedError as error:
                raise UserError(
                    f"{place}: {error} here. Give it in every story and shape, "
                    "or test for the shape."
                ) from None
            except (TypeError, ValueError, AttributeError) as error:
                raise UserError(
                    f"{place}: a filter or test was given the wrong kind of value ({error})."
                ) from None
            except UserError as error:
                raise UserError(f"{place}: {error}") from None
            if (size := size + len(text)) > MAX_TEXT:
                raise UserError(f"{place}: the text is over {MAX_TEXT} characters. Shorten it.")
        return filled


def _varies(text: str) -> bool:
    return "{{" in text or "{%" in text


class _Context(dict[str, Any]):
    def __missing__(self, name: str) -> object:
        """A name with no value is a fault only if it is printed or tested."""
        return jinja2.StrictUndefined(name=name)


class _Text:
    """One text as a function of its names. That is much quicker to make than Jinja's own code."""

    def __init__(self, text: str) -> None:
        self.names: list[str] = []
        self.filters = 0
        try:
            self.fill = self._block(printed.parsed(text).body)
        except (jinja2.TemplateSyntaxError, RecursionError) as error:
            raise UserError(
                f"{error}. Close every {{{{ }}}} and {{% if %}}; in math, put a space between a "
                "brace and {{."
            ) from None

    def _block(self, body: Sequence[nodes.Node]) -> Filler:
        items = [n for each in body for n in (each.nodes if type(each) is nodes.Output else [each])]
        layout = "".join(
            [n.data.replace("%", "%%") if type(n) is nodes.TemplateData else "%s" for n in items]
        )
        holes = [self._value(n) for n in items if type(n) is not nodes.TemplateData]
        return lambda context: layout % tuple([shown(hole(context)) for hole in holes])

    def _value(self, item: nodes.Node) -> Filler:
        match item:
            case nodes.Name(name=name):
                self.names.append(name)
                return operator.itemgetter(name)
            case nodes.Const(value=value):
                # Jinja reads 0.05 as a float, which is a little more: p < 0.05 would hold at 0.05.
                constant = exact(value) if isinstance(value, float) else value
                return lambda _: constant
            case nodes.Filter(dyn_args=None, dyn_kwargs=None):
                return self._filter(item)
            case nodes.If():
                rest = self._block(item.else_)
                for branch in reversed([item, *item.elif_]):
                    rest = _either(self._value(branch.test), self._block(branch.body), rest)
                return rest
            case nodes.CondExpr(test=test, expr1=yes, expr2=no):
                return _either(*map(self._value, (test, yes, no or nodes.Const(""))))
            case nodes.And(left=left, right=right) | nodes.Or(left=left, right=right):
                a, b = self._value(left), self._value(right)
                if type(item) is nodes.And:
                    return lambda context: a(context) and b(context)
                return lambda context: a(context) or b(context)
            case nodes.Not(node=inner) | nodes.Neg(node=inner):
                apply = operator.not_ if type(item) is nodes.Not else operator.neg
                return _call(apply, [self._value(inner)])
            case nodes.List(items=items) | nodes.Tuple(items=items):
                return _call(lambda *values: values, [*map(self._value, items)])
            case nodes.Compare(expr=left, ops=[operand]):
                return _call(printed.TESTS[operand.op], [*map(self._value, (left, operand.expr))])
            case nodes.Compare(expr=left, ops=[operand, *others]):
                chain = nodes.Compare(left, [operand]), nodes.Compare(operand.expr, others)
                return self._value(nodes.And(*chain))
        raise UserError(
            "text may hold only {{ name }}, filters and {% if %}. Do arithmetic under [let]."
        )

    def _filter(self, item: nodes.Filter) -> Filler:
        if item.name not in FILTERS:
            raise UserError(f"unknown filter '{item.name}'. {suggest(item.name, FILTERS)}")
        self.filters += 1
        function = FILTERS[item.name]
        args = [self._value(each) for each in (item.node, *item.args) if each]
        if named := {str(each.key): self._value(each.value) for each in item.kwargs}:
            return lambda c: function(*[a(c) for a in args], **{k: a(c) for k, a in named.items()})
        return _call(function, args)


_prepared = lru_cache(maxsize=2048)(_Text)


def _either(test: Filler, yes: Filler, no: Filler) -> Filler:
    return lambda context: yes(context) if test(context) else no(context)


def _call(function: Callable[..., Any], args: Sequence[Filler]) -> Filler:
    # Nearly every call has one argument or two, and spelling those out halves the time.
    match args:
        case [a]:
            return lambda context: function(a(context))
        case [a, b]:
            return lambda context: function(a(context), b(context))
    return lambda context: function(*[each(context) for each in args])
