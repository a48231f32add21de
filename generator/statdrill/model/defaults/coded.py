"""Facts for `templates/queries/coded`: a model of one factor alone, whose coding is named.

Each level has one equation: its mean is its row of codes times the coefficients.
"""

from collections.abc import Iterable, Iterator, Sequence

from statdrill.algebra.expression import evaluate
from statdrill.algebra.numbers import Q
from statdrill.algebra.syntax import parse, unparse
from statdrill.authoring.query_files import Facts, coded_names, phrase
from statdrill.model import codings
from statdrill.model.defaults.follow_through import Earlier
from statdrill.model.defaults.phrases import listing, word
from statdrill.model.defaults.quantity import Quantity
from statdrill.model.design import Model, spelled
from statdrill.model.polynomial import polynomial


def applies(query: str, quantity: Quantity) -> bool:
    model = quantity.model
    alone = len(model.levels) == len(model.factors) == 1 and not model.covariates
    plain = model.link == "identity" and not (model.logged or model.spec.withheld or model.missing)
    main = not quantity.queries.prefix
    return bool(model.spec.coding) and alone and plain and main and query in coded_names()


def facts(quantity: Quantity) -> Facts:
    coding = _Coding(quantity.model)
    found: Facts = {"scheme": coding.scheme}
    found |= {"first_mean": _mean(coding.levels[0]), "last_mean": _mean(coding.levels[-1])}
    found |= {"average": _average(coding.levels), "first_level": word(coding.levels[0])}
    if "number" in quantity.arguments.options:
        return found | coding.words_by(unparse(quantity.arguments.options["number"]))
    if not quantity.column:
        return found | coding.about_level(quantity.level(quantity.arguments.first, coding.factor))
    if quantity.column.name in coding.contrasts:
        j = coding.contrasts.index(quantity.column.name)
        return found | coding.about_contrast(j) | coding.words(j)
    return found


def routes(quantity: Quantity, known: Sequence[Earlier]) -> list[str]:
    """Ways to a coefficient from earlier coefficients, or to a mean from earlier means."""
    coding = _Coding(quantity.model)
    answers = {each.eta: each.name for each in known}
    if quantity.column:
        earlier = {b: answers.get(polynomial(b), "") for b in coding.names}
        return list(coding.to_coefficient(quantity.column.name, earlier))
    if not quantity.queries.printed:
        return []
    earlier = {k: answers.get(polynomial(parse(coding.row(k))), "") for k in coding.levels}
    return list(coding.to_mean(quantity.level(quantity.arguments.first, coding.factor), earlier))


class _Coding:
    def __init__(self, model: Model) -> None:
        (self.factor,) = model.factors
        self.names = [column.name for column in model.columns]
        self.contrasts = [column.name for column in model.columns if column.pieces]
        self.intercept = "" if self.names == self.contrasts else self.names[0]
        self.scheme = model.spec.coding[self.factor] if self.intercept else "no-intercept"
        self.levels = model.levels[self.factor]
        if self.intercept:
            self.levels = sorted(self.levels, key=lambda k: k != model.reference[self.factor])
        self.codes = {
            k: {c.name: evaluate(model.entry(c, {self.factor: k}, {}), {}) for c in model.columns}
            for k in self.levels
        }

    def row(self, level: str) -> str:
        return _sum((code, b) for b, code in self.codes[level].items())

    def about_level(self, level: str) -> Facts:
        """`as_dummy` is its mean if the coefficients were those of dummy coding."""
        i, omitted = self.levels.index(level), set(self.codes[level].values()) == {1, -1}
        return {
            "row": self.row(level),
            "is_first": int(i == 0),
            "omitted": int(omitted and self.scheme.startswith("deviation")),
            "as_dummy": f"({self.names[0]} + {self.names[i]})" if i else self.names[0],
            "b_first": self.names[0],
            "b_own": self.names[i],
            "b_others": f"({' + '.join(self.names[1:])})",
        }

    def about_contrast(self, j: int) -> Facts:
        """`from_means` is the working for contrast j, counted from 0."""
        column = {k: self.codes[k][self.contrasts[j]] for k in self.levels}
        squares = sum(code**2 for code in column.values())
        if self.scheme == "polynomial":
            work = f"({_sum((code, _mean(k)) for k, code in column.items())}) / {squares}"
        else:
            own, others = self._compared(j)
            work = f"{_mean(own)} - {_average(others)}" if others else _mean(own)
        return {
            "from_means": work,
            "squares": f"({squares})",
            "this_mean": _mean(self.levels[j]),
            "next_mean": _mean(self._after(j)),
        }

    def words(self, j: int) -> dict[str, str]:
        """Contrast j is `left` minus `right`, or for a polynomial, a `trend`."""
        own, others = self._compared(j)
        sides = {"left": [own], "right": others, "all": self.levels, "top": self.levels[:1]}
        sides |= {"this": [self.levels[j]], "next": [self._after(j)]}
        return {name: self._in_words(levels) for name, levels in sides.items()} | {
            "trend": phrase(f"trend_{min(j + 1, 4)}", degree=str(j + 1)),
            "pattern": phrase(f"pattern_{min(j + 1, 4)}", degree=str(j + 1)),
            "other_pattern": phrase("pattern_1" if j else "pattern_2"),
        }

    def words_by(self, number: str) -> dict[str, str]:
        """The same for whichever contrast a draw picks, counted from 1."""
        each = [self.words(j) for j in range(len(self.contrasts))]
        return {
            name: "".join(
                f"{{% if {number} == {j} %}}{words[name]}{{% endif %}}"
                for j, words in enumerate(each, 1)
            )
            for name in each[0]
        } | {"letter": self.names[0][:-1], "count": str(len(each))}

    def to_coefficient(self, name: str, earlier: dict[str, str]) -> Iterator[str]:
        """From each equation that it shares only with earlier answers, the last level's first."""
        for level, codes in reversed(self.codes.items()):
            rest = [(-code, earlier[b]) for b, code in codes.items() if code and b != name]
            if codes[name] and rest and all(answer for _, answer in rest):
                terms = [(Q(1), _mean(level)), *rest]
                total = _sum((n if codes[name] > 0 else -n, term) for n, term in terms)
                size = abs(codes[name])
                yield total if size == 1 else _sum([(1 / size, f"({total})")])
        if not self.intercept:
            level_of = dict(zip(self.names, self.levels, strict=True))
            for b in filter(earlier.get, self.names):
                yield f"{earlier[b]} + ({_mean(level_of[name])} - {_mean(level_of[b])})"

    def to_mean(self, level: str, earlier: dict[str, str]) -> Iterator[str]:
        """From all the other means, if the intercept is their average, and then from each one."""
        others = [k for k in self.levels if k != level]
        if self.scheme not in ("dummy", "no-intercept") and all(map(earlier.get, others)):
            total = " + ".join(earlier[k] for k in others)
            yield f"{len(self.levels)} * {self.intercept} - ({total})"
        for k in filter(earlier.get, others):
            steps = [(code - self.codes[k][b], b) for b, code in self.codes[level].items()]
            yield _sum([(Q(1), earlier[k]), *steps])

    def _compared(self, j: int) -> tuple[str, list[str]]:
        if self.scheme not in codings.COMPARED:
            return self.levels[j], []
        own, others = codings.COMPARED[self.scheme](j)
        return self.levels[own], self.levels[others]

    def _after(self, j: int) -> str:
        return self.levels[(j + 1) % len(self.levels)]

    def _in_words(self, levels: Sequence[str]) -> str:
        kind = "all_means" if levels == self.levels else "means" if len(levels) > 1 else "one_mean"
        return phrase(kind, items=listing(map(word, levels)))


def _mean(level: str) -> str:
    return f"mean({spelled(level)})"


def _average(levels: Sequence[str]) -> str:
    total = " + ".join(_mean(level) for level in levels)
    return f"({total}) / {len(levels)}" if len(levels) > 1 else total


def _sum(terms: Iterable[tuple[Q, str]]) -> str:
    """In the order given, and with each weight as the matrix prints it: b0 - 1/3 * b1."""
    signed = [
        f"{'-' if weight < 0 else '+'} {'' if abs(weight) == 1 else f'{abs(weight)} * '}{name}"
        for weight, name in terms
        if weight
    ]
    return " ".join(signed).removeprefix("+ ")
