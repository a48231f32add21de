"""Draw one shape of a template many times, and keep what lint needs to know."""

import random
from collections import Counter
from dataclasses import dataclass, field

from statdrill.algebra.numbers import Q, decimal, rounded
from statdrill.authoring.recipe import Recipe
from statdrill.drawing.dealer import Dealer
from statdrill.drawing.question import Question
from statdrill.drawing.sampler import MAX_TRIES
from statdrill.drawing.watchdog import within_limit
from statdrill.errors import UserError
from statdrill.kinds import kind_of
from statdrill.linting import guessing, proof
from statdrill.linting.blemishes import Proofreader
from statdrill.linting.evidence import Evidence, giveaways
from statdrill.linting.unused_in_draws import Coverage
from statdrill.problem import Part

_VERSION_SAMPLE = 1500


@dataclass
class Trial:
    """What many draws of a template showed."""

    faults: dict[tuple[str, str], str] = field(default_factory=dict)
    """One example of each fault, by its place and kind."""
    unproved: set[str] = field(default_factory=set)
    accepted: int = 0
    rejected: int = 0
    versions: int | None = None
    complaints: set[str] = field(default_factory=set)
    """The complaint to make about each mistake, option, series and story if no draw uses it."""
    used: set[str] = field(default_factory=set)
    """Those complaints that are void, because a draw did use the thing."""
    answers: dict[str, tuple[Q, Q]] = field(default_factory=dict)
    """The lowest and highest value of each key."""
    guesses: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, other: "Trial") -> None:
        self.faults = other.faults | self.faults
        self.unproved |= other.unproved
        self.accepted += other.accepted
        self.rejected += other.rejected
        self.versions = self.versions or other.versions
        self.complaints |= other.complaints
        self.used |= other.used
        for name, ends in other.answers.items():
            self.widen(name, *ends)
        for name, scores in other.guesses.items():
            self.guesses.setdefault(name, Counter()).update(scores)

    def widen(self, name: str, *values: Q) -> None:
        values += self.answers.get(name, ())
        self.answers[name] = min(values), max(values)


def run(recipe: Recipe, draws: int, count_versions: bool) -> Trial:
    try:
        dealer = Dealer(recipe, "lint")
        return within_limit(lambda: _trial(dealer, draws, count_versions))
    except UserError as error:
        message = str(error).removeprefix(f"{recipe.source.file}: ")
        return Trial({(message.partition(":")[0], ""): message})


def _trial(dealer: Dealer, draws: int, count_versions: bool) -> Trial:
    trial = Trial({(fault, ""): fault for fault in giveaways(dealer.family)})
    _draw(dealer, draws, trial)
    trial.unproved = set(proof.unproved(dealer.family, dealer.sampler.questions))
    trial.versions = _versions(dealer) if count_versions else None
    return trial


def _draw(dealer: Dealer, draws: int, trial: Trial) -> None:
    sampler, rng = dealer.sampler, random.Random(str(dealer.recipe.shape))
    sampler.rejected.clear()
    stories = dealer.family.stories.values()
    reader = Proofreader(
        {str(v) for story in stories for k, v in story.items() if k.endswith("unit")}
    )
    evidence, coverage = Evidence(dealer.family, sampler.questions), Coverage(sampler)
    while trial.accepted < draws:
        case = sampler.case(rng)
        for _ in range(MAX_TRIES):
            numbers = sampler.candidate(rng, case)
            keys = sampler.screen(numbers) if numbers else None
            if keys is not None or not numbers:
                break
        if not numbers or keys is None:
            raise sampler.impossible()
        problem = dealer.composer.problem(numbers.story, numbers.values, keys, rng.getrandbits(31))
        trial.accepted += 1
        trial.rejected = sampler.rejected.total()
        for place, advice, excerpt in reader.blemishes(problem):
            trial.faults.setdefault((place, advice), f"{place}: {excerpt}: {advice}.")
        for place, name, complaint in evidence.faults(problem):
            trial.faults.setdefault((place, name), f"{place}: {complaint}")
        coverage.note(problem)
        for question, part in zip(sampler.questions, problem.parts, strict=True):
            _note(trial, question, part)
    coverage.search(rng)
    trial.complaints, trial.used = coverage.complaints, coverage.used


def _note(trial: Trial, question: Question, part: Part) -> None:
    if kind_of(part).guessable:
        trial.guesses.setdefault(part.name, Counter()).update(guessing.scores(part))
        return
    for slot, value in zip(part.slots, part.key, strict=True):
        trial.widen(slot, value)
        short = rounded(value, question.places)
        if question.tolerance and abs(short - value) > question.tolerance.margin(value):
            trial.faults.setdefault(
                (part.name, "tolerance"),
                f"parts.{part.name}: the key {decimal(value, 6)}, rounded to {question.places} "
                "places as asked, fails its own tolerance. Widen that, or raise `places`.",
            )


def _versions(dealer: Dealer) -> int:
    """Estimate the number of versions from repeats in a sample (Chao's method, which errs low)."""
    sampler, rng = dealer.sampler, random.Random(0)
    seen: Counter[str] = Counter()
    usable: dict[str, bool] = {}
    for _ in range(_VERSION_SAMPLE):
        if numbers := sampler.candidate(rng, sampler.case(rng)):
            seen[fingerprint := sampler.fingerprint(numbers.values)] += 1
            if fingerprint not in usable and len(usable) < 200:
                usable[fingerprint] = sampler.screen(numbers) is not None
    times = Counter(seen.values())
    total = len(seen) + times[1] * (times[1] - 1) / (2 * (times[2] + 1))
    return round(total * sum(usable.values()) / max(len(usable), 1))
