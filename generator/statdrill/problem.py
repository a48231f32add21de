"""A problem as issued: frozen, complete, and all that rendering and marking ever see.

Text is Markdown with math in `\\( \\)` and `\\[ \\]`. Expressions are text that
`statdrill.algebra.syntax.parse` reads, over the names in `Problem.values`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import Literal, TypeAlias, TypeVar

import msgspec

from statdrill.algebra.numbers import HALF, MAX_PLACES, ZERO, Q, decimal, exact, unit
from statdrill.errors import UserError
from statdrill.kinds import KINDS, KindName
from statdrill.kinds.base import Kind

T = TypeVar("T")
Value: TypeAlias = tuple[Q, ...]
"""One number; a line's intercept and slope; or a choice's position, from 0."""

GUARD_PLACES = 3
"""Keys that never end, and the ends of accepted ranges, are written with this many extra places."""


class Record(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """The base of the immutable values that can be stored as JSON."""


class Tolerance(Record, frozen=True):
    absolute: Q = ZERO
    relative: Q = ZERO

    def margin(self, value: Q) -> Q:
        """How far from `value` an answer may be, ends included."""
        return max(self.absolute, self.relative * abs(value))


class Mistake(Record, frozen=True):
    name: str
    value: Value
    title: str
    """A few plain words: "Intercept not counted"."""
    feedback: str
    """What went wrong and what to do instead, addressed to the learner."""
    formula: str = ""
    """The expression that gives `value`. Empty for a choice."""


class Part(Record, frozen=True):
    name: str
    """The name that the template and later parts' routes use."""
    kind: KindName
    ask: str
    key: Value
    low: Value
    high: Value
    """Answers from `low` to `high` inclusive are correct. That allows for earlier rounding."""
    points: Q
    tolerance: Tolerance = Tolerance()
    places: int = 0
    precision: str = ""
    """The sentence after `ask` that says what form the answer takes."""
    unit: str | None = None
    variable: tuple[str, ...] = ()
    """A line's predictor: its name in formulas, then as it is printed."""
    options: tuple[str, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    routes: tuple[str, ...] = ()
    """Expressions that give the key from earlier parts' answers, for follow-through."""
    method: str = ""
    """The method in a sentence. It gives nothing away, so it serves as a hint."""
    solution: str = ""
    """What follows the method: the steps, the result, the check and the common mistake."""
    dropped: bool = False
    """Whether it was taken out of the score after issue. `points` stays as printed."""
    count_follows: bool = False
    """Whether a count's routes earn follow-through. They do not in problems from format 1."""
    conditions: tuple[str, ...] = ()
    """For a choice that rests on earlier parts: when each option is right ("" if never)."""

    @property
    def slots(self) -> tuple[str, ...]:
        """The names under which routes use this part's value, one for each number in it."""
        return KINDS[self.kind].slots(self.name)

    @property
    def answer(self) -> str:
        """The key as one would type it."""
        return self.typed(self.key)

    @property
    def typed_tolerance(self) -> str:
        """The absolute tolerance; for a line, the one that holds for both coefficients."""
        return decimal(min(map(self.tolerance.margin, self.key)), MAX_PLACES)

    def accepts(self, value: Value) -> bool:
        return KINDS[self.kind].accepts(self, value)

    def band(self, value: Q) -> Q:
        """How near an answer must be to a mistake's value, or a follow-through one, to match it."""
        return band(KINDS[self.kind], self.tolerance, self.places, value)

    def typed(self, value: Value) -> str:
        """A value of this part in plain ASCII: `-2.4`, `14 + 2*x`, `B`."""
        return KINDS[self.kind].typed(value, min(self.places + GUARD_PLACES, MAX_PLACES))


class Series(Record, frozen=True):
    style: Literal["line", "dashed", "dots", "gap"]
    points: tuple[tuple[float, float], ...]
    label: str = ""
    marked: bool = False
    """Whether a line also shows its points."""


class Plot(Record, frozen=True):
    caption: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    categories: tuple[str, ...] = ()
    """Names for the positions 1, 2, ... when the horizontal axis is a factor."""


class Problem(Record, frozen=True):
    template: str
    title: str
    topic: str
    stem: str
    parts: tuple[Part, ...]
    values: dict[str, Q]
    """Every drawn number, named step and part's key."""
    symbols: dict[str, str]
    """LaTeX for the names in `values`, where it is not the name itself."""
    story: str = ""
    setup: str = ""
    """What the solution says before its first part."""
    plot: Plot | None = None
    shuffle: int = 0
    """The seed that ordered the options, kept so that a correction does not move them."""

    def _repr_html_(self) -> str:
        from statdrill.render import html

        return html.problem(self)


def read_tolerance(written: float | str) -> Tolerance:
    """`0.01` is absolute and `"2%"` is relative."""
    text = str(written).strip()
    size = exact(text.removesuffix("%"))
    if size < 0:
        raise UserError(f'the tolerance {text} is negative. Write, say, 0.01 or "2%".')
    return Tolerance(relative=size / 100) if text.endswith("%") else Tolerance(absolute=size)


def band(kind: Kind, tolerance: Tolerance, places: int, value: Q) -> Q:
    """`Part.band`, for a part that has not been built yet."""
    if kind.exact:
        return ZERO
    return max(tolerance.margin(value), unit(places) * HALF)


def covering(numbers: Sequence[Q], places: int) -> tuple[Q, Q]:
    """The narrowest range that holds the numbers and has ends of `GUARD_PLACES` extra places."""
    step = unit(places + GUARD_PLACES)
    return min(numbers) // step * step, -(-max(numbers) // step) * step


def letter(index: int) -> str:
    """A part's letter within its problem."""
    return ascii_lowercase[index]


def part_labels(number: int, problem: Problem) -> list[str]:
    """2a, 2b, ... for a paper's second problem."""
    return [f"{number}{letter(index)}" for index in range(len(problem.parts))]


def labels(problems: Sequence[Problem]) -> list[str]:
    return [label for label, _, _ in labelled(problems)]


def labelled(problems: Sequence[Problem]) -> Iterator[tuple[str, Problem, Part]]:
    """Every part of a paper under its label: 1a, 1b, ..., 2a."""
    for number, problem in enumerate(problems, 1):
        for index, part in enumerate(problem.parts):
            yield f"{number}{letter(index)}", problem, part


def encode(record: object) -> bytes:
    """JSON, with exact numbers as text such as "-12/5"."""
    return _ENCODER.encode(record)


def decode(data: bytes | str, kind: type[T]) -> T:
    return msgspec.json.decode(data, type=kind, dec_hook=_exact)


_exact = lru_cache(maxsize=20_000)(lambda _, text: Q(text))
_ENCODER = msgspec.json.Encoder(enc_hook=str)
