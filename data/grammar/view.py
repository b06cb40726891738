"""What an operator works on: some inputs, and the terms on which they are parsed."""

from typing import Literal

from lateen.data.arrays import Floats
from lateen.data.corpus import Corpus
from lateen.data.grammar.prior import Prior
from lateen.data.records import record

Constraint = Literal["none", "loose", "strict"]
"""`loose`: each fragment has one word whose head is outside it. `strict`: only that word has children outside."""


@record
class View:
    """Inputs, with the prior and the constraint that their trees are under."""

    corpus: Corpus
    prior: Prior | None = None
    constraint: Constraint = "loose"
    weights: Floats | None = None
    """How much each input counts. By default, once."""
