"""What a student saw of one part. Reading is given this and never the part, which holds the key."""

from statdrill.kinds import KindName
from statdrill.problem import Part, Problem, Record

MAX_SCENE = 4000
"""Characters. A page carries each part's prompt, and a table of data can be long."""


class Prompt(Record, frozen=True):
    """Each field but the last is the `Part` field of the same name."""

    kind: KindName
    unit: str | None = None
    variable: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    ask: str = ""
    precision: str = ""
    scene: str = ""
    """The rest of what was printed: every part's question, and then the text above them."""

    @classmethod
    def of(cls, part: Part, scene: str = "") -> "Prompt":
        return cls(
            part.kind, part.unit, part.variable, part.options, part.ask, part.precision, scene
        )


def scene_of(problem: Problem) -> str:
    return "\n".join([part.ask for part in problem.parts] + [problem.stem])[:MAX_SCENE]
