"""Telling the configuration of two senses from the source tree (Smith and Eisner 2006, 2009)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lateen.data.alignment import CONFIGURATIONS
from lateen.data.arrays import Bools, Ints, offsets_of
from lateen.kernels.jit import inlined, kernel

KINDS = len(CONFIGURATIONS)
UNLINKED, PARENT_CHILD, CHILD_PARENT, SAME_NODE, SIBLINGS, GRANDPARENT, C_COMMAND, OTHER = range(KINDS)
WALL = -1
"""The sense of the target root's head: the node above the source's roots."""


class Relations(NamedTuple):
    """For each arc between senses."""

    kinds: Ints
    """Under a NULL head, every linked sense is OTHER."""
    sizes: Ints
    """How many senses are of this kind from the head's."""
    sizes_on_side: Ints
    """How many of those lie on the same side of it."""


def relations(heads: Ints, offsets: Ints, sentences: Ints, head_senses: Ints, senses: Ints) -> Relations:
    """Arcs must come in order of their source `sentences`, whose trees may cross and have several roots."""
    starts = offsets_of(np.bincount(sentences, minlength=len(offsets) - 1))
    arrays = heads.astype(np.int64), offsets, starts, head_senses.astype(np.int64), senses.astype(np.int64)
    found = Relations(np.empty(len(senses), np.int8), *np.empty((2, len(senses)), np.int16))
    size = np.diff(offsets).max() + 2
    tree = np.full(size, -1), np.empty((size, size), bool)
    _relations(*arrays, *found, *tree, np.empty((size, size), np.int8), np.empty((size, KINDS, 2), np.int16))
    return found


def permitted(allowed: Sequence[str]) -> Bools:
    """[whether the head is NULL, kind]"""
    mask = np.zeros((2, KINDS), bool)
    mask[0] = [name in allowed for name in CONFIGURATIONS]
    mask[1, [UNLINKED, OTHER]] = True
    return mask


@kernel
def _relations(
    heads: Ints, offsets: Ints, starts: Ints, head_senses: Ints, senses: Ints,
    kinds: Ints, sizes: Ints, sizes_on_side: Ints, up: Ints, above: Bools, table: Ints, tally: Ints,
) -> None:  # fmt: skip
    for sentence in range(len(offsets) - 1):
        m = offsets[sentence + 1] - offsets[sentence]
        # In the tree, node 0 is the wall.
        for node in range(1, m + 1):
            up[node] = heads[offsets[sentence] + node - 1]
        for node in range(1, m + 1):
            for other in range(m + 1):
                above[other, node] = False
            ancestor = up[node]
            while ancestor >= 0:
                above[ancestor, node], ancestor = True, up[ancestor]
        for a in range(WALL, m + 1):
            for kind in range(KINDS):
                tally[a + 1, kind, 0] = tally[a + 1, kind, 1] = 0
            for b in range(m + 1):
                kind = UNLINKED if b == 0 else OTHER if a == 0 else _kind(up, above, 0 if a == WALL else a, b)
                table[a + 1, b] = kind
                tally[a + 1, kind, 1 if b > a else 0] += 1
        for arc in range(starts[sentence], starts[sentence + 1]):
            a, b = head_senses[arc], senses[arc]
            kinds[arc] = kind = table[a + 1, b]
            sizes[arc] = tally[a + 1, kind, 0] + tally[a + 1, kind, 1]
            sizes_on_side[arc] = tally[a + 1, kind, 1 if b > a else 0]


@inlined
def _kind(up: Ints, above: Bools, a: int, b: int) -> int:
    if a == b:
        return SAME_NODE
    if up[b] == a:
        return PARENT_CHILD
    if up[a] == b:
        return CHILD_PARENT
    if up[a] == up[b]:
        return SIBLINGS
    if up[up[b]] == a:
        return GRANDPARENT
    return C_COMMAND if a > 0 and (above[up[a], b] or above[up[b], a]) else OTHER
