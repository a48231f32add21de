"""From the tables that an author wrote to a template that says everything."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, Node, Undefined
from statdrill.algebra.syntax import parse
from statdrill.authoring import expand, library, printed, query_files
from statdrill.authoring.expand import Shape
from statdrill.authoring.fields import checked
from statdrill.authoring.query_files import Facts
from statdrill.authoring.recipe import Completed
from statdrill.authoring.template import MistakeSpec, Story, Template
from statdrill.errors import UserError, located, suggest
from statdrill.kinds import kind_of
from statdrill.model.basic_queries import BasicQueries
from statdrill.model.defaults import page, phrases, refusals
from statdrill.model.defaults.follow_through import Earlier
from statdrill.model.defaults.plot import DefaultPlot
from statdrill.model.defaults.query_part import QueryPart, with_default
from statdrill.model.defaults.ranges import Ranges
from statdrill.model.design import Model
from statdrill.model.solver import models, place_of
from statdrill.model.writer import Writer
from statdrill.problem import encode

_WITH_ERRORS = ("errors", "summary")
"""The displays that print standard errors."""
_WITH_ESTIMATES = {"model", "equation", "coefficients"}
"""The names by which a text prints the coefficients."""


def complete(source: library.Source, shape: Shape) -> Completed:
    """The template in this shape, with the defaults and queries that are installed."""
    tables = expand.tables(source.data, shape)
    refusals.misplaced_keys(tables)
    template = checked(tables, Template)
    stories = source.stories.get(template.stories, {}) | template.story or {"": {}}
    if template.model and _takes_defaults(template):
        chosen = {key: shape[key] for key in ("display", "link") if key in shape}
        tables = {**tables, "model": chosen | tables["model"]}
        template = checked(tables, Template)
        found = models(template)
        refusals.unprintable_names(template, found[""])
        if not template.stem:
            refusals.unfitting_stories(stories, found[""])
        stories = {name: page.with_words(story, found[""]) for name, story in stories.items()}
        template = checked(_with_defaults(tables, template, shape, found, stories), Template)
    if not template.stem:
        raise UserError("'stem' is missing. Add it, or a [model] for it to state.")
    for name, part in template.parts.items():
        if not part.ask:
            raise UserError(
                f"parts.{name}: 'ask' is missing. Add it, or make the answer a single query on "
                "[model], which brings its own question."
            )
    return Completed(template, stories, _definitions(template))


def _definitions(template: Template) -> dict[str, query_files.Query]:
    """Those of the queries that the template calls. The basic ones are code, and need none."""
    text = encode(template).decode().replace(" ", "")
    called = [name for name in query_files.names() if f"{name}(" in text]
    return {name: query_files.query(name) for name in called if name not in BasicQueries.NAMES}


def _takes_defaults(template: Template) -> bool:
    """A template that words everything itself, in the basic queries, is complete as it stands."""
    if template.defaults is not None:
        return template.defaults
    calls = [_query_call(template, name) for name in template.parts]
    return (
        not template.stem
        or "<default>" in template.stem
        or any(not part.ask or "<default>" in part.ask for part in template.parts.values())
        or any(call.op.rpartition(".")[2] not in BasicQueries.NAMES for call in calls if call)
    )


def _query_call(template: Template, name: str) -> Node | None:
    """A part's answer, if it is a single query that has a file."""
    answer = template.parts[name].answer
    with located(f"parts.{name}.answer"):
        if template.model:
            refusals.unquoted_levels(template.model, str(answer))
        call = parse(answer) if isinstance(answer, str) else None
    if not isinstance(call, Node):
        return None
    owner, _, query = call.op.rpartition(".")
    part = template.parts.get(call.op)
    is_line = part and kind_of(part).free_names(part.variable)
    if query in query_files.names() and owner in ("", *template.models) and not is_line:
        return call
    close = get_close_matches(query, query_files.names(), n=1, cutoff=0.8)
    if close and close != [query] and not (is_line or template.parts[name].ask):
        raise UserError(f"parts.{name}.answer: unknown query '{query}'. {suggest(query, close)}")
    return None


def _with_defaults(
    tables: Mapping[str, Any],
    template: Template,
    shape: Shape,
    found: Mapping[str, Model],
    stories: Mapping[str, Story],
) -> dict[str, Any]:
    """`tables` are the author's, and `template` is the same once checked."""
    model = found[""]
    families = [model.spec.summary.family, *(story.get("y_family") for story in stories.values())]
    context: Facts = {
        "errors_shown": int(model.spec.display in _WITH_ERRORS),
        "dispersion": int(model.link == "log" and "gamma" in families),
    }
    words = page.words(found, list(stories.values()), context)
    out = dict(tables)
    for key in ("stem", "setup"):
        own = with_default(tables.get(key, "<default>"), phrases.tidy(words[key]))
        out[key] = own.replace("<level_list>", words["level_list"])
    shown = model.drawn or bool(_WITH_ESTIMATES & printed.names_in(out["stem"], shape))
    if "setup" in template.without or not (shown or "setup" in tables):
        out["setup"] = tables.get("setup", "")
    parts = _query_parts(template, _in_symbols(found, template, shown), context)
    out["parts"] = _part_tables(tables["parts"], parts)
    lets = {name: let for part in parts for name, let in part.lets.items()}
    main = [part for part in parts if not part.queries.prefix]
    ranges = Ranges(model, main, _numbers(template, stories))
    if "plot" not in template.without:
        plot = DefaultPlot(ranges, _keeping("plot", main, template))
        out["plot"] = _plot(plot.tables(words), tables.get("plot", {}))
        lets |= plot.value_names.lets
    if "require" not in template.without:
        out["require"] = _conditions(template, stories, ranges, main)
    out["let"] = _in_use(lets, out) | tables.get("let", {})
    out["draw"] = _with_symbols(tables.get("draw", {}), parts)
    out["mistakes"] = _from_catalogue(out["parts"].values()) | tables.get("mistakes", {})
    return out


def _numbers(template: Template, stories: Mapping[str, Story]) -> set[str]:
    """The names that have a value in every draw."""
    each = ({k for k, v in s.items() if isinstance(v, int | float)} for s in stories.values())
    return {*template.draw, *template.let} | set.intersection(*each)


def _keeping(default: str, parts: Sequence[QueryPart], template: Template) -> list[QueryPart]:
    return [part for part in parts if default not in template.parts[part.name].without]


def _conditions(
    template: Template, stories: Mapping[str, Story], ranges: Ranges, parts: Sequence[QueryPart]
) -> list[str]:
    conditions = [*template.require, *ranges.within_story()]
    grids = {str(grid) for grid in template.coefficients.values()}
    if grids and all(grids <= story.keys() for story in stories.values()):
        conditions += ranges.as_stories_expect(_keeping("require", parts, template))
    else:
        conditions += ranges.not_extreme()
    return list(dict.fromkeys(conditions))


def _from_catalogue(parts: Collection[Mapping[str, Any]]) -> dict[str, MistakeSpec]:
    """The title and feedback of each mistake that a query brought."""
    used = {name for part in parts for name in part.get("usual", ())}
    used |= {option.get("mistake") for part in parts for option in part.get("options", ())}
    return {name: spec for name, spec in library.catalogue().items() if name in used}


def _in_symbols(
    found: Mapping[str, Model], template: Template, shown: bool
) -> dict[str, BasicQueries]:
    """Each model with a symbol for each coefficient; a refit's are in the main model's symbols."""
    coefficients = [prefix + c.name for prefix, model in found.items() for c in model.columns]
    answers = [slot for n in template.parts for slot in (n, f"{n}.intercept", f"{n}.slope")]
    order = [*answers, *coefficients, *template.draw, *template.let, *found[""].variables]
    writer = Writer(list(dict.fromkeys(order)), coefficients)
    symbolic = {
        prefix: BasicQueries(model, prefix, writer, lambda e: e) for prefix, model in found.items()
    }
    for prefix, each in symbolic.items():
        spec = each.model.spec
        if prefix and spec.refit and not (spec.given or spec.data):
            with located(place_of(prefix)):
                each.fit(symbolic[""])
        each.printed = shown and (not prefix or spec.refit)
    return symbolic


def _query_parts(
    template: Template, symbolic: Mapping[str, BasicQueries], context: Facts
) -> list[QueryPart]:
    parts = []
    for name in template.parts:
        if call := _query_call(template, name):
            with located(f"parts.{name}.answer"):
                try:
                    parts.append(QueryPart(name, call, symbolic, context))
                except Undefined as error:
                    raise UserError(f"{error}. Give a value that the model can take.") from None
    return parts


def _part_tables(own: Mapping[str, Any], parts: Sequence[QueryPart]) -> dict[str, Any]:
    tables = dict(own)
    known: list[Earlier] = []
    for part in parts:
        with located(f"parts.{part.name}"):
            tables[part.name] = part.completed(own[part.name], known)
        known += part.in_hand()
    return tables


def _in_use(lets: Mapping[str, Any], tables: Mapping[str, Any]) -> dict[str, Any]:
    """The `let`s that the template names, and those that they name. Any other would cost time."""
    used = set(re.findall(r"\w+", str(tables)))
    for name in reversed(list(lets)):
        if name in used:
            used.update(re.findall(r"\w+", str(lets[name])))
    return {name: lets[name] for name in lets if name in used}


def _plot(default: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any] | None:
    """The author's keys over the default plot."""
    plot = dict(default)
    if own.get("series") and own.keys() & {"over", "categories"}:
        plot = {key: plot[key] for key in plot if key not in ("over", "categories")}
    plot |= {key: with_default(value, plot.get(key, "")) for key, value in own.items()}
    return plot or None


def _with_symbols(draws: Mapping[str, Any], parts: Collection[QueryPart]) -> dict[str, Any]:
    """In the working, a draw that is a value of x is written x, and a second one x'."""
    roles: dict[str, dict[Expr, None]] = {}
    for part in parts:
        for _, point in reversed(part.quantity.points):
            for x, value in point.at.items():
                roles.setdefault(latex.symbol(x, {}), {})[value] = None
        for option, symbol in part.defaults.get("symbols", {}).items():
            if option in part.arguments.options:
                roles.setdefault(symbol, {})[part.arguments.options[option]] = None
    found = dict(draws)
    for symbol, values in roles.items():
        for primes, name in enumerate(str(value) for value in values if value in draws):
            table = found[name] if isinstance(found[name], dict) else {"grid": found[name]}
            found[name] = {"symbol": symbol + "'" * primes} | table
    return found
