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
"""The most mixes of a student's answers and keys that are tried on one route."""
_FAR = 100
"""An answer this many times its key is not an attempt at it."""


class EarlierAnswer(NamedTuple):
    """A number that the student got in an earlier part."""

    value: Q
    right: bool
    places: int
    explained: bool = False
    """Whether it follows from their earlier answers, or is a known mistake or slip."""


class Carried(NamedTuple):
    """How an answer follows from the student's own earlier ones."""

    route: str
    """Empty for a choice, which has no working."""
    used: dict[str, Q]
    """The student's own numbers that went into the route."""
    value: Value
    """What the route gives from them, unrounded."""
    right: bool
    """Whether those numbers were all accepted, so that only rounding was carried."""


def carried(
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[EarlierAnswer]]
) -> Carried | None:
    """A route from own answers to `given`. One from accepted answers alone is preferred."""
    rule = _RULES.get(kind_of(part).follow_through(part))
    return rule(part, given, values, own) if rule else None


def _near_route(
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[EarlierAnswer]]
) -> Carried | None:
    """The rule for most numbers: any mix of own answers and keys, with the result rounded."""
    best = None
    for route in part.routes:
        tree, inputs, factors = _parsed(route)
        for mix in _mixes(inputs, values, own):
            right = all(each.right for each in mix.values())
            if best and not right:
                continue
            scope = {name: values[name] for name in inputs if name in values}
            scope.update((name, each.value) for name, each in mix.items())
            value = follow(part, tree, scope)
            if not (value and _near(part, given, value)):
                continue
            if any(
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
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[EarlierAnswer]]
) -> Carried | None:
    """The rule for choices: the one option, besides the key, that the student's numbers imply."""
    conditions = {(Q(i),): _parsed(text) for i, text in enumerate(part.conditions) if text}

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
    part: Part, given: Value, values: Mapping[str, Q], own: Mapping[str, list[EarlierAnswer]]
) -> Carried | None:
    """The rule for counts: only the answers as written, since small numbers often fit by chance."""
    if not kind_of(part).is_possible(given):
        return None
    for route in part.routes:
        tree, inputs, factors = _parsed(route)
        written = _written(inputs, own)
        used = {name: each.value for name, each in written.items()}
        if follow(part, tree, {**values, **used}) == given and not any(
            _is_filler(each, values[name], name in factors) for name, each in written.items()
        ):
            return Carried(route, used, given, all(each.right for each in written.values()))
    return None


_RULES = {"near": _near_route, "exact": _exact_route, "implied": _implied_option}


def _written(inputs: list[str], own: Mapping[str, list[EarlierAnswer]]) -> dict[str, EarlierAnswer]:
    """What the student wrote for those of `inputs` that they answered."""
    return {name: own[name][0] for name in inputs if name in own}


def _is_filler(own: EarlierAnswer, key: Q, factor: bool) -> bool:
    """Whether a wrong number was put down with no work: a 0, say, or 999999."""
    wild = abs(own.value) > _FAR * max(abs(key), ONE)
    return not (own.right or own.explained) and (wild or _removes_step(own, factor))


@lru_cache(maxsize=4096)
def _parsed(route: str) -> tuple[Expr, list[str], set[Expr]]:
    """A route's tree, its names, and the operands of its products, quotients, powers and logs."""
    tree = parse(route)
    steps = [n for n in walk(tree) if isinstance(n, Node) and n.op in ("*", "/", "^", "log")]
    return tree, names(tree), {operand for step in steps for operand in step.args}


def _mixes(
    inputs: list[str], values: Mapping[str, Q], own: Mapping[str, list[EarlierAnswer]]
) -> Iterator[dict[str, EarlierAnswer]]:
    """Each way to use some of the student's wrong or rounded answers, and keys for the rest."""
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


def _removes_step(own: EarlierAnswer, factor: bool) -> bool:
    """Whether the number makes the step trivial: a 0, or a 1 in a product, as rounded."""
    blur = unit(max(own.places, 2)) * HALF
    return abs(own.value) < blur or (factor and abs(own.value - 1) < blur)


def _saturates(part: Part, tree: Expr, scope: dict[str, Q], name: str, value: Value) -> bool:
    """Whether an own answer is so extreme that doubling or halving it gives the same result."""
    blur = part.band(ZERO)
    # Half of a small number is always near it, and twice a large one may have no result.
    factors = (2, HALF) if abs(scope[name]) > 1 else (2,)
    others = (follow(part, tree, scope | {name: scope[name] * by}) for by in factors)
    return any(
        other and all(abs(a - b) < blur for a, b in zip(other, value, strict=True))
        for other in others
    )
