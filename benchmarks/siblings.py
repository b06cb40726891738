"""The second-order chart beside SuPar's, on one core: `python benchmarks/siblings.py CORPUS`.

Needs `pip install torch dill nltk` and `pip install --no-deps supar`. Both get the sentences of up to 45 words.
Lateen's time covers the sibling model's M-step and its counts by rule; SuPar's only the marginals of arcs and
siblings, from scores that are already in batches of one length. First it checks that the two charts agree.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from supar.structs import Dependency2oCRF

from lateen.data.formats import read_treebank
from lateen.data.grammar import OpenCounts, View
from lateen.data.reading import Reading
from lateen.kernels import grammar
from lateen.kernels.open_models.estimation import declared_estimates
from lateen.kernels.open_models.rules import OpenRules
from lateen.workflows.grammar.models import SIBLING

ROUNDS, CHECKED = 2, 12


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def check(counts: OpenCounts, view: View) -> None:
    """Under the learned roots and children, with all decisions at weight 1, which SuPar's chart has no place for."""
    tables = {kind: each.weights for kind, each in declared_estimates(counts.grid, counts.own).items()}
    one = view.corpus.take(np.flatnonzero(view.corpus.lengths == CHECKED)[:1])
    chart = grammar.CategoryChart(View(one, constraint="none")).chart_over(counts.grid)
    weights = OpenRules(counts.grid).weights(tables | {"stop": np.ones(1)})
    child, tags = np.log(tables["child"][:, :, :, 0, 0, 0]), one.tags
    arcs, siblings = np.zeros((CHECKED + 1,) * 2), np.zeros((CHECKED + 1,) * 3)
    arcs[1:, 0] = np.log(tables["root"][0, tags])
    for d, h in np.ndindex(CHECKED, CHECKED):
        arcs[d + 1, h + 1] = first = child[tags[h], tags[h], int(d > h), tags[d], 0]
        siblings[d + 1, h + 1, 1:] = child[tags, tags[h], int(d > h), tags[d], 1] - first
    theirs = Dependency2oCRF([torch.tensor(scores[None]).requires_grad_() for scores in (arcs, siblings)])
    np.testing.assert_allclose(chart.log_totals(weights), theirs.log_partition.detach().numpy())
    marginals = torch.autograd.grad(theirs.log_partition.sum(), theirs.scores[0])[0][0, 1:].numpy()
    expected = marginals[:, 1:] + np.diag(marginals[:, 0])
    np.testing.assert_allclose(chart.arc_posteriors(weights), expected.ravel(), atol=1e-9)


def main(files: str) -> None:
    torch.set_num_threads(1)
    treebank = read_treebank(files)
    view = View(Reading.suited_to(treebank).corpus(treebank).raw(45), constraint="none")
    counts, chart = grammar.fit_model(grammar.harmonic(view), view, SIBLING, max_steps=3), grammar.CategoryChart(view)
    check(counts, view)
    sizes = [(size, n + 1) for n, size in enumerate(np.bincount(view.corpus.lengths)) if size and n > 2]
    batches = [(torch.randn(size, n, n), torch.randn(size, n, n, n)) for size, n in sizes]

    def peer() -> None:
        for batch in batches:
            scores = [part.detach().requires_grad_() for part in batch]
            torch.autograd.grad(Dependency2oCRF(scores).log_partition.sum(), scores)

    rounds = [(seconds(peer), min(seconds(lambda: chart.soft_step(counts)) for _ in range(3))) for _ in range(ROUNDS)]
    slow, fast = np.min(rounds, axis=0)
    print(f"{view.corpus}\nexpected counts: Lateen {fast * 1000:.0f} ms, SuPar {slow:.1f} s, {slow / fast:.0f} times")


if __name__ == "__main__":
    main(sys.argv[1])
