"""One chart over projective dependency trees, for every model."""

from lateen.kernels.chart.chart import Chart, pair_rows, projective_trees, weight_table
from lateen.kernels.chart.layout import FIRST_RULE, NEUTRAL
from lateen.kernels.chart.numbering import Numbering
from lateen.kernels.chart.rules import Codes, Factor, tree_codes

__all__ = [
    "FIRST_RULE",
    "NEUTRAL",
    "Chart",
    "Codes",
    "Factor",
    "Numbering",
    "pair_rows",
    "projective_trees",
    "tree_codes",
    "weight_table",
]
