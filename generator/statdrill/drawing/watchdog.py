"""A limit on the processor time that one template may take, whoever wrote it."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from statdrill.errors import UserError

MAX_SECONDS = 10.0
"""To solve one shape, or to find one problem's numbers. Shipped templates need well under one."""
Result = TypeVar("Result")


class _Interrupt(BaseException):
    """Not an Exception, so that nothing inside sympy can swallow it."""


def overdue() -> UserError:
    return UserError(
        f"it is still being worked out after {MAX_SECONDS:g} seconds. "
        "Simplify its expressions, or loosen its conditions."
    )


def within_limit(work: Callable[[], Result]) -> Result:
    """Do `work`, unless it takes this thread too long. It must be safe to start again.

    On most systems a thread's clock can be read only from that thread, so the watcher goes by the
    whole process's. If other threads had used that time, the work starts again with more of it.
    """
    allowance = 1.1 * MAX_SECONDS
    while True:
        start = time.thread_time()
        try:
            with _interrupted_after(allowance):
                return work()
        except _Interrupt:
            if time.thread_time() - start > MAX_SECONDS:
                raise overdue() from None
            allowance *= 3
        except RecursionError:
            raise UserError(
                "an expression is nested too deeply. Split it up under [let]."
            ) from None


@contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    """Signals would not work in threads or on Windows."""
    thread, start, done = threading.get_ident(), time.process_time(), threading.Event()

    def watch() -> None:
        while not done.wait(0.25):
            if time.process_time() - start > seconds:
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(thread), ctypes.py_object(_Interrupt))
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
