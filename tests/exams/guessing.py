"""Ways to pick an option without working the problem. Each returns the options that it favours."""

import re
from collections import Counter
from statistics import fmean


def numbers(option):
    text = option.replace("−", "-").replace("- ", "-")
    return tuple(float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text))


def _best(score):
    def strategy(own, _):
        scores = [score(each, own) for each in own]
        return [index for index, each in enumerate(scores) if each == max(scores)]

    return strategy


def _decimals(value):
    return sum(len(f"{each:.9f}".rstrip("0").partition(".")[2]) for each in value)


def _fives(value):
    return sum(f"{each:.9f}".rstrip("0.").endswith("5") for each in value)


def _common(feature):
    return lambda value, own: Counter(map(feature, own))[feature(value)]


def _distance(value, own):
    return sum(abs(value[0] - other[0]) for other in own)


def _nearest(value, own):
    return min(abs(value[0] - other[0]) for other in own if other is not value)


def _paired(value, own):
    return any(value) and tuple(-each for each in value) in own


def _repeated(own, elsewhere):
    return [index for index, value in enumerate(own) if elsewhere.intersection(value)]


STRATEGIES = {
    **{f"rank {n + 1}": lambda own, _, n=n: [own.index(sorted(own)[n])] for n in range(5)},
    "one of a pair": lambda own, _: [i for i, value in enumerate(own) if _paired(value, own)],
    "not of a pair": _best(lambda value, own: not _paired(value, own)),
    "repeated": _repeated,
    "not repeated": lambda own, seen: sorted(set(range(5)) - set(_repeated(own, seen))),
    "most decimals": _best(lambda value, _: _decimals(value)),
    "fewest decimals": _best(lambda value, _: -_decimals(value)),
    "usual decimals": _best(_common(_decimals)),
    "ends in five": _best(lambda value, _: _fives(value)),
    "longest": _best(lambda value, _: len(f"{value[0]:f}")),
    "shortest": _best(lambda value, _: -len(f"{value[0]:f}")),
    "roundest": _best(lambda value, _: -len(f"{abs(value[0]):f}".replace(".", "").strip("0"))),
    "positive": _best(lambda value, _: value[0] > 0),
    "negative": _best(lambda value, _: value[0] < 0),
    "nearest one": _best(lambda value, _: -abs(value[0] - 1)),
    "usual sign": _best(_common(lambda value: value[0] > 0)),
    "nearest zero": _best(lambda value, _: -abs(value[0])),
    "largest size": _best(lambda value, _: abs(value[0])),
    "central": _best(lambda value, own: -_distance(value, own)),
    "nearest the mean": _best(lambda value, own: -abs(value[0] - fmean(v[0] for v in own))),
    "outlying": _best(_distance),
    "close pair": _best(lambda value, own: -_nearest(value, own)),
    "isolated": _best(_nearest),
    "commonest numbers": _best(
        lambda value, own: sum(a == b for other in own for a, b in zip(value, other, strict=True))
    ),
}


def chances(pairs):
    """For each strategy and each part that it has a view on, its chance of being right."""
    found = {name: [] for name in STRATEGIES}
    for open_problem, problem in pairs:
        made = [
            (old, new, [numbers(option) for option in new.options])
            for old, new in zip(open_problem.parts, problem.parts, strict=True)
            if old.kind != "choice"
        ]
        for old, new, own in made:
            elsewhere = {n for other, _, rest in made if other is not old for v in rest for n in v}
            for name, strategy in STRATEGIES.items():
                if picks := strategy(own, elsewhere):
                    found[name].append((old, (new.key[0] in picks) / len(picks)))
    return found
