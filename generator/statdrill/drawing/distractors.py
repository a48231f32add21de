"""Five numbers to choose from, among which nothing but working the problem finds the key.

The wrong ones are the answers to the same question on other draws, so each of the five could
as well be the key. A known mistake takes the place of one only if that helps no guesser.
"""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

OPTIONS = 5


class Wanted(NamedTuple):
    """One number that needs options. All are counted in units of its last decimal place."""

    key: int
    others: list[int]
    """Its key on other draws: one fewer than a multiple of five, in no order."""
    mistakes: list[int]
    """The commonest first."""
    gap: int
    """The least distance between two options."""
    floor: float
    ceiling: float
    """Wrong options lie strictly between these two."""

    def allows(self, values: Sequence[int]) -> bool:
        possible = all(self.floor < each < self.ceiling for each in values if each != self.key)
        return possible and all(b - a >= self.gap for a, b in pairwise(sorted(values)))


def options(wanted: Wanted, rng: random.Random) -> list[int]:
    """The key, then four wrong values."""
    values = _with_sign_error(wanted, rng) or _spread(wanted.key, wanted.others, OPTIONS, rng)
    if not wanted.allows(values):
        values = _at_random(wanted) or next(_ladders(wanted, rng))
    return _with_mistakes(wanted, values)


def _spread(key: int, others: Sequence[int], count: int, rng: random.Random) -> list[int]:
    """The key, then the values at even steps from it in the order of all. Any gives the rest."""
    ranked = sorted([key, *others])
    at, step = ranked.index(key) + rng.randrange(ranked.count(key)), len(ranked) // count
    return [ranked[(at + n * step) % len(ranked)] for n in range(count)]


def _with_sign_error(wanted: Wanted, rng: random.Random) -> list[int] | None:
    """Two ± pairs and a fifth value, at times, if the key is as likely to have either sign."""
    key, everyone = wanted.key, [wanted.key, *wanted.others]
    positive = sum(each > 0 for each in everyone) / len(everyone)
    if -key not in wanted.mistakes or 0 in everyone or not 0.35 < positive < 0.65:
        return None
    if rng.random() < 1 / 3:
        return None
    sizes = [abs(each) for each in wanted.others[len(everyone) % 3 :]]
    _, *rest = _spread(abs(key), sizes, 3, rng)
    a, b = (size * rng.choice((1, -1)) for size in rng.sample(rest, 2))
    values = [key, b if rng.random() < 1 / OPTIONS else -key, a, -a, -b]
    return values if wanted.allows(values) else None


def _at_random(wanted: Wanted) -> list[int] | None:
    """The first other keys that keep their distance, if there are four."""
    values = [wanted.key]
    for each in wanted.others:
        if wanted.allows([*values, each]):
            values.append(each)
    return values[:OPTIONS] if len(values) >= OPTIONS else None


def _ladders(wanted: Wanted, rng: random.Random) -> Iterator[list[int]]:
    """Made-up values, for a key that varies too little: it stands on any rung that has room."""
    key, everyone = wanted.key, {wanted.key, *wanted.others}
    varies = len(everyone) > 2
    reach = (max(everyone) - min(everyone)) / 12 if varies else abs(key) / 10
    # Rungs are as round as the keys, or the key would stand out.
    round_numbers = [n * 10**power for power in range(_zeros(key), -1, -1) for n in (10, 5)]
    grains = [each for each in round_numbers if key and key % each == 0]
    ways = [(rank, grain) for rank in rng.sample(range(OPTIONS), OPTIONS) for grain in (*grains, 1)]
    if varies:
        ways = [(rank, math.gcd(*everyone)) for rank, grain in ways if grain == 1] + ways
    for rank, grain in ways:
        least = math.ceil(wanted.gap / grain)
        usual = max(least, round(reach / grain))
        for low, high in ((usual, 2 * usual), (least, 2 * least), (least, least)):
            rungs = [0, *accumulate(grain * rng.randint(low, high) for _ in range(OPTIONS - 1))]
            values = [key + each - rungs[rank] for each in rungs]
            if wanted.allows(values):
                yield [values.pop(rank), *values]
    # What is accepted is so wide that five possible values do not fit.
    yield from _ladders(wanted._replace(floor=-math.inf, ceiling=math.inf), rng)


def _with_mistakes(wanted: Wanted, values: list[int]) -> list[int]:
    low, high = min(values + wanted.others), max(values + wanted.others)
    # Keys that never vary tell little of what size is likely.
    leeway = (high - low) * (1 / 4 if len(set(wanted.others)) > 1 else 2)
    standing = None
    for mistake in wanted.mistakes:
        if mistake in values or not low - leeway <= mistake <= high + leeway:
            continue
        for at in sorted(range(1, OPTIONS), key=lambda at: abs(values[at] - mistake)):
            changed = [*values[:at], mistake, *values[at + 1 :]]
            same_side = (values[at] < wanted.key) == (mistake < wanted.key)
            if same_side and values[at] not in wanted.mistakes and wanted.allows(changed):
                standing = standing or _standing(values)
                if _standing(changed) == standing:
                    values = changed
                    break
    return values


def _standing(values: Sequence[int]) -> list[tuple[int, int]]:
    """How the first value, the key, stands among the five by each thing that a guesser sees."""
    total = sum(values)
    looks = [
        (abs(each), each > 0, -each in values, _zeros(each), str(each).rstrip("0").endswith("5"))
        for each in values
    ]
    distances = [
        (abs(OPTIONS * each - total), min([abs(each - other) for other in values if other != each]))
        for each in values
    ]
    ranks = [(sorted(row).index(row[0]), row.count(row[0])) for row in zip(*looks, strict=True)]
    # Of distances, a guesser sees only the least and the greatest.
    return ranks + [
        (row.count(row[0]) * (row[0] == min(row)), row.count(row[0]) * (row[0] == max(row)))
        for row in zip(*distances, strict=True)
    ]


def _zeros(value: int) -> int:
    """How round a value is."""
    return len(str(value)) - len(str(value).rstrip("0"))
