"""Put screened numbers into words: the stem, the parts and the worked solution, frozen."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from string import ascii_uppercase
from typing import Any

from statdrill.algebra import latex
from statdrill.algebra.expression import evaluate
from statdrill.algebra.numbers import Q, decimal, same
from statdrill.authoring.fields import as_list
from statdrill.authoring.template import Story
from statdrill.display.short_names import spellings
from statdrill.display.statement import Display
from statdrill.drawing.family import Family
from statdrill.drawing.filters import result
from statdrill.drawing.keys import Key
from statdrill.drawing.plotter import Plotter
from statdrill.drawing.question import Question, Route, points
from statdrill.drawing.wording import Wording
from statdrill.drawing.working_digits import digits_to_keep
from statdrill.errors import UserError
from statdrill.problem import Mistake, Part, Problem

_FIELDS = ("ask", "unit", "method", "result", "check")


class Composer:
    def __init__(self, family: Family, questions: Sequence[Question]) -> None:
        self.family, self.questions = family, questions
        self.points = points(family)
        plot = family.template.plot
        self.plotter = Plotter(family, plot) if plot else None
        shown = {
            prefix.replace(".", "_") + name: (prefix, name)
            for prefix in family.solver.models
            for name in Display.NAMES
        }
        words = {key for story in family.stories.values() for key in story}
        # A name that `when` drops from this shape may still stand in a branch that is not taken.
        data = family.recipe.source.data
        dropped = {name for table in ("draw", "let", "parts") for name in data.get(table, ())}
        known = {*family.solver.quantities, *family.shape, *words, *shown, *dropped}
        self.wording = Wording(dict(self._texts()), known)
        own = {*family.solver.quantities, *family.shape}
        self.shown = {n: shown[n] for n in shown.keys() & self.wording.names - own}
        self.numbers = sorted(self.wording.names & family.solver.quantities)
        self._stories: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}

    def problem(
        self, story: str, values: dict[str, Q], keys: Sequence[Key | None], shuffle: int
    ) -> Problem:
        """`shuffle` sets the order of every choice's options."""
        family = self.family
        text = self.wording.render(self._context(story, values, keys))
        symbols = {name: text[f"the symbol of {name}"] for name in family.symbols}
        writer = _PartWriter(values, symbols, text)
        rng = random.Random(shuffle)
        parts = [
            writer.choice(question, worth, rng)
            if key is None
            else writer.part(question, key, worth, family.stories[story])
            for question, key, worth in zip(self.questions, keys, self.points, strict=True)
        ]
        return Problem(
            template=family.recipe.source.name,
            title=text["title"],
            topic=as_list(family.template.topic)[0],
            stem=text["stem"],
            parts=tuple(parts),
            values=values,
            symbols=symbols,
            story=story,
            setup=text["setup"],
            plot=self.plotter.plot(values, text) if self.plotter else None,
            shuffle=shuffle,
        )

    def _texts(self) -> Iterator[tuple[str, str]]:
        family = self.family
        for field in ("title", "stem", "setup"):
            yield field, getattr(family.template, field)
        for name, symbol in family.symbols.items():
            yield f"the symbol of {name}", symbol
        for name, step in family.steps.items():
            yield f"let.{name}.step", step.note
        for question in self.questions:
            for field in _FIELDS:
                yield f"parts.{question.name}.{field}", getattr(question.spec, field) or ""
            for number, option in enumerate(question.spec.options, 1):
                yield f"parts.{question.name}.options no. {number}", option.text
        yield from self.plotter.texts() if self.plotter else ()

    def _context(
        self, story: str, values: Mapping[str, Q], keys: Sequence[Key | None]
    ) -> dict[str, Any]:
        if story not in self._stories:
            self._stories[story] = self._story(story)
        words, displays = self._stories[story]
        context = words | {name: values[name] for name in self.numbers if name in values}
        for name, display in displays.items():
            context[name] = _Later(partial(display, values))
        for question, key in zip(self.questions, keys, strict=True):
            if key and question.kind.pieces:
                context[question.name] = question.kind.in_latex(
                    key.value, key.places, question.free
                )
            elif key:
                context[question.name] = result(key.value[0], key.places)
        return context

    def _story(self, name: str) -> tuple[dict[str, Any], dict[str, Any]]:
        family, story = self.family, self.family.stories[name]
        words = {k: v for k, v in (story | family.shape).items() if k in self.wording.names}
        prefixes = {prefix for prefix, _ in self.shown.values()}
        displays = {prefix: Display(family, prefix, story) for prefix in prefixes}
        return words, {n: getattr(displays[p], method) for n, (p, method) in self.shown.items()}


class _Later:
    """Text that is made only if the branch that prints it is taken."""

    def __init__(self, make: "partial[str]") -> None:
        self.make = make

    def __str__(self) -> str:
        return self.make()


class _PartWriter:
    """Writes the parts of one problem. Each solution stands alone, with all of its steps."""

    def __init__(
        self, values: Mapping[str, Q], symbols: Mapping[str, str], text: Mapping[str, str]
    ) -> None:
        self.values, self.symbols, self.text = values, symbols, text

    def part(self, question: Question, key: Key, worth: Q, story: Story) -> Part:
        spec = question.spec
        ask, unit, method, sentence, check = (
            self.text[f"parts.{question.name}.{field}"] for field in _FIELDS
        )
        variable = latex.symbol(spec.variable, {})
        worked: set[str] = set()
        lines: list[str] = []
        if key.routes:
            left = self.symbols.get(question.name, "")
            lines += self._route(question, key.routes[0], key, left, worked)
        lines.append(sentence)
        if len(key.routes) > 1 and spec.check is not False:
            lines.append(f"*Check.* {check}".strip())
            lines += self._route(question, key.routes[1], key, "", worked)
        if key.mistakes:
            mistake, value = key.mistakes[0]
            gives = question.kind.in_latex(value, key.places, question.free)
            title = mistake.spec.title[:1].lower() + mistake.spec.title[1:]
            lines.append(
                rf"*Common mistake:* {title}, which gives \({gives}\). {mistake.spec.feedback}"
            )
        precision = question.kind.precision(key.places, key.low == key.high, unit, variable)
        if digits := digits_to_keep(question, self.values, key):
            precision += f" Keep at least {digits} significant digits in your working."
        routes = tuple(dict.fromkeys([t for route in key.routes for t in route.follow_through]))
        return Part(
            name=question.name,
            kind=spec.kind,
            ask=ask,
            key=key.value,
            low=key.low,
            high=key.high,
            points=worth,
            tolerance=key.tolerance,
            places=key.places,
            precision=precision,
            unit=unit or None,
            variable=spellings(spec.variable, story) if question.free else (),
            mistakes=tuple(
                [
                    Mistake(
                        mistake.name,
                        value,
                        mistake.spec.title,
                        mistake.spec.feedback,
                        mistake.text,
                    )
                    for mistake, value in key.mistakes
                ]
            ),
            routes=routes,
            count_follows=bool(routes) and question.kind.exact,
            method=method,
            solution="\n\n".join(filter(None, lines)),
        )

    def choice(self, question: Question, worth: Q, rng: random.Random) -> Part:
        place = f"parts.{question.name}"
        every = [
            (self.text[f"{place}.options no. {number}"], option)
            for number, option in enumerate(question.options, 1)
        ]
        shown = [(rng.random(), *each) for each in every if evaluate(each[1].show, self.values)]
        shown.sort(key=lambda each: each[0])
        texts, options = [each[1] for each in shown], [each[2] for each in shown]
        right = [i for i, option in enumerate(options) if evaluate(option.right, self.values)]
        if len(right) != 1 or len(set(texts)) != len(texts):
            raise UserError(
                f"{place}.options: with these numbers {len(right)} options are right and "
                f"{len(texts) - len(set(texts))} repeated. One must be right, and all differ."
            )
        key = (Q(right[0]),)
        answer = f"**{ascii_uppercase[right[0]]}.** {texts[right[0]]}"
        # One statement may be written as several options, of which only one is shown.
        ways: dict[str, list[str]] = {}
        for text, option in every if question.follows_earlier else ():
            ways.setdefault(text, []).append(option.condition_text)
        conditions = [" or ".join(filter(None, ways[text])) for text in texts if ways]
        return Part(
            name=question.name,
            kind=question.spec.kind,
            ask=self.text[f"{place}.ask"],
            key=key,
            low=key,
            high=key,
            points=worth,
            options=tuple(texts),
            conditions=tuple(conditions),
            mistakes=tuple(
                Mistake(mistake.name, (Q(index),), mistake.spec.title, mistake.spec.feedback)
                for index, option in enumerate(options)
                if (mistake := option.mistake) and index != right[0]
            ),
            method=self.text[f"{place}.method"],
            solution=f"{answer}\n\n{self.text[f'{place}.result']}".strip(),
        )

    def _route(
        self, question: Question, route: Route, key: Key, left: str, worked: set[str]
    ) -> Iterator[str]:
        values, symbols = self.values, self.symbols
        for name in route.steps:
            if name not in worked:
                worked.add(name)
                work, value = question.step_work(name), values[name]
                if not same(found := evaluate(work, values), value):
                    raise UserError(
                        f"the `work` of {name} gives {decimal(found)} where its formula gives "
                        f"{decimal(value)}. The two must be equal; correct one of them."
                    )
                places = latex.shown_places(value)
                step = latex.working(
                    work, values, symbols, (value,), places, latex.symbol(name, symbols)
                )
                yield f"{self.text[f'let.{name}.step']}\n\\[ {step} \\]".strip()
        yield rf"\[ {latex.working(route.shown, values, symbols, key.value, key.places, left)} \]"
