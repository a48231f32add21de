"""Wrong values to set beside a key, chosen so that nothing about the list singles the key out."""

import math
import random
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from statdrill.algebra.numbers import ONE, ZERO, Q, places_of, rounded, unit
from statdrill.problem import Part

_TRIES = 120


class Slot(NamedTuple):
    """One number of a part: its only one, or a line's intercept or slope."""

    key: Q
    """As printed."""
    places: int
    apart: Q
    """Two options must differ by more than this, so that only the key is accepted."""
    named: list[Q]
    """Where its known mistakes fall, the commonest first."""
    floor: Q | None
    ceiling: Q | None
    """Plausible values lie strictly between these two."""
    strict: bool
    """Whether other values are impossible, as for a probability, and not just implausible."""

    def holds(self, value: Q) -> bool:
        above = self.floor is None or value > self.floor
        return above and (self.ceiling is None or value < self.ceiling)

    @property
    def _knee(self) -> Q:
        return abs(self.key) / 2 or ONE

    def stretched(self, value: Q) -> float:
        """On a scale with no ends: its log, its logit, or a log that passes through zero."""
        if self.floor is None and self.ceiling is None:
            return math.asinh(value / self._knee)
        up = 0 if self.floor is None else math.log(value - self.floor)
        return up - (0 if self.ceiling is None else math.log(self.ceiling - value))

    def unstretched(self, place: float) -> Q:
        size = Q(math.exp(max(-200, min(place, 200))))
        if self.floor is None and self.ceiling is None:
            return self._knee * (size - 1 / size) / 2
        if self.ceiling is None:
            return (self.floor or ZERO) + size
        if self.floor is None:
            return self.ceiling - 1 / size
        return self.floor + (self.ceiling - self.floor) * size / (1 + size)


def slot(part: Part, index: int) -> Slot:
    key = rounded(part.key[index], part.places)
    named = [rounded(mistake.value[index], part.places) for mistake in part.mistakes]
    known = [key, *(each for each in named if each != -key)]
    # A number may be a standard error or a share. If its mistakes keep to a range, so do we.
    strict = part.kind in ("probability", "odds", "count")
    floor = ZERO if strict or min(known) > 0 else None
    ceiling = ZERO if floor is None and max(known) < 0 else None
    whole = Q(100 if part.unit == "%" else 1)
    share = floor is not None and part.kind == "number" and max(known) < whole
    if part.kind == "probability" or (share and (whole > 1 or not part.unit)):
        ceiling = whole
    if floor is None and part.unit == "%" and key > -whole:
        floor = -whole  # nothing falls by more than all of it
    apart = max(key - part.low[index], part.high[index] - key, ZERO)
    return Slot(key, part.places, apart, list(dict.fromkeys(named)), floor, ceiling, strict)


def around(
    slot: Slot, keys: dict[int, Q], count: int, used: Collection[Q], rng: random.Random
) -> list[Q] | None:
    """`count` values in order, with each of `keys` at its rank; None if there is no room.

    None but the keys has its size in `used`, and no two are a ± pair.
    """
    ranks = [-1, *sorted(keys), count]
    room = [after - before - 1 for before, after in pairwise(ranks)]
    anchors = [keys[rank] for rank in ranks[1:-1]]
    if anchors != sorted(set(anchors)):
        return None
    values = list(anchors)

    def take(value: Q) -> bool:
        stretch = sum(value > anchor for anchor in anchors)
        free = room[stretch] and slot.holds(value) and abs(value) not in used
        if not free or -value in values or min(abs(value - v) for v in values) <= slot.apart:
            return False
        room[stretch] -= 1
        values.append(value)
        return True

    # Odd lengths stand out as wrong, so only one mistake may have more or fewer decimals.
    models, lengths = list(anchors), {places_of(anchor) for anchor in anchors}
    odd_allowed = count != 3
    for value in slot.named:
        alike = places_of(value) in lengths
        if (alike or odd_allowed) and take(value):
            models += [value] * alike
            odd_allowed = odd_allowed and alike

    edges = _edges(slot, anchors, values, ranks, rng)
    for stretch in range(len(room)):
        failures = 0
        while room[stretch]:
            if failures > _TRIES:
                return None
            start, end = edges[stretch : stretch + 2]
            reach = (end - start) * 0.15 * max(0, failures - 3)
            start -= reach * (stretch == 0)
            end += reach * (stretch == len(anchors))
            near = slot.unstretched(rng.uniform(start, end))
            value = _like(near, rng.choice(models), slot.places, failures * 4 // _TRIES)
            failures = 0 if take(value) else failures + 1
    return sorted(values)


def mirrored(slot: Slot, used: Collection[Q], rng: random.Random) -> list[Q] | None:
    """Two ± pairs and a fifth value, with the key equally likely to be any of the five."""
    named = [abs(each) for each in slot.named]
    sizes = slot._replace(key=abs(slot.key), named=named, floor=ZERO, ceiling=None)
    found = around(sizes, {rng.randrange(3): sizes.key}, 3, used, rng)
    if not found or 2 * found[0] <= slot.apart:
        return None
    others = [each for each in found if each != sizes.key]
    single = slot.key if rng.random() < 1 / 5 else rng.choice(others) * rng.choice((1, -1))
    return sorted([single, *(s * each for each in found if each != abs(single) for s in (1, -1))])


def _edges(
    slot: Slot, anchors: Sequence[Q], known: Sequence[Q], ranks: Sequence[int], rng: random.Random
) -> list[float]:
    """The anchors, and the ends of a window in which they could be ordinary random points."""
    places = [slot.stretched(each) for each in anchors]
    gaps = [abs(slot.stretched(each) - places[0]) for each in known if each != anchors[0]]
    width = min(3 * sum(gaps) / len(gaps), 3.5) if gaps else 1.5
    below, above = (
        width * rng.gammavariate(count, 1) / (ranks[-1] + 1)
        for count in (ranks[1] + 1, ranks[-1] - ranks[-2])
    )
    return [places[0] - below, *places, places[-1] + above]


def _steps(places: int) -> list[Q]:
    """Ever rounder: 0.01, 0.05, 0.1, 0.5, 1, 5, 10, ..."""
    return [unit(places) * 10 ** (n // 2) * (5 if n % 2 else 1) for n in range(2 * places + 7)]


def _step(value: Q, places: int) -> Q:
    """How round a value is. A small whole number is no rounder for being 5 or 10."""
    return max(s for s in _steps(places) if value % s == 0 and (s <= 1 or abs(value) >= 5 * s))


def _like(near: Q, model: Q, places: int, finer: int) -> Q:
    """A value close to `near` and as round as `model`, or `finer` steps less so."""
    steps = _steps(places)
    step = steps[max(0, steps.index(_step(model, places)) - finer)]
    value = rounded(near / step, 0) * step
    if not finer and _step(value, places) != step:
        value += step if near > value else -step
    return value
