"""How any parser gets through any text in bounded memory: a long sentence in pieces, and a long text in groups."""

import numpy as np

from lateen.data.arrays import Bools, Ints, offsets_of
from lateen.data.corpus import MAX_WORDS

_PIECE = 100


def piece_starts(offsets: Ints, after_mark: Bools | None = None) -> Bools:
    """Where to cut the sentences that are too long: at the last mark that keeps a piece short, if there is one."""
    cuts = np.zeros(offsets[-1], bool)
    after_mark = cuts.copy() if after_mark is None else after_mark
    for sentence in np.flatnonzero(np.diff(offsets) > MAX_WORDS):
        start, end = offsets[sentence : sentence + 2]
        while end - start > _PIECE:
            marks = np.flatnonzero(after_mark[start + 1 : start + _PIECE + 1])
            start += marks[-1] + 1 if len(marks) else _PIECE
            cuts[start] = True
    return cuts


def groups_of(lengths: Ints, pairs: int) -> list[Ints]:
    """The numbers of some sentences, in runs that each hold about so many pairs of words."""
    groups = offsets_of(lengths**2)[:-1] // pairs
    return np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(groups)) + 1) if len(lengths) else []
