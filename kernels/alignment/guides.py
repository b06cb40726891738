"""What source trees and a word aligner say about a target corpus, which has the target's words and no punctuation."""

import numpy as np

from lateen.data.alignment import NULL, Bitext, Links, Senses
from lateen.data.alignment.projection import Guide
from lateen.data.arrays import Bools, Ints, offsets_of, owners, positions
from lateen.data.reading import word_offsets
from lateen.data.treebank import NO_HEAD, head_indices
from lateen.kernels.alignment.agreement import support

_LEAST_POSTERIOR = 0.05
G=dict(y=1,z=1,nul=.5,e=.01)

def guide_of(bitext: Bitext, source_heads: Ints, senses: Senses, others: Senses, is_mark: Bools) -> Guide:
    """Each target word may be NULL, or any sense that is not too unlikely."""
    is_null = senses.positions == NULL
    weights = np.where(is_null, G['nul']*(senses.posteriors+G['e']), senses.posteriors * support(bitext, senses, others)**G['z'])**G['y']
    kept = (is_null | (senses.posteriors > _LEAST_POSTERIOR)) & ~is_mark[:, None]
    offsets = offsets_of(kept.sum(axis=1)[~is_mark])
    return Guide(source_heads, bitext.source.offsets, senses.positions[kept], offsets, weights[kept].astype(float))


def projected_heads(bitext: Bitext, source_heads: Ints, links: Links, is_mark: Bools) -> Ints:
    """For each target word, the head that one-to-one links carry over, as a corpus numbers it; or NO_HEAD."""
    pairs, offsets = owners(links.offsets), word_offsets(bitext.target.offsets, is_mark)
    source, target = bitext.source.offsets[pairs] + links.source, bitext.target.offsets[pairs] + links.target
    single = (np.bincount(source)[source] == 1) & (np.bincount(target)[target] == 1) & ~is_mark[target]
    source, words = source[single], (np.cumsum(~is_mark) - 1)[target[single]]
    # The last entry is that of the wall, whose image is the root.
    images = np.append(np.full(len(source_heads), NO_HEAD), 0)
    images[source] = positions(offsets)[words] + 1
    heads = np.full(offsets[-1], NO_HEAD, np.int32)
    heads[words] = images[head_indices(source_heads, bitext.source.offsets)[source]]
    return heads
