"""Cutting an answer into clauses: at punctuation, joining words and bracketed remarks."""

import re
from typing import NamedTuple

from statdrill.reading.asked import Asked
from statdrill.reading.sides import NUMBER
from statdrill.reading.vocabulary import NEGATION, REASON, YIELDS, quantities, stems, words

_CONSEQUENCE = r"(?:so|therefore|thus|hence|giving|which|meaning|i\.?e\b\.?|where|that is)(?![a-z])"
_JOINT = re.compile(
    r"(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<colon>(?<=\d) ?: )|[,;] |;|,(?=[a-z])"
    r"|(?<!approx)(?<!\bvs)(?<!\.[a-z])"
    r"(?<!\bca)(?<!incl)\. (?=[a-z])| --? (?=[a-z]{2,}\b(?!\()[^=]*$)"
    rf"|(?<!\bis)(?<!\bof)(?<!\bup)(?<!\bdown) (?={REASON}|{_CONSEQUENCE}|(?P<yields>{YIELDS})"
    r"|and [a-z]|or [$\d]|(?:but|though|although|whereas|while|then) )"
)
_OPENER = re.compile(
    rf"(?:and )?(?:(?P<reason>{REASON})|(?P<so>(?:which )?{YIELDS}|{_CONSEQUENCE})"
    r"|(?P<or>or\b))?[ ,]*"
)
_RENAMES = re.compile(r"(?:(?:this|that|it) )?(?:is|'s) (?=the |for |in |per |an? \w+$)")
_COMMENT = re.compile(
    r"\b(?:is|are|was|were|has|have|do|does|did|can|will|means|shows|\w+n't|i|we|it|they|same"
    r"|just|significant|reject|than)\b|,| and "
)
_IN_WORDS = re.compile(r"[a-z] ?[+*] ?[a-z]|estimate ?/")
_BARE_VALUE = re.compile(r"(?:.*[=:a-z] ?)?[-+]?\$?[\d.,/:]+[ a-z%/]*")


class Clause(NamedTuple):
    text: str
    role: str
    """`reason` after "because", `so` after "so" or "which", `aside` in brackets, `or`, or empty."""


def clauses_of(text: str, asked: Asked) -> list[Clause]:
    """The clauses. Words that only qualify a value stay in its clause."""
    clauses: list[Clause] = []
    for written in _cut(text, asked):
        inner = re.sub(r"^(?:[,; ]|\.(?!\d))+", "", written).rstrip(",;. ")
        if clauses and inner[:1] == ":" and NUMBER.search(clauses[-1].text):
            inner = "so" + inner[1:]
        inner = inner.removeprefix("-- ").removeprefix("- ") if clauses else written
        aside = bool(clauses) and inner.startswith("(") and inner.endswith(")")
        inner = inner[1:-1].strip() if aside else inner
        opener = _OPENER.match(inner)
        role = (opener and clauses and opener.lastgroup) or ("aside" if aside else "")
        inner = inner[opener.end() if opener and clauses else 0 :]
        if len(clauses) == 1 and role != "so" and _introduces(clauses[0].text, written):
            clauses.append(Clause(clauses.pop().text + written, ""))
        elif (
            clauses
            and NUMBER.search(clauses[-1].text)
            and not NUMBER.search(inner)
            and _qualifies(inner, role, asked)
        ):
            last = clauses.pop()
            added = f" ({_RENAMES.sub('', inner)})"
            clauses.append(last._replace(text=last.text + added))
        else:
            clauses.append(Clause(inner, role))
    return clauses


def _introduces(lead: str, rest: str) -> bool:
    """Whether words such as `For B,` belong with what follows, and are no sentence of their own."""
    sentence = lead.startswith(("since ", "because ")) or (
        rest.startswith((".", ";", ", and ")) and _COMMENT.search(lead)
    )
    return not NUMBER.search(lead) and not sentence


def _qualifies(remark: str, role: str, asked: Asked) -> bool:
    """Whether a remark says what the value is, as `(for B)` does, and is no comment on it."""
    if role != "reason" and (_RENAMES.match(remark) or remark.startswith(("for ", "in ", "per "))):
        return True
    if NEGATION.search(remark):
        apart = not stems(remark) & asked.outcome and not quantities(remark)
    else:
        apart = len(words(remark)) > 4 and not quantities(remark)
    return role in ("", "aside") and not (
        apart or _COMMENT.search(remark) or _IN_WORDS.search(remark)
    )


def _cut(text: str, asked: Asked) -> list[str]:
    """Cut at punctuation and joining words outside brackets, and round a bracketed remark."""
    cuts, depth, opened = [0], 0, 0
    for joint in _JOINT.finditer(text):
        if joint["open"]:
            depth, opened = depth + 1, opened if depth else joint.start()
        elif joint["close"]:
            depth -= 1
            before, inside = text[cuts[-1] : opened], text[opened : joint.end()]
            if not depth and _is_aside(before, inside, text[joint.end() :], asked):
                cuts += [opened, joint.end()]
        elif not depth and _ends_clause(text[cuts[-1] : joint.start()], joint, asked):
            cuts.append(joint.start())
    pieces = [text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return [piece.rstrip() for piece in pieces if piece.strip(",;. ")] or [text]


def _ends_clause(before: str, joint: re.Match[str], asked: Asked) -> bool:
    """Before "gives" or a colon there may be a step of its own, or only a label."""
    if joint["colon"]:
        odds = ":" in asked.notation.ratio_signs
        if odds or not words(before) or re.search(r"(?:model|group|level) \d$", before):
            return False
    if joint["yields"] or joint["colon"]:
        return bool(NUMBER.search(before))
    return bool(before) or not joint.start()


def _is_aside(before: str, inside: str, after: str, asked: Asked) -> bool:
    """Whether brackets hold a remark, and not a factor or clause of a label."""
    if not NUMBER.search(before) or inside[0] != "(" or not re.match(r"$|[,;.]| [a-z]{2}", after):
        return False
    if re.search(r"(?:[-+*/^=:]|\b(?:exp|ln|log|sqrt|is|e)) ?$", before) or after.startswith(" is"):
        return False
    if asked.unit.remove(f"1 {inside}").text == "1":
        return False
    if asked.notation.in_x and before.endswith("x ") and "x" in inside:
        return True
    if re.search(r"[<>=]|\b(?!exp|log|sqrt|frac)[a-z]{2}", inside):
        return True
    # 0.6 (60%) says one thing twice, and 3 (4) is a hedge. Neither is a product.
    apart = before.endswith(" ") or inside.endswith("%)")
    return apart and not asked.notation.in_x and bool(_BARE_VALUE.fullmatch(before))
