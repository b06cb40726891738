"""The chart for first-order models, which give every possible arc a score of its own."""

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of, owners, positions
from lateen.data.grammar.view import Constraint
from lateen.kernels.chart.chart import Chart
from lateen.kernels.chart.factors import Codes, Factor
from lateen.kernels.chart.layout import FIRST_RULE
from lateen.kernels.chart.weights import rounded


def pair_rows(offsets: Ints) -> Ints:
    """Where each word's row begins among matrices [child, head] that are laid end to end."""
    lengths, inputs = np.diff(offsets), owners(offsets)
    return offsets_of(lengths**2)[inputs] + positions(offsets) * lengths[inputs]


def arc_cells(heads: Ints, offsets: Ints) -> Ints:
    """Where each word's arc stands among those matrices."""
    return pair_rows(offsets) + np.where(heads > 0, heads - 1, positions(offsets))


def projective_trees(
    scores: Floats,
    offsets: Ints,
    fragments: Ints | None = None,
    constraint: Constraint = "none",
    known_heads: Ints | None = None,
) -> Ints:
    """The projective trees with the highest sum of arc scores, which are laid out as `arc_posteriors` are."""
    words, rows, columns = int(offsets[-1]), FIRST_RULE + pair_rows(offsets), positions(offsets)
    factor = Factor(Codes.of(words, head=columns, other=rows, own=rows + columns), Codes.neutral(words))
    table = np.empty((FIRST_RULE + len(scores), 2))
    table[:FIRST_RULE] = [[-np.inf], [0.0], [-1e4]]
    table[FIRST_RULE:, 0] = table[FIRST_RULE:, 1] = rounded(np.asarray(scores, np.float64))
    chart = Chart(offsets, factor, fragments, constraint, known_heads)
    return chart.highest_scoring(table, np.zeros(len(offsets) - 1, np.uint64)).heads
