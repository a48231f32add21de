"""What every kind of answer must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, evaluate
from statdrill.algebra.numbers import Q
from statdrill.kinds.notation import Notation

if TYPE_CHECKING:
    from statdrill.problem import Part, Value

Found: TypeAlias = "tuple[Value, str, Q | None]"
"""An answer's value, how that is shown back, and one unit in its last place if it is a decimal."""
FollowThrough: TypeAlias = Literal["near", "exact", "implied", "none"]
"""The rules in `marking.follow_through`."""


class Unreadable(Exception):
    """The text has no reading, or more than one. The message never quotes it."""


class Reader(Protocol):
    """The ways of reading that kinds share, for one question."""

    def amount(self, text: str) -> "tuple[Value, Q | None]":
        """The value that the text gives, in the kind's `notation`, and its last place."""

    def option(self, text: str) -> int:
        """The position of the one option that the text names."""


class Kind(ABC):
    """One kind of answer. It holds no state: the same object serves every part of the kind."""

    name: str
    """As templates, stored problems and key.csv write it."""

    # Working out the key

    has_formula = True
    """Whether a template gives its key as an `answer`. If not, it lists `options`."""
    exact = False
    """Whether only the key itself is right, so that it has no tolerance and is never rounded."""
    default_places = 0
    least: Q | None = None
    most: Q | None = None
    """The limits of what is possible, ends included."""
    pieces: tuple[str, ...] = ()
    """A name for each number in a value that has several."""

    def slots(self, name: str) -> tuple[str, ...]:
        """The names under which formulas use the part `name`, one for each number in it."""
        return tuple([f"{name}.{piece}" for piece in self.pieces]) if self.pieces else (name,)

    def free_names(self, variable: str) -> list[str]:
        """The names that stay symbols in the answer, given the template's `variable`."""
        return []

    def formulas(self, answer: Expr, variable: str) -> tuple[Expr, ...]:
        """The answer as one formula for each slot."""
        return (answer,)

    def is_possible(self, value: "Value") -> bool:
        return (self.least is None or self.least <= value[0]) and (
            self.most is None or value[0] <= self.most
        )

    def fault_in_key(self, key: "Value") -> str:
        """Why a template cannot have this key, or nothing if it can."""
        return ""

    # Reading

    notation = Notation()
    not_of_this_kind = "This is not the kind of answer that was asked for."
    """Said when `read` makes sense of an answer and yet finds no value. It is marked wrong."""

    def read_quickly(self, typed: str) -> "Found | None":
        """What `read` would find, if the answer is in its commonest form and needs no grammar."""
        return None

    @abstractmethod
    def read(self, text: str, reader: Reader) -> Found:
        """Read text that is plain and not blank, or raise `Unreadable`."""

    # Marking

    slips: tuple[str, ...] = ()
    """The names in `marking.slips` that may explain a wrong answer, in the order to try them."""
    guessable = False
    """Whether the key can be found by elimination, without any working."""
    corrected_by = "answer"
    """The action of `adjust` that changes the key."""

    def accepts(self, part: "Part", value: "Value") -> bool:
        for low, number, high in zip(part.low, value, part.high, strict=True):
            if not low <= number <= high:
                return False
        return True

    def follow_through(self, part: "Part") -> FollowThrough:
        """The rule by which an answer may follow from the student's own earlier ones."""
        return "none"

    def follow(self, part: "Part", route: Expr, scope: dict[str, Q]) -> "Value":
        """A route's value from the numbers in `scope`. It may raise `Undefined`."""
        return (evaluate(route, scope),)

    def tries(self, part: "Part", usual: int) -> int:
        """How many wrong answers close the part in practice."""
        return usual

    # Writing a value

    @abstractmethod
    def typed(self, value: "Value", places: int) -> str:
        """In plain ASCII that reads back as the value, to at most `places` decimals."""

    def in_latex(self, value: "Value", places: int, variable: Sequence[str]) -> str:
        """As a result in worked text. `variable` is as in a `Part`."""
        return latex.text(self.typed(value, places))

    def cell(self, typed: str) -> str:
        """Typed text as a cell of key.csv."""
        return typed

    def printed(self, part: "Part", value: "Value") -> str:
        """As a printed key gives it, in Markdown."""
        return part.typed(value)

    def after_key(self, part: "Part") -> str:
        """The Markdown that follows the printed key, such as its unit."""
        return f"{' ' * (part.unit != '%')}{part.unit or ''}"

    def fits_key_table(self, part: "Part") -> bool:
        """Whether the marker's one-page key has room for `after_key`."""
        return True

    def spellings(self, part: "Part", value: "Value") -> list[str]:
        """How students type a value. A way that is listed twice is twice as common."""
        return [part.typed(value)]

    # Asking on a page and on paper

    control = "box"
    """What the student answers in: see `render/pages/controls` and `render.pdf.controls`."""
    box_width = 120
    """In points, on paper."""

    def precision(self, places: int, exactly: bool, unit: str, variable: str) -> str:
        """The sentence that says what form the answer takes. `variable` is LaTeX."""
        return ""

    def bubbles(self, part: "Part") -> int:
        """How many circles it has on an exam's answer sheet: none if it must be written."""
        return 0

    # Asking in an LMS and in a multiple-choice exam

    def lms_boxes(self) -> tuple[str, ...]:
        """Markdown to name each numeric box, or "" for an only one. No boxes means options."""
        return ("",)

    def lms_precision(self, part: "Part", box: str) -> str:
        """`precision` for an LMS, which takes bare numbers: for one box, or for "" all of them."""
        return part.precision

    def as_option(self, part: "Part", value: "Value", places: Sequence[int]) -> str:
        """The value as the Markdown of an option, with these decimals for its numbers."""
        return part.typed(value)

    def options_note(self, part: "Part") -> str:
        """What stands in the place of `precision` once the part has been given options."""
        return ""
