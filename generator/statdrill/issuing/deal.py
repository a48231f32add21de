"""Deal every problem of an assignment, one recipe to a core."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from statdrill.assignment.store import Assignment, pack
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer, Purpose
from statdrill.drawing.multiple_choice import multiple_choice
from statdrill.errors import located
from statdrill.parallel import spread
from statdrill.render import html

_WORTH_SPREADING = 60


class Hand(NamedTuple):
    """One problem of the assignment, for everyone."""

    recipe: Recipe
    """With the shape that was drawn."""
    rows: list[tuple[str, int, str, bytes]]
    """As `Store.put_problems` takes them."""
    notice: str | None


def deal(
    assignment: Assignment,
    recipes: Sequence[Recipe],
    holders: Sequence[str],
    used: Sequence[Sequence[str]],
) -> Iterator[Hand]:
    """`used` holds, for each recipe, the fingerprints of what was issued before."""
    purpose: Purpose = "exam" if assignment.kind == "exam" else "homework"

    def hand(index: int) -> Hand:
        number = index + 1
        # A drill shows its answers, so even under the same seed it shares no draws with other work.
        seed = f"{assignment.seed}/{'drill/' * (assignment.kind == 'drill')}{number}"
        with located(f"problem {number}"):
            dealer = Dealer(recipes[index], seed, purpose, used[index])
            rows: list[tuple[str, int, str, bytes]] = []
            # Sorted, so that the order of the roster makes no difference.
            for holder in sorted(holders):
                problem, fingerprint = dealer.deal(holder)
                if assignment.multiple_choice:
                    problem = multiple_choice(problem)
                if not rows:
                    with located(dealer.recipe.source.file):
                        html.check(problem)
                rows.append((holder, number, fingerprint, pack(problem)))
        return Hand(dealer.recipe, rows, dealer.notice())

    worthwhile = len(recipes) > 1 and (len(holders) + 10) * len(recipes) > _WORTH_SPREADING
    return spread(hand, range(len(recipes)), worthwhile)
