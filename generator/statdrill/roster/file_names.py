"""File names for students that are safe, and distinct, on Linux, macOS and Windows."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from unicodedata import normalize

MAX_STEM_BYTES = 80
"""Leaves room for the folders within Windows' 260 characters."""

_UNSAFE = re.compile(r"[^\w .,@+'()-]|^[ .-]|[ .]\Z")
# Windows reserves these with any extension, so "con.lee@example.edu" is a device too.
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|\Z)", re.IGNORECASE)


def file_stems(ids: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """A stem for each id: the id itself if it can be, or else a safe spelling with a short hash.

    No stem clashes with another, or with one in `taken`, on a disk that ignores letter case and
    Unicode form. The order of `ids` makes no difference.
    """
    unique = list(dict.fromkeys(ids))
    used = {_folded(stem) for stem in taken}
    claims = Counter(_folded(id) for id in unique if _is_safe(id))
    stems = {
        id: id
        for id in unique
        if _is_safe(id) and claims[_folded(id)] == 1 and _folded(id) not in used
    }
    used.update(map(_folded, stems))
    for id in sorted(set(unique) - set(stems)):
        safe = _UNSAFE.sub("_", normalize("NFC", id)).replace(".", "_") or "_"
        safe = safe.encode()[: MAX_STEM_BYTES - 9].decode(errors="ignore")
        digest = sha256(id.encode(errors="surrogatepass"))
        while _folded(stem := f"{safe}-{digest.hexdigest()[:8]}") in used:
            digest.update(b"+")
        stems[id] = stem
        used.add(_folded(stem))
    return {id: stems[id] for id in unique}


def _is_safe(id: str) -> bool:
    return (
        not _UNSAFE.search(id)
        and not _DEVICE.match(id)
        and 0 < len(id.encode()) <= MAX_STEM_BYTES
        and id == normalize("NFC", id)
    )


def _folded(stem: str) -> str:
    # Windows compares in upper case, where the dotless ı meets i; macOS folds.
    return normalize("NFKD", normalize("NFKD", stem).upper().casefold())
