"""Whether the questions print all that the keys need, and no key."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from statdrill.algebra.expression import Expr, names
from statdrill.algebra.numbers import Q, decimal
from statdrill.authoring.printed import in_texts, names_in
from statdrill.display.statement import Display
from statdrill.display.styles import STYLES
from statdrill.drawing.family import Family
from statdrill.drawing.question import Question
from statdrill.kinds import kind_of
from statdrill.model.simplify import is_line
from statdrill.problem import Problem

_NUMBER = re.compile(r"([-−] ?)?(\d+(?:\.\d+)?(?:e[-+]\d\d)?)(\\?%)?")
_TAG = re.compile(r"\{[{%].*?[%}]\}", re.S)
_IN_WORDS = re.compile(r"\b(?:if|elif|and|or|not) +(\w+) *(?=[=!]=|-?%}|(?:in|else|and|or)\b)")
_SIGN_IN_WORDS = re.compile(r"(\w+) *(?:\| *sign\b|[<>])")


def giveaways(family: Family) -> Iterator[str]:
    """Questions that print an answer, or that cannot be told apart."""
    asks = {f"parts.{name}.ask": family.template.parts[name].ask for name in family.asked}
    aliases = {name: expr for name, expr in family.formulas.items() if name in family.template.let}
    for place, text in ({"stem": family.template.stem} | asks).items():
        for name in sorted(names_in(text, family.shape)):
            if (meant := aliases.get(name, name)) in family.asked:
                yield f"{place}: this prints the answer to '{meant}'. Reword it."
    first: dict[str, str] = {}
    for (place, ask), name in zip(asks.items(), family.asked, strict=True):
        if not ask.strip():
            yield f"{place}: this is empty. Write the question."
        elif name in family.answers and first.setdefault(ask, place) != place:
            yield f"{place}: this is the same as {first[ask]}. Reword it."


class Evidence:
    """Proves from each finished problem's text that its keys follow from that text.

    A quantity is known if a question names it and its exact value stands there.
    """

    def __init__(self, family: Family, questions: Sequence[Question]) -> None:
        self.family, self.questions = family, questions
        texts = [family.template.stem]
        for question in questions:
            texts += [question.spec.ask, *(option.text for option in question.spec.options)]
        self.named = in_texts(texts, family.template, family.shape)
        self.coefficients = set(self._coefficients())
        self.named |= self.coefficients
        tags = " ".join(_TAG.findall(" ".join(texts)))
        self.in_words = set(_IN_WORDS.findall(tags))
        """The quantities that the wording gives away, as in `{% if k == 1 %}first`."""
        self.sign_in_words = set(_SIGN_IN_WORDS.findall(tags))
        self._seen: set[frozenset[str]] = set()

    def faults(self, problem: Problem) -> Iterator[tuple[str, str, str]]:
        """Each fault's place, the name at fault and the message. Most repeats are left out."""
        printed = frozenset(self._printed(problem))
        if printed in self._seen:
            return
        self._seen.add(printed)
        known = self._deduced({*printed, *self.in_words})
        for question in self.questions:
            ways = [question.slots, *(route.pieces for route in question.routes)]
            if not kind_of(question.spec).has_formula:
                # What picks the wording or the options is told by them.
                told = known | self.sign_in_words
                told |= {name for option in question.options for name in names(option.show)}
                missing = self._missing([option.right for option in question.options], told)
            else:
                missing = min((self._missing(way, known) for way in ways), key=len)
            for name in missing:
                yield f"parts.{question.name}", name, self._complaint(name, problem.values)

    def _coefficients(self) -> Iterator[str]:
        """The estimates and standard errors that the questions display."""
        for prefix, model in self.family.solver.models.items():
            used = [n for n in Display.WITH_ESTIMATES if prefix.replace(".", "_") + n in self.named]
            for column in model.columns:
                if used and column.name not in model.spec.withheld:
                    yield prefix + column.name
                if "model" in used and not prefix and STYLES[model.spec.display].prints_errors:
                    yield f"se.{column.name}"

    def _printed(self, problem: Problem) -> Iterator[str]:
        """The named quantities whose exact values stand in the problem's text."""
        texts = [problem.stem, *(t for part in problem.parts for t in (part.ask, *part.options))]
        found = set(_NUMBER.findall(" ; ".join(texts)))
        numbers = {number for each in found for number in _possible_values(*each)}
        for name in self.named & problem.values.keys():
            value = problem.values[name]
            if (
                value in numbers
                or (name in self.sign_in_words and -value in numbers)
                # An equation has x for 1x, and leaves out 0x.
                or (name in self.coefficients and value in (-1, 0, 1))
            ):
                yield name

    def _deduced(self, known: set[str]) -> set[str]:
        """`known`, with each quantity that can be solved for from a known linear formula."""
        family = self.family
        for name in sorted(known & family.formulas.keys()):
            formula = family.written_out(family.formulas[name], known)
            unknown = [each for each in names(formula) if each not in known]
            if len(unknown) == 1 and is_line(formula, unknown[0]):
                return self._deduced(known | {*unknown})
        return known

    def _missing(self, exprs: Sequence[Expr], known: set[str]) -> list[str]:
        """What these expressions need that a student cannot find."""
        family, missing = self.family, []
        pending, done = [name for expr in exprs for name in names(expr)], set(known)
        while pending:
            if (name := pending.pop()) in done or name in family.variables:
                continue
            done.add(name)
            if name not in family.formulas:
                missing.append(name)
            elif name not in family.givens and name not in self.named:
                pending += names(family.formulas[name])
            elif self._missing([family.formulas[name]], known):
                missing.append(name)
        return sorted(missing)

    def _complaint(self, name: str, values: Mapping[str, Q]) -> str:
        if name in self.named:
            return (
                f"the key rests on '{name}', which is {decimal(values[name], 8)} in one draw and "
                "is not printed so. Print its sign and every digit, or round() it where it is made."
            )
        advice = f"Put {{{{ {name} }}}} in the stem."
        if name.startswith("se."):
            advice = 'Show {{ model }} with display = "errors" or "summary".'
        elif any(name == c.name for m in self.family.solver.models.values() for c in m.columns):
            advice = "Put {{ model }} in the stem."
        return f"the key rests on '{name}', which no question prints. {advice}"


@lru_cache(maxsize=4096)
def _possible_values(minus: str, digits: str, percent: str) -> list[Q]:
    """A minus may be a sign or a subtraction, and 5% may stand for 5 or for 0.05."""
    sizes = [Q(digits), Q(digits) / 100] if percent else [Q(digits)]
    return [*sizes, *(-size for size in sizes if minus)]
