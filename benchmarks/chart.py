"""The chart beside torch-struct, on one core: `python benchmarks/chart.py CORPUS`.

Needs `pip install torch torch-struct`. Both programs get the corpus's sentences of up to 45 words.
Lateen's time covers a DMV's M-step and its counts by rule; torch-struct's only a first-order model's arcs,
from potentials that are already in batches of one length.
"""

import os
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
import torch
from torch_struct import DependencyCRF

from lateen.data.formats import read_treebank
from lateen.data.grammar import DMV, View
from lateen.data.reading import Reading
from lateen.kernels import grammar

ROUNDS = 5


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main(files: str) -> None:
    os.environ["LATEEN_THREADS"] = "1"
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    treebank = read_treebank(files)
    view = View(Reading.suited_to(treebank).corpus(treebank).raw(45), constraint="none")
    counts, chart = grammar.run_em(grammar.harmonic(view), view, DMV, max_steps=3), grammar.CategoryChart(view)
    batches = [torch.randn(size, n, n) for n, size in enumerate(np.bincount(view.corpus.lengths)) if size]

    def peer(result: str) -> list[torch.Tensor]:
        return [getattr(DependencyCRF(batch.clone().requires_grad_(), multiroot=False), result) for batch in batches]

    print(view.corpus)
    for name, ours, theirs in (
        ("expected counts", lambda: chart.soft_step(counts), lambda: peer("marginals")),
        ("best trees", lambda: chart.best_trees(counts, 0), lambda: peer("argmax")),
    ):
        # Taking turns gives both the same share of any noise.
        fast, slow = np.min([(cpu_seconds(ours), cpu_seconds(theirs)) for _ in range(ROUNDS)], axis=0)
        print(f"{name}: Lateen {fast * 1000:.1f} ms, torch-struct {slow * 1000:.0f} ms, {slow / fast:.0f} times")


if __name__ == "__main__":
    main(sys.argv[1])
