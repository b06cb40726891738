"""IBM Model 1 (Brown and others 1993), which starts the other aligners."""

import numpy as np

from lateen.data.alignment import Bitext, Senses
from lateen.data.arrays import Floats, Ints
from lateen.kernels.alignment.cells import Cells
from lateen.kernels.em import Step, run_em
from lateen.kernels.jit import kernel
from lateen.kernels.monitor import Monitor


def model_1(bitext: Bitext, steps: int = 5, monitor: Monitor | None = None) -> Senses:
    """EM from equal probabilities, for the direction that generates the target."""
    cells, words = Cells.of(bitext), bitext.target.words
    pairs = cells.type_pairs(bitext.source.words, words)
    posteriors = np.empty(cells.rows[-1], np.float32)

    def tables(counts: list[Floats]) -> tuple[Floats, Floats]:
        linked, unlinked = counts
        return _conditional(linked, pairs.sources), unlinked / unlinked.sum()

    def evaluate(counts: list[Floats]) -> dict[str, Step]:
        bits, linked, unlinked = _expect(cells, pairs.of_cells, words, *tables(counts), posteriors)
        return {"cross_entropy": Step(bits / len(words), [linked, unlinked])}

    equal = np.full(len(pairs.sources), 1 / len(bitext.target.vocabulary), np.float32)
    unigram = np.bincount(words) / len(words)
    start = list(_expect(cells, pairs.of_cells, words, equal, np.full(len(unigram), float(equal[0])), posteriors)[1:])
    # With no tolerance the last counts are the last to be evaluated, so the posteriors are theirs.
    table, _ = tables(run_em(start, evaluate, monitor, steps - 1, None)[0])
    return cells.senses(posteriors, (table / unigram.astype(np.float32)[pairs.targets])[pairs.of_cells])


@kernel
def _conditional(counts: Floats, given: Ints) -> Floats:
    totals, table = np.full(given.max() + 1, 1e-30), np.empty_like(counts)
    for pair in range(len(counts)):
        totals[given[pair]] += counts[pair]
    for pair in range(len(counts)):
        table[pair] = counts[pair] / totals[given[pair]]
    return table


@kernel
def _expect(
    cells: Cells, pairs: Ints, words: Ints, table: Floats, null_table: Floats, posteriors: Floats
) -> tuple[float, Floats, Floats]:
    """Fill in the posteriors; give the cost in bits, and the counts of pairs of words and of unlinked words."""
    bits, linked, unlinked = 0.0, np.zeros_like(table), np.zeros_like(null_table)
    for row in range(len(words)):
        start, end = cells.rows[row], cells.rows[row + 1]
        total = null_table[words[row]]
        for cell in range(start, end):
            total += table[pairs[cell]]
        share = 1 / total
        for cell in range(start, end):
            posteriors[cell] = table[pairs[cell]] * share
            linked[pairs[cell]] += posteriors[cell]
        unlinked[words[row]] += null_table[words[row]] * share
        bits -= np.log2(total / (end - start + 1))
    return bits, linked, unlinked
