"""The files in a folder or a zip that may hold answers. Nothing is unpacked to disk."""

import io
import os
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from statdrill.errors import UserError, listed, located, printable
from statdrill.problem import Record
from statdrill.tables.text import MAX_FILE_BYTES, MEGABYTE, opened, read_all
from statdrill.tables.zips import EMPTY_ZIP, ZIP, ZIP_ERRORS, is_workbook, open_zip, read_member

MAX_FILES = 50_000
"""In one folder or zip, with everything inside it."""
MAX_UNPACKED_BYTES = 500 * MEGABYTE
"""Of the files read from one folder or zip. Those of other kinds are not opened."""
MAX_INNER_FILES = 1_000
MAX_INNER_BYTES = 20 * MEGABYTE
"""A zip within a zip is one student's upload, and must not use up the class's allowance."""
MAX_ZIP_DEPTH = 2

_READABLE = re.compile(r"\.(json|txt|csv|tsv|xlsx|xlsm|xls|ods|zip)$|\.answers[^.]*$", re.I)
_LITTER = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$|~\$|\.~lock\.)")


class FoundFile(Record, frozen=True):
    name: str
    """Its path from the file or folder that the user named."""
    data: bytes
    received: datetime
    """When it, or the zip that it is in, was last written on this computer."""
    named: bool = False
    """Whether the user asked for this very file."""


def files_in(path: Path, notify: Callable[[str], None]) -> Iterator[FoundFile]:
    """The file itself, or else those inside it, in order of name."""
    search = _Search(notify)
    name = printable(path.name or path.resolve().name)
    with located(path):
        if path.is_dir():
            yield from search.folder(path, name)
        else:
            yield from search.on_disk(path, name, named=True)
    if search.others:
        notify(f"{name}: these are not answer files and were not read: {listed(search.others)}.")
    elif not search.count and path.is_dir():
        notify(f"{name}: the folder is empty.")


class _OverLimit(UserError):
    """A limit was passed. It stops the whole search; any other error skips one file."""


class _Search:
    def __init__(self, notify: Callable[[str], None]) -> None:
        self.notify = notify
        self.others: list[str] = []
        self.count = self.size = 0

    def folder(self, root: Path, name: str) -> Iterator[FoundFile]:
        def refused(error: OSError) -> None:
            self.notify(f"{printable(error.filename)}: cannot be opened ({error.strerror}).")

        paths = []
        for folder, folders, files in os.walk(root, onerror=refused):
            links = [child for child in folders if Path(folder, child).is_symlink()]
            self._count(files=len(files) + len(links))
            paths += [Path(folder, child) for child in files + links]
        for path in sorted(paths):
            inner = f"{name}/{printable(path.relative_to(root).as_posix())}"
            if not self._wanted(inner, path.is_file()):
                continue
            try:
                yield from self.on_disk(path, inner)
            except UserError as error:
                self._pass_over(inner, error)

    def on_disk(self, path: Path, name: str, named: bool = False) -> Iterator[FoundFile]:
        with opened(path) as file:
            at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            if file.seekable() and (archive := _archive(file)):
                yield from self.zip(archive, name, at, depth=1)
                return
            data = read_all(file)
        self._count(size=len(data))
        yield FoundFile(name, data, at, named)

    def zip(self, archive: ZipFile, name: str, at: datetime, depth: int) -> Iterator[FoundFile]:
        if depth > MAX_ZIP_DEPTH:
            raise UserError(f"zips are nested more than {MAX_ZIP_DEPTH} deep. Unpack this one.")
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        size = sum(member.file_size for member in members)
        if depth > 1 and (len(members) > MAX_INNER_FILES or size > MAX_INNER_BYTES):
            raise UserError(
                f"a zip within a zip may hold {MAX_INNER_FILES:,} files and"
                f" {MAX_INNER_BYTES // MEGABYTE} MB. Unpack this one."
            )
        if not members:
            self.notify(f"{name}: the zip is empty.")
        self._count(files=len(members))
        for member in sorted(members, key=lambda member: member.filename):
            inner = f"{name}/{printable(member.filename)}".replace("\\", "/")
            if not self._wanted(inner, True):
                continue
            try:
                data = read_member(archive, member, MAX_FILE_BYTES)
                self._count(size=len(data))
                if nested := _archive(io.BytesIO(data)):
                    yield from self.zip(nested, inner, at, depth + 1)
                else:
                    yield FoundFile(inner, data, at)
            except UserError as error:
                self._pass_over(inner, error)

    def _wanted(self, name: str, is_file: bool) -> bool:
        if _LITTER.search(name):
            return False
        if is_file and _READABLE.search(name):
            return True
        self.others.append(name.partition("/")[2])
        return False

    def _count(self, files: int = 0, size: int = 0) -> None:
        self.count += files
        self.size += size
        if self.count > MAX_FILES or self.size > MAX_UNPACKED_BYTES:
            raise _OverLimit(
                f"holds more than the limit of {MAX_FILES:,} files or"
                f" {MAX_UNPACKED_BYTES // MEGABYTE} MB of answers. Grade it in parts."
            )

    def _pass_over(self, name: str, error: UserError) -> None:
        if isinstance(error, _OverLimit):
            raise error
        self.notify(f"{name} was not read: {error}")


def _archive(file: BinaryIO) -> ZipFile | None:
    """The zip, unless the file is none or is a workbook."""
    try:
        archive = open_zip(file) if file.read(4) in (ZIP, EMPTY_ZIP) else None
    except ZIP_ERRORS:
        raise UserError("the file is damaged or cut short. Download it again.") from None
    file.seek(0)
    return None if archive is None or is_workbook(archive) else archive
