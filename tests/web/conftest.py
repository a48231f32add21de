import re
import subprocess
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest

from helpers import command, rows, write
from statdrill import homework
from statdrill.problem import labelled
from statdrill.record.store import Store
from statdrill.record.submissions import counted_answers
from statdrill.student import Student
from statdrill.web import link_files
from statdrill.web.address import Address
from statdrill.web.class_site import class_app

PINNED = """
[[problems]]
template = "simple-slopes"
set = { coefficients = "18,1.2,-4,0.8", at = 2 }
"""
"""The slopes are 1.2 and 2, the line for B is 14 + 2x, and the gap at 2 is -2.4."""
ROSTER = [Student("ann", "Ann <b>Ames</b>", "ann@example.edu"), Student("bo", "Bo Berg")]


class Clock:
    def __init__(self):
        self.now = datetime(2020, 3, 1, 9, tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now

    def wait(self, **length):
        self.now += timedelta(**length)


class Course:
    """An issued assignment, and a client of its site."""

    def __init__(self, root, terms, clock, address):
        self.folder, self.bank, self.address = root / "hw", root / "bank.toml", address
        self.issue(terms)
        self.client = class_app(self.folder, address, clock).test_client()

    def issue(self, terms, roster=ROSTER):
        homework(write(self.bank, terms + PINNED), self.folder, roster=roster, seed="web")
        self.instructor = urlsplit(link_files.write_links(self.folder, self.address.url)).path
        found = rows(self.folder / link_files.STUDENTS)
        self.link = {row["student"]: urlsplit(row["link"]).path for row in found}

    def page(self, student, path=""):
        return self.client.get(self.link[student] + path)

    def send(self, student, action, **answers):
        form = {f"1{letter}": text for letter, text in answers.items()} | {"action": action}
        return self.client.post(self.link[student], data=form, follow_redirects=True)

    def instruct(self, path, **form):
        assert self.client.post(f"{self.instructor}/{path}", data=form).status_code == 303

    def counted(self, student):
        with Store(self.folder) as store:
            return counted_answers(store.submissions(student))


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def course(tmp_path, clock):
    return lambda terms="", public="": Course(
        tmp_path, terms, clock, Address("127.0.0.1", 8000, public)
    )


@pytest.fixture
def pinned_bank(tmp_path):
    return write(tmp_path / "pinned.toml", PINNED)


@pytest.fixture
def keys():
    def of(folder, student):
        with Store(folder) as store:
            return {label: part for label, _, part in labelled(store.paper(student).problems)}

    return of


@pytest.fixture
def start():
    """Runs a command that serves, on any free port. The process gains `url`."""
    servers = []

    def run(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        servers.append(server := subprocess.Popen(command(*arguments, "--port", 0), **pipes))
        line = server.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:\d+/", line)
        assert found, line
        server.url = found[0]
        return server

    yield run
    for server in servers:
        server.kill()
        server.wait()
        server.stdout.close()
