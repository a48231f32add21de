"""Problems and papers as compressed bytes, the form in which they are stored."""

import threading
from typing import NamedTuple

import zstandard

from statdrill.paper import Paper
from statdrill.problem import Problem, decode, encode
from statdrill.record.amendments import Amendment, amended
from statdrill.record.plan import Plan
from statdrill.settings import Settings
from statdrill.student import Student


class _Zstandard(threading.local):
    """Setting these up takes as long as using them, and threads must not share them."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_zstandard = _Zstandard()


def pack(problem: Problem) -> bytes:
    # Copied, since zstandard's bytes hold on to a buffer as large as its input.
    return memoryview(_zstandard.compress(encode(problem))).tobytes()


def unpack(packed: bytes) -> Problem:
    return decode(_zstandard.decompress(packed), Problem)


class PackedPaper(NamedTuple):
    """A paper as stored: small, and cheap to hand to another process."""

    id: str
    student: Student | None
    file_stem: str
    problems: list[bytes]
    amendments: dict[str, Amendment]

    def unpacked(self, plan: Plan, settings: Settings) -> Paper:
        problems = amended([unpack(each) for each in self.problems], self.amendments, self.id)
        return Paper(plan.id, settings, self.id, self.student, self.file_stem, problems, plan.kind)
