"""From arc scores to trees, by the chart or by spanning trees."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.heads import NO_HEAD
from lateen.kernels.chart import arc_cells, projective_trees
from lateen.kernels.parser.spanning import spanning_trees

_MOST_CROSSING = 0.02


def decode(scores: Floats, offsets: Ints, decoder: str) -> Ints:
    """Heads [token] of the best trees, from each sentence's matrix [child, head] of scores, end to end."""
    return projective_trees(scores, offsets) if decoder == "projective" else spanning_trees(scores, offsets)


def reachable(heads: Ints, offsets: Ints, decoder: str) -> Ints:
    """The trees that a decoder can give which keep the most of these arcs. Unknown heads stay so."""
    scores = np.zeros((np.diff(offsets) ** 2).sum())
    scores[arc_cells(heads, offsets)] = heads != NO_HEAD
    return np.where(heads == NO_HEAD, NO_HEAD, decode(scores, offsets, decoder)).astype(np.int32)


def suited_decoder(heads: Ints, offsets: Ints) -> str:
    """The chart's constraint helps, unless it puts many of a treebank's arcs out of reach."""
    lost = np.count_nonzero(reachable(heads, offsets, "projective") != heads)
    return "spanning" if lost > _MOST_CROSSING * np.count_nonzero(heads != NO_HEAD) else "projective"
