"""The `statdrill` command. Each command imports its work only when it runs, to start quickly."""

import gc
import io
import sys


def main() -> None:
    # Commands make many objects and almost no cycles; looking for them less often saves a tenth.
    # That goes for their imports too, which is why those come after.
    gc.set_threshold(200_000, 20, 100)
    from statdrill.cli.commands import statdrill

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        statdrill(prog_name="statdrill")
    finally:
        gc.freeze()
