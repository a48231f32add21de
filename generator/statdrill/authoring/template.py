"""The template format, as it stands once a shape is chosen and `expand` has done its work."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from statdrill.authoring.fields import Table
from statdrill.kinds import KindName

Number: TypeAlias = Annotated[float, Meta(ge=-1e15, le=1e15)]
Formula: TypeAlias = str | Number
Grid: TypeAlias = str | Number | list[Number]
Text: TypeAlias = Annotated[str, Meta(max_length=10_000)]
Story: TypeAlias = dict[str, Annotated[str, Meta(max_length=2000)] | Number | list[Number]]
Points: TypeAlias = Annotated[float, Meta(ge=0, le=10_000)]
Link: TypeAlias = Literal["identity", "log", "logit"]


class SummarySpec(Table, frozen=True):
    ranges: dict[str, tuple[Formula, Formula]] = {}
    rows: Formula | None = None
    sigma: Formula | None = None
    family: Literal["poisson", "gamma"] | None = None
    untested: list[str] = []


class ModelSpec(Table, frozen=True):
    formula: str
    levels: dict[str, Annotated[list[str], Meta(min_length=2, max_length=8)]] = {}
    link: Link | None = None
    coding: dict[str, str] = {}
    reference: dict[str, str] = {}
    missing: list[list[str]] | None = None
    display: str = "equation"
    summary: SummarySpec = SummarySpec()
    withheld: list[str] = []
    letter: Annotated[str, Meta(pattern="^[a-z]$")] = "b"
    given: Annotated[list[str], Meta(max_length=64)] = []
    data: Annotated[list[dict[str, Formula]], Meta(max_length=64)] = []
    refit: bool = False


class DrawSpec(Table, frozen=True):
    grid: Grid | None = None
    formula: Formula | None = None
    symbol: Text = ""
    hidden: bool = False


class LetSpec(Table, frozen=True):
    formula: Formula
    work: Formula | None = None
    symbol: Text = ""
    step: Text = ""


class OptionSpec(Table, frozen=True):
    text: Text
    right: str | bool = False
    mistake: str = ""
    show: str | bool = True


class PartSpec(Table, frozen=True):
    ask: Text = ""
    kind: KindName = "number"
    answer: Formula | None = None
    work: Formula | None = None
    via: Formula | list[Formula] = []
    mistakes: dict[str, Formula | list[Formula]] = {}
    options: Annotated[list[OptionSpec], Meta(max_length=24)] = []
    variable: str = "x"
    symbol: Text = ""
    unit: Text = ""
    places: Annotated[int, Meta(ge=0, le=8)] | None = None
    tolerance: Formula | None = None
    points: Points = 1
    method: Text = ""
    result: Text = ""
    check: Text | bool = ""
    """The words before the check. False leaves the check out."""
    without: list[str] = []
    """Defaults to leave out."""
    usual: list[str] = []
    """The mistakes and routes that came with the query. Set by the defaults, not by an author."""


class CaseSpec(Table, frozen=True):
    weight: Annotated[float, Meta(gt=0, le=1000)] = 1
    set: dict[str, Grid] = {}
    require: list[str] = []


class SeriesSpec(Table, frozen=True):
    curve: Formula | None = None
    points: list[tuple[Formula, Formula]] = []
    over: tuple[Formula, Formula] | None = None
    style: Literal["line", "dashed", "dots", "gap"] = "line"
    label: Text = ""
    show: str | bool = True


class PlotSpec(Table, frozen=True):
    caption: Text = ""
    x_label: Text = ""
    y_label: Text = ""
    series: Annotated[list[SeriesSpec], Meta(max_length=24)] = []
    also: Annotated[list[SeriesSpec], Meta(max_length=12)] = []
    """Series to add to the default ones."""
    along: str = "x"
    over: tuple[Formula, Formula] | None = None
    categories: list[Text] = []


class MistakeSpec(Table, frozen=True):
    title: Text
    feedback: Text


class TopicSpec(Table, frozen=True):
    title: Text
    about: Text


class Template(Table, frozen=True):
    title: Text
    parts: Annotated[dict[str, PartSpec], Meta(min_length=1, max_length=26)]
    stem: Text = ""
    defaults: bool | None = None
    without: list[Literal["setup", "require", "plot"]] = []
    topic: str | Annotated[list[str], Meta(min_length=1)] = "other"
    about: Text = ""
    setup: Text = ""
    stories: str = ""
    story: dict[str, Story] = {}
    model: ModelSpec | None = None
    models: Annotated[dict[str, ModelSpec], Meta(max_length=6)] = {}
    coefficients: dict[str, Grid] = {}
    draw: Annotated[dict[str, Grid | DrawSpec], Meta(max_length=100)] = {}
    let: Annotated[dict[str, Formula | LetSpec], Meta(max_length=200)] = {}
    require: Annotated[list[str], Meta(max_length=200)] = []
    possible: Annotated[list[str], Meta(max_length=100)] = []
    cases: Annotated[list[CaseSpec], Meta(max_length=12)] = []
    pins: dict[str, list[str]] = {}
    plot: PlotSpec | None = None
    mistakes: dict[str, MistakeSpec] = {}
