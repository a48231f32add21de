"""Whether an answer was worked correctly from the student's own earlier answers."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from statdrill.algebra.expression import Expr, Node, Undefined, names, walk
from statdrill.algebra.numbers import HALF, ONE, ZERO, Q, unit
from statdrill.algebra.syntax import parse
from statdrill.kinds import kind_of
from statdrill.problem import Part, Value

MAX_TRIALS = 256
"""Mixes of own answers and keys tried on one route. All own answers come first."""
_FAR = 100
"""An answer this many times its key is not an attempt at it."""


class Own(NamedTuple):
    """A number that the student had in hand after an earlier part."""

    value: Q
    right: bool
    places: int
    explained: bool = False
    """Whether it follows from their earlier answers, or is a known mistake or slip."""


class Carried(NamedTuple):
    route: str
    """Empty for a choice, which has no working."""
    used: dict[str, Q]
    """The student's own numbers that went into the route."""
    value: Value
    """What the route gives from them, unrounded."""
    right: bool
    """Whether they were all accepted, so that only rounding was carried."""


def carried(
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[Own]]
) -> Carried | None:
    """A route from own answers to `given`. One from accepted answers alone is preferred."""
    rule = _RULES.get(kind_of(part).follow_through(part))
    return rule(part, given, values, own) if rule else None


def _near_route(
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[Own]]
) -> Carried | None:
    """Any mix of own answers and keys may have been used, and the result rounded."""
    best = None
    for route in part.routes:
        tree, inputs, factors = _route(route)
        for mix in _mixes(inputs, values, own):
            right = all(each.right for each in mix.values())
            if best and not right:
                continue
            scope = {name: values[name] for name in inputs if name in values}
            scope.update((name, each.value) for name, each in mix.items())
            value = follow(part, tree, scope)
            if not (value and _near(part, given, value)) or any(
                _removes_step(each, name in factors) or _saturates(part, tree, scope, name, value)
                for name, each in mix.items()
                if not each.right
            ):
                continue
            used = {
                name: scope[name]
                for name in inputs
                if any(each.value == scope[name] for each in own.get(name, ()))
            }
            best = Carried(route, used, value, right)
            if right:
                return best
    return best


def _implied_option(
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[Own]]
) -> Carried | None:
    """Only one option besides the key can earn the mark: the one that all their numbers imply."""
    conditions = {(Q(i),): _route(text) for i, text in enumerate(part.conditions) if text}

    def holding(scope: dict[str, Q]) -> set[Value]:
        return {
            option for option, (tree, *_) in conditions.items() if any(follow(part, tree, scope))
        }

    written = _written([name for _, inputs, _ in conditions.values() for name in inputs], own)
    used = {name: each.value for name, each in written.items()}
    if (
        holding({**values, **used}) - {part.key} != {given}
        or any(_is_filler(each, values[name], False) for name, each in written.items())
        # The conditions are void once an instructor has made another option the key.
        or holding({**values}) != {part.key}
    ):
        return None
    return Carried("", used, given, all(each.right for each in written.values()))


def _exact_route(
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[Own]]
) -> Carried | None:
    """Only the answers as written count, since small whole numbers are easily hit by chance."""
    if not kind_of(part).is_possible(given):
        return None
    for route in part.routes:
        tree, inputs, factors = _route(route)
        written = _written(inputs, own)
        used = {name: each.value for name, each in written.items()}
        if follow(part, tree, {**values, **used}) == given and not any(
            _is_filler(each, values[name], name in factors) for name, each in written.items()
        ):
            return Carried(route, used, given, all(each.right for each in written.values()))
    return None


_RULES = {"near": _near_route, "exact": _exact_route, "implied": _implied_option}


def _written(inputs: list[str], own: Mapping[str, list[Own]]) -> dict[str, Own]:
    """What the student wrote for those of `inputs` that they answered."""
    return {name: own[name][0] for name in inputs if name in own}


def _is_filler(own: Own, key: Q, factor: bool) -> bool:
    """Whether a wrong number was put down with no work: a 0, say, or 999999."""
    wild = abs(own.value) > _FAR * max(abs(key), ONE)
    return not (own.right or own.explained) and (wild or _removes_step(own, factor))


@lru_cache(maxsize=4096)
def _route(route: str) -> tuple[Expr, list[str], set[Expr]]:
    """A route's tree, its names, and the operands for which a 1 leaves nothing to do."""
    tree = parse(route)
    steps = [n for n in walk(tree) if isinstance(n, Node) and n.op in ("*", "/", "^", "log")]
    return tree, names(tree), {operand for step in steps for operand in step.args}


def _mixes(
    inputs: list[str], values: Mapping[str, Q], own: Mapping[str, list[Own]]
) -> Iterator[dict[str, Own]]:
    """A student may have used some earlier answers, and worked others out again correctly."""
    choices = [
        [*((name, each) for each in own[name] if each.value != values[name]), None]
        for name in inputs
        if name in own
    ]
    for picked in islice(product(*choices), MAX_TRIALS):
        if mix := dict(filter(None, picked)):
            yield mix


def follow(part: Part, tree: Expr, scope: dict[str, Q]) -> Value:
    """A route's value from the numbers in `scope`, or nothing where it has none."""
    try:
        return kind_of(part).follow(part, tree, scope)
    except Undefined:
        return ()


def _near(part: Part, given: Value, value: Value) -> bool:
    if not kind_of(part).is_possible(value):
        return False
    # A relative band stops growing, or a huge own answer would hide the rest of the working.
    return all(
        abs(a - b) <= part.band(min(abs(b), 10 * abs(key)))
        for a, b, key in zip(given, value, part.key, strict=True)
    )


def _removes_step(own: Own, factor: bool) -> bool:
    """A 0, or a 1 in a product, to the places that its own part asked for."""
    blur = unit(max(own.places, 2)) * HALF
    return abs(own.value) < blur or (factor and abs(own.value - 1) < blur)


def _saturates(part: Part, tree: Expr, scope: dict[str, Q], name: str, value: Value) -> bool:
    """Whether an own answer is so extreme that twice it, or half a large one, does as well."""
    blur = part.band(ZERO)
    # Half of a small number is always near it, and twice a large one may have no result.
    factors = (2, HALF) if abs(scope[name]) > 1 else (2,)
    others = (follow(part, tree, scope | {name: scope[name] * by}) for by in factors)
    return any(
        other and all(abs(a - b) < blur for a, b in zip(other, value, strict=True))
        for other in others
    )
