"""Reading zip members in memory, within limits. Workbooks and LMS downloads are both zips."""

import io
import zlib
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from statdrill.errors import UserError
from statdrill.tables.text import MEGABYTE, check_size

ZIP = b"PK\x03\x04"
EMPTY_ZIP = b"PK\x05\x06"
"""The record that ends every zip."""
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
"""What `zipfile` raises on a damaged archive."""
MAX_DIRECTORY_BYTES = 12 * MEGABYTE
_TAIL_BYTES = 66_000


def open_zip(file: BinaryIO) -> ZipFile:
    """Open a zip, unless its list of members is too long: `ZipFile` loads all of it at once."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - _TAIL_BYTES))
    _, found, record = file.read().rpartition(EMPTY_ZIP)
    size = int.from_bytes(record[8:12], "little")
    # A zip64 file may keep the size elsewhere, and put all ones here.
    if found and MAX_DIRECTORY_BYTES < size < 0xFFFFFFFF:
        raise UserError("the zip lists too many files. Zip the answer files alone.")
    return ZipFile(file)


def read_member(archive: ZipFile, member: ZipInfo, limit: int) -> bytes:
    if member.flag_bits & 1:
        raise UserError("it has a password. Unpack the zip and name the folder.")
    # Other methods unpack a whole block at once, however large it turns out to be.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UserError("it is packed in an unusual way. Unpack the zip and name the folder.")
    check_size(member.file_size, limit)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_ERRORS:
        raise UserError("it is damaged inside the zip. Download it again.") from None


def is_workbook(archive: ZipFile) -> bool:
    return not {"[Content_Types].xml", "META-INF/manifest.xml"}.isdisjoint(archive.namelist())
