"""From one clause, such as `label = working = result`, to its values and the words round them."""

import re

from statdrill.kinds.base import Unreadable
from statdrill.reading.asked import Asked
from statdrill.reading.grammar import ONE_ANSWER
from statdrill.reading.units import Amount
from statdrill.reading.vocabulary import doubts, quantities, words

NUMBER = re.compile(r"(?<![\w.])(?<!_\{)(?<![χgri]\^\{)(?<![χgri]\^(?=2\b))\.?\d+(?:[.,]\d+)*")
"""A number that is no part of a name such as b_1."""

_TILDE_RANGE = re.compile(r"-?[\d.,]+ ?~")
_BRACKETED = r"\([^()]*\)|\[[^\[\]]*\]"
# An equals sign inside brackets, as in P(Y=1), separates nothing.
_SEPARATOR = re.compile(
    rf"{_BRACKETED}|(=>|->|~=|=~|==?|(?<=[a-z\d)] )~|:"
    r"|\b(?:is equal to|is|are|equals|w(?:ill|ould) be)\b)"
)
# What only tells one name from another, as in F(3, 78), b_{12}, model 2 and chi^2.
_QUALIFIER = re.compile(
    r"(?<=[\w}\u0302]) ?(?:\([^()]*[\d=|][^()]*\)|\[[^\[\]]*\]|\(x\))|_\{\d+\}"
    r"|(?<=model|group|level) \d\b|(?:(?<=\b[χgr])|(?<=\bchi))\^(?:2\b|\{2\})"
)
_FAILURE = re.compile(r"[(\[]y ?= ?0\b[^()]*[)\]]")
_LABEL = re.compile(r"(?![+|]|-(?![a-z]/\(2))[\w\u0302'^*·/+\-(){}|.,%$° ]*")
_FORMULA = re.compile(r"(?!.*\w \w)")
_ARITHMETIC = {"e", "exp", "ln", "log", "sqrt", "frac", "times", "over"}

_WORD = r"(?!(?:e|x|exp|ln|log|log_e|sqrt|usd?|eur|gbp)\b(?![- ][a-z]{3}| of))[^\W\d][\w\u0302']*"
_LEAD = re.compile(
    rf"(?:(?:approx|ca|est)\. ?|for x |\w+\(\) "
    rf"|{_WORD}(?: [-/+] (?=[a-z]{{3}})|[,.;!]? |[-/](?=[a-z]))"
    rf"|\([a-z ,-]{{3,}}\),? |% (?=[a-z])|, |[-+] (?=[a-z]{{3}})|~ ?)*"
)
_TAIL = re.compile(r"(?<=[\w.)}%])(?:[,.;]? (?:- )?\(?|-(?=fold)|\()(?=[a-z]{2}|[ai] [a-z]|i')")
_IN_WORDS = re.compile(
    r"\d.* [a-z]{2,}.*\d|[a-z]{3} [-+*/] \d|\d(?: [a-z]+)* [-+*/] [a-z]{3}"
    r"|(?:logit|logistic|sigmoid|expit|exp\w*|log|root)(?: of | ?\()-?[\d.]+\)?$(?<!\))"
    r"|(?:logistic|sigmoid|expit|plogis|invlogit)\("
)
_AMONG_WORDS = re.compile(
    r"(?<=[a-z]{2} )(?<!\d to )(?<!\d in )(?<!out of )(?<!times )(?<!over )"
    r"(?<!\bln )(?<!log )(?<!exp )(?<!sqrt )(?<!and )"
    r"(\d+(?:\.\d+)?)%?(?=$| (?!times|over|to |in |out )[a-z]{2})"
)
_TIMES = re.compile(r"^[x*] ?(?=[\d.]+$)|(?<=\d) ?[x*](?=$| [a-z]{2})")


def sides_of(text: str, asked: Asked) -> tuple[list[Amount], str]:
    """The sides that hold values, and all the clause's words with # in the place of those sides."""
    if _TILDE_RANGE.match(text):
        raise Unreadable(ONE_ANSWER)
    sides: list[Amount] = []
    before = after = ""
    pieces = _pieces(text, asked)
    for position, (piece, separator) in enumerate(pieces, 1):
        last = position == len(pieces)
        if (not last or (sides and piece)) and _is_label(piece, asked, bool(sides)):
            label = f"{_QUALIFIER.sub(_words_in, _FAILURE.sub(' not', piece))} {separator} "
            before, after = (before, after + label) if sides else (before + label, after)
            continue
        result_follows = any(NUMBER.search(later) for later, _ in pieces[position:])
        if result_follows and not sides and _is_working(piece, asked):
            continue
        lead, side, tail = _side(_without_givens(piece, asked), asked)
        before += lead
        after += f"{tail} {separator} " if tail else " = " * (not last and not after)
        sides.append(side)
    return sides, " ".join(f"{before} #{after}".split())


def _is_working(text: str, asked: Asked) -> bool:
    """Whether it is a calculation with words in it, such as `12 species times 10 sites`."""
    if doubts(text) or (asked.notation.in_x and "x" in words(text)):
        return False
    # 1 - specificity is an equation left unsolved.
    if len(NUMBER.findall(text)) == 1 and quantities(text) == [asked.quantity]:
        return False
    if re.match(r"(?:then )?(?:times|add|subtract|multipl|divid)", text):
        return True
    rest = asked.unit.remove(text).text
    unknowns = set(words(rest)) - _ARITHMETIC - {"x", "out", "of", "to", "in"}
    in_symbols = len(unknowns) > 1 or unknowns <= asked.notation.other_scales
    return bool(unknowns and (_IN_WORDS.search(rest) or (in_symbols and _FORMULA.match(rest))))


def _without_givens(text: str, asked: Asked) -> str:
    """Without the question's own numbers, where they stand among words beside a new one."""
    if set(NUMBER.findall(text)) <= asked.numbers:
        return text
    rest = _AMONG_WORDS.sub(lambda found: "" if found[1] in asked.numbers else found[0], text)
    return " ".join(rest.split())


def _words_in(qualifier: re.Match[str]) -> str:
    """`P(Y=1 | Spray)` still names a group."""
    return "".join(f" {word}" for word in words(qualifier[0]) if len(word) > 2)


def _pieces(text: str, asked: Asked) -> list[tuple[str, str]]:
    """The text between separators, each with the separator after it as `=`, `:` or `is`."""
    pieces, start = [], 0
    for match in _SEPARATOR.finditer(text):
        piece, sign = text[start : match.start()].strip(), match[1]
        # After a number, a colon writes odds.
        if sign and (sign != ":" or _is_label(piece, asked, True)):
            separator = sign if sign == ":" else "is" if sign[0].isalpha() else "="
            pieces.append((piece, separator))
            start = match.end()
    rest = text[start:].strip()
    # What followed a last "is" only repeated the question, and has gone.
    return (
        [*pieces, (rest, "")]
        if rest or not text.endswith(" is")
        else [*pieces[:-1], (pieces[-1][0], "")]
    )


def _is_label(text: str, asked: Asked, follows_value: bool) -> bool:
    """Whether the text only names the answer: `slope for B`, `P(Y=1)`, but not `2x`."""
    if not text:
        return not follows_value
    bare = _QUALIFIER.sub("", text)
    if not _LABEL.fullmatch(bare) or (asked.notation.in_x and "x" in words(bare)):
        return False
    unknowns = set(words(text)) - _ARITHMETIC
    if not unknowns or (unknowns == {"x"} and text not in ("x", "x*")):
        return False
    return not NUMBER.search(bare)


def _side(piece: str, asked: Asked) -> tuple[str, Amount, str]:
    """The words before a value, the value without its unit, and the words after it."""
    lead = match[0] if (match := _LEAD.match(piece)) else ""
    rest = piece[len(lead) :]
    # In "slope - 2" the dash may be a minus or punctuation.
    if lead and rest[:2] in ("- ", "+ ") and not re.search(r"\b(?:of|about|got|get|it's) $", lead):
        raise Unreadable("A dash after a word may be a minus. Give just the value.")
    factor = asked.quantity == "ratio" or not (
        asked.worded or asked.quantity or asked.notation.in_x
    )
    if (
        factor
        and not asked.unit.stated
        and (bare := _TIMES.sub(" times" * rest[:1].isdigit(), rest))
    ):
        rest = bare
    amount = asked.unit.remove(rest)
    for start in _TAIL.finditer(amount.text):
        tail = amount.text[start.start() :]
        if not NUMBER.search(tail) and not (asked.notation.in_x and "x" in words(tail)):
            # After a unit, a noun is no longer in the place of one.
            gap = " ," if amount.text != rest and not tail.startswith((" per ", " a ")) else ""
            return lead, amount._replace(text=amount.text[: start.start()]), gap + tail
    return lead, amount, ""
