"""Correct a part's answer after issue: new keys from the same numbers, under the same questions."""

from collections.abc import Iterable, Iterator, Mapping
from string import ascii_uppercase
from typing import NamedTuple

from msgspec.structs import replace

from statdrill.algebra.numbers import Q, decimal
from statdrill.authoring.fields import as_list
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer
from statdrill.drawing.family import Family
from statdrill.drawing.multiple_choice import OPTIONS
from statdrill.errors import UserError, located
from statdrill.kinds import kind_of
from statdrill.problem import Mistake, Part, Problem, Value, letter, part_labels
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt
from statdrill.record.adjustments import Adjustment, CorrectAnswer
from statdrill.record.amendments import with_right_option, with_tolerance
from statdrill.record.packing import pack, unpack
from statdrill.record.store import Store
from statdrill.render import html


class Reworked(NamedTuple):
    """One problem worked out again for every paper, and not yet stored."""

    number: int
    recipes: list[Recipe]
    packed: dict[str, bytes]
    changed: list[str]
    """The labels of the parts whose key is now different."""

    def save(self, store: Store) -> None:
        store.recipes = self.recipes
        store.replace_problems(self.number, self.packed)


def usable_names(store: Store, label: str, problem: Problem) -> Iterator[tuple[str, str, str]]:
    """What a part's expression may use: each name, its value in `problem`, and its formula."""
    recipe = store.recipes[_problem_number(label) - 1]
    family = Family(recipe)
    template = family.template
    # The defaults add `let`s of their own, which the author has never seen.
    own = family.written.let
    for name in (*family.givens, *own):
        if name not in family.hidden and name in problem.values:
            let = own.get(name, "")
            yield name, decimal(problem.values[name]), str(getattr(let, "formula", let))
    for index, part in enumerate(problem.parts):
        spec = template.parts[part.name]
        if spec.answer is not None:
            yield part.name, part.answer, str(recipe.answers.get(part.name, spec.answer))
        if label.endswith(letter(index)):
            for name, formulas in spec.mistakes.items():
                yield from ((f"(mistake {name})", "", str(each)) for each in as_list(formulas))
            break


def reworked(store: Store, label: str, in_force: Iterable[Adjustment]) -> Reworked:
    """Work out again, on every paper, the problem that holds `label`, with these adjustments."""
    number, recipes, plan = _problem_number(label), store.recipes, store.plan
    papers = list(store.file_stems())
    first = unpack(store.packed(papers[0]).problems[number - 1])
    names = dict(zip(part_labels(number, first), [part.name for part in first.parts], strict=True))
    answers = {
        names[each.label]: each.expression
        for each in in_force
        if isinstance(each, CorrectAnswer) and each.label in names
    }
    kind = kind_of(Family(recipes[number - 1]).template.parts[names[label]])
    if not kind.has_formula:
        raise UserError(
            f"{label} is a {kind.name}, which has no expression. "
            f"Correct it with `{kind.corrected_by}`."
        )
    given = answers.get(names[label], "")
    if plan.multiple_choice and len(given) == 1 and given in ascii_uppercase[:OPTIONS]:
        raise UserError(f"to make a letter right, use `option {label} {given} --paper ID`.")
    recipe = recipes[number - 1] = replace(recipes[number - 1], answers=answers)
    # Errors then name the part, and not a template file that the instructor has not touched.
    unfiled = replace(recipe, source=replace(recipe.source, file=label))
    dealer = Dealer(unfiled, f"{plan.seed}/{number}")
    packed: dict[str, bytes] = {}
    changed: set[str] = set()
    for paper in papers:
        issued = unpack(store.packed(paper).problems[number - 1])
        with located(f"the paper of {paper}"):
            problem = _as_shown(issued, dealer.rework(issued))
            if not packed:
                html.check(problem, issued=True)
        packed[paper] = pack(problem)
        pairs = zip(names, issued.parts, problem.parts, strict=True)
        changed.update(at for at, old, new in pairs if old.key != new.key)
    return Reworked(number, recipes, packed, sorted(changed))


def _as_shown(issued: Problem, new: Problem) -> Problem:
    """The reworked problem, with the questions as they were issued."""
    parts = tuple(
        _part_as_shown(old, part) for old, part in zip(issued.parts, new.parts, strict=True)
    )
    return replace(new, title=issued.title, stem=issued.stem, parts=parts)


def _part_as_shown(old: Part, new: Part) -> Part:
    """The reworked part, with its question, precision, points and options as they were issued."""
    if not kind_of(new).has_formula:
        if new.options == old.options:
            return replace(new, ask=old.ask, points=old.points)
        right = new.options[int(new.key[0])]
        return with_right_option(old, old.options.index(right)) if right in old.options else old
    if not kind_of(old).has_formula:
        return _multiple_choice(old, new)
    part = replace(
        new,
        ask=old.ask,
        precision=old.precision,
        places=old.places,
        unit=old.unit,
        points=old.points,
    )
    # The new key may call for other places, but students rounded to those that they were told.
    return part if new.places == old.places else with_tolerance(part, old.tolerance)


def _multiple_choice(old: Part, new: Part) -> Part:
    """The options stay, so the new key has to be one of them."""
    values = [read(text, Prompt(new.kind, new.unit, new.variable)).value for text in old.options]
    shown: dict[Value, Value] = {(Q(index),): value for index, value in enumerate(values) if value}
    right = _matching_option(new, new.key, shown)
    if right is None:
        raise UserError(
            f"the answer to '{new.name}' would be {new.answer}, which is not among its options."
            " Choose one for each paper with `option`, or drop the part."
        )
    mistakes: dict[Value, Mistake] = {}
    for mistake in new.mistakes:
        at = _matching_option(new, mistake.value, shown)
        if at and at != right:
            mistakes.setdefault(at, replace(mistake, value=at, formula=""))
    index = int(right[0])
    return replace(
        with_right_option(old, index),
        mistakes=tuple(mistakes[at] for at in sorted(mistakes)),
        method=new.method,
        solution=f"**{ascii_uppercase[index]}.** {old.options[index]}\n\n{new.solution}",
    )


def _matching_option(part: Part, value: Value, options: Mapping[Value, Value]) -> Value | None:
    """The position of the option that is `value` as rounded, if there is one."""
    gaps = {at: max(abs(a - b) for a, b in zip(value, o, strict=True)) for at, o in options.items()}
    best = min(gaps, key=gaps.__getitem__, default=None)
    return best if best and gaps[best] <= max(map(part.band, value)) else None


def _problem_number(label: str) -> int:
    """The number of the problem that a label is in: 2 for 2a."""
    return int(label[:-1])
