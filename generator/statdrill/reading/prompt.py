"""What a student saw of one part. Reading is given this and never the part, which holds the key."""

from statdrill.kinds import KindName
from statdrill.problem import Part, Record


class Prompt(Record, frozen=True):
    """Each field is the `Part` field of the same name."""

    kind: KindName
    unit: str | None = None
    variable: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    ask: str = ""
    precision: str = ""

    @classmethod
    def of(cls, part: Part) -> "Prompt":
        return cls(part.kind, part.unit, part.variable, part.options, part.ask, part.precision)
