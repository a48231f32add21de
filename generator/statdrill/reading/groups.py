"""Which groups the words round a value speak of, and in what order."""

import re

from statdrill.reading.asked import Asked
from statdrill.reading.vocabulary import DOWN, QUANTITY, UP, quantities, stems, without, words

_ARTICLE = re.compile(r"\ba (?=#|(?!(?:is|has|was|by|at|and|than|to|vs|when|slope|line)\b)[a-z])")
_NO_DIRECTION = re.compile(
    r"\b(?:end|add|sum|ma[kd]e|set|round|com|cam|wind|show)\w*(?: (?:it|them|all|everything))* up\b"
    r"|(?:=|\bis|\bcomes?|\bboils?) down to\b"
    r"|\b(?:the|with|at|for|in|on) [a-z]+er (?!by|than|for|in|is|of|at)(?=[a-z])"
)
_VERSUS = r"(?:-|/|\b(?:vs|versus|against|over|compared|relative|than)\b)"
_SUBJECT_END = re.compile(rf"{_VERSUS}|\b(?:above|below|from|short of|behind)\b")


def named_groups(said: str, asked: Asked) -> list[str]:
    """The question's groups, in the order that the text names them."""
    return [word for word in _split(said, asked) if word in asked.groups]


def without_names(said: str, asked: Asked) -> str:
    """The text without names and idioms, whose ups and downs are no direction."""
    return without(_NO_DIRECTION.sub("", QUANTITY.sub("", said)), {*asked.counted, *asked.groups})


def has_direction(said: str, asked: Asked) -> bool:
    text = without_names(said, asked)
    return bool(UP.search(text) or DOWN.search(text))


def names_another_group(said: str, asked: Asked) -> bool:
    found = set(_split(said, asked))
    letters = {group for group in asked.groups if len(group) == 1}
    rivals = set("abcd" if letters & set("abcd") else "pq" if letters else "") - letters
    others = found & (rivals | asked.other_groups)
    if not asked.groups:
        # What is asked of no group in particular is true of the reference, or of several alike.
        return len(others) == 1 and others != {asked.scene.reference}
    ours = found & set(asked.groups)
    numbered = {group[:-1] for group in asked.groups if group[-2:-1] == "_"}
    if others or any(word[:-1] in numbered for word in found - ours):
        return True
    if found & {"reference", "baseline"} and asked.groups != (asked.scene.reference,):
        return not asked.compared or asked.quantity == "coefficient"
    if asked.compared and asked.quantity == "difference" and len(ours) == 1:
        return "difference" not in quantities(said) and not has_direction(said, asked)
    return bool(ours) and not asked.compared and ours != set(asked.groups)


def is_reversed(said: str, asked: Asked) -> bool:
    """Whether a comparison is made the other way round, in a way that no sign can mend."""
    moves = has_direction(said, asked)
    if asked.subtracted & stems(_SUBJECT_END.split(said)[0]) and (" - " in said or moves):
        return True
    if not asked.compared or (asked.signed and moves):
        return False
    ours, (first, second) = named_groups(said, asked), asked.compared
    if re.search(rf"\b{second}\b.* to (?:\w+ )?{first}\b", said) and not re.search(
        rf"{_VERSUS}|ratio of|times", said
    ):
        return False
    alone = ours == [second] and not re.search(
        rf"(?:{_VERSUS}|times|from|multiply).*\b{second}\b", said
    )
    return alone or (ours[:1] == [second] and first in ours) or f"from {first}" in said


def _split(said: str, asked: Asked) -> list[str]:
    """The words, with a subscript such as that of `slope_b` as a word of its own."""
    found = words(_ARTICLE.sub("", said))
    return [
        part
        for word in found
        for part in ([word] if re.search(r"_\d", word) or word in asked.groups else word.split("_"))
        if part
    ]
