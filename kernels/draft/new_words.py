"""Words that the text lacked: each is taken to be like the rare words that begin as it does, or end so."""

from bisect import bisect_left
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
from scipy import sparse

from lateen.data.draft.models import Vocabulary

_EACH_SIDE, _MOST_LETTERS = 3, 5


def lenders_of(words: Sequence[str], vocabulary: Vocabulary) -> sparse.csr_array:
    """[word, word of the vocabulary]: weights that sum to one. Each shared letter triples a neighbour's."""
    rows, columns, shared = [], [], []
    for step, (spellings, numbers) in zip((1, -1), vocabulary.by_spelling, strict=True):
        for row, word in enumerate(words):
            spelled = word[::step]
            place = bisect_left(spellings, spelled)
            for other in range(max(place - _EACH_SIDE, 0), min(place + _EACH_SIDE, len(spellings))):
                rows.append(row)
                columns.append(numbers[other])
                shared.append(len(commonprefix([spelled[:_MOST_LETTERS], spellings[other]])))  # noqa: RUF071
    weights = 3.0 ** np.array(shared)
    weights /= np.bincount(rows, weights)[rows] if rows else 1
    return sparse.csr_array((weights.astype(np.float32), (rows, columns)), (len(words), len(vocabulary.words)))
