"""The sum over senses when the target's tree is known (Wang, Smith and Mitamura 2007), in time linear in its words."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, items_of, offsets_of, owners, positions
from lateen.data.heads import head_indices
from lateen.kernels.alignment.configurations import WALL
from lateen.kernels.alignment.tallies import tally
from lateen.kernels.jit import kernel


class Arcs(NamedTuple):
    """A token's arcs are a matrix [its head's sense, its own], which others may share. A root's has one row.

    An arc weighs its share of a table's entry, whose flat index is the token's context plus the arc's rule.
    """

    starts: Ints
    """Of each token's matrix."""
    contexts: Ints
    rules: Ints
    shares: Floats


class Sums(NamedTuple):
    """The totals of a pass, and its expected counts of the table's entries and of the senses."""

    log_totals: Floats
    """For each sentence; -inf if it has no alignment, and then it has no posteriors either."""
    counts: Floats
    senses: Floats


class SenseTrees:
    """Trees whose tokens have senses."""

    def __init__(self, heads: Ints, offsets: Ints, senses: Ints, sense_offsets: Ints) -> None:
        self.offsets, self.senses, self.sense_offsets = offsets, senses, sense_offsets
        self.above, self._widest = head_indices(heads, offsets).astype(np.int64), np.diff(sense_offsets).max()
        # Children come before their heads, and sentences stay together for the sake of the cache.
        self._sentences = owners(offsets)
        self._order = np.argsort(self._sentences * len(heads) - _depths(self.above), kind="stable")

    def arcs(self) -> tuple[Ints, Ints, Ints]:
        """With a matrix for each token: each arc's token, its head's sense or WALL, and its own sense."""
        rows = offsets_of(np.where(self.above < 0, 1, np.diff(self.sense_offsets)[self.above]))
        tokens = owners(rows)
        heads = self.above[tokens]
        head_senses = np.where(heads < 0, WALL, self.senses[self.sense_offsets[np.maximum(heads, 0)] + positions(rows)])
        widths, own = np.diff(self.sense_offsets)[tokens], items_of(self.sense_offsets, tokens)
        return np.repeat(tokens, widths), np.repeat(head_senses, widths), self.senses[own]

    def sum(self, arcs: Arcs, table: Floats, sense_weights: Floats) -> Sums:
        """An alignment's weight is the product of those of its arcs and senses."""
        inside, scales = np.array(sense_weights, np.float64), np.zeros(len(self.above))
        model = self.sense_offsets, *arcs, table.ravel(), inside
        _upward(self.above, self._order, *model, scales)
        with np.errstate(divide="ignore"):
            log_totals = tally(self._sentences, np.log(scales), len(self.offsets) - 1)
        possible = self._order[np.isfinite(log_totals)[self._sentences]]
        counts, posteriors = np.zeros(table.shape), np.zeros(len(inside))
        _downward(self.above, possible[::-1].copy(), *model, np.empty(self._widest), counts.ravel(), posteriors)
        return Sums(log_totals, counts, posteriors)


def _depths(above: Ints) -> Ints:
    depths, ancestors = np.append(above >= 0, 0).astype(np.int16), np.append(above, -1)
    while (ancestors >= 0).any():
        depths, ancestors = depths + depths[ancestors], ancestors[ancestors]
    return depths[:-1]


@kernel
def _upward(
    above: Ints, order: Ints, senses: Ints, starts: Ints, contexts: Ints, rules: Ints, shares: Floats, table: Floats,
    inside: Floats, scales: Floats,
) -> None:  # fmt: skip
    """Multiply each token's senses by its children's sums. `scales` get what was taken out to stay in range."""
    for token in order:
        first, width, head = senses[token], senses[token + 1] - senses[token], above[token]
        for a in range(1 if head < 0 else senses[head + 1] - senses[head]):
            row, total = starts[token] + a * width, 0.0
            for b in range(width):
                total += table[contexts[token] + rules[row + b]] * shares[row + b] * inside[first + b]
            if head >= 0:
                total = inside[senses[head] + a] = inside[senses[head] + a] * total
            scales[token] += total
        if head >= 0 and scales[token] > 0:
            for sense in range(senses[head], senses[head + 1]):
                inside[sense] /= scales[token]


@kernel
def _downward(
    above: Ints, order: Ints, senses: Ints, starts: Ints, contexts: Ints, rules: Ints, shares: Floats, table: Floats,
    inside: Floats, weights: Floats, counts: Floats, posteriors: Floats,
) -> None:  # fmt: skip
    """Given its head's sense, a token's is in proportion to the arc's weight and its own inside sum."""
    for token in order:
        first, width, head = senses[token], senses[token + 1] - senses[token], above[token]
        for a in range(1 if head < 0 else senses[head + 1] - senses[head]):
            row, total = starts[token] + a * width, 0.0
            for b in range(width):
                weights[b] = table[contexts[token] + rules[row + b]] * shares[row + b] * inside[first + b]
                total += weights[b]
            share = (1.0 if head < 0 else posteriors[senses[head] + a]) / total
            for b in range(width if total > 1e-300 else 0):
                counts[contexts[token] + rules[row + b]] += share * weights[b]
                posteriors[first + b] += share * weights[b]
