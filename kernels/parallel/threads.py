"""Running kernels side by side."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from lateen.data.errors import InputError

T = TypeVar("T")
R = TypeVar("R")


def thread_count() -> int:
    """`LATEEN_THREADS`, or else the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        return max(1, int(given := os.environ.get("LATEEN_THREADS") or cores))
    except ValueError:
        raise InputError(f"LATEEN_THREADS={given}: expected a whole number; unset it to use every core") from None


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map over items. The caller works too, and idle threads help it, so calls may be nested."""
    if len(items) <= 1 or (threads := thread_count()) == 1:
        return list(map(function, items))
    results: list[Any] = [None] * len(items)
    waiting = iter(list(enumerate(items)))

    def work() -> None:
        try:
            for number, item in waiting:
                results[number] = function(item)
        finally:
            deque(waiting, 0)  # After an error or Ctrl-C, nothing more is begun.

    # A cancelled call stays in the pool's queue until a thread is free, and must not keep our arrays alive.
    offer, pool = [work], _pool(os.getpid(), threads - 1)
    helpers = [pool.submit(lambda: offer[0]()) for _ in range(min(threads, len(items)) - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    offer.clear()
    return results


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """One for each process, since a forked worker has none of its parent's threads."""
    return ThreadPoolExecutor(threads)
