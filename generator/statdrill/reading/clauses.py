"""Cutting an answer into clauses: at punctuation, joining words and bracketed remarks."""

import re
from typing import NamedTuple

from statdrill.reading.asked import Asked
from statdrill.reading.sides import NUMBER
from statdrill.reading.vocabulary import NEGATION, doubts, quantities, words

REASON = (
    r"(?:because|bc|since|as(?= (?:the|it|there|they|\d))|from(?= [-(\d])|using|due to"
    r"|(?:by )?(?:adding|subtracting|multiplying|dividing|plugging|substituting))\b"
)
_CONSEQUENCE = r"(?:so|therefore|thus|hence|giving|which|meaning|i\.?e\b\.?|where|that is)(?![a-z])"
_JOINT = re.compile(
    r"(?P<open>[(\[{])|(?P<close>[)\]}])|[,;] |;|,(?=[a-z])|(?<!approx)(?<!\bvs)(?<!\.[a-z])"
    r"(?<!\bca)(?<!incl)\. (?=[a-z])| --? (?=[a-z]{2,}\b(?!\()[^=]*$)"
    rf"|(?<!\bis)(?<!\bof)(?<!\bup)(?<!\bdown) (?={REASON}|{_CONSEQUENCE}|and [a-z]|or [$\d])"
)
_OPENER = re.compile(
    rf"(?:and )?(?:(?P<reason>{REASON})|(?P<so>{_CONSEQUENCE})|(?P<or>or\b))?[ ,]*"
)
_RENAMES = re.compile(r"(?:(?:this|that|it) )?(?:is|'s) (?=the |for |in |per |an? \w+$)")
COMMENT = re.compile(
    r"\b(?:is|are|was|were|has|have|do|does|did|can|will|means|shows|\w+n't|reject\w*|fails?"
    r"|significant|outside|inside|beyond|extrapolat\w+|i|we|it|they|see|thanks?"
    r"|just|regardless|whatever|unchanged|same as|as expected"
    r"|very|quite|fairly|pretty|good|poor|weak|strong)\b"
)
_IN_WORDS = re.compile(r"[a-z] ?[+*] ?[a-z]")
_BARE_VALUE = re.compile(r"(?:.*[=:a-z] ?)?[-+]?\$?[\d.,/:]+[ a-z%/]*")


class Clause(NamedTuple):
    text: str
    role: str
    """`reason` after "because", `so` after "so" or "which", `aside` in brackets, `or`, or empty."""


def clauses_of(text: str, asked: Asked) -> list[Clause]:
    """The clauses. Words that only qualify a value stay in its clause."""
    clauses: list[Clause] = []
    for written in _cut(text, asked):
        inner = written.strip(",;. ")
        inner = inner.removeprefix("-- ").removeprefix("- ") if clauses else written
        aside = bool(clauses) and inner.startswith("(") and inner.endswith(")")
        inner = inner[1:-1].strip() if aside else inner
        opener = _OPENER.match(inner)
        role = (opener and clauses and opener.lastgroup) or ("aside" if aside else "")
        inner = inner[opener.end() if opener and clauses else 0 :]
        if len(clauses) == 1 and not NUMBER.search(clauses[0].text):
            lead = clauses.pop().text
            explained = role == "so" or lead.startswith(("since ", "because "))
            if explained and set(quantities(inner)) & asked.names and not doubts(lead):
                lead, written = "", inner
            clauses.append(Clause(lead + written, ""))
        elif clauses and not NUMBER.search(inner) and _qualifies(inner, role):
            last = clauses.pop()
            added = f" ({_RENAMES.sub('', inner)})"
            clauses.append(last._replace(text=last.text + added))
        else:
            clauses.append(Clause(inner, role))
    return clauses


def _qualifies(remark: str, role: str) -> bool:
    """Whether a remark says what the value is, as `(for B)` does, and is no comment on it."""
    if role != "reason" and (_RENAMES.match(remark) or remark.startswith(("for ", "in ", "per "))):
        return True
    long = len(words(remark)) > 4 and not quantities(remark) and not NEGATION.search(remark)
    return role in ("", "aside") and not (
        long or COMMENT.search(remark) or _IN_WORDS.search(remark)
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
        elif not depth and (joint.start() > cuts[-1] or not cuts[-1]):
            cuts.append(joint.start())
    pieces = [text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return [piece.rstrip() for piece in pieces if piece.strip(",;. ")] or [text]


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
