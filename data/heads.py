"""Trees as one flat array of heads. A head counts from 1 within its sentence, and 0 is the root."""

import numpy as np

from lateen.data.arrays import Bools, Ints, owners, positions

NO_HEAD = -1


def head_indices(heads: Ints, offsets: Ints) -> Ints:
    """Each token's head as an index into the flat arrays, or -1 for the root and for no head."""
    indices = np.repeat(offsets[:-1].astype(np.int64) - 1, np.diff(offsets))
    indices += heads
    indices[heads <= 0] = -1
    return indices


def rootless(heads: Ints, offsets: Ints) -> Bools:
    """Which tokens lie on or under a cycle."""
    ancestors = np.concatenate([head_indices(heads, offsets), [-1]], dtype=np.int32)
    for _ in range(int(np.diff(offsets).max(initial=0)).bit_length()):
        if ancestors.max() >= 0:
            ancestors = ancestors[ancestors]
    return ancestors[:-1] >= 0


def word_offsets(offsets: Ints, is_mark: Bools) -> Ints:
    """The sentences' offsets once punctuation is left out."""
    return offsets - np.searchsorted(np.flatnonzero(is_mark), offsets)


def skip_marks(heads: Ints, offsets: Ints, is_mark: Bools) -> Ints:
    """Move each token that hangs on punctuation up to the nearest word, or to the root."""
    while True:
        above = head_indices(heads, offsets)
        hanging = (above >= 0) & is_mark[above]
        if not hanging.any():
            return heads
        heads = np.where(hanging, heads[above], heads)


def heads_among_words(heads: Ints, offsets: Ints, is_mark: Bools) -> Ints:
    """The words' heads, renumbered as in a corpus, which has no punctuation."""
    heads = skip_marks(heads, offsets, is_mark)
    numbers = np.cumsum(~is_mark, dtype=np.int32)
    numbers -= np.repeat(word_offsets(offsets, is_mark)[:-1].astype(np.int32), np.diff(offsets))
    return np.where(heads > 0, numbers[head_indices(heads, offsets)], heads)[~is_mark].astype(np.int32, copy=False)


def heads_in_pieces(heads: Ints, offsets: Ints, piece_offsets: Ints) -> Ints:
    """Renumbered for sentences that are cut into pieces. A head in another piece is forgotten."""
    moved = heads - (positions(offsets) - positions(piece_offsets))
    inside = (heads > 0) & (moved > 0) & (moved <= np.diff(piece_offsets)[owners(piece_offsets)])
    return np.select([inside, heads == 0], [moved, 0], NO_HEAD)
