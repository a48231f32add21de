"""Deal every problem of a bank for every paper of a class, one recipe to a core."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer, Purpose
from statdrill.drawing.multiple_choice import MultipleChoice
from statdrill.errors import located
from statdrill.parallel import spread
from statdrill.problem import Problem
from statdrill.render import html

T = TypeVar("T")
_WORTH_SPREADING = 60


class ClassSet(NamedTuple, Generic[T]):
    """One problem of a bank, in every paper's version."""

    recipe: Recipe
    """With the shape that was drawn and the template as it was completed."""
    versions: list[tuple[str, int, str, T]]
    """The paper's id, the problem's number from 1, the version's fingerprint, and the version."""
    notice: str | None
    """Says so if versions had to be reused."""


def class_sets(
    recipes: Sequence[Recipe],
    seed: str,
    papers: Sequence[str],
    pack: Callable[[Problem], T],
    *,
    purpose: Purpose = "homework",
    multiple_choice: bool = False,
    used: Sequence[Sequence[str]] = (),
) -> Iterator[ClassSet[T]]:
    """A set for each recipe, in order. `pack` makes a problem small enough to keep thousands.

    `used` holds, for each recipe, the fingerprints of the versions that were issued before.
    """

    def deal(index: int) -> ClassSet[T]:
        number = index + 1
        with located(f"problem {number}"):
            dealer = Dealer(
                recipes[index], f"{seed}/{number}", purpose, used[index] if used else ()
            )
            options = MultipleChoice(dealer.sampler)
            versions: list[tuple[str, int, str, T]] = []
            # Sorted, so that the order of the roster makes no difference.
            for paper in sorted(papers):
                problem, fingerprint = dealer.deal(paper)
                if multiple_choice:
                    problem = options.convert(problem)
                if not versions:
                    with located(dealer.recipe.source.file):
                        html.check(problem, issued=bool(used and used[index]))
                versions.append((paper, number, fingerprint, pack(problem)))
        issued = replace(dealer.recipe, completed=dealer.family.completed)
        return ClassSet(issued, versions, dealer.notice())

    worthwhile = len(recipes) > 1 and (len(papers) + 10) * len(recipes) > _WORTH_SPREADING
    if worthwhile:
        # Most templates need sympy. It is imported once here, and not again in every worker.
        import_module("statdrill.model.symbolic")
    return spread(deal, range(len(recipes)), worthwhile)
