"""What the other direction thinks of a token's senses."""

import numpy as np

from lateen.data.alignment import NULL, Bitext, Senses
from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import kernel

_STRENGTH, _DOUBT = 0.3, 0.01


def support(bitext: Bitext, senses: Senses, others: Senses) -> Floats:
    """A factor for each linked sense, which grows with the link's posterior in the other direction."""
    back = np.full_like(senses.posteriors, _DOUBT)
    offsets = bitext.source.offsets, bitext.target.offsets
    _add_posteriors(*offsets, senses.positions, others.positions, others.posteriors, back)
    return np.power(back, _STRENGTH, out=back)


def agreed(bitext: Bitext, senses: Senses, others: Senses) -> Floats:
    """Each token's counts of links, moved towards those that the other direction has too."""
    moved = senses.posteriors * support(bitext, senses, others)
    moved[:, 0] = 0
    moved *= (np.einsum("ts->t", senses.posteriors[:, 1:]) / (np.einsum("ts->t", moved) + 1e-20))[:, None]
    return moved


@kernel
def _add_posteriors(sources: Ints, targets: Ints, senses: Ints, others: Ints, posteriors: Floats, back: Floats) -> None:
    for pair in range(len(targets) - 1):
        for token in range(targets[pair], targets[pair + 1]):
            for slot in range(1, senses.shape[1]):
                if senses[token, slot] <= NULL:
                    break
                source, found = sources[pair] + senses[token, slot] - 1, np.float32(0)
                for other in range(1, others.shape[1]):
                    found += posteriors[source, other] * (others[source, other] == token - targets[pair] + 1)
                back[token, slot] += found
