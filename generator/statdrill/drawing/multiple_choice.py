"""Turn a problem's numeric and line parts into five options each, which guessing cannot beat."""

import random
from collections.abc import Sequence
from itertools import combinations, product
from string import ascii_uppercase

from msgspec.structs import replace

from statdrill.algebra import latex
from statdrill.algebra.numbers import MINUS, Q, fixed, places_of, rounded
from statdrill.drawing.distractors import Slot, around, mirrored, slot
from statdrill.problem import Part, Problem, Value

OPTIONS = 5


def multiple_choice(problem: Problem) -> Problem:
    """The same problem always gives the same options."""
    rng = random.Random(f"{problem.shuffle}/choices")
    asked = [part for part in problem.parts if part.kind != "choice"]
    values = _Lists([part for part in asked if part.kind == "count"], rng).values()
    values |= _Lists([part for part in asked if part.kind != "count"], rng).values()
    parts = [_choice(p, values[p.name], rng) if p.name in values else p for p in problem.parts]
    return replace(problem, parts=tuple(parts))


class _Lists:
    """The values on offer in one problem.

    Two parts offer either the same five values or none in common, so a repeat says nothing.
    Counts are too few for that, and repeat by chance.
    """

    def __init__(self, parts: Sequence[Part], rng: random.Random) -> None:
        self.parts, self.rng = parts, rng
        self.singles = [part for part in parts if part.kind != "line"]
        self.slots = {p.name: [slot(p, index) for index in range(len(p.key))] for p in parts}
        self.ranks = {part.name: rng.randrange(OPTIONS) for part in parts}
        self.keys = [each.key for slots in self.slots.values() for each in slots]
        self.used = set(map(abs, self.keys))
        self.offered: dict[Q, list[Q]] = {}

    def values(self) -> dict[str, list[Value]]:
        found: dict[str, list[Value]] = {}
        for part in self.singles:
            found[part.name] = [(each,) for each in self._numbers(part)]
        return found | {p.name: self._lines(p) for p in self.parts if p.kind == "line"}

    def _numbers(self, part: Part) -> list[Q]:
        (own,), rank = self.slots[part.name], self.ranks[part.name]
        if found := self._again(own) or self._shared(part):
            return found
        if part.kind == "number" and own.key and -own.key in own.named:
            pairs = mirrored(own, self.used, self.rng)
            if pairs and pairs[rank] == own.key:
                return self._offer(pairs, own)
        own = own._replace(named=[each for each in own.named if each not in self.keys])
        return self._offer(self._ranked(own, rank, OPTIONS, part.kind == "count"), own)

    def _lines(self, part: Part) -> list[Value]:
        slots, rng = self.slots[part.name], self.rng
        key = tuple(each.key for each in slots)
        linked = [self.keys.count(each) > key.count(each) for each in key]
        if any(linked):
            wrong = [self._others(*each) for each in zip(slots, linked, strict=True)]
            named = {tuple(rounded(v, part.places) for v in m.value) for m in part.mistakes}
            ways = [list(zip(wrong[0], rng.sample(wrong[1], 4), strict=True)) for _ in range(12)]
            return [key, *max(ways, key=lambda way: len(named.intersection(way)))]
        # Five cells of a grid, with the key in any one: its numbers are not the commonest.
        sizes = rng.choice(((2, 3), (3, 2)))
        cells = rng.sample(list(product(*map(range, sizes))), OPTIONS)
        axes = [self._ranked(*each) for each in zip(slots, cells[0], sizes, strict=True)]
        self.used.update(abs(each) for axis in axes for each in axis)
        for axis, own, at in zip(axes, slots, cells[0], strict=True):
            # The key is at that rank already, unless there was no room.
            axis.remove(own.key)
            axis.insert(at, own.key)
        return [(axes[0][across], axes[1][down]) for across, down in cells]

    def _others(self, own: Slot, linked: bool) -> list[Q]:
        """One coefficient of the four wrong lines.

        If it is another part's key, all that part's options appear. Otherwise it takes two values,
        in three lines and in two, with the key as likely to be any one of the five.
        """
        rng = self.rng
        if linked:
            five = self._again(own) or self._ranked(own, rng.randrange(OPTIONS), OPTIONS)
            return [each for each in self._offer(five, own) if each != own.key]
        (other,) = set(self._ranked(own, rng.randrange(2), 2)) - {own.key}
        self.used.add(abs(other))
        return [own.key, other, other, own.key if rng.random() < 3 / 5 else other]

    def _again(self, own: Slot) -> list[Q] | None:
        """The list of an earlier part with the same key, or the same but for its sign."""
        for sign in (1, -1):
            five = sorted(sign * each for each in self.offered.get(sign * own.key, ()))
            if five and _suits(own, five):
                return five
        return None

    def _shared(self, part: Part) -> list[Q] | None:
        """One list for two parts, if one's key is a mistake in the other and their ranks allow."""
        (own,) = self.slots[part.name]
        for other in self.singles:
            (twin,) = self.slots[other.name]
            alike = (other.kind, other.places) == (part.kind, part.places)
            confused = twin.key in own.named or own.key in twin.named
            if not alike or not confused or twin.key in self.offered:
                continue
            keys = {self.ranks[part.name]: own.key, self.ranks[other.name]: twin.key}
            both = own._replace(named=own.named + twin.named, apart=max(own.apart, twin.apart))
            if len(keys) == 2 and own.holds(own.key) and own.holds(twin.key):
                five = around(both, keys, OPTIONS, self.used, self.rng)
                if five and _suits(own, five) and _suits(twin, five):
                    return self._offer(five, own, twin)
        return None

    def _ranked(self, own: Slot, rank: int, count: int, may_repeat: bool = False) -> list[Q]:
        """Where there is no room on one side of the key, as below a count of 2, another rank."""
        if not own.holds(own.key):
            # A probability or a count at the very end of its range.
            inward = -1 if own.key > 0 else 1
            step = inward * (own.apart // Q(1, 10**own.places) + 1) * Q(1, 10**own.places)
            return sorted(own.key + n * step for n in range(count))
        for used in ((),) if may_repeat else (self.used, ()):
            for each in (rank, *self.rng.sample(range(count), count)):
                if found := around(own, {each: own.key}, count, used, self.rng):
                    return found
        return self._ranked(own._replace(floor=None, ceiling=None), rank, count)

    def _offer(self, five: list[Q], *slots: Slot) -> list[Q]:
        self.used.update(map(abs, five))
        self.offered |= {each.key: five for each in slots}
        return five


def _suits(own: Slot, five: Sequence[Q]) -> bool:
    printed = all(rounded(each, own.places) == each for each in five)
    possible = not own.strict or all(own.holds(each) for each in five if each != own.key)
    return printed and possible and all(b - a > own.apart for a, b in combinations(five, 2))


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
    key, measured = (Q(right),), part.unit not in (None, "%") and part.kind != "count"
    return Part(
        name=part.name,
        kind="choice",
        ask=part.ask,
        key=key,
        low=key,
        high=key,
        points=part.points,
        precision=f"The options are in {part.unit}." if measured else "",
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
    if part.kind != "line":
        percent = "%" * (part.unit == "%")
        return tuple(fixed(each, places[0]).replace("-", MINUS) + percent for (each,) in values)
    x = latex.symbol(part.variable[0], {})
    return tuple(
        rf"\({fixed(a, places[0])} {'-' if b < 0 else '+'} {fixed(abs(b), places[1])} {x}\)"
        for a, b in values
    )
