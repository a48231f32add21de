"""A query's critical value must go with the confidence level that its question names."""

from collections.abc import Mapping

from statdrill.algebra.expression import Expr, evaluate, names, node
from statdrill.algebra.numbers import Q, decimal, rounded
from statdrill.algebra.syntax import parse
from statdrill.errors import UserError
from statdrill.model.design import Model

_SLACK = Q(5, 100)
"""So that 2 may stand for 1.96."""
_FEWEST_DF = Q(6)
"""Where the rows are not given. With fewer, t at 90% could pass for z at 95%."""


def check(options: Mapping[str, Expr], model: Model, dispersion: bool) -> None:
    """Only numbers that are written out are checked. `dispersion` says that it is estimated."""
    written = [options.get("critical", "?"), options.get("level", "?")]
    if any(map(names, written)):
        return
    critical, level = (evaluate(each, {}) for each in written)
    if not 50 <= level <= Q(9999, 100):
        raise UserError("give level= in percent, such as 95.")
    chance = (100 + level) / 200
    is_t = model.link == "identity" or dispersion
    df = _residual_df(model) if is_t else None
    usual = evaluate(node("qt", chance, df) if df else node("qnorm", chance), {})
    most = evaluate(node("qt", chance, _FEWEST_DF), {}) if is_t and not df else usual
    if abs(critical - usual) > _SLACK and not usual < critical <= rounded(most, 2):
        raise UserError(
            f"critical={decimal(critical)} does not go with a level of {decimal(level)}%. Write "
            f"critical={decimal(rounded(usual, 3))}, or give the level= that you mean."
        )


def _residual_df(model: Model) -> Q | None:
    """None unless the template fixes the number of rows."""
    rows = parse(str(len(model.spec.data) or model.spec.summary.rows or "unknown"))
    return None if names(rows) else max(evaluate(rows, {}) - len(model.columns), Q(1))
