"""Spread work over the processor's cores."""

import gc
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
R = TypeVar("R")

Progress: TypeAlias = Callable[[int, int], None]
"""A function that is called with the number of papers done, and the total."""
_MAX_WORKERS = 8
_work: Callable[[Any], Any]


def spread(work: Callable[[T], R], items: Iterable[T], worthwhile: bool = True) -> Iterator[R]:
    """`map`, in order, with only a few items in flight. Items and results must pickle.

    Workers are forked, so they start with everything loaded and `work` may be a closure. Where
    forking is not safe they are threads, which help with work outside Python.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(cores, _MAX_WORKERS)
    if not worthwhile or workers < 2:
        yield from map(work, items)
        return
    from concurrent import futures

    pool: futures.Executor
    # Typst keeps threads that Python cannot count, and hangs in a child forked after its first use.
    if sys.platform == "linux" and threading.active_count() == 1 and "typst" not in sys.modules:
        import multiprocessing

        context = multiprocessing.get_context("fork")
        pool = futures.ProcessPoolExecutor(workers, context, _start, (work,))
        work = _run
    else:
        pool = futures.ThreadPoolExecutor(workers)
    try:
        pending: deque[futures.Future[R]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 3 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _start(work: Callable[[Any], Any]) -> None:
    """Set up a forked worker process."""
    import multiprocessing
    import signal

    global _work
    _work = work
    # Searching the parent's objects for garbage would be slow, and would copy all their pages.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        # A worker would otherwise outlive a command that was killed.
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _run(item: Any) -> Any:
    return _work(item)
