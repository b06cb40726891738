"""The layout of word aligners: a matrix [target token, source token] for each pair, end to end."""

from typing import NamedTuple

import numpy as np

from lateen.data.alignment import NULL, UNUSED, Bitext, Senses
from lateen.data.arrays import Floats, Ints, offsets_of, owners
from lateen.kernels.jit import kernel
from lateen.kernels.pieces import groups_of

SENSES = 6
"""How many a token keeps at most, NULL included."""
_LEAST_POSTERIOR = 1e-4
_CELLS_AT_ONCE = 100_000


class TypePairs(NamedTuple):
    """The pairs of types, such as words or tags, that share a cell. They are in order of the target's type."""

    of_cells: Ints
    sources: Ints
    offsets: Ints
    """Of each target type's pairs."""


class Block(NamedTuple):
    """A run of sentence pairs whose cells fit the processor's cache. No float is kept for all of a text's cells."""

    tokens: slice
    cells: slice
    offsets: Ints
    """Of each sentence's rows, from 0."""
    rows: Ints
    """Of each row's cells, from 0."""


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
        source, target = source.astype(np.int32), target.astype(np.int32)
        numbers, sources = (np.empty(self.rows[-1], np.uint32) for _ in range(2))
        latest, sizes = np.full(source.max() + 1, -1), np.zeros(target.max() + 1, np.int64)
        _number(*self, source, target, np.argsort(target, kind="stable"), latest, numbers, sources, sizes)
        return TypePairs(numbers, sources[: sizes.sum()].copy(), offsets_of(sizes))

    def blocks(self, bitext: Bitext) -> list[Block]:
        def block(pairs: Ints) -> Block:
            offsets = bitext.target.offsets[pairs[0] : pairs[-1] + 2]
            rows = self.rows[offsets[0] : offsets[-1] + 1]
            return Block(slice(*offsets[[0, -1]]), slice(*rows[[0, -1]]), offsets - offsets[0], rows - rows[0])

        return list(map(block, groups_of(np.maximum(bitext.source.lengths, bitext.target.lengths), _CELLS_AT_ONCE)))

    def no_senses(self) -> Senses:
        """Tables for `keep_likeliest` to fill."""
        shape = len(self.first_source), SENSES
        return Senses(np.full(shape, UNUSED, np.int16), np.zeros(shape, np.float32), np.zeros(shape, np.float32))


def keep_likeliest(block: Block, posteriors: Floats, ratios: Floats, senses: Senses) -> None:
    """Enter the likeliest cells of each of a block's rows. What a row's posteriors leave of 1 is NULL's."""
    tables = senses.positions[block.tokens], senses.posteriors[block.tokens], senses.ratios[block.tokens]
    _likeliest(block.rows, posteriors, ratios, *tables)


@kernel
def _number(
    rows: Ints, first_source: Ints, source: Ints, target: Ints, order: Ints,
    latest: Ints, numbers: Ints, sources: Ints, sizes: Ints,
) -> None:  # fmt: skip
    """Rows come in `order` of their types, so the `latest` pair of each source type does the work of a hash table."""
    count = 0
    for row in order:
        first, shift = count - sizes[target[row]], first_source[row] - rows[row]
        for cell in range(rows[row], rows[row + 1]):
            kind = source[cell + shift]
            if latest[kind] < first:
                latest[kind], sources[count] = count, kind
                count += 1
            numbers[cell] = latest[kind]
        sizes[target[row]] = count - first


@kernel
def _likeliest(rows: Ints, posteriors: Floats, ratios: Floats, places: Ints, kept: Floats, kept_ratios: Floats) -> None:
    for row in range(len(places)):
        start, rest, filled = rows[row], 1.0, 1
        for cell in range(start, rows[row + 1]):
            posterior = posteriors[cell]
            rest -= posterior
            if posterior > _LEAST_POSTERIOR and posterior > kept[row, SENSES - 1]:
                filled += filled < SENSES
                at = filled - 1
                while at > 1 and kept[row, at - 1] < posterior:
                    places[row, at], kept[row, at] = places[row, at - 1], kept[row, at - 1]
                    at -= 1
                places[row, at], kept[row, at] = cell - start + 1, posterior
        for at in range(1, filled):
            kept_ratios[row, at] = ratios[start + places[row, at] - 1]
        places[row, 0], kept[row, 0], kept_ratios[row, 0] = NULL, rest if rest > 0 else 0.0, 1.0
