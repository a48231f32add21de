"""Find students whose wrong answers are the keys of another paper, for a person to judge."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import comb, prod
from typing import NamedTuple

from statdrill.results.paper_summary import PaperSummary

LEAST_MATCHES = 3
MOST_CHANCE = 0.05
"""The most false alarms that a class may expect, even if every wrong answer is someone's key."""
_COMMON = 300
"""A key that more papers share is not searched, which keeps the time linear."""
_TRIED = 5
"""How many of the best matching papers are tested for each student."""


class PossibleCopy(NamedTuple):
    summary: PaperSummary
    paper: str
    """The student or version whose keys they are."""
    parts: list[int]


def find_copies(
    summaries: Sequence[PaperSummary], keys: Mapping[str, Sequence[str]]
) -> Iterator[PossibleCopy]:
    """`keys` holds every paper's keys. Only answers that no known mistake explains are evidence."""
    papers_with: dict[tuple[int, str], list[str]] = defaultdict(list)
    for paper, own in keys.items():
        for cell in enumerate(own):
            papers_with[cell].append(paper)
    pairs = sum(bool(each.wrong) for each in summaries) * (len(keys) - 1)
    for each in summaries:
        if len(each.wrong) < LEAST_MATCHES:
            continue
        evidence = [
            (index, text) for index, (text, unexplained) in each.wrong.items() if unexplained
        ]
        votes: Counter[str] = Counter()
        for cell in evidence:
            if len(sharing := papers_with.get(cell, ())) <= _COMMON:
                votes.update(sharing)
        for paper, _ in votes.most_common(_TRIED):
            theirs = keys[paper]
            matched = [index for index, (text, _) in each.wrong.items() if theirs[index] == text]
            # One number given twice is one coincidence. Half a paper comes off each count because
            # this one was picked for having the key.
            shares = {
                text: (len(papers_with[index, text]) - 0.5) / len(keys)
                for index, text in evidence
                if theirs[index] == text
            }
            chance = pairs * comb(len(evidence), len(shares)) * prod(shares.values())
            if len(shares) >= LEAST_MATCHES and chance < MOST_CHANCE:
                yield PossibleCopy(each, paper, matched)
                break
