"""Forward-backward for the HMM aligner (Vogel, Ney and Tillmann 1996), in which a sense is a jump from the last.

A token that is NULL leaves the position where it was. Position 0 stands before the source sentence.
"""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.alignment.cells import Cells
from lateen.kernels.jit import inlined, kernel

REACH = 8
"""Jumps this long or longer share a count in each direction."""
NULL_SHARE = 0.05
_BEAM = 1e-7
"""A position that is less likely than this is not jumped from."""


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


@kernel
def sum_over_jumps(
    cells: Cells, offsets: Ints, ratios: Floats, classes: Ints, weights: Floats, posteriors: Floats
) -> tuple[float, Floats]:
    """Fill in the posteriors of the target sentences at `offsets`; give their log total, and the jumps' counts."""
    log_total, used, middle = 0.0, np.zeros_like(weights), weights.shape[1] // 2
    for pair in range(len(offsets) - 1):
        first, n = offsets[pair], offsets[pair + 1] - offsets[pair]
        m = cells.rows[first + 1] - cells.rows[first] if n else 0
        forward, leaving, scales = np.zeros((n + 1, m + 1)), np.empty((n, m + 1)), np.empty(n)
        forward[0, 0] = 1.0
        for j in range(n):
            row, cell = weights[classes[first + j]], cells.rows[first + j] - 1
            _leaving(row, middle, leaving[j])
            for a in range(m + 1):
                if forward[j, a] > _BEAM:
                    _add(forward[j + 1, 1:], row[middle + 1 - a :], forward[j, a] * leaving[j, a])
            total = 0.0
            for b in range(m + 1):
                if b:
                    posteriors[cell + b] = forward[j + 1, b] = forward[j + 1, b] * ratios[cell + b]
                forward[j + 1, b] += NULL_SHARE * forward[j, b]
                total += forward[j + 1, b]
            scales[j] = 1 / total
            for b in range(m + 1):
                forward[j + 1, b] *= scales[j]
            log_total += np.log(total)

        backward, arriving = np.ones(m + 1), np.empty(m)
        for j in range(n - 1, -1, -1):
            kind, cell = classes[first + j], cells.rows[first + j]
            for b in range(m):
                posteriors[cell + b] *= backward[b + 1] * scales[j]
                arriving[b] = ratios[cell + b] * backward[b + 1] * scales[j]
            for a in range(m + 1):
                backward[a] *= NULL_SHARE * scales[j]
                if forward[j, a] > _BEAM:
                    start = middle + 1 - a
                    backward[a] += leaving[j, a] * _jump(
                        weights[kind, start:], arriving, forward[j, a] * leaving[j, a], used[kind, start:]
                    )
    return log_total, used


@inlined
def _leaving(row: Floats, middle: int, shares: Floats) -> None:
    """For each position, what turns the weights of its jumps into probabilities."""
    m = len(shares) - 1
    for a in range(m + 1):
        shares[a] = 0.0
    # Sums of positive terms only: the jumps back from each position, and then those ahead.
    back = ahead = 0.0
    for a in range(1, m + 1):
        back += row[middle + 1 - a]
        ahead += row[middle + a]
        shares[a] += back
        shares[m - a] += ahead
    for a in range(m + 1):
        shares[a] = (1 - NULL_SHARE) / shares[a]


@inlined
def _add(sums: Floats, row: Floats, factor: float) -> None:
    for b in range(len(sums)):
        sums[b] += factor * row[b]


@inlined
def _jump(row: Floats, arriving: Floats, factor: float, used: Floats) -> float:
    total = 0.0
    for b in range(len(arriving)):
        weight = row[b] * arriving[b]
        used[b] += factor * weight
        total += weight
    return total
