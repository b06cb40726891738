"""Keeping every head that a user has given, even where arcs cross."""

import numpy as np

from lateen.data.arrays import Ints, owners
from lateen.data.heads import NO_HEAD, head_indices, rootless


def with_known_heads(heads: Ints, known: Ints, sentence_offsets: Ints) -> Ints:
    """Put in the user's heads that no projective tree could hold, and mend the tree around them."""
    fixed = heads.copy()
    for sentence in np.unique(owners(sentence_offsets)[(known != NO_HEAD) & (known != heads)]):
        words = slice(*sentence_offsets[sentence : sentence + 2])
        given, offsets = known[words], np.array([0, words.stop - words.start])
        tree = np.where(given == NO_HEAD, heads[words], given)
        root = int(np.argmax(given == 0) if (given == 0).any() else np.argmax(heads[words] == 0))
        while given[root] > 0:
            root = given[root] - 1
        tree[tree == 0], tree[root] = root + 1, 0
        while (lost := rootless(tree, offsets)).any():
            # Going up from a lost word ends in a cycle, which has an arc that the user did not give.
            word, above = int(np.argmax(lost)), head_indices(tree, offsets)
            for _ in tree:
                word = above[word]
            while given[word] != NO_HEAD:
                word = above[word]
            tree[word] = root + 1
        fixed[words] = tree
    return fixed
