"""Simulated students submit to a class server that this script starts on loopback.

    python benchmarks/load.py [--students 300] [--seconds 5] [--only rush|kill]

`rush` times each student from sending their answers to having the page that confirms them.
`kill` kills the server halfway, starts it again and looks for every acknowledged submission.
The exit status is 1 if either falls short.
"""

import argparse
import csv
import http.client
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from statdrill import homework
from statdrill.problem import labelled
from statdrill.record.store import Store
from statdrill.record.submissions import counted_answers

MAX_STUDENTS = 1000
TARGET_MS = 200


def fetch(link: str, answers: dict[str, str] | None = None) -> tuple[int, str]:
    url = urlsplit(link)
    with closing(http.client.HTTPConnection("127.0.0.1", url.port, timeout=20)) as connection:
        if answers is None:
            connection.request("GET", url.path)
        else:
            form = {"Content-Type": "application/x-www-form-urlencoded"}
            connection.request("POST", url.path, urlencode(answers | {"action": "submit"}), form)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


@contextmanager
def serving(folder: Path) -> Iterator[tuple[subprocess.Popen[bytes], dict[str, str]]]:
    command = [sys.executable, "-m", "statdrill", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline(), "the server did not start"
            with (folder / "instructor/links.csv").open(encoding="utf-8-sig", newline="") as file:
                links = {row["student"]: row["link"] for row in csv.DictReader(file)}
            fetch(next(iter(links.values())))
            yield server, links
        finally:
            server.kill()


def issue(folder: Path, students: int) -> dict[str, dict[str, str]]:
    """Each student's right answers."""
    homework("core", folder, students=students, seed="load", formats=["md"])
    with Store(folder) as store:
        papers = [store.paper(student.id) for student in store.students()]
    return {p.id: {k: part.answer for k, _, part in labelled(p.problems)} for p in papers}


def arrive(students: list[str], seconds: float, act: Callable[[str, float], None]) -> None:
    """Each acts at their own moment, however slow the server is with the others."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(students)) as pool:
        acts = []
        for index, student in enumerate(students):
            due = start + seconds * index / len(students)
            time.sleep(max(due - time.perf_counter(), 0))
            acts.append(pool.submit(act, student, due))
        for each in acts:
            each.result()


def missing(folder: Path, answers: dict[str, dict[str, str]], students: list[str]) -> int:
    with Store(folder) as store:
        return sum(counted_answers(store.submissions(each)) != answers[each] for each in students)


def rush(folder: Path, students: int, seconds: float) -> bool:
    answers, waits, errors = issue(folder, students), [], []
    with serving(folder) as (_, links):

        def act(student: str, due: float) -> None:
            status, _ = fetch(links[student], answers[student])
            if status != 303 or "Submitted." not in fetch(links[student])[1]:
                errors.append(student)
            waits.append(1000 * (time.perf_counter() - due))

        arrive([*answers], seconds, act)
    lost, p95 = missing(folder, answers, [*answers]), statistics.quantiles(waits, n=20)[-1]
    print(
        f"rush: {students} students in {seconds:g} s, {len(errors)} errors, {lost} lost; median "
        f"{statistics.median(waits):.0f} ms, p95 {p95:.0f} ms, slowest {max(waits):.0f} ms"
    )
    return not errors and not lost and p95 < TARGET_MS


def kill(folder: Path, students: int, seconds: float) -> bool:
    answers, acknowledged, lock = issue(folder, students), [], threading.Lock()
    with serving(folder) as (server, links):

        def act(student: str, _: float) -> None:
            try:
                status = fetch(links[student], answers[student])[0]
            except (OSError, http.client.HTTPException):
                return
            with lock:
                acknowledged.extend([student] if status == 303 else [])
                if len(acknowledged) == students // 2:
                    server.kill()

        # Faster than it can answer, so that it dies with writes under way.
        arrive([*answers], seconds / 20, act)
    with serving(folder) as (_, links):
        unseen = sum("Submitted." not in fetch(links[each])[1] for each in acknowledged)
    lost = max(unseen, missing(folder, answers, acknowledged))
    print(f"kill: {len(acknowledged)} of {students} acknowledged before the kill, {lost} lost")
    return not lost and len(acknowledged) >= students // 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--only", choices=["rush", "kill"])
    options = parser.parse_args()
    if not (2 <= options.students <= MAX_STUDENTS and 0 <= options.seconds <= 60):
        parser.error(f"give 2 to {MAX_STUDENTS} students, and at most 60 seconds")
    with tempfile.TemporaryDirectory() as scratch:
        passed = [
            check(Path(scratch, check.__name__), options.students, options.seconds)
            for check in (rush, kill)
            if options.only in (None, check.__name__)
        ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
