"""The base class of the kinds of answer: all that the rest of statdrill may ask of one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, evaluate
from statdrill.algebra.numbers import Q
from statdrill.kinds.notation import Notation

if TYPE_CHECKING:
    from statdrill.problem import Part, Value

ReadValue: TypeAlias = "tuple[Value, str, Q | None]"
"""An answer's value, the text that shows how it was read, and one unit in its last place."""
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
    """The name that templates, stored problems and key.csv use."""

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
    """A name for each number, if a value has several, as a line does."""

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
        """Why a template cannot have this key, or "" if it can."""
        return ""

    # Reading

    notation = Notation()
    not_of_this_kind = "This is not the kind of answer that was asked for."
    """The message for an answer that `read` understands but gives no value. It is marked wrong."""

    def read_quickly(self, typed: str) -> "ReadValue | None":
        """What `read` would find, if the answer is in its commonest form and needs no grammar."""
        return None

    @abstractmethod
    def read(self, text: str, reader: Reader) -> ReadValue:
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
        """The value in plain ASCII that reads back as it, to at most `places` decimals."""

    def in_latex(self, value: "Value", places: int, variable: Sequence[str]) -> str:
        """The value as LaTeX for a worked solution. `variable` is as in a `Part`."""
        return latex.text(self.typed(value, places))

    def cell(self, typed: str) -> str:
        """Typed text as a cell of key.csv."""
        return typed

    def printed(self, part: "Part", value: "Value") -> str:
        """The value as Markdown for a printed key."""
        return part.typed(value)

    def after_key(self, part: "Part") -> str:
        """The Markdown that follows the printed key, such as its unit."""
        return "%" if part.unit == "%" else f" {part.unit or ''}"

    def fits_key_table(self, part: "Part") -> bool:
        """Whether the marker's one-page key has room for `after_key`."""
        return True

    def spellings(self, part: "Part", value: "Value") -> list[str]:
        """Ways in which simulated students type a value. One listed twice is twice as common."""
        return [part.typed(value)]

    # Asking on a page and on paper

    control = "box"
    """What the student answers in: see `render/pages/controls` and `render.pdf.controls`."""
    box_width = 120
    """The width of the answer box on paper, in points."""

    def precision(self, places: int, exactly: bool, unit: str, variable: str) -> str:
        """The sentence that says what form the answer takes. `variable` is LaTeX."""
        return ""

    def bubbles(self, part: "Part") -> int:
        """How many circles it has on an exam's answer sheet: none if it must be written."""
        return 0

    # Asking in an LMS and in a multiple-choice exam

    def lms_boxes(self) -> tuple[str, ...]:
        """The label of each numeric box, as Markdown: "" for a single box, and none for options."""
        return ("",)

    def lms_precision(self, part: "Part", box: str) -> str:
        """`precision` for an LMS, which takes bare numbers. `box` names one box, or is ""."""
        return part.precision

    def as_option(self, part: "Part", value: "Value", places: Sequence[int]) -> str:
        """The value as the Markdown of an option, with these decimals for its numbers."""
        return part.typed(value)

    def options_note(self, part: "Part") -> str:
        """The sentence that replaces `precision` once the part has been given options."""
        return ""
