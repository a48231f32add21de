"""Read PDFs as a person would see them: their words, and where the words fall."""

import shutil
import subprocess
import unicodedata
from io import BytesIO
from xml.etree.ElementTree import fromstring

import pytest
from pypdf import PdfReader

from statdrill.paper import Paper
from statdrill.settings import Settings


def paper(problems, kind="exam", student=None, **settings):
    settings = Settings(**{"title": "Test"} | settings)
    return Paper("id", settings, student.id if student else "A", student, "A", problems, kind)


def reader(pdf):
    return PdfReader(BytesIO(pdf) if isinstance(pdf, bytes) else pdf, strict=True)


def texts(pdf):
    """Each page's text, with ligatures and math letters made plain, and no spaces."""
    return [squeezed(page.extract_text()) for page in reader(pdf).pages]


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())


def astray(pdf, margin):
    """Words that pass the margins, or that another word is printed over."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, from Poppler")
    run = subprocess.run(
        ["pdftotext", "-bbox", "-", "-"], input=pdf, capture_output=True, check=True
    )
    clean = "".join(each for each in run.stdout.decode() if each >= " ")
    found = []
    for page in fromstring(clean).iterfind(".//{*}page"):
        width, height = float(page.get("width")), float(page.get("height"))
        words = [
            (word.text or "", *(float(word.get(side)) for side in ("xMin", "xMax", "yMin", "yMax")))
            for word in page
        ]
        for text, left, right, top, bottom in words:
            inside = margin - 3 <= left and right <= width - margin + 3
            if not inside or top < margin - 14 or bottom > height - 10:
                found.append(text)
        # Math stacks its symbols on purpose, so only whole words can be said to collide.
        prose = sorted((w for w in words if len(w[0]) > 3 and w[0].isascii()), key=lambda w: w[3])
        for index, (text, left, right, top, bottom) in enumerate(prose):
            for other, start, end, other_top, _ in prose[index + 1 : index + 30]:
                if other_top < (top + bottom) / 2 and min(right, end) - max(left, start) > 3:
                    found += [f"{text} / {other}"] * ((text, left) != (other, start))
    return found
