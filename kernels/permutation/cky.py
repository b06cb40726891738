"""The best neighbour when costs need no states. Each kernel gives the old positions in their new order."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.permutation.blocks import Blocks, exchange_change, next_split


@inlined
def _step_change(steps: Floats, order: Ints, i: int, j: int, k: int) -> float:
    """What a move changes in the length of a tour. One over the whole order only turns the tour."""
    if not steps.size or k - i == len(order):
        return 0.0
    before, after = order[i - 1], order[k if k < len(order) else 0]
    cut = steps[before, order[i]] + steps[order[j - 1], order[j]] + steps[order[k - 1], after]
    return steps[before, order[j]] + steps[order[k - 1], order[i]] + steps[order[j - 1], after] - cut


@kernel
def best_move(blocks: Blocks, steps: Floats, order: Ints, narrow: int, span: int) -> Ints:
    """`steps` are the costs of a tour, or empty."""
    size = len(order)
    least, start, split, end = 0.0, 0, 0, 0
    for i in range(size):
        for k in range(i + 2, min(i + span, size) + 1):
            j = i + 1
            while j < k:
                change = exchange_change(blocks, i, j, k) + _step_change(steps, order, i, j, k)
                if change < least:
                    least, start, split, end = change, i, j, k
                j = next_split(i, j, k, narrow)
    positions = np.arange(size)
    for place in range(start, end):
        positions[place] = start + (place + split - 2 * start) % (end - start)
    return positions


@kernel
def best_moves(blocks: Blocks, narrow: int, span: int, nested: bool) -> Ints:
    """CKY over twisted trees if moves may nest, and else dynasearch."""
    size = len(blocks.pairs) - 1
    best = np.zeros((size + 1, size + 1))
    splits = np.zeros((size + 1, size + 1), np.int64)
    chain, starts = np.zeros(size + 1), np.zeros(size + 1, np.int64)
    for k in range(1, size + 1):
        chain[k], starts[k] = chain[k - 1], k - 1
        for i in range(k - 2, max(0, k - span) - 1, -1):
            least, j = np.inf, i + 1
            while j < k:
                change = min(0.0, exchange_change(blocks, i, j, k))
                if nested:
                    change += best[i, j] + best[k, j]
                if change < least:
                    least, splits[i, k] = change, j
                j = next_split(i, j, k, narrow)
            # Kept on both sides of the diagonal, so that both children are read along rows.
            best[i, k] = best[k, i] = least
            if chain[i] + least < chain[k]:
                chain[k], starts[k] = chain[i] + least, i

    # Each node that swaps shifts the items of either child past the other.
    places = np.arange(size)
    nodes = []
    k = size
    while k:
        nodes.append((starts[k], k))
        k = starts[k]
    while nodes:
        i, k = nodes.pop()
        if k - i > 1:
            j = splits[i, k]
            if exchange_change(blocks, i, j, k) < 0:
                for position in range(i, k):
                    places[position] += k - j if position < j else i - j
            if nested:
                nodes.append((i, j))
                nodes.append((j, k))
    positions = np.empty(size, np.int64)
    for position in range(size):
        positions[places[position]] = position
    return positions
