"""Compile Typst source to PDF, with fonts for every character or not at all."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import typst

from statdrill.errors import UserError
from statdrill.render.pdf.math import string

_UNUSUAL = re.compile(r"[^\x00-\x7e\xa0-\xff\u200b–—‘’“”…−≈]+")
"""Text that the fonts inside Typst may lack."""
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH")
# One of the fonts inside Typst has Devanagari's letters, but cannot join them. The list ends
# with a font that is always there, so that a missing letter is refused and not just left out.
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_JOINED = r"""#show regex("[\u{900}-\u{97f}\u{200c}\u{200d}]+"): set text(fallback: false, font: (
  "Noto Serif Devanagari", "Noto Sans Devanagari", "Kohinoor Devanagari", "Devanagari MT",
  "Nirmala UI", "Mangal", "Lohit Devanagari", "FreeSerif", "Libertinus Serif",
))
"""
_ROOT = Path(__file__).with_name("root")
_thread = threading.local()


def compiled(source: str) -> bytes:
    """The same source always gives the same bytes. Threads may call this at once."""
    system = needs_system_fonts(source)
    try:
        return _compile(source, system)
    except typst.TypstError as error:
        raise UserError(
            f"this cannot be set as PDF ({error.message}). Simplify the template's text or math."
        ) from None


def needs_system_fonts(text: str) -> bool:
    """Whether Typst's own fonts lack a character. Raises if the system's lack it too."""
    runs = set(_UNUSUAL.findall(text))
    foreign = [run for run in sorted(runs) if not _prints(run, False)]
    for run in foreign:
        if not _prints(run, True):
            lacking = next((each for each in run if not _prints(each, True)), run[0])
            raise UserError(
                f"no font on this computer has '{lacking}' (U+{ord(lacking):04X}). "
                f"Install the font {_font_for(lacking)}, then run this again."
            )
    return bool(foreign)


@lru_cache(maxsize=65536)
def _prints(run: str, system: bool) -> bool:
    """Whether the fonts have every character. Typst checks only under an archival standard."""
    dated = "#set document(date: datetime(year: 2000, month: 1, day: 1))"
    try:
        _compile(f"{dated}\n#{string(run)}", system, "a-2b")
    except typst.TypstError:
        return False
    return True


def _font_for(character: str) -> str:
    script = unicodedata.name(character, "").partition(" ")[0]
    if script.startswith(_EAST_ASIAN):
        return "Noto Sans CJK"
    if not script or unicodedata.category(character)[0] not in "LM":
        return "Noto Emoji" if ord(character) >= 0x1F000 else "Noto Sans Symbols"
    return (
        "Noto Sans" if script in ("LATIN", "GREEK", "CYRILLIC") else f"Noto Sans {script.title()}"
    )


def _compile(source: str, system: bool, *standards: "typst.PDFStandard") -> bytes:
    source = _JOINED + source if _DEVANAGARI.search(source) else source
    pdf = compiler(system).compile(
        source.encode(errors="replace"), pdf_standards=list(standards), pdf_tags=False
    )
    assert isinstance(pdf, bytes)
    return pdf


def compiler(system: bool) -> typst.Compiler:
    """This thread's compiler, with or without the system's fonts."""
    compilers: dict[bool, typst.Compiler] = vars(_thread).setdefault("compilers", {})
    if system not in compilers:
        compilers[system] = typst.Compiler(root=_ROOT, font_paths=fonts(system))
    return compilers[system]


@cache
def fonts(system: bool) -> typst.Fonts:
    """The fonts to use. The system's are slow to find, and make a file depend on the computer."""
    return typst.Fonts(include_system_fonts=system)
