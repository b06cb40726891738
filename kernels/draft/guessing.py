"""The first pass: the guessers read each token in its sentence, and their answers are pooled by word."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.categories import Categories, clue, spelling_clues
from lateen.data.draft.models import Guesses, Statistics, Vocabulary
from lateen.data.draft.tokens import NO_TAG, PUNCT, TAGS, Tokens
from lateen.data.draft.weights import Net
from lateen.data.sentence import EMPTY
from lateen.data.tags.lexicon import Lexicon
from lateen.kernels.draft.batches import Batch
from lateen.kernels.draft.evidence import ONE_TAG, first_inputs
from lateen.kernels.draft.likeness import one_hot
from lateen.kernels.draft.prediction import for_each_batch, mean_probabilities
from lateen.kernels.draft.roles import roles_in
from lateen.kernels.draft.serial import one_blas_thread

_RARE = 2


@one_blas_thread
def guess(nets: Sequence[Net], tokens: Tokens, statistics: Statistics, lexicon: Lexicon) -> Guesses:
    """Given tags stand in for the nets' own."""
    inputs = first_inputs(tokens, statistics, lexicon)
    tags = np.zeros((len(tokens.tags), len(TAGS)), np.float32)
    arcs = np.zeros((inputs.lengths**2).sum(), np.float32)

    def fill(batch: Batch) -> None:
        own_tags, own_arcs, _ = mean_probabilities(nets, batch)
        tags[batch.tokens[batch.is_token]] = own_tags[batch.is_token]
        arcs[batch.pairs[batch.is_pair]] = own_arcs[batch.is_pair]

    for_each_batch(fill, inputs)
    given = tokens.tags != NO_TAG
    tags[given] = ONE_TAG[tokens.tags[given]]
    return Guesses(by_word(inputs.words, tags), by_word(inputs.words, roles_in(arcs, inputs.offsets, tags)))


def by_word(words: Ints, values: Floats) -> Floats:
    """The mean over each word's tokens."""
    return (one_hot(words).T @ values / np.bincount(words)[:, None]).astype(np.float32)


def tag_categories(vocabulary: Vocabulary, guesses: Guesses) -> Categories:
    """An unseen word gets the tag that is likeliest for the rare words with its shape and ending."""
    odds = guesses.tags * (np.arange(len(TAGS)) != PUNCT)
    totals: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(TAGS)))
    for word in np.flatnonzero(vocabulary.counts <= max(_RARE, vocabulary.counts.min())).tolist():
        for spelling in (*spelling_clues(vocabulary.words[word]), ""):
            totals[spelling] = totals[spelling] + odds[word]
    rules = {spelling: total.argmax() for spelling, total in totals.items() if total.sum() > _RARE or not spelling}
    entries = rules | dict(zip(vocabulary.words, odds.argmax(1), strict=True))
    return Categories.of(TAGS, TAGS, {clue(key, EMPTY): int(tag) for key, tag in entries.items()})
