"""IBM Model 1 (Brown and others 1993), which starts the other aligners."""

import numpy as np

from lateen.data.alignment import Bitext, Senses
from lateen.data.arrays import Floats, Ints
from lateen.kernels.alignment.cells import Block, Cells, keep_likeliest
from lateen.kernels.em import Step, run_em
from lateen.kernels.jit import kernel
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel.threads import in_threads


def model_1(bitext: Bitext, steps: int = 5, monitor: Monitor | None = None) -> Senses:
    """EM from equal probabilities, for the direction that generates the target."""
    cells, words = Cells.of(bitext), bitext.target.words
    pairs, widths = cells.type_pairs(bitext.source.words, words), np.diff(cells.rows)
    totals = np.empty(len(words))

    def expect(table: Floats, null_table: Floats) -> list[Floats]:
        """The next tables, of pairs of words and of unlinked words. It leaves each token's sum in `totals`."""
        totals[:], linked = null_table[words], np.zeros_like(table)
        _add_counts(cells.rows, pairs.of_cells, table, totals, linked)
        _normalise(linked, pairs.sources, np.full(len(bitext.source.vocabulary), 1e-30))
        unlinked = null_table * np.bincount(words, 1 / totals)
        return [linked, unlinked / unlinked.sum()]

    def evaluate(tables: list[Floats]) -> dict[str, Step]:
        following = expect(*tables)
        return {"cross_entropy": Step(-np.log2(totals / (widths + 1)).mean(), following)}

    rarity = (len(words) / np.bincount(words)[words]).astype(np.float32)
    start = expect(np.ones(len(pairs.sources), np.float32), np.ones(len(pairs.offsets) - 1))
    # With no tolerance the last tables are the last to be evaluated, so the totals are theirs.
    table, senses = run_em(start, evaluate, monitor, steps - 1, None)[0][0], cells.no_senses()

    def keep(block: Block) -> None:
        weights, sizes = table.take(pairs.of_cells[block.cells]), widths[block.tokens]
        posteriors = weights / totals[block.tokens].astype(np.float32).repeat(sizes)
        keep_likeliest(block, posteriors, weights * rarity[block.tokens].repeat(sizes), senses)

    in_threads(keep, cells.blocks(bitext))
    return senses


@kernel
def _add_counts(rows: Ints, pairs: Ints, table: Floats, totals: Floats, counts: Floats) -> None:
    """`totals` come with each token's probability under NULL, and gain that under each source token."""
    for row in range(len(totals)):
        total = totals[row]
        for cell in range(rows[row], rows[row + 1]):
            total += table[pairs[cell]]
        totals[row], share = total, np.float32(1 / total)
        for cell in range(rows[row], rows[row + 1]):
            counts[pairs[cell]] += table[pairs[cell]] * share


@kernel
def _normalise(counts: Floats, given: Ints, sums: Floats) -> None:
    for pair in range(len(counts)):
        sums[given[pair]] += counts[pair]
    for pair in range(len(counts)):
        counts[pair] /= sums[given[pair]]
