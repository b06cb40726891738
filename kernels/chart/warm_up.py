"""Loading the chart's kernels, by using each on a tiny input."""

import numpy as np

from lateen.kernels.chart.chart import Chart
from lateen.kernels.chart.factors import Codes, Factor, tree_codes
from lateen.kernels.chart.numbering import Numbering
from lateen.kernels.chart.tallies import tally
from lateen.kernels.chart.weights import Weights
from lateen.kernels.jit import side_by_side


def load_kernels() -> None:
    """Those of the first-order chart, in two halves that take about as long to compile."""
    offsets, words, weights = np.array([0, 1]), np.zeros(1, np.int32), Weights()
    chart = Chart(offsets, factor := Factor(Codes.neutral(1), Codes.neutral(1)))

    def parse() -> None:
        chart.best_trees(weights)
        chart.log_totals(weights)

    def count() -> None:
        chart.expected_counts(weights)
        places, _ = tally(tree_codes(factor, offsets, words, words))
        Numbering.of(places).rules(places)

    side_by_side(parse, count)
