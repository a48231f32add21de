"""Mark one typed answer against one key, without a template."""

from functools import lru_cache

from statdrill.algebra.numbers import HALF, MAX_PLACES, ONE, ZERO, Q, unit
from statdrill.errors import UserError, suggest
from statdrill.kinds import KINDS, KindName
from statdrill.kinds.number import Number
from statdrill.marking.caller_input import Answer, Numeric, answer_text
from statdrill.marking.marker import Mark, mark_part
from statdrill.problem import Part, Tolerance, Value
from statdrill.reading.answer import read
from statdrill.reading.prompt import Prompt

_NOISE = Q(1, 10**36)
"""Two ways of writing one value, such as e^2 and exp(2), may differ by this share of it."""


def check(
    typed: Answer,
    key: Numeric,
    *,
    kind: KindName = "number",
    tolerance: Numeric = "0",
    unit: str | None = None,
) -> Mark:
    """Mark `typed`; the result has `.verdict`, `.read_as` and `.message`.

    `key` is a number or text such as "-12/5", "exp(2)", "14 + 2*x" or, for a choice, "B".
    `tolerance` is absolute, or relative if written like "10%"; counts and choices are exact.
    A bad key, kind or tolerance raises `statdrill.errors.UserError`.
    """
    if not isinstance(kind, str) or kind not in KINDS:
        raise UserError(f"unknown kind '{kind}'. {suggest(str(kind), KINDS)}")
    if not isinstance(unit, str | None):
        raise UserError(f'the unit must be text, such as "hours", not {type(unit).__name__}.')
    # As text, a float is the decimal that it prints as, and not its binary neighbour.
    return mark_part(_part(str(key), kind, str(tolerance), unit), answer_text(typed))


@lru_cache(maxsize=1024)
def _part(key: str, kind: KindName, tolerance_text: str, stated_unit: str | None) -> Part:
    """A part that has this key, and nothing else that a template would give it."""
    value = low = high = _value("key", key, kind, stated_unit)
    tolerance, places = _tolerance(tolerance_text)
    if not KINDS[kind].exact:
        margins = [(number, tolerance.margin(number) or abs(number) * _NOISE) for number in value]
        low = tuple([number - margin for number, margin in margins])
        high = tuple([number + margin for number, margin in margins])
    return Part("answer", kind, "", value, low, high, ONE, tolerance, places, unit=stated_unit)


@lru_cache(maxsize=256)
def _tolerance(text: str) -> tuple[Tolerance, int]:
    """The tolerance, and the decimal places that always meet it."""
    (size,) = _value("tolerance", text, Number.name, None)
    if size < 0:
        raise UserError(f"the tolerance '{text[:80]}' is negative. Give 0 or more.")
    if "%" in text:
        return Tolerance(ZERO, size), MAX_PLACES
    places = next((n for n in range(MAX_PLACES) if unit(n) * HALF <= size), MAX_PLACES)
    return Tolerance(size), places


def _value(role: str, text: str, kind: KindName, stated: str | None) -> Value:
    reading = read(text, Prompt(kind, stated))
    if not reading.value:
        raise UserError(f"cannot use '{text[:80]}' as the {role}. {reading.message}")
    return reading.value
