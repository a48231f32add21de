"""A user's file as bytes, and bytes as text."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from statdrill.errors import UserError, located

MEGABYTE = 1 << 20
MAX_FILE_BYTES = 100 * MEGABYTE
# A roster holds too little text to choose among code pages: a second one costs Western names.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_text(
    path: str | os.PathLike[str], encoding: str | None = None, *, limit: int = MAX_FILE_BYTES
) -> str:
    """A file's text, without a byte-order mark and with `\\n` line ends."""
    with located(path):
        return decode(read_bytes(Path(path), limit), encoding)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with opened(path) as file:
        return read_all(file, limit)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.is_dir():
            raise UserError("this is a folder. Name a file in it.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise UserError("there is no such file. Check the name and the folder.") from None
    except OSError as error:
        raise UserError(
            f"cannot be read ({error.strerror}). Close it in other programs and check its"
            " permissions."
        ) from None


def read_all(file: BinaryIO, limit: int = MAX_FILE_BYTES) -> bytes:
    size = os.fstat(file.fileno()).st_size
    check_size(size, limit)
    data = file.read(size or limit + 1)  # a pipe does not know its size
    check_size(len(data), limit)
    return data


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise UserError(
            f"larger than the limit of {limit / MEGABYTE:g} MB. Check that it is the right file,"
            " or split it."
        )


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise UserError("this is not a text file. Save it as UTF-8 text (a table: as CSV or xlsx).")
    return found


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise UserError(f"'{encoding}' is not an encoding. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"line {line} is not {encoding} text. Save the file as UTF-8, or name its encoding"
            " with --encoding."
        ) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
