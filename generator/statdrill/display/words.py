"""A model in the words of a story: its terms, its equation, and what its symbols mean."""

from collections.abc import Collection, Mapping, Sequence

from statdrill.algebra import latex
from statdrill.algebra.expression import Expr, Node, names, substitute
from statdrill.algebra.numbers import MINUS, Q, decimal
from statdrill.algebra.syntax import unparse
from statdrill.authoring.template import Story
from statdrill.model.design import Column, Contrast, Model

_LEFT = {
    "identity": r"\hat y",
    "log": r"\log \hat\mu",
    "logit": r"\log \frac{\hat p}{1 - \hat p}",
}


class Words:
    """A method's `values` fill in any drawn numbers of the formula, such as c in `I(x - c)`."""

    def __init__(self, model: Model, variables: Collection[str], story: Story) -> None:
        self.model, self.story = model, story
        self.variables = [name for name in model.covariates if name in variables]
        self._coded = [f for f in model.factors if self._contrasts(f)[0].coded]
        self.left = r"\widehat{\log y}" if isinstance(model.response, Node) else _LEFT[model.link]

    def word(self, name: str) -> str:
        return str(self.story.get(name, name))

    def legend(self, values: Mapping[str, Q]) -> str:
        """What the symbols of the equation mean, to follow "where"."""
        symbol = {"identity": r"\hat y", "log": r"\hat\mu", "logit": r"\hat p"}[self.model.link]
        symbol = "y" if isinstance(self.model.response, Node) else symbol
        clauses = [rf"\({symbol}\) is {self._response()}"]
        # A name that stands for itself needs no explaining.
        explained = [x for x in self.variables if self._measured(x) not in (x, x.replace("_", " "))]
        clauses += [rf"\({latex.symbol(x, {})}\) is {self._measured(x)}" for x in explained]
        for factor in self.model.factors:
            columns = self._contrasts(factor)
            symbols = listing([rf"\({self._piece(c, values)}\)" for c in columns])
            if columns[0].coded:
                clauses.append(f"{symbols} code{'s' * (len(columns) == 1)} {self.word(factor)}")
            elif len(columns) == 1:
                clauses.append(f"{symbols} is 1 for {self.word(columns[0].label)} and 0 otherwise")
            else:
                clauses.append(f"{symbols} are 1 for the {self.word(factor)} named and 0 otherwise")
        return listing(clauses, "; " if len(clauses) > 3 else ", ")

    def coding(self, values: Mapping[str, Q]) -> str:
        """The coding matrix of each factor."""
        tables = []
        for factor in self.model.factors:
            columns = self._contrasts(factor)
            head = [self.word(factor), *(rf"\({self._piece(c, values)}\)" for c in columns)]
            rows = [
                [self.word(level), *(_code(c.codes[level]) for c in columns)]
                for level in self.model.levels[factor]
            ]
            tables.append(table([head[0][:1].upper() + head[0][1:], *head[1:]], rows))
        return "\n\n".join(tables)

    def introduction(self, values: Mapping[str, Q]) -> str:
        """The model in words, for displays that have no equation."""
        model = self.model
        predictors = [*map(self._measured, self.variables), *map(self.word, model.factors)]
        target = self._response()
        if isinstance(model.response, Node):
            target = f"the log of {target}"
        source = f" from {listing(predictors)}" if predictors else ""
        return f"A {self.kind()} gives {target}{source}.{self.conventions(values)}"

    def conventions(self, values: Mapping[str, Q]) -> str:
        """The reference levels, the offset and the base of logs: each can change an answer."""
        model, text = self.model, ""
        for factor in model.factors:
            labels = [column.label for column in self._contrasts(factor)]
            if factor not in self._coded and model.reference[factor] not in labels:
                reference = self.word(model.reference[factor])
                text += f" The reference level of {self.word(factor)} is {reference}."
        if model.offset != 0:
            text += f" The offset is {self._term(model.offset, values)}."
        if model.link != "identity" or "log" in model.spec.formula:
            text += " Logs are natural."
        return text

    def kind(self) -> str:
        kinds = {
            "identity": "linear model",
            "log": "GLM with a log link",
            "logit": "logistic model",
        }
        return kinds[self.model.link]

    def _response(self) -> str:
        if self.model.link == "logit":
            return f"the probability that {self.story.get('event', 'the event occurs')}"
        if isinstance(self.model.response, Node):
            return f"the {self._measured('y')}"
        return (
            f"the {'predicted' if self.model.link == 'identity' else 'mean'} {self._measured('y')}"
        )

    def _measured(self, name: str) -> str:
        unit = self.story.get(f"{name}_unit")
        return f"{self.word(name)} (in {unit})" if unit else self.word(name)

    def _contrasts(self, factor: str) -> list[Contrast]:
        pieces = [piece for column in self.model.columns for piece in column.pieces]
        found = {p.label: p for p in pieces if isinstance(p, Contrast) and p.factor == factor}
        return list(found.values())

    def equation(self, estimates: Sequence[Q | None], values: Mapping[str, Q]) -> str:
        """In LaTeX, with a coefficient's symbol wherever its estimate is None."""
        terms = []
        for column, estimate in zip(self.model.columns, estimates, strict=True):
            factors = [self._piece(piece, values) for piece in column.pieces]
            if estimate is None:
                terms.append(("1", f"{latex.symbol(column.name, {})} {_product(factors)}".strip()))
            else:
                terms.append((decimal(estimate), _product(factors)))
        if self.model.offset != 0:
            terms.append(("1", self._piece(self.model.offset, values)))
        return f"{self.left} = {latex.total(terms)}"

    def _piece(self, piece: Contrast | Expr, values: Mapping[str, Q]) -> str:
        if isinstance(piece, Contrast):
            if piece.coded:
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

    def label(self, column: Column, values: Mapping[str, Q]) -> str:
        return " × ".join([self._term(piece, values) for piece in column.pieces]) or "Intercept"

    def _term(self, piece: Contrast | Expr, values: Mapping[str, Q]) -> str:
        if isinstance(piece, Contrast):
            coded = piece.coded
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


def _code(code: Q) -> str:
    return str(code).replace("-", MINUS)


def _product(factors: Sequence[str]) -> str:
    """Letters stand side by side, but names that are spelt out would run together."""
    if not any(factor.startswith(r"\text") for factor in factors):
        return " ".join(factors)
    return r"\, " + r" \times ".join(factors)
