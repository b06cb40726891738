"""Forward-backward for the HMM aligner (Vogel, Ney and Tillmann 1996), in which a sense is a jump from the last.

A token that is NULL leaves the position where it was. Position 0 stands before the source sentence.
"""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.alignment.cells import Block
from lateen.kernels.jit import kernel

REACH = 8
"""Jumps this long or longer share a count in each direction."""
NULL_SHARE = 0.05
_BEAM = 1e-5
"""A position that is less likely than this is not jumped from, and on the way back, not jumped to."""


def jump_weights(counts: Floats, longest: int) -> Floats:
    """[class, longest + jump], from counts [class, REACH + jump]. The shared counts are spread over a falling tail."""
    jumps = np.arange(-longest, longest + 1)
    beyond = np.abs(jumps) - REACH
    tail = np.where(beyond < 0, 1.0, 0.15 * 0.9 ** np.maximum(beyond, 0) + 0.005)
    return np.ascontiguousarray(counts[:, np.clip(jumps, -REACH, REACH) + REACH] * tail)


def pooled(used: Floats) -> Floats:
    """Counts [class, REACH + jump], from those of every jump."""
    longest = used.shape[1] // 2
    return used @ np.eye(2 * REACH + 1)[np.clip(np.arange(-longest, longest + 1), -REACH, REACH) + REACH]


def sum_over_jumps(block: Block, ratios: Floats, classes: Ints, weights: Floats) -> tuple[float, Floats, Floats]:
    """A block's log total, the posteriors of its cells, and the counts of jumps."""
    middle, n, m = weights.shape[1] // 2, np.diff(block.offsets).max(), np.diff(block.rows).max(initial=0)
    # From position a of m, the jumps within the sentence weigh behind[a] + ahead[m - a].
    behind, ahead = np.zeros((2, len(weights), m + 1))
    behind[:, 1:], ahead[:, 1:] = weights[:, middle::-1][:, :m].cumsum(1), weights[:, middle + 1 :][:, :m].cumsum(1)
    posteriors, used, totals = np.empty_like(ratios), np.zeros_like(weights), np.empty(len(classes))
    scratch = *np.empty((2, n + 1, m + 1)), *np.empty((2, m + 1)), np.empty(m, np.int64)
    _sum(block.offsets, block.rows, ratios, classes, weights, behind, ahead, posteriors, used, totals, *scratch)
    return np.log(totals).sum(), posteriors, used


@kernel
def _sum(
    offsets: Ints, rows: Ints, ratios: Floats, classes: Ints, weights: Floats, behind: Floats, ahead: Floats,
    posteriors: Floats, used: Floats, totals: Floats,
    forward: Floats, leaving: Floats, backward: Floats, arriving: Floats, arrivals: Ints,
) -> None:  # fmt: skip
    middle = weights.shape[1] // 2
    for pair in range(len(offsets) - 1):
        first, n = offsets[pair], offsets[pair + 1] - offsets[pair]
        m = rows[first + 1] - rows[first] if n else 0
        for a in range(m + 1):
            forward[0, a], backward[a] = a == 0, 1.0
        for j in range(n):
            kind, cell = classes[first + j], rows[first + j]
            for b in range(m):
                arriving[b] = 0.0
            for a in range(m + 1):
                if forward[j, a] > _BEAM:
                    leaving[j, a] = (1 - NULL_SHARE) / (behind[kind, a] + ahead[kind, m - a])
                    factor, jump = forward[j, a] * leaving[j, a], np.uint64(middle + 1 - a)
                    for b in range(m):
                        arriving[b] += factor * weights[kind, jump + np.uint64(b)]
            total = NULL_SHARE
            for b in range(m):
                arriving[b] *= ratios[np.uint64(cell + b)]
                total += arriving[b]
            totals[first + j], scale = total, 1 / total
            forward[j + 1, 0] = NULL_SHARE * forward[j, 0] * scale
            for b in range(m):
                posteriors[np.uint64(cell + b)] = arriving[b] * scale
                forward[j + 1, b + 1] = (arriving[b] + NULL_SHARE * forward[j, b + 1]) * scale

        for j in range(n - 1, -1, -1):
            kind, cell, scale, count = classes[first + j], rows[first + j], 1 / totals[first + j], 0
            for b in range(m):
                at = np.uint64(cell + b)
                posteriors[at] *= backward[b + 1]
                arrivals[count], arriving[count] = b + 1, ratios[at] * backward[b + 1] * scale
                count += posteriors[at] > _BEAM
            for a in range(m + 1):
                backward[a] *= NULL_SHARE * scale
                if forward[j, a] > _BEAM:
                    total = 0.0
                    for k in range(count):
                        jump = np.uint64(middle + arrivals[k] - a)
                        weight = leaving[j, a] * weights[kind, jump] * arriving[k]
                        used[kind, jump] += forward[j, a] * weight
                        total += weight
                    backward[a] += total
