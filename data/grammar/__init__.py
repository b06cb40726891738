"""What grammar induction stores: models, counts, priors, and the grammar file."""

from lateen.data.grammar.counts import Counts
from lateen.data.grammar.grammar import Grammar
from lateen.data.grammar.models import DBM0, DBM1, DBM2, DBM3, DMV, MODELS, RICH, AnyModel, Model
from lateen.data.grammar.open_counts import Estimate, OpenCounts
from lateen.data.grammar.open_model import OpenModel
from lateen.data.grammar.prior import Prior
from lateen.data.grammar.tables import Table
from lateen.data.grammar.view import View

__all__ = [
    "DBM0", "DBM1", "DBM2", "DBM3", "DMV", "MODELS", "RICH", "AnyModel", "Counts", "Estimate", "Grammar", "Model",
    "OpenCounts", "OpenModel", "Prior", "Table", "View",
]  # fmt: skip
