"""The chart beside torch-struct and the processor's limit: `python benchmarks/chart.py CORPUS`.

Needs the extra `peers`. Both programs get the corpus's sentences of up to 45 words. Lateen's time covers a DMV's M-step
and its counts by rule; torch-struct's only a first-order model's arcs, from potentials that are already in batches of
one length. torch-struct has one thread, and Lateen first one and then twice as many at a time. Last, a step is timed
through `luigi`, as the difference between a long run of `EM` and a short one.
"""

import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from measuring import measure
from rows import LUIGI
from torch_struct import DependencyCRF

from lateen.data.arrays import Floats
from lateen.data.formats import read_treebank
from lateen.data.grammar import DMV, View
from lateen.data.reading import Reading
from lateen.kernels import grammar
from lateen.kernels.chart.arithmetic import opaque
from lateen.kernels.chart.lanes import LANES, SingleSum, Sum, load, store
from lateen.kernels.jit import kernel
from lateen.kernels.parallel.threads import thread_count

ROUNDS, REPEATS, STEPS = 5, 5, 2_000_000


def seconds(work: Callable[[], object], threads: int = 1, repeats: int = REPEATS) -> float:
    os.environ["LATEEN_THREADS"], times = str(threads), []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


@kernel
def multiply_and_add(ring: Sum | SingleSum, cells: Floats) -> None:
    """Seven chains of multiply-adds in registers, which keep the processor's units full."""
    a, b, c, d = load(ring, cells, 0), load(ring, cells, 1), load(ring, cells, 2), load(ring, cells, 3)
    e, f, g, x = load(ring, cells, 4), load(ring, cells, 5), load(ring, cells, 6), load(ring, cells, 7)
    step = 0
    while step != STEPS:
        a, b, c, d, e, f, g = a * x + x, b * x + x, c * x + x, d * x + x, e * x + x, f * x + x, g * x + x
        step = opaque(step + 1)
    store(cells, 0, a + b + c + d + e + f + g)


def peak_rate(ring: Sum | SingleSum, precision: type) -> float:
    """Multiply-adds a second, on cells as wide as the chart's."""
    return 7 * LANES * STEPS / seconds(lambda: multiply_and_add(ring, np.full(8 * LANES, 0.5, precision)))


def em_seconds(files: str, steps: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        options = f"--model dmv --iterations {steps} --out {folder}/out --store {folder}/store --local-scheduler"
        return measure(f"{LUIGI} EM --corpus {files} {options}", Path.cwd(), LATEEN_THREADS="1").seconds


def main(files: str) -> None:
    thread_counts = [2**power for power in range(thread_count().bit_length())]
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    treebank = read_treebank(files)
    view = View(Reading.suited_to(treebank).corpus(treebank).raw(45), constraint="none")
    counts, chart = grammar.fit_model(grammar.harmonic(view), view, DMV, max_steps=3), grammar.CategoryChart(view)
    batches = [torch.randn(size, n, n) for n, size in enumerate(np.bincount(view.corpus.lengths)) if size]

    def peer(result: str) -> list[torch.Tensor]:
        return [getattr(DependencyCRF(batch.clone().requires_grad_(), multiroot=False), result) for batch in batches]

    print(view.corpus)
    singles, doubles = peak_rate(SingleSum(), np.float32), peak_rate(Sum(), np.float64)
    # A span of width w has 4w products in its four sums. Going backwards takes two for each.
    products = (4 * (view.corpus.lengths**3 - view.corpus.lengths) / 6).sum()
    for name, ours, theirs, work, limit in (
        ("expected counts", lambda: chart.soft_step(counts), lambda: peer("marginals"), 3 * products, singles),
        ("best trees", lambda: chart.best_trees(counts, 0), lambda: peer("argmax"), products, doubles),
    ):
        # Taking turns gives both the same share of any noise.
        rounds = [
            [seconds(theirs, repeats=1), *(seconds(ours, count) for count in thread_counts)] for _ in range(ROUNDS)
        ]
        slow, fast, *threaded = np.min(rounds, axis=0)
        print(f"{name}: Lateen {fast * 1000:.1f} ms, torch-struct {slow * 1000:.0f} ms, {slow / fast:.0f} times")
        print(f"  {work / fast / 1e9:.1f} of the {limit / 1e9:.1f} billion multiply-adds a second that a core can do")
        for count, taken in zip(thread_counts[1:], threaded, strict=True):
            print(f"  on {count} cores: {taken * 1000:.1f} ms, {fast / taken:.2f} times as fast")
    rounds = [
        (seconds(lambda: peer("marginals"), repeats=1), em_seconds(files, 10), em_seconds(files, 210)) for _ in range(3)
    ]
    slow, short, long = np.min(rounds, axis=0)
    print(f"a step through luigi: {(long - short) * 5:.1f} ms, {slow / (long - short) * 200:.0f} times")


if __name__ == "__main__":
    main(sys.argv[1])
