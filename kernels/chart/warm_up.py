"""Loading the chart's kernels, by using each on a tiny input."""

import numpy as np

from lateen.kernels.chart.chart import Chart
from lateen.kernels.chart.factors import Codes, Factor, tree_codes
from lateen.kernels.chart.numbering import Numbering
from lateen.kernels.chart.tallies import tally
from lateen.kernels.chart.weights import Weights
from lateen.kernels.jit import side_by_side

_LARGE_TEXT = 15_000


def load_kernels(words: int = 0) -> None:
    """Those of the first-order chart, for a text of so many words."""
    chart, weights = _chart_of(1), Weights()

    def in_doubles() -> None:
        chart.best_trees(weights)
        chart.log_totals(weights)
        chart.expected_counts(weights)

    def others() -> None:
        heads = np.zeros(1, np.int32)
        places, _ = tally(tree_codes(_factor_of(1), chart.offsets, heads, heads))
        Numbering.of(places).rules(places)
        if words > _LARGE_TEXT:
            _chart_of(140).expected_counts(weights)  # Long enough for single precision.

    side_by_side(in_doubles, others)


def _factor_of(words: int) -> Factor:
    return Factor(Codes.neutral(words), Codes.neutral(words))


def _chart_of(words: int) -> Chart:
    return Chart(np.array([0, words]), _factor_of(words))
