"""What source trees and a word aligner say about a target corpus, which has the target's words and no punctuation."""

from dataclasses import replace

import numpy as np

from lateen.data.alignment import NULL, Bitext, Links, Senses
from lateen.data.alignment.projection import Guide
from lateen.data.arrays import Bools, Ints, any_in, offsets_of, owners, positions
from lateen.data.corpus import Corpus
from lateen.data.heads import NO_HEAD, head_indices, word_offsets

_LEAST_POSTERIOR = 0.1
_NULL_WEIGHT, _NULL_FLOOR = 0.25, 0.01


def guide_of(bitext: Bitext, source_heads: Ints, senses: Senses, words: Bools) -> Guide:
    """`words` are the target tokens that the corpus has. Each may be NULL, or any sense that is not too unlikely."""
    is_null = senses.positions == NULL
    weights = np.where(is_null, _NULL_WEIGHT * (senses.posteriors + _NULL_FLOOR), senses.posteriors)
    kept = (is_null | (senses.posteriors > _LEAST_POSTERIOR)) & words[:, None]
    offsets = offsets_of(kept.sum(axis=1)[words])
    has_words = np.diff(word_offsets(bitext.target.offsets, ~words)) > 0
    heads, source_offsets = (
        source_heads[has_words[owners(bitext.source.offsets)]],
        offsets_of(bitext.source.lengths[has_words]),
    )
    return Guide(heads, source_offsets, senses.positions[kept], offsets, weights[kept].astype(float))


def projected_heads(bitext: Bitext, source_heads: Ints, links: Links, words: Bools) -> Ints:
    """For each of the `words`, the head that one-to-one links carry over, as a corpus numbers it; or NO_HEAD."""
    pairs, offsets = owners(links.offsets), word_offsets(bitext.target.offsets, ~words)
    source, target = bitext.source.offsets[pairs] + links.source, bitext.target.offsets[pairs] + links.target
    single = (np.bincount(source)[source] == 1) & (np.bincount(target)[target] == 1) & words[target]
    source, linked = source[single], (np.cumsum(words) - 1)[target[single]]
    # The last entry is that of the wall, whose image is the root.
    images = np.append(np.full(len(source_heads), NO_HEAD), 0)
    images[source] = positions(offsets)[linked] + 1
    heads = np.full(offsets[-1], NO_HEAD, np.int32)
    heads[linked] = images[head_indices(source_heads, bitext.source.offsets)[source]]
    return heads


def with_heads(corpus: Corpus, heads: Ints, whole_trees: bool) -> Corpus:
    """A corpus whose known heads are these; with `whole_trees`, just its inputs in which every word has one."""
    known = replace(corpus, known_heads=heads)
    gaps = any_in(corpus.offsets, heads == NO_HEAD)
    return known.take(np.flatnonzero(~gaps)) if whole_trees else known
