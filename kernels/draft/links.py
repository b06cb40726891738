"""The links between a text and its translation, each weighted by how far it can be trusted.

An aligner is sure of its links even on a few sentences, where it has only word order and guessed tags to go on.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.special import bdtrc

from lateen.data.alignment import Beliefs, Bitext, Side
from lateen.data.arrays import Bools, Ints, owners
from lateen.data.draft.tokens import PUNCT
from lateen.kernels.draft.likeness import one_hot

_SIGNIFICANCE = 0.05


def trusted_links(bitext: Bitext, forward: Beliefs, backward: Beliefs) -> csr_array:
    """[token, source token]: the mean of both directions' posteriors, and no more than one link for each token.

    The share of the links that are attested shows how well the aligner did, so the others are trusted that far.
    """
    source, target = bitext.source.offsets, bitext.target.offsets
    rows = np.concatenate([forward.tokens, target[owners(source)[backward.tokens]] + backward.positions])
    columns = np.concatenate([source[owners(target)[forward.tokens]] + forward.positions, backward.tokens])
    weights = np.concatenate([forward.posteriors, backward.posteriors]) / 2 * (bitext.source.tags[columns] != PUNCT)
    weights /= np.maximum(np.bincount(rows, weights), 1)[rows]
    is_attested = attested(bitext, bitext.source.words[columns], bitext.target.words[rows])
    weights *= np.where(is_attested, 1, weights[is_attested].sum() / max(weights.sum(), 1))
    return coo_array((weights, (rows, columns)), (target[-1], source[-1])).tocsr()


def attested(bitext: Bitext, theirs: Ints, ours: Ints) -> Bools:
    """Which pairs of words are spelled the same, or share more sentences than chance would have them.

    The test is corrected for the number of sentences, so two words that are each seen once never pass.
    """
    source, target = _sentences_with_words(bitext.source), _sentences_with_words(bitext.target)
    shared = (source.T @ target).tocsr()[theirs, ours] if len(ours) else ours
    chance = bdtrc(shared - 1, target.sum(0)[ours], source.sum(0)[theirs] / len(bitext))
    spellings = np.array(bitext.source.vocabulary, object)[theirs], np.array(bitext.target.vocabulary, object)[ours]
    return (chance < _SIGNIFICANCE / len(bitext)) | np.equal(*spellings)


def _sentences_with_words(side: Side) -> csr_array:
    """[sentence, word]: 1 if it is there."""
    return (one_hot(owners(side.offsets)).T @ one_hot(side.words) > 0).astype(int)
