"""One spelling for everything that means the same: Unicode, LaTeX and words become plain signs."""

import re
import unicodedata

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_CHARACTERS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−⁃˗➖ー", "-")
    | dict.fromkeys("×✕✖∗⨯", "*")
    | dict.fromkeys("⋅∙•", "·")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("‘’ʼ´", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("≈≃≅≐→⇒", "=")
    | dict.fromkeys("。٫", ".")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u202a\u202c", "")
    | {"∶": ":", "∼": "~", "٪": "%", "√": " sqrt ", "\u2062": "*"}
)

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: str(n) for n, word in enumerate(f"{_SMALL} {_TEENS}".split())}
_WORDS |= {
    f"{tens}{joiner}{ones}": str(10 * n + int(_WORDS.get(ones, 0)))
    for n, tens in enumerate(_TENS.split(), 2)
    for joiner, ones in [("", ""), *((j, o) for j in " -" for o in _SMALL.split()[1:10])]
}
_WORDS |= {"minus": "-", "divided by": "/"}
_WORDS |= dict.fromkeys(("percent", "per cent", "pct"), "%")
# Before a word it may be a name, as in "Plus minus Basic".
_PLUS = re.compile(r"(?<![a-z])plus(?= ?(?:[\d.$(]|-\d|[a-z]\b|[a-z]_?\d|the |inter|slope))")
_SIGN = re.compile(r"\b(?:(neg(?:ative)?)|positive) +(?=[$.]?\d)")
_WORD = re.compile(
    rf"(?<![a-z\\_])(?:(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(_SMALL.split()[1:10])})"
    r"|divided by|per cent|[a-z]{3,})(?![a-z])"
)

_GROUP = r"[^{}]*"
for _ in range(3):
    _GROUP = rf"(?:[^{{}}]|\{{{_GROUP}\}})*"
_STYLE = re.compile(
    rf"\\(?:boxed|text[a-z]{{0,6}}|math[a-z]{{2}}|operatorname|mbox|(?:wide)?hat) ?\{{({_GROUP})\}}"
)
_LATEX = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        # As in Markdown, a dollar sign before a digit never closes a formula.
        r"(?<![\\\d$])\$\$?(?!\s)((?:\\\$|[^$])*[^$\\\s])\$\$?(?![\d(.]\d|\d)": r"\1",
        r"\\[()\[\]]|\\(?:left|right|displaystyle|bigg?[lr]?|(?:wide)?hat)(?![a-z])|\\!": "",
        r"\\[,;: ]|\\q?quad": " ",
        r"\{,\}": ",",
        r"\\(?:cdot|times|ast)(?![a-z])": "*",
        r"\\div(?![a-z])": "/",
        r"\\(?:approx|simeq|rightarrow|implies)(?![a-z])": "=",
        r"\\sim(?![a-z])": "~",
        r"\\[lc]?dots": "...",
        r"\\mid(?![a-z])": "|",
        r"\\([%$]|exp|ln|log|sqrt|alpha|b?eta|mu|pi|delta|chi)": r"\1",
        r"\\[dt]frac": r"\\frac",
        r"\\frac ?(\d) ?(\d)": r"\\frac{\1}{\2}",
        r"(?<=\d) ?\\frac\{(\d+)\}\{(\d+)\}": r" \1/\2",
    }.items()
]

_SLANTED = re.compile(f"([{_RAISED}]+)[⁄/]([{_LOWERED}]+)|[¼-¾⅐-⅞]")
_POWER = re.compile(f"[⁺⁻]?[{_RAISED}]+(?:[.·˙][{_RAISED}]+)?")
_SUBSCRIPT = re.compile(f"[{_LOWERED}]+")
_NEEDS_WORK = re.compile(r"[^ -#%-\[\]-~]|[a-z]{3}|  |-to-|\{,")
_NEW_LINE = re.compile(r"(?<![=\s])\s*[\n\r\t]\s*(?![=\s])")


def plain(typed: str) -> str:
    """Lower case, single spaces and ASCII signs. What has no plain spelling is left as it is."""
    text = typed.strip().lower()
    if not _NEEDS_WORK.search(text):
        return text
    if not text.isascii():
        text = _unicode(text).strip()
    if "\\" in text or "$" in text or "{,}" in text:
        text = _latex(text).strip()
    # Two lines are two answers, unless the second goes on with "=".
    text = " ".join(_NEW_LINE.sub("; ", text).split()).replace("-to-", " to ")
    text = _SIGN.sub(lambda sign: "-" if sign[1] else "+", _WORD.sub(_word, text))
    text = _PLUS.sub(" + ", text)
    return " ".join(text.split())


def _unicode(text: str) -> str:
    # NFKC alone would make 32 of 3² and 11/2 of 1½.
    text = _SLANTED.sub(_fraction, text)
    text = _POWER.sub(lambda m: "^{" + re.sub("[·˙]", ".", m[0]) + "}", text)
    text = _SUBSCRIPT.sub(r"_\g<0>", text).translate(_CHARACTERS)
    text = unicodedata.normalize("NFKC", text).translate(_CHARACTERS).lower()
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def _fraction(match: re.Match[str]) -> str:
    top, bottom = re.split("[⁄/]", unicodedata.normalize("NFKC", match[0]))
    return f"\\frac{{{top}}}{{{bottom}}}"


def _latex(text: str) -> str:
    found = 1
    while found:
        text, found = _STYLE.subn(r" \1 ", text)
    for pattern, replacement in _LATEX:
        text = pattern.sub(replacement, text)
    return text


def _word(match: re.Match[str]) -> str:
    return f" {_WORDS[match[0]]} " if match[0] in _WORDS else match[0]
