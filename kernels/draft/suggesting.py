"""Which sentences to correct next: those that show the most of what is common in the text and not yet checked.

The least confident sentences would be worse than random ones, since they are the odd ones.
"""

import numpy as np
from scipy import sparse

from lateen.data.arrays import Bools, Ints, owners
from lateen.data.draft.tokens import Tokens
from lateen.kernels.draft.likeness import one_hot

_FADING = 0.35
"""How much of a word's worth is left after each sentence that shows it."""


def suggest(tokens: Tokens, is_checked: Bools, count: int) -> Ints:
    """Greedily, by worth for each token. Sentences of a usual length come first."""
    types, is_word = tokens.types, ~tokens.is_mark
    kinds = [types.numbers, types.map(lambda word: word[-3:]).numbers, types.map(lambda word: word[:3]).numbers]
    sentences = one_hot(owners(tokens.offsets)[is_word], len(tokens)).T
    shown = (sparse.hstack([sentences @ one_hot(kind[is_word], len(types.names)) for kind in kinds], "csr") > 0) * 1.0
    worth = np.sqrt(np.maximum(shown.sum(0) - 1, 0)) * np.repeat([1, 0.3, 0.3], len(types.names))
    worth *= _FADING ** (is_checked @ shown)
    usual = np.median(tokens.lengths)
    prices = (tokens.lengths + 2) * np.where((tokens.lengths >= 0.7 * usual) & (tokens.lengths <= 2 * usual), 1, 3)
    is_open, chosen = ~is_checked, []
    for _ in range(min(count, int(is_open.sum()))):
        chosen.append(best := int(np.argmax(np.where(is_open, shown @ worth / prices, -1))))
        is_open[best] = False
        worth[shown.indices[shown.indptr[best] : shown.indptr[best + 1]]] *= _FADING
    return np.array(chosen, int)
