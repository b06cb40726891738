"""A corpus as one sequence, for statistics of neighbours."""

import numpy as np

from lateen.data.arrays import Ints, positions
from lateen.data.corpus import Corpus


def ring_of(corpus: Corpus, symbols: Ints, size: int) -> Ints:
    """A symbol below `size` for each word, with `size` before each sentence and `size + 1` for punctuation."""
    starts = positions(corpus.offsets) == 0
    gaps = np.flatnonzero(starts | corpus.after_mark)
    return np.insert(symbols.astype(np.int64), gaps, np.where(starts[gaps], size, size + 1))
