"""Counting the rules of trees, in a list that is as short as they are few."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.chart.layout import FIRST_RULE, FORBIDDEN
from lateen.kernels.chart.numbering import Numbering, slot_of
from lateen.kernels.jit import kernel


class Tally(NamedTuple):
    """The entries of a table of counts [rule, 2] that are not 0."""

    places: Ints
    """Twice a rule or a code, plus a column. Each is listed once."""
    counts: Floats

    @staticmethod
    def table(parts: Sequence["Tally"], rules: int) -> Floats:
        """The sum of tallies, as a table of counts."""
        table = np.zeros(2 * rules)
        for part in parts:
            np.add.at(table, *part)
        return table.reshape(-1, 2)


def tally(used: Ints, shares: Floats | None = None) -> Tally:
    """Of the places that each word uses, with each word counted once or by its share."""
    found = Numbering(np.empty(used.size, np.int64), np.zeros(2 << used.size.bit_length(), np.int32))
    counts = np.empty(used.size)
    size = _tally(used, np.empty(0) if shares is None else np.asarray(shares, np.float64), found, counts)
    return Tally(found.codes[:size].copy(), counts[:size].copy())


@kernel
def _tally(used: Ints, shares: Floats, found: Numbering, counts: Floats) -> int:
    size = 0
    for word in range(len(used)):
        share = shares[word] if len(shares) else 1.0
        for column in range(used.shape[1]):
            slot = slot_of(found, used[word, column])
            if found.slots[slot] == FORBIDDEN:
                found.slots[slot], found.codes[size], counts[size] = FIRST_RULE + size, used[word, column], 0.0
                size += 1
            counts[found.slots[slot] - FIRST_RULE] += share
    return size
