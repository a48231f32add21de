"""The kinds of answer, one module each. No code outside this package asks which kind a part is.

To add a kind, subclass `base.Kind` or `number.Number` in a new module and list it in `KINDS`.
"""

from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from statdrill.kinds.base import Kind
from statdrill.kinds.choice import Choice
from statdrill.kinds.count import Count
from statdrill.kinds.line import Line
from statdrill.kinds.number import Number
from statdrill.kinds.odds import Odds
from statdrill.kinds.probability import Probability

KINDS: dict[str, Kind] = {
    kind.name: kind()
    for kind in (
        Number,
        Probability,
        Odds,
        Count,
        Line,
        Choice,
    )
}

if TYPE_CHECKING:
    KindName: TypeAlias = str
else:
    # Decoding a template or a stored problem then refuses any other name.
    KindName = Literal[tuple(KINDS)]


class _HasKind(Protocol):
    @property
    def kind(self) -> KindName: ...


def kind_of(part: _HasKind) -> Kind:
    """The kind of a part: in a template, in a problem or in a prompt."""
    return KINDS[part.kind]
