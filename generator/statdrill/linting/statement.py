"""Whether the questions print all that the keys need, and no key."""

import re
from collections.abc import Iterator

from statdrill.algebra.expression import names
from statdrill.display.statement import Display
from statdrill.drawing.dealer import Dealer

_PRINTED = re.compile(r"\{\{(.*?)\}\}", re.S)
_BRANCH = re.compile(r"\{%.*%\}", re.S)
_NAME = re.compile(r"'[^']*'|\"[^\"]*\"|\|\s*\w+|(\w+)")


def faults(dealer: Dealer) -> Iterator[str]:
    family, questions = dealer.family, dealer.sampler.questions
    texts = {"stem": family.template.stem}
    texts |= {f"parts.{question.name}.ask": question.spec.ask for question in questions}
    shown: set[str] = set()
    for place, text in texts.items():
        # A branch may belong to another shape, in which the name is given and not asked for.
        for name in sorted(_printed(_BRANCH.sub("", text)) & set(family.asked)):
            yield f"{place}: this prints the answer to '{name}'. Reword it."
        shown |= _printed(text)
    for name in shown & family.formulas.keys():
        shown.update(names(family.written_out(family.formulas[name])))
    for prefix, model in family.solver.models.items():
        if any(prefix.replace(".", "_") + each in shown for each in Display.NAMES):
            # A draw with a formula may be one of the coefficients on display.
            shown.update(model.covariates, family.formulas)
            for column in model.columns if model.drawn or prefix else ():
                shown.update(names(family.written_out(family.number(prefix + column.name))))
    for question in questions:
        for name in question.givens:
            if name not in shown:
                yield (
                    f"parts.{question.name}: the key rests on '{name}', which no question prints. "
                    f"Put {{{{ {name} }}}} in the stem."
                )


def _printed(text: str) -> set[str]:
    return {name for body in _PRINTED.findall(text) for name in _NAME.findall(body)}
