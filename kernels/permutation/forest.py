"""A neighbourhood as a packed forest in normal form: each neighbour has exactly one tree.

Joined nodes that all keep, or all swap, are a run of pieces. A run is within the limits if it fits the span and at
most one piece is wider than `narrow`. Its one tree takes in the pieces before the wide one from the right, and then
the others from the left. With no limits this is the normal form of Zens and Ney (2003).
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.permutation import Neighbourhood
from lateen.kernels.jit import kernel
from lateen.kernels.permutation.blocks import next_split

Edges = list[tuple[int, int, int, int, int]]
_KEEP, _SWAP = 0, 1


class Forest(NamedTuple):
    """Node p is the item at position p, and the node after those is empty. Children come first; the root is last."""

    offsets: Ints
    """Where each node's edges start."""
    edges: Ints
    """A row holds the two children in their new order, and the move (i, j, k), or zeros if they keep their order."""


def forest_of(neighbourhood: Neighbourhood, size: int) -> Forest:
    """The spans and moves of a neighbourhood over so many items."""
    return _forest(size, neighbourhood.kind, min(neighbourhood.narrow, size), min(neighbourhood.span, size))


@lru_cache(maxsize=64)
def _forest(size: int, kind: str, narrow: int, span: int) -> Forest:
    return Forest(*_grow(size, narrow, span, kind == "trees", kind != "move"))


@kernel
def _join(edges: Edges, kind: int, left: int, right: int, i: int, j: int, k: int) -> None:
    if left >= 0 and right >= 0:
        edges.append((right, left, i, j, k) if kind == _SWAP else (left, right, 0, 0, 0))


@kernel
def _close(offsets: list[int], edges: Edges) -> int:
    """Make a node of the latest edges; -1 if there are none."""
    if len(edges) == offsets[-1]:
        return -1
    offsets.append(len(edges))
    return len(offsets) - 2


@kernel
def _grow(size: int, narrow: int, span: int, nested: bool, many: bool) -> tuple[Ints, Ints]:
    edges = [(size, size, size, size, size) for _ in range(0)]
    offsets = [0 for _ in range(size + 2)]
    runs = np.full((2, size + 1, size + 1), -1)
    ending_wide, pieces = runs.copy(), runs.copy()
    chain, unmoved = np.full(size + 1, size), np.full(size + 1, size)
    keep: Any = np.int64(_KEEP)  # Or numba would compile `_join` again for the constant.
    for k in range(1, size + 1):
        pieces[_KEEP, k - 1, k] = pieces[_SWAP, k - 1, k] = k - 1
        for i in range(k - 2, max(0, k - span) - 1, -1):
            for kind in range(2):
                run, piece, wide = runs[kind], pieces[kind], ending_wide[kind]
                if nested:
                    for j in range(i + 1, min(i + narrow + 1, k - narrow)):
                        _join(edges, kind, piece[i, j], piece[j, k], i, j, k)
                        _join(edges, kind, piece[i, j], wide[j, k], i, j, k)
                    wide[i, k] = _close(offsets, edges)
                    _join(edges, keep, wide[i, k], size, i, i, k)
                    for j in range(max(i + 1, k - narrow), k):
                        _join(edges, kind, piece[i, j], piece[j, k], i, j, k)
                        _join(edges, kind, run[i, j], piece[j, k], i, j, k)
                elif kind == _KEEP:
                    _join(edges, kind, pieces[_SWAP, i, k - 1], k - 1, i, i, k)
                else:
                    j = i + 1
                    while j < k:
                        _join(edges, kind, piece[i, j], piece[j, k], i, j, k)
                        j = next_split(i, j, k, narrow)
                run[i, k] = pieces[1 - kind, i, k] = _close(offsets, edges)
        if not many:
            _join(edges, keep, unmoved[k - 1], k - 1, k, k, k)
            unmoved[k] = _close(offsets, edges)
        for i in range(k - 1, max(0, k - span) - 1, -1):
            _join(edges, keep, chain[i] if many or i == k - 1 else unmoved[i], pieces[_KEEP, i, k], i, i, k)
        chain[k] = _close(offsets, edges)
    return np.array(offsets), np.array(edges, np.int32)
