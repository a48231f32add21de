"""Problems for the tests of templates, and the numbers that a student would see in them."""

import random
import re

import msgspec

from statdrill.authoring.bank import load_bank
from statdrill.authoring.expand import shapes
from statdrill.authoring.library import load_template
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer
from statdrill.drawing.multiple_choice import MultipleChoice

NUMBER = r"[-−]?\d+(?:\.\d+)?"


def dealers(template, most_shapes):
    """A dealer for each of the template's shapes, or for a sample of them."""
    recipe = Recipe(load_template(template))
    every = list({str(shape): shape for shape in shapes(recipe.source.data)}.values())
    if len(every) > most_shapes:
        every = random.Random(0).sample(every, most_shapes)
    return [
        Dealer(msgspec.structs.replace(recipe, shape=shape), f"test {index}")
        for index, shape in enumerate(every)
    ]


def problems(template, count, most_shapes=24):
    """About `count` problems, spread evenly over the template's shapes, as (shape, problem)."""
    every = dealers(template, most_shapes)
    for dealer in every:
        for holder in range(-(-count // len(every))):
            yield dealer.recipe.shape, dealer.deal(str(holder)).problem


def with_options(dealer, count=1):
    """Problems as they are drawn and as multiple choice, in pairs."""
    options = MultipleChoice(dealer.sampler)
    dealt = [dealer.deal(str(holder)).problem for holder in range(count)]
    return [(problem, options.convert(problem)) for problem in dealt]


def from_bank(bank):
    recipes = load_bank(bank).recipes("test")
    return [Dealer(recipe, "test").deal("").problem for recipe in recipes]


def number(text):
    return float(text.replace("−", "-").replace(" ", ""))


def numbers(text):
    """Every number in the text that is not part of a name such as A1 or b_2."""
    return [number(found) for found in re.findall(rf"(?<![\w.{{]){NUMBER}", text)]


def table(text):
    """The cells of a Markdown table, without its header."""
    rows = [line for line in text.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row.strip("|").split("|")] for row in rows[2:]]


def keys(problem):
    """Each part's key by name: a float, a line's [intercept, slope], or the right option's text."""
    found = {}
    for part in problem.parts:
        values = [float(each) for each in part.key]
        if part.kind == "choice":
            found[part.name] = part.options[int(values[0])]
        else:
            found[part.name] = values if part.kind == "line" else values[0]
    return found
