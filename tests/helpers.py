"""Run commands as a user would, and read what they write."""

import csv
import subprocess
import sys

from click.testing import CliRunner

from statdrill.cli.commands import statdrill


def run(*arguments):
    """In this process: quick, and an unexpected exception fails the test with its traceback."""
    return CliRunner().invoke(statdrill, list(map(str, arguments)), catch_exceptions=False)


def ok(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 2, result.output
    assert result.stderr.count("Error:") == 1
    return result.stderr


def command(*arguments):
    return [sys.executable, "-m", "statdrill", *map(str, arguments)]


def spawn(*arguments, **options):
    """In a process of its own."""
    return subprocess.run(
        command(*arguments), capture_output=True, encoding="utf-8", check=False, **options
    )


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def contents(folder, pattern="*"):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob(pattern)
        if path.is_file()
    }
