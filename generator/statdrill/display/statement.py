"""The ways to show a model: as an equation, in prose, as a table, or as R prints it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, Node, evaluate, names, substitute
from statdrill.algebra.numbers import MINUS, Q, decimal, fixed, places_of
from statdrill.algebra.syntax import unparse
from statdrill.authoring.template import Story
from statdrill.display.r_summary import Summary
from statdrill.drawing.family import Family
from statdrill.errors import UserError, suggest
from statdrill.model.design import Column, Contrast
from statdrill.model.solver import place_of

_HEAD = ("Term", "Estimate", "Standard error")
_LEFT = {
    "identity": r"\hat y",
    "log": r"\log \hat\mu",
    "logit": r"\log \frac{\hat p}{1 - \hat p}",
}


class Display:
    """One model in one story. Each method in `NAMES` is a name that the template's text can use."""

    NAMES = ("model", "equation", "formula", "coefficients", "legend", "coding")
    STYLES = ("equation", "prose", "table", "errors", "summary")

    def __init__(self, family: Family, prefix: str, story: Story) -> None:
        self.family, self.prefix, self.story = family, prefix, story
        self.queries = family.solver.queries[prefix]
        self.design = design = self.queries.model
        if (style := design.spec.display) not in self.STYLES:
            raise UserError(
                f"{place_of(prefix)}.display: unknown '{style}'. {suggest(style, self.STYLES)}"
            )
        self.variables = [name for name in design.covariates if name in family.variables]
        self.exprs = [
            None if c.name in design.spec.withheld else family.number(prefix + c.name)
            for c in design.columns
        ]
        self._coded = [f for f in design.factors if self._contrasts(f)[0].label.isdigit()]
        logged = isinstance(design.response, Node)
        self.left = r"\widehat{\log y}" if logged else _LEFT[design.link]

    def word(self, name: str) -> str:
        return str(self.story.get(name, name))

    def estimates(self, values: Mapping[str, Q]) -> list[Q | None]:
        """The coefficients; None for one that is withheld."""
        return [None if expr is None else evaluate(expr, values) for expr in self.exprs]

    def model(self, values: Mapping[str, Q]) -> str:
        """The whole statement of the model, in the style that its `display` names."""
        text: str = getattr(self, f"_as_{self.design.spec.display}")(values)
        return text

    def equation(self, values: Mapping[str, Q]) -> str:
        return self._sum(self.estimates(values), values)

    def formula(self, values: Mapping[str, Q]) -> str:
        return self._sum([None] * len(self.exprs), values)

    def coefficients(self, values: Mapping[str, Q]) -> str:
        pairs = zip(self.design.columns, self.estimates(values), strict=True)
        return listing([rf"\({_symbol(c)} = {_printed(b)}\)" for c, b in pairs if b is not None])

    def legend(self, values: Mapping[str, Q]) -> str:
        """What the symbols of the equation mean, to follow "where"."""
        symbol = {"identity": r"\hat y", "log": r"\hat\mu", "logit": r"\hat p"}[self.design.link]
        symbol = "y" if isinstance(self.design.response, Node) else symbol
        clauses = [rf"\({symbol}\) is {self._response()}"]
        clauses += [rf"\({latex.symbol(x, {})}\) is {self._measured(x)}" for x in self.variables]
        for factor in self.design.factors:
            columns = self._contrasts(factor)
            symbols = listing([rf"\({self._piece(c, values)}\)" for c in columns])
            if columns[0].label.isdigit():
                clauses.append(f"{symbols} code{'s' * (len(columns) == 1)} {self.word(factor)}")
            elif len(columns) == 1:
                clauses.append(f"{symbols} is 1 for {self.word(columns[0].label)} and 0 otherwise")
            else:
                clauses.append(f"{symbols} are 1 for the {self.word(factor)} named and 0 otherwise")
        return listing(clauses, "; " if len(clauses) > 3 else ", ")

    def coding(self, values: Mapping[str, Q]) -> str:
        """The coding matrix of each factor."""
        tables = []
        for factor in self.design.factors:
            columns = self._contrasts(factor)
            head = [self.word(factor), *(rf"\({self._piece(c, values)}\)" for c in columns)]
            rows = [
                [self.word(level), *(_code(c.codes[level]) for c in columns)]
                for level in self.design.levels[factor]
            ]
            tables.append(table([head[0][:1].upper() + head[0][1:], *head[1:]], rows))
        return "\n\n".join(tables)

    def _as_equation(self, values: Mapping[str, Q]) -> str:
        return (
            f"The fitted {self._kind()} is\n\\[ {self.equation(values)} \\]\n"
            f"where {self.legend(values)}.{self.conventions(values)}"
        )

    def _as_prose(self, values: Mapping[str, Q]) -> str:
        clauses: list[str] = []
        for column, estimate in zip(self.design.columns, self.estimates(values), strict=True):
            label = self._label(column, values)
            if not column.pieces:
                label = "the intercept"
            elif len(column.pieces) > 1:
                label = f"that of the interaction {label}"
            else:
                label = (
                    f"the {label} indicator" if isinstance(column.pieces[0], Contrast) else label
                )
                label = f"{'that' if len(clauses) > 1 else 'the coefficient'} of {label}"
            shown = "not reported" if estimate is None else decimal(estimate).replace("-", MINUS)
            clauses.append(f"{label} is {shown}")
        return f"{self.introduction(values)} In the fit, {listing(clauses, '; ')}."

    def _as_table(self, values: Mapping[str, Q]) -> str:
        return f"{self.introduction(values)}\n\n{table(_HEAD[:2], self._rows(values))}\n\n"

    def _as_errors(self, values: Mapping[str, Q]) -> str:
        errors = self._summary[0].study.errors(values).values()
        rows = [[*row, error] for row, error in zip(self._rows(values), errors, strict=True)]
        return f"{self.introduction(values)}\n\n{table(_HEAD, rows)}\n\n"

    def _rows(self, values: Mapping[str, Q]) -> list[list[str]]:
        estimates = self.estimates(values)
        needed = [places_of(each) for each in estimates if each is not None]
        places = max((4 if each is None else each for each in needed), default=0)
        return [
            [self._label(c, values), "?" if b is None else fixed(b, places).replace("-", MINUS)]
            for c, b in zip(self.design.columns, estimates, strict=True)
        ]

    def _as_summary(self, values: Mapping[str, Q]) -> str:
        summary, legend = self._summary
        return f"{self.introduction(values)} {legend}\n\n{summary.text(values)}\n\n"

    @cached_property
    def _summary(self) -> tuple[Summary, str]:
        """The summary, and the sentence that says what its short names stand for."""
        summary = Summary(self.family, self.prefix, self.story)
        short = [
            f"`{code}` is {self.word(name)}"
            for name, code in summary.codes.items()
            if name in self.story and code != self.word(name)
        ]
        return summary, f"In this output from R, {listing(short)}." if short else "R prints:"

    def introduction(self, values: Mapping[str, Q]) -> str:
        """The model in words, for displays that have no equation."""
        design = self.design
        predictors = [*map(self._measured, self.variables), *map(self.word, design.factors)]
        target = self._response()
        if isinstance(design.response, Node):
            target = f"the log of {target}"
        source = f" from {listing(predictors)}" if predictors else ""
        return f"A {self._kind()} gives {target}{source}.{self.conventions(values)}"

    def conventions(self, values: Mapping[str, Q]) -> str:
        """The reference levels, the offset and the base of logs: each can change an answer."""
        design, text = self.design, ""
        for factor in design.factors:
            labels = [column.label for column in self._contrasts(factor)]
            if not labels[0].isdigit() and design.reference[factor] not in labels:
                reference = self.word(design.reference[factor])
                text += f" The reference level of {self.word(factor)} is {reference}."
        if design.offset != 0:
            text += f" The offset is {self._term(design.offset, values)}."
        if design.link != "identity" or "log" in design.spec.formula:
            text += " Logs are natural."
        return text

    def _kind(self) -> str:
        kinds = {
            "identity": "linear model",
            "log": "GLM with a log link",
            "logit": "logistic model",
        }
        return kinds[self.design.link]

    def _response(self) -> str:
        if self.design.link == "logit":
            return f"the probability that {self.story.get('event', 'the event occurs')}"
        if isinstance(self.design.response, Node):
            return f"the {self._measured('y')}"
        return (
            f"the {'predicted' if self.design.link == 'identity' else 'mean'} {self._measured('y')}"
        )

    def _measured(self, name: str) -> str:
        unit = self.story.get(f"{name}_unit")
        return f"{self.word(name)} (in {unit})" if unit else self.word(name)

    def _contrasts(self, factor: str) -> list[Contrast]:
        pieces = [piece for column in self.design.columns for piece in column.pieces]
        found = {p.label: p for p in pieces if isinstance(p, Contrast) and p.factor == factor}
        return list(found.values())

    def _sum(self, estimates: Sequence[Q | None], values: Mapping[str, Q]) -> str:
        terms = []
        for column, estimate in zip(self.design.columns, estimates, strict=True):
            factors = [self._piece(piece, values) for piece in column.pieces]
            if estimate is None:
                terms.append(("1", " ".join([_symbol(column), *factors])))
            else:
                terms.append((_printed(estimate), " ".join(factors)))
        if self.design.offset != 0:
            terms.append(("1", self._piece(self.design.offset, values)))
        return f"{self.left} = {latex.total(terms)}"

    def _piece(self, piece: Contrast | Expr, values: Mapping[str, Q]) -> str:
        if isinstance(piece, Contrast):
            if piece.label.isdigit():
                return self._code_symbol(piece)
            return f"I_{{{latex.text(self.word(piece.label))}}}"
        if isinstance(piece, str):
            return latex.symbol(piece, {})
        shown = latex.formula(substitute(piece, values), {})
        return f"({shown})" if isinstance(piece, Node) and piece.op in ("+", "-") else shown

    def _code_symbol(self, contrast: Contrast) -> str:
        """Columns are numbered within a factor, so two coded factors need their names too."""
        if len(self._coded) > 1:
            return f"C_{{{latex.text(self.word(contrast.factor))}, {contrast.label}}}"
        return f"C_{{{contrast.label}}}"

    def _label(self, column: Column, values: Mapping[str, Q]) -> str:
        return " × ".join([self._term(piece, values) for piece in column.pieces]) or "Intercept"

    def _term(self, piece: Contrast | Expr, values: Mapping[str, Q]) -> str:
        if isinstance(piece, Contrast):
            coded = piece.label.isdigit()
            return rf"\({self._code_symbol(piece)}\)" if coded else self.word(piece.label)
        if isinstance(piece, str):
            return self.word(piece)
        words = {name: values.get(name, self.word(name)) for name in names(piece)}
        text = unparse(substitute(piece, words), 6)
        return text.replace(" ^ 2", "²").replace(" - ", f" {MINUS} ").replace(" * ", " × ")


def listing(items: Sequence[str], joiner: str = ", ") -> str:
    """Items as a sentence lists them: a, b and c."""
    if len(items) < 3:
        return " and ".join(items)
    return f"{joiner.join(items[:-1])}{';' if joiner == '; ' else ''} and {items[-1]}"


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table with labels on the left and numbers on the right."""
    lines = [head, [":--", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)


def _printed(estimate: Q) -> str:
    """Every digit of a decimal that ends, since the key is worked from them all."""
    return latex.number(estimate) if places_of(estimate) is None else decimal(estimate)


def _symbol(column: Column) -> str:
    return latex.symbol(column.name, {})


def _code(code: Q) -> str:
    return str(code).replace("-", MINUS)
