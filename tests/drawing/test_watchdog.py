import threading
import time

import pytest

from statdrill.drawing import watchdog
from statdrill.errors import UserError


def spin(until):
    while not until():
        pass


@pytest.fixture(autouse=True)
def _short_limit(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 0.1)


def test_a_thread_is_not_charged_for_the_time_of_others():
    done = threading.Event()
    busy = threading.Thread(target=spin, args=[done.is_set])

    def wait_while_the_other_works():
        start = time.process_time()
        while time.process_time() - start < 0.5:
            time.sleep(0.02)
        return "finished"

    busy.start()
    try:
        assert watchdog.within_limit(wait_while_the_other_works) == "finished"
    finally:
        done.set()
        busy.join()


def test_endless_work_is_stopped():
    with pytest.raises(UserError, match="still being worked out"):
        watchdog.within_limit(lambda: spin(lambda: False))
