"""The first nets' inputs: a text's statistics, and the known tags, spread over the words that are like them."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.draft.features import CASES, FEATURES
from lateen.data.draft.inputs import Inputs
from lateen.data.draft.models import Statistics, Vocabulary, quantised
from lateen.data.draft.tokens import NO_TAG, TAG_NUMBERS, TAGS, Tokens
from lateen.data.tags.lexicon import Lexicon
from lateen.kernels.draft.likeness import by_affix, by_nearest, by_regression, one_hot
from lateen.kernels.draft.statistics import beside, mark_kinds, neighbour_counts

ONE_TAG = np.eye(len(TAGS) + 1, len(TAGS), dtype=np.float32)
"""A row for each tag, and a last one of zeros for NO_TAG."""


def first_inputs(tokens: Tokens, statistics: Statistics, lexicon: Lexicon) -> Inputs:
    table = np.hstack([statistics.own, statistics.borrowed, quantised(known_columns(tokens, statistics, lexicon))])
    types = tokens.types.numbers
    return Inputs(table, types, token_columns(tokens, types, statistics.vocabulary, lexicon), tokens.offsets)


def known_columns(tokens: Tokens, statistics: Statistics, lexicon: Lexicon) -> Floats:
    """[word, column]. A word's given tags outrank its listed ones."""
    given = one_hot(tokens.types.numbers).T @ ONE_TAG[tokens.tags]
    tagged = given.sum(1, keepdims=True)
    known = np.where(tagged > 0, given / np.maximum(tagged, 1), listed_tags(statistics.vocabulary.words, lexicon))
    is_known, counts = known.any(1), statistics.vocabulary.counts
    ambiguous = np.count_nonzero(np.count_nonzero(known, axis=1) > 1) / (is_known.sum() + 1)
    coverage = [counts[is_known].sum() / counts.sum(), is_known.mean(), tagged.sum() / counts.sum(), 3 * ambiguous]
    whole = np.broadcast_to(2 * np.array(coverage), (len(known), len(coverage)))
    return np.hstack([whole, spread(known, np.asarray(is_known, np.float32), tokens, statistics)])


def spread(tags: Floats, weights: Floats, tokens: Tokens, statistics: Statistics) -> Floats:
    """Each word's tags; those of the words that are like it, in four ways; and those of its neighbours on each side."""
    likeness = statistics.likeness
    endings = sum(by_affix(affix, tags, weights) for affix in likeness.affixes[1:3]) / 2
    starts = sum(by_affix(affix, tags, weights) for affix in likeness.affixes[3:]) / 2
    near = by_nearest(likeness, tags, weights)
    sides = [side[:, :-1] @ tags / (statistics.vocabulary.counts + 0.5)[:, None] for side in neighbour_counts(tokens)]
    return 3 * np.hstack(
        [tags, near, by_regression(statistics.vocabulary.vectors, tags, weights), endings, starts, *sides]
    )


def listed_tags(words: Sequence[str], lexicon: Lexicon) -> Floats:
    """[word, tag]: equal shares for the tags that a word is listed with."""
    shares = np.zeros((len(words), len(TAGS)), np.float32)
    for number, word in enumerate(words if lexicon else ()):
        for tag in lexicon.get(word, ()):
            shares[number, TAG_NUMBERS[tag]] += 1 / len(lexicon[word])
    return shares


def token_columns(tokens: Tokens, rows: Ints, vocabulary: Vocabulary, lexicon: Lexicon) -> Ints:
    """What is known of each token's tag and features, its capital or kind of mark, and how it goes with its neighbours.

    `rows` are the tokens' places in the vocabulary, and -1 for a word that it lacks.
    """
    given, types = tokens.tags != NO_TAG, tokens.types
    hints = np.where(given[:, None], ONE_TAG[tokens.tags], listed_tags(types.names, lexicon)[types.numbers])
    capital = tokens.forms.test(lambda form: form[:1].isupper())
    first, last = (beside(np.zeros(len(rows), bool), tokens, step, True) for step in (-1, 1))
    flags = [given, tokens.is_mark, capital, capital & ~beside(tokens.is_mark, tokens, -1, True), first, last]
    cases = tokens.features & (1 << len(CASES)) - 1
    agreeing = [cases & beside(cases, tokens, step, 0) > 0 for step in (-1, 1)]
    flags += [*agreeing, tokens.features[:, None] & 1 << np.arange(len(FEATURES), dtype=np.int32) > 0]
    vectors = vocabulary.vectors[rows].astype(np.float32) * (rows >= 0)[:, None]
    endings = types.map(lambda word: word[-2:]).numbers
    ahead = [_bigrams(tokens, rows, vocabulary)]
    for step in 1, 2:
        cosines = np.einsum("ij,ij->i", vectors, np.roll(vectors, -step, 0))
        rhymes = endings == beside(endings, tokens, step, -1)
        ahead.append(2 * np.column_stack([cosines * beside(np.ones(len(rows)), tokens, step, 0), rhymes]))
    behind = [
        beside(column, tokens, -step, 0) for step, part in zip((1, 1, 2), ahead, strict=True) for column in part.T
    ]
    return quantised(np.column_stack([3 * hints, 2 * np.column_stack([*flags, mark_kinds(tokens)]), *ahead, *behind]))


def _bigrams(tokens: Tokens, rows: Ints, vocabulary: Vocabulary) -> Floats:
    """How often each token and the next stand together elsewhere, and that as a share of each one's count."""
    following = beside(rows, tokens, 1, -1)
    keys = np.where((rows >= 0) & (following >= 0), rows.astype(np.int64) * len(vocabulary.words) + following, -1)
    places = np.searchsorted(vocabulary.bigrams, keys)
    others = (np.append(vocabulary.bigram_counts, 1)[places] - 1) * (np.append(vocabulary.bigrams, -2)[places] == keys)
    shares = [3 * np.sqrt(others / vocabulary.counts[words]) for words in (rows, following)]
    return np.column_stack([np.log1p(others) / 2, *shares])
