"""Spanning trees with one root beside `ufal.chu_liu_edmonds`: `python benchmarks/spanning.py`.

Scores are random, and each sentence is one call.
"""

import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from ufal.chu_liu_edmonds import chu_liu_edmonds

from lateen.data.arrays import offsets_of
from lateen.kernels import parser as kernels
from lateen.kernels.chart import arc_cells

T = TypeVar("T")


def timed(function: Callable[[], T], repeats: int) -> tuple[T, float]:
    """A result, and the least CPU time that it took."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def compare(n: int, count: int) -> None:
    scores, one = np.random.default_rng(n).normal(size=(count, n, n)), np.array([0, n])
    matrices = np.full((count, n + 1, n + 1), np.nan)
    matrices[:, 1:, 1:] = np.where(np.eye(n), np.nan, scores)
    matrices[:, 1:, 0] = scores.diagonal(axis1=1, axis2=2) - 1000  # So that it takes only one root.
    ours, our_time = timed(lambda: [kernels.spanning_trees(flat, one) for flat in scores.reshape(count, -1)], 5)
    theirs, their_time = timed(lambda: [chu_liu_edmonds(matrix)[0] for matrix in matrices], 5)
    offsets = offsets_of([n] * count)
    totals = [
        scores.ravel()[arc_cells(heads, offsets)].reshape(count, n).sum(axis=1)
        for heads in (np.concatenate(ours), np.array([tree[1:] for tree in theirs]).ravel())
    ]
    print(
        f"{n:3} words: {1e6 * our_time / count:7.1f} µs against {1e6 * their_time / count:7.1f}, "
        f"{their_time / our_time:.1f} times as fast; equal scores: {np.allclose(*totals)}"
    )


if __name__ == "__main__":
    for n in 10, 20, 50, 100, 300:
        compare(n, count=1_000_000 // n**2)
