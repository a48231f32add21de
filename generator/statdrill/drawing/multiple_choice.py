"""Turn a problem's numeric and line parts into five options each, which guessing cannot beat."""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase

from msgspec.structs import replace

from statdrill.algebra.numbers import Q, places_of, rounded, unit
from statdrill.drawing import distractors
from statdrill.drawing.distractors import OPTIONS, Wanted
from statdrill.drawing.sampler import Sampler
from statdrill.kinds import kind_of
from statdrill.kinds.choice import Choice
from statdrill.problem import Part, Problem, Value

__all__ = ["OPTIONS", "MultipleChoice"]

_OTHER_DRAWS = 3 * OPTIONS - 1
"""How many draws a problem's wrong options are chosen from."""
_TRIES = 3000


class MultipleChoice:
    """Gives options to the problems of one dealer. The same calls in order give the same."""

    def __init__(self, sampler: Sampler) -> None:
        self.sampler = sampler
        self.draws: dict[str, list[dict[str, Q]]] = defaultdict(list)
        """The numbers of problems that nobody is given, by story."""

    def convert(self, problem: Problem) -> Problem:
        rng = random.Random(f"{problem.shuffle}/choices")
        # Lines come last, since they may hold other parts' keys.
        asked = [part for part in problem.parts if kind_of(part).has_formula]
        asked.sort(key=lambda part: len(part.slots))
        lists = _Lists(asked, self._other_draws(problem, rng), rng)
        made = {part.name: _choice(part, lists.values(part), rng) for part in asked}
        return replace(problem, parts=tuple(made.get(part.name, part) for part in problem.parts))

    def _other_draws(self, problem: Problem, rng: random.Random) -> list[dict[str, Q]]:
        """Of the same story, so that they are to scale. Each problem adds to the stock."""
        sampler, stock = self.sampler, self.draws[problem.story]
        enough = max(_OTHER_DRAWS, len(stock) + (len(stock) < 8 * _OTHER_DRAWS))
        case = sampler.case(rng)
        for tries in range(_TRIES):
            if len(stock) == enough:
                return rng.sample(stock, _OTHER_DRAWS)
            numbers = problem.story in case.stories and sampler.numbers(rng, case, problem.story)
            if found := numbers and sampler.screen(numbers) is not None and numbers.values:
                stock.append(found)
            if found or tries % 200 == 199:
                case = sampler.case(rng)
        return rng.choices([*stock, problem.values], k=_OTHER_DRAWS)


class _Lists:
    """The values on offer in one problem, chosen so that a repeat between parts says nothing."""

    def __init__(
        self, parts: Sequence[Part], draws: Sequence[dict[str, Q]], rng: random.Random
    ) -> None:
        self.draws, self.rng = draws, rng
        self.keys = [abs(rounded(each, part.places)) for part in parts for each in part.key]
        self.offered: dict[Q, list[Q]] = {}
        """Each list so far, under the size of its key, which comes first."""

    def values(self, part: Part) -> list[Value]:
        """The key, then four wrong values."""
        columns = [self._numbers(part, index) for index in range(len(part.key))]
        if len(columns) == 1:
            return [(each,) for each in columns[0]]
        # Five cells of a grid, with the key in any one: its numbers are not the commonest.
        across, down = self.rng.choice(((2, 3), (3, 2)))
        cells = self.rng.sample(list(product(range(across), range(down))), OPTIONS)
        for axis, (key, *wrong) in enumerate(columns):
            self.rng.shuffle(wrong)
            if self.keys.count(abs(key)) > 1:
                # Another part has this key, so all of its options appear.
                columns[axis] = [key, *wrong]
            else:
                columns[axis] = [
                    key if c[axis] == cells[0][axis] else wrong[c[axis]] for c in cells
                ]
        return list(zip(*columns, strict=True))

    def _numbers(self, part: Part, index: int) -> list[Q]:
        step, key = unit(part.places), rounded(part.key[index], part.places)
        wanted = _wanted(part, index, self.draws)
        if earlier := self.offered.get(abs(key)):
            same = [each if earlier[0] == key else -each for each in earlier]
            units = [int(each / step) for each in same if each % step == 0]
            if len(units) == OPTIONS and wanted.allows(units):
                return same
        elsewhere = {each / step for each in self.keys if each != abs(key)}
        wanted = wanted._replace(mistakes=[m for m in wanted.mistakes if abs(m) not in elsewhere])
        values = [each * step for each in distractors.options(wanted, self.rng)]
        self.offered[abs(key)] = values
        return values


def _wanted(part: Part, index: int, draws: Sequence[dict[str, Q]]) -> Wanted:
    one = 10**part.places

    def units(value: Q) -> int:
        return int(rounded(value, part.places) * one)

    key, slot = units(part.key[index]), part.slots[index]
    others = [units(values[slot]) for values in draws]
    margin = max(key - part.low[index] * one, part.high[index] * one - key)
    low, high = min(key, *others), max(key, *others)
    # 0.791 and 0.792 look like one answer rounded in two ways; 0.01 and 0.02 do not.
    distinct = min((1, 2, 5)[min(part.places, 2)], max(high, -low) // 20)
    gap = max(1, distinct, math.ceil(3 * margin - Q(1, 2)))
    # A template does not say what is possible, so stay within the limits that every key keeps to.
    whole = one * (100 if "%" in (part.unit or "") or "percent" in (part.unit or "") else 1)
    floor = 0 if low > 0 else -whole if low > -whole and (whole > one or high < one) else -math.inf
    ceiling = 0 if high < 0 else whole if -whole < low and high < whole else math.inf
    kind = kind_of(part)
    if kind.least is not None:
        # The least value is itself on offer only if some key takes it.
        floor = units(kind.least) - (low == units(kind.least))
        ceiling = math.inf if kind.most is None else units(kind.most)
    mistakes = [units(mistake.value[index]) for mistake in part.mistakes]
    return Wanted(key, others, mistakes, gap, floor, ceiling)


def _choice(part: Part, values: Sequence[Value], rng: random.Random) -> Part:
    values = rng.sample(values, OPTIONS)
    right = values.index(tuple(rounded(each, part.places) for each in part.key))
    options = _printed(part, values)
    at = {value: (Q(index),) for index, value in enumerate(values) if index != right}
    mistakes = [
        replace(mistake, value=position, formula="")
        for mistake in part.mistakes
        if (position := at.pop(tuple(rounded(v, part.places) for v in mistake.value), None))
    ]
    key = (Q(right),)
    return Part(
        name=part.name,
        kind=Choice.name,
        ask=part.ask,
        key=key,
        low=key,
        high=key,
        points=part.points,
        precision=kind_of(part).options_note(part),
        unit=part.unit,
        variable=part.variable,
        options=options,
        mistakes=tuple(mistakes),
        method=part.method,
        solution=f"**{ascii_uppercase[right]}.** {options[right]}\n\n{part.solution}",
    )


def _printed(part: Part, values: Sequence[Value]) -> tuple[str, ...]:
    """All to the same number of decimals."""
    places = [max(places_of(each) or 0 for each in column) for column in zip(*values, strict=True)]
    return tuple(kind_of(part).as_option(part, value, places) for value in values)
