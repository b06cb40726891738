"""What the other direction thinks of a token's senses."""

import numpy as np

from lateen.data.alignment import Bitext, Senses
from lateen.data.arrays import Floats, Ints, owners, positions
from lateen.kernels.jit import kernel

_STRENGTH, _DOUBT = 0.3, 0.01


def support(bitext: Bitext, senses: Senses, others: Senses) -> Floats:
    """A factor for each linked sense, which grows with the link's posterior in the other direction."""
    offsets = bitext.target.offsets
    first_source = bitext.source.offsets[owners(offsets)]
    back = _posteriors_back(senses.positions, first_source, positions(offsets), others.positions, others.posteriors)
    return (_DOUBT + back) ** _STRENGTH


def agreed(bitext: Bitext, senses: Senses, others: Senses) -> Floats:
    """Each token's counts of links, moved towards those that the other direction has too."""
    linked = senses.posteriors * (senses.positions > 0)
    moved = linked * support(bitext, senses, others)
    return moved * (linked.sum(axis=1) / (moved.sum(axis=1) + 1e-20))[:, None]


@kernel
def _posteriors_back(senses: Ints, first_source: Ints, places: Ints, others: Ints, posteriors: Floats) -> Floats:
    back = np.zeros(senses.shape, np.float32)
    for token in range(len(senses)):
        for slot in range(1, senses.shape[1]):
            source = first_source[token] + senses[token, slot] - 1
            for other in range(others.shape[1] if senses[token, slot] > 0 else 0):
                if others[source, other] == places[token] + 1:
                    back[token, slot] = posteriors[source, other]
    return back
