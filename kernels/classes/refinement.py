"""Categories that split tags by word."""

from collections import Counter

import numpy as np

from lateen.data.categories import MAX_CATEGORIES, Categories, clue
from lateen.data.corpus import Corpus

_LEAST_COUNT = 20


def split_by_word(corpus: Corpus, words: int) -> Categories:
    """The corpus's tags, and a category of its own for each of the commonest pairs of word and tag."""
    tags = corpus.categories.names
    pairs, counts = np.unique(corpus.words.astype(np.int64) * len(tags) + corpus.tags, return_counts=True)
    tally: Counter[tuple[str, str]] = Counter()
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        tally[corpus.vocabulary[pair // len(tags)].lower(), tags[pair % len(tags)]] += count
    common = [
        pair for pair, count in tally.most_common(min(words, MAX_CATEGORIES - len(tags))) if count >= _LEAST_COUNT
    ]
    entries = [*(("", tag) for tag in tags), *common]
    return Categories.of(
        [f"{tag}:{word}" if word else tag for word, tag in entries],
        [tag for _, tag in entries],
        {clue(word, tag): number for number, (word, tag) in enumerate(entries)},
    )
