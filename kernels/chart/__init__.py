"""One chart over projective dependency trees, for every model."""

from lateen.kernels.chart.arc_scores import arc_cells, pair_rows, projective_trees
from lateen.kernels.chart.chart import BestTrees, Chart, input_seeds
from lateen.kernels.chart.factors import Codes, Factor, tree_codes
from lateen.kernels.chart.layout import FIRST_RULE, NEUTRAL
from lateen.kernels.chart.numbering import Numbering
from lateen.kernels.chart.siblings import SiblingChart, SiblingFactor
from lateen.kernels.chart.tallies import Tally, tally
from lateen.kernels.chart.weights import Weights

__all__ = [
    "FIRST_RULE",
    "NEUTRAL",
    "BestTrees",
    "Chart",
    "Codes",
    "Factor",
    "Numbering",
    "SiblingChart",
    "SiblingFactor",
    "Tally",
    "Weights",
    "arc_cells",
    "input_seeds",
    "pair_rows",
    "projective_trees",
    "tally",
    "tree_codes",
]
