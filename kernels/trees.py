"""Finishing a decoder's trees: joining pieces, keeping a user's heads, and hanging punctuation."""

import numpy as np

from lateen.data.arrays import Bools, Ints, items_of, owners, positions
from lateen.data.column import Column
from lateen.data.heads import NO_HEAD, head_indices, rootless
from lateen.kernels.jit import kernel


def with_punctuation(word_heads: Ints, offsets: Ints, is_mark: Bools) -> Ints:
    """A head for every token. Punctuation hangs on words without crossing an arc; with no word, on the first mark."""
    heads = np.zeros(len(is_mark), np.int32)
    heads[~is_mark] = word_heads
    _hang_marks(heads, offsets, is_mark, np.zeros(np.diff(offsets).max(initial=0) + 1, np.int32))
    return heads


@kernel
def _hang_marks(heads: Ints, offsets: Ints, is_mark: Bools, places: Ints) -> None:
    """Renumber the words' heads among tokens. Give each mark to the child of the shortest arc over it, or the root."""
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        words = 0
        for token in range(length):
            if not is_mark[start + token]:
                words += 1
                places[words] = token + 1
        for token in range(length):
            heads[start + token] = places[max(heads[start + token], 0)]
        for mark in range(length):
            if not is_mark[start + mark]:
                continue
            shortest, heads[start + mark] = length + 1, min(mark, 1)
            for word in range(length):
                head = heads[start + word] - 1
                span = length if head < 0 else abs(head - word) if (head < mark) != (word < mark) else length + 1
                if not is_mark[start + word] and span < shortest:
                    shortest, heads[start + mark] = span, word + 1


def pair_heads(offsets: Ints) -> Ints:
    """The head of each pair of tokens, where each sentence's matrix [child, head] follows the last."""
    return items_of(offsets, owners(offsets))


def among_tokens(among_words: np.ndarray, offsets: Ints, is_word: Bools) -> np.ndarray:
    """Such matrices over each sentence's words, widened to its tokens. Punctuation gets zeros."""
    has_words = np.repeat(is_word, np.diff(offsets)[owners(offsets)]) & is_word[pair_heads(offsets)]
    widened = np.zeros(len(has_words), among_words.dtype)
    widened[has_words] = among_words
    return widened


def plain_labels(heads: Ints, is_mark: Bools) -> Column:
    """The labels of a parser that predicts none."""
    return Column(["dep", "punct", "root"], np.where(heads == 0, np.int32(2), is_mark)).take(slice(None))


def join_pieces(heads: Ints, piece_offsets: Ints, offsets: Ints) -> Ints:
    """Hang the root of each later piece on that of its sentence's first."""
    place, sentences = positions(offsets), owners(offsets)
    joined = np.where(heads > 0, heads + place - positions(piece_offsets), 0).astype(np.int32)
    roots = np.flatnonzero(heads == 0)
    first_roots = roots[np.searchsorted(sentences[roots], sentences[roots])]
    joined[roots] = np.where(roots == first_roots, 0, place[first_roots] + 1)
    return joined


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
