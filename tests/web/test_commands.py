"""`serve` and `practice` as processes, on loopback."""

import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from helpers import ok, refusal, rows


def get(url):
    with build_opener(ProxyHandler({})).open(url, timeout=60) as reply:
        return reply.read().decode()


def test_links_survive_a_restart_and_reach_late_students_but_no_log(start, pinned_bank, tmp_path):
    folder = tmp_path / "hw"
    table = folder / "instructor/links.csv"
    ok("homework", pinned_bank, "--students", 1, "--out", folder)
    first = start("serve", folder)
    path = urlsplit(rows(table)[0]["link"]).path
    assert "s001" in get(rows(table)[0]["link"])
    first.kill()
    log = first.stdout.read()
    assert path[3:] not in log
    assert (folder / "instructor/instructor-link.txt").read_text().strip()[-40:] not in log

    second = start("serve", folder, "--public-url", "https://example.edu/hw1/")
    assert rows(table)[0]["link"] == f"https://example.edu/hw1{path}"
    assert f'action="/hw1{path}"' in get(f"{second.url}hw1{path}")
    ok("homework", pinned_bank, "--students", 2, "--out", folder)
    for _ in range(300):
        if len(rows(table)) == 2:
            break
        time.sleep(0.1)
    assert [row["student"] for row in rows(table)] == ["s001", "s002"]


@pytest.mark.parametrize("name", ["serve", "practice"])
def test_a_port_in_use_is_named(name, pinned_bank, tmp_path):
    ok("homework", pinned_bank, "--students", 1, "--out", tmp_path / "hw")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        target = tmp_path / "hw" if name == "serve" else pinned_bank
        assert f"port {port} is in use" in refusal(name, target, "--port", port)


def test_serve_refuses_what_has_no_students(pinned_bank, tmp_path):
    assert "no assignment has been issued" in refusal("serve", tmp_path)
    ok("exam", pinned_bank, "--versions", 2, "--format", "md", "--out", tmp_path / "exam")
    assert "lettered versions" in refusal("serve", tmp_path / "exam")


def test_practice_refuses_a_damaged_history_and_leaves_it(pinned_bank, tmp_path):
    (tmp_path / "practice.db").write_bytes(b"not a database" * 100)
    assert "practice.db" in refusal("practice", pinned_bank, "--data", tmp_path, "--port", 0)
    assert (tmp_path / "practice.db").read_bytes() == b"not a database" * 100


def test_every_acknowledged_submission_survives_a_kill():
    script = Path(__file__).parents[2] / "benchmarks/load.py"
    arguments = [sys.executable, script, "--only", "kill", "--students", "40", "--seconds", "1"]
    result = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert ", 0 lost" in result.stdout
