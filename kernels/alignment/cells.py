"""The layout of word aligners: a matrix [target token, source token] for each pair, end to end."""

from typing import NamedTuple

import numpy as np

from lateen.data.alignment import NULL, UNUSED, Bitext, Senses
from lateen.data.arrays import Floats, Ints, offsets_of, owners
from lateen.kernels.jit import kernel

SENSES = 6
"""How many a token keeps, NULL included."""


class TypePairs(NamedTuple):
    """The pairs of types, such as words or tags, that share a cell."""

    of_cells: Ints
    sources: Ints
    targets: Ints


class Cells(NamedTuple):
    """A row for each target token."""

    rows: Ints
    """Where each row starts, and where the last one ends."""
    first_source: Ints
    """For each row, the source token of its first cell."""

    @classmethod
    def of(cls, bitext: Bitext) -> "Cells":
        pairs = owners(bitext.target.offsets)
        return cls(offsets_of(bitext.source.lengths[pairs]), bitext.source.offsets[pairs])

    def type_pairs(self, source: Ints, target: Ints) -> TypePairs:
        """Number the pairs, given each token's type."""
        numbers, sources, targets = (np.empty(self.rows[-1], np.int32) for _ in range(3))
        count = _number(self, source, target, np.argsort(target, kind="stable"), numbers, sources, targets)
        return TypePairs(numbers, sources[:count].copy(), targets[:count].copy())

    def senses(self, posteriors: Floats, ratios: Floats) -> Senses:
        """Keep the likeliest cells of each row. What a row's posteriors leave of 1 is NULL's."""
        return Senses(*_likeliest(self, posteriors, ratios))


@kernel
def _number(cells: Cells, source: Ints, target: Ints, order: Ints, numbers: Ints, sources: Ints, targets: Ints) -> int:
    """Rows come in `order` of their types, so one slot for each source type does the work of a hash table."""
    latest = np.full(source.max() + 1, -1, np.int64)
    count, first, current = 0, 0, -1
    for row in order:
        if target[row] != current:
            first, current = count, target[row]
        shift = cells.first_source[row] - cells.rows[row]
        for cell in range(cells.rows[row], cells.rows[row + 1]):
            kind = source[cell + shift]
            if latest[kind] < first:
                latest[kind], sources[count], targets[count] = count, kind, current
                count += 1
            numbers[cell] = latest[kind]
    return count


@kernel
def _likeliest(cells: Cells, posteriors: Floats, ratios: Floats) -> tuple[Ints, Floats, Floats]:
    shape = len(cells.first_source), SENSES
    positions, kept, kept_ratios = (
        np.full(shape, UNUSED, np.int16),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
    )
    for row in range(shape[0]):
        start, rest = cells.rows[row], 1.0
        for cell in range(start, cells.rows[row + 1]):
            rest -= posteriors[cell]
            at = min(cell - start + 1, SENSES)
            if at == SENSES and posteriors[cell] <= kept[row, SENSES - 1]:
                continue
            while at > 1 and kept[row, at - 1] < posteriors[cell]:
                if at < SENSES:
                    positions[row, at], kept[row, at] = positions[row, at - 1], kept[row, at - 1]
                at -= 1
            if at < SENSES:
                positions[row, at], kept[row, at] = cell - start + 1, posteriors[cell]
        for at in range(1, min(cells.rows[row + 1] - start + 1, SENSES)):
            kept_ratios[row, at] = ratios[start + positions[row, at] - 1]
        positions[row, 0], kept[row, 0], kept_ratios[row, 0] = NULL, max(rest, 0.0), 1.0
    return positions, kept, kept_ratios
