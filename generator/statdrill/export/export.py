"""Deal a bank's versions, and write them as one file that an LMS imports."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from statdrill.authoring.bank import load_bank
from statdrill.drawing.class_set import ClassSet, class_sets
from statdrill.errors import UserError, located, suggest
from statdrill.export import canvas, moodle
from statdrill.export.pictures import png
from statdrill.export.quiz import Package, ProblemVersion, Quiz
from statdrill.parallel import Progress, batches, spread
from statdrill.problem import encode
from statdrill.record.packing import pack, unpack
from statdrill.tables.write import write_whole

MAX_QUESTIONS = 10_000
"""Versions times problems."""
_BATCH = 20


class _System(NamedTuple):
    write: Callable[[Quiz], Package]
    suffix: str
    megabytes: int
    """Past this, an upload is often refused."""


_SYSTEMS = {
    "moodle": _System(moodle.write, ".xml", 8),
    "canvas": _System(canvas.write, ".zip", 100),
}


class Exported(NamedTuple):
    file: Path
    title: str
    problems: int
    versions: int
    seed: str
    """With the same bank and options, it gives the same file. It also gives the keys."""
    steps: list[str]
    """What to do next, in the LMS."""
    notices: list[str]


def export(
    lms: str,
    bank: str | Path,
    out: str | Path,
    *,
    versions: int,
    seed: str | int | None = None,
    quiz_per_version: bool = False,
    plots: bool = True,
    progress: Progress | None = None,
) -> Exported:
    """Write `versions` versions of each of the bank's problems for "moodle" or "canvas"."""
    if lms not in _SYSTEMS:
        raise UserError(f"there is no export to '{lms}'. {suggest(lms, _SYSTEMS)}")
    if quiz_per_version and lms != "canvas":
        raise UserError("--quiz-per-version is for Canvas: Moodle keeps parts together. Drop it.")
    system, file = _SYSTEMS[lms], Path(out)
    notices = _check_name(file, lms, system.suffix)
    loaded = load_bank(bank)
    seed = secrets.token_hex(16) if seed is None else str(seed)
    recipes = loaded.recipes(seed)
    most = MAX_QUESTIONS // len(recipes)
    if not 0 < versions <= most:
        raise UserError(f"--versions: give 1 to {most} for this bank, not {versions}.")
    names = [str(number).zfill(len(str(versions))) for number in range(1, versions + 1)]
    write = canvas.write_versions if quiz_per_version else system.write
    with located(loaded.file):
        # As homework, so that the versions set aside for exams stay unseen.
        sets = list(class_sets(recipes, seed, names, pack, purpose="homework"))
        ident = _identify([seed, versions, quiz_per_version, plots, loaded.settings], sets)
        package = write(Quiz(ident, loaded.settings, _versions(sets, plots, progress)))
    try:
        write_whole(file, package.content)
    except OSError as error:
        raise UserError(f"{file}: {error.strerror}. Choose a file you can write.") from None
    notices += dict.fromkeys(dealt.notice for dealt in sets if dealt.notice)
    megabytes = len(package.content) / 1e6
    if megabytes > system.megabytes:
        fix = "export fewer versions, or add --no-plots" if plots else "export fewer versions"
        notices.append(
            f"{file} is {megabytes:.0f} MB, more than many {lms.title()} sites allow. If yours "
            f"refuses it, {fix}."
        )
    title = loaded.settings.title
    return Exported(file, title, len(recipes), versions, seed, package.steps, notices)


def _check_name(file: Path, lms: str, suffix: str) -> list[str]:
    """Refuse a file name that would do harm. Returns a notice if the LMS would refuse it."""
    if file.is_dir():
        raise UserError(f"{file}: this is a folder. Name a file, such as quiz{suffix}.")
    if file.suffix.lower() == suffix:
        return []
    if file.exists():
        raise UserError(f"{file}: this file would be lost. Choose a name ending in {suffix}.")
    return [f"{lms.title()} expects a name that ends in {suffix}; rename {file} to upload it."]


def _identify(terms: object, sets: Sequence[ClassSet[bytes]]) -> str:
    """A digest of the whole export, since Canvas overwrites a quiz that has the same id."""
    digest = sha256(encode(msgspec.to_builtins(terms)))
    for dealt in sets:
        for *_, packed in dealt.versions:
            digest.update(packed)
    return digest.hexdigest()[:16]


def _versions(
    sets: Sequence[ClassSet[bytes]], plots: bool, progress: Progress | None
) -> Iterator[ProblemVersion]:
    rows = [(number, name, packed) for dealt in sets for name, number, _, packed in dealt.versions]

    def paint(row: tuple[int, str, bytes]) -> bytes | None:
        plot = unpack(row[2]).plot if plots else None
        return png(plot) if plot else None

    painted = spread(
        lambda batch: list(map(paint, batch)), batches(rows, _BATCH), plots and len(rows) > _BATCH
    )
    for done, (row, picture) in enumerate(zip(rows, chain.from_iterable(painted), strict=True), 1):
        number, name, packed = row
        yield ProblemVersion(number, name, unpack(packed), picture)
        if progress and done % _BATCH == 0:
            progress(done, len(rows))
