"""The sum over senses when the target's tree is known (Wang, Smith and Mitamura 2007), in time linear in its words."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints, offsets_of, owners, positions
from lateen.data.treebank import head_indices
from lateen.kernels.alignment.configurations import WALL
from lateen.kernels.alignment.tallies import tally
from lateen.kernels.jit import kernel


class Sums(NamedTuple):
    """The totals of a pass, and its posteriors, which are shaped as the weights of arcs and senses are."""

    log_totals: Floats
    """For each sentence; -inf if it has no alignment, and then it has no posteriors either."""
    arcs: Floats
    senses: Floats


class SenseTrees:
    """Trees whose tokens have senses. A token's arcs are a matrix [its head's sense, its own], and lie end to end."""

    def __init__(self, heads: Ints, offsets: Ints, senses: Ints, sense_offsets: Ints) -> None:
        self.offsets, self.senses, self.sense_offsets = offsets, senses, sense_offsets
        self.above = head_indices(heads, offsets)
        widths = np.diff(sense_offsets)
        self._heights = np.where(self.above < 0, 1, widths[self.above])
        self._arc_offsets = offsets_of(widths * self._heights)
        # Children come before their heads, and sentences stay together for the sake of the cache.
        self._sentences = owners(offsets)
        self._order = np.argsort(self._sentences * len(heads) - _depths(self.above), kind="stable")

    def arcs(self) -> tuple[Ints, Ints, Ints]:
        """For each arc: its child token, the head's sense or WALL, and the index of the child's among `senses`."""
        rows = offsets_of(self._heights)
        tokens = owners(rows)
        heads = self.above[tokens]
        head_senses = np.where(heads < 0, WALL, self.senses[self.sense_offsets[np.maximum(heads, 0)] + positions(rows)])
        widths = np.diff(self.sense_offsets)[tokens]
        starts = offsets_of(widths)
        own = np.arange(starts[-1]) + np.repeat(self.sense_offsets[tokens] - starts[:-1], widths)
        return np.repeat(tokens, widths), np.repeat(head_senses, widths), own

    def sum(self, arc_weights: Floats, sense_weights: Floats) -> Sums:
        """An alignment's weight is the product of those of its arcs and senses."""
        inside = np.array(sense_weights, np.float64)
        layout = self.above, self._order, self.sense_offsets, self._arc_offsets
        with np.errstate(divide="ignore"):
            logs = np.log(_upward(*layout, arc_weights, inside))
        log_totals = tally(self._sentences, logs, len(self.offsets) - 1)
        return Sums(log_totals, *_downward(*layout, arc_weights, inside, np.isfinite(log_totals)[self._sentences]))


def _depths(above: Ints) -> Ints:
    depths, ancestors = np.append(above >= 0, 0).astype(np.int16), np.append(above, -1)
    while (ancestors >= 0).any():
        depths, ancestors = depths + depths[ancestors], ancestors[ancestors]
    return depths[:-1]


@kernel
def _upward(above: Ints, order: Ints, senses: Ints, arcs: Ints, weights: Floats, inside: Floats) -> Floats:
    """Multiply each token's senses by its children's sums. Give the factors that were taken out to stay in range."""
    scales = np.empty(len(order))
    for token in order:
        first, width, head = senses[token], senses[token + 1] - senses[token], above[token]
        scales[token] = 0.0
        for a in range((arcs[token + 1] - arcs[token]) // width):
            total = 0.0
            for b in range(width):
                total += weights[arcs[token] + a * width + b] * inside[first + b]
            if head >= 0:
                total = inside[senses[head] + a] = inside[senses[head] + a] * total
            scales[token] += total
        if head >= 0 and scales[token] > 0:
            for sense in range(senses[head], senses[head + 1]):
                inside[sense] /= scales[token]
    return scales


@kernel
def _downward(
    above: Ints, order: Ints, senses: Ints, arcs: Ints, weights: Floats, inside: Floats, possible: Bools
) -> tuple[Floats, Floats]:
    """Given its head's sense, a token's is in proportion to the arc's weight and its own inside sum."""
    arc_posteriors, posteriors = np.zeros(len(weights)), np.zeros(len(inside))
    for token in order[::-1]:
        first, width, head = senses[token], senses[token + 1] - senses[token], above[token]
        for a in range((arcs[token + 1] - arcs[token]) // width if possible[token] else 0):
            row, total = arcs[token] + a * width, 0.0
            for b in range(width):
                total += weights[row + b] * inside[first + b]
            share = (1.0 if head < 0 else posteriors[senses[head] + a]) / total
            for b in range(width if total > 1e-300 else 0):
                arc_posteriors[row + b] = used = share * (weights[row + b] * inside[first + b])
                posteriors[first + b] += used
    return arc_posteriors, posteriors
