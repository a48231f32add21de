"""The files in `templates/queries`: what each query means, and the words that it brings.

Each is a piece of template. Its `when`, `[text]` and `[[variants]]` work as in any other, but
on facts about the query and the model (see `model.defaults`) in place of a shape.
"""

import re
from functools import cache
from typing import Any, Literal, TypeAlias

from statdrill.authoring import expand, library
from statdrill.authoring.fields import Table, checked

Takes: TypeAlias = Literal["point", "cell", "comparison", "slope", "slopes", "term", "formula"]
Facts: TypeAlias = expand.Shape


class Query(Table, frozen=True):
    """The table `[query]` of a query's file."""

    takes: Takes = "point"
    """The kind of arguments. The file starts from `shared/` under this name."""
    answer: str = ""
    """Written in the basic queries. Empty for one of those, and for a choice."""
    like: str = ""
    """Another query to start from."""
    options: dict[str, str] = {}
    """Further arguments by name, each with its default, or "" if it must be given."""
    needs: str = "1"
    """A condition on `link` and `logged`."""
    refusal: str = ""
    """The message if `needs` fails."""


@cache
def names() -> list[str]:
    return library.shipped("templates/queries")


@cache
def coded_names() -> list[str]:
    """The queries that say more in a model of one coded factor."""
    return library.shipped("templates/queries/coded")


@cache
def query(name: str) -> Query:
    table = _read(name)["query"]
    inherited = _read(table["like"])["query"] if "like" in table else {}
    return checked(inherited | table, Query)


def defaults(name: str, facts: Facts) -> dict[str, Any]:
    """The tables of the query's file, as they stand for these facts."""
    more = ["coded/codings", f"coded/{name}"] if facts.get("scheme") else []
    return _filled([*_files(name), *more], facts)


@cache
def vocabulary(name: str) -> set[str]:
    """Every word in the file, so that facts that it never names need not be worked out."""
    text = str([_read(file) for file in _files(name)])
    return set(re.findall(r"\w+", text))


def page(facts: Facts) -> dict[str, Any]:
    """The words of the statement, the solution's opening and the plot."""
    return _filled(["shared/words", "shared/page"], facts)


def phrase(name: str, **slots: str) -> str:
    """A piece of a sentence, such as "when <items>"."""
    return expand.fill(_read("shared/phrases")[name], slots)


def _files(name: str) -> list[str]:
    spec = query(name)
    return ["shared/words", f"shared/{spec.takes}", *filter(None, [spec.like]), name]


def _filled(files: list[str], facts: Facts) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for file in files:
        merged = expand.merge(merged, expand.with_variants(_read(file), facts))
    return expand.filled({key: merged[key] for key in merged if key != "query"}, facts)


@cache
def _read(name: str) -> dict[str, Any]:
    return library.read_toml(library.SHIPPED / "templates" / "queries" / f"{name}.toml")
