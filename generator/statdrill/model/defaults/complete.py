"""From the tables that an author wrote to a template that says everything."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, Node, Undefined
from statdrill.algebra.syntax import parse
from statdrill.authoring import expand, library, printed, queries
from statdrill.authoring.expand import Shape
from statdrill.authoring.fields import checked
from statdrill.authoring.recipe import Completed
from statdrill.authoring.template import ModelSpec, Story, Template
from statdrill.errors import UserError, located, suggest
from statdrill.kinds import kind_of
from statdrill.model.defaults import page, phrases
from statdrill.model.defaults.parts import Part, with_default
from statdrill.model.defaults.plot import DefaultPlot
from statdrill.model.defaults.ranges import Ranges
from statdrill.model.defaults.routes import Known
from statdrill.model.design import Model, spelled
from statdrill.model.queries import Queries
from statdrill.model.solver import models, place_of
from statdrill.model.writer import Writer

_WITH_ERRORS = ("errors", "summary")


def complete(source: library.Source, shape: Shape) -> Completed:
    """The template in this shape, with the defaults and queries that are installed."""
    tables = expand.tables(source.data, shape)
    _refuse_misplaced(tables)
    template = checked(tables, Template)
    stories = source.stories.get(template.stories, {}) | template.story or {"": {}}
    if template.model and _takes_defaults(template):
        chosen = {key: shape[key] for key in ("display", "link") if key in shape}
        tables = {**tables, "model": chosen | tables["model"]}
        template = checked(tables, Template)
        found = models(template)
        _refuse_shared_names(template, found[""])
        for name, story in stories.items():
            if not template.stem:
                with located(f"story '{name}'"):
                    page.refuse_other_names(story, found[""])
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


def _definitions(template: Template) -> dict[str, queries.Query]:
    """Those of the queries that the template calls. The basic ones are code, and need none."""
    defined = "|".join(name for name in queries.names() if name not in Queries.NAMES)
    return {name: queries.query(name) for name in re.findall(rf"({defined}) *\(", repr(template))}


def _refuse_misplaced(tables: Mapping[str, Any]) -> None:
    for key in ModelSpec.__struct_fields__:
        if key in tables:
            raise UserError(f"unknown key '{key}'. Put it inside `model`, beside `formula`.")


def _takes_defaults(template: Template) -> bool:
    """A template that words everything itself, in the basic queries, is complete as it stands."""
    if template.defaults is not None:
        return template.defaults
    calls = [_call(template, name) for name in template.parts]
    return (
        not template.stem
        or "<default>" in template.stem
        or any(not part.ask or "<default>" in part.ask for part in template.parts.values())
        or any(call.op.rpartition(".")[2] not in Queries.NAMES for call in calls if call)
    )


def _refuse_shared_names(template: Template, model: Model) -> None:
    """The default texts print these words, and a number of the same name would take their place."""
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


def _call(template: Template, name: str) -> Node | None:
    """A part's answer, if it is one query that has an entry."""
    answer = template.parts[name].answer
    with located(f"parts.{name}.answer"):
        _refuse_unquoted_levels(template, str(answer))
        call = parse(answer) if isinstance(answer, str) else None
    if not isinstance(call, Node):
        return None
    owner, _, query = call.op.rpartition(".")
    part = template.parts.get(call.op)
    is_line = part and kind_of(part).free_names(part.variable)
    if query in queries.names() and owner in ("", *template.models) and not is_line:
        return call
    close = get_close_matches(query, queries.names(), n=1, cutoff=0.8)
    if close and close != [query] and not (is_line or template.parts[name].ask):
        raise UserError(f"parts.{name}.answer: unknown query '{query}'. {suggest(query, close)}")
    return None


def _refuse_unquoted_levels(template: Template, answer: str) -> None:
    for levels in template.model.levels.values() if template.model else ():
        for level in levels:
            bare = re.search(rf"[(,=] *{re.escape(level)} *[,)]", answer)
            if bare and spelled(level) != level:
                raise UserError(f"put quotes round the level, as in {spelled(level)}.")


def _with_defaults(
    tables: Mapping[str, Any],
    template: Template,
    shape: Shape,
    found: Mapping[str, Model],
    stories: Mapping[str, Story],
) -> dict[str, Any]:
    model = found[""]
    context: Shape = {"errors_shown": int(model.spec.display in _WITH_ERRORS)}
    gamma = [s.get("y_family") for s in stories.values()] + [model.spec.summary.family]
    context["dispersion"] = int(model.link == "log" and "gamma" in gamma)
    words = page.words(found, list(stories.values()), context)
    out = dict(tables)
    for key in ("stem", "setup"):
        own = with_default(tables.get(key, "<default>"), phrases.tidy(words[key]))
        out[key] = own.replace("<level_list>", words["level_list"])
    shown = model.drawn or bool(
        {"model", "equation", "coefficients"} & printed.names_in(out["stem"], shape)
    )
    if "setup" in template.without or not (shown or "setup" in tables):
        out["setup"] = tables.get("setup", "")
    parts = _parts(template, _in_symbols(found, template, shown), context)
    out["parts"] = _completed(tables["parts"], parts)
    numbers = {*template.draw, *template.let} | set.intersection(
        *({k for k, v in story.items() if isinstance(v, int | float)} for story in stories.values())
    )
    main = [part for part in parts if not part.queries.prefix]
    ranges = Ranges(model, main, numbers)

    def keeping(default: str) -> list[Part]:
        return [part for part in main if default not in template.parts[part.name].without]

    lets = {name: let for part in parts for name, let in part.lets.items()}
    if "plot" not in template.without:
        plot = DefaultPlot(ranges, keeping("plot"))
        out["plot"] = _plot(plot.tables(words), tables.get("plot", {}))
        lets |= plot.printer.lets
    if "require" not in template.without:
        conditions = [*template.require, *ranges.within_story()]
        grids = {str(grid) for grid in template.coefficients.values()}
        if grids and all(grids <= story.keys() for story in stories.values()):
            conditions += ranges.as_stories_expect(keeping("require"))
        else:
            conditions += ranges.not_extreme()
        out["require"] = list(dict.fromkeys(conditions))
    out["let"] = _in_use(lets, out) | tables.get("let", {})
    out["draw"] = _with_symbols(tables.get("draw", {}), parts)
    catalogue = library.catalogue()
    used = {name for part in out["parts"].values() for name in part.get("usual", ())}
    used |= {o.get("mistake") for part in out["parts"].values() for o in part.get("options", ())}
    out["mistakes"] = {n: catalogue[n] for n in catalogue if n in used} | tables.get("mistakes", {})
    return out


def _in_symbols(found: Mapping[str, Model], template: Template, shown: bool) -> dict[str, Queries]:
    """Each model with a symbol for each coefficient; a refit's are in the main model's symbols."""
    coefficients = [prefix + c.name for prefix, model in found.items() for c in model.columns]
    answers = [slot for n in template.parts for slot in (n, f"{n}.intercept", f"{n}.slope")]
    order = [*answers, *coefficients, *template.draw, *template.let, *found[""].variables]
    writer = Writer(list(dict.fromkeys(order)), coefficients)
    symbolic = {
        prefix: Queries(model, prefix, writer, lambda e: e) for prefix, model in found.items()
    }
    for prefix, each in symbolic.items():
        spec = each.model.spec
        if prefix and spec.refit and not (spec.given or spec.data):
            with located(place_of(prefix)):
                each.fit(symbolic[""])
        each.printed = shown and (not prefix or spec.refit)
    return symbolic


def _parts(template: Template, symbolic: Mapping[str, Queries], context: Shape) -> list[Part]:
    parts = []
    for name in template.parts:
        if call := _call(template, name):
            with located(f"parts.{name}.answer"):
                try:
                    parts.append(Part(name, call, symbolic, context))
                except Undefined as error:
                    raise UserError(f"{error}. Give a value that the model can take.") from None
    return parts


def _completed(own: Mapping[str, Any], parts: Sequence[Part]) -> dict[str, Any]:
    tables = dict(own)
    known: list[Known] = []
    for part in parts:
        with located(f"parts.{part.name}"):
            tables[part.name] = part.completed(own[part.name], known)
        known += part.known()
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


def _with_symbols(draws: Mapping[str, Any], parts: Collection[Part]) -> dict[str, Any]:
    """In the working, a draw that is a value of x is written x, and a second one x'."""
    roles: dict[str, dict[Expr, None]] = {}
    for part in parts:
        for _, point in reversed(part.algebra.points):
            for x, value in point.at.items():
                roles.setdefault(latex.symbol(x, {}), {})[value] = None
        for option, symbol in part.entry.get("symbols", {}).items():
            if option in part.arguments.options:
                roles.setdefault(symbol, {})[part.arguments.options[option]] = None
    found = dict(draws)
    for symbol, values in roles.items():
        for primes, name in enumerate(str(value) for value in values if value in draws):
            table = found[name] if isinstance(found[name], dict) else {"grid": found[name]}
            found[name] = {"symbol": symbol + "'" * primes} | table
    return found
