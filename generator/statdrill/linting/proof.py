"""Have sympy prove that each route to an answer is equal to it, whatever the numbers."""

from collections.abc import Iterator, Sequence

from statdrill.algebra.expression import Expr, names, node, substitute
from statdrill.authoring.fields import as_list
from statdrill.drawing.family import Family
from statdrill.drawing.question import Question
from statdrill.errors import UserError
from statdrill.model.simplify import is_zero


def unproved(family: Family, questions: Sequence[Question]) -> Iterator[str]:
    """The places of routes that agreed on every draw but are not identities that sympy can see."""
    for question in questions:
        for route, via in zip(question.routes, [None, *as_list(question.spec.via)], strict=False):
            # A route that came with a query is not the author's to mend, and every draw checks it.
            if via in question.spec.usual:
                continue
            pairs = zip(route.pieces, question.slots, strict=True)
            if not all(_cancels(family, node("-", piece, slot)) for piece, slot in pairs):
                yield route.place


def _cancels(family: Family, difference: Expr) -> bool:
    """Whether sympy can show that it is 0. Computed numbers are expanded only as needed."""
    formulas = family.formulas | family.fitted
    try:
        for _ in range(4):
            difference = family.written_out(difference)
            if is_zero(difference):
                return True
            computed = {n: formulas[n] for n in names(difference) if n in formulas}
            if not computed:
                break
            difference = substitute(difference, computed)
    except UserError:
        pass
    return False
