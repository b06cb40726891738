"""How a model tells the chart its rules: by a code for each pair of words, so that one chart serves every model."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.kernels.chart.arithmetic import opaque
from lateen.kernels.chart.layout import (
    FIRST,
    GO,
    LATER,
    LEFT,
    NEUTRAL,
    RIGHT,
    STOP,
)
from lateen.kernels.chart.numbering import Numbering
from lateen.kernels.jit import inlined, kernel

UNNUMBERED = Numbering.of(np.empty(0, np.int64))


class Codes(NamedTuple):
    """A number for each pair of a head and another word of its input, as a sum of their parts."""

    head: Ints
    """By side and word."""
    other: Ints
    """By side and word: the child of an arc, or the edge of a half."""
    own: Ints
    """By side and word: the whole code where the other word is the head itself. For arcs, the root's."""
    by_distance: Ints
    """From distance 0; the last serves all greater ones."""
    across: int
    """Added where punctuation lies between the two."""

    @classmethod
    def of(
        cls, words: int, head: Ints | int, other: Ints | int, own: Ints | int, by_distance: Ints | None = None,
        across: int = 0,
    ) -> "Codes":  # fmt: skip
        """Spread each part over both sides and all words."""
        head, other, own = (
            part if np.shape(part) == (2, words) and part.dtype == np.int64 else np.full((2, words), part, np.int64)
            for part in map(np.asarray, (head, other, own))
        )
        return cls(head, other, own, np.zeros(1, np.int64) if by_distance is None else by_distance, across)

    def take(self, words: Ints) -> "Codes":
        head, other, own = (part.take(words, axis=1) for part in (self.head, self.other, self.own))
        return self._replace(head=head, other=other, own=own)

    @classmethod
    def neutral(cls, words: int) -> "Codes":
        return cls.of(words, NEUTRAL, 0, NEUTRAL)


class Factor(NamedTuple):
    """A model's or a prior's rules. Codes are rule numbers themselves, unless `numbering` has entries for the arcs."""

    arcs: Codes
    decisions: Codes
    numbering: Numbering = UNNUMBERED


@inlined
def code_of(codes: Codes, fragments: Ints, h: int, j: int, side: int) -> int:
    """The code of head `h` with word `j`, which lies on that side."""
    if h == j:
        return codes.own[side, h]
    distance = codes.by_distance[min(abs(h - j), len(codes.by_distance) - 1)]
    return codes.head[side, h] + codes.other[side, j] + distance + codes.across * (fragments[h] != fragments[j])


@kernel
def tree_codes(factor: Factor, offsets: Ints, fragments: Ints, heads: Ints) -> Ints:
    """For each word, twice the code plus the column of four rules: its arc, its head's going on, and its stops.

    The root has NEUTRAL for the second. Arcs may cross; an edge is then the outermost descendant.
    """
    used = np.empty((len(heads), 4), np.int64)
    edges = np.empty((2, len(heads)), np.int64)
    for number in range(len(offsets) - 1):
        begin, end = offsets[number], offsets[number + 1]
        for side in range(opaque(2)):
            s, first = 2 * side - 1, begin if side == RIGHT else end - 1
            # Going inwards from one end, the first word to reach an ancestor is that ancestor's edge.
            for word in range(begin, end):
                edges[side, word] = -1
            for step in range(end - begin - 1, -1, -1):
                word = ancestor = first + s * step
                while edges[side, ancestor] < 0:
                    edges[side, ancestor] = word
                    ancestor = begin + heads[ancestor] - 1 if heads[ancestor] > 0 else ancestor
                used[word, 2 + side] = 2 * code_of(factor.decisions, fragments, word, edges[side, word], side) + STOP
            # Going outwards, a head's edge so far is that of its last child.
            for step in range(end - begin):
                word = first + s * step
                h, edge = begin + heads[word] - 1, edges[side, word]
                edges[side, word] = word
                if heads[word] <= 0:
                    used[word, 0], used[word, 1] = 2 * factor.arcs.own[LEFT, word], 2 * NEUTRAL
                elif (word - h) * s > 0:
                    so_far = edges[side, h]
                    used[word, 0] = 2 * code_of(factor.arcs, fragments, h, word, side) + (
                        FIRST if so_far == h else LATER
                    )
                    used[word, 1] = 2 * code_of(factor.decisions, fragments, h, so_far, side) + GO
                    edges[side, h] = edge
    return used
