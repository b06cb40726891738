"""Running kernels side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, int(os.environ.get("LATEEN_THREADS") or cores))


def in_threads(function: Callable[[T], R], shards: Sequence[T]) -> list[R]:
    """Map over shards, in order. The pool is new each time, since a lasting one hangs in a forked worker."""
    threads = min(thread_count(), len(shards))
    if threads <= 1:
        return [function(shard) for shard in shards]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, shards))
